"""How the time and the memory of a training step grow when its batch is ten times as large."""

import multiprocessing
import statistics
import timeit
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor

import torch
from race import forget_peak, peak_megabytes, torch_step
from workloads import WORKLOADS

BATCHED = ("gpt", "resnet")
GROWTH = 10
STEPS = 5
TURNS = 15


def repeated(args: tuple[torch.Tensor, ...], copies: int) -> tuple[torch.Tensor, ...]:
    return tuple(torch.cat([arg] * copies) for arg in args)


def time_growth(name: str) -> float:
    """The two sizes take turns, so that both meet the same load. A turn's first step only warms the caches."""
    model, args = WORKLOADS[name]()
    steps = [torch_step("isograd", model, repeated(args, copies))[0] for copies in (1, GROWTH)]
    turns = [[statistics.median(timeit.repeat(step, number=1, repeat=4)[1:]) for step in steps] for _ in range(TURNS)]
    return statistics.median(large / small for small, large in turns)


def megabytes(name: str, copies: int) -> float:
    """What a step needs beyond a process that has run a step on one example."""
    model, args = WORKLOADS[name]()
    torch_step("isograd", model, tuple(arg[:1] for arg in args))[0]()
    forget_peak()
    before = peak_megabytes()
    step, _ = torch_step("isograd", model, repeated(args, copies))
    for _ in range(STEPS):
        step()
    return peak_megabytes() - before


def in_new_process(measure: Callable[..., float], *args: object) -> float:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as executor:
        return executor.submit(measure, *args).result()


def main() -> None:
    for name in BATCHED:
        small, large = (in_new_process(megabytes, name, copies) for copies in (1, GROWTH))
        print(f"{name}: time grows {in_new_process(time_growth, name):.1f}x, memory from {small:.0f} to {large:.0f} MB")


if __name__ == "__main__":
    main()
