load("//tools:rules.bzl", "isograd_binary", "isograd_library")

isograd_library(
    name = "object",
    hdrs = [
        "bridge.h",
        "object.h",
    ],
    deps = ["@python_headers"],
)

isograd_library(
    name = "graph",
    srcs = ["graph.cc"],
    hdrs = ["graph.h"],
    deps = [
        ":object",
        "//base:error",
        "//frontend/fx:annotation",
        "//ir:captured",
    ],
)

isograd_library(
    name = "exchange",
    srcs = ["exchange.cc"],
    hdrs = ["exchange.h"],
    deps = [
        ":object",
        "//ir/tensor",
        "//runtime/api:dlpack",
    ],
)

isograd_library(
    name = "values",
    srcs = ["values.cc"],
    hdrs = ["values.h"],
    deps = [
        ":exchange",
        ":object",
        "//base:error",
        "//runtime:function",
    ],
)

isograd_library(
    name = "overlap",
    srcs = ["overlap.cc"],
    hdrs = ["overlap.h"],
    deps = [
        ":exchange",
        ":object",
    ],
)

isograd_library(
    name = "watch",
    srcs = ["watch.cc"],
    hdrs = ["watch.h"],
    deps = [
        ":exchange",
        ":object",
        "//base:limits",
        "//ir:captured",
        "//runtime/debug:observer",
    ],
)

isograd_library(
    name = "call",
    srcs = ["call.cc"],
    hdrs = ["call.h"],
    deps = [
        ":graph",
        ":object",
        ":values",
        ":watch",
        "//base:error",
        "//base:limits",
        "//frontend/aten:storage_names",
        "//runtime:function",
    ],
)

isograd_library(
    name = "dispatcher",
    srcs = ["dispatcher.cc"],
    hdrs = ["dispatcher.h"],
    deps = [
        ":exchange",
        ":object",
    ],
)

isograd_library(
    name = "signature",
    srcs = ["signature.cc"],
    hdrs = ["signature.h"],
    deps = [
        ":dispatcher",
        "//base:limits",
        "//runtime:function",
    ],
)

isograd_library(
    name = "routes",
    srcs = ["routes.cc"],
    hdrs = ["routes.h"],
    deps = [
        ":call",
        ":object",
        ":signature",
        ":values",
        "//base:error",
    ],
)

isograd_library(
    name = "export",
    srcs = ["export.cc"],
    hdrs = ["export.h"],
    copts = ["-Os"],
    deps = [
        ":graph",
        ":object",
        ":values",
        "//base:error",
        "//frontend/fx:parse",
        "//runtime/exported:folder",
    ],
)

isograd_library(
    name = "openmp",
    srcs = ["openmp.cc"],
    hdrs = ["openmp.h"],
    linkopts = ["-ldl"],
    deps = ["//jit/run:thread_pool"],
)

isograd_library(
    name = "older_libc",
    srcs = ["older_libc.cc"],
    visibility = ["//tools/wheel:__pkg__"],
    alwayslink = True,
)

isograd_binary(
    name = "_native.abi3.so",
    srcs = ["module.cc"],
    additional_linker_inputs = ["exports.lds"],
    # With its own hidden C++ library, it loads beside whichever one PyTorch brings.
    linkopts = [
        "-Wl,--version-script=$(location exports.lds)",
        "-l:libstdc++.a",
        "-s",
    ],
    linkshared = True,
    visibility = ["//tools/wheel:__pkg__"],
    deps = [
        ":call",
        ":exchange",
        ":export",
        ":object",
        ":older_libc",
        ":openmp",
        ":overlap",
        ":routes",
        ":watch",
        "//base:error",
        "//frontend/aten:operators",
        "//runtime:cuda_backend",
    ],
)
