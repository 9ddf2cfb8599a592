"""Training steps for race.py from other corners of the field: long contexts, scans, sorts, lookups, 1-D and 3-D."""

from collections.abc import Callable
from itertools import pairwise

import torch
import torch.nn.functional as F
from torch import Tensor, nn

Workload = tuple[nn.Module, tuple[Tensor, ...]]


class MeanSquare(nn.Sequential):
    def forward(self, x: Tensor) -> Tensor:
        return super().forward(x).float().square().mean()


class Attention(nn.Module):
    def __init__(self, width: int, heads: int, causal: bool) -> None:
        super().__init__()
        self.heads, self.causal, self.qkv = heads, causal, nn.Linear(width, 3 * width)

    def forward(self, x: Tensor) -> Tensor:
        q, k, v = self.qkv(x).unflatten(-1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        return F.scaled_dot_product_attention(q, k, v, is_causal=self.causal).transpose(1, 2).flatten(2)


class SelectiveScan(nn.Module):
    """A linear recurrence along time, solved by running sums in log space."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.project = nn.Linear(width, 2 * width)

    def forward(self, x: Tensor) -> Tensor:
        gate, value = self.project(x).chunk(2, -1)
        decay = F.logsigmoid(gate + 4).cumsum(1)
        return (decay + (F.logsigmoid(value) - decay).logcumsumexp(1)).exp()


class Ranking(nn.Module):
    """A listwise loss: sorts each query's scores, and takes the best few."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.score = nn.Parameter(torch.randn(width))

    def forward(self, x: Tensor) -> Tensor:
        scores = x @ self.score
        return scores.sort(descending=True).values.cumsum(-1).mean() + scores.topk(10).values.mean()


class Recommender(nn.Module):
    def __init__(self, items: int, width: int) -> None:
        super().__init__()
        self.history, self.item = nn.EmbeddingBag(items, width), nn.Embedding(items, width)

    def forward(self, seen: Tensor, item: Tensor) -> Tensor:
        return F.softplus((self.history(seen) * self.item(item)).sum(-1)).mean()


class Warp(nn.Module):
    """Image registration: an upsampled displacement field moves the pixels."""

    def __init__(self) -> None:
        super().__init__()
        self.field = nn.Parameter(0.05 * torch.randn(4, 2, 24, 24))

    def forward(self, image: Tensor, grid: Tensor) -> Tensor:
        shift = F.interpolate(self.field, size=image.shape[2:], mode="bilinear").permute(0, 2, 3, 1)
        return (F.grid_sample(image, grid + shift, align_corners=False) - image).square().mean()


class Vocabulary(nn.Module):
    def __init__(self, width: int, words: int) -> None:
        super().__init__()
        self.head = nn.Linear(width, words, bias=False)

    def forward(self, x: Tensor, word: Tensor) -> Tensor:
        return F.cross_entropy(self.head(x), word)


def _smooth_image(*shape: int) -> Tensor:
    return F.interpolate(torch.randn(*shape[:2], 8, 8), size=shape[2:], mode="bicubic")


def _perceptron(*widths: int) -> list[nn.Module]:
    return [layer for pair in pairwise(widths) for layer in (nn.Linear(*pair), nn.GELU())]


def _dilated() -> nn.Module:
    return MeanSquare(*(m for d in (1, 4, 16) for m in (nn.Conv1d(48, 96, 3, dilation=d), nn.GLU(1))))


def _volume() -> nn.Module:
    return MeanSquare(
        nn.Conv3d(1, 16, 3, padding=1),
        nn.InstanceNorm3d(16),
        nn.SiLU(),
        nn.AvgPool3d(2),
        nn.Conv3d(16, 24, 3, padding=1),
        nn.SiLU(),
        nn.ConvTranspose3d(24, 4, 2, stride=2),
    )


WORKLOADS: dict[str, Callable[[], Workload]] = {
    "long_causal": lambda: (MeanSquare(Attention(256, 4, True)), (torch.randn(1, 4096, 256),)),
    "encoder": lambda: (MeanSquare(Attention(192, 6, False)), (torch.randn(2, 1025, 192),)),
    "scan": lambda: (MeanSquare(SelectiveScan(64)), (torch.randn(4, 2000, 64),)),
    "ranking": lambda: (Ranking(8), (torch.randn(200, 1000, 8),)),
    "recommender": lambda: (
        Recommender(100_000, 32),
        (torch.randint(100_000, (1000, 30)), torch.randint(100_000, (1000,))),
    ),
    "warp": lambda: (
        Warp(),
        (_smooth_image(4, 3, 190, 190), F.affine_grid(torch.eye(2, 3).expand(4, 2, 3), [4, 3, 190, 190], False)),
    ),
    "dilated": lambda: (_dilated(), (torch.randn(2, 48, 8000),)),
    "volume": lambda: (_volume(), (torch.randn(2, 1, 40, 40, 40),)),
    "vocabulary": lambda: (Vocabulary(128, 50_257), (torch.randn(512, 128), torch.randint(50_257, (512,)))),
    "one_row": lambda: (MeanSquare(*_perceptron(1024, 2048, 1024)), (torch.randn(1, 1024),)),
}
