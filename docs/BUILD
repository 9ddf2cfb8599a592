load("@rules_cc//cc:defs.bzl", "cc_test")

exports_files(["operators.md"])

# Each page's C++ examples must compile against its public target, and run.
_TARGETS = {
    "autograd": "//autograd",
    "embedding": "//runtime/api",
}

[genrule(
    name = page + "_examples",
    srcs = [page + ".md"],
    outs = [page + "_examples.cc"],
    cmd = "$(location examples.sh) $< >$@",
    tools = ["examples.sh"],
) for page in _TARGETS]

[cc_test(
    name = page + "_test",
    size = "small",
    srcs = [page + "_examples.cc"],
    copts = ["-O0"],
    deps = [target],
) for page, target in _TARGETS.items()]
