"""Cases for the random operators. PyTorch has another generator, so NumPy follows docs/arithmetic.md in its place."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor

from tools.torch.layer_cases import cuda_attention
from tools.torch.suite import Suite, normal

x = normal(5, 3).t()
chances = normal(3, 5, seed=1).sigmoid()


def words(count: int) -> Any:
    """The first words of Philox4x32-10 with the key 0, which a graph's first random operator has in the test."""
    a = np.arange(-(-count // 4), dtype=np.uint64)
    b = c = d = np.zeros_like(a)
    for step in range(10):
        first, second = a * 0xD2511F53, c * 0xCD9E8D57
        a = (second >> 32) ^ b ^ (step * 0x9E3779B9 % 2**32)
        c = (first >> 32) ^ d ^ (step * 0xBB67AE85 % 2**32)
        b, d = second & 0xFFFFFFFF, first & 0xFFFFFFFF
    return np.stack([a, b, c, d], 1).flatten()[:count]


def bits(count: int) -> Any:
    pairs = words(2 * count)
    return pairs[::2] | pairs[1::2] << 32


def uniform(*shape: int, wide: bool = False) -> Tensor:
    count = math.prod(shape)
    values = (bits(count) >> 11) * 2.0**-53 if wide else ((words(count) >> 8) * 2.0**-24).astype(np.float32)
    return torch.from_numpy(values).reshape(shape)


def gaussian(*shape: int, wide: bool = False) -> Tensor:
    u = uniform(math.prod(shape), 2, wide=wide)
    radius, angle = (-2 * (1 - u[:, 0]).log()).sqrt(), 2 * math.pi * u[:, 1]
    return torch.stack([radius * angle.cos(), radius * angle.sin()], 1).flatten()[: math.prod(shape)].reshape(shape)


def whole(low: int, high: int) -> Tensor:
    return torch.tensor([low + (int(word) * (high - low) >> 64) for word in bits(15)]).reshape(3, 5)


def dropped(weights: Tensor, p: float) -> Tensor:
    return weights * (uniform(*weights.shape) < 1 - p) / (1 - p)


def gamma(alpha: Tensor) -> Tensor:
    u = uniform(25, *alpha.shape, wide=True)
    d = alpha.double() + (alpha < 1) - 1 / 3
    result = d
    for first, second, third in u[:24].split(3):
        z = (-2 * (1 - first).log()).sqrt() * (2 * math.pi * second).cos()
        v = (1 + z / (9 * d).sqrt()) ** 3
        result = torch.where((1 - third).log() < z * z / 2 + d * (1 - v + v.log()), d * v, result)
    return torch.where(alpha < 1, result * (1 - u[24]) ** (1 / alpha.double()), result).float()


def small_poisson(rate: Tensor) -> Tensor:
    counts = torch.arange(48.0).view(-1, 1, 1)
    shares = torch.distributions.Poisson(rate.double()).log_prob(counts).exp().cumsum(0)
    return (shares <= uniform(33, *rate.shape, wide=True)[32]).sum(0).float()


def distributions(case: Suite) -> None:
    u, z, fine = uniform(3, 5), gaussian(3, 5), uniform(3, 5, wide=True)
    slopes = torch.where(x <= 0, 0.25 + 0.5 * u, 1)
    ends = chances.double().cumsum(1)
    expected: dict[str, Any] = {
        "rand.default([3, 5])": u,
        "rand.generator([3, 5], generator = None, dtype = torch.float64)": fine,
        "rand_like.default(given, dtype = torch.float16)": u.half(),
        "rand_like.generator(given, generator = None)": u,
        "uniform.default(given, -1, 3)": 4 * u - 1,
        "randn.default([3, 5])": z,
        "randn.generator([3, 5], generator = None, dtype = torch.float64)": gaussian(3, 5, wide=True),
        "randn_like.default(given, dtype = torch.bfloat16)": z.bfloat16(),
        "randn_like.generator(given, generator = None)": z,
        "normal.float_float(1, 0.5, [3, 5])": 1 + z / 2,
        "normal.Tensor_float(given, 2)": x + 2 * z,
        "normal.float_Tensor(2, chances)": 2 + chances * z,
        "normal.Tensor_Tensor(given[0], chances)": x[0] + chances * z,
        "normal_functional.default(given)": z,
        "normal_.default(given.clone(), 0, 0.02)": 0.02 * z,
        "log_normal.default(given, 0, 0.5)": (z / 2).exp(),
        "exponential.default(given, 2)": -(-u).log1p() / 2,
        "cauchy.default(given.to(torch.float64), 1, 2)": 1 + 2 * (math.pi * (fine - 0.5)).tan(),
        "geometric.default(given, 0.25)": ((-fine).log1p() / math.log(0.75)).ceil().float(),
        "randint.default(7, [3, 5])": whole(0, 7),
        "randint.generator(256, [3, 5], generator = None, dtype = torch.uint8)": whole(0, 256).byte(),
        f"randint.low({-(2**63)}, {2**63 - 1}, [3, 5])": whole(-(2**63), 2**63 - 1),
        "randint.low_generator(-3, 2, [3, 5], generator = None)": whole(-3, 2),
        "randint_like.default(given, 7)": whole(0, 7).float(),
        "randint_like.generator(given, 7, generator = None)": whole(0, 7).float(),
        "randint_like.low_dtype(given, 2, 7, dtype = torch.int32)": whole(2, 7).int(),
        "randint_like.low_generator_dtype(given, 2, 7, generator = None)": whole(2, 7).float(),
        "random.default(given.to(torch.int64))": whole(0, 2**63),
        "random.to(given, 9)": whole(0, 9).float(),
        "random.from(given.to(torch.int8), 100, None)": whole(100, 128).char(),
        "randperm.default(9)": torch.from_numpy(bits(9).view(np.int64)).argsort(),
        "randperm.generator(0, generator = None)": torch.arange(0),
        "multinomial.default(chances, 4)": (-(-fine).log1p() / chances).argsort(1)[:, :4],
        "multinomial.default(chances, 5, True)": torch.searchsorted(ends, fine * ends[:, -1:], right=True),
        "poisson.default(chances * 8)": small_poisson(chances * 8),
        "_standard_gamma.default(chances * 4)": gamma(chances * 4),
        "_sample_dirichlet.default(chances)": gamma(chances) / gamma(chances).sum(1, keepdim=True),
        "bernoulli.default(chances)": (u < chances).float(),
        "bernoulli.p(given, 0.3)": (u < 0.3).float(),
        "bernoulli.Tensor(given, chances[0])": (u < chances[0]).float(),
        "bernoulli_.float(given.to(torch.bool))": u < 0.5,
        "bernoulli_.Tensor(given.clone(), chances)": (u < chances).float(),
        "native_dropout.default(given, 0.25, True)": (dropped(x, 0.25), u < 0.75),
        "native_dropout.default(given, 0.25, False)": (x, x < math.inf),
        "rrelu_with_noise.default(given, chances.clone(), 0.25, 0.75, True)": x * slopes,
        "rrelu_with_noise.default(given, chances, 0.25, 0.75)": torch.rrelu(x, 0.25, 0.75),
        "rrelu_with_noise_functional.default(given, chances, 0.25, 0.75, True)": (x * slopes, slopes),
    }
    for call, result in expected.items():
        case.script(f"r = torch.ops.aten.{call}\nreturn r", returning(result), given=x, chances=chances)


def returning(result: Any) -> Callable[..., Any]:
    return lambda *_: result


def attention_with_dropout(case: Suite) -> None:
    def attend(query: Tensor, key: Tensor, value: Tensor) -> Tensor:
        return dropped((query @ key.mT / math.sqrt(2)).softmax(-1), 0.25) @ value

    def reference(*tensors: Tensor) -> tuple[Tensor, ...]:
        output, pull_back = torch.func.vjp(attend, *tensors[:3])[:2]
        return output, *pull_back(tensors[3])

    tensors = {name: normal(1, 2, 4, 2, seed=i) for i, name in enumerate(("query", "key", "value", "grad"))}
    cuda_attention(case, 0.25, False, reference, **tensors)
