#include "jit/loops/nest.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "jit/loops/addressing.h"
#include "jit/loops/indexed.h"
#include "jit/loops/lanes.h"
#include "jit/loops/nest_fetches.h"
#include "jit/loops/placement.h"
#include "jit/loops/row_reduction.h"
#include "jit/loops/short_axes.h"

namespace isograd::jit {
namespace {

// Bounds the time to compile. A longer body takes one vector at a time, and waits on each operation of a chain.
constexpr int kMostUnrolledSteps = 16384;

std::vector<Word> load_slots(Machine& m, const Kernel& kernel) {
  const Word given = m.argument(Box::kSlots);
  const Word own = m.argument(Box::kOwnSlots);
  const auto given_count = std::ssize(kernel.buffers);
  int64_t count = 0;
  for (const Access& access : kernel.accesses) count = std::max<int64_t>(count, access.slot + 1);
  std::vector<Word> slots(count);
  for (int64_t slot = 0; slot < count; ++slot) {
    slots[slot] = m.load_word(slot < given_count ? Address{given, 8 * slot} : Address{own, 8 * (slot - given_count)});
  }
  return slots;
}

class NestEmitter {
 public:
  NestEmitter(const Kernel& kernel, Machine& machine, Compiler& compiler, int64_t axis_step)
      : kernel_(kernel), m_(machine), compiler_(compiler), axis_step_(axis_step), values_(kernel.steps.size()) {
    for (StepId id = 0; id < std::ssize(kernel.steps); ++id) {
      const Placement& place = places_.steps[id];
      const bool is_reduction = kernel.steps[id].op == Op::kReduce;
      if (is_reduction) blocks_[{last_, place.phase - 1}].reductions.push_back(id);
      if (!is_reduction && place.path == kMainPath) blocks_[{place.level, place.phase}].steps.push_back(id);
    }
    for (size_t i = 0; i < kernel.stores.size(); ++i) {
      blocks_[{places_.stores[i].level, places_.stores[i].phase}].stores.push_back(&kernel.stores[i]);
    }
    step_ = choose_step();
  }

  // Returns the bytes of scratch that the code needs.
  int64_t run() {
    emit_level(-1);
    return scratch_bytes_;
  }

 private:
  // What runs at one level in one phase.
  struct Block {
    std::vector<StepId> steps;
    std::vector<StepId> reductions;
    std::vector<const Store*> stores;
  };

  [[nodiscard]] bool varies_along_lanes(StepId id) const { return places_.steps[id].level == last_; }

  [[nodiscard]] bool scatters_by_lanes() const {
    return std::ranges::any_of(kernel_.stores, [&](const Store& store) {
      return store.index != kNoStep &&
             (varies_along_lanes(store.index) || kernel_.accesses[store.access].strides.back() != 1);
    });
  }

  // Wide steps would then run out of AVX-512's mask registers.
  [[nodiscard]] bool gathers_by_lanes() const {
    return std::ranges::any_of(kernel_.steps, [&](const Step& step) {
      return step.op == Op::kGather && varies_along_lanes(step.operands[0]);
    });
  }

  // A math function's rare path is shorter. One this long is the bulk of some formula, which runs less often and spills
  // less if the steps are narrow.
  [[nodiscard]] bool has_long_rare_path() const {
    constexpr int kLongPath = 160;
    std::map<int, int> lengths;
    return std::ranges::any_of(places_.steps, [&](const Placement& place) {
      return place.path != kMainPath && ++lengths[place.path] > kLongPath;
    });
  }

  // Several vectors at a time hide the latency of long chains, as far as the registers go.
  int choose_step() {
    if (is_short_row_) {
      compiler_.note(Feature::kShortRow);
      return kPartialSums;
    }
    const int width = lanes_.per_vector(DType::kF32);
    const int pressure = register_pressure(kernel_, places_);
    const int most = scatters_by_lanes() || has_long_rare_path() ? width
                     : places_.phase_count > 1                   ? kPartialSums
                     : gathers_by_lanes()                        ? 2 * width
                                                                 : widest_map_step(compiler_);
    int step = width;
    for (int vectors = 2; vectors * width <= std::min<int64_t>(most, kernel_.shape.back()); vectors *= 2) {
      const bool fits = vectors * pressure <= m_.vector_count() || vectors == 2;
      if (fits && vectors * std::ssize(kernel_.steps) <= kMostUnrolledSteps) step = vectors * width;
    }
    if (step > width) compiler_.note(Feature::kUnrolled);
    return step;
  }

  Address reserve_scratch(int64_t bytes) {
    return {scratch_, std::exchange(scratch_bytes_, scratch_bytes_ + round_up(bytes, kCacheLine))};
  }

