// Finds a copy of an array in which one axis of a window over it is contiguous. The window may overlap itself.
#pragma once

#include <array>
#include <optional>

#include "ir/layout.h"

namespace isograd {

struct Transposition {
  Layout copied;  // Over the array.
  Layout window;  // Over the copy.
};

// `count` is the array's. Gives nothing if the copy would be larger than the window.
std::optional<Transposition> make_contiguous(const Layout& window, int axis, int64_t count);

// Elements this far apart are in different cache lines.
inline constexpr int64_t kFarStride = 16;

// Where a product's factor lies along the depth, in as few axes as possible.
Layout along_depth(const Layout& factor, int depth_axis);

// Whether a product is a batch of dot products: no element of a factor is read twice, and each is contiguous along the
// depth. A target that streams factors transposes those of f32 in registers, as a copy would cost more than the
// product.
bool is_batch_of_dots(const std::array<Layout, 2>& factors, int depth_axis);

// How many elements of a product's result use each element of this factor.
int64_t rows_sharing(const Layout& factor, int depth_axis);

// For the factor that vectors run along, where too few rows share it to repay packing its overlapping windows, as
// in a convolution that makes a colour image. The copy has a plane for each channel of the array.
std::optional<Transposition> planes_for_few_rows(const Layout& factor, int axis, int depth_axis, int64_t count);

}  // namespace isograd
