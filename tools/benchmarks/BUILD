load("//tools:rules.bzl", "isograd_binary")

isograd_binary(
    name = "autograd",
    srcs = ["autograd.cc"],
    deps = [
        "//autograd",
        "//examples:transformer",
    ],
)

isograd_binary(
    name = "compile_time",
    srcs = ["compile_time.cc"],
    deps = [
        "//base:error",
        "//frontend/fx:parse",
        "//runtime:seeded",
        "//runtime:specialization",
        "@benchmark",
    ],
)

isograd_binary(
    name = "embedded_operators",
    srcs = ["embedded_operators.cc"],
    deps = [
        "//autograd",
        "//base:error",
        "//runtime/api:c",
    ],
)

isograd_binary(
    name = "products",
    srcs = ["products.cc"],
    deps = [
        "//base:error",
        "//base:limits",
        "//ir:builder",
        "//ir/math:scalar",
        "//ir/tensor",
        "//jit",
        "//jit:roofline",
        "//jit/run:thread_pool",
        "@benchmark",
    ],
)

isograd_binary(
    name = "run_export",
    srcs = ["run_export.cc"],
    copts = ["-O0"],
    deps = [
        "//base:error",
        "//ir/tensor:safetensors",
        "//runtime/api:c",
        "//runtime/api:dlpack",
    ],
)