  void emit_level(int level) {
    if (level == last_ - 1) {
      for (int phase = 0; phase < places_.phase_count; ++phase) {
        emit_block({level, phase}, 1);
        emit_row(phase);
      }
      return;
    }
    emit_block({level, 0}, 1);
    const int axis = level + 1;
    if (kernel_.shape[axis] == 1) {
      emit_level(axis);
      return;
    }
    const Word counter = m_.argument(Box::kRanges + 2 * axis);
    m_.repeat(counter, m_.argument(Box::kRanges + 2 * axis + 1), axis == kernel_.axis ? axis_step_ : 1, [&] {
      addressing_.enter_axis(axis, counter);
      emit_level(axis);
    });
  }

  void emit_row(int phase) {
    const std::pair key(last_, phase);
    if (!blocks_.contains(key)) return;
    const int64_t length = kernel_.shape.back();
    std::vector<RowReduction> reductions;
    for (const StepId id : blocks_[key].reductions) {
      const Address totals = reserve_scratch(RowReduction::totals_bytes(m_, length));
      reductions.emplace_back(m_, lanes_, kernel_.steps[id].combiner, kernel_.steps[id].dtype, length, step_, totals);
    }
    position_ = m_.argument(Box::kRanges + 2 * last_);
    const Word end = m_.argument(Box::kRanges + 2 * last_ + 1);
    const std::vector<Fetch> fetches = choose_fetches(kernel_, places_, phase, axis_step_, compiler_);
    const auto emit_lanes = [&](int count) {
      addressing_.enter_last_axis(position_);
      for (const auto& [id, distance] : fetches) {
        prefetch_lines(m_, addressing_.address(id) + distance, int64_t{count} * byte_size(kernel_.accesses[id].dtype));
      }
      emit_block(key, count);
      for (size_t i = 0; i < reductions.size(); ++i) {
        reductions[i].add(position_, count, value(kernel_.steps[blocks_[key].reductions[i]].operands[0]));
      }
    };
    if (length >= step_) {
      m_.repeat(position_, m_.add(end, 1 - step_), step_, [&] {
        emit_lanes(step_);
        if (length > kSumChunk && !reductions.empty()) close_chunks(reductions);
      });
    }
    if (const auto tail = static_cast<int>(length % step_); tail != 0) {
      compiler_.note(Feature::kTail);
      is_short_row_ ? emit_lanes(tail) : m_.when(position_, Condition::kLess, end, [&] { emit_lanes(tail); });
    }
    for (size_t i = 0; i < reductions.size(); ++i) {
      values_[blocks_[key].reductions[i]] = {reductions[i].finish(), kEveryBlock};
    }
  }

  void close_chunks(std::vector<RowReduction>& reductions) {
    compiler_.note(Feature::kLongRow);
    const Word next = m_.add(position_, step_);
    m_.when(m_.bitwise_and(next, kSumChunk - 1), Condition::kEqual, 0, [&] {
      m_.seldom([&] {
        for (RowReduction& reduction : reductions) reduction.close_chunk(next);
      });
    });
  }

  // Stores follow their values at once, to free the registers, unless a later load could see them.
  void emit_block(std::pair<int, int> key, int count) {
    count_ = count;
    block_ = key.first != last_ ? kEveryBlock : is_short_row_ ? kWholeRow : ++block_count_;
    std::vector<Interleaving> stores = interleavings(kernel_, blocks_[key].stores);
    const auto ready_after = [](const Interleaving& together) {
      StepId latest = kNoStep;
      for (const Store* store : together) latest = std::max({latest, store->value, store->index});
      return latest;
    };
    std::ranges::sort(stores, {}, [&](const Interleaving& each) { return std::pair(ready_after(each), each[0]); });
    auto store = stores.begin();
    for (const StepId id : blocks_[key].steps) {
      for (; !kernel_.in_place && store != stores.end() && ready_after(*store) < id; ++store) emit_stores(*store);
      values_[id] = {compute(id), block_};
      if (key.first == last_ && places_.steps[id].last_phase > key.second && !is_short_row_ && !is_reloaded(id)) {
        lanes_.save(row_cache(id), count, values_[id].lanes);
      }
    }
    for (; store != stores.end(); ++store) emit_stores(*store);
  }

  [[nodiscard]] bool is_reloaded(StepId id) const {
    return kernel_.steps[id].op == Op::kInput && kernel_.accesses[kernel_.steps[id].access].strides.back() == 1;
  }

