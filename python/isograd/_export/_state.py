"""Gives a trace stand-ins for the tensors that a function reaches by itself: weights, buffers, an optimizer's state.

A stand-in is a fake tensor that views a constant of the graph. So a write to it is a write to that constant, and it has
a `grad` of its own. The user's objects keep their real tensors, and each call of PyTorch's gets the stand-ins instead.
"""

import contextlib
import functools
import itertools
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any
from unittest import mock

import torch
from torch import Tensor, nn
from torch.autograd import Function
from torch.nn.modules.module import register_module_forward_hook, register_module_forward_pre_hook
from torch.optim import Optimizer
from torch.optim.optimizer import register_optimizer_step_post_hook, register_optimizer_step_pre_hook
from torch.overrides import TorchFunctionMode

from isograd import _torch
from isograd._export import _optimizers
from isograd._export._surroundings import Place, Surroundings
from isograd._rules import _fused_step
from isograd._torch import _aot, _fake

# Makes the scope that tells libraries of the trace, or one that does nothing.
Notice = Callable[[], contextlib.AbstractContextManager[object]]


@dataclass
class Entry:
    real: Tensor
    constant: Tensor  # The graph's, in the same memory.
    stand_in: Tensor
    requires_grad: bool  # Before the export.
    name: str = ""
    gradient: "Entry | None" = None  # What `real.grad` was.
    place: Place | None = None  # Where the function rebinds it.
    is_comparable: bool = True  # Whether a real call leaves its new value in `real`, or in `place`.


