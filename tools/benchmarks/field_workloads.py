"""Training steps for race.py from beyond networks of layers: finance, biology, speech, statistics and physics."""

import math
from collections.abc import Callable

import torch
import torch.nn.functional as F
from torch import Tensor, nn

Workload = tuple[nn.Module, tuple[Tensor, ...]]


class Options(nn.Module):
    """Calibrates volatilities by Monte Carlo, on Asian and lookback options."""

    def __init__(self, days: int) -> None:
        super().__init__()
        self.volatility = nn.Parameter(0.01 + 0.01 * torch.rand(days))

    def forward(self, shocks: Tensor, strikes: Tensor) -> Tensor:
        prices = (self.volatility * shocks - self.volatility.square() / 2).cumsum(1).exp()
        asian = (prices.mean(1, keepdim=True) - strikes).relu().mean(0)
        drawdown = (prices.cummax(1).values - prices).mean()
        return (asian - 0.05).square().sum() + drawdown


class Triangles(nn.Module):
    """The triangular update of a protein's pair representation."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm, self.edges, self.out = nn.LayerNorm(width), nn.Linear(width, 4 * width), nn.Linear(width, width)

    def forward(self, pairs: Tensor) -> Tensor:
        a, a_gate, b, b_gate = self.edges(self.norm(pairs)).chunk(4, -1)
        update = torch.einsum("ikc,jkc->ijc", a * a_gate.sigmoid(), b * b_gate.sigmoid())
        return (pairs + self.out(F.layer_norm(update, update.shape[-1:]))).square().mean()


class Vocoder(nn.Module):
    """Fits waveforms to log-mel spectrograms."""

    def __init__(self, clips: int, samples: int) -> None:
        super().__init__()
        self.wave = nn.Parameter(torch.randn(clips, samples))

    def forward(self, window: Tensor, mel: Tensor) -> Tensor:
        spectrum = torch.fft.rfft(self.wave.unfold(1, len(window), len(window) // 4) * window)
        power = torch.view_as_real(spectrum).square().sum(-1)
        return (power @ mel).log().square().mean()


class Tagger(nn.Module):
    """The partition function of a linear-chain conditional random field."""

    def __init__(self, width: int, tags: int) -> None:
        super().__init__()
        self.emit, self.transitions = nn.Linear(width, tags), nn.Parameter(torch.randn(tags, tags))

    def forward(self, words: Tensor) -> Tensor:
        scores = self.emit(words)
        paths = scores[:, 0]
        for position in range(1, words.shape[1]):
            paths = (paths[:, :, None] + self.transitions).logsumexp(1) + scores[:, position]
        return paths.logsumexp(1).mean()


class Transport(nn.Module):
    """Sinkhorn's iterations between two clouds of points."""

    def __init__(self, points: int) -> None:
        super().__init__()
        self.points = nn.Parameter(torch.randn(points, 2))

    def forward(self, targets: Tensor) -> Tensor:
        cost = (self.points[:, None] - targets).square().sum(-1)
        columns = torch.zeros(len(targets))
        for _ in range(5):
            rows = -(columns - cost).logsumexp(1, keepdim=True)
            columns = -(rows - cost).logsumexp(0)
        return ((rows + columns - cost).exp() * cost).mean()


class Survival(nn.Module):
    """Cox's partial likelihood."""

    def __init__(self, covariates: int) -> None:
        super().__init__()
        self.effects = nn.Parameter(0.1 * torch.randn(covariates))

    def forward(self, patients: Tensor, times: Tensor, died: Tensor) -> Tensor:
        order = times.argsort(descending=True)
        risk = (patients @ self.effects)[order]
        return ((risk.logcumsumexp(0) - risk) * died[order]).mean()


