"""Training steps for race.py that no kernel was tuned on. Tuning on one of them takes away what it is for."""

import math
from collections.abc import Callable

import torch
import torch.nn.functional as F
from torch import Tensor, nn

Workload = tuple[nn.Module, tuple[Tensor, ...]]


class Lensing(nn.Module):
    """Astronomy: point masses bend the light of a galaxy with a Sersic profile."""

    def __init__(self, masses: int) -> None:
        super().__init__()
        self.places, self.masses = nn.Parameter(torch.randn(masses, 2)), nn.Parameter(0.05 * torch.rand(masses, 1))
        self.index = nn.Parameter(torch.tensor(1.5))

    def forward(self, sky: Tensor, image: Tensor) -> Tensor:
        offsets = sky[:, :, None] - self.places
        source = sky - (self.masses * offsets / (offsets.square().sum(-1, keepdim=True) + 0.01)).sum(2)
        return F.mse_loss((-((source.norm(dim=-1) + 0.01) ** (1 / self.index))).exp(), image)


class Motifs(nn.Module):
    """Genomics: scans both strands for motifs, and keeps each one's three best sites."""

    def __init__(self, motifs: int, length: int) -> None:
        super().__init__()
        self.motifs, self.head = nn.Parameter(0.3 * torch.randn(motifs, 4, length)), nn.Linear(3 * motifs, 1)

    def forward(self, bases: Tensor, counts: Tensor) -> Tensor:
        strand = F.one_hot(bases, 4).transpose(1, 2).to(self.motifs.dtype)
        scores = torch.logaddexp(F.conv1d(strand, self.motifs), F.conv1d(strand, self.motifs.flip(1, 2)))
        return F.poisson_nll_loss(self.head(scores.topk(3).values.flatten(1)), counts)


class Advection(nn.Module):
    """Weather: upwind transport of tracers on a periodic grid, with a flux limiter."""

    def __init__(self, rows: int, columns: int) -> None:
        super().__init__()
        self.winds = nn.Parameter(0.2 * torch.randn(2, rows, columns))

    def forward(self, tracers: Tensor) -> Tensor:
        for axis in (1, 2, 1, 2):
            wind, ahead = self.winds[axis - 1], tracers.roll(-1, axis) - tracers
            behind = ahead.roll(1, axis)
            slope = (ahead * behind.abs() + behind * ahead.abs()) / (ahead.abs() + behind.abs() + 0.01)
            flux = wind * torch.where(wind > 0, tracers + slope / 2, (tracers - slope / 2).roll(-1, axis))
            tracers = tracers - flux + flux.roll(1, axis)
        return tracers.var((1, 2)).sum()


class Kinematics(nn.Module):
    """Robotics: calibrates the axes and links of an arm from where its hand was."""

    def __init__(self, joints: int) -> None:
        super().__init__()
        self.axes, self.links = nn.Parameter(torch.randn(joints, 3)), nn.Parameter(torch.randn(joints, 3))

    def forward(self, angles: Tensor, hands: Tensor) -> Tensor:
        reach = torch.zeros_like(hands)
        for axis, link, angle in zip(F.normalize(self.axes), self.links, angles[..., None].unbind(1), strict=True):
            reach = reach + link
            across = torch.linalg.cross(axis[None], reach)
            reach = reach + angle.sin() * across + (1 - angle.cos()) * torch.linalg.cross(axis[None], across)
        return (reach - hands).norm(dim=1).mean()


class Choices(nn.Module):
    """Economics: a mixed logit, by simulated likelihood."""

    def __init__(self, attributes: int) -> None:
        super().__init__()
        self.mean, self.spread = nn.Parameter(torch.zeros(attributes)), nn.Parameter(torch.eye(attributes) / 2)

    def forward(self, offers: Tensor, draws: Tensor, chosen: Tensor) -> Tensor:
        tastes = self.mean + draws @ self.spread.tril()
        chances = torch.einsum("ptoa,pda->pdto", offers, tastes).log_softmax(-1)
        panel = chances.gather(3, chosen.expand(-1, draws.shape[1], -1, -1)).sum((2, 3))
        return -panel.logsumexp(1).mean()


class Tomography(nn.Module):
    """Medicine: reconstructs a slice from its projections, with a penalty on its total variation."""

    def __init__(self, side: int) -> None:
        super().__init__()
        self.slice = nn.Parameter(torch.rand(1, 1, side, side))

    def forward(self, rays: Tensor, measured: Tensor) -> Tensor:
        projections = F.grid_sample(self.slice, rays, align_corners=True).mean(-1)
        down, right = self.slice.diff(dim=2)[..., 1:], self.slice.diff(dim=3)[:, :, 1:]
        return F.mse_loss(projections, measured) + (down.square() + right.square() + 1e-3).sqrt().mean()


