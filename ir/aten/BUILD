load("//tools:rules.bzl", "isograd_library")

isograd_library(
    name = "schema",
    srcs = ["schema.cc"],
    hdrs = ["schema.h"],
    deps = [
        "//ir:captured",
        "//ir:error",
    ],
)
