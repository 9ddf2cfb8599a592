sh_test(
    name = "bazel_test",
    size = "small",
    srcs = ["bazel_test.sh"],
    data = [
        "bazel",
        "install.sh",
        "//:.bazelversion",
        "//third_party:deps.bzl",
    ],
)
