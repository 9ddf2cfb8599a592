#include "jit/jit.h"

#include <algorithm>
#include <chrono>
#include <unordered_map>

#include "base/error.h"
#include "base/large_block.h"
#include "base/limits.h"
#include "ir/executable.h"
#include "ir/math/float_environment.h"
#include "jit/routines.h"
#include "jit/run/thread_pool.h"
#include "jit/run/working_memory.h"
#include "passes/lifetimes.h"
#include "passes/pipeline.h"

namespace isograd::jit {
namespace {

// So that small tests meet blocks too.
constexpr int64_t kGuardedBlockBytes = int64_t{16} << 10;

std::string title_of(const Kernel& kernel) {
  return cat(name_of(kernel.kind), " ", to_string(kernel.shape),
             kernel.kind == KernelKind::kProduct ? " over " + to_string(kernel.depth) : "");
}

IntegerTarget integer_target(IntegerUnit unit) {
  using enum IntegerTarget::Bytes;
  switch (unit) {
    case IntegerUnit::kPlain: return {.bytes = kSlow};
    case IntegerUnit::kVnni: return {.bytes = kOneSigned};
    case IntegerUnit::kAmx: return {.bytes = kSigned, .has_pairs = false, .depth_bytes = 4 * Tiles::kSteps};
    case IntegerUnit::kSdot: return {.bytes = kSigned, .has_pairs = false};
  }
  __builtin_unreachable();
}

// Asking for AMX enlarges the signal frames of the whole process, so only a graph that can use it asks.
IntegerUnit unit_for(const Graph& graph, const Options& options) {
  if (options.unit) return *options.unit;
  return has_integer_product(graph) ? default_unit(options.isa) : IntegerUnit::kPlain;
}

KernelTime untimed(const Plan& plan, const Kernel& kernel) {
  return {title_of(kernel), source_names(plan, kernel), cost_of(plan, kernel),
          std::ranges::any_of(kernel.steps,
                              [](const Step& step) { return step.op == Op::kDot && step.dtype == DType::kF64; })};
}

class JitExecutable final : public FrugalExecutable {
 public:
  JitExecutable(Plan plan, IntegerUnit unit, const Options& options, std::string* listing,
                std::vector<std::string>* features)
      : options_(options),
        checks_(std::move(plan.checks)),
        calls_until_checked_(kernels_until_checked(plan)),
        intermediate_bytes_(plan.arena_bytes) {
    const FloatEnvironment environment;
    Compiler compiler(options.isa, options.tuning, options.threads, code_, listing, unit);
    const int64_t least_block = options.poison ? kGuardedBlockBytes : kLargeBlockBytes;
    if (write_over_dying_buffers(plan, least_block)) compiler.note(Feature::kOverDying);
    std::vector<Lifetimes> lifetimes = separate_large_buffers(plan, least_block);
    arena_bytes_ = plan.arena_bytes;
    block_count_ = std::ranges::count(plan.buffers, Buffer::Home::kBlock, &Buffer::home);
    if (block_count_ > 0) compiler.note(Feature::kLargeBlocks);
    std::unordered_map<const Routine*, size_t> first_calls(plan.kernels.size());
    calls_.reserve(plan.kernels.size());
    for (Kernel& kernel : plan.kernels) {
      if (listing != nullptr) {
        *listing += cat("\n; kernel ", calls_.size(), ": ", name_of(kernel.kind), " ", to_string(kernel.shape), "  # ",
                        source_names(plan, kernel), "\n");
      }
      if (features != nullptr) features->emplace_back(name_of(kernel.kind));
      if (options.times != nullptr) options.times->push_back(untimed(plan, kernel));
      if (writes_perf_map()) compiler.set_label(cat(title_of(kernel), " ", source_names(plan, kernel)));
      auto [routine, slots] = routines_.compile(plan, std::move(kernel), compiler);
      most_slots_ = std::max(most_slots_, std::ssize(slots));
      scratch_bytes_ = std::max(scratch_bytes_, scratch_of_all_threads(*routine));
      shared_bytes_ = std::max(shared_bytes_, routine->shared_bytes());
      const auto [first, is_new] = first_calls.try_emplace(routine, calls_.size());
      if (!is_new && listing != nullptr) *listing += cat("; the code of kernel ", first->second, "\n");
      if (options.times != nullptr) options.times->back().tasks = routine->task_count();
      calls_.push_back({routine, std::move(slots), std::move(lifetimes[calls_.size()])});
    }
    for (size_t i = 0; features != nullptr && i < feature_names().size(); ++i) {
      if (compiler.has_used(i)) features->emplace_back(feature_names()[i]);
    }
  }