class Holograms(nn.Module):
    """Optics: finds the phases that show images at several depths."""

    def __init__(self, side: int) -> None:
        super().__init__()
        self.phases = nn.Parameter(2 * math.pi * torch.rand(side, side))

    def forward(self, delays: Tensor, images: Tensor) -> Tensor:
        spectrum = torch.fft.fft2(torch.complex(self.phases.cos(), self.phases.sin()))
        fields = torch.fft.ifft2(spectrum * torch.complex(delays.cos(), delays.sin()))
        return F.mse_loss(torch.view_as_real(fields).square().sum(-1), images)


class Epidemic(nn.Module):
    """Epidemiology: infections among age groups in many regions, with overdispersed counts."""

    def __init__(self, regions: int, groups: int) -> None:
        super().__init__()
        self.rates, self.contacts = nn.Parameter(torch.rand(regions, 1)), nn.Parameter(torch.rand(groups, groups) / 10)
        self.dispersion = nn.Parameter(torch.tensor(5.0))

    def forward(self, cases: Tensor) -> Tensor:
        infected = torch.full_like(cases[0], 0.01)
        susceptible, days = 1 - infected, []
        for _ in cases:
            days.append(-susceptible * (-self.rates * (infected @ self.contacts)).expm1())
            susceptible, infected = susceptible - days[-1], 0.8 * infected + days[-1]
        mean, size = 1000 * torch.stack(days), self.dispersion
        odds = cases * mean.log() + size * size.log() - (cases + size) * (mean + size).log()
        return -((cases + size).lgamma() - size.lgamma() + odds).mean()


class Grades(nn.Module):
    """Psychometrics: a graded response model of who gives which of five answers."""

    def __init__(self, people: int, questions: int) -> None:
        super().__init__()
        self.traits, self.loadings = nn.Parameter(torch.randn(people, 3)), nn.Parameter(torch.randn(questions, 3) / 2)
        self.gaps = nn.Parameter(torch.randn(questions, 4) / 2)

    def forward(self, answers: Tensor) -> Tensor:
        below = (F.softplus(self.gaps).cumsum(1) - 2 - (self.traits @ self.loadings.t())[..., None]).sigmoid()
        chances = F.pad(below, (0, 1), value=1) - F.pad(below, (1, 0))
        return -chances.gather(2, answers).log().mean()


class Synthesiser(nn.Module):
    """Music: a bank of harmonics, whose loudness changes from frame to frame."""

    def __init__(self, notes: int, harmonics: int, frames: int) -> None:
        super().__init__()
        self.loudness = nn.Parameter(torch.randn(notes, harmonics, frames))

    def forward(self, pitch: Tensor, sound: Tensor) -> Tensor:
        envelopes = F.interpolate(self.loudness.softmax(1), size=sound.shape[1], mode="linear")
        speeds = pitch * torch.arange(1, envelopes.shape[1] + 1)[:, None]
        return F.mse_loss((envelopes * (speeds < math.pi) * speeds.cumsum(2).sin()).sum(1), sound)


def _sky(side: int) -> Tensor:
    line = torch.linspace(-2, 2, side)
    return torch.stack(torch.meshgrid(line, line, indexing="ij"), -1)


def _rays(side: int, angles: int) -> Tensor:
    turn = torch.linspace(0, math.pi, angles)[:, None, None]
    x, y = (_sky(side) / 2).unbind(-1)
    return torch.stack([x * turn.cos() - y * turn.sin(), x * turn.sin() + y * turn.cos()], -1).view(1, -1, side, 2)


WORKLOADS: dict[str, Callable[[], Workload]] = {
    "lensing": lambda: (Lensing(30), (_sky(150), torch.rand(150, 150))),
    "motifs": lambda: (Motifs(40, 15), (torch.randint(4, (64, 500)), torch.randint(9, (64, 1)).float())),
    "advection": lambda: (Advection(181, 360), (torch.rand(5, 181, 360),)),
    "kinematics": lambda: (Kinematics(7), (torch.randn(20_000, 7), torch.randn(20_000, 3))),
    "choices": lambda: (
        Choices(6),
        (torch.randn(300, 10, 4, 6), torch.randn(300, 100, 6), torch.randint(4, (300, 1, 10, 1))),
    ),
    "tomography": lambda: (Tomography(120), (_rays(120, 45), torch.rand(1, 1, 120 * 45))),
    "holograms": lambda: (Holograms(320), (6 * torch.rand(3, 320, 320), torch.rand(3, 320, 320))),
    "epidemic": lambda: (Epidemic(400, 16), (torch.randint(30, (28, 400, 16)).float(),)),
    "grades": lambda: (Grades(3000, 60), (torch.randint(5, (3000, 60, 1)),)),
    "synthesiser": lambda: (Synthesiser(4, 30, 50), (0.02 + 0.1 * torch.rand(4, 1, 8000), torch.randn(4, 8000))),
}
