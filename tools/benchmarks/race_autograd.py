"""Time the tape's backward passes, eager and compiled, against PyTorch's eager engine.

    python tools/benchmarks/race_autograd.py bazel-bin/tools/benchmarks/autograd [--threads N]

Needs PyTorch. On one thread it counts processor time. It exits with 1 if a goal is missed.
"""

import argparse
import runpy
import statistics
import subprocess
import sys
import time
from pathlib import Path

import torch
import torch.nn.functional as F
from torch import Tensor, nn

WORKLOADS = runpy.run_path(str(Path(__file__).with_name("workloads.py")))
REST_SECONDS = 0.25  # Lets PyTorch's spinning threads go to sleep.


class Transformer(nn.Module):
    """The model of examples/transformer.cc, at the sizes of autograd.cc."""

    def __init__(self) -> None:
        super().__init__()
        self.gpt = WORKLOADS["Gpt"](4096, 256, 4, 2)
        self.positions = nn.Parameter(0.02 * torch.randn(128, 256))

    def forward(self, tokens: Tensor, target: Tensor) -> Tensor:
        x = self.gpt.norm(self.gpt.blocks(self.gpt.embed(tokens) + self.positions))
        return F.cross_entropy(F.linear(x, self.gpt.embed.weight).flatten(0, 1), target.flatten())


def pytorch_milliseconds(model: nn.Module, args: list[Tensor], repeats: int) -> float:
    now = time.process_time if torch.get_num_threads() == 1 else time.perf_counter
    times = []
    for _ in range(2 + repeats):
        model.zero_grad()
        loss = model(*args)
        start = now()
        loss.backward()
        times.append(now() - start)
        del loss
    time.sleep(REST_SECONDS)
    return 1e3 * statistics.median(times[2:])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--threads", type=int, default=torch.get_num_threads())
    parser.add_argument("--turns", type=int, default=3, help="how often the contenders take turns")
    options = parser.parse_args()
    torch.set_num_threads(options.threads)

    def measure(name: str, engine: str = "compiled") -> float:
        return float(subprocess.check_output([options.binary.resolve(), name, engine, str(options.threads)]))

    races = {
        "rollout": (WORKLOADS["Rollout"](1024, 256), [torch.randn(1024)], 40, 3),
        "transformer": (Transformer(), [torch.randint(4096, (8, 128)) for _ in range(2)], 7, 1),
    }
    goals = []
    print(f"One backward pass in ms; threads: {options.threads}; PyTorch {torch.__version__}")
    print(f"{'':12}{'PyTorch':>10}{'eager':>10}{'compiled':>10}")
    for name, (model, args, repeats, gain) in races.items():
        turns = [
            (pytorch_milliseconds(model, args, repeats), measure(name, "eager"), measure(name))
            for _ in range(options.turns)
        ]
        peer, eager, compiled = (statistics.median(times) for times in zip(*turns, strict=True))
        print(f"{name:12}{peer:10.2f}{eager:10.2f}{compiled:10.2f}", flush=True)
        goals.append((eager <= peer, f"{name}: the eager engine is {peer / eager:.2f}x PyTorch's (goal 1)"))
        goals.append((compiled * gain <= eager, f"{name}: compiled is {eager / compiled:.2f}x eager (goal {gain})"))
    hit, deep, growth = measure("hit"), measure("deep"), measure("memory")
    goals.append((hit < 1, f"a cache hit takes {hit:.2f} µs a node (goal under 1)"))
    goals.append((True, f"a tape of 100,000 nodes is recorded, captured, run and freed in {deep:.1f} s"))
    goals.append((True, f"a new shape costs a small transformer under compile() {measure('shape'):.1f} ms"))
    goals.append((growth < 256, f"memory grows by {growth:.0f} KiB from step 500 to step 10,000 (goal under 256)"))
    for is_met, text in goals:
        print("met:   " if is_met else "MISSED:", text)
    return int(not all(is_met for is_met, _ in goals))


if __name__ == "__main__":
    sys.exit(main())
