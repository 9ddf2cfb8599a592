"""Times `exact()`, the debugging aids and `isograd.optim.AdamW` in turns with their peers; fails on a missed goal."""

import argparse
import contextlib
import functools
import itertools
import math
import runpy
import statistics
import tempfile
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import isograd
import torch
from torch import nn

Turn = Callable[[], float]

WORKLOADS = Path(__file__).resolve().with_name("workloads.py")


def turn(work: Callable[[], object], scope: Callable[[], Any] = contextlib.nullcontext, calls: int = 1) -> Turn:
    # On one thread, CPU time leaves out what other programs take.
    clock = time.thread_time if torch.get_num_threads() == 1 else time.perf_counter

    def run() -> float:
        with scope():
            start = clock()
            for _ in range(calls):
                work()
            return (clock() - start) / calls

    return run


def compare(name: str, ours: Turn, peer: Turn, turns: int, goal: float = math.inf) -> bool:
    pairs = [(ours(), peer()) for _ in range(turns + 1)][1:]
    ratio = statistics.median(a / b for a, b in pairs)
    a, b = (1e6 * statistics.median(times) for times in zip(*pairs, strict=True))
    verdict = "" if goal == math.inf else f"{goal:>7.2f}{'' if ratio <= goal else '  MISSED'}"
    print(f"{name:<24}{a:>12.1f}{b:>12.1f}{ratio:>8.3f}{verdict}", flush=True)
    return ratio <= goal


def step_of(model: nn.Module, loss: Callable[[], torch.Tensor]) -> Callable[[], None]:
    parameters = list(model.parameters())

    def step() -> None:
        for parameter in parameters:
            parameter.grad = None
        loss().backward()

    return step


def workload_step(name: str, is_compiled: bool) -> Callable[[], None]:
    model, args = runpy.run_path(str(WORKLOADS))["WORKLOADS"][name]()
    forward = torch.compile(model, backend="isograd", dynamic=False) if is_compiled else model
    return step_of(model, lambda: forward(*args))


def loss_of_layer(layer: nn.Module, x: Any) -> torch.Tensor:
    output = layer(x)[0]
    return (output if isinstance(output, torch.Tensor) else output.data).square().mean()


def recurrent_step(kind: type[nn.Module], length: int, batch: int, width: int) -> Callable[[], None]:
    layer, x = kind(width, width), torch.randn(length, batch, width)
    return step_of(layer, functools.partial(loss_of_layer, layer, x))


def against_pytorch(steps: Mapping[str, Callable[[], object]]) -> bool:
    """A turn lasts about 20 ms, since the first calls after the other side's turn find the caches cold."""
    verdicts = []
    for name, step in steps.items():
        step()
        calls = max(4, round(0.02 / turn(step)()))
        verdicts.append(compare(name, turn(step, isograd.exact, calls), turn(step, calls=calls), 7))
    return all(verdicts)


def eager() -> bool:
    """Steps that are not compiled, under `exact()` against plain PyTorch."""
    steps = {name: workload_step(name, is_compiled=False) for name in runpy.run_path(str(WORKLOADS))["WORKLOADS"]}
    for kind in (nn.LSTM, nn.GRU):
        for sizes in [(32, 4, 32), (64, 16, 128), (32, 64, 512)]:
            steps[f"nn.{kind.__name__}, width {sizes[-1]}"] = recurrent_step(kind, *sizes)
    return against_pytorch(steps)


def recurrent() -> bool:
    """Other uses of small recurrent layers, under `exact()` against plain PyTorch."""
    x, steps = torch.randn(32, 4, 32), {}
    packed = nn.utils.rnn.pack_padded_sequence(x, torch.tensor([32, 27, 19, 8]))
    for kind, cell_kind in [(nn.LSTM, nn.LSTMCell), (nn.GRU, nn.GRUCell)]:
        layer, cell, name = kind(32, 32), cell_kind(32, 32), f"nn.{kind.__name__}"
        steps[name] = step_of(layer, functools.partial(loss_of_layer, layer, x))
        steps[f"{name}, no_grad"] = torch.no_grad()(functools.partial(layer, x))
        steps[f"{name}, packed"] = step_of(layer, functools.partial(loss_of_layer, layer, packed))
        steps[f"{name}Cell"] = step_of(cell, functools.partial(loss_of_cell, cell, x))
        steps[f"{name}Cell, no_grad"] = torch.no_grad()(functools.partial(loss_of_cell, cell, x))
    return against_pytorch(steps)


