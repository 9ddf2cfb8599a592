load("//tools:rules.bzl", "isograd_binary", "isograd_test")

isograd_binary(
    name = "print_reference",
    srcs = ["print_reference.cc"],
    deps = ["//ir/aten:operators"],
)

sh_test(
    name = "reference",
    size = "small",
    srcs = ["reference.sh"],
    data = [
        ":print_reference",
        "//docs:operators.md",
        "//python:isograd/_decompositions.py",
    ],
)

isograd_test(
    name = "operators_test",
    size = "medium",
    srcs = ["operators_test.cc"],
    data = [
        "cases.fx",
        "cases.safetensors",
        "digests.txt",
    ],
    deps = [
        "//ir:error",
        "//ir:verify",
        "//ir/aten:operators",
        "//ir/fx:parse",
        "//ir/fx:print",
        "//ir/math:scalar",
        "//ir/tensor:digest",
        "//ir/tensor:files",
        "//runtime:bind",
        "//tools/command:compare",
    ],
)
