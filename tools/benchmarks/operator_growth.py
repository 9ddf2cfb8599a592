"""How the time and the memory of each eager operator grow at ten times the elements, beside PyTorch's, on one thread.

Choose a side whose operands already miss the last cache. Otherwise the growth is mostly that of leaving it. Memory is
the peak of one call beyond its operands, in a process that has made no large call before.
"""

import argparse
import contextlib
import math
import multiprocessing
import time
from multiprocessing.connection import Connection
from typing import NamedTuple

import isograd
import torch
from race import forget_peak, peak_megabytes
from race_operators import Call, operators

GROWTH = 10
CUBIC = ("mm", "mm, f64")
WARMING_SIDE = 64
MOST_CALLS = 10
ENOUGH_SECONDS = 1.0


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def measure(small: Call, call: Call, is_exact: bool, pipe: Connection) -> None:
    torch.set_num_threads(1)  # LLVM's OpenMP forgets it at a fork.
    with isograd.exact() if is_exact else contextlib.nullcontext():
        small()
        forget_peak()
        before = peak_megabytes()
        call()
        megabytes = peak_megabytes() - before
        times: list[float] = []
        while len(times) < MOST_CALLS and sum(times) < ENOUGH_SECONDS:
            start = time.process_time()
            call()
            times.append(time.process_time() - start)
    pipe.send(Cost(min(times), megabytes))


def cost(small: Call, call: Call, is_exact: bool) -> Cost:
    """A forked child shares the operands, and has no idle memory of earlier calls to use."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=measure, args=(small, call, is_exact, sender))
    child.start()
    sender.close()
    result = receiver.recv()
    child.join()
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="OPERATOR")
    parser.add_argument("--side", type=int, default=3600)
    options = parser.parse_args()
    torch.set_num_threads(1)
    small = operators(WARMING_SIDE)
    if unknown := {*options.names} - small.keys():
        parser.error(f"there is no operator {min(unknown)!r}")
    with isograd.exact():
        small["add"]()  # The children then have nothing to import.
    sizes = [operators(side) for side in (options.side, round(options.side * math.sqrt(GROWTH)))]
    print(f"{'':<26}{'PyTorch':>30}{'exact()':>30}\n{'':<26}" + f"{'ms':>10}{'growth':>10}{'MB':>10}" * 2)
    for name in options.names or [name for name in small if name not in CUBIC]:
        print(f"{name:<26}", end="")
        for is_exact in (False, True):
            first, grown = (cost(small[name], calls[name], is_exact) for calls in sizes)
            print(f"{1e3 * grown.seconds:>10.1f}{grown.seconds / first.seconds:>9.1f}x{grown.megabytes:>10.1f}", end="")
        print(flush=True)


if __name__ == "__main__":
    main()
