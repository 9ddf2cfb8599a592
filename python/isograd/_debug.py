"""The switches of the debugging aids, whose work is done in runtime/debug/."""

import contextlib
import fcntl
import itertools
import multiprocessing
import operator
import os
import pickle
import re
import warnings
from collections.abc import Callable, Container, Iterator
from typing import Any, NamedTuple, TypeVar

import torch
from torch.optim.optimizer import register_optimizer_step_post_hook

from isograd import _native, _torch
from isograd._graphs._graph import Notes
from isograd._locks import SharedScope, lock
from isograd._modes._mode import source_line
from isograd._torch._patching import hidden_from_dynamo

_Path = str | os.PathLike[str]
_Switch = TypeVar("_Switch")

SUMMARY = "summary"  # The call in which `average_gradients` logs a whole tensor. `isograd diff` knows this name.

_MAX_CALLS = 1000
_MAX_SIZE = "4G"
_STREAMS = {"/dev/stdout": 1, "/dev/stderr": 2}


def _process_name(is_forked: bool) -> str:
    """Such as "rank1" or "rank1.worker0". It is empty for a run's only process."""
    names = []
    if torch.distributed.is_available() and torch.distributed.is_initialized():
        names += [f"rank{torch.distributed.get_rank()}"] if torch.distributed.get_world_size() > 1 else []
    elif os.environ.get("WORLD_SIZE", "1") != "1" and os.environ.get("RANK", "").isdecimal():
        names.append(f"rank{os.environ['RANK']}")
    if worker := torch.utils.data.get_worker_info():
        names.append(f"worker{worker.id}")
    elif is_forked:
        names.append("forked")
    elif not names and (name := multiprocessing.current_process().name) != "MainProcess":
        names.append(re.sub(r"\W+", "_", name))
    return ".".join(names)


def _claim(file: str) -> int | None:
    """A descriptor for appending, unless the file holds something or another run has it open."""
    os.makedirs(os.path.dirname(file), exist_ok=True)
    descriptor = os.open(file, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o666)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        is_taken = isinstance(error, BlockingIOError)  # Some file systems have no locks.
    else:
        is_taken = False
    if is_taken or os.fstat(descriptor).st_size:
        os.close(descriptor)
        return None
    return descriptor


def _open_log(path: str, process: str) -> tuple[int, str]:
    if path in _STREAMS:
        return os.dup(_STREAMS[path]), path
    if os.path.exists(path) and not os.path.isfile(path):
        return os.open(path, os.O_WRONLY), path
    return _open_free(path, process, "")


def _open_free(path: str, process: str, file_in_it: str) -> tuple[int, str]:
    """Claims the first of PATH, PATH.1, PATH.2 and so on that is free, or `file_in_it` in a folder of that name."""
    name = wanted = f"{path}.{process}" if process else path
    numbers = itertools.count(1)
    while (descriptor := _claim(os.path.join(name, file_in_it) if file_in_it else name)) is None:
        name = f"{wanted}.{next(numbers)}"
    # A loader starts new workers in each epoch.
    if name != wanted and "worker" not in process:
        warnings.warn(f"isograd: {wanted} is taken, so this run writes {name}", stacklevel=1)
    return descriptor, name


class _Output:
    """A log or a recording. Each process opens its own."""

    def __init__(self, make: Callable[[str], object], settings: list[Any], steps: Container[int] | None = None) -> None:
        """`make` takes the name of the process, and gives the native aid. `settings` makes another such output."""
        self.settings = settings
        self.steps = steps
        self._make = make
        self._first_process = os.getpid()
        self._opened: dict[int, tuple[object, str]] = {}

    def open(self) -> tuple[object, str]:
        """The native aid, and the name of this process."""
        if (process := os.getpid()) not in self._opened:
            with lock:
                if process not in self._opened:
                    name = _process_name(process != self._first_process)
                    self._opened[process] = self._make(name), name
        return self._opened[process]


def _absolute(path: _Path) -> str:
    if not os.fspath(path):
        raise ValueError("the path is empty")
    return os.path.abspath(path)


def _log(file: _Path) -> _Output:
    file = _absolute(file)

    def make(process: str) -> object:
        descriptor, name = _open_log(file, process)
        return _native.open_log((descriptor, os.fsencode(name)))

    return _Output(make, [file])


def _recording(folder: _Path, steps: Container[int] | None, max_calls: int, max_size: int | str) -> _Output:
    folder = _absolute(folder)
    if steps is not None and (isinstance(steps, str) or not isinstance(steps, Container)):
        raise TypeError(f"steps is a range, a list or a set of numbers, not {steps!r}")
    if not 0 < operator.index(max_calls) < 2**63:
        raise ValueError(f"a recording cannot be limited to {max_calls} calls")
    try:
        max_bytes = _native.parse_size(str(max_size))
    except RuntimeError as error:
        raise ValueError(str(error)) from None

    def make(process: str) -> object:
        descriptor, name = _open_free(folder, process, "digests.log")
        return _native.open_recording((descriptor, os.fsencode(name), max_calls, max_bytes))

    return _Output(make, [folder, steps, max_calls, max_size], steps)


class _Steps:
    """Counts the optimizers' steps. Where several take turns, a round of them is one step."""

    def __init__(self) -> None:
        self.start(0)

    def start(self, number: int) -> None:
        self._number = number
        self._round: set[int] = set()
        self.uncounted: object = None  # An optimizer that has taken a step.

    @hidden_from_dynamo
    def current(self) -> int:
        if (optimizer := self.uncounted) is not None:
            if not self._round or id(optimizer) in self._round:
                self.start(self._number + 1)
            self._round.add(id(optimizer))
            self.uncounted = None
        return self._number


