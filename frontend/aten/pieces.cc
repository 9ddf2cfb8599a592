#include "frontend/aten/pieces.h"

#include <algorithm>
#include <vector>

namespace isograd::aten {

Value by_pieces(Value x, int axis, int64_t most_pieces, const PieceFormula& formula) {
  // In elements. A piece this large still has work for many threads.
  constexpr int64_t kLeastPiece = int64_t{1} << 19;
  const int64_t size = x.size(axis);
  const int64_t pieces = std::min({most_pieces, size, x.count() / kLeastPiece});
  if (pieces < 2) return formula(x, 0);
  const int64_t length = ceil_div(size, pieces);
  std::vector<Value> results;
  for (int64_t start = 0; start < size; start += length)
    results.push_back(formula(slice(x, axis, start, std::min(length, size - start)), start));
  return concatenate(results, axis);
}

Value by_lines(Value x, int axis, int64_t most_pieces, const std::function<Value(Value)>& formula) {
  if (x.rank() < 2) return formula(x);
  Dims others = x.shape();
  others[axis] = -1;
  const auto longest = static_cast<int>(std::ranges::max_element(others) - others.begin());
  return by_pieces(x, longest, most_pieces, [&](Value lines, int64_t) { return formula(lines); });
}

}  // namespace isograd::aten
