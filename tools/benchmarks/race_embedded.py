"""Races single operators on the C++ tape and through the C API against PyTorch's own, in CPU time on one thread.

    python tools/benchmarks/race_embedded.py bazel-bin/tools/benchmarks/embedded_operators [OPERATOR ...]

Operands are SIDE by SIDE. PyTorch is called from Python, as in race_operators.py, whose calls these are. The last
column has the C API store the results in tensors of the caller's. To the C API, several operators are one graph.
"""

import argparse
import runpy
import statistics
import subprocess
from collections.abc import Callable
from pathlib import Path

import torch
import torch.nn.functional as F

OPERATORS = runpy.run_path(str(Path(__file__).with_name("race_operators.py")))
WAYS = ("tape", "C API", "own outputs")

Call = Callable[[], object]


def pytorch_calls(n: int) -> dict[str, Call]:
    x, leaf, width = torch.randn(n, n), torch.randn(n, n, requires_grad=True), n // 4

    def slices_backward() -> object:
        product = leaf[:, :width]
        for i in range(1, 4):
            product = product * leaf[:, i * width : (i + 1) * width]
        return torch.autograd.grad(product.sum(), leaf)

    return OPERATORS["operators"](n) | {
        "three views, neg": lambda: -x.t()[1:, 0],
        "slices, backward": slices_backward,
        "linear, backward": lambda: torch.autograd.grad(F.linear(x, leaf).sum(), leaf),
    }


def answer(timer: subprocess.Popen[str]) -> str:
    assert timer.stdout
    return timer.stdout.readline().strip()


def race(name: str, call: Call, timer: subprocess.Popen[str]) -> list[float]:
    """The medians of PyTorch's seconds, and of the speed-up of each way."""
    turns = []
    for _ in range(OPERATORS["TURNS"]):
        theirs = OPERATORS["seconds"](call)
        print(name, file=timer.stdin, flush=True)
        turns.append([theirs, *(theirs / float(ours) for ours in answer(timer).split())])
    return [statistics.median(column) for column in zip(*turns, strict=True)]


def print_row(title: str, theirs: str, ratios: list[float]) -> None:
    print(f"{title:<20}{theirs:>13}" + "".join(f"{ratio:>12.2f}x" for ratio in ratios))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=Path)
    parser.add_argument("names", nargs="*", metavar="OPERATOR")
    parser.add_argument("--sides", nargs="+", type=int, default=[8, 1024], metavar="SIDE")
    options = parser.parse_args()
    torch.set_num_threads(1)
    for side in options.sides:
        command = [options.binary.resolve(), str(side)]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as timer:
            names = answer(timer).split("\t")
            if unknown := {*options.names} - {*names}:
                parser.error(f"there is no operator {min(unknown)!r}")
            calls = pytorch_calls(side)
            results = {name: race(name, calls[name], timer) for name in options.names or names}
        print(f"{f'side {side}':<20}{'PyTorch, µs':>13}" + "".join(f"{way:>13}" for way in WAYS))
        for name, (theirs, *ratios) in sorted(results.items(), key=lambda item: item[1][1]):
            print_row(name, f"{1e6 * theirs:.2f}", ratios)
        _, *columns = zip(*results.values(), strict=True)
        print_row("geometric mean", "", [statistics.geometric_mean(column) for column in columns])
        print()


if __name__ == "__main__":
    main()
