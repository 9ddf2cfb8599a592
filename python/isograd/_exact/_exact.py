"""`isograd.exact()`: eager PyTorch on isograd's kernels."""

import contextlib
import functools
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NoReturn

import torch

from isograd import _locks, _native, _torch
from isograd._distributed import _whole
from isograd._exact import _autocast, _follow, _inductor, _recompiles, _rewrites
from isograd._exact._outs import with_any_outs
from isograd._graphs import _bridge, _keys, _routes
from isograd._graphs._eager import Operator, in_pytorch
from isograd._graphs._errors import with_advice
from isograd._graphs._growing import is_attention, with_rounded_lengths
from isograd._kinds import Kind, any_floats
from isograd._modes import _allowing, _caller, _mode, _scope, _stack
from isograd._modes._mode import Handler, unsupported
from isograd._rules import _formulas, _sparse
from isograd._rules._decompositions import decompositions
from isograd._torch import HigherOrderOperator, OpOverload, _devices, _dynamo, _processor
from isograd._torch._patching import hidden_from_dynamo

aten = torch.ops.aten


PREFIX = "exact:"


class _Exact(_mode.Mode):
    def __init__(self, allowed: frozenset[str]) -> None:
        super().__init__()
        self.allowed = allowed

    def within(self, outer: Sequence[_mode.Mode]) -> _mode.Mode:
        return mode_allowing(_mode.allowed_by([self, *outer]))

    @contextlib.contextmanager
    def patches(self) -> Iterator[None]:
        with _same_operators_everywhere, _follow.following:
            _autocast.stop_caching()
            yield

    def name_for_children(self) -> str:
        return PREFIX + " ".join(sorted(self.allowed))

    def handler_for(self, operator: OpOverload, kind: Kind) -> Handler:
        if operator is aten._to_copy.default:
            _cast.open_routes(self)
        elif operator is aten.copy_.default:
            _routes.open_under(self, operator)
        if operator in _SPECIAL:
            return lambda args, kwargs: _SPECIAL[operator](*args, **kwargs)
        if operator.name().startswith("fsdp::chunk_cat"):
            return functools.partial(_chunk_cat, operator)
        is_collective = kind is Kind.COLLECTIVE or operator.name() == "c10d::barrier"
        if kind not in (Kind.COMPUTES, Kind.VARIES) and not is_collective:
            _routes.open_under(self, operator, always_passes=True)
            return in_pytorch(operator)
        if _mode.is_among(self.allowed, str(operator)):
            return lambda args, kwargs: _allowing.in_pytorch(operator, *args, **kwargs)
        if is_collective:
            from isograd._distributed import _reductions

            return _reductions.handler_for(operator, self.pushed)
        substitute = None if _native.is_supported(str(operator)) else functools.partial(self._decompose, operator)
        eager = Operator(operator, kind is Kind.VARIES, substitute)
        if not is_attention(operator):
            eager.open_routes(self)
        handler = with_rounded_lengths(operator, eager.handler())
        return functools.partial(self._run_dense_or_sparse, operator, with_any_outs(operator, handler, self.pushed))

    def _run_on_subclass(self, operator: Any, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
        if (rule := _whole.rule_for(operator, args, kwargs)) is None:
            return NotImplemented
        with self.pushed():
            return rule(operator, args, kwargs)

    def _run_dense_or_sparse(
        self, operator: OpOverload, dense: Handler, args: Sequence[Any], kwargs: dict[str, Any]
    ) -> Any:
        try:
            return dense(args, kwargs)
        except NotImplementedError as error:
            with self.pushed():
                result = _sparse.run(operator, *args, **kwargs)
            if result is NotImplemented:
                raise with_advice(error, str(operator)) from None
            return result

    def _run_higher_order(self, operator: HigherOrderOperator, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
        name = f"higher_order.{operator.name()}"
        if name in self.allowed:
            return _allowing.in_pytorch(operator, *args, **kwargs)
        if operator.name().startswith("flex_attention"):
            from isograd._compile import _flex_attention

            return _flex_attention.run(operator.name(), *args)
        try:
            return super()._run_higher_order(operator, args, kwargs)
        except NotImplementedError as error:
            raise with_advice(error, name) from None

    def meet_foreign_code(self, name: str) -> NoReturn:
        raise unsupported(f"unsupported {name}")

    def _composite_handler(self, operator: OpOverload) -> Handler:
        has_formula = operator in _formulas.FORMULAS
        _routes.open_under(self, operator, always_passes=not has_formula, is_composite=True)
        return functools.partial(self._run_formula, operator) if has_formula else super()._composite_handler(operator)

    def _run_formula(self, operator: OpOverload, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
        with self.pushed():
            return _formulas.run(operator, *args, **kwargs)

    def _decompose(self, operator: OpOverload, /, *args: Any, **kwargs: Any) -> Any:
        with _locks.import_lock:
            table = decompositions()
        if operator not in table:
            self.meet_foreign_code(f"operator {operator}")
        with self.pushed():
            return table[operator](*args, **kwargs)


_convert = Operator(aten._to_copy.default, varies=False).handler()
_cast = Operator(aten._to_copy.default, varies=False)  # For a call that only converts.
_run_cast = _cast.handler()


def _converts(tensor: torch.Tensor, dtype: torch.dtype | None) -> bool:
    """Processors disagree on NaN, subnormals and overflow. What isograd cannot hold is left for PyTorch's copy."""
    is_held = {tensor.dtype, dtype} <= _bridge.DTYPES.keys() and tensor.layout is torch.strided
    return tensor.dtype is not dtype and is_held and any_floats([tensor])


def _converted(tensor: torch.Tensor, dtype: torch.dtype | None) -> torch.Tensor:
    return _convert([_bridge.plain(tensor)], {"dtype": dtype}) if _converts(tensor, dtype) else tensor


def _to_copy(tensor: torch.Tensor, **options: Any) -> torch.Tensor:
    dtype = options.get("dtype")
    if not _converts(tensor, dtype):
        _routes.teach_passing(aten._to_copy.default)
        return aten._to_copy.default(tensor, **options)
    unchanged = (dtype, tensor.device, torch.strided, torch.preserve_format, False, None)
    if all(value in unchanged for value in options.values()):
        return _run_cast([_bridge.plain(tensor)], {"dtype": dtype})
    return aten._to_copy.default(_converted(tensor, dtype), **options)


def _copy(target: torch.Tensor, source: Any, non_blocking: bool = False) -> torch.Tensor:
    converted = _converted(source, target.dtype) if isinstance(source, torch.Tensor) else source
    if converted is source:
        _routes.teach_passing(aten.copy_.default)
    return aten.copy_.default(target, converted, non_blocking)


def _copy_each(targets: Sequence[torch.Tensor], sources: Sequence[torch.Tensor], non_blocking: bool = False) -> None:
    converted = [_converted(source, target.dtype) for target, source in zip(targets, sources, strict=True)]
    aten._foreach_copy_.default(targets, converted, non_blocking)


def _chunk_cat(operator: OpOverload, args: Sequence[Any], kwargs: dict[str, Any]) -> None:
    """FSDP2 converts gradients as it packs them."""
    operator([_converted(each, kwargs["out"].dtype) for each in args[0]], *args[1:], **kwargs)


_observe = Operator(aten._fused_moving_avg_obs_fq_helper.default, varies=False).handler()


def _observe_and_quantise(*args: Any, **kwargs: Any) -> Any:
    """An observer of each channel starts with empty statistics, which its first call resizes."""
    x, _, _, low, high, scale, zero_point, _, _, _, axis, *options = args
    if (options[0] if options else kwargs.get("per_row_fake_quant")) and low.numel() == 0:
        for state, start in [(low, math.inf), (high, -math.inf), (scale, 1), (zero_point, 0)]:
            state.resize_(x.size(axis)).fill_(start)
    return _observe(args, kwargs)


_SPECIAL: dict[OpOverload, Any] = {
    aten._fused_moving_avg_obs_fq_helper.default: _observe_and_quantise,
    aten._to_copy.default: _to_copy,
    aten.copy_.default: _copy,
    aten._foreach_copy_.default: _copy_each,
}
mode_allowing = functools.cache(_Exact)
MODE = mode_allowing(frozenset())


def refuses(operator: OpOverload, args: Sequence[Any], kwargs: dict[str, Any]) -> bool:
    """Whether `exact()` lacks this call. It changes no tensor and no generator, and no other mode sees it."""

    def stand_in(value: Any) -> Any:
        if isinstance(value, torch.Generator):
            return torch.Generator(value.device)
        return value.clone() if isinstance(value, torch.Tensor) and _torch.schema_of(operator).is_mutable else value

    token = _keys.source.set(torch.Generator())
    try:
        with _stack.only([]):
            args, kwargs = _torch.tree_map(stand_in, (args, kwargs))
            MODE.handler_of(operator)(args, kwargs)
    except Exception as error:  # PyTorch's own call reports any other fault.
        return isinstance(error, NotImplementedError)
    finally:
        _keys.source.reset(token)
    return False


def _compile_instead(_: object, module: torch.fx.GraphModule, inputs: Sequence[Any], **__: Any) -> Any:
    from isograd._compile import _region

    return _region.compile_region(module, inputs, fallback=False, exact=exact)


@_dynamo.when_imported
def _patch_dynamo(for_good: contextlib.ExitStack) -> None:
    """These do nothing to the arithmetic of a call outside `exact()`."""
    _caller.patch(for_good)
    _recompiles.patch(for_good)
    _rewrites.patch(for_good)


@_locks.SharedScope
def _same_operators_everywhere(undo: contextlib.ExitStack) -> None:
    """Above the dispatcher, PyTorch picks some operators by the processor, by the device and by what is installed."""
    for read, write in [
        (_torch.get_mkldnn_enabled, _torch.set_mkldnn_enabled),
        (torch.backends.mha.get_fastpath_enabled, torch.backends.mha.set_fastpath_enabled),
    ]:
        undo.callback(write, read())
        write(False)
    if torch.backends.opt_einsum.is_available():
        undo.enter_context(torch.backends.opt_einsum.flags(enabled=False))
    _processor.pin(undo)
    _devices.turn_cudnn_off(undo)
    _devices.step_one_tensor_at_a_time(undo)
    _devices.deny_fused_attention(undo)
    _devices.keep_operators_whole(undo)
    _formulas.register(undo)
    _autocast.patch(undo)
    _torch.leave_optimizers_eager(undo)
    _recompiles.give_second_chances()
    _dynamo.compile_with_inductor.replace(undo, _compile_instead)
    if _dynamo.has_inductor_been_imported():  # Or else Inductor has compiled nothing yet.
        undo.enter_context(_inductor.is_watched)


@hidden_from_dynamo
def exact(*, allow: Iterable[Any] = ()) -> _scope.Scope:
    """Runs on isograd every eager operator that computes or draws floating-point values, in the backward too.

    It is a context manager and a decorator, and follows the work into other threads, tasks and processes.
    `torch.compile` uses isograd in place of Inductor. An operator that isograd lacks raises `NotImplementedError`.
    The operators that `allow` names, such as "aten.special_airy_ai", run in PyTorch, with bits that may vary.
    """
    return _scope.Scope(mode_allowing(_allowing.checked_names(allow)))