  Address row_cache(StepId id) {
    compiler_.note(Feature::kRowCache);
    const int size = byte_size(lane_type(kernel_.steps[id].dtype));
    const auto [entry, is_new] = row_caches_.try_emplace(id);
    if (is_new) entry->second = reserve_scratch(round_up(kernel_.shape.back(), step_) * size);
    return {entry->second.base, entry->second.offset, position_, size};
  }

  // A value from an earlier phase is fetched for each use, since the use may be on a path that is skipped.
  Lanes value(StepId id) {
    if (id == kNoStep) return {};
    if (values_[id].block == kEveryBlock || values_[id].block == block_) return values_[id].lanes;
    return is_reloaded(id) ? compute(id) : lanes_.restore(kernel_.steps[id].dtype, row_cache(id), count_);
  }

  Lanes compute(StepId id) {
    const Step& step = kernel_.steps[id];
    if (step.op == Op::kConstant) return lanes_.constant(step.dtype, step.constant);
    if (places_.steps[id].rare_path != places_.steps[id].path) return select_rare(step, places_.steps[id]);
    if ((step.op == Op::kDiv || step.op == Op::kRem) && step.dtype == DType::kI64)
      compiler_.note(Feature::kWideDivision);
    if (step.access < 0) {
      const Lanes first = value(step.operands[0]);
      const Lanes second = value(step.operands[1]);
      return lanes_.apply(step.op, step.dtype, first, second, value(step.operands[2]));
    }
    const Access& access = kernel_.accesses[step.access];
    const int64_t stride = access.strides.back();
    if (step.op == Op::kIota) return lanes_.sequence(addressing_.position(step.access), stride, count_);
    if (stride != 0 && stride != 1)
      compiler_.note(lanes_.shuffles(step.dtype, stride) ? Feature::kShuffledLoad : Feature::kStridedLoad);
    if (step.op == Op::kInput) return lanes_.load(step.dtype, addressing_.address(step.access), stride, count_);
    return indexed_.gather(access, addressing_.address(step.access), index(step.operands[0]), count_);
  }

  Lanes index(StepId id) {
    const Lanes lanes = value(id);
    compiler_.note(lanes.count == Lanes::kUniform ? Feature::kUniformIndex : Feature::kLaneIndex);
    return lanes;
  }

  // The steps of the path that `root` needs and that are not computed yet, in order. Some are needed only by way of
  // the paths within it.
  [[nodiscard]] std::vector<StepId> missing_steps(StepId root, int path) const {
    std::set<StepId> needed;
    for (std::vector<StepId> pending = {root}; !pending.empty();) {
      const StepId id = pending.back();
      pending.pop_back();
      if (id == kNoStep || places_.steps[id].path < path || values_[id].block == block_ || !needed.insert(id).second)
        continue;
      pending.insert(pending.end(), kernel_.steps[id].operands.begin(), kernel_.steps[id].operands.end());
    }
    std::erase_if(needed, [&](StepId id) { return places_.steps[id].path != path; });
    return {needed.begin(), needed.end()};
  }

  // What one branch has computed also serves a later one of the same path, since both run or neither.
  Lanes select_rare(const Step& step, const Placement& place) {
    compiler_.note(place.path == kMainPath ? Feature::kRareBranch : Feature::kNestedBranch);
    const auto rare = [&] {
      for (const StepId id : missing_steps(step.operands[1], place.rare_path)) values_[id] = {compute(id), block_};
      return value(step.operands[1]);
    };
    const Lanes condition = value(step.operands[0]);
    const int count = block_ == kEveryBlock ? Lanes::kUniform : count_;
    return lanes_.select_rare(condition, rare, value(step.operands[2]), count);
  }

  void emit_stores(const Interleaving& stores) {
    const Store& store = *stores[0];
    const Access& access = kernel_.accesses[store.access];
    const Address to = addressing_.address(store.access);
    std::vector<Lanes> results(stores.size());
    for (size_t i = 0; i < stores.size(); ++i) results[i] = value(stores[i]->value);
    if (store.index != kNoStep) {
      indexed_.scatter(access, to, index(store.index), count_, store.combiner, results[0]);
    } else if (stores.size() > 1) {
      store_interleaved(to, store.combiner, results);
    } else {
      join_to_memory(to, access.strides.back(), count_, store.combiner, results[0]);
    }
  }

  void store_interleaved(Address to, Op combiner, std::span<const Lanes> values) {
    compiler_.note(Feature::kInterleavedStore);
    const DType type = values[0].dtype;
    const int width = lanes_.per_vector(type);
    const auto ways = static_cast<int>(values.size());
    for (int first = 0; first < count_ * ways; first += width) {
      std::vector<int> picks(std::min(width, count_ * ways - first));
      for (int i = 0; i < std::ssize(picks); ++i) picks[i] = (first + i) % ways * width + (first + i) / ways % width;
      const Lanes run = lanes_.shuffle(values, first / ways / width, picks);
      join_to_memory(to + int64_t{first} * byte_size(type), 1, run.count, combiner, run);
    }
  }

