"""One formula for each operator that PyTorch splits by mode, device or strides, in eager and in compiled code.

Most are composite: PyTorch replaces them above autograd, so `exact()`'s mode never sees them. A formula
therefore stands in the dispatcher as the operator's autograd kernel. NotImplemented leaves a call to PyTorch.
"""

import collections
import contextlib
import functools
import warnings
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from isograd import _torch
from isograd._graphs import _routes
from isograd._graphs._eager import FLOATS, Operator
from isograd._modes._mode import is_exact
from isograd._rules import _attention, _recurrent
from isograd._torch import DispatchKey, OpOverload
from isograd._torch._patching import hidden_from_dynamo

aten = torch.ops.aten

AUTOGRAD_KEYS = (DispatchKey.AutogradCPU, DispatchKey.AutogradCUDA)


def _dropout(x: Tensor, p: float, train: bool) -> Tensor:
    """On the CPU, eager PyTorch divides the mask by 1 - p in the tensor's own type."""
    if not train:
        _routes.teach_passing(aten.dropout.default)
    if not train or not 0 < p <= 1 or x.dtype not in FLOATS or x.layout is not torch.strided:
        return NotImplemented
    return aten.native_dropout.default(x, p, True)[0]


def _dropout_in_place(x: Tensor, p: float, train: bool) -> Tensor:
    dropped = _dropout(x, p, train)
    return dropped if dropped is NotImplemented else x.copy_(dropped)


def _linear(x: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """Unless these are contiguous, PyTorch rounds the product before it adds the bias, as half precision shows."""
    if bias is None or x.itemsize >= 4 or x.dim() == 2 or x.layout is not torch.strided:
        _routes.teach_passing(aten.linear.default)
        return NotImplemented
    return _pytorchs(aten.linear.default, x.contiguous(), weight, bias.contiguous())


def _solve(a: Tensor, b: Tensor, **options: bool) -> Any:
    """Given a contiguous matrix, the backward of PyTorch 2.9 expects the factors of its transpose."""
    if a.dim() < 2 or not a.is_contiguous():
        return NotImplemented
    return _pytorchs(aten.linalg_solve_ex.default, a.mT.contiguous().mT, b, **options)


class _RenormOnGpu(torch.autograd.Function):
    """As nodes of the CPU's, the backward would run on another thread, and its gradient would arrive at any time."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, *options: Any) -> Tensor:
        ctx.save_for_backward(x)
        ctx.options = options
        return x.detach().renorm(*options)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
        again, x = torch.is_grad_enabled(), ctx.saved_tensors[0].cpu().requires_grad_()
        with torch.enable_grad():
            (result,) = torch.autograd.grad(
                x.renorm(*ctx.options), x, grad.cpu() if again else grad.detach().cpu(), create_graph=again
            )
        return result.to(grad.device), *[None] * len(ctx.options)


def _renorm(x: Tensor, *options: Any) -> Tensor:
    """Its backward computes in f64 on the CPU, and in f32 on CUDA."""
    if not x.is_cuda or not x.requires_grad:
        return NotImplemented
    return x.cpu().renorm(*options).to(x.device) if _torch.current_trace() else _RenormOnGpu.apply(x, *options)


def _rank_into(operator: OpOverload, /, *args: Any, out: Tensor, **options: Any) -> Tensor:
    """Under any dispatch mode, PyTorch checks and resizes `out`, but never writes to it."""
    _pytorchs(operator, *args, out=out, **options)
    return out.copy_(aten.linalg_matrix_rank(*args, **options))


_RANKS_INTO = [getattr(aten.linalg_matrix_rank, name) for name in aten.linalg_matrix_rank.overloads() if "out" in name]
# They ask whether a library's `ctc_loss` suits a call on a GPU.
VENDORS_CTC = [
    getattr(getattr(aten, name), overload)
    for name in ("_use_cudnn_ctc_loss", "_use_miopen_ctc_loss")
    if hasattr(aten, name)
    for overload in ("default", "Tensor")
]
FORMULAS: dict[OpOverload, Callable[..., Any]] = {
    aten.dropout.default: _dropout,
    aten.dropout_.default: _dropout_in_place,
    aten.linear.default: _linear,
    aten.scaled_dot_product_attention.default: _attention.attention,
    _attention.BACKWARD: _attention.attention_backward,
    aten._fused_rms_norm.default: lambda *_: NotImplemented,  # The composite, though CUDA has a kernel.
    **dict.fromkeys(VENDORS_CTC, lambda *_: False),
    aten.renorm.default: _renorm,
    **{each: functools.partial(_rank_into, each) for each in _RANKS_INTO},
    **_recurrent.FORMULAS,
}
if torch.__version__ < "2.14":
    FORMULAS[aten.linalg_solve_ex.default] = _solve


@functools.cache
def is_composite(operator: OpOverload) -> bool:
    return _torch.has_kernel_for(operator.name(), "CompositeImplicitAutograd")


def _pytorchs(operator: OpOverload, /, *args: Any, **kwargs: Any) -> Any:
    key = DispatchKey.CompositeImplicitAutograd if is_composite(operator) else DispatchKey.Autograd
    return _torch.call_kernel(operator, key, *args, **kwargs)


def run(operator: OpOverload, /, *args: Any, **kwargs: Any) -> Any:
    """Runs one of `FORMULAS`."""
    result = FORMULAS[operator](*args, **kwargs)
    return _pytorchs(operator, *args, **kwargs) if result is NotImplemented else result


# The dispatcher frees a kernel that is removed, though another thread may be about to enter it.
_recent_kernels: collections.deque[object] = collections.deque(maxlen=8192)


def replace_kernel(
    library: torch.library.Library, operator: OpOverload, key: DispatchKey, kernel: Callable[..., Any]
) -> None:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "(?s).*Overriding a previously registered kernel")
        library.impl(operator, kernel, key.name)
    _recent_kernels.append(torch.library.get_kernel(operator, key))


@functools.cache
def _give_the_cpu_a_backward() -> torch.library.Library:
    """For good, since a backward may come after `exact()` has ended, and PyTorch has this one only on CUDA."""
    handler = Operator(_attention.BACKWARD, varies=False).handler()
    library = torch.library.Library("aten", "IMPL")
    library.impl(_attention.BACKWARD, lambda *args, **kwargs: handler(args, kwargs), "CPU")
    return library


@hidden_from_dynamo
def _kernel(operator: OpOverload, /, *args: Any, **kwargs: Any) -> Any:
    return (run if is_exact() else _pytorchs)(operator, *args, **kwargs)


# A small call of these would spend most of its time in finding out that it is PyTorch's. Their formulas teach that.
_ROUTED = (aten.linear.default, aten.dropout.default)


@functools.cache
def _routed(operator: OpOverload) -> _routes.RoutedFormula:
    return _routes.RoutedFormula(operator, functools.partial(_kernel, operator))


def register(undo: contextlib.ExitStack) -> None:
    """Has eager code use the formulas in each thread that is under `exact()`, until `undo` closes."""
    _give_the_cpu_a_backward()
    library = undo.enter_context(_torch.scoped_library("aten", "IMPL"))
    for operator in FORMULAS:
        for key in AUTOGRAD_KEYS:
            if operator in _ROUTED and key is DispatchKey.AutogradCPU and _routes.are_available():
                _routed(operator).register(undo, key)
            else:
                replace_kernel(library, operator, key, functools.partial(_kernel, operator))