def loss_of_cell(cell: nn.Module, x: torch.Tensor) -> torch.Tensor:
    state: Any = None
    for row in x:
        state = cell(row, state)
    return (state[0] if isinstance(state, tuple) else state).square().mean()


def optimized_step(model: nn.Module, x: torch.Tensor, kind: Any, **options: Any) -> Callable[[], None]:
    optimizer = kind(model.parameters(), lr=1e-4, **options)

    def step() -> None:
        optimizer.zero_grad()
        model(x).square().mean().backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()

    return step


def training() -> bool:
    """Whole steps of small models, with clipping and `torch.optim`, under `exact()` against plain PyTorch."""
    policy = nn.Sequential(nn.Linear(16, 64), nn.Tanh(), nn.Linear(64, 64), nn.Tanh(), nn.Linear(64, 4))
    encoder = nn.TransformerEncoderLayer(64, 4, 128, dropout=0.0, batch_first=True)
    blocks = (each for width in (3, 8) for each in (nn.Conv2d(width, 8, 3), nn.BatchNorm2d(8), nn.ReLU()))
    cnn = nn.Sequential(*blocks, nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(8, 10))
    states, tokens, images = torch.randn(32, 16), torch.randn(4, 16, 64), torch.randn(8, 3, 16, 16)
    return against_pytorch(
        {
            "policy, Adam": optimized_step(policy, states, torch.optim.Adam),
            "policy, foreach Adam": optimized_step(policy, states, torch.optim.Adam, foreach=True),
            "policy, fused Adam": optimized_step(policy, states, torch.optim.Adam, fused=True),
            "encoder layer, AdamW": optimized_step(encoder, tokens, torch.optim.AdamW),
            "CNN, SGD": optimized_step(cnn, images, torch.optim.SGD, momentum=0.9),
        }
    )


def gpt() -> bool:
    """A compiled step under `exact()` against plain eager PyTorch, and then what `exact()` adds to it."""
    peer, step = workload_step("gpt", is_compiled=False), workload_step("gpt", is_compiled=True)
    compare("compiled GPT step", turn(step, isograd.exact), turn(peer), 11)
    return compare("the same, against itself", turn(step, isograd.exact), turn(step), 31, 1.03)


def aids() -> bool:
    """A compiled step under the digest log and under the search for NaN, against itself without them."""
    step = workload_step("gpt", is_compiled=True)
    with tempfile.TemporaryDirectory() as folder:
        files = (Path(folder, f"{number}.log") for number in itertools.count())
        logged = turn(step, lambda: isograd.log_digests(next(files)))
        verdicts = [
            compare("GPT step, digest log", logged, turn(step), 41, 1.05),
            compare("GPT step, find_nan", turn(step, isograd.find_nan), turn(step), 41, 1.05),
        ]
    return all(verdicts)


def adamw() -> bool:
    """On tensors shaped as distilgpt2's 82 million weights, against `torch.optim.AdamW(fused=True)`."""
    width = 768
    products = [(width, 3 * width), (width, width), (width, 4 * width), (4 * width, width)]
    block = [*products, *((columns,) for _, columns in products), *[(width,)] * 4]
    shapes = [(50257, width), (1024, width), *block * 6, (width,), (width,)]
    weights = [torch.rand(shape, requires_grad=True) for shape in shapes]
    for weight in weights:
        weight.grad = torch.rand_like(weight) - 0.5
    ours, peer = isograd.optim.AdamW(weights), torch.optim.AdamW(weights, fused=True)
    peer.state = ours.state
    return compare("AdamW on distilgpt2", turn(ours.step), turn(peer.step), 15, 1)


def main() -> int:
    parts = {part.__name__: part for part in (eager, recurrent, training, gpt, aids, adamw)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    names = parser.parse_args().only
    print(f"{f'threads: {torch.get_num_threads()}':<24}{'ours, µs':>12}{'peer, µs':>12}{'ratio':>8}{'goal':>7}")
    verdicts = [parts[name]() for name in names]
    return int(not all(verdicts))


if __name__ == "__main__":
    raise SystemExit(main())
