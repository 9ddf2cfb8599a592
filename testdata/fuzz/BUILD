package(default_visibility = ["//tools/fuzzer:__pkg__"])

filegroup(
    name = "graphs",
    srcs = glob(["*/graph.*"]),
)

filegroup(
    name = "inputs",
    srcs = glob(["*/inputs.safetensors"]),
)
