"""Holds a traced graph to the function that it came from: both run on the same inputs, from the same state.

A trace cannot see all that Python does, such as a count of steps or a branch on a size. This turns what it has
missed into an error at the export, and not into other bits on another machine.
"""

import contextlib
import dataclasses
from collections.abc import Iterator, Sequence
from typing import Any

import torch
from torch import Tensor

from isograd import _native
from isograd._export._arguments import Call
from isograd._export._surroundings import Surroundings
from isograd._export._trace import Trace
from isograd._graphs._graph import Description, Notes
from isograd._torch import _aot


class Rehearsal:
    def __init__(self, call: Call, description: Description, trace: Trace) -> None:
        self.draws = False  # Whether the graph has drawn a random key.
        self._call, self._description, self._entries, self._roots = call, description, trace.entries, trace.roots
        # Such as a tensor that only a backward function reaches.
        known = {id(entry.constant) for entry in trace.entries}
        self._others = [constant for constant in description.constants if id(constant) not in known]

    def difference(self, inputs: Sequence[Any], calls: int) -> str | None:
        """What first differs over so many calls in a row. It leaves everything as it was."""
        start = torch.get_rng_state()
        state = {id(entry.constant): _copy(entry.constant) for entry in self._entries}
        state |= {id(constant): _copy(constant.detach()) for constant in self._others}
        constants = [state[id(constant)] for constant in self._description.constants]
        graph = _native.prepare(dataclasses.replace(self._description, constants=constants, notes=Notes(False)))
        with torch.random.fork_rng(devices=[]):
            wanted = [_seen(self._call.names, graph, inputs) for _ in range(calls)]
            end = torch.get_rng_state()
        self.draws |= not torch.equal(start, end)
        with self._undone(state):
            for number, results in enumerate(wanted):
                before = Surroundings(self._roots)
                seen = _seen(self._call.names, self._call, inputs)
                if used := before.used_generators():
                    return f"it draws from {used[0]}, which is not PyTorch's generator"
                if not number and (path := self._lost_place(before)):
                    return f"it replaces what holds {path}; assign to that item, or write to it in place"
                for name, value in seen.items():
                    if results.get(name) is not None and not _has_same_bits(value, results[name]):
                        return f"{name} differs" + (f" on call {number + 1}" if number else "")
                if number and (changed := before.changed_numbers()):
                    return f"each call changes {changed[0]}, a Python number"
            for entry in self._entries:
                value = entry.place.read() if entry.place else entry.real
                if entry.is_comparable and not _has_same_bits(value, state[id(entry.constant)]):
                    return f"{entry.name or 'a tensor of the state'} differs"
            if not all(_has_same_bits(constant, state[id(constant)]) for constant in self._others):
                return "a tensor of the state differs"
            return None if torch.equal(torch.get_rng_state(), end) else "the random generator's state differs"

    def _lost_place(self, before: Surroundings) -> str | None:
        """Where the graph would go on reading a tensor that the function has dropped, with its list or tuple."""
        replaced, read = before.replaced_tensors(), {*map(id, self._description.constants)}
        fixed = [id(entry.real) for entry in self._entries if not entry.place and id(entry.constant) in read]
        return next((replaced[each] for each in fixed if each in replaced), None)

    @contextlib.contextmanager
    def _undone(self, state: dict[int, Tensor]) -> Iterator[None]:
        """A tensor of `state` that the graph has not changed serves as the copy to restore from."""
        surroundings = Surroundings(self._roots)
        saved = []
        for constant in [*(entry.constant for entry in self._entries), *self._others]:
            copy = state[id(constant)]
            saved.append((constant.data, copy if _has_same_bits(copy, constant) else constant.detach().clone()))
        try:
            with torch.random.fork_rng(devices=[]):
                yield
        finally:
            surroundings.restore()
            for constant, copy in saved:
                if not _has_same_bits(constant, copy):
                    constant.copy_(copy)
            for entry in self._entries:
                if entry.real.data_ptr() != entry.constant.data_ptr():
                    entry.real.data = entry.constant
                if entry.place:
                    entry.place.restore()
                if entry.real.is_leaf:
                    entry.real.requires_grad_(entry.requires_grad)
                    entry.real.grad = entry.gradient.real if entry.gradient else None


def _seen(names: Sequence[str], function: Any, inputs: Sequence[Any]) -> dict[str, Any]:
    """The results of a call, and its inputs afterwards."""
    copies = [
        each.detach().clone().requires_grad_(each.requires_grad) if isinstance(each, Tensor) else each
        for each in inputs
    ]
    seen = {f"output.{number}": result for number, result in enumerate(function([*copies]))}
    seen |= {f"the argument {name}": copy for name, copy in zip(names, copies, strict=True)}
    return {name: value.detach().clone() if isinstance(value, Tensor) else value for name, value in seen.items()}


def _copy(tensor: Tensor) -> Tensor:
    """With the same strides, even if they have gaps."""
    if tensor.numel() == 0:
        return tensor
    extent = _aot.required_storage_length(tensor.shape, tensor.stride(), 0)
    return tensor.as_strided([extent], [1]).clone().as_strided(tensor.shape, tensor.stride())


def _has_same_bits(a: Any, b: Any) -> bool:
    if not isinstance(a, Tensor) or not isinstance(b, Tensor):
        return repr(a) == repr(b)
    return (a.dtype, a.shape) == (b.dtype, b.shape) and torch.equal(_bytes(a), _bytes(b))


def _bytes(tensor: Tensor) -> Tensor:
    plain = tensor.detach().resolve_conj().resolve_neg().contiguous()
    flat = plain.as_strided([plain.numel()], [1])
    return flat.view(torch.int32 if flat.itemsize % 4 == 0 else torch.uint8)