class State(TorchFunctionMode):
    def __init__(self, surroundings: Surroundings, notice: Notice) -> None:
        super().__init__()
        self.entries: dict[int, Entry] = {}  # By the real tensor's id.
        self._surroundings, self._notice = surroundings, notice
        self._reals: dict[int, Tensor] = {}  # By the stand-in's id.
        self._initial: set[int] = set()  # The ids of optimizers' state that no real step has made yet.
        self._phase = contextlib.ExitStack()  # What libraries are told, which differs inside an optimizer's step.
        self._is_initialising = False

    def __torch_function__(
        self, function: Callable[..., Any], types: Any, args: Sequence[Any] = (), kwargs: Any = None
    ) -> Any:
        first = args[0] if args else None
        args, kwargs = _torch.tree_map_only(Tensor, self.stand_in, (args, kwargs or {}))
        if function == Tensor.data.__set__:  # A trace cannot see it.
            args[0].detach().copy_(args[1].detach())
            return None
        result = function(*args, **kwargs)
        return first if args and result is args[0] else result  # `weight -= step` must not rebind the variable.

    def stand_in(self, tensor: Tensor) -> Tensor:
        if isinstance(tensor, _fake.FakeTensor):
            return tensor
        return (self.entries.get(id(tensor)) or self._add(tensor)).stand_in

    @contextlib.contextmanager
    def standing_in(self) -> Iterator[None]:
        with (
            self._in_custom_functions(),
            register_module_forward_pre_hook(_in_this_thread(self._enter_module)),
            register_module_forward_hook(_in_this_thread(self._leave_module), always_call=True),
            register_optimizer_step_pre_hook(_in_this_thread(self._begin_step)),
            register_optimizer_step_post_hook(_in_this_thread(self._end_step)),
            self._phase,
            self,
        ):
            self._end_step()
            yield

    def finish(self, results: list[Any]) -> list[Any]:
        """Turns each rebinding into a write, and gives the results as they were before those."""
        results = [self.stand_in(each) if isinstance(each, Tensor) else each for each in results]
        with torch.no_grad():
            writes = [(entry.stand_in, value.clone()) for entry, value in [*self._rebound(), *self._new_gradients()]]
            if writes:
                results = [each.clone() if isinstance(each, Tensor) else each for each in results]
            for target, value in writes:
                target.copy_(value)
        names = self._surroundings.names()
        for entry in self.entries.values():
            entry.name = entry.name or names.get(id(entry.real), "")
            if entry.gradient:
                entry.gradient.name = f"{entry.name or 'tensor'}.grad"
        return results

    def _in_custom_functions(self) -> contextlib.AbstractContextManager[object]:
        """No mode sees the tensors that a custom autograd function is given."""
        original, thread = vars(Function)["apply"], threading.get_ident()

        def apply(function: type, /, *args: Any, **kwargs: Any) -> Any:
            if threading.get_ident() == thread:
                args = tuple(self.stand_in(each) if isinstance(each, Tensor) else each for each in args)
            return original.__get__(None, function)(*args, **kwargs)

        return mock.patch.object(Function, "apply", classmethod(apply))

    def _add(self, tensor: Tensor) -> Entry:
        with _fake.outside_the_trace():
            if type(tensor) not in (Tensor, nn.Parameter) or tensor.layout is not torch.strided:
                raise NotImplementedError(
                    f"isograd.export takes dense tensors with values, not a {type(tensor).__name__} of layout "
                    f"{tensor.layout}. A lazy module needs a call first"
                )
            constant, requires_grad = tensor.data, tensor.requires_grad
            gradient = tensor.grad if tensor.is_leaf else None
            hooks = _fake.hooks_of(tensor)
        with _torch.without_function_modes():
            stand_in = constant.detach().requires_grad_(requires_grad or any(hooks))
            for hook in hooks[0]:
                stand_in.register_hook(functools.partial(self._run_hook, hook))
            for hook in hooks[1]:
                stand_in.register_post_accumulate_grad_hook(functools.partial(self._run_hook, hook))
            stand_in.requires_grad_(requires_grad)
            entry = self.entries[id(tensor)] = Entry(tensor, constant, stand_in, requires_grad)
            entry.is_comparable = id(tensor) not in self._initial
            self._reals[id(stand_in)] = tensor
            if gradient is not None:
                stand_in.grad = self.stand_in(gradient)
                entry.gradient = self.entries[id(gradient)]
                entry.gradient.is_comparable = False
        return entry

    def _run_hook(self, hook: Callable[[Tensor], Any], tensor: Tensor) -> Any:
        """A backward pass runs outside this mode. A hook may look its parameter up, so it gets the real one."""
        with self:
            return hook(self._reals.get(id(tensor), tensor))

    def _enter_module(self, module: nn.Module, _: Any) -> None:
        """A custom function's `apply` may have been bound before the trace, and a backward may run a module again."""
        self._surroundings.add(type(module).__name__, module)
        for table in _fake.tables_of(module):
            for name, tensor in [*table.items()]:
                if tensor is not None:
                    table[name] = self.stand_in(tensor)

    def _leave_module(self, module: nn.Module, *_: Any) -> None:
        for table in _fake.tables_of(module):
            for name, tensor in [*table.items()]:
                table[name] = self._reals.get(id(tensor), tensor)

    def _begin_step(self, optimizer: Optimizer, *_: Any) -> None:
        if self._is_initialising:  # It is the copy that `initial_state` steps.
            return
        self._phase.close()  # PyTorch's optimizers have other formulas for when they are compiled.
        self._surroundings.add("optimizer", optimizer)
        self._is_initialising = True
        with _fake.outside_the_trace():
            for parameter, state in _optimizers.initial_state(optimizer).items():
                optimizer.state[parameter] = state
                self._initial.update(map(id, state.values()))
                self._surroundings.add("optimizer", state)
        self._is_initialising = False
        self._phase.callback(_fused_step.is_traced.reset, _fused_step.is_traced.set(True))

    def _end_step(self, *_: Any) -> None:
        if not self._is_initialising:
            self._phase.close()
            self._phase.enter_context(self._notice())

    def _rebound(self) -> Iterator[tuple[Entry, Tensor]]:
        """A tensor that moves into a place of the state, as in a delay line, joins the state with its own place."""
        pending = self._surroundings.places
        while ready := [place for place in pending if id(place.value) in self.entries]:
            pending = [place for place in pending if id(place.value) not in self.entries]
            for place in ready:
                entry, value = self.entries[id(place.value)], place.read()
                if not isinstance(value, Tensor) or (value := self.stand_in(value)) is entry.stand_in:
                    continue
                if value.dtype is not entry.stand_in.dtype or value.shape != entry.stand_in.shape:
                    raise NotImplementedError(
                        f"an export's state keeps its type and shape, but {place.path} gets another"
                    )
                entry.place = place
                yield entry, value

    def _new_gradients(self) -> Iterator[tuple[Entry, Tensor]]:
        """Where the step added to a gradient from before the export, and then replaced it. -0 stands for None."""
        for entry in [*self.entries.values()]:
            old, new = entry.gradient, entry.stand_in.grad if entry.gradient else None
            if old and new is not old.stand_in and _torch.version_of(old.stand_in):
                yield old, torch.full_like(old.stand_in, -0.0) if new is None else new


def require_own_memory(entries: Sequence[Entry]) -> None:
    """The folder holds each tensor by itself, so a write to one would no longer show in a view of it."""
    spans = sorted(((_span(each.constant), each) for each in entries if each.constant.numel()), key=lambda x: x[0])
    for number, ((_, end), first) in enumerate(spans):
        for (start, _), second in itertools.islice(spans, number + 1, None):
            if start >= end:
                break
            if _torch.version_of(first.stand_in) or _torch.version_of(second.stand_in):
                raise NotImplementedError(
                    f"{first.name or 'a tensor'} and {second.name or 'another tensor'} share memory, and the function "
                    "writes to it. Keep one tensor, and take its views inside the function"
                )


def _span(tensor: Tensor) -> tuple[int, int]:
    """The address of its first byte, and the one after its last."""
    extent = _aot.required_storage_length(tensor.shape, tensor.stride(), 0)
    return tensor.data_ptr(), tensor.data_ptr() + extent * tensor.itemsize


def _in_this_thread(hook: Callable[..., None]) -> Callable[..., None]:
    """PyTorch's hooks on all modules and optimizers are the whole process's."""
    thread = threading.get_ident()
    return lambda *args: hook(*args) if threading.get_ident() == thread else None
