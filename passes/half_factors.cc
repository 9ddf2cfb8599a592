#include "passes/half_factors.h"

#include <optional>

#include "passes/transposition.h"

namespace isograd {
namespace {

// With more rows, converting the factor once costs less than converting it for each group of them.
constexpr int64_t kMostRows = 24;

std::optional<Viewed> stored_form(const Graph& graph, const Node& product, int side) {
  const auto [base, window] = look_through_view(graph, product.operands[side]);
  if (graph[base].op != Op::kConvert) return std::nullopt;
  const auto [array, place] = look_through_view(graph, graph[base].operands[0]);
  const DType dtype = graph[array].dtype;
  const std::optional<Layout> stored = compose(window, place);
  if ((dtype != DType::kF16 && dtype != DType::kBF16) || graph[array].op == Op::kConstant || !stored)
    return std::nullopt;
  return Viewed{array, *stored};
}

bool is_streamed(const Graph& graph, const Node& product, int side, const Layout& stored) {
  if (product.axis == 0) return false;
  int last = product.axis - 1;
  while (last > 0 && product.shape[last] == 1) --last;
  const Layout depth = along_depth(stored, product.axis);
  const Layout other = look_through_view(graph, product.operands[1 - side]).window;
  const bool is_contiguous = depth.rank() == 1 && (stored.strides[last] == 1 || depth.strides[0] == 1);
  const bool is_columns = stored.strides[last] != 0 && other.strides[last] == 0;
  const bool has_even_rows = along_depth(other, product.axis).rank() <= 1;
  return is_contiguous && is_columns && has_even_rows && rows_sharing(stored, product.axis) <= kMostRows;
}

}  // namespace

HalfFactors find_half_factors(const Graph& graph, const Target& target) {
  HalfFactors found{.is_unneeded = std::vector<bool>(graph.size())};
  for (NodeId id = 0; (target.streams_factors || target.converts_factors) && id < graph.size(); ++id) {
    for (int side = 0; is_float_product(graph[id]) && side < 2; ++side) {
      const std::optional<Viewed> stored = stored_form(graph, graph[id], side);
      if (!stored || (!target.converts_factors && !is_streamed(graph, graph[id], side, stored->window))) continue;
      found.of_product[id][side] = stored;
      found.is_unneeded[look_through_view(graph, graph[id].operands[side]).base] = true;
    }
  }
  if (found.of_product.empty()) return found;
  const auto need = [&](NodeId id) {
    found.is_unneeded[graph[id].op == Op::kView ? graph[id].operands[0] : id] = false;
  };
  for_each_root(graph, need);
  for (NodeId id = 0; id < graph.size(); ++id) {
    const auto half = found.of_product.find(id);
    for (int side = 0; graph[id].op != Op::kView && side < std::ssize(graph[id].operands); ++side) {
      if (half == found.of_product.end() || !half->second[side]) need(graph[id].operands[side]);
    }
  }
  return found;
}

}  // namespace isograd
