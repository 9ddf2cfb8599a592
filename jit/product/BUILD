load("//tools:rules.bzl", "isograd_library", "isograd_test")

isograd_library(
    name = "lookahead",
    srcs = ["lookahead.cc"],
    hdrs = ["lookahead.h"],
    deps = [
        "//ir:layout",
        "//jit/machine:compiler",
    ],
)

isograd_library(
    name = "packed_columns",
    srcs = ["packed_columns.cc"],
    hdrs = ["packed_columns.h"],
    deps = [
        ":product_code",
        ":strip",
        "//jit/loops:pack",
    ],
)

isograd_library(
    name = "product_code",
    srcs = [
        "product_code.cc",
        "product_fetches.cc",
        "product_fetches.h",
    ],
    hdrs = ["product_code.h"],
    deps = [
        ":lookahead",
        ":product_tiling",
        ":strip",
        "//base:limits",
        "//jit/loops:depth_walk",
        "//jit/loops:nest",
        "//jit/loops:pack",
        "//passes:cost",
        "//passes:product_axes",
    ],
)

isograd_library(
    name = "product_routine",
    srcs = ["product_routine.cc"],
    hdrs = ["product_routine.h"],
    visibility = ["//jit:__pkg__"],
    deps = [
        ":packed_columns",
        ":product_code",
        ":streamed_product",
        ":strip",
        ":strip_position",
        ":zero_taps",
        "//jit/loops:pack",
        "//jit/machine:compiler",
        "//jit/run:routine",
        "//jit/run:thread_pool",
        "//passes:plan",
    ],
)

isograd_library(
    name = "product_tiling",
    srcs = ["product_tiling.cc"],
    hdrs = ["product_tiling.h"],
    deps = [
        ":sums",
        "//jit/loops:nest",
        "//jit/machine:compiler",
        "//jit/run:thread_pool",
        "//passes:plan",
        "//passes:product_axes",
    ],
)

isograd_library(
    name = "stream",
    srcs = ["stream.cc"],
    hdrs = ["stream.h"],
    deps = [
        ":sums",
        "//base:integers",
        "//jit/loops:lanes",
        "//jit/loops:pack",
        "//jit/machine:compiler",
    ],
)

isograd_library(
    name = "streamed_product",
    srcs = ["streamed_product.cc"],
    hdrs = ["streamed_product.h"],
    deps = [
        ":product_tiling",
        ":stream",
        ":sums",
        "//jit/loops:nest",
        "//jit/machine:compiler",
        "//jit/run:routine",
        "//jit/run:thread_pool",
        "//passes:plan",
        "//passes:transposition",
    ],
)

isograd_library(
    name = "strip",
    srcs = ["strip.cc"],
    hdrs = ["strip.h"],
    deps = [
        ":lookahead",
        ":sums",
        "//ir:layout",
        "//jit/loops:depth_walk",
    ],
)

isograd_library(
    name = "strip_position",
    srcs = ["strip_position.cc"],
    hdrs = ["strip_position.h"],
    deps = [
        ":product_code",
        ":strip",
        "//jit/run:thread_pool",
    ],
)

isograd_library(
    name = "sums",
    srcs = ["sums.cc"],
    hdrs = ["sums.h"],
    deps = [
        "//jit/machine",
        "//passes:plan",
        "//passes:product_axes",
    ],
)

isograd_library(
    name = "zero_taps",
    srcs = ["zero_taps.cc"],
    hdrs = ["zero_taps.h"],
    deps = [
        ":product_code",
        ":strip",
    ],
)

isograd_test(
    name = "product_test",
    srcs = [
        "packed_columns_test.cc",
        "zero_taps_test.cc",
    ],
    deps = [
        ":packed_columns",
        ":zero_taps",
        "//ir:builder",
        "//jit/loops:pack",
        "//passes:pipeline",
    ],
)
