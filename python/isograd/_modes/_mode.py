"""What `exact()` and `leaks()` share: a dispatch mode that sees every eager operator."""

import contextlib
import functools
import linecache
import os
import sys
from collections.abc import Callable, Sequence
from types import FrameType
from typing import Any

import torch

from isograd import _torch
from isograd._kinds import Kind, kind_of
from isograd._torch import HigherOrderOperator, OpOverload, count_modes
from isograd._torch._patching import hidden_from_dynamo

Handler = Callable[[Sequence[Any], dict[str, Any]], Any]

# These compute nothing themselves, and call functions that do.
_CONTROL = frozenset({"cond", "invoke_subgraph", "map_impl", "scan", "while_loop", "while_loop_stack_output"})
_LIBRARIES = (
    os.path.dirname(torch.__file__) + os.sep,
    os.path.dirname(os.path.dirname(__file__)) + os.sep,
    contextlib.__file__,
    "<eval_",
)


def source_line() -> str:
    """The innermost line that is not PyTorch's or isograd's, and the autograd node that is running."""
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_code.co_filename.startswith(_LIBRARIES):
        frame = frame.f_back
    parts = []
    if frame:
        file, line = frame.f_code.co_filename, frame.f_lineno
        code = linecache.getline(file, line).strip()
        parts.append(f"{file}:{line} in {frame.f_code.co_name}" + (code and f", code: {code}"))
    if node := _torch.current_autograd_node():
        parts.append(f"({node.name()})")
    return " ".join(parts)


def unsupported(problem: str) -> NotImplementedError:
    return NotImplementedError(f"{problem}\n  from File: {source_line()}")


def pass_on(operator: OpOverload) -> Handler:
    return lambda args, kwargs: operator(*args, **kwargs)


class Layer(_torch.DispatchMode):
    """An entry of isograd's on a thread's stack of dispatch modes: a mode, or a gate in front of one."""

    supports_higher_order_operators = True
    only_watches = False  # Then it lies at the bottom, and sees what the others let through.

    def active_mode(self) -> "Mode | None":
        raise NotImplementedError


class Mode(Layer):
    """A subclass says what becomes of each operator that does more than move data."""

    allowed: frozenset[str] = frozenset()  # The names of the operators that it leaves to PyTorch.

    def __init__(self) -> None:
        super().__init__()
        self._handlers: dict[int, Handler] = {}  # By the operator's id, since its hash is slow.

    def patches(self) -> contextlib.AbstractContextManager[object]:
        """The changes to the whole process that the mode needs."""
        raise NotImplementedError

    def name_for_children(self) -> str:
        """What `_follow_processes.modes_named` turns into this mode in another process."""
        raise NotImplementedError

    def within(self, outer: Sequence["Mode"]) -> "Mode":
        """The mode for a block that is opened under these."""
        return self

    def active_mode(self) -> "Mode":
        return self

    def handler_for(self, operator: OpOverload, kind: Kind) -> Handler:
        raise NotImplementedError

    def meet_foreign_code(self, name: str) -> None:
        """Hears of kernels that are about to run where no mode can see them."""
        raise NotImplementedError

    def meet_recompile_limit(self, function: str) -> None:
        """Hears of a function that Dynamo gives up on."""

    @hidden_from_dynamo
    def __torch_dispatch__(
        self, operator: Any, types: Sequence[Any], args: Sequence[Any] = (), kwargs: dict[str, Any] | None = None
    ) -> Any:
        if count_modes() and any(_torch.tracer_mode(key) is not None for key in _torch.TRACERS):
            return operator(*args, **kwargs or {})
        if types and any(each.__torch_dispatch__ is not torch.Tensor.__torch_dispatch__ for each in types):
            return self._run_on_subclass(operator, args, kwargs or {})
        return self.handler_of(operator)(args, kwargs or {})

    def handler_of(self, operator: Any) -> Handler:
        """It is made once, since making it may register a kernel for good."""
        return self._handlers.get(id(operator)) or self._add_handler(operator)

    def _run_on_subclass(self, operator: Any, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
        return NotImplemented  # The subclass goes first, and its own operators come back here.

    def _add_handler(self, operator: Any) -> Handler:
        handler: Handler
        if isinstance(operator, HigherOrderOperator):
            handler = functools.partial(self._run_higher_order, operator)
        elif (kind := kind_of(operator)) is Kind.COMPOSITE:
            handler = self._composite_handler(operator)
        else:
            handler = self.handler_for(operator, kind)
        self._handlers[id(operator)] = handler
        return handler

    def _composite_handler(self, operator: OpOverload) -> Handler:
        return functools.partial(self._run_composite, operator)

    def _run_composite(self, operator: OpOverload, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
        # `decompose` would prefer a formula in Python to the one that autograd sees.
        with self.pushed():
            return _torch.call_kernel(operator, _torch.DispatchKey.CompositeImplicitAutograd, *args, **kwargs)

    def _run_higher_order(self, operator: HigherOrderOperator, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
        if operator.name() not in _CONTROL:
            self.meet_foreign_code(f"operator higher_order.{operator.name()}")
            return operator(*args, **kwargs)
        return operator(*(self._wrap(arg) if callable(arg) else arg for arg in args), **kwargs)

    def _wrap(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def run(*args: Any) -> Any:
            with self.pushed():
                return function(*args)

        return run


def active_modes() -> list[Mode]:
    """Those that this thread's next operator would meet, outermost first."""
    modes = []
    for index in range(count_modes()):
        layer = _torch.mode_at(index)
        if isinstance(layer, Layer) and (mode := layer.active_mode()) is not None and mode not in modes:
            modes.append(mode)
    return modes


def allowed_by(modes: Sequence[Mode]) -> frozenset[str]:
    return frozenset().union(*(mode.allowed for mode in modes))


def is_among(names: frozenset[str], operator: str) -> bool:
    """A name without an overload stands for all of them."""
    return operator in names or operator.rpartition(".")[0] in names


def is_exact() -> bool:
    """Whether this thread's next operator would run on isograd."""
    return count_modes() > 0 and any(not mode.only_watches for mode in active_modes())
