"""Races single eager operators under `isograd.exact()` against PyTorch's own, in CPU time on one thread.

Operands are SIDE by SIDE. For each side it lists the operators, the slowest first, and their geometric mean.
"""

import argparse
import statistics
import time
from collections.abc import Callable

import isograd
import torch
import torch.nn.functional as F

Call = Callable[[], object]

TURNS = 3
TURN_SECONDS = 0.01
# After other work, glibc gives the next seven large results of PyTorch's own kernels fresh pages, which on a virtual
# machine can take a hundred times as long as the kernel.
WARMING_CALLS = 9


def operators(n: int) -> dict[str, Call]:
    x, y, z = (torch.randn(n, n) for _ in range(3))
    positive, row = torch.rand(n, n) + 0.01, torch.randn(n)
    rows, places, mask, flat = torch.randint(n, (n,)), torch.randint(n, (n, n)), x > 0, x.flatten()
    half, double, edges = x.bfloat16(), x.double(), row.sort().values
    image, kernel = torch.randn(1, 16, max(n // 4, 4), max(n // 4, 4)), torch.randn(16, 16, 3, 3)
    return {
        "add": lambda: x + y,
        "add_": lambda: z.add_(y),
        "add, transposed": lambda: x + y.t(),
        "scale": lambda: x * 2.5,
        "div": lambda: x / positive,
        "exp": x.exp,
        "log": positive.log,
        "tanh": x.tanh,
        "sin": x.sin,
        "gelu": lambda: F.gelu(x),
        "pow": lambda: positive**1.7,
        "remainder": lambda: x % positive,
        "clamp": lambda: x.clamp(-1, 1),
        "compare": lambda: x > y,
        "half": x.half,
        "long": x.long,
        "sum": x.sum,
        "sum of columns": lambda: x.sum(0),
        "var": x.var,
        "argmax": lambda: x.argmax(1),
        "max of columns": lambda: x.max(0),
        "softmax": lambda: x.softmax(1),
        "layer_norm": lambda: F.layer_norm(x, (n,)),
        "cross_entropy": lambda: F.cross_entropy(x, rows),
        "cumsum": lambda: x.cumsum(1),
        "cumsum, flat": lambda: flat.cumsum(0),
        "cummax": lambda: x.cummax(1),
        "logcumsumexp": lambda: x.logcumsumexp(0),
        "sort": lambda: x.sort(1),
        "topk": lambda: x.topk(5),
        "topk, flat": lambda: flat.topk(5),
        "median": x.median,
        "kthvalue": lambda: x.kthvalue(3),
        "unique": x.unique,
        "searchsorted": lambda: torch.searchsorted(edges, x),
        "index": lambda: x[rows],
        "index by a mask": lambda: x[mask],
        "write a row": lambda: z.index_copy_(0, rows[:1], y[:1]),
        "add to a row": lambda: z.index_add_(0, rows[:1], y[:1]),
        "scatter_add": lambda: x.scatter_add(1, places, y),
        "cat": lambda: torch.cat([x, y]),
        "view": lambda: x.view(-1),
        "randn": lambda: torch.randn(n, n),
        "randint": lambda: torch.randint(100, (n, n)),
        "randperm": lambda: torch.randperm(n * n),
        "multinomial": lambda: torch.multinomial(positive, 1),
        "poisson": lambda: torch.poisson(positive),
        "dropout": lambda: F.dropout(x, 0.1),
        "arange": lambda: torch.arange(float(n * n)),
        "bilinear": lambda: F.interpolate(image, scale_factor=2, mode="bilinear"),
        "antialias": lambda: F.interpolate(image, scale_factor=0.5, mode="bilinear", antialias=True),
        "max_pool": lambda: F.max_pool2d(image, 2),
        "conv": lambda: F.conv2d(image, kernel, padding=1),
        "batch_norm": lambda: F.batch_norm(image, None, None, training=True),
        "mm": lambda: x @ y,
        "mm, f64": lambda: double @ double,
        "mv": lambda: x @ row,
        "linear, one row": lambda: F.linear(row[None], x),
        "linear, one row of bf16": lambda: F.linear(half[:1], half),
        "dot": lambda: flat @ flat,
        "outer": lambda: torch.outer(row, row),
    }


def seconds(call: Call) -> float:
    """Of one warm call. The clock is read only between ever longer runs of calls."""
    for _ in range(WARMING_CALLS):
        call()
    count, start = 0, time.process_time()
    while (elapsed := time.process_time() - start) < TURN_SECONDS:
        for _ in range(count + 1):
            call()
        count += count + 1
    return elapsed / count


def race(call: Call) -> tuple[float, float, float]:
    """The medians of the speed-up, of PyTorch's seconds and of isograd's."""
    turns = []
    for _ in range(TURNS):
        theirs = seconds(call)
        with isograd.exact():
            ours = seconds(call)
        turns.append((theirs / ours, theirs, ours))
    ratio, theirs, ours = map(statistics.median, zip(*turns, strict=True))
    return ratio, theirs, ours


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="OPERATOR")
    parser.add_argument("--sides", nargs="+", type=int, default=[8, 1024], metavar="SIDE")
    options = parser.parse_args()
    if unknown := {*options.names} - operators(4).keys():
        parser.error(f"there is no operator {min(unknown)!r}")
    torch.set_num_threads(1)
    for side in options.sides:
        calls = operators(side)
        results = {name: race(calls[name]) for name in options.names or calls}
        print(f"{f'side {side}':<26}{'PyTorch, µs':>13}{'exact(), µs':>13}{'speed-up':>10}")
        for name, (ratio, theirs, ours) in sorted(results.items(), key=lambda item: item[1]):
            print(f"{name:<26}{1e6 * theirs:>13.2f}{1e6 * ours:>13.2f}{ratio:>9.2f}x")
        ratios = [ratio for ratio, *_ in results.values()]
        print(f"side {side}: geometric mean {statistics.geometric_mean(ratios):.2f}x, worst {min(ratios):.2f}x\n")


if __name__ == "__main__":
    main()
