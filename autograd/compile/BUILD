load("//tools:rules.bzl", "isograd_library", "isograd_test")

isograd_library(
    name = "forms",
    srcs = ["forms.cc"],
    hdrs = ["forms.h"],
    deps = [
        "//autograd:declarations",
        "//autograd/tape:key",
        "//base:fork_safe",
        "//ir:captured",
    ],
)

isograd_library(
    name = "partition",
    srcs = ["partition.cc"],
    hdrs = ["partition.h"],
    deps = [
        "//autograd/tape",
        "//base:error",
    ],
)

# compile(): a traced function as a forward graph and its backward graphs.
isograd_library(
    name = "compile",
    srcs = [
        "compile.cc",
        "precompiled.cc",
        "precompiled.h",
        "precompiled_node.cc",
        "precompiled_node.h",
    ],
    visibility = ["//autograd:__pkg__"],
    deps = [
        ":forms",
        ":partition",
        "//autograd:declarations",
        "//autograd/tape",
        "//autograd/tape:key",
        "//base:error",
        "//base:fork_safe",
        "//frontend/fx:print",
        "//runtime:function",
    ],
)

isograd_test(
    name = "compile_test",
    size = "medium",
    srcs = ["compile_test.cc"],
    deps = ["//autograd:testing"],
)
