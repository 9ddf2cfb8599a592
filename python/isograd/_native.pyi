from collections.abc import Callable
from typing import Any

from isograd._graphs._graph import Description, Notes
from isograd._graphs._routes import Entrance
from isograd._torch._dispatcher import Interface

def prepare(description: Description, /) -> Callable[[list[Any]], list[Any]]:
    """The graph as a function that empties its list of inputs. It compiles when it meets new sizes."""

def is_supported(target: str, /) -> bool:
    """Whether isograd lowers a target such as "aten.add.Tensor", for some arguments at least."""

def compile_count(function: Callable[[list[Any]], list[Any]], /) -> int:
    """How many programs a function of `prepare`'s has compiled so far."""

def emulate_gpu(is_on: bool, /) -> None:
    """For tests: CPU tensors then go to the CUDA back end's emulator, which needs a C compiler."""

def connect_dispatcher(interface: Interface, /) -> None:
    """It must come before `add_operator`."""

def add_operator(entrance: Entrance, /) -> int:
    """Gives the address of the boxed kernel to register for the operator."""

def teach(arguments: tuple[Any, Callable[[list[Any]], list[Any]] | None, list[int], list[int], list[int]], /) -> None:
    """Takes an overload, its function or None for PyTorch's kernel, the inputs' places, and the members of `Writes`.

    It does nothing unless the extension has sent this call of the overload to Python. If that was because the function
    failed, it raises that error.
    """

def overlaps(arguments: tuple[tuple[Any, ...], list[int], int], /) -> bool:
    """Takes values, the places of some, and a device. Whether one of those spans memory that another tensor does."""

def set_aids(choose: Callable[[Notes], tuple[Any, ...] | None] | None, /) -> None:
    """Before each call, `choose` gives the debugging aids that are on. With None, calls pay nothing for them."""

def parse_size(text: str, /) -> int:
    """The bytes in "1000000" or "16G"."""

def open_log(arguments: tuple[int, bytes], /) -> object:
    """Takes a descriptor, which it closes in the end, and the file's name."""

def open_recording(arguments: tuple[int, bytes, int, int], /) -> object:
    """Takes the descriptor of its log, the folder, and the limits on calls and bytes."""

def write_export(
    arguments: tuple[bytes, Description, list[str], list[tuple[str, Any]], list[tuple[str, int]]], /
) -> None:
    """Takes the folder, the graph, the key of each input and constant, the state, and the example's size by symbol."""
