// Formulas whose intermediates are several times as large as their input. A large input goes through them a piece at a
// time, so that the pieces can share that memory.
#pragma once

#include <cstdint>
#include <functional>

#include "ir/builder.h"

namespace isograd::aten {

// Gets a piece, and where it starts along the axis that is cut. Its result has the piece's size along that axis.
using PieceFormula = std::function<Value(Value piece, int64_t start)>;

// Cuts x along `axis`, and joins the results. The graph holds the formula once for each piece.
Value by_pieces(Value x, int axis, int64_t most_pieces, const PieceFormula& formula);

// The same for a formula of whole lines along `axis`. It cuts the longest other axis, if there is one.
Value by_lines(Value x, int axis, int64_t most_pieces, const std::function<Value(Value lines)>& formula);

}  // namespace isograd::aten
