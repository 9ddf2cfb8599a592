#include "passes/plan.h"

#include <algorithm>
#include <iomanip>
#include <sstream>

#include "base/error.h"
#include "ir/math/scalar.h"

namespace isograd {
namespace {

std::string describe(const Buffer& buffer) {
  constexpr std::array kHomes = {"arena", "input", "output", "check", "block"};
  std::string text = kHomes[static_cast<size_t>(buffer.home)];
  if (buffer.home != Buffer::Home::kArena) text += std::to_string(buffer.index);
  return buffer.offset == 0 ? text : cat(text, "+", buffer.offset);
}

std::string describe(const Plan& plan, const Kernel& kernel, const Access& access) {
  std::string text = access.slot == Access::kNoSlot ? "" : describe(plan.buffers[kernel.buffers[access.slot]]) + " ";
  text += "strides " + to_string(access.strides);
  if (access.offset != 0) text += cat(" offset ", access.offset);
  if (access.indexed_size != 0) text += cat(" indexed ", access.indexed_size, " by ", access.indexed_stride);
  return text;
}

void print_step(std::ostream& out, const Plan& plan, const Kernel& kernel, const Step& step) {
  out << (step.op == Op::kInput ? "load" : info(step.op).name) << " " << step.dtype;
  if (step.op == Op::kReduce) out << " " << step.combiner;
  for (const StepId operand : step.operands) {
    if (operand != kNoStep) out << " %" << operand;
  }
  if (step.access >= 0) out << " " << describe(plan, kernel, kernel.accesses[step.access]);
  if (step.op == Op::kConstant && is_float(step.dtype)) {
    out << " " << std::setprecision(step.dtype == DType::kF64 ? 17 : 9) << to_double(step.dtype, step.constant);
  } else if (step.op == Op::kConstant) {
    out << " " << to_int(step.dtype, step.constant);
  } else if (step.op == Op::kDot) {
    out << " over " << to_string(kernel.depth) << " of " << describe(plan, kernel, kernel.factors[0]) << " and "
        << describe(plan, kernel, kernel.factors[1]);
  }
}

void print_kernel(std::ostream& out, const Plan& plan, const Kernel& kernel) {
  out << name_of(kernel.kind) << " " << to_string(kernel.shape);
  if (kernel.axis >= 0) out << " along axis " << kernel.axis;
  if (kernel.in_place) out << " in place";
  if (!kernel.sources.empty()) out << "  # " << source_names(plan, kernel);
  out << "\n";
  if (runs_plans(kernel.kind)) {
    for (size_t array = 0; array < kernel.accesses.size(); ++array) {
      const Access& start = kernel.accesses[array];
      out << "  array " << array << (kernel.writes(start.slot) ? " to " : " from ")
          << describe(plan.buffers[kernel.buffers[start.slot]]) << " offset " << start.offset << "\n";
    }
    return;
  }
  if (kernel.kind == KernelKind::kSort) {
    out << "  keys " << describe(plan, kernel, kernel.accesses[0]) << "\n  order to "
        << describe(plan, kernel, kernel.accesses[1]) << "\n";
  }
  for (size_t id = 0; id < kernel.steps.size(); ++id) {
    out << "  %" << id << " = ";
    print_step(out, plan, kernel, kernel.steps[id]);
    out << "\n";
  }
  for (const Store& store : kernel.stores) {
    out << "  " << (store.combiner == Op::kCopy ? "store" : info(store.combiner).name) << " %" << store.value;
    if (store.index != kNoStep) out << " at %" << store.index;
    out << " to " << describe(plan, kernel, kernel.accesses[store.access]) << "\n";
  }
}

class KeyWriter {
 public:
  template <typename... Fields>
  void add(Fields... fields) {
    (key_.append(reinterpret_cast<const char*>(&fields), sizeof fields), ...);
  }
  void add(const Dims& dims) {
    add(dims.size());
    for (const int64_t size : dims) add(size);
  }
  void add(const Access& access) {
    add(access.slot, access.dtype, access.offset, access.indexed_stride, access.indexed_size);
    add(access.strides);
  }
  std::string finish() { return std::move(key_); }

 private:
  std::string key_;
};

}  // namespace

bool Kernel::has_row_reduction() const {
  return std::ranges::any_of(steps, [](const Step& step) { return step.op == Op::kReduce; });
}

bool Kernel::rotates() const { return std::ranges::count(stores, Op::kHadamard, &Store::combiner) > 0; }

bool Kernel::writes(int slot) const {
  if (kind == KernelKind::kSort) return accesses[1].slot == slot;
  return std::ranges::any_of(stores, [&](const Store& store) { return accesses[store.access].slot == slot; });
}

bool writes_check(const std::vector<Buffer>& buffers, const Kernel& kernel) {
  for (int slot = 0; slot < std::ssize(kernel.buffers); ++slot) {
    if (buffers[kernel.buffers[slot]].home == Buffer::Home::kCheck && kernel.writes(slot)) return true;
  }
  return false;
}

size_t kernels_until_checked(const Plan& plan) {
  size_t count = plan.kernels.size();
  while (count > 0 && !writes_check(plan.buffers, plan.kernels[count - 1])) --count;
  return count;
}

std::string_view name_of(KernelKind kind) {
  constexpr std::array kNames = {"map", "row", "reduce", "product", "scan", "scatter", "sort", "loop", "repeat"};
  return kNames[static_cast<size_t>(kind)];
}

std::string source_names(const Plan& plan, const Kernel& kernel) {
  std::string names;
  for (const SourceId id : kernel.sources) names += (names.empty() ? "" : ", ") + plan.sources[id].name;
  std::ranges::replace_if(names, [](unsigned char c) { return c < ' '; }, ' ');
  return names;
}

std::string to_string(const Plan& plan, const Kernel& kernel) {
  std::ostringstream out;
  print_kernel(out, plan, kernel);
  return std::move(out).str();
}

std::string code_key(const Kernel& kernel) {
  KeyWriter key;
  key.add(kernel.kind, kernel.axis, kernel.in_place, kernel.loop, kernel.accesses.size(), kernel.steps.size());
  key.add(kernel.sorted.begin, kernel.sorted.end);
  key.add(kernel.shape);
  key.add(kernel.depth);
  for (const Access& access : kernel.factors) key.add(access);
  for (const Access& access : kernel.accesses) key.add(access);
  for (const Step& step : kernel.steps) {
    key.add(step.op, step.dtype, step.combiner, step.operands, step.access, step.constant);
  }
  for (const Store& store : kernel.stores) key.add(store.access, store.value, store.combiner, store.index);
  return key.finish();
}

}  // namespace isograd
