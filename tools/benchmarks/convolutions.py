"""Time the three passes of ResNet's convolutions on isograd and on oneDNN, in turns.

Both take and give the same tensors, in PyTorch's usual layout and then with the channels last. A figure above 1 means
that isograd is faster.
"""

import argparse
import statistics
import time
from collections.abc import Callable, Iterator
from typing import Any

import isograd
import torch

# Channels in and out, the image's side, the kernel's side and the stride.
LAYERS = [
    (3, 64, 224, 7, 2),
    (64, 64, 56, 3, 1),
    (64, 128, 56, 3, 2),
    (64, 128, 56, 1, 2),
    (128, 128, 28, 3, 1),
    (128, 256, 28, 3, 2),
    (256, 256, 14, 3, 1),
    (256, 512, 14, 3, 2),
    (512, 512, 7, 3, 1),
]
TURNS = 31

Call = Callable[[], Any]


def passes(batch: int, layer: tuple[int, ...], layout: torch.memory_format) -> Iterator[Call]:
    inputs, outputs, side, kernel, stride = layer
    x = torch.randn(batch, inputs, side, side).contiguous(memory_format=layout)
    weight = torch.randn(outputs, inputs, kernel, kernel).contiguous(memory_format=layout)
    geometry = ([stride] * 2, [kernel // 2] * 2, [1, 1], False, [0, 0], 1)
    grad = torch.ops.aten.convolution(x, weight, None, *geometry)
    yield lambda: torch.ops.aten.convolution(x, weight, None, *geometry)
    yield lambda: torch.ops.aten.convolution_backward(grad, x, weight, None, *geometry, [True, False, False])
    yield lambda: torch.ops.aten.convolution_backward(grad, x, weight, None, *geometry, [False, True, False])


def seconds(call: Call) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def speedup(call: Call) -> float:
    ratios = []
    for _ in range(TURNS):
        theirs = seconds(call)
        with isograd.exact():
            ratios.append(theirs / seconds(call))
    return statistics.median(ratios)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--batch", type=int, default=8)
    batch = parser.parse_args().batch
    for layout in (torch.contiguous_format, torch.channels_last):
        print(f"{layout!s:<32}{'forward':>9}{'input':>9}{'weight':>9}")
        rows = []
        for layer in LAYERS:
            rows.append([speedup(call) for call in passes(batch, layer, layout)])
            name = "{} to {}, {}^2, kernel {}/{}".format(*layer)
            print(f"{name:<32}", *(f"{ratio:>8.2f}" for ratio in rows[-1]), flush=True)
        means = map(statistics.geometric_mean, zip(*rows, strict=True))
        print(f"{'geometric mean':<32}", *(f"{ratio:>8.2f}" for ratio in means))


if __name__ == "__main__":
    main()
