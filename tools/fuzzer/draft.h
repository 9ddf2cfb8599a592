// A primitive graph in the making, with the values that later nodes may use.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "ir/builder.h"
#include "tools/fuzzer/case.h"
#include "tools/fuzzer/random.h"

namespace isograd::fuzz {

// The smallest scale that has room for a layer of a network.
inline constexpr int64_t kLayerScale = 4000;

class Draft {
 public:
  // Values have up to about `scale` elements.
  Draft(Random& random, int64_t scale);

  [[nodiscard]] Random& random() const { return *random_; }
  [[nodiscard]] Builder& builder() { return builder_; }
  [[nodiscard]] int64_t scale() const { return scale_; }
  // Whether the graph should stay clear of infinities and NaNs.
  [[nodiscard]] bool is_calm() const { return calm_; }
  // Whether this much more work fits the case's budget.
  [[nodiscard]] bool can_afford(int64_t work) const;

  // A new, dense input.
  Value input(DType dtype, const Dims& shape, Bytes bytes);
  Value input(DType dtype, const Dims& shape);
  // A new input, or a strided view of one.
  Value fresh(DType dtype, const Dims& shape);
  // An earlier value, a view of one, a constant, an iota or something fresh.
  Value operand(DType dtype, const Dims& shape);
  // Mostly a recent value; at first, something fresh.
  Value any();

  // Offers the value to later nodes. It becomes an output if none takes it.
  Value keep(Value value);

  // Adds the outputs, and some writes and checks.
  Case finish();

 private:
  Value earlier(DType dtype, const Dims& shape);
  void add_write();
  void add_check();

  Random* random_;
  int64_t scale_;
  bool calm_;
  std::optional<Flavor> only_flavor_;  // Products underflow, and sums are -0, only where all inputs play along.
  Builder builder_;
  std::vector<Bytes> inputs_;
  std::vector<Value> kept_;
};

}  // namespace isograd::fuzz
