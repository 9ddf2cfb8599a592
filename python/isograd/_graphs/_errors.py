"""The Python exceptions for isograd's errors, which `base/error.h` describes."""

import re
from typing import NamedTuple

import torch


class BadIndexError(IndexError, RuntimeError):
    """An index or a dim is out of range. PyTorch raises the one class or the other for that, by the operator."""


class Fault(NamedTuple):
    """A problem in one node of a graph."""

    problem: str
    graph: str
    line: int  # Counts the graph's nodes, from 1.
    target: str


# By the numbers of `Error::Kind`. Any other kind is a RuntimeError.
_CLASSES: dict[int, type[RuntimeError]] = {1: BadIndexError, 2: NotImplementedError, 3: torch.OutOfMemoryError}


# The last is the check of a factorisation's `info`, in a compiled graph.
_FACTORISES = re.compile(r"aten\._?(cholesky|linalg_(?!vector_norm|_powsum|cross))|higher_order\.with_effects")


def with_advice(error: NotImplementedError, operator: str) -> NotImplementedError:
    """Adds what to do next, unless an inner operator has."""
    if not error.__dict__.get("isograd_advised"):
        name = ".".join(operator.split(".")[:2])
        error.args = (
            f"{error}\n  To see all that a script lacks, run it with `python -m isograd --leaks`. To leave this "
            f"operator to PyTorch, whose bits may vary, use `--allow {name}` or "
            f'`isograd.exact(allow=["{name}"])`.',
        )
        error.__dict__["isograd_advised"] = True
    return error


def make(kind: int, message: str, problem: str, graph: str, line: int, target: str) -> RuntimeError:
    """The extension calls this. `line` is 0 for an error that is in no node."""
    error = _CLASSES.get(kind, torch.linalg.LinAlgError if _FACTORISES.match(target) else RuntimeError)(message)
    if isinstance(error, NotImplementedError) and graph != "eager" and "." in target:
        error = with_advice(error, target)
    if line:
        error.__dict__["isograd_fault"] = Fault(problem, graph, line, target)
    return error


def fault_in(graph: str, error: BaseException) -> Fault | None:
    """Where the error arose, if that was in a node of the graph with this name."""
    fault: Fault | None = error.__dict__.get("isograd_fault")
    return fault if fault and fault.graph == graph else None
