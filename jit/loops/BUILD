load("//tools:rules.bzl", "isograd_library", "isograd_test")

isograd_library(
    name = "addressing",
    srcs = ["addressing.cc"],
    hdrs = ["addressing.h"],
    deps = [
        "//jit/machine",
        "//passes:plan",
    ],
)

isograd_library(
    name = "depth_walk",
    hdrs = ["depth_walk.h"],
    visibility = ["//jit/product:__pkg__"],
    deps = ["//jit/machine:compiler"],
)

isograd_library(
    name = "indexed",
    srcs = ["indexed.cc"],
    hdrs = ["indexed.h"],
    deps = [
        ":lanes",
        "//passes:plan",
    ],
)

isograd_library(
    name = "lanes",
    srcs = ["lanes.cc"],
    hdrs = ["lanes.h"],
    visibility = ["//jit/product:__pkg__"],
    deps = [
        "//ir:layout",
        "//ir/math:scalar",
        "//jit/machine",
    ],
)

isograd_library(
    name = "line_sort",
    srcs = ["line_sort.cc"],
    hdrs = ["line_sort.h"],
    deps = [
        "//jit/run:thread_pool",
        "//passes:plan",
    ],
)

isograd_library(
    name = "nest",
    srcs = ["nest.cc"],
    hdrs = ["nest.h"],
    visibility = ["//jit/product:__pkg__"],
    deps = [
        ":addressing",
        ":indexed",
        ":lanes",
        ":nest_fetches",
        ":placement",
        ":row_reduction",
        ":short_axes",
        "//jit/machine:compiler",
        "//passes:plan",
    ],
)

isograd_library(
    name = "nest_fetches",
    srcs = ["nest_fetches.cc"],
    hdrs = ["nest_fetches.h"],
    deps = [
        ":placement",
        "//jit/machine:compiler",
        "//passes:cost",
    ],
)

isograd_library(
    name = "pack",
    srcs = ["pack.cc"],
    hdrs = ["pack.h"],
    visibility = ["//jit/product:__pkg__"],
    deps = [
        ":depth_walk",
        ":lanes",
    ],
)

isograd_library(
    name = "placement",
    srcs = ["placement.cc"],
    hdrs = ["placement.h"],
    deps = ["//passes:plan"],
)

isograd_library(
    name = "routines",
    srcs = [
        "hadamard_routine.cc",
        "map_routine.cc",
        "reduce_routine.cc",
        "scan_routine.cc",
        "sort_routine.cc",
        "transpose_routine.cc",
    ],
    hdrs = ["routines.h"],
    visibility = ["//jit:__pkg__"],
    deps = [
        ":lanes",
        ":line_sort",
        ":nest",
        ":pack",
        ":short_axes",
        "//ir/math:scalar",
        "//jit/machine:compiler",
        "//jit/run:routine",
        "//jit/run:thread_pool",
        "//passes:plan",
    ],
)

isograd_library(
    name = "row_reduction",
    srcs = ["row_reduction.cc"],
    hdrs = ["row_reduction.h"],
    deps = [
        ":lanes",
        "//ir:layout",
        "//ir/math:scalar",
        "//passes:plan",
    ],
)

isograd_library(
    name = "short_axes",
    srcs = ["short_axes.cc"],
    hdrs = ["short_axes.h"],
    deps = [
        "//jit/machine:compiler",
        "//passes:body",
        "//passes:plan",
    ],
)

isograd_test(
    name = "nest_fetches_test",
    srcs = ["nest_fetches_test.cc"],
    deps = [
        ":nest_fetches",
        "//ir:builder",
        "//passes:pipeline",
    ],
)
