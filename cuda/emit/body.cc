#include "cuda/emit/body.h"

#include <algorithm>
#include <ranges>

#include "cuda/emit/scalars.h"

namespace isograd::cuda {
namespace {

constexpr StepId kUnused = -2;

// A shift or a division by a known integer is much cheaper than by an argument.
bool wants_literal(const Step& step) {
  return step.op == Op::kShiftLeft || step.op == Op::kShiftRight || step.op == Op::kShiftRightLogical ||
         step.op == Op::kRem || (step.op == Op::kDiv && !is_float(step.dtype));
}

std::vector<StepId> roots_of(const Strip& strip) {
  std::vector<StepId> roots = strip.values;
  for (const Store& store : strip.stores) roots.push_back(store.value);
  return roots;
}

std::string from_memory(DType dtype, const std::string& element) {
  return dtype == DType::kBool ? StrCat("(", element, " != 0)") : element;
}

}  // namespace

std::vector<StepId> needed_steps(const Kernel& kernel, std::vector<StepId> roots,
                                 const std::function<bool(StepId)>& is_known) {
  std::vector<bool> is_seen(kernel.steps.size());
  std::vector<StepId> needed;
  while (!roots.empty()) {
    const StepId id = roots.back();
    roots.pop_back();
    if (id == kNoStep || is_seen[id] || is_known(id)) continue;
    is_seen[id] = true;
    needed.push_back(id);
    roots.insert(roots.end(), kernel.steps[id].operands.begin(), kernel.steps[id].operands.end());
  }
  std::ranges::sort(needed);
  return needed;
}

// Other constants are arguments, which cost the GPU nothing: a mean's divisor changes with the batch.
Body::Body(Writer& writer, const Kernel& kernel) : w_(writer), kernel_(kernel), given_(kernel.steps.size()) {
  std::vector<bool> is_literal(kernel.steps.size());
  for (const Step& step : kernel.steps) {
    if (wants_literal(step)) is_literal[step.operands[1]] = true;
  }
  for (size_t id = 0; id < kernel.steps.size(); ++id) {
    const Step& step = kernel.steps[id];
    if (step.op != Op::kConstant) continue;
    given_[id] = is_literal[id] || is_universal(step.dtype, step.constant)
                     ? literal(step.dtype, step.constant)
                     : w_.scalar(StrCat("c", id), step.dtype, step.constant);
  }
}

std::string Body::value(StepId id) const {
  if (id == kNoStep) return "";
  return given_[id].empty() ? StrCat("v", id) : given_[id];
}

std::string Body::address(int access, const std::string& more) {
  const Access& place = kernel_.accesses[access];
  const std::string start = w_.pointer(StrCat("p", access), place.dtype, w_.planner().address(kernel_, place));
  return Substitute("$0 + ($1$2)", start, w_.offset("i", place.strides), more);
}

// From an item's first element to element e.
std::string Body::to_element(int access, int width) {
  const Dims& strides = kernel_.accesses[access].strides;
  if (width == 1 || strides.back() == 0) return "";
  return strides.back() == 1 ? " + e"
                             : " + e * " + w_.number(StrCat("i", strides.size() - 1, "_stride"), strides.back());
}

std::string Body::compute(StepId id, int width) {
  const Step& step = kernel_.steps[id];
  if (step.access < 0) {
    const StepId last =
        *std::ranges::find_if(std::views::reverse(step.operands), [](StepId at) { return at != kNoStep; });
    return expression(step.op, step.dtype, kernel_.steps[last].dtype, value(step.operands[0]), value(step.operands[1]),
                      value(step.operands[2]));
  }
  const Access& access = kernel_.accesses[step.access];
  const std::string element = to_element(step.access, width);
  if (step.op == Op::kInput) return from_memory(step.dtype, StrCat("x", id, element.empty() ? "[u]" : "[u].e[e]"));
  if (step.op == Op::kIota) {
    const std::string first = w_.scalar(StrCat("first", id), DType::kI64, access.offset);
    return Substitute("$0 + ($1$2)", first, w_.offset("i", access.strides), element);
  }
  const std::string index = value(step.operands[0]);
  const std::string size = w_.number(StrCat("size", id), access.indexed_size);
  const std::string more =
      Substitute("$0 + (idx)$1 * $2", element, index, w_.number(StrCat("step", id), access.indexed_stride));
  const std::string found = Substitute("READ($0, $1)", memory_type(step.dtype), address(step.access, more));
  return Substitute("(u64)$0 < (u64)$1 ? $2 : $3", index, size, from_memory(step.dtype, found), literal(step.dtype, 0));
}

void Body::write_scalar(StepId id) {
  const Step& step = kernel_.steps[id];
  if (!given_[id].empty()) return;
  const std::string result =
      step.op != Op::kInput
          ? compute(id, 1)
          : from_memory(step.dtype, Substitute("READ($0, $1)", memory_type(step.dtype), address(step.access)));
  w_.write("const $0 v$1 = $2;", value_type(step.dtype), id, result);
  given_[id] = value(id);
}

void Body::write_scalar(const Store& store) {
  w_.write("WRITE($0, $1) = $2;", memory_type(kernel_.accesses[store.access].dtype), address(store.access),
           value(store.value));
}

// Items along an axis share one address, which the GPU adds constants to for free.
void Body::write_starts(const std::vector<StepId>& loads, const Strip& strip) {
  std::set<int> accesses;
  for (const StepId id : loads) accesses.insert(kernel_.steps[id].access);
  for (const Store& store : strip.stores) accesses.insert(store.access);
  w_.write("const idx i$0 = first;", strip.axis);
  for (const int access : accesses) {
    w_.write(strip.is_whole ? "$0* const start$1 = $2;" : "$0* const start$1 = ($0*)pinned($2);",
             memory_type(kernel_.accesses[access].dtype), access, address(access));
  }
}

std::string Body::item_address(int access, const Strip& strip, const std::string& more) {
  if (strip.axis < 0) return address(access, more);
  const int64_t stride = kernel_.accesses[access].strides[strip.axis];
  const bool is_literal = stride == 0 || stride == 1;
  return Substitute("start$0 + ($1 * u * $2$3)", access, strip.spacing,
                    is_literal ? StrCat(stride) : w_.number(StrCat("i", strip.axis, "_stride"), stride), more);
}

void Body::open_items(const Strip& strip) {
  w_.unroll("u", strip.items);
  if (strip.axis < 0) {
    strip.locate();
  } else {
    w_.write("const idx i$0 = first + $1 * u;", strip.axis, strip.spacing);
    w_.write(strip.is_whole ? "const bool inside = 1;" : "const bool inside = $0 * u < stop - first;", strip.spacing);
  }
  w_.write("if (inside) {");
}

void Body::write_load(StepId id, const Strip& strip) {
  const Step& step = kernel_.steps[id];
  const std::string element = to_element(step.access, strip.width);
  const int last = rank_of(kernel_.shape) - 1;
  if (element.empty() || w_.planner().claim_vectors(kernel_, kernel_.accesses[step.access], last, strip.width)) {
    w_.write("x$0[u] = READ($1, $2);", id,
             element.empty() ? memory_type(step.dtype) : w_.vector_type(step.dtype, strip.width),
             item_address(step.access, strip));
  } else {
    w_.write("UNROLL for (int e = 0; e < $0; ++e) x$1[u].e[e] = READ($2, $3);", strip.width, id,
             memory_type(step.dtype), item_address(step.access, strip, element));
  }
}

void Body::write_store(const Store& store, size_t number, const Strip& strip) {
  const Access& access = kernel_.accesses[store.access];
  if (w_.planner().claim_vectors(kernel_, access, rank_of(kernel_.shape) - 1, strip.width)) {
    w_.write("WRITE($0, $1) = y$2;", w_.vector_type(access.dtype, strip.width), item_address(store.access, strip),
             number);
  } else {
    w_.write("UNROLL for (int e = 0; e < $0; ++e) WRITE($1, $2) = y$3.e[e];", strip.width, memory_type(access.dtype),
             item_address(store.access, strip, to_element(store.access, strip.width)), number);
  }
}

// For each step, the one condition under which it is needed, or kNoStep if it always is.
std::vector<StepId> Body::find_rare_steps(const std::vector<StepId>& steps, const Strip& strip) const {
  std::vector<StepId> rare_under(kernel_.steps.size(), kUnused);
  for (const StepId root : roots_of(strip)) rare_under[root] = kNoStep;
  for (const StepId id : std::views::reverse(steps)) {
    const Step& step = kernel_.steps[id];
    for (size_t i = 0; i < step.operands.size() && step.operands[i] != kNoStep; ++i) {
      const bool is_rare_side = step.op == Op::kSelectRare && i == 1 && rare_under[id] == kNoStep;
      const StepId condition = is_rare_side ? step.operands[0] : rare_under[id];
      StepId& known = rare_under[step.operands[i]];
      known = known == kUnused || known == condition ? condition : kNoStep;
    }
  }
  return rare_under;
}

void Body::write_rare_steps(StepId select, const std::vector<StepId>& rare_under, std::vector<bool>& is_written,
                            int width) {
  const auto& operands = kernel_.steps[select].operands;
  const std::vector<StepId> steps = needed_steps(kernel_, {operands[1]}, [&](StepId id) {
    return !given_[id].empty() || rare_under[id] == kNoStep || is_written[id];
  });
  if (steps.empty()) return;
  w_.planner().note(Feature::kRareBranch);
  for (const StepId id : steps) w_.write("$0 v$1 = 0;", value_type(kernel_.steps[id].dtype), id);
  w_.write("if ($0) {", value(operands[0]));
  for (const StepId id : steps) {
    w_.write("v$0 = $1;", id, compute(id, width));
    is_written[id] = true;
  }
  w_.close();
}

void Body::write_steps(const std::vector<StepId>& steps, const Strip& strip) {
  const std::vector<StepId> rare_under = find_rare_steps(steps, strip);
  std::vector<bool> is_written(kernel_.steps.size());
  for (const StepId id : steps) {
    if (rare_under[id] != kNoStep) continue;
    if (kernel_.steps[id].op == Op::kSelectRare) write_rare_steps(id, rare_under, is_written, strip.width);
    w_.write("const $0 v$1 = $2;", value_type(kernel_.steps[id].dtype), id, compute(id, strip.width));
  }
}

void Body::write(const Strip& strip) {
  const std::vector<StepId> steps =
      needed_steps(kernel_, roots_of(strip), [&](StepId id) { return !given_[id].empty(); });
  std::vector<StepId> loads = steps;
  std::erase_if(loads, [&](StepId id) { return kernel_.steps[id].op != Op::kInput; });
  w_.write("{");
  if (strip.axis >= 0) write_starts(loads, strip);
  for (const StepId id : loads) {
    const Step& step = kernel_.steps[id];
    const bool is_scalar = to_element(step.access, strip.width).empty();
    w_.write("$0 x$1[$2] = {0};", is_scalar ? memory_type(step.dtype) : w_.vector_type(step.dtype, strip.width), id,
             strip.items);
  }
  open_items(strip);
  for (const StepId id : loads) write_load(id, strip);
  if (!loads.empty() && strip.items > 1) {
    w_.close(2);
    open_items(strip);
  }
  for (size_t i = 0; i < strip.stores.size(); ++i) {
    w_.write("$0 y$1;", w_.vector_type(kernel_.accesses[strip.stores[i].access].dtype, strip.width), i);
  }
  w_.unroll("e", strip.width);
  write_steps(steps, strip);
  for (size_t i = 0; i < strip.stores.size(); ++i) w_.write("y$0.e[e] = $1;", i, value(strip.stores[i].value));
  if (strip.use) strip.use();
  w_.close();
  for (size_t i = 0; i < strip.stores.size(); ++i) write_store(strip.stores[i], i, strip);
  w_.close(3);
}

}  // namespace isograd::cuda
