#include "cuda/emit/product_epilogue.h"

#include <algorithm>

namespace isograd::cuda {
namespace {

// Tiles are numbered down the columns of a band of so many rows. Those that run together then share more in L2.
constexpr int64_t kBandHeight = 16;
// Vectors that a thread has in flight for each of the body's operands. Few threads are resident, so each needs many.
constexpr int kMostItems = 8;

// Totals from one row of the staged tile to the next. With this padding, a warp's stores meet in no bank.
int pitch_of(const Matrices& matrices, const TileSize& size) { return size[1] + (is_float(matrices.dtype()) ? 4 : 8); }

}  // namespace

int64_t tile_count(const Matrices& matrices, const TileSize& size) {
  return matrices.batch.size * ceil_div(matrices.sides[0].size, size[0]) * ceil_div(matrices.sides[1].size, size[1]);
}

void write_tile_coordinates(Writer& writer, const Matrices& matrices, const TileSize& size, const std::string& number) {
  const int64_t down = ceil_div(matrices.sides[0].size, size[0]);
  const int64_t across = ceil_div(matrices.sides[1].size, size[1]);
  const int64_t band = std::min<int64_t>(down, kBandHeight);
  writer.split(number, {{"batch", matrices.batch.size}, {"in_matrix", down * across}});
  writer.split("in_matrix", {{"band", ceil_div(down, band)}, {"in_band", band * across}});
  writer.write(R"(
    const idx top = band * $0, height = LESSER($0, $1 - top);
    const idx tile1 = in_band / height, tile0 = top + in_band - tile1 * height;)",
               writer.number("band_height", band), writer.number("tiles_down", down));
  write_coordinates(writer, matrices.kernel, matrices.batch.axes, "batch");
  for (size_t side = 0; side < 2; ++side) writer.number(StrCat("side", side), matrices.sides[side].size);
}

int staged_bytes(const Matrices& matrices, const TileSize& size) {
  return size[0] * pitch_of(matrices, size) * byte_size(matrices.dtype());
}

// The tile goes through shared memory. That frees the accumulators' registers for the body's loads, lets a loop take
// the totals by a variable, and gives neighbouring threads neighbouring columns.
void write_epilogue(Writer& writer, const Matrices& matrices, const Accumulators& accumulators) {
  const Kernel& kernel = matrices.kernel;
  const auto& [size, threads, run, row, column] = accumulators;
  const std::vector<int>& column_axes = matrices.sides[1].axes;
  const bool has_last_axis = !column_axes.empty() && column_axes.back() == rank_of(kernel.shape) - 1;
  const int width = has_last_axis ? std::min(kVectorBytes / byte_size(matrices.dtype()), vector_width(kernel)) : 1;
  const int vectors = size[0] * size[1] / width;
  const int items = strip_items(kernel, width, std::min(width == 1 ? 2 * kMostItems : kMostItems, vectors / threads));
  const int across = size[1] / width;
  const Placeholders values = {{"total", value_type(matrices.dtype())},
                               {"stored", writer.vector_type(matrices.dtype(), run)},
                               {"loaded", writer.vector_type(matrices.dtype(), width)},
                               {"pitch", pitch_of(matrices, size)},
                               {"run", run},
                               {"row", row},
                               {"column", column},
                               {"rows", size[0]},
                               {"columns", size[1]},
                               {"passes", vectors / threads},
                               {"items", items},
                               {"threads", threads},
                               {"across", across},
                               {"width", width}};
  writer.write_named(R"(
    ${total}* const staged = (${total}*)shared;
    __syncthreads();
    UNROLL for (int r = 0; r < ROWS; ++r) {
      UNROLL for (int c = 0; c < COLUMNS; c += ${run}) {
        ${stored} neighbours;
        UNROLL for (int e = 0; e < ${run}; ++e) neighbours.e[e] = totals[r][c + e];
        WRITE(${stored}, staged + ((${row}) * ${pitch} + (${column}))) = neighbours;
      }
    }
    __syncthreads();
    ROLLED for (int pass = 0; pass < ${passes}; pass += ${items}) {)",
                     values);
  const auto locate = [&] {
    writer.write_named(threads >= across ? R"(
      const int down = (pass + u) * (${threads} / ${across}) + threadIdx.x / ${across};
      const int along = threadIdx.x % ${across} * ${width};)"
                                         : R"(
      const int down = (u32)(pass + u) / (${across} / ${threads});
      const int along = ((u32)(pass + u) % (${across} / ${threads}) * ${threads} + threadIdx.x) * ${width};)",
                       values);
    writer.write_named(R"(
      const ${loaded} total = READ(${loaded}, staged + (down * ${pitch} + along));
      const idx row = tile0 * ${rows} + down, column = tile1 * ${columns} + along;
      const bool inside = row < side0 && column < side1;)",
                       values);
    write_coordinates(writer, kernel, matrices.sides[0].axes, "row");
    write_coordinates(writer, kernel, column_axes, StrCat("column / ", width), width);
  };
  Body body(writer, kernel);
  give_total(body, matrices, "total.e[e]");
  body.write({.items = items, .width = width, .locate = locate, .stores = kernel.stores});
  writer.close();
}

}  // namespace isograd::cuda
