# Debian's cross compiler, for --config=aarch64.
load("@bazel_tools//tools/cpp:unix_cc_toolchain_config.bzl", "cc_toolchain_config")
load("@rules_cc//cc:defs.bzl", "cc_toolchain")

_ARM_LINUX = [
    "@platforms//cpu:aarch64",
    "@platforms//os:linux",
]

_TOOLS = [
    "ar",
    "cpp",
    "gcc",
    "gcov",
    "ld",
    "llvm-cov",
    "nm",
    "objcopy",
    "objdump",
    "strip",
]

platform(
    name = "aarch64",
    constraint_values = _ARM_LINUX,
)

cc_toolchain_config(
    name = "config",
    abi_libc_version = "local",
    abi_version = "local",
    # A few system headers are in the user's cache, which no list of built-in folders can name. "/" would also cover
    # the project's, and Bazel would miss their changes. So the compiler does not report system headers at all.
    compile_flags = ["-MMD"],
    compiler = "gcc",
    cpu = "aarch64",
    host_system_name = "local",
    link_libs = [
        "-Wl,--as-needed",
        "-lstdc++",
        "-lm",
    ],
    opt_compile_flags = [
        "-O2",
        "-DNDEBUG",
    ],
    target_libc = "local",
    target_system_name = "local",
    tool_paths = {tool: "/usr/bin/aarch64-linux-gnu-" + tool for tool in _TOOLS},
    toolchain_identifier = "aarch64",
)

filegroup(name = "no_files")

cc_toolchain(
    name = "compiler",
    all_files = ":no_files",
    compiler_files = ":no_files",
    dwp_files = ":no_files",
    linker_files = ":no_files",
    objcopy_files = ":no_files",
    strip_files = ":no_files",
    toolchain_config = ":config",
)

toolchain(
    name = "toolchain",
    target_compatible_with = _ARM_LINUX,
    toolchain = ":compiler",
    toolchain_type = "@bazel_tools//tools/cpp:toolchain_type",
)
