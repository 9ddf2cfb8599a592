"""More training steps for race.py, of other kinds than workloads.py has, with sizes that fit no tile."""

from collections.abc import Callable

import torch
import torch.nn.functional as F
from torch import Tensor, nn

Workload = tuple[nn.Module, tuple[Tensor, ...]]


class MeanSquare(nn.Sequential):
    def forward(self, x: Tensor) -> Tensor:
        return super().forward(x).float().square().mean()


class MessagePassing(nn.Module):
    """Gathers along a graph's edges, and scatters back."""

    def __init__(self, nodes: int, width: int) -> None:
        super().__init__()
        self.states = nn.Parameter(torch.randn(nodes, width))
        self.message = nn.Linear(width, width)

    def forward(self, sources: Tensor, targets: Tensor) -> Tensor:
        messages = self.message(self.states[sources]).tanh()
        return torch.zeros_like(self.states).index_add(0, targets, messages).square().mean()


class Stencil(nn.Module):
    def __init__(self, height: int, width: int) -> None:
        super().__init__()
        self.field = nn.Parameter(torch.randn(height, width))

    def forward(self) -> Tensor:
        x = self.field
        for _ in range(2):
            x = (x[1:-1, 2:] + x[1:-1, :-2] + x[2:, 1:-1] + x[:-2, 1:-1] - 4 * x[1:-1, 1:-1]).mul(0.2).tanh()
        return x.square().mean()


class ShortRows(nn.Module):
    """The energy of points in space, and a softmax over ten classes."""

    def __init__(self, points: int, rows: int) -> None:
        super().__init__()
        self.points = nn.Parameter(torch.randn(points, 3))
        self.logits = nn.Parameter(torch.randn(rows, 10))

    def forward(self) -> Tensor:
        distances = (self.points[:, None] - self.points).square().sum(-1)
        return (distances + 1).rsqrt().mean() + self.logits.softmax(-1).square().mean()


class GatedMlp(nn.Module):
    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.norm = nn.RMSNorm(width)
        self.gate, self.up = nn.Linear(width, hidden, bias=False), nn.Linear(width, hidden, bias=False)
        self.down = nn.Linear(hidden, width, bias=False)

    def forward(self, x: Tensor) -> Tensor:
        y = self.norm(x)
        return x + self.down(F.silu(self.gate(y)) * self.up(y))


class Autocast(nn.Sequential):
    def forward(self, x: Tensor) -> Tensor:
        with torch.autocast("cpu", torch.bfloat16):
            return super().forward(x)


def _depthwise() -> nn.Module:
    return MeanSquare(
        nn.Conv2d(24, 90, 1),
        nn.SiLU(),
        nn.Conv2d(90, 90, 3, padding=1, groups=90, bias=False),
        nn.BatchNorm2d(90),
        nn.SiLU(),
        nn.Conv2d(90, 90, 5, stride=2, padding=2, groups=90),
        nn.Conv2d(90, 40, 1),
    )


def _strided() -> nn.Module:
    return MeanSquare(
        nn.Conv2d(3, 36, 7, stride=2, padding=3),
        nn.GELU(),
        nn.Conv2d(36, 72, 3, stride=2, padding=1),
        nn.GELU(),
        nn.Conv2d(72, 120, 3, stride=2, padding=1),
        nn.GroupNorm(6, 120),
        nn.Conv2d(120, 120, 3, padding=1),
    )


def _mlp(*widths: int) -> list[nn.Module]:
    return [nn.Linear(*widths[:2]), nn.GELU(), nn.LayerNorm(widths[1]), nn.Linear(*widths[1:])]


WORKLOADS: dict[str, Callable[[], Workload]] = {
    "messages": lambda: (MessagePassing(5003, 50), (torch.randint(5003, (40009,)), torch.randint(5003, (40009,)))),
    "stencil": lambda: (Stencil(701, 903), ()),
    "short_rows": lambda: (ShortRows(503, 50021), ()),
    "depthwise": lambda: (_depthwise(), (torch.randn(7, 24, 29, 29),)),
    "strided": lambda: (_strided(), (torch.randn(7, 3, 109, 109),)),
    "gated_mlp": lambda: (MeanSquare(GatedMlp(250, 667), GatedMlp(250, 667)), (torch.randn(301, 250),)),
    "f64": lambda: (MeanSquare(*_mlp(203, 301, 50)).double(), (torch.randn(701, 203).double(),)),
    "bf16": lambda: (MeanSquare(Autocast(*_mlp(250, 500, 250))), (torch.randn(301, 250),)),
}
