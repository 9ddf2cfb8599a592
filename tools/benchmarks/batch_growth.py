"""How the time and the memory of a training step grow when its batch is ten times as large."""

import multiprocessing
import statistics
import time

import torch
from race import forget_peak, peak_megabytes, torch_step
from workloads import WORKLOADS

BATCHED = ("gpt", "resnet")
STEPS = 5


def measure(name: str, copies: int) -> tuple[float, float]:
    """The seconds of a step, and the megabytes that it needs beyond a process that has run a step on one example."""
    model, args = WORKLOADS[name]()
    torch_step("isograd", model, tuple(arg[:1] for arg in args))[0]()
    forget_peak()
    before = peak_megabytes()
    step, _ = torch_step("isograd", model, tuple(torch.cat([arg] * copies) for arg in args))
    times = []
    for _ in range(STEPS + 1):
        start = time.perf_counter()
        step()
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:]), peak_megabytes() - before


def main() -> None:
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for name in BATCHED:
            (time_1, memory_1), (time_10, memory_10) = (pool.apply(measure, (name, copies)) for copies in (1, 10))
            print(f"{name}: time grows {time_10 / time_1:.1f}x, memory from {memory_1:.0f} to {memory_10:.0f} MB")


if __name__ == "__main__":
    main()