  void run(std::span<std::byte* const> inputs, std::span<std::byte* const> outputs) const override {
    run({inputs, outputs});
  }

  void run_frugally(std::span<std::byte* const> inputs, std::span<std::byte*> outputs, Lender& lender) const override {
    run({inputs, outputs, outputs, &lender});
  }

  [[nodiscard]] int64_t working_bytes() const override { return checked_add(intermediate_bytes_, helper_bytes()); }

 private:
  struct Call {
    const Routine* routine;
    std::vector<Buffer> slots;
    Lifetimes lifetimes;
  };

  struct Arrays {
    std::span<std::byte* const> inputs;
    std::span<std::byte* const> outputs;
    std::span<std::byte*> late_outputs;  // The same, if there is a lender.
    Lender* lender = nullptr;
  };

  [[nodiscard]] int64_t helper_bytes() const {
    return checked_add(shared_bytes_, checked_add(table_bytes(), scratch_bytes_));
  }

  void run(const Arrays& arrays) const {
    if (options_.poison) {
      GuardedMemory memory(*options_.poison);
      run_in(arrays, &memory, [&](int64_t bytes) { return memory.add_region(bytes); });
    } else {
      const WorkingMemory memory(checked_add(arena_bytes_, helper_bytes()));
      std::byte* next = memory.data();
      run_in(arrays, nullptr, [&](int64_t bytes) { return std::exchange(next, next + bytes); });
    }
  }

  static void begin_lives(const Call& call, const Arrays& arrays, LargeBlocks& blocks) {
    for (const Buffer& buffer : call.lifetimes.born) {
      if (buffer.home == Buffer::Home::kBlock) {
        blocks.take(buffer.index, buffer.bytes);
      } else if (arrays.outputs[buffer.index] == nullptr) {
        arrays.late_outputs[buffer.index] = arrays.lender->make_output(buffer.index);
      }
    }
  }

  static void end_lives(const Call& call, const Arrays& arrays, LargeBlocks& blocks) {
    for (const Buffer& buffer : call.lifetimes.dying) {
      if (buffer.home == Buffer::Home::kBlock) {
        blocks.give_back(buffer.index);
      } else if (arrays.lender != nullptr) {
        arrays.lender->take_back_input(buffer.index);
      }
    }
  }