  void join_to_memory(Address to, int64_t stride, int count, Op combiner, Lanes value) {
    if (combiner != Op::kCopy)
      value = lanes_.apply(combiner, value.dtype, lanes_.load(value.dtype, to, stride, count), value);
    if (stride != 0 && stride != 1) compiler_.note(Feature::kStridedStore);
    lanes_.store(to, stride, count, value);
  }

  // Values from outside the innermost loop hold in all its copies; the others only in the copy that made them.
  static constexpr int kEveryBlock = 0;
  static constexpr int kWholeRow = 1;
  struct Known {
    Lanes lanes;
    int block = -1;
  };

  const Kernel& kernel_;
  Machine& m_;
  Compiler& compiler_;
  const int64_t axis_step_;
  const int last_ = rank_of(kernel_.shape) - 1;
  const Placements places_ = place_steps(kernel_);
  // Each phase is then one block without a loop, and the row's values stay in registers.
  const bool is_short_row_ = places_.phase_count > 1 && kernel_.shape.back() < kPartialSums;
  LaneEmitter lanes_{m_};
  IndexedEmitter indexed_{m_, lanes_};
  Addressing addressing_{m_, kernel_.accesses, load_slots(m_, kernel_)};
  const Word scratch_ = m_.argument(Box::kScratch);
  std::map<std::pair<int, int>, Block> blocks_;
  std::vector<Known> values_;
  std::map<StepId, Address> row_caches_;
  int64_t scratch_bytes_ = 0;
  int step_ = 0;
  Word position_;
  int count_ = 1;
  int block_ = kEveryBlock;
  int block_count_ = 0;
};

}  // namespace

Box::Box(const Dims& shape, const Pointer* slots, Pointer scratch) {
  words_[kSlots] = reinterpret_cast<Pointer>(slots);
  words_[kOwnSlots] = 0;
  words_[kScratch] = scratch;
  for (int axis = 0; axis < rank_of(shape); ++axis) set_range(axis, 0, shape[axis]);
}

Nest::Nest(const Kernel& kernel, Compiler& compiler, std::string_view title, int64_t axis_step) {
  if (kernel.in_place) compiler.note(Feature::kInPlace);
  const std::unique_ptr<Machine> machine = compiler.begin_function();
  scratch_bytes_ = NestEmitter(kernel, *machine, compiler, axis_step).run();
  function_ = compiler.end_function(*machine, title);
}

double estimated_cycles(const Kernel& kernel) {
  const Placements places = place_steps(kernel);
  double per_element = 0;
  for (const Placement& place : places.steps) {
    if (place.level == rank_of(kernel.shape) - 1 && place.path == kMainPath) per_element += 0.05;
  }
  // A gather whose lanes share their index is a plain load.
  std::vector<bool> is_plain(kernel.accesses.size());
  for (const Step& step : kernel.steps) {
    if (step.op == Op::kGather)
      is_plain[step.access] = places.steps[step.operands[0]].level < rank_of(kernel.shape) - 1;
  }
  for (size_t i = 0; i < kernel.accesses.size(); ++i) {
    const int64_t stride = kernel.accesses[i].strides.back();
    const bool is_by_lane = kernel.accesses[i].indexed_size > 0 && !is_plain[i];
    per_element += !is_by_lane && stride == 0 ? 0 : !is_by_lane && stride == 1 ? 0.15 : 1;
  }
  const double per_row = 4 + (places.phase_count - 1) * 20;
  const int64_t rows = element_count(kernel.shape) / kernel.shape.back();
  return static_cast<double>(rows) * (per_row + per_element * static_cast<double>(kernel.shape.back()));
}

Kernel with_axes(Kernel kernel, const Dims& order) {
  const auto rank = std::ssize(kernel.shape);
  const auto reorder = [&](Dims& values, int64_t added) {
    Dims result;
    for (const int64_t axis : order) result.push_back(axis < 0 ? added : values[axis]);
    result.insert(result.end(), values.begin() + rank, values.end());
    values = std::move(result);
  };
  reorder(kernel.shape, 1);
  for (Access& access : kernel.accesses) reorder(access.strides, 0);
  if (kernel.kind == KernelKind::kProduct) {
    for (Access& factor : kernel.factors) reorder(factor.strides, 0);
  }
  if (kernel.axis >= 0) kernel.axis = static_cast<int>(std::ranges::find(order, kernel.axis) - order.begin());
  return kernel;
}

}  // namespace isograd::jit
