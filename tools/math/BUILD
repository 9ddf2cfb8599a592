load("//tools:rules.bzl", "isograd_binary")

# Takes minutes, so it is run by hand: see docs/math.md.
isograd_binary(
    name = "sweep",
    testonly = True,
    srcs = ["sweep.cc"],
    deps = [
        "//ir:builder",
        "//ir:error",
        "//ir/math:accuracy",
        "//ir/math:scalar",
        "//jit",
    ],
)
