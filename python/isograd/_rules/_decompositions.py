"""Decompositions for operators that isograd does not lower. Most are PyTorch's, and their bits follow its version."""

import functools
import math
from collections.abc import Callable
from typing import Any

import torch

from isograd import _torch
from isograd._kinds import any_floats, tensors_in
from isograd._rules import _statistics
from isograd._torch import OpOverload

aten = torch.ops.aten

# docs/operators.md is generated from these lines.
DECOMPOSED = (
    "aten._batch_norm_no_update.default",
    "aten._batch_norm_with_update.default",
    "aten._batch_norm_with_update_functional.default",
    "aten._chunk_cat.default",
    "aten._euclidean_dist.default",
    "aten.affine_grid_generator.default",
    "aten.batch_norm_backward.default",
    "aten.block_diag.default",
    "aten.channel_shuffle.default",
    "aten.count_nonzero.default",
    "aten.count_nonzero.dim_IntList",
    "aten.deg2rad.default",
    "aten.dist.default",
    "aten.hann_window.default",
    "aten.hann_window.periodic",
    "aten.heaviside.default",
    "aten.isin.Scalar_Tensor",
    "aten.isin.Tensor_Scalar",
    "aten.isin.Tensor_Tensor",
    "aten.ldexp.Tensor",
    "aten.logaddexp2.default",
    "aten.logspace.Scalar_Tensor",
    "aten.logspace.Tensor_Scalar",
    "aten.logspace.Tensor_Tensor",
    "aten.logspace.default",
    "aten.multi_margin_loss.default",
    "aten.multilabel_margin_loss_forward.default",
    "aten.mvlgamma.default",
    "aten.norm.Scalar",
    "aten.norm.ScalarOpt_dim",
    "aten.rad2deg.default",
    "aten.renorm.default",
    "aten.rot90.default",
    "aten.rrelu_with_noise_backward.default",
    "aten.sinc.default",
    "aten.special_entr.default",
    "aten.special_xlog1py.default",
    "aten.tril_indices.default",
    "aten.triu_indices.default",
)


def _usable() -> list[str]:
    """In PyTorch 2.9 one of these two cannot be traced, and the other gives a wrong value."""
    faulty = ["aten.isin.Scalar_Tensor", "aten.multilabel_margin_loss_forward.default"]
    return [name for name in DECOMPOSED if name not in faulty or torch.__version__ >= "2.14"]


def _ldexp(x: torch.Tensor, exponent: torch.Tensor) -> torch.Tensor:
    """PyTorch's decomposition multiplies by a power of two, which may overflow where the result does not."""
    if not x.is_floating_point():
        return x * torch.pow(2.0, exponent)
    if exponent.is_floating_point():  # Here its kernel does the same.
        return _torch.decomposition_table()[aten.ldexp.Tensor](x, exponent)
    mantissa, own = torch.frexp(x.double())
    total = (exponent.double() + own).clamp(-1100, 1100)
    half = (total / 2).floor()
    return (mantissa * half.exp2() * (total - half).exp2()).to(x.dtype)  # Only the second product can round.


def _hann_window(length: int, periodic: bool = True, *, dtype: torch.dtype | None = None, **options: Any) -> Any:
    """PyTorch 2.9 has no decomposition."""
    dtype = dtype or torch.get_default_dtype()
    if length < 0 or not dtype.is_floating_point:
        raise RuntimeError(f"hann_window needs a length of 0 or more and a floating type, not {length} and {dtype}")
    if length < 2:
        return torch.ones(length, dtype=dtype, **options)
    places = torch.arange(length, dtype=torch.promote_types(dtype, torch.float32), **options)
    angles = places * (2 * math.pi / (length if periodic else length - 1))
    return (angles.cos() * -0.5 + 0.5).to(dtype)


_OURS: dict[OpOverload, Callable[..., Any]] = {
    aten.hann_window.default: _hann_window,
    aten.hann_window.periodic: _hann_window,
    aten.ldexp.Tensor: _ldexp,
}


@functools.cache
def decompositions() -> dict[OpOverload, Callable[..., Any]]:
    """Those that the installed PyTorch has. The others stay unsupported."""
    operators = (
        functools.reduce(lambda scope, name: getattr(scope, name, None), target.split("."), torch.ops)
        for target in _usable()
    )
    known = _torch.decomposition_table() | _OURS
    for norm in (aten._batch_norm_with_update.default, aten._batch_norm_with_update_functional.default):
        known[norm] = _statistics.in_the_inputs_type(known[norm])
    return {each: known[each] for each in operators if each in known}


def _in_default_type(comparison: OpOverload, *args: Any, **kwargs: Any) -> Any:
    """Integers meet a Python float in the default floating type, which isograd reads from an operator's result.

    A comparison's result does not tell it, so unless it is float32 the graph gets the conversion.
    """
    dtype = torch.get_default_dtype()
    operands, options = args[:2], args[2:]
    has_float = any(isinstance(each, float | torch.SymFloat) for each in operands)
    if dtype is torch.float32 or not has_float or any_floats(tensors_in(operands)):
        return NotImplemented
    converted = (each.to(dtype) if isinstance(each, torch.Tensor) else each for each in operands)
    return comparison(*converted, *options, **kwargs)


def _ignores_idle_bounds() -> bool:
    """Whether this PyTorch ignores a bound that no integer of the type can pass. Up to 2.14 it refuses or wraps one."""
    with _torch.without_modes():
        try:
            return bool(torch.ones((), dtype=torch.uint8, device="cpu").clamp(max=256))
        except RuntimeError:
            return False


def _without_idle_bounds(x: torch.Tensor, low: Any = None, high: Any = None) -> Any:
    is_whole = all(isinstance(bound, int | torch.SymInt | None) for bound in (low, high))
    if x.is_floating_point() or x.dtype is torch.bool or not is_whole:
        return NotImplemented
    limits = torch.iinfo(x.dtype)
    low, high = limits.min if low is None else low, limits.max if high is None else high
    if low > limits.max or high < limits.min:
        raise RuntimeError(f"a bound would move every element out of the range of {x.dtype}")
    if low >= limits.min and high <= limits.max:
        return NotImplemented
    return aten.clamp.default(x, max(low, limits.min), min(high, limits.max))


_CLAMPS: dict[OpOverload, Callable[..., Any]] = {
    aten.clamp.default: _without_idle_bounds,
    aten.clamp_min.default: _without_idle_bounds,
    aten.clamp_max.default: lambda x, high: _without_idle_bounds(x, None, high),
    aten.hardtanh.default: lambda x, low=-1, high=1: _without_idle_bounds(x, low, high),
}


@functools.cache
def for_tracing() -> dict[OpOverload, Callable[..., Any]]:
    """`decompositions`, and what else a graph needs in order to mean what eager PyTorch computes."""
    packets = (aten.eq, aten.ne, aten.lt, aten.le, aten.gt, aten.ge, aten.searchsorted)
    comparisons = (overload for packet in packets for overload in (packet.Scalar, packet.Tensor))
    added = {each: functools.partial(_in_default_type, each) for each in comparisons}
    return decompositions() | added | _statistics.FOR_TRACING | (_CLAMPS if _ignores_idle_bounds() else {})
