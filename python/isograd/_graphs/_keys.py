"""Draws the key of each random operator from one of PyTorch's generators."""

import logging
import threading
from contextvars import ContextVar

import torch

from isograd import _torch
from isograd._torch._patching import hidden_from_dynamo

source: ContextVar[torch.Generator | None] = ContextVar("source", default=None)


class _Turns:
    """Notices threads that take turns at the default generator, whose keys then depend on their timing."""

    def __init__(self) -> None:
        self._last = self._before = threading.current_thread()
        self._has_warned = False

    def note_draw(self) -> None:
        thread = threading.current_thread()
        if thread is self._last or isinstance(thread, threading._DummyThread):  # Autograd's caller waits for those.
            return
        if thread is self._before and self._last.is_alive() and not self._has_warned:
            self._has_warned = True
            logging.getLogger("isograd").warning(
                "isograd: the threads %s and %s both draw from PyTorch's default generator. Unless one waits for the "
                "other, their random numbers change from run to run: give each a torch.Generator",
                *(thread.name, self._last.name),
            )
        self._before, self._last = self._last, thread


_turns = _Turns()


# By a seed and a number of draws: a CPU generator that has come that far.
_shadows: dict[tuple[int, int], torch.Generator] = {}
_MOST_SHADOWS = 64
_OFFSET_PER_KEY = 4  # A CUDA generator's offset is a multiple of this.
_KEYS_AT_ONCE = 1 << 20


def _keys(*shape: int) -> torch.Tensor:
    return torch.empty(shape, dtype=torch.int64, device="cpu")


def _fill(keys: torch.Tensor, generator: torch.Generator | None) -> torch.Tensor:
    return keys.random_(-(2**63), None, generator=generator)


def _next_shadow(generator: torch.Generator) -> torch.Generator:
    """Moves a CUDA generator on by one key, and gives the CPU generator of the same seed that will draw that key."""
    seed, drawn = generator.initial_seed(), generator.get_offset() // _OFFSET_PER_KEY
    shadow = _shadows.pop((seed, drawn), None)
    if shadow is None:
        shadow = torch.Generator().manual_seed(seed)
        for start in range(0, drawn, _KEYS_AT_ONCE):
            _fill(_keys(min(_KEYS_AT_ONCE, drawn - start)), shadow)
    generator.set_offset((drawn + 1) * _OFFSET_PER_KEY)
    _shadows[seed, drawn + 1] = shadow
    for oldest in list(_shadows)[:-_MOST_SHADOWS]:
        _shadows.pop(oldest, None)
    return shadow


def _draw_into(key: torch.Tensor) -> int:
    generator = source.get()
    if generator is None:
        _turns.note_draw()
    elif generator.device.type == "cuda":
        generator = _next_shadow(generator)
    return _fill(key, generator).item()


def draw() -> int:
    """64 bits from `source` or else PyTorch's CPU generator, which are the same on every processor."""
    with _torch.without_modes():  # Or `exact()` would take this draw for a random operator.
        return _draw_into(_keys())


_thread = threading.local()


@hidden_from_dynamo
def draw_below_modes() -> int:
    """The same where modes, autograd and `torch.func` are off, so that one tensor can serve all calls."""
    if not hasattr(_thread, "key"):
        _thread.key = _keys()
    return _draw_into(_thread.key)