  void run_kernel(const Call& call, const Pointer* slots, const Workspace& workspace) const {
    if (options_.times == nullptr) {
      call.routine->run(slots, workspace);
      return;
    }
    const auto start = std::chrono::steady_clock::now();
    call.routine->run(slots, workspace);
    double& least = (*options_.times)[&call - calls_.data()].seconds;
    least = std::min(least, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }

  [[nodiscard]] int64_t scratch_of_all_threads(const Routine& routine) const {
    return checked_mul(routine.scratch_bytes(), std::min<int64_t>(options_.threads, routine.task_count()));
  }

  // The checks' values, and the slots of one kernel.
  [[nodiscard]] int64_t table_bytes() const { return round_up(8 * (std::ssize(checks_) + most_slots_), kCacheLine); }

  template <typename Allocate>
  void run_in(const Arrays& arrays, GuardedMemory* guarded, Allocate allocate) const {
    const FloatEnvironment environment;
    notice_new_code();
    std::byte* const arena = allocate(arena_bytes_);
    auto* const verdicts = reinterpret_cast<int64_t*>(allocate(table_bytes()));
    Pointer* const slots = verdicts + checks_.size();
    const auto shared = reinterpret_cast<Pointer>(allocate(shared_bytes_));
    const Pointer scratch_end = reinterpret_cast<Pointer>(allocate(scratch_bytes_)) + scratch_bytes_;

    LargeBlocks blocks(block_count_, guarded);
    const auto start_of = [&](const Buffer& buffer) -> void* {
      switch (buffer.home) {
        case Buffer::Home::kArena: return arena;
        case Buffer::Home::kBlock: return blocks[buffer.index];
        case Buffer::Home::kInput: return arrays.inputs[buffer.index];
        case Buffer::Home::kOutput: return arrays.outputs[buffer.index];
        case Buffer::Home::kCheck: return verdicts + buffer.index;
      }
      __builtin_unreachable();
    };
    for (const Call& call : calls_) {
      begin_lives(call, arrays, blocks);
      std::ranges::transform(call.slots, slots, [&](const Buffer& slot) {
        return reinterpret_cast<Pointer>(start_of(slot)) + slot.offset;
      });
      // Scratch ends where its region does, so that in tests an overrun meets the guard page.
      const Workspace workspace{options_.threads, shared, scratch_end - scratch_of_all_threads(*call.routine),
                                call.routine->scratch_bytes()};
      run_kernel(call, slots, workspace);
      end_lives(call, arrays, blocks);
      if (&call + 1 != calls_.data() + calls_until_checked_) continue;
      for (size_t i = 0; i < checks_.size(); ++i) enforce(checks_[i], verdicts[i]);
    }
  }

  Options options_;
  std::vector<Check> checks_;
  size_t calls_until_checked_;
  CodeStore code_;
  Routines routines_{options_.hidden_blocks};
  std::vector<Call> calls_;
  int64_t intermediate_bytes_;  // In the arena and in blocks.
  int64_t arena_bytes_ = 0;
  size_t block_count_ = 0;
  int64_t shared_bytes_ = 0;
  int64_t scratch_bytes_ = 0;
  int64_t most_slots_ = 0;
};

Target target_with(IntegerUnit unit, const Options& options) {
  return {.vector_bytes = vector_bytes(options.isa),
          .transposes_fast = true,
          .streams_factors = true,
          .spends_vector_on_row = true,
          .most_interleaved = 4,
          .integers = integer_target(unit),
          .loops = {.threads = options.threads}};
}

}  // namespace

Target target(const Graph& graph, const Options& options) { return target_with(unit_for(graph, options), options); }

std::unique_ptr<Executable> compile(const Graph& graph, const Options& options, std::vector<std::string>* features) {
  const std::vector<Isa> available = available_isas();
  require(std::ranges::find(available, options.isa) != available.end(), "this processor does not have ",
          name_of(options.isa));
  require(options.threads >= 1 && options.threads <= kMaxThreads, "the number of threads must be from 1 to ",
          kMaxThreads, ", not ", options.threads);
  Shortcuts shortcuts;
  const IntegerUnit unit = unit_for(graph, options);
  Target noting = target_with(unit, options);
  noting.taken = &shortcuts;
  Plan plan = make_plan(graph, noting);
  for (size_t i = 0; features != nullptr && i < shortcuts.size(); ++i) {
    if (shortcuts[i]) features->emplace_back(kShortcutNames[i]);
  }
  return std::make_unique<JitExecutable>(std::move(plan), unit, options, nullptr, features);
}

std::vector<std::string> all_features() {
  std::vector<std::string> names(feature_names().begin(), feature_names().end());
  names.insert(names.end(), kShortcutNames.begin(), kShortcutNames.end());
  for (int kind = 0; kind < kKernelKindCount; ++kind) names.emplace_back(name_of(static_cast<KernelKind>(kind)));
  return names;
}

std::string assembly(const Graph& graph, const Options& options) {
  std::string listing = cat("; ", name_of(options.isa), "\n");
  const IntegerUnit unit = unit_for(graph, options);
  const JitExecutable listed(make_plan(graph, target_with(unit, options)), unit, options, &listing, nullptr);
  return listing;
}

}  // namespace isograd::jit
