load("//tools:rules.bzl", "isograd_library")

package(default_visibility = ["//cuda:__subpackages__"])

isograd_library(
    name = "hash",
    srcs = ["hash.cc"],
    hdrs = ["hash.h"],
    deps = [
        "@absl_strings",
        "@xxhash",
    ],
)

isograd_library(
    name = "emit",
    srcs = [
        "body.cc",
        "body.h",
        "columns.cc",
        "emitters.cc",
        "emitters.h",
        "hadamard.cc",
        "integer_product.cc",
        "launch_plan.cc",
        "map.cc",
        "planner.cc",
        "planner.h",
        "product.cc",
        "product.h",
        "product_epilogue.cc",
        "product_epilogue.h",
        "product_tile.cc",
        "row.cc",
        "scalars.cc",
        "scalars.h",
        "scan.cc",
        "sort.cc",
        "warpgroup_product.cc",
        "writer.cc",
        "writer.h",
    ],
    hdrs = ["launch_plan.h"],
    # Its time goes into joining strings, which more optimisation does not speed up.
    copts = ["-Og"],
    visibility = [
        "//cuda:__subpackages__",
        "//tools:__subpackages__",
    ],
    deps = [
        ":hash",
        "//base:error",
        "//ir/math:functions",
        "//ir/math:scalar",
        "//passes:pipeline",
        "//passes:plan",
        "//passes:product_axes",
        "//passes/loops:loop",
        "@absl_strings",
    ],
)
