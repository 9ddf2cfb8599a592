load("//tools:rules.bzl", "isograd_library", "isograd_test")

isograd_library(
    name = "annotated",
    srcs = ["annotated.cc"],
    hdrs = ["annotated.h"],
    visibility = ["//runtime/exported:__pkg__"],
    deps = [
        ":uses",
        "//base:error",
        "//frontend/aten:lower",
        "//frontend/fx:symbolic",
        "//ir:captured",
        "//ir/tensor",
    ],
)

isograd_library(
    name = "backend",
    srcs = ["backend.cc"],
    hdrs = ["backend.h"],
    visibility = ["//:runtime_and_above"],
    deps = [
        "//base:error",
        "//base:fork_safe",
        "//base:limits",
        "//interpreter",
        "//ir:executable",
        "//ir:graph",
        "//ir/math:float_environment",
        "//jit",
        "//jit/machine:isa",
    ],
)

isograd_library(
    name = "cuda_backend",
    srcs = ["cuda_backend.cc"],
    visibility = ["//:runtime_and_above"],
    deps = [
        ":backend",
        "//base:error",
        "//cuda:backend",
        "//cuda/emulator",
    ],
    alwayslink = True,
)

isograd_library(
    name = "bind",
    srcs = ["bind.cc"],
    hdrs = ["bind.h"],
    visibility = [
        "//runtime/debug:__pkg__",
        "//tools:__subpackages__",
    ],
    deps = [
        ":annotated",
        ":uses",
        "//base:error",
        "//frontend/aten:lower",
        "//frontend/fx:annotation",
        "//frontend/fx:symbolic",
        "//ir:captured",
        "//ir:graph",
        "//ir/math:scalar",
        "//ir/tensor",
        "//ir/tensor:safetensors",
    ],
)

isograd_library(
    name = "function",
    srcs = [
        "cutter.cc",
        "cutter.h",
        "function.cc",
        "operands.cc",
        "operands.h",
        "segment.cc",
        "segment.h",
        "segment_program.cc",
        "segment_program.h",
    ],
    hdrs = [
        "function.h",
        "watcher.h",
    ],
    visibility = ["//:runtime_and_above"],
    deps = [
        ":backend",
        ":host",
        ":primitive",
        "//base:error",
        "//base:fork_safe",
        "//base:large_block",
        "//base:limits",
        "//frontend/aten:lower",
        "//ir:captured",
        "//ir:executable",
        "//ir/math:scalar",
        "//ir/tensor",
    ],
)

isograd_library(
    name = "host",
    srcs = [
        "datum.cc",
        "host.cc",
    ],
    hdrs = [
        "datum.h",
        "host.h",
        "runnable.h",
    ],
    visibility = ["//:runtime_and_above"],
    deps = [
        "//base:error",
        "//ir:captured",
        "//ir:executable",
        "//ir/tensor",
    ],
)

isograd_library(
    name = "primitive",
    srcs = ["primitive.cc"],
    hdrs = ["primitive.h"],
    visibility = [
        "//runtime/debug:__pkg__",
        "//tools:__subpackages__",
    ],
    deps = [
        ":backend",
        ":host",
        "//base:error",
        "//base:limits",
        "//ir:executable",
        "//ir:graph",
    ],
)

isograd_library(
    name = "specialization",
    srcs = ["specialization.cc"],
    hdrs = ["specialization.h"],
    visibility = ["//tools:__subpackages__"],
    deps = [
        ":function",
        ":host",
        ":primitive",
        "//base:error",
        "//base:limits",
        "//frontend/aten:lower",
        "//runtime/exported:generator",
    ],
)

isograd_library(
    name = "seeded",
    srcs = ["seeded.cc"],
    hdrs = ["seeded.h"],
    visibility = ["//tools:__subpackages__"],
    deps = [
        ":annotated",
        ":uses",
        "//base:error",
        "//base:limits",
        "//frontend/aten:lower",
        "//frontend/fx:annotation",
        "//frontend/fx:symbolic",
        "//ir:captured",
        "//ir:graph",
        "//ir/math:float_environment",
        "//ir/math:scalar",
        "//ir/tensor",
    ],
)

isograd_library(
    name = "uses",
    srcs = ["uses.cc"],
    hdrs = ["uses.h"],
    deps = [
        "//frontend/fx:symbolic",
        "//ir:captured",
        "//ir:layout",
    ],
)

isograd_test(
    name = "runtime_test",
    srcs = [
        "bind_test.cc",
        "function_test.cc",
        "primitive_test.cc",
        "seeded_test.cc",
        "specialization_test.cc",
    ],
    deps = [
        ":bind",
        ":function",
        ":primitive",
        ":seeded",
        ":specialization",
        "//base:error",
        "//frontend/fx:parse",
        "//ir/math:scalar",
        "//ir/tensor:digest",
        "//ir/text",
    ],
)

alias(
    name = "function_for_tests",
    testonly = True,
    actual = ":function",
    visibility = ["//frontend/rules:__pkg__"],
)
