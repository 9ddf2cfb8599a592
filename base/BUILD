load("//tools:rules.bzl", "isograd_library", "isograd_test")

package(default_visibility = ["//:project"])

isograd_library(
    name = "error",
    srcs = ["error.cc"],
    hdrs = ["error.h"],
)

isograd_test(
    name = "error_test",
    srcs = ["error_test.cc"],
    deps = [":error"],
)

isograd_library(
    name = "free_ranges",
    srcs = ["free_ranges.cc"],
    hdrs = ["free_ranges.h"],
)

isograd_library(
    name = "fork_safe",
    srcs = ["fork_safe.cc"],
    hdrs = ["fork_safe.h"],
)

isograd_test(
    name = "fork_safe_test",
    srcs = ["fork_safe_test.cc"],
    deps = [":fork_safe"],
)

isograd_library(
    name = "memory_pool",
    srcs = ["memory_pool.cc"],
    hdrs = ["memory_pool.h"],
    deps = [
        ":fork_safe",
        ":limits",
    ],
)

isograd_test(
    name = "memory_pool_test",
    srcs = ["memory_pool_test.cc"],
    deps = [
        ":fork_safe",
        ":memory_pool",
    ],
)

isograd_library(
    name = "limits",
    srcs = ["limits.cc"],
    hdrs = ["limits.h"],
    deps = [":error"],
)

isograd_test(
    name = "limits_test",
    srcs = ["limits_test.cc"],
    deps = [
        ":error",
        ":limits",
    ],
)

isograd_library(
    name = "large_block",
    srcs = ["large_block.cc"],
    hdrs = ["large_block.h"],
    deps = [
        ":fork_safe",
        ":free_ranges",
        ":integers",
        ":limits",
        ":memory_pool",
    ],
)

isograd_library(
    name = "storage",
    srcs = ["storage.cc"],
    hdrs = ["storage.h"],
    deps = [
        ":error",
        ":fork_safe",
        ":integers",
        ":large_block",
        ":limits",
        ":memory_pool",
    ],
)

isograd_library(
    name = "mapped_file",
    srcs = ["mapped_file.cc"],
    hdrs = ["mapped_file.h"],
    deps = [
        ":error",
        ":integers",
        ":storage",
    ],
)

isograd_library(
    name = "output_folder",
    srcs = ["output_folder.cc"],
    hdrs = ["output_folder.h"],
    deps = [":error"],
)

isograd_library(
    name = "files",
    srcs = ["files.cc"],
    hdrs = ["files.h"],
    deps = [
        ":error",
        ":limits",
    ],
)

isograd_library(
    name = "integers",
    hdrs = ["integers.h"],
)
