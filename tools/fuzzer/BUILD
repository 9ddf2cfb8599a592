load("//tools:rules.bzl", "isograd_library", "isograd_test")

package(default_visibility = [
    "//tools/emulate_avx512:__pkg__",
    "//tools/fuzzer/tapes:__pkg__",
])

isograd_library(
    name = "random",
    hdrs = ["random.h"],
)

isograd_library(
    name = "shapes",
    srcs = ["shapes.cc"],
    hdrs = ["shapes.h"],
    deps = [
        ":random",
        "//ir:layout",
    ],
)

isograd_library(
    name = "values",
    srcs = ["values.cc"],
    hdrs = ["values.h"],
    deps = [
        ":random",
        "//ir:dtype",
        "//ir:op",
        "//ir/math:scalar",
    ],
)

isograd_library(
    name = "case",
    srcs = ["case.cc"],
    hdrs = ["case.h"],
    deps = [
        ":values",
        "//frontend/aten:lower",
        "//ir:captured",
        "//ir:graph",
    ],
)

isograd_library(
    name = "primitive_case",
    srcs = [
        "attention.cc",
        "draft.cc",
        "draft.h",
        "integer_products.cc",
        "motifs.cc",
        "motifs.h",
        "primitive_case.cc",
        "products.cc",
        "repeats.cc",
        "steps.cc",
        "steps.h",
    ],
    hdrs = ["primitive_case.h"],
    deps = [
        ":case",
        ":random",
        ":shapes",
        "//base:error",
        "//ir:builder",
        "//ir:repeat",
        "//ir:verify",
        "//passes:ranges",
    ],
)

isograd_library(
    name = "outcome",
    srcs = ["outcome.cc"],
    hdrs = ["outcome.h"],
    deps = [
        ":case",
        "//base:error",
        "//interpreter",
        "//ir:executable",
        "//ir/math:scalar",
        "//ir/tensor",
    ],
)

isograd_library(
    name = "trials",
    srcs = [
        "hostile_environment.cc",
        "hostile_environment.h",
        "pieces.cc",
        "pieces.h",
        "trials.cc",
    ],
    hdrs = ["trials.h"],
    deps = [
        ":case",
        ":outcome",
        "//base:error",
        "//interpreter",
        "//ir:builder",
        "//ir:executable",
        "//ir:graph",
        "//ir:verify",
        "//ir/text",
    ],
)

isograd_library(
    name = "isolate",
    srcs = ["isolate.cc"],
    hdrs = ["isolate.h"],
    deps = ["//base:error"],
)

isograd_library(
    name = "shrink",
    srcs = [
        "resize.cc",
        "resize.h",
        "shrink.cc",
    ],
    hdrs = ["shrink.h"],
    deps = [
        ":case",
        ":outcome",
        "//base:error",
        "//ir:verify",
    ],
)

isograd_library(
    name = "coverage",
    srcs = ["coverage.cc"],
    hdrs = ["coverage.h"],
    deps = [
        ":isolate",
        ":trials",
        "//ir:verify",
        "//ir/math:scalar",
    ],
)

isograd_library(
    name = "case_files",
    srcs = ["case_files.cc"],
    hdrs = ["case_files.h"],
    deps = [
        ":case",
        ":outcome",
        ":program_lowering",
        "//base:error",
        "//base:files",
        "//base:limits",
        "//frontend/fx:parse",
        "//frontend/fx:print",
        "//ir/tensor:safetensors",
        "//ir/text",
    ],
)

isograd_library(
    name = "campaign",
    srcs = ["campaign.cc"],
    hdrs = ["campaign.h"],
    deps = [
        ":case_files",
        ":coverage",
        ":isolate",
        ":random",
        ":shrink",
        ":trials",
        "//base:error",
    ],
)

isograd_library(
    name = "backends",
    srcs = ["backends.cc"],
    hdrs = ["backends.h"],
    deps = [
        ":cuda_trials",
        ":jit_trials",
        ":program_trials",
        ":trials",
        "//base:error",
        "//cuda/emit",
        "//jit",
    ],
)

isograd_library(
    name = "jit_trials",
    srcs = ["jit_trials.cc"],
    hdrs = ["jit_trials.h"],
    deps = [
        ":trials",
        "//base:error",
        "//jit",
        "//jit/machine:isa",
        "//passes:pipeline",
    ],
)

