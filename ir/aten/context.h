// What an operator can ask of the lowering that is in progress.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ir/aten/object.h"

namespace isograd::aten {

using Keywords = std::vector<std::pair<std::string, Object>>;

class Context {
 public:
  virtual ~Context() = default;

  virtual Builder& builder() = 0;
  // Lowers a call of any target, as if the current node had made it.
  virtual Object call(const std::string& target, const List& args, const Keywords& kwargs) = 0;
  // The run fails if `failed` holds anywhere; a `witness` there takes the place of the "{}" in `problem`.
  virtual void check(Value failed, Value witness, const std::string& problem) = 0;
  // The gradient accumulated for one of the graph's inputs, or None.
  virtual Object& gradient_of(const Tensor& leaf) = 0;
  // Whether PyTorch traced the graph for a GPU, where a few operators have results of other types or shapes.
  [[nodiscard]] virtual bool traced_for_gpu() const = 0;
};

}  // namespace isograd::aten