class _Aids(NamedTuple):
    log: object
    recording: object
    finds_nan: bool
    step: int
    process: str
    origin: str


# Of each kind, the innermost switch counts.
_logs: list[_Output] = []
_recordings: list[_Output] = []
_searches: list[bool] = []
_steps = _Steps()
_from_environment = contextlib.ExitStack()


@hidden_from_dynamo
def _choose_aids(notes: Notes) -> _Aids | None:
    # A tracer computes constants, and a resumed run traces at other steps.
    if not notes.is_watched or _torch.current_trace():
        return None
    log = recording = None
    process, step = "", _steps.current()
    for output in _logs[-1:]:
        log, process = output.open()
    if notes.operator == SUMMARY:
        return _Aids(log, None, False, step, process, "")
    for output in _recordings[-1:]:
        if output.steps is None or step in output.steps:
            recording, process = output.open()
    if not (log or recording or _searches):
        return None
    # A file's name need not be Unicode.
    origin = f"File: {source_line()}".encode(errors="replace").decode() if notes.operator else ""
    return _Aids(log, recording, bool(_searches), step, process, origin)


def is_any_on() -> bool:
    return bool(_logs or _recordings or _searches)


def is_logging() -> bool:
    return bool(_logs)


def _count_step(optimizer: object, *_: object) -> None:
    # Dynamo traces a plain store with no graph break and no guard on the count.
    _steps.uncounted = optimizer
    if not torch.compiler.is_dynamo_compiling():
        _steps.current()


@SharedScope
def _watching(undo: contextlib.ExitStack) -> None:
    undo.callback(_steps.start, 0)
    undo.callback(register_optimizer_step_post_hook(_count_step).remove)
    undo.callback(_native.set_aids, None)
    _native.set_aids(_choose_aids)


@contextlib.contextmanager
def _turned_on(switches: list[_Switch], switch: _Switch) -> Iterator[None]:
    with _watching:
        switches.append(switch)
        try:
            yield
        finally:
            switches.remove(switch)


@contextlib.contextmanager
@hidden_from_dynamo
def log_digests(file: _Path) -> Iterator[None]:
    """Writes a line for each graph or operator that isograd runs in this process, for `isograd diff` to compare."""
    output = _log(file)
    output.open()
    with _turned_on(_logs, output):
        yield


@contextlib.contextmanager
@hidden_from_dynamo
def record(
    folder: _Path, *, steps: Container[int] | None = None, max_calls: int = _MAX_CALLS, max_size: int | str = _MAX_SIZE
) -> Iterator[None]:
    """Saves each graph or operator that isograd runs in `steps` as a folder, which `isograd run` runs again.

    It stops with a warning after `max_calls`, or before it would pass `max_size`: bytes, or text such as "16G".
    """
    output = _recording(folder, steps, max_calls, max_size)
    output.open()
    with _turned_on(_recordings, output):
        yield


@contextlib.contextmanager
@hidden_from_dynamo
def find_nan() -> Iterator[None]:
    """Raises `FloatingPointError` when a NaN or a computed infinity reaches a result, and names where it began."""
    with _turned_on(_searches, True):
        yield


@hidden_from_dynamo
def set_step(number: int) -> None:
    """Numbers the step that begins now, in logs and recordings. Each step of an optimizer adds one."""
    if not 0 <= operator.index(number) < 2**62:
        raise ValueError(f"a step cannot have the number {number}")
    _steps.start(operator.index(number))


def switches_for_children() -> str:
    """The innermost switch of each kind as text, for a new process to pass to `turn_on_switches`."""
    if not is_any_on():
        return ""
    logs, recordings = ([output.settings for output in outputs[-1:]] for outputs in (_logs, _recordings))
    return pickle.dumps((logs, recordings, bool(_searches)), protocol=4).hex()


def turn_on_switches(text: str) -> None:
    """For the rest of this process, unless its own environment has turned them on."""
    logs, recordings, finds_nan = pickle.loads(bytes.fromhex(text)) if text else ([], [], False)
    for settings in [] if _logs else logs:
        _from_environment.enter_context(_turned_on(_logs, _log(*settings)))
    for settings in [] if _recordings else recordings:
        _from_environment.enter_context(_turned_on(_recordings, _recording(*settings)))
    if finds_nan:
        _from_environment.enter_context(_turned_on(_searches, True))


def _setting(name: str, pattern: str, example: str) -> str:
    value = os.environ.get(name, "").strip()
    if value and not re.fullmatch(pattern, value):
        raise ValueError(f"{name} is {value!r}, and must be such as {example}")
    return value


def _read_environment() -> None:
    """Files are opened by the first call, when the process knows its rank."""
    if file := os.environ.get("ISOGRAD_LOG_DIGESTS"):
        _from_environment.enter_context(_turned_on(_logs, _log(file)))
    if folder := os.environ.get("ISOGRAD_RECORD"):
        first, _, last = _setting("ISOGRAD_RECORD_STEPS", r"\d+(-\d+)?", "50 or 48-50").partition("-")
        steps = range(int(first), int(last or first) + 1) if first else None
        if steps is not None and not steps:
            raise ValueError("ISOGRAD_RECORD_STEPS ends before it begins")
        max_calls = int(_setting("ISOGRAD_RECORD_MAX_CALLS", r"\d+", "1000") or _MAX_CALLS)
        max_size = os.environ.get("ISOGRAD_RECORD_MAX_SIZE") or _MAX_SIZE
        _from_environment.enter_context(_turned_on(_recordings, _recording(folder, steps, max_calls, max_size)))
    if _setting("ISOGRAD_FIND_NAN", "[01]", "1 or 0") == "1":
        _from_environment.enter_context(_turned_on(_searches, True))


_read_environment()
