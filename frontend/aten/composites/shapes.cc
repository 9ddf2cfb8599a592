// Conversions, views and joins, and arithmetic on a few slices.
#include <algorithm>

#include "frontend/aten/composites/rewriting.h"

namespace isograd::aten::composites {
namespace {

// A device changes nothing here.
Term converted(const Rewrite& n) {
  Term dtype = n.has("dtype") ? n["dtype"] : Term(symbol_of(n["other"].tensor().dtype()));
  if (dtype.is_none()) dtype = symbol_of(n["self"].tensor().dtype());
  if (!n.has("copy")) return n("to.dtype", {n["self"], dtype});
  return n("to.dtype", {n["self"], dtype, false, n["copy"], n["memory_format"]});
}

Term move_axes(const Rewrite& n) {
  const int rank = n["self"].rank();
  const auto axes = [&](const Term& dims) {
    return axes_of(dims.number() ? Dims{dims.integer()} : dims.integers(), rank);
  };
  const Dims from = axes(n["source"]);
  const Dims to = axes(n["destination"]);
  require(from.size() == to.size(), "it needs a destination for each source");
  const auto axis = [&](const Term& dims, size_t i) {
    return axis_of((dims.number() ? dims : dims.item(i)).integer(), rank);
  };
  Dims order(rank, -1);
  for (size_t i = 0; i < from.size(); ++i) order[axis(n["destination"], i)] = axis(n["source"], i);
  for (int other = 0; other < rank; ++other) {
    if (std::ranges::count(from, other) == 0) *std::ranges::find(order, -1) = other;
  }
  return n("permute", {n["self"], order});
}

Term reversed_axes(const Rewrite& n) {
  Dims order = identity_permutation(n.at(0).rank());
  std::ranges::reverse(order);
  return n("permute", {n.at(0), order});
}

Dims with_leading_ones(const Dims& sizes, int rank) {
  return joined(Dims(std::max(rank - rank_of(sizes), 0), 1), sizes);
}

Term joined_along(const Rewrite& n, int least_rank, int axis) {
  List parts = n["tensors"].list();
  for (Object& part : parts) part = n("reshape", {part, with_leading_ones(part.tensor().shape(), least_rank)});
  return n("cat", {parts, axis});
}

Term repeat_interleave(const Rewrite& n) {
  const Term x = n["dim"].is_none() ? n("reshape", {n["self"], Dims{n["self"].tensor().count()}}) : n["self"];
  require(x.rank() > 0, "a 0-d tensor has no dims");
  const int axis = n["dim"].is_none() ? 0 : axis_of(n["dim"].integer(), x.rank());
  if (!n["repeats"].number()) {
    const Term counts = n("expand", {n["repeats"], Dims{x.shape()[axis]}});
    return n("index_select", {x, axis, n("repeat_interleave.Tensor", {counts}, {{"output_size", n["output_size"]}})});
  }
  const int64_t count = n["repeats"].integer();
  require(count >= 0, "the number of repeats is negative");
  const Term column = n("unsqueeze", {x, axis + 1});
  return n("flatten.using_ints", {n("expand", {column, with_size(column.shape(), axis + 1, count)}), axis, axis + 1});
}

Term tensor_split(const Rewrite& n) {
  require(n["self"].rank() > 0, "a 0-d tensor has no dims");
  const int64_t size = n["self"].shape()[axis_of(n["dim"].integer(), n["self"].rank())];
  Dims ends = n.has("indices") ? n["indices"].integers() : Dims();
  if (n.has("sections")) {
    const int64_t count = n["sections"].integer();
    require(count > 0, "the number of sections must be positive");
    require_few(count, "sections");
    for (int64_t i = 1; i < count; ++i) ends.push_back(i * (size / count) + std::min(i, size % count));
  }
  List parts;
  int64_t start = 0;
  for (const int64_t end : joined(ends, {size})) {
    parts.push_back(n("slice.Tensor", {n["self"], n["dim"], std::exchange(start, end), end}));
  }
  return parts;
}

Term broadcast_together(const Rewrite& n, List tensors) {
  Dims shape;
  for (const Object& tensor : tensors) shape = broadcast_shapes(shape, tensor.tensor().shape());
  for (Object& tensor : tensors) tensor = n("expand", {tensor, shape});
  return tensors;
}

Term meshgrid(const Rewrite& n) {
  List lines = n["tensors"].list();
  const int rank = static_cast<int>(lines.size());
  const bool swaps = n.has("indexing") && n["indexing"].text() == "xy" && rank > 1;
  for (int i = 0; i < rank; ++i) {
    const int axis = swaps && i < 2 ? 1 - i : i;
    lines[i] = n("reshape", {lines[i], with_size(Dims(rank, 1), axis, lines[i].tensor().count())});
  }
  return broadcast_together(n, lines);
}

Term diff(const Rewrite& n) {
  if (n["n"].integer() == 0) return n("clone", {n["self"]});  // PyTorch then ignores `prepend` and `append`.
  List parts = {n["prepend"], n["self"], n["append"]};
  std::erase_if(parts, [](const Object& part) { return part.is_none(); });
  Term x = n("cat", {parts, n["dim"]});
  require_few(n["n"].integer(), "differences");
  for (int64_t i = 0; i < n["n"].integer(); ++i) {
    x = n(x.tensor().dtype() == DType::kBool ? "logical_xor" : "sub",
          {n("slice.Tensor", {x, n["dim"], 1}), n("slice.Tensor", {x, n["dim"], 0, -1})});
  }
  return x;
}

Term one_hot(const Rewrite& n) {
  const int64_t classes = n["num_classes"].integer();
  require_supported(classes >= 0, "one_hot without the number of classes");
  const Term zeros = n("new_zeros", {n["self"], joined(n["self"].shape(), {classes})});
  return n("scatter.value", {zeros, -1, n("unsqueeze", {n["self"], -1}), 1});
}

// Half types are rounded once, at the end.
Term cross(const Rewrite& n) {
  require(n["self"].rank() == n["other"].rank(), "it takes two tensors of one rank");
  require_index(n["self"].rank() > 0, "a 0-d tensor has no dims");
  const int axis = axis_of(n["dim"].integer(), n["self"].rank());
  require(n["self"].shape()[axis] == 3 && n["other"].shape()[axis] == 3, "both must have length 3 along dim ", axis);
  const DType dtype = promote_types(n["self"].tensor().dtype(), n["other"].tensor().dtype());
  const auto coordinate = [&](const char* name, int place) {
    return n("to.dtype",
             {n("select.int", {n[name], axis, place % 3}), symbol_of(is_half(dtype) ? DType::kF32 : dtype)});
  };
  const auto product = [&](int i, int j) { return n("mul", {coordinate("self", i), coordinate("other", j)}); };
  List parts;
  for (int i = 0; i < 3; ++i) parts.push_back(n("sub", {product(i + 1, i + 2), product(i + 2, i + 1)}));
  return n("to.dtype", {n("contiguous", {n("stack", {parts, axis})}), symbol_of(dtype)});
}

Term trace(const Rewrite& n) {
  require_rank(n["self"].rank(), 2, "the input");
  return n("sum.default", {n("diagonal.default", {n["self"]})});
}

}  // namespace

void add_shapes(Composites& all) {
  const std::string copying = "bool non_blocking=False, bool copy=False, MemoryFormat? memory_format=None)";
  const std::string repeating = " repeats, int? dim=None, *, SymInt? output_size=None)";
  all.insert(all.end(),
             {
                 {"to.device(Tensor self, Device device, ScalarType dtype, " + copying, converted},
                 {"to.dtype_layout(Tensor self, *, " OPTIONS ", " + copying, converted},
                 {"to.other(Tensor self, Tensor other, " + copying, converted},
                 {"type_as(Tensor self, Tensor other)", converted},
                 {"view_as(Tensor self, Tensor other)", RULE(n("view.default", {n["self"], n["other"].shape()}))},
                 {"reshape_as(Tensor self, Tensor other)", RULE(n("reshape", {n["self"], n["other"].shape()}))},
                 {"expand_as(Tensor self, Tensor other)", RULE(n("expand", {n["self"], n["other"].shape()}))},
                 {"ravel(Tensor self)", RULE(n("reshape", {n["self"], Dims{n["self"].tensor().count()}}))},
                 {"movedim.int(Tensor self, int source, int destination)", move_axes},
                 {"movedim.intlist(Tensor self, int[] source, int[] destination)", move_axes},
                 {"moveaxis.int(Tensor self, int source, int destination)", move_axes},
                 {"moveaxis.intlist(Tensor self, int[] source, int[] destination)", move_axes},
                 {"numpy_T(Tensor self)", reversed_axes},
                 {"mT(Tensor self)", RULE(n("transpose.int", {n["self"], -2, -1}))},
                 {"hstack(Tensor[] tensors)", RULE(joined_along(n, 1, n["tensors"].item(0).rank() > 1 ? 1 : 0))},
                 {"vstack(Tensor[] tensors)", RULE(joined_along(n, 2, 0))},
                 {"tile(Tensor self, SymInt[] dims)",
                  RULE(n("repeat", {n["self"], with_leading_ones(n["dims"].integers(), n["self"].rank())}))},
                 {"repeat_interleave.self_int(Tensor self, SymInt" + repeating, repeat_interleave},
                 {"repeat_interleave.self_Tensor(Tensor self, Tensor" + repeating, repeat_interleave},
                 {"split.sizes(Tensor self, SymInt[] split_size, int dim=0)",
                  RULE(n("split_with_sizes", {n["self"], n["split_size"], n["dim"]}))},
                 {"tensor_split.sections(Tensor self, SymInt sections, int dim=0)", tensor_split},
                 {"tensor_split.indices(Tensor self, SymInt[] indices, int dim=0)", tensor_split},
                 {"broadcast_tensors(Tensor[] tensors)", RULE(broadcast_together(n, n["tensors"].list()))},
                 {"meshgrid(Tensor[] tensors)", meshgrid},
                 {"meshgrid.indexing(Tensor[] tensors, *, str indexing)", meshgrid},
                 {"outer(Tensor self, Tensor vec2)", RULE(n("mul", {n("unsqueeze", {n["self"], 1}), n["vec2"]}))},
                 {"diag(Tensor self, int diagonal=0)",
                  RULE(n(n["self"].rank() == 1 ? "diag_embed" : "diagonal_copy.default", {n["self"], n["diagonal"]}))},
                 {"diff(Tensor self, int n=1, int dim=-1, Tensor? prepend=None, Tensor? append=None)", diff},
                 {"linalg_cross(Tensor self, Tensor other, *, int dim=-1)", cross},
                 {"trace(Tensor self)", trace},
                 {"one_hot(Tensor self, int num_classes=-1)", one_hot},
                 {"where(Tensor condition)", RULE(n("unbind.int", {n("nonzero", {n["condition"]}), 1}))},
             });
}

}  // namespace isograd::aten::composites
