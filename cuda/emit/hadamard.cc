// A warp rotates one run. Its lanes take the distances below 32 by shuffles, and each holds the elements 32 apart.
#include <algorithm>

#include "cuda/emit/emitters.h"

namespace isograd::cuda {

void emit_hadamard(Planner& planner, const Kernel& kernel) {
  constexpr int kItems = kRotatedRun / kWarp;
  planner.note(Feature::kRotation);
  std::vector<Store> others = kernel.stores;
  const Store own = *std::ranges::find(others, Op::kHadamard, &Store::combiner);
  std::erase_if(others, [](const Store& store) { return store.combiner == Op::kHadamard; });
  const Access& result = kernel.accesses[own.access];
  const DType dtype = result.dtype;

  Writer w(planner, "hadamard", reach_of(kernel));
  w.begin_threads(element_count(kernel.shape) / kItems);
  w.write("const idx run = thread / $0, lane = thread % $0;", kWarp);
  write_coordinates(w, kernel, axes_except(kernel, kernel.axis), "run");
  w.write("$0 x[$1];", value_type(dtype), kItems);
  Body body(w, kernel);
  const auto locate = [&] { w.write("const idx i$0 = lane + $1 * u;\nconst bool inside = 1;", kernel.axis, kWarp); };
  const auto keep = [&] { w.write("x[u] = $0;", body.value(own.value)); };
  body.write({.items = kItems, .locate = locate, .stores = others, .values = {own.value}, .use = keep});
  w.write_named(R"(
    UNROLL for (int distance = 1; distance < ${warp}; distance *= 2) {
      UNROLL for (int u = 0; u < ${items}; ++u) {
        const ${type} other = SHUFFLE(x[u], distance);
        x[u] = (lane & distance) != 0 ? ${from_other} : ${with_other};
      }
    }
    UNROLL for (int distance = 1; distance < ${items}; distance *= 2) {
      UNROLL for (int u = 0; u < ${items}; ++u) {
        if ((u & distance) != 0) continue;
        const ${type} own = x[u], other = x[u + distance];
        x[u] = ${with_other};
        x[u + distance] = ${less_other};
      }
    }
    UNROLL for (int u = 0; u < ${items}; ++u) WRITE(${type}, ${result} + ((run * ${items} + u) * ${warp} + lane)) = ${quiet};)",
                {{"warp", kWarp},
                 {"items", kItems},
                 {"type", value_type(dtype)},
                 {"from_other", joined(Op::kSub, dtype, "other", "x[u]")},
                 {"with_other", joined(Op::kAdd, dtype, "x[u]", "other")},
                 {"less_other", joined(Op::kSub, dtype, "own", "other")},
                 {"result", w.pointer("rotated", dtype, planner.address(kernel, result))},
                 {"quiet", quieted(dtype, "x[u]")}});
  w.launch_threads();
}

}  // namespace isograd::cuda
