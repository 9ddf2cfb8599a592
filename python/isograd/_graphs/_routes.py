"""Has the extension run warm eager calls as Python has run the first. `python/native/routes.h` has the design.

A handler may teach only what follows from a call's signature, which `python/native/signature.h` defines.
"""

import enum
import functools
from collections.abc import Callable
from typing import Any, NamedTuple

from isograd import _locks, _native, _torch
from isograd._graphs._bridge import DTYPES_BY_NUMBER
from isograd._torch import OpOverload, _dispatcher
from isograd._torch._dispatcher import Kernel


class Policy(enum.IntEnum):
    """What becomes of a call on plain tensors."""

    LEARN = 0  # What its handler has taught.
    PASS = 1  # PyTorch runs it, as after `teach_passing`.
    DECOMPOSE = 2  # PyTorch's composite kernel runs it, under the mode.


class Entrance(NamedTuple):
    """An operator under one mode, or above autograd."""

    overload: OpOverload
    identity: int
    defaults: list[Any]  # Of each parameter, as is the next.
    are_enums: list[bool]
    result_count: int
    mode: object = None
    policy: Policy = Policy.LEARN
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


def open_under(mode: object, overload: OpOverload, policy: Policy = Policy.LEARN) -> None:
    """For good. Other namespaces' operators can be deleted and declared again, so they always go to Python."""
    name = overload.name()
    if overload.namespace != "aten" or not _torch.has_kernel(name) or not are_available():
        return
    with _locks.lock:
        kernel = _add(overload, mode=mode, policy=policy)
        if not _torch.has_kernel_for(name, "Python"):
            _dispatcher.register(overload, "Python", kernel)


def before_formula(overload: OpOverload, key_of_formula: str) -> Callable[[str], Callable[[], object]]:
    """For a composite operator that has a kernel in Python under an idle key.

    Gives a function that registers that kernel, behind its routes, for another key, and returns what undoes that.
    """
    slow, pytorchs = (_dispatcher.kernel_of(overload, key) for key in (key_of_formula, "CPU"))
    _kept.extend([slow, pytorchs])
    kernel = _add(overload, slow=slow, pytorchs=pytorchs)
    return lambda key: _dispatcher.register(overload, key, kernel)


_kept: list[Kernel] = []


def teach_passing(overload: OpOverload) -> None:
    """The current call is PyTorch's as it stands. If PyTorch fails, it gets the call again, so that must do no harm."""
    _native.teach((overload, None, [], False))


def teach_function(overload: OpOverload, function: Any, places: list[int], is_in_place: bool) -> None:
    """Call it just before `function`, which is all that the current call comes to.

    Its inputs are the overload's arguments at `places`.
    """
    _native.teach((overload, function, places, is_in_place))
