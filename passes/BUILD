load("//tools:rules.bzl", "isograd_library", "isograd_test")

isograd_library(
    name = "body",
    srcs = ["body.cc"],
    hdrs = ["body.h"],
    visibility = ["//jit/loops:__pkg__"],
    deps = [
        ":plan",
        "//ir/math:functions",
        "//ir/math:scalar",
    ],
)

isograd_library(
    name = "cost",
    srcs = ["cost.cc"],
    hdrs = ["cost.h"],
    visibility = ["//:passes_and_above"],
    deps = [
        ":plan",
        "//passes/loops:loop",
    ],
)

isograd_library(
    name = "half_factors",
    srcs = ["half_factors.cc"],
    hdrs = ["half_factors.h"],
    deps = [
        ":plan",
        ":rewrite",
        ":transposition",
    ],
)

isograd_library(
    name = "inputs_in_place",
    srcs = ["inputs_in_place.cc"],
    hdrs = ["inputs_in_place.h"],
    deps = [
        ":plan",
        ":rewrite",
    ],
)

isograd_library(
    name = "listing",
    srcs = ["listing.cc"],
    hdrs = ["listing.h"],
    visibility = ["//:passes_and_above"],
    deps = [
        ":plan",
        "//passes/loops:loop",
        "@absl_strings",
    ],
)

isograd_library(
    name = "elide_copies",
    srcs = ["elide_copies.cc"],
    hdrs = ["elide_copies.h"],
    deps = [":plan"],
)

isograd_library(
    name = "fusion",
    srcs = ["fusion.cc"],
    hdrs = ["fusion.h"],
    deps = [
        ":rewrite",
        ":space",
        ":stages",
    ],
)

isograd_library(
    name = "graph_passes",
    srcs = [
        "add_parts.cc",
        "choose_layouts.cc",
        "gather_early.cc",
        "integer_products.cc",
        "materialise.cc",
        "merge_common_subexpressions.cc",
        "recompute_part.cc",
        "recompute_part.h",
        "remove_dead_code.cc",
        "resize_reductions.cc",
        "simplify.cc",
        "write_out.cc",
        "write_out.h",
    ],
    hdrs = ["graph_passes.h"],
    deps = [
        ":overwritten",
        ":plan",
        ":ranges",
        ":rewrite",
        ":transposition",
        ":wanted_layouts",
        "//ir:graph",
        "//ir/math:evaluate",
        "//ir/math:scalar",
    ],
)

isograd_library(
    name = "kernels",
    srcs = ["kernels.cc"],
    hdrs = ["kernels.h"],
    deps = [
        ":body",
        ":fusion",
    ],
)

isograd_library(
    name = "sorted_places",
    srcs = ["sorted_places.cc"],
    hdrs = ["sorted_places.h"],
    deps = [":plan"],
)

isograd_library(
    name = "lifetimes",
    srcs = ["lifetimes.cc"],
    hdrs = ["lifetimes.h"],
    visibility = ["//jit:__pkg__"],
    deps = [
        ":elide_copies",
        ":live_ranges",
        ":place_buffers",
        ":plan",
    ],
)

isograd_library(
    name = "live_ranges",
    hdrs = ["live_ranges.h"],
    deps = [":plan"],
)

isograd_library(
    name = "pipeline",
    srcs = ["pipeline.cc"],
    hdrs = ["pipeline.h"],
    visibility = ["//:passes_and_above"],
    deps = [
        ":elide_copies",
        ":graph_passes",
        ":inputs_in_place",
        ":kernels",
        ":place_buffers",
        ":plan",
        ":rewrite",
        ":schedule",
        ":sorted_places",
        "//ir:graph",
        "//ir/math:float_environment",
        "//passes/loops:form_loops",
    ],
)

isograd_library(
    name = "overwritten",
    srcs = ["overwritten.cc"],
    hdrs = ["overwritten.h"],
    deps = ["//ir:graph"],
)

isograd_library(
    name = "place_buffers",
    srcs = ["place_buffers.cc"],
    hdrs = ["place_buffers.h"],
    visibility = [
        "//jit:__pkg__",
        "//passes/loops:__pkg__",
    ],
    deps = [
        ":live_ranges",
        ":plan",
        "//base:free_ranges",
    ],
)

isograd_library(
    name = "plan",
    srcs = ["plan.cc"],
    hdrs = [
        "plan.h",
        "shortcuts.h",
    ],
    visibility = ["//:passes_and_above"],
    deps = [
        "//base:error",
        "//ir:graph",
        "//ir/math:scalar",
    ],
)

isograd_library(
    name = "product_axes",
    srcs = ["product_axes.cc"],
    hdrs = ["product_axes.h"],
    visibility = [
        "//cuda/emit:__pkg__",
        "//jit/product:__pkg__",
    ],
    deps = [":plan"],
)

isograd_library(
    name = "ranges",
    srcs = ["ranges.cc"],
    hdrs = ["ranges.h"],
    visibility = ["//tools/fuzzer:__pkg__"],
    deps = [
        "//ir:graph",
        "//ir/math:scalar",
    ],
)

isograd_library(
    name = "rewrite",
    srcs = ["rewrite.cc"],
    hdrs = ["rewrite.h"],
    visibility = ["//passes/loops:__pkg__"],
    deps = ["//ir:builder"],
)

isograd_library(
    name = "schedule",
    srcs = ["schedule.cc"],
    hdrs = ["schedule.h"],
    visibility = ["//tools/captures:__pkg__"],
    deps = ["//ir:layout"],
)

isograd_library(
    name = "space",
    srcs = ["space.cc"],
    hdrs = ["space.h"],
    deps = [":stages"],
)

isograd_library(
    name = "stages",
    srcs = ["stages.cc"],
    hdrs = ["stages.h"],
    visibility = ["//passes/loops:__pkg__"],
    deps = [
        ":half_factors",
        ":overwritten",
        ":plan",
        ":rewrite",
        "//ir:graph",
    ],
)

isograd_library(
    name = "transposition",
    srcs = ["transposition.cc"],
    hdrs = ["transposition.h"],
    visibility = ["//jit:__subpackages__"],
    deps = ["//ir:layout"],
)

isograd_library(
    name = "wanted_layouts",
    srcs = ["wanted_layouts.cc"],
    hdrs = ["wanted_layouts.h"],
    deps = [
        ":rewrite",
        "//ir:graph",
    ],
)

isograd_test(
    name = "passes_test",
    srcs = [
        "graph_passes_test.cc",
        "pipeline_test.cc",
        "product_axes_test.cc",
        "schedule_test.cc",
    ],
    deps = [
        ":graph_passes",
        ":listing",
        ":pipeline",
        ":product_axes",
        ":schedule",
        "//ir:builder",
        "//ir:verify",
        "//ir/text",
    ],
)
