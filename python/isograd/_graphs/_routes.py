"""Has the extension run warm eager calls as Python has run the first. `python/native/routes.h` has the design.

A handler may teach only what follows from a call's signature, which `python/native/signature.h` defines.
"""

import contextlib
import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import torch

from isograd import _locks, _native, _torch
from isograd._graphs._bridge import DTYPES_BY_NUMBER
from isograd._torch import DispatchKey, OpOverload, _dispatcher
from isograd._torch._dispatcher import Kernel

# The dispatcher makes a boxed kernel of a Python function only by registering it. No tensor has this key.
_IDLE_KEY = "AutogradPrivateUse3"
# Each step of an optimizer calls these. The second takes the first's result, which is an object.
_PROFILERS_MARKS = ("profiler::_record_function_enter_new", "profiler::_record_function_exit._RecordFunction")


class Entrance(NamedTuple):
    """An operator under one mode, or above autograd."""

    overload: OpOverload
    identity: int
    defaults: list[Any]  # Of each parameter, as is the next.
    are_enums: list[bool]
    result_count: int
    mode: object = None
    always_passes: bool = False  # Every call on plain tensors is PyTorch's, with no lesson.
    is_composite: bool = False  # The operators that PyTorch's kernel calls come back to the mode.
    takes_no_tensors: bool = False  # Then its calls are plain, whatever objects they pass.
    # Above autograd: the kernel in Python, and PyTorch's.
    slow: Kernel | None = None
    pytorchs: Kernel | None = None


@functools.cache
def _interface() -> _dispatcher.Interface | None:
    found = _dispatcher.find(DTYPES_BY_NUMBER)
    if found:
        _native.connect_dispatcher(found)
    return found


def are_available() -> bool:
    with _locks.lock:
        return _interface() is not None


def _add(overload: OpOverload, **members: Any) -> int:
    schema = _torch.schema_of(overload)
    defaults = [each.default_value for each in schema.arguments]
    are_enums = [*map(_dispatcher.is_enum, schema.arguments)]
    identity = _dispatcher.identity_of(overload)
    return _native.add_operator(Entrance(overload, identity, defaults, are_enums, len(schema.returns), **members))


def open_under(mode: object, overload: OpOverload, *, always_passes: bool = False, is_composite: bool = False) -> None:
    """For good. Other namespaces' operators can be deleted and declared again, so they always go to Python."""
    name = overload.name()
    is_mark = name in _PROFILERS_MARKS and always_passes
    if not (overload.namespace == "aten" or is_mark) or not _torch.has_kernel(name) or not are_available():
        return
    with _locks.lock:
        kernel = _add(
            overload, mode=mode, always_passes=always_passes, is_composite=is_composite, takes_no_tensors=is_mark
        )
        if not _torch.has_kernel_for(name, "Python"):
            _dispatcher.register(overload, "Python", kernel)


class RoutedFormula:
    """A kernel in Python that stands for a composite operator above autograd, with routes in front of it."""

    def __init__(self, overload: OpOverload, kernel: Callable[..., Any]) -> None:
        """Keep it for good, since the extension does."""
        self._overload, self._library = overload, torch.library.Library(overload.namespace, "IMPL")
        self._library.impl(overload, kernel, _IDLE_KEY)
        self._slow, self._pytorchs = (_dispatcher.kernel_of(overload, key) for key in (_IDLE_KEY, "CPU"))
        self._kernel = _add(overload, slow=self._slow, pytorchs=self._pytorchs)

    def register(self, undo: contextlib.ExitStack, key: DispatchKey) -> None:
        undo.callback(_dispatcher.register(self._overload, key.name, self._kernel))


class Writes(NamedTuple):
    """The places of the arguments that a call writes. If there are any, it has no other results."""

    returned: list[int]  # Tensors that are its results, in ascending order.
    lists: list[int]


_NO_WRITES = Writes([], [])


def teach_passing(overload: OpOverload, writes: Writes = _NO_WRITES) -> None:
    """The current call is PyTorch's as it stands.

    If PyTorch fails, Python gets the call again, so that must do no harm. With `writes`, the caller gets the error.
    """
    _native.teach((overload, None, [], *writes))


def teach_function(overload: OpOverload, function: Any, places: list[int], writes: Writes) -> None:
    """Call it just before `function`, which is all that the current call comes to unless it fails.

    Its inputs are the overload's arguments at `places`.
    """
    _native.teach((overload, function, places, *writes))
