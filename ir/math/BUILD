load("//tools:rules.bzl", "isograd_library")

package(default_visibility = ["//:project"])

isograd_library(
    name = "scalar",
    srcs = ["scalar.cc"],
    hdrs = ["scalar.h"],
    deps = [
        "//ir:dtype",
        "//ir:error",
        "//ir:op",
    ],
)

isograd_library(
    name = "float_environment",
    srcs = ["float_environment.cc"],
    hdrs = ["float_environment.h"],
)
