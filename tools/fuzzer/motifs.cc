#include "tools/fuzzer/motifs.h"

#include <algorithm>

#include "tools/fuzzer/shapes.h"
#include "tools/fuzzer/steps.h"

namespace isograd::fuzz {
namespace {

// Mostly the types that real graphs compute in.
DType working_type(Random& random) {
  if (random.percent(75)) return random.percent(75) ? DType::kF32 : DType::kF64;
  return random_dtype(random, info(Op::kAdd).types);
}

// Something of this type and shape to start from, perhaps stored in another type.
Value start(Draft& draft, DType dtype, const Dims& shape) {
  Random& random = draft.random();
  const DType stored = random.percent(85) ? dtype : random.pick(kAllDTypes);
  return draft.keep(convert(random.percent(25) ? draft.operand(stored, shape) : draft.fresh(stored, shape), dtype));
}

Value start(Draft& draft, int lowest_rank, int highest_rank) {
  Random& random = draft.random();
  Dims shape = random_shape(random, static_cast<int>(random.between(lowest_rank, highest_rank)), draft.scale());
  if (random.percent(draft.scale() > 10'000 ? 50 : 10)) {
    // Many short rows, or a few long ones.
    const int64_t side = large_size(random, std::min(random.pick<int64_t>({4, 40, 70, 300}), draft.scale() / 2));
    shape = random.shuffled(Dims{side, large_size(random, draft.scale() / side)});
  }
  return start(draft, working_type(random), shape);
}

void finish(Draft& draft, Value x) {
  x = arithmetic(draft, draft.keep(x), 2);
  if (draft.random().percent(12)) draft.keep(convert(x, draft.random().pick(kAllDTypes)));
}

Value join(Random& random, Value a, Value b) {
  return elementwise(random.pick({Op::kAdd, Op::kSub, Op::kSub, Op::kMul, Op::kMax}), {a, b});
}

// Long products of tame values vanish or overflow, and then compare nothing.
Op combiner_for(Draft& draft, Value x) {
  const Op combiner = random_combiner(draft.random(), x.dtype());
  return combiner == Op::kMul && x.count() > 200 && is_float(x.dtype()) ? Op::kAdd : combiner;
}

Value transposed(Random& random, Value x) { return permute(x, random.shuffled(identity_permutation(x.rank()))); }

}  // namespace

void add_rows(Draft& draft) {
  Random& random = draft.random();
  Value x = start(draft, 2, random.pick({2, 2, 3, 4}));
  const int axis = random.percent(85) ? x.rank() - 1 : random.below(x.rank());
  Dims others = identity_permutation(x.rank());
  others.erase(others.begin() + axis);
  std::vector<Value> wide = {x};
  for (int64_t round = random.between(1, 3); round > 0; --round) {
    const Value terms = arithmetic(draft, x, 2);
    wide.push_back(terms);
    Value per_row = arithmetic(draft, draft.keep(reduce(combiner_for(draft, x), terms, {axis}, true)), 3);
    if (random.percent(25)) per_row = join(random, per_row, reduce(Op::kAdd, random.pick(wide), {axis}, true));
    x = draft.keep(join(random, random.pick(wide), per_row));
    wide.push_back(x);
    while (random.percent(35)) {
      finish(draft, reduce(combiner_for(draft, x), arithmetic(draft, random.pick(wide), 1), others));
    }
  }
  finish(draft, x);
}

// Too many rows to write out and too many columns for one block, which random shapes seldom have at once.
void add_wide_columns(Draft& draft) {
  Random& random = draft.random();
  const int64_t rows = random.between(33, 70);
  const Dims shape = {rows, random.between(2049, 4200)};
  const Value x = arithmetic(draft, draft.keep(draft.input(working_type(random), shape)), 1);
  finish(draft, reduce(combiner_for(draft, x), x, {0}, true));
}

// So few results that only their chunks can fill a vector.
void add_long_dots(Draft& draft) {
  Random& random = draft.random();
  const DType dtype = random.percent(75) ? DType::kF32 : DType::kF64;
  const Dims shape = {random.between(1, 3), 256 * random.between(16, 70) + random.pick({0, 0, 1, 255})};
  const Value second = start(draft, dtype, {random.percent(50) ? 1 : shape[0], shape[1]});
  finish(draft, dot(arithmetic(draft, start(draft, dtype, shape), 1), second, 1));
}

// So few rows that threads must share them, as in a loss.
void add_long_sums(Draft& draft) {
  Random& random = draft.random();
  const DType dtype = working_type(random);
  const Dims shape = {random.between(1, 2), random.between(182, 220), random.between(182, 220)};
  const Value other = random.percent(50) ? draft.input(dtype, {shape[0], 1, 1}) : draft.fresh(dtype, shape);
  const Value x = arithmetic(draft, join(random, draft.input(dtype, shape), other), 2);
  finish(draft, reduce(combiner_for(draft, x), x * x, {1, 2}));
}

void add_reduction(Draft& draft) {
  Random& random = draft.random();
  if (draft.scale() >= kLayerScale && random.percent(20)) {
    add_long_sums(draft);
    return;
  }
  if (draft.scale() >= kLayerScale && random.percent(15)) {
    add_long_dots(draft);
    return;
  }
  if (draft.scale() > 10'000 && random.percent(45)) {
    add_wide_columns(draft);
    return;
  }
  const Value x = arithmetic(draft, start(draft, 1, 4), 3);
  Dims axes = random.shuffled(identity_permutation(x.rank()));
  axes.resize(random.percent(60) ? 1 : random.between(1, x.rank()));
  do {
    const Value terms = arithmetic(draft, x, 1);
    const Value total = reduce(combiner_for(draft, x), terms, axes, true);
    finish(draft, random.percent(15) ? join(random, x, total) : total);
  } while (random.percent(30));
}

void add_transposes(Draft& draft) {
  Random& random = draft.random();
  if (draft.scale() >= kLayerScale && random.percent(30)) {
    // A plain copy into rows that share cache sets.
    const Dims stored = {512 * random.between(1, 3), random.between(4, 40)};
    draft.keep(permute(draft.input(working_type(random), stored), {1, 0}));
    return;
  }
  const int64_t side = edge_size(random, 4 + draft.scale() / 64);
  const Dims matrix = {side, large_size(random, draft.scale() / std::max<int64_t>(side, 1))};
  const Dims shape = random.percent(50) ? random.shuffled(matrix) : random_shape(random, 3, draft.scale());
  Value x = draft.keep(draft.input(random_dtype(random, info(Op::kView).types), shape));
  do {
    x = arithmetic(draft, draft.keep(transposed(random, arithmetic(draft, x, 1))), 2);
    if (random.percent(30)) x = draft.keep(reshape(x, random_factors(random, x.count())));
  } while (random.percent(35));
}

void add_wide_body(Draft& draft) {
  Random& random = draft.random();
  const int64_t width = random.between(6, 45);
  const Dims shape = random_shape(random, std::max<int64_t>(draft.scale() / width, 70));
  const DType dtype = working_type(random);
  const bool many_streams = random.percent(50);
  std::vector<Value> terms = {start(draft, dtype, shape)};
  while (std::ssize(terms) < width) {
    const Value other =
        many_streams ? draft.fresh(dtype, shape) : draft.builder().constant(dtype, random.fraction() * 3);
    terms.push_back(arithmetic(draft, join(random, terms[random.below(terms.size()) / 4], other), 1));
    if (many_streams && random.percent(30)) draft.builder().output("term" + std::to_string(terms.size()), terms.back());
  }
  // Every term is needed both before and after the total, so no order of evaluation frees it early.
  Value total = terms[0];
  for (const Value term : terms) total = total + term;
  for (const Value term : random.shuffled(terms)) total = random.percent(50) ? term - total : total + term;
  finish(draft, total);
}

void add_long_chain(Draft& draft) {
  Random& random = draft.random();
  const DType dtype = working_type(random);
  const Dims shape = random_shape(random, 20);
  std::vector<Value> values = {start(draft, dtype, shape), draft.fresh(dtype, shape)};
  const Value scale = draft.builder().constant(dtype, is_float(dtype) ? 0.7 : 3, shape);
  for (int64_t left = large_size(random, random.pick({50, 200, 900})); left > 0; --left) {
    const Value other = random.percent(97) ? values[values.size() - 2] : random.pick(values);
    values.push_back(values.back() * scale - other);
  }
  finish(draft, values.back());
}

void add_lone_op(Draft& draft) {
  Random& random = draft.random();
  OpInfo facts = info(Op::kConvert);
  if (random.percent(80)) {
    do {
      facts = random.pick(all_ops());
    } while (!is_elementwise(facts.op));
  }
  const DType dtype = random_dtype(random, facts.types);
  const Dims shape = {large_size(random, std::clamp<int64_t>(draft.scale(), 100, 2000))};
  const auto next_input = [&](DType type) {
    const Flavor flavor = random.pick({Flavor::kWild, Flavor::kWild, Flavor::kFar, Flavor::kSprinkled});
    return draft.input(type, shape, random_values(random, type, shape[0], flavor));
  };
  if (facts.rule == TypeRule::kCast || random.percent(25)) {
    draft.keep(apply_op(draft, facts.op, next_input(dtype)));
    return;
  }
  std::vector<Operand> operands;
  if (facts.rule == TypeRule::kSelect) operands.emplace_back(next_input(DType::kBool));
  while (std::ssize(operands) < facts.arity) operands.emplace_back(next_input(dtype));
  draft.keep(elementwise(facts.op, operands));
}

void add_assembly(Draft& draft) {
  Random& random = draft.random();
  const Dims shape = random_shape(random, static_cast<int>(random.between(1, 4)), draft.scale() / 2);
  const Value x = start(draft, working_type(random), shape);
  Value whole = arithmetic(draft, x, 2);
  do {
    const int choice = random.below(3);
    if (choice == 0 && whole.shape() == shape) {
      whole = concatenate(random.shuffled(std::vector{whole, arithmetic(draft, x, 3)}), random.below(x.rank()));
    } else if (choice == 1) {
      Dims before(shape.size());
      Dims after(shape.size());
      const int axis = random.below(x.rank());
      before[axis] = random.below(3);
      after[axis] = random.below(3);
      whole = pad(whole, before, after, random.pick({0, 0, 1}));
    } else {
      const Layout window = random_window(random, whole.shape(), Overlap::kForbidden);
      const Value part = random.percent(50) ? view(whole, window) : draft.operand(x.dtype(), window.shape);
      whole = update(whole, window, arithmetic(draft, part, 2));
      if (random.percent(20)) finish(draft, view(whole, window));
    }
    draft.keep(whole);
  } while (random.percent(55) && draft.can_afford(2 * whole.count()));
  finish(draft, whole);
}

void add_phases(Draft& draft) {
  Random& random = draft.random();
  const Dims shape = random_shape(random, static_cast<int>(random.between(1, 4)), draft.scale() / 2);
  Dims steps(shape.size(), 1);
  for (int twice = 0; twice < 2; ++twice) steps[random.below(rank_of(shape))] = random.between(2, 3);
  const DType dtype = working_type(random);
  Value whole = draft.builder().constant(dtype, random.pick({0, 1}), shape);
  for (int64_t phase : random.shuffled(identity_permutation(static_cast<int>(element_count(steps))))) {
    if (random.percent(5)) phase = 0;
    Layout window = Layout::row_major(shape);
    for (int axis = 0; axis < window.rank(); phase /= steps[axis++]) {
      const int64_t first = phase % steps[axis];
      window.offset += first * window.strides[axis];
      window.shape[axis] = ceil_div(std::max<int64_t>(shape[axis] - first, 0), steps[axis]);
      window.strides[axis] *= steps[axis];
    }
    if (window.count() > 0) whole = update(whole, window, draft.operand(dtype, window.shape));
    if (random.percent(3)) finish(draft, whole);
  }
  finish(draft, whole);
}

void add_slice_gradients(Draft& draft) {
  Random& random = draft.random();
  const Dims shape = random_shape(random, static_cast<int>(random.between(1, 3)), draft.scale() / 4 + 8);
  const DType dtype = working_type(random);
  const auto padded = [&](const Dims& whole, const auto& part_of) {
    Layout window = random_window(random, whole, Overlap::kForbidden);
    if (const int axis = random.below(std::max(rank_of(whole), 1)); random.percent(85) && element_count(whole) > 1) {
      window = Layout::row_major(whole);
      window.shape[axis] = random.between(1, ceil_div(whole[axis], 3));
      window.offset = random.between(0, whole[axis] - window.shape[axis]) * window.strides[axis];
    }
    return update(draft.builder().constant(dtype, random.percent(95) ? 0.0 : -0.0, whole), window,
                  part_of(window.shape));
  };
  // Many of its elements are zeros of either sign.
  const auto dense = [&](const Dims& own) { return draft.fresh(dtype, own) * random.pick({1, 0}); };
  const auto term = [&] {
    if (random.percent(10)) return dense(shape);
    return padded(shape, [&](const Dims& own) { return random.percent(15) ? padded(own, dense) : dense(own); });
  };
  Value total = term();
  for (int64_t left = random.between(1, 6); left > 0; --left) {
    const Value next = term();
    total = random.percent(80) ? total + next : next + total;
    if (random.percent(5)) finish(draft, total);
  }
  draft.builder().output("total" + std::to_string(total.id()), total);
}

void add_in_place(Draft& draft) {
  Random& random = draft.random();
  const int64_t tensors = random.pick({1, 1, 2, 3, 6});
  const DType dtype = working_type(random);
  const Dims shape = random_shape(random, draft.scale() / tensors);
  for (int64_t i = 0; i < tensors; ++i) {
    const Value storage = draft.input(dtype, shape);
    const Layout window =
        random.percent(55) ? Layout::row_major(shape) : random_window(random, shape, Overlap::kForbidden);
    Value old = view(storage, window);
    // Reading other elements than those written is where working in place goes wrong.
    const Layout shifted = random_layout(random, window.shape, Overlap::kAllowed);
    if (random.percent(40) && shifted.span().second <= storage.count()) old = join(random, old, view(storage, shifted));
    if (random.percent(15) && old.rank() > 0) old = old - reduce(Op::kMax, old, {random.below(old.rank())}, true);
    const Value changed = arithmetic(draft, join(random, draft.keep(old), draft.operand(dtype, window.shape)), 2);
    const int index = storage.node().index;
    if (random.percent(70)) {
      draft.builder().write(index, window, changed);
    } else {
      draft.builder().write(index, Layout::row_major(shape), draft.keep(update(storage, window, changed)));
    }
    if (random.percent(25)) finish(draft, join(random, changed, old));
    if (random.percent(15)) draft.keep(transposed(random, storage));
  }
}

void add_embedding(Draft& draft) {
  Random& random = draft.random();
  Value table = start(draft, 2, 3);
  const int axis = random.percent(60) ? 0 : random.below(table.rank());
  Dims shape = table.shape();
  // A loss picks few of many computed values.
  if (random.percent(20)) table = arithmetic(draft, table, 2);
  shape[axis] = random.percent(25) ? 1 : large_size(random, 2 * table.size(axis));
  Dims line(shape.size(), 1);
  line[axis] = shape[axis];
  const Value index = broadcast(random_index(draft, line, table.size(axis)), shape);
  const Value rows = random.percent(60) ? gather(table, index, axis) : draft.fresh(table.dtype(), shape);
  const Value changed = arithmetic(draft, draft.keep(rows), 2);
  if (random.percent(30)) return;
  if (random.percent(50)) table = draft.builder().constant(table.dtype(), 0, table.shape());
  finish(draft,
         scatter(random.percent(25) ? Op::kCopy : random_combiner(random, table.dtype()), table, index, changed, axis));
}

void add_resampling(Draft& draft) {
  Random& random = draft.random();
  const DType dtype = working_type(random);
  Dims shape = {random.between(1, 3), random.between(16, 70), random.between(64, 130)};
  const Value spread = start(draft, dtype, shape);
  const int64_t length = random.between(1, 150);
  const Value index = broadcast(random_index(draft, {shape[2]}, length), shape);
  shape[2] = length;
  const Value base = random.percent(70) ? draft.builder().constant(dtype, 0, shape) : draft.fresh(dtype, shape);
  finish(draft, scatter(random.percent(25) ? Op::kCopy : random_combiner(random, dtype), base, index, spread, 2));
}

void add_points(Draft& draft) {
  Random& random = draft.random();
  const int64_t rows = random.pick({1, 3, 40, 70});
  const Dims shape = {rows, 8 + large_size(random, draft.scale() / rows / 4 + 1), random.between(2, 7)};
  const DType dtype = working_type(random);
  const Value scales = start(draft, dtype, {shape[0], shape[1], 1});
  const Value x = arithmetic(draft, join(random, start(draft, dtype, shape), scales), 2);
  finish(draft, random.percent(40) ? reduce(combiner_for(draft, x), x, {0}) : x);
}

void add_short_axes(Draft& draft) {
  Random& random = draft.random();
  const DType dtype = random.percent(75) ? DType::kF32 : DType::kF64;
  const int64_t rows = random.between(64, 150);
  const auto wave = [&](const Dims& shape) { return tanh(sin(start(draft, dtype, shape))); };
  switch (random.below(6)) {
    case 0: {  // A long body on short rows.
      const int64_t length = random.between(5, 8);
      finish(draft, join(random, tanh(sin(wave({rows, length}))), draft.input(dtype, {rows, 1})));
      break;
    }
    case 1: {  // A long body on the totals of rows.
      const Value x = start(draft, dtype, {rows, random.between(9, 40)});
      const Value total = tanh(sin(reduce(combiner_for(draft, x), x, {1}, true)));
      finish(draft, random.percent(50) ? total : join(random, x, total));
      break;
    }
    case 2: {  // A few long columns.
      const Value x = arithmetic(draft, draft.input(working_type(random), {rows * 16, random.between(2, 4)}), 1);
      finish(draft, reduce(combiner_for(draft, x), x, {0}));
      break;
    }
    case 3: {  // Groups of channels.
      const int64_t groups = random.between(5, 9);
      const Value x = draft.input(dtype, {2, rows, groups, random.between(3, 11)});
      finish(draft, join(random, x, start(draft, dtype, {2, 1, groups, 1})));
      break;
    }
    case 4: {  // A batch of small matrices.
      const int64_t depth = random.between(5, 20);
      const Value a = start(draft, dtype, {rows / 2, random.between(2, 9), depth});
      finish(draft, matmul(a, start(draft, dtype, {rows / 2, depth, random.between(2, 18)})));
      break;
    }
    default: {  // Parts that alternate.
      std::vector<Value> parts(random.between(2, 4));
      for (Value& part : parts) part = arithmetic(draft, -start(draft, dtype, {rows, 1}), 1);
      draft.keep(concatenate(parts, 1));
    }
  }
}

void add_branches(Draft& draft) {
  Random& random = draft.random();
  const Value x = start(draft, random.percent(75) ? DType::kF32 : DType::kF64, random_shape(random, draft.scale()));
  const std::vector conditions = {x > 1.9, x < -1.8, x > 0};
  std::vector<Value> values = {x};
  for (int64_t left = random.between(2, 9); left > 0; --left) {
    const Value rare = arithmetic(draft, join(random, values.back(), random.pick(values)), 1);
    const Value otherwise = random.percent(75) ? x : random.pick(values);
    values.push_back(select_rare(random.pick(conditions), rare, otherwise));
    if (random.percent(15)) finish(draft, values.back());
  }
  finish(draft, values.back());
}

void add_indexed_write(Draft& draft) {
  Random& random = draft.random();
  const DType dtype = working_type(random);
  const Dims whole = random_shape(random, static_cast<int>(random.between(1, 3)), draft.scale());
  const Value storage = draft.input(dtype, whole);
  const Layout window =
      random.percent(60) ? Layout::row_major(whole) : random_window(random, whole, Overlap::kForbidden);
  if (window.rank() == 0) return;
  const Value old = view(storage, window);
  Value changed = old;
  do {
    const int axis = random.below(old.rank());
    Dims line(old.rank(), 1);
    Dims shape = old.shape();
    shape[axis] = line[axis] = random.between(1, 3);
    const Value index = broadcast(random_index(draft, line, old.size(axis)), shape);
    const Value rows =
        random.percent(25) ? arithmetic(draft, gather(changed, index, axis), 1) : draft.operand(dtype, shape);
    changed = scatter(random.percent(70) ? Op::kCopy : random_combiner(random, dtype), changed, index, rows, axis);
  } while (random.percent(20));
  draft.builder().write(storage.node().index, window, changed);
  if (random.percent(50)) finish(draft, reduce(Op::kMax, changed, {random.below(old.rank())}));
  if (random.percent(15)) finish(draft, join(random, changed, old));
}

void add_thin_product(Draft& draft) {
  Random& random = draft.random();
  const int64_t depth =
      std::min(random.pick<int64_t>({40, 64, 256, 576, 1300}) + random.pick({0, 0, 1, -3}), 33 + draft.scale() / 8);
  const int64_t columns = large_size(random, 20 + draft.scale() / depth);
  const int64_t batch = random.pick({1, 1, 1, 3});
  const DType stored = random.pick({DType::kF32, DType::kF64, DType::kBF16, DType::kBF16, DType::kF16});
  const DType dtype = stored == DType::kF64 ? stored : DType::kF32;
  const Value weight = random.percent(60) ? permute(draft.input(stored, {batch, columns, depth}), {0, 2, 1})
                                          : draft.fresh(stored, {batch, depth, columns});
  const Value x = draft.fresh(dtype, {batch, random.pick({1, 1, 2, 3, 4, 7, 11}), depth});
  finish(draft, matmul(x, convert(weight, dtype)));
}

void add_sort(Draft& draft) {
  Random& random = draft.random();
  // Threads share one line only if it is long, and only a line of some length has its first places selected.
  const bool is_long = draft.scale() >= kLayerScale && random.percent(70);
  const Dims lines = is_long ? Dims{random.between(16'384, 24'000)}
                             : random.shuffled(Dims{random.between(1, 3), random.between(32, 300)});
  Value x = arithmetic(
      draft, is_long || random.percent(50) ? start(draft, working_type(random), lines) : start(draft, 1, 3), 1);
  // Keys that are too wide to share a word with their index, and tie in the bits that fit.
  if (random.percent(20))
    x = (convert(x, DType::kI64) << random.between(56, 62)) + convert(draft.fresh(DType::kI8, x.shape()), DType::kI64);
  const Dims shape = x.shape();
  const int axis =
      random.percent(60) ? static_cast<int>(std::ranges::max_element(shape) - shape.begin()) : random.below(x.rank());
  if (random.percent(40)) {
    finish(draft, scan(combiner_for(draft, x), x, axis));
    return;
  }
  Value order = argsort(x, axis, random.percent(50));
  if (const int64_t length = x.size(axis); length > 0 && random.percent(60)) {
    const int64_t first = random.percent(60) ? 0 : random.below(length);
    order =
        slice(order, axis, first, random.between(1, std::min(length - first, random.pick<int64_t>({1, 5, length}))));
  }
  finish(draft, gather(x, draft.keep(order), axis));
}

}  // namespace isograd::fuzz