isograd_library(
    name = "cuda_trials",
    srcs = ["cuda_trials.cc"],
    hdrs = ["cuda_trials.h"],
    deps = [
        ":isolate",
        ":trials",
        "//base:error",
        "//cuda:backend",
        "//cuda/emulator",
    ],
)

isograd_library(
    name = "program_lowering",
    srcs = ["program_lowering.cc"],
    hdrs = ["program_lowering.h"],
    deps = [
        ":case",
        ":outcome",
        "//base:error",
    ],
)

isograd_library(
    name = "program_case",
    srcs = [
        "arguments.cc",
        "arguments.h",
        "fitting_arguments.cc",
        "fitting_arguments.h",
        "operand_shapes.cc",
        "operand_shapes.h",
        "program_case.cc",
        "program_draft.cc",
        "program_draft.h",
    ],
    hdrs = ["program_case.h"],
    deps = [
        ":case",
        ":program_lowering",
        ":random",
        ":shapes",
        "//base:error",
        "//frontend/aten:operators",
        "//ir:layout",
    ],
)

isograd_library(
    name = "program_trials",
    srcs = ["program_trials.cc"],
    hdrs = ["program_trials.h"],
    deps = [
        ":program_lowering",
        ":trials",
        "//base:error",
        "//frontend/fx:parse",
        "//frontend/fx:print",
        "//ir:verify",
        "//runtime:backend",
        "//runtime:specialization",
    ],
)

isograd_library(
    name = "main",
    srcs = ["main.cc"],
    copts = ["-O0"],  # It only reads flags, and CLI11 takes long to optimise.
    visibility = ["//tools:__pkg__"],
    deps = [
        ":backends",
        ":campaign",
        ":case_files",
        ":primitive_case",
        ":program_case",
        "//runtime:backend",
        "//tools/fuzzer/tapes",
        "@cli11",
    ],
)

isograd_test(
    name = "attention_test",
    srcs = ["attention_test.cc"],
    deps = [
        ":outcome",
        "//cuda/emit",
        "//frontend/fx:parse",
        "//ir/math:scalar",
        "//jit",
    ],
)

isograd_test(
    name = "fuzzer_test",
    size = "medium",
    srcs = ["fuzzer_test.cc"],
    deps = [
        ":campaign",
        ":case_files",
        ":primitive_case",
        ":program_case",
        ":program_trials",
        "//base:error",
        "//interpreter",
        "//ir:builder",
        "//ir/text",
    ],
)

isograd_test(
    name = "jit_test",
    size = "medium",
    srcs = ["jit_test.cc"],
    data = [
        "//testdata/fuzz:graphs",
        "//testdata/fuzz:inputs",
    ],
    visibility = ["//jit:__pkg__"],
    deps = [
        ":campaign",
        ":case_files",
        ":jit_trials",
        ":primitive_case",
    ],
)

# One run in parts, so that no core idles while it ends.
[
    sh_test(
        name = "seeded_from_%d_test" % first,
        size = "medium",
        timeout = "long",
        srcs = ["//tools:fuzz"],
        args = [
            "--seed=1",
            "--first=%d" % first,
            "--count=2000",
        ],
        tags = ["long_fuzz"],
    )
    for first in range(0, 8000, 2000)
]

sh_test(
    name = "cuda_emulated_test",
    size = "medium",
    srcs = ["//tools:fuzz"],
    args = [
        "--backend=cuda-emulated",
        "--seed=1",
        "--count=300",
    ],
    tags = ["long_fuzz"],
)

[
    sh_test(
        name = "%s_%s_test" % (
            level,
            backend.replace("-", "_"),
        ),
        size = "medium",
        srcs = ["//tools:fuzz"],
        args = [
            "--backend=" + backend,
            "--level=" + level,
            "--seed=1",
            "--count=%d" % count,
        ],
        tags = ["long_fuzz"],
    )
    for level, backend, count in [
        ("language", "jit", 100),
        ("language", "cuda-emulated", 10),
        ("integer", "jit", 300),
        ("integer", "cuda-emulated", 20),
    ]
]

sh_test(
    name = "saved_cases_test",
    size = "small",
    srcs = ["//tools:fuzz"],
    args = [
        "--replay",
        "$(rootpaths //testdata/fuzz:graphs)",
    ],
    data = [
        "//testdata/fuzz:graphs",
        "//testdata/fuzz:inputs",
    ],
)
