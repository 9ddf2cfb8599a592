load("//tools:rules.bzl", "isograd_library")

isograd_library(
    name = "derivatives",
    srcs = [
        "derivatives.cc",
        "formulas.h",
        "layer.cc",
        "pointwise.cc",
        "reduction.cc",
        "shape.cc",
        "term.cc",
        "term.h",
    ],
    hdrs = ["derivatives.h"],
    # Formulas only call operators, and are many.
    copts = ["-Os"],
    visibility = ["//:project"],
    deps = [
        "//ir:captured",
        "//ir:error",
        "//ir:layout",
    ],
)
