"""Looks PyTorch's private names up, and replaces functions for a while."""

import contextlib
import functools
import pkgutil
from collections.abc import Callable
from typing import Any, TypeVar

import torch

_Function = TypeVar("_Function", bound=Callable[..., Any])


def find(path: str) -> Any:
    """Takes "MODULE:ATTRIBUTE.ATTRIBUTE", and imports the module."""
    try:
        return pkgutil.resolve_name(path)
    except (ImportError, AttributeError) as error:
        raise ImportError(
            f"isograd needs {path.replace(':', '.')}, which PyTorch {torch.__version__} does not have. "
            "Install a newer isograd, or a release of PyTorch that this one supports."
        ) from error


_set_strategy = find("torch._C._dynamo.eval_frame:set_code_exec_strategy")
_Strategy = find("torch._C._dynamo.eval_frame:_FrameExecStrategy")
_SKIP = find("torch._C._dynamo.eval_frame:_FrameAction.SKIP")
_DEFAULT = find("torch._C._dynamo.eval_frame:_FrameAction.DEFAULT")


def hidden_from_dynamo(function: _Function) -> _Function:
    """As `torch.compiler.disable`, which would slow every call and take seconds to import."""
    _set_strategy(function.__code__, _Strategy(_SKIP, _SKIP))
    function.__dict__["_torchdynamo_disable"] = True
    return function


def called_while_tracing(function: _Function) -> _Function:
    """As `torch.compiler.assume_constant_result`, which would take seconds to import."""
    function.__dict__["_dynamo_marked_constant"] = True
    return function


def hide_from_dynamo(undo: contextlib.ExitStack, function: Callable[..., Any]) -> None:
    """Dynamo compiles neither the function nor what it calls, until `undo` closes."""
    undo.callback(_set_strategy, function.__code__, _Strategy(_DEFAULT, _DEFAULT))
    _set_strategy(function.__code__, _Strategy(_SKIP, _SKIP))


def replace(undo: contextlib.ExitStack, owner: object, name: str, value: object) -> None:
    undo.callback(setattr, owner, name, getattr(owner, name))
    setattr(owner, name, value)


def wrap(undo: contextlib.ExitStack, owner: object, name: str, wrapper: Callable[..., Any]) -> None:
    """Replaces a function or a method by `wrapper`, whose first argument is the original."""
    original = getattr(owner, name)

    @hidden_from_dynamo
    @functools.wraps(original)
    def wrapped(*args: Any, **kwargs: Any) -> Any:
        return wrapper(original, *args, **kwargs)

    replace(undo, owner, name, wrapped)


class Patch:
    """A private name that isograd rebinds. Its module is imported when that first happens."""

    def __init__(self, path: str) -> None:
        self._path = path

    def replace(self, undo: contextlib.ExitStack, value: object) -> None:
        replace(undo, *self._place(), value)

    def wrap(self, undo: contextlib.ExitStack, wrapper: Callable[..., Any]) -> None:
        wrap(undo, *self._place(), wrapper)

    def original(self) -> Any:
        return find(self._path)

    def _place(self) -> tuple[object, str]:
        self.original()
        module, _, attributes = self._path.partition(":")
        owner, _, name = attributes.rpartition(".")
        return find(f"{module}:{owner}"), name
