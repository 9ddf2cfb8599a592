"""Sorts PyTorch's operators by whether their bits can depend on the machine."""

import enum
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import torch

from isograd import _torch
from isograd._torch import OpOverload


class Kind(enum.Enum):
    COMPOSITE = enum.auto()  # Made of other operators. It arrives whole only where autograd is skipped.
    MOVES = enum.auto()  # A view, a plain copy, a fill, or a question about a tensor.
    CONVERTS = enum.auto()  # A plain copy, unless it changes a floating type.
    COLLECTIVE = enum.auto()  # A reduction over processes.
    VARIES = enum.auto()  # Its result may vary even on integers.
    COMPUTES = enum.auto()  # Exact on integers.


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


# These sets leave out the final underscore of an in-place form.
_MOVES = _names("""
    empty empty_like empty_strided empty_permuted new_empty new_empty_strided zeros zeros_like new_zeros
    _efficientzerotensor ones ones_like new_ones full full_like new_full scalar_tensor eye fill zero _foreach_zero
    clone _lazy_clone lift_fresh_copy _unsafe_view unsafe_split unsafe_split_with_sizes set resize resize_as
    cat stack _chunk_cat block_diag flip roll rot90 repeat tril triu diag_embed im2col
    pixel_shuffle pixel_unshuffle channel_shuffle constant_pad_nd reflection_pad1d reflection_pad2d reflection_pad3d
    replication_pad1d replication_pad2d replication_pad3d _pack_padded_sequence
    narrow_copy split_with_sizes_copy unbind_copy
    slice_scatter select_scatter diagonal_scatter slice_backward select_backward diagonal_backward
    index _unsafe_index index_select gather take embedding masked_select masked_fill masked_scatter
    masked_scatter_backward index_fill where nonzero count_nonzero isin equal _local_scalar_dense
    is_same_size is_set_to is_pinned _pin_memory record_stream _has_same_storage_numel _new_zeros_with_same_feature_meta
    _assert_async _assert_tensor_metadata _nnz is_coalesced dense_dim sparse_dim _fused_sdp_choice
    _sparse_coo_tensor_with_dims _sparse_coo_tensor_with_dims_and_tensors sparse_coo_tensor sparse_compressed_tensor
    _sparse_compressed_tensor_with_dims _coalesced copy_sparse_to_sparse resize_as_sparse sparse_resize
    sparse_resize_and_clear _dimI _dimV all_gather_copy_in _all_gather_copy_out record_grad_output_stream
""")
_CONVERTS = _names("_to_copy copy _foreach_copy chunk_cat chunk_cat_mixed_dtype")
# They compute in floating point, break ties, or let writes to one place race.
_VARIES = _names("""
    linspace logspace sort topk kthvalue median nanmedian mode index_put _index_put_impl scatter index_copy put
    upsample_bilinear2d upsample_bicubic2d _upsample_bilinear2d_aa _upsample_bicubic2d_aa _upsample_lanczos2d_aa
""")
# IEEE 754 leaves these no freedom. PyTorch's square root is not among them, since MKL's is not correctly rounded.
_ONE_ROUNDING = _names("""
    add sub rsub mul div reciprocal neg abs sign sgn floor ceil trunc relu threshold_backward
    eq ne lt le gt ge isnan isinf signbit any all logical_not logical_and logical_or argmax argmin
""")
_INTEGER_DRAWS = _names("random randint randint_like randperm")
_COLLECTIVES = _names("c10d _c10d_functional _c10d_functional_autograd c10d_functional _dtensor")
# One that has a kernel for CUDA alone counts as composite there too.
_KERNELS = ("CPU", "CompositeExplicitAutograd", "CompositeExplicitAutogradNonFunctional")


def _stem(operator: OpOverload) -> str:
    return operator.overloadpacket.__name__.removesuffix("_") if operator.namespace in ("aten", "fsdp") else ""


def _is_composite(operator: OpOverload) -> bool:
    name, has = operator.name(), _torch.has_kernel_for
    if not _torch.has_kernel(name):
        return False
    return has(name, "CompositeImplicitAutograd") and not any(has(name, key) for key in _KERNELS)


def communicates(target: object) -> bool:
    """Whether it is an operator that `torch.distributed` runs, or the wait for one."""
    return isinstance(target, OpOverload) and (target.namespace in _COLLECTIVES or target.name() == "isograd::average")


def kind_of(operator: OpOverload) -> Kind:
    stem, tags = _stem(operator), operator.tags
    if communicates(operator):
        return Kind.COLLECTIVE if "reduce" in operator.name() else Kind.MOVES
    if operator.namespace in ("prim", "profiler") or stem.startswith("sym_"):
        return Kind.MOVES
    if _is_composite(operator):
        return Kind.COMPOSITE
    if stem in _MOVES or operator.is_view or torch.Tag.inplace_view in tags or torch.Tag.view_copy in tags:
        return Kind.MOVES
    if stem in _CONVERTS:
        return Kind.CONVERTS
    return Kind.VARIES if stem in _VARIES or torch.Tag.nondeterministic_seeded in tags else Kind.COMPUTES


def tensors_in(values: Iterable[Any]) -> list[torch.Tensor]:
    tensors = []
    for value in values:
        if isinstance(value, torch.Tensor):
            tensors.append(value)
        elif isinstance(value, list | tuple):
            tensors += [item for item in value if isinstance(item, torch.Tensor)]
    return tensors


def any_floats(tensors: Iterable[torch.Tensor]) -> bool:
    return any(tensor.dtype.is_floating_point or tensor.dtype.is_complex for tensor in tensors)


def is_exact_anyway(
    operator: OpOverload, args: Sequence[Any], kwargs: Mapping[str, Any], tensors: Sequence[torch.Tensor]
) -> bool:
    """Whether PyTorch's kernel gives one result on any processor. `tensors` are the operands and the results."""
    stem = _stem(operator).removeprefix("_foreach_")
    on_cpu = all(tensor.is_cpu for tensor in tensors)
    if stem in _INTEGER_DRAWS:
        return on_cpu
    if stem in _CONVERTS:
        return True
    if stem not in _ONE_ROUNDING or any(tensor.is_complex() for tensor in tensors):
        return False
    if stem == "div":  # CUDA multiplies by a number's reciprocal.
        return on_cpu and kwargs.get("rounding_mode") is None
    if stem in ("add", "sub", "rsub"):  # Only some kernels fuse a factor's product into the sum.
        return kwargs.get("alpha", args[2] if len(args) > 2 else 1) == 1
    return True