class Boxes(nn.Module):
    """Matches each predicted box to the true one that it overlaps most."""

    def __init__(self, images: int, boxes: int) -> None:
        super().__init__()
        self.boxes = nn.Parameter(torch.rand(images, boxes, 4))

    def forward(self, truth: Tensor) -> Tensor:
        ours, theirs = self.boxes[:, :, None], truth[:, None]
        low = torch.maximum(ours[..., :2], theirs[..., :2])
        high = torch.minimum(ours[..., :2] + ours[..., 2:], theirs[..., :2] + theirs[..., 2:])
        sides = (high - low).clamp(min=0)
        common = sides[..., 0] * sides[..., 1]
        union = ours[..., 2] * ours[..., 3] + theirs[..., 2] * theirs[..., 3] - common
        best, match = (common / union).max(2)
        matched = truth.gather(1, match[..., None].expand(-1, -1, 4))
        return F.smooth_l1_loss(self.boxes, matched) - best.mean()


class Seismic(nn.Module):
    """Waveform inversion: steps the wave equation on a periodic grid, and fits its speeds."""

    def __init__(self, side: int) -> None:
        super().__init__()
        self.speed = nn.Parameter(0.3 + 0.1 * torch.rand(side, side))

    def forward(self, shots: Tensor) -> Tensor:
        before, now = shots, shots
        for _ in range(6):
            around = now.roll(1, 1) + now.roll(-1, 1) + now.roll(1, 2) + now.roll(-1, 2)
            before, now = now, 2 * now - before + self.speed.square() * (around - 4 * now)
        return now[:, ::8].square().mean()


class Kriging(nn.Module):
    """The marginal likelihood of a Gaussian process."""

    def __init__(self, dimensions: int) -> None:
        super().__init__()
        self.scales = nn.Parameter(torch.ones(dimensions))

    def forward(self, places: Tensor, values: Tensor) -> Tensor:
        scaled = places * self.scales
        distance = ((scaled[:, None] - scaled).square().sum(-1) + 1e-6).sqrt() * math.sqrt(3)
        factor = torch.linalg.cholesky((1 + distance) * (-distance).exp() + torch.eye(len(places)))
        whitened = torch.linalg.solve_triangular(factor, values, upper=False)
        return whitened.square().sum() / 2 + factor.diagonal().log().sum()


class Splines(nn.Module):
    """A normalising flow's layer, whose piecewise linear map depends on a context."""

    def __init__(self, width: int, dimensions: int, bins: int) -> None:
        super().__init__()
        self.bins, self.knots = bins, nn.Linear(width, dimensions * 2 * bins)

    def forward(self, context: Tensor, x: Tensor) -> Tensor:
        widths, heights = self.knots(context).unflatten(1, (-1, 2, self.bins)).softmax(-1).unbind(2)
        lefts, bottoms = F.pad(widths.cumsum(-1), (1, -1)), F.pad(heights.cumsum(-1), (1, -1))
        own = (x >= lefts).sum(-1, keepdim=True) - 1
        slope = heights.gather(-1, own) / widths.gather(-1, own)
        y = bottoms.gather(-1, own) + slope * (x - lefts.gather(-1, own))
        return ((y - 0.5).square() - slope.log()).mean()


WORKLOADS: dict[str, Callable[[], Workload]] = {
    "options": lambda: (Options(252), (torch.randn(5000, 252), torch.linspace(0.8, 1.2, 21))),
    "triangles": lambda: (Triangles(32), (torch.randn(130, 130, 32),)),
    "vocoder": lambda: (Vocoder(8, 32_000), (torch.hann_window(512), torch.rand(257, 80))),
    "tagger": lambda: (Tagger(100, 17), (torch.randn(128, 24, 100),)),
    "transport": lambda: (Transport(700), (torch.randn(900, 2),)),
    "survival": lambda: (Survival(40), (torch.randn(50_000, 40), torch.randperm(50_000), torch.rand(50_000).round())),
    "boxes": lambda: (Boxes(8, 3000), (torch.rand(8, 20, 4),)),
    "seismic": lambda: (Seismic(250), (torch.randn(4, 250, 250),)),
    "kriging": lambda: (Kriging(5), (torch.randn(500, 5), torch.randn(500, 1))),
    "splines": lambda: (Splines(32, 12, 10), (torch.randn(4000, 32), torch.rand(4000, 12, 1))),
}
