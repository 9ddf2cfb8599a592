"""Training steps of pretrained models for race.py. It needs transformers and timm.

Dropout is off, since each contender would draw other masks and their gradients could not be compared.
"""

from collections.abc import Callable

import timm
import torch
import torch.nn.functional as F
import transformers
from torch import Tensor, nn

Workload = tuple[nn.Module, tuple[Tensor, ...]]


class Trained(nn.Module):
    def __init__(self, model: nn.Module, loss: Callable[..., Tensor]) -> None:
        super().__init__()
        self.model, self.loss = model, loss

    def forward(self, *inputs: Tensor) -> Tensor:
        return self.loss(self.model, *inputs)


def _tokens(*shape: int) -> Tensor:
    return torch.randint(1000, 20000, shape)


def _distilgpt2() -> Workload:
    model = transformers.AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
    return Trained(model, lambda model, ids: model(ids, labels=ids, use_cache=False).loss), (_tokens(4, 128),)


def _whisper() -> Workload:
    model = transformers.AutoModelForSpeechSeq2Seq.from_pretrained("openai/whisper-tiny")
    trained = Trained(model, lambda model, sound, labels: model(sound, labels=labels, use_cache=False).loss)
    return trained, (torch.randn(1, 80, 3000), _tokens(1, 32))


def _resnet() -> Workload:
    model = timm.create_model("hf-hub:timm/resnet18.a1_in1k", pretrained=True)
    trained = Trained(model, lambda model, images, labels: F.cross_entropy(model(images), labels))
    return trained, (torch.randn(8, 3, 224, 224), torch.randint(1000, (8,)))


transformers.logging.disable_progress_bar()
WORKLOADS: dict[str, Callable[[], Workload]] = {"distilgpt2": _distilgpt2, "whisper": _whisper, "resnet18": _resnet}
