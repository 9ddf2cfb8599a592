"""Trains a GPT on the first GPU: for its digest, or for its speed.

"digest" trains a small one under `exact()` in several ways, and fails unless the CPU ends with the same bits.
"speed" times whole steps of GPT-2 against Inductor without TF32, and integer products against its bf16.
Both compile one block for all, and the head.
"""

import argparse
import functools
import hashlib
import statistics
import time
import traceback
from collections.abc import Callable
from typing import NamedTuple

import isograd
import torch
import torch.nn.functional as F
from isograd import _native
from torch import Tensor, nn


class Sizes(NamedTuple):
    layers: int
    width: int
    vocabulary: int
    batch: int
    length: int


GPT2 = Sizes(12, 768, 50257, 8, 1024)
SMALL = Sizes(2, 128, 300, 4, 48)
TINY = Sizes(1, 128, 30, 2, 8)
HEAD_WIDTH = 64


class Block(nn.Module):
    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.dropout = dropout
        self.qkv = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width))
        self.mix = nn.Sequential(nn.Linear(width, width), nn.Dropout(dropout))
        self.mlp = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 4 * width), nn.GELU("tanh"), nn.Linear(4 * width, width)
        )

    def forward(self, x: Tensor) -> Tensor:
        q, k, v = self.qkv(x).unflatten(-1, (3, -1, HEAD_WIDTH)).permute(2, 0, 3, 1, 4)
        attended = F.scaled_dot_product_attention(q, k, v, dropout_p=self.dropout, is_causal=True)
        x = x + self.mix(attended.transpose(1, 2).flatten(2))
        return x + self.mlp(x)


class Head(nn.Module):
    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.logits = nn.Sequential(nn.LayerNorm(sizes.width), nn.Linear(sizes.width, sizes.vocabulary, bias=False))

    def forward(self, x: Tensor, labels: Tensor) -> Tensor:
        return F.cross_entropy(self.logits(x).flatten(0, 1), labels.flatten())


class Gpt(nn.Module):
    def __init__(self, sizes: Sizes, dropout: float, backend: str | None) -> None:
        super().__init__()
        self.sizes = sizes
        self.tokens = nn.Embedding(sizes.vocabulary, sizes.width)
        self.places = nn.Parameter(torch.randn(sizes.length, sizes.width))
        self.blocks = nn.Sequential(*(Block(sizes.width, dropout) for _ in range(sizes.layers)))
        self.head = Head(sizes)
        for part in [*self.blocks, self.head] if backend else []:
            part.compile(backend=backend, dynamic=False, fullgraph=True)

    def forward(self, tokens: Tensor) -> Tensor:
        return self.head(self.blocks(self.tokens(tokens) + self.places), tokens.roll(-1, 1))


def stepper(model: Gpt, optimizer: torch.optim.Optimizer, is_bf16: bool) -> Callable[[], float]:
    """A step gives its loss, and so waits for the device."""
    sizes, device = model.sizes, model.places.device

    def step() -> float:
        tokens = torch.randint(sizes.vocabulary, (sizes.batch, sizes.length), device=device)
        with torch.autocast(device.type, torch.bfloat16, enabled=is_bf16):
            loss = model(tokens)
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()
        return loss.item()

    return step


def digest(way: str, device: str, sizes: Sizes, steps: int) -> str:
    torch.compiler.reset()
    with isograd.exact():
        torch.manual_seed(0)
        with torch.device(device):
            model = Gpt(sizes, 0.1, None if way == "eager f32" else "isograd")
        if way.endswith("bits"):
            isograd.convert_to_integer_products(model, 8)
        step = stepper(model, torch.optim.AdamW(model.parameters(), lr=0.003), way.endswith("bf16"))
        losses = torch.tensor([step() for _ in range(steps)])
    values = torch.cat([losses, *(each.detach().cpu().flatten() for each in model.parameters())])
    return hashlib.sha256(bytes(values.view(torch.uint8).tolist())).hexdigest()[:16]


def compare_digests(way: str, is_emulated: bool) -> bool:
    run = (TINY, 2) if is_emulated else (SMALL, 20)
    _native.emulate_gpu(False)
    expected = digest(way, "cpu", *run)
    _native.emulate_gpu(is_emulated)
    found = digest(way, "cpu" if is_emulated else "cuda", *run)
    print(f"{way:<16} CPU {expected}  GPU {found}{'' if found == expected else '  THE BITS DIFFER'}", flush=True)
    return found == expected


@functools.cache
def time_steps(backend: str, way: str, is_emulated: bool) -> float:
    """Prints the first step's time and the peak of memory too."""
    torch.compiler.reset()
    with torch.device("cpu" if is_emulated else "cuda"):
        model = Gpt(TINY if is_emulated else GPT2, 0.0, backend)
    if way == "8 bits":
        isograd.convert_to_integer_products(model, 8)
    optimizer = (isograd.optim if backend == "isograd" else torch.optim).AdamW(model.parameters(), fused=True)
    step, seconds = stepper(model, optimizer, way == "bf16"), []
    if not is_emulated:
        torch.cuda.reset_peak_memory_stats()
    for _ in range(3 if is_emulated else 8):
        start = time.perf_counter()
        step()
        seconds.append(time.perf_counter() - start)
    typical, peak = statistics.median(seconds[2:]), 0 if is_emulated else torch.cuda.max_memory_allocated()
    name = f"{backend} {way}"
    print(f"{name:<16} first {seconds[0]:5.1f} s  step {1e3 * typical:7.1f} ms  {peak / 2**20:6.0f} MB", flush=True)
    return typical


def compare_speeds(way: str, is_emulated: bool) -> bool:
    torch.set_float32_matmul_precision("highest")
    _native.emulate_gpu(is_emulated)
    ours = time_steps("isograd", way, is_emulated)
    peers = time_steps("inductor", "f32" if way == "f32" else "bf16", is_emulated)
    print(f"isograd has {peers / ours:.2f}x Inductor's speed", flush=True)
    return True


TASKS = {
    "digest": (compare_digests, ["compiled f32", "compiled bf16", "eager f32", "compiled 8 bits"]),
    "speed": (compare_speeds, ["f32", "bf16", "8 bits"]),
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("task", choices=TASKS)
    parser.add_argument("--emulated", action="store_true", help="tiny sizes, on the CUDA back end's emulator")
    options = parser.parse_args()
    (compare, ways), has_passed = TASKS[options.task], True
    for way in ways:
        try:
            has_passed &= compare(way, options.emulated)
        except Exception:  # The other ways may still tell something.
            traceback.print_exc()
            has_passed = False
    return 0 if has_passed else 1


if __name__ == "__main__":
    raise SystemExit(main())
