#include "tools/fuzzer/primitive_case.h"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "tools/fuzzer/draft.h"
#include "tools/fuzzer/motifs.h"
#include "tools/fuzzer/shapes.h"
#include "tools/fuzzer/steps.h"

namespace isograd::fuzz {
namespace {

// A twin of the node, or nearly one, for the pass that merges common subexpressions.
Value twin_of(Draft& draft, Value x) {
  Node node = x.node();
  node.sources.clear();
  if (draft.random().percent(50)) {
    if (is_elementwise(node.op) && node.operands.size() == 2) std::swap(node.operands[0], node.operands[1]);
    if (node.op == Op::kReduce || node.op == Op::kScan) node.combiner = random_combiner(draft.random(), node.dtype);
    if (node.op == Op::kScan || node.op == Op::kArgsort) node.axis = draft.random().below(x.rank());
    if (node.op == Op::kView) node.window.offset -= node.window.span().first;
  }
  return draft.builder().add(std::move(node));
}

Op random_op(Random& random) {
  const bool wants_structure = random.percent(25);
  if (wants_structure && random.percent(25)) return Op::kView;
  if (random.percent(6)) return Op::kConvert;
  while (true) {
    const OpInfo facts = random.pick(all_ops());
    if (!wants_structure || facts.op_class == OpClass::kStructure) return facts.op;
  }
}

void add_soup(Draft& draft) {
  Random& random = draft.random();
  Op op = random_op(random);
  for (int64_t left = random.between(1, random.pick({2, 6, 12, 30})); left > 0 && draft.can_afford(0); --left) {
    const Value x = draft.any();
    // An op that follows itself is what many rewrites look for.
    if (random.percent(90)) op = random_op(random);
    if (info(op).op_class == OpClass::kMath && !draft.can_afford(25 * x.count())) continue;
    draft.keep(random.percent(5) ? twin_of(draft, x) : apply_op(draft, op, x));
  }
}

// Other phrases favour f32. Here all types are equal, and ops with many variants come often.
void add_any_types(Draft& draft) {
  Random& random = draft.random();
  for (int left = 12; left > 0 && draft.can_afford(0); --left) {
    const OpInfo facts = random.percent(60) ? info(random.pick({Op::kScan, Op::kScan, Op::kScatter, Op::kScatter,
                                                                Op::kScatter, Op::kReduce, Op::kBitcast, Op::kConvert}))
                                            : random.pick(all_ops());
    const DType dtype = random.pick(kAllDTypes);
    if (!contains(facts.types, dtype)) continue;
    const Dims shape = random_shape(random, std::min<int64_t>(draft.scale(), 700));
    draft.keep(apply_op(draft, facts.op, draft.fresh(dtype, shape)));
  }
}

struct Phrase {
  const char* name;
  void (*add)(Draft& draft);
  int weight;
};

constexpr std::array kPhrases = {
    Phrase{"soup", add_soup, 32},
    Phrase{"any_types", add_any_types, 9},
    Phrase{"rows", add_rows, 10},
    Phrase{"reduction", add_reduction, 9},
    Phrase{"transposes", add_transposes, 4},
    Phrase{"wide_body", add_wide_body, 2},
    Phrase{"lone_op", add_lone_op, 8},
    Phrase{"assembly", add_assembly, 5},
    Phrase{"phases", add_phases, 1},
    Phrase{"slice_gradients", add_slice_gradients, 2},
    Phrase{"resampling", add_resampling, 1},
    Phrase{"points", add_points, 2},
    Phrase{"short_axes", add_short_axes, 6},
    Phrase{"branches", add_branches, 2},
    Phrase{"in_place", add_in_place, 5},
    Phrase{"embedding", add_embedding, 4},
    Phrase{"sort", add_sort, 6},
    Phrase{"product", add_product, 13},
    Phrase{"convolution", add_convolution, 7},
    Phrase{"long_chain", add_long_chain, 1},
    Phrase{"indexed_write", add_indexed_write, 3},
    Phrase{"thin_product", add_thin_product, 3},
    Phrase{"repeat", add_repeat, 5},
    Phrase{"integer_product", add_integer_product, 6},
};

// Small cases find the most faults in a second, but only large ones reach threads, packing and cache blocking.
struct Scale {
  int64_t elements;
  int weight;
};

constexpr std::array kScales = {Scale{12, 100},    Scale{100, 300},   Scale{700, 350},    Scale{5000, 190},
                                Scale{70'000, 54}, Scale{400'000, 8}, Scale{1'500'000, 1}};

// A case of attention costs as much as about twenty others.
constexpr int kAttentionPercent = 1;

Case draft_case(Random& random) {
  if (random.percent(kAttentionPercent)) return random_language_case(random);
  Draft draft(random, random.pick_weighted(kScales).elements);
  const bool has_sources = random.percent(50);
  int line = 0;
  do {
    const Phrase& phrase = random.pick_weighted(kPhrases);
    if (has_sources) draft.builder().begin_source({phrase.name, "fuzz", "a \"test\" #\\ \u00e9\n", ++line});
    phrase.add(draft);
    if (random.percent(20)) add_soup(draft);
  } while (random.percent(25) && draft.can_afford(4 * draft.scale()));
  return draft.finish();
}

}  // namespace

Case random_language_case(Random& random) {
  Draft draft(random, kLayerScale);
  add_attention(draft);
  if (random.percent(40)) add_thin_product(draft);
  if (random.percent(40)) add_indexed_write(draft);
  return draft.finish();
}

Case random_integer_case(Random& random) {
  Draft draft(random, random.pick({700, 5000, 70'000, 70'000, 400'000}));
  add_integer_product(draft);
  if (random.percent(20))
    draft.keep(apply_op(draft, Op::kHadamard, draft.fresh(DType::kF32, {random.between(1, 3000)})));
  return draft.finish();
}

Case random_primitive_case(Random& random) {
  for (;;) {
    try {
      return draft_case(random);
    } catch (const std::length_error&) {
      continue;  // Once in some 100,000 cases, shapes and strides multiply to an input of gigabytes.
    }
  }
}

}  // namespace isograd::fuzz
