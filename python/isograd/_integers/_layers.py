"""Mix-ins that give a layer integer products. A converted layer's class is one of these in front of its own."""

from typing import Any, ClassVar

import torch
from torch import Tensor, nn

from isograd import _torch
from isograd._integers import _operators


def _result_type(x: Tensor) -> torch.dtype:
    """Autocast changes only this. Casting the factors first would round them twice."""
    device = x.device.type
    is_cast = device != "meta" and torch.is_autocast_enabled(device) and x.dtype is not torch.float64
    return torch.get_autocast_dtype(device) if is_cast else x.dtype


def _refuse_other_bits(layer: "IntegerLayer", state: dict[str, Any], prefix: str, *_: Any) -> None:
    """Loading would convert the integers, and wrap them."""
    for name in (f"{each}_integers" for each in layer.weight_names()):
        if prefix + name in state and state[prefix + name].dtype != getattr(layer, name).dtype:
            raise RuntimeError(f"{prefix}{name} was not frozen at {layer.bits} bits, as this model is")


class IntegerLayer(nn.Module):
    """A frozen weight NAME becomes the buffers NAME_integers and NAME_scales. An empty NAME keeps the type."""

    own_class: ClassVar[type[nn.Module]]
    bits: int

    @property
    def is_frozen(self) -> bool:
        return hasattr(self, "widths")

    def weight_names(self) -> list[str]:
        return ["weight"]

    def rows_of(self, name: str) -> Tensor:
        """The weight, with a row for each output."""
        return getattr(self, name)

    def freeze(self) -> None:
        widths = {}  # The length of each weight's rows, before they were padded.
        for name in self.weight_names():
            weight = self.rows_of(name).detach()
            integers, scales = _operators.round_rows(weight, self.bits)
            delattr(self, name)
            self.register_buffer(name, weight.new_empty(0), persistent=False)
            widths[name] = weight.size(-1)
            self.register_buffer(f"{name}_integers", integers)
            # As bits, so that converting the model to another type leaves them alone.
            self.register_buffer(f"{name}_scales", scales.view(torch.int32))
        self.register_load_state_dict_pre_hook(_refuse_other_bits)
        self.widths: dict[str, int] = widths

    def multiply(self, x: Tensor, name: str, bias_or_ends: Tensor | None, *, is_grouped: bool = False) -> Tensor:
        if _torch.forward_ad_level() >= 0:
            raise NotImplementedError("integer products have no forward-mode derivative")
        if not self.is_frozen:
            operator = _operators.grouped_linear if is_grouped else _operators.linear
            return operator(x, self.rows_of(name), bias_or_ends, self.bits, _result_type(x))
        integers, scales = getattr(self, f"{name}_integers"), getattr(self, f"{name}_scales").view(torch.float32)
        if x.dim() == 0 or x.size(-1) != self.widths[name]:
            raise RuntimeError(f"the layer takes {self.widths[name]} features, and its input has shape {[*x.shape]}")
        operator = _operators.frozen_grouped_linear if is_grouped else _operators.frozen_linear
        return operator(x, integers, scales, bias_or_ends, _result_type(x))

    def extra_repr(self) -> str:
        return ", ".join(filter(None, [super().extra_repr(), f"bits={self.bits}", "frozen" * self.is_frozen]))

    def __reduce_ex__(self, protocol: Any) -> Any:
        """Pickle cannot find the class by its name."""
        mixin = next(each for each in (IntegerExperts, IntegerConv1D, IntegerLinear) if isinstance(self, each))
        return _new_layer, (mixin, self.own_class), self.__getstate__()


class IntegerLinear(IntegerLayer):
    def forward(self, input: Tensor) -> Tensor:
        return self.multiply(input, "weight", self.bias)


class IntegerConv1D(IntegerLayer):
    """Transformers' linear layer with a transposed weight, which GPT-2 has."""

    def rows_of(self, name: str) -> Tensor:
        return getattr(self, name).T

    def forward(self, x: Tensor) -> Tensor:
        return self.multiply(x, "weight", self.bias)


class IntegerExperts(IntegerLayer):
    """Transformers' experts, whose weights have a first axis for the expert."""

    def weight_names(self) -> list[str]:
        return ["gate_up_proj" if self.has_gate else "up_proj", "down_proj"]

    def rows_of(self, name: str) -> Tensor:
        return getattr(self, name).mT if self.is_transposed else getattr(self, name)

    def forward(self, hidden_states: Tensor, top_k_index: Tensor, top_k_weights: Tensor) -> Tensor:
        """A choice past the last expert stands for one on another process, and gives zeros."""
        tokens, choices = top_k_index.shape
        chosen, order = top_k_index.flatten().sort(stable=True)
        ends = torch.searchsorted(chosen, torch.arange(1, self.num_experts + 1, device=chosen.device), out_int32=True)
        experts = chosen.clamp(max=self.num_experts - 1)

        def project(x: Tensor, name: str) -> Tensor:
            y = self.multiply(x, name, ends, is_grouped=True)
            return y + getattr(self, f"{name}_bias")[experts] if self.has_bias else y

        up, down = self.weight_names()
        inner = project(hidden_states[order // choices], up)
        rows = project(self._apply_gate(inner) if self.has_gate else self.act_fn(inner), down)
        if getattr(self, "has_post_expert_norm", False):
            rows = self._apply_post_expert_norm(rows, experts)
        rows = torch.zeros_like(rows).index_copy(0, order, rows.where((chosen == experts)[:, None], 0))
        return (rows.view(tokens, choices, rows.size(1)) * top_k_weights[..., None]).sum(1).to(hidden_states.dtype)


_classes: dict[tuple[type, type], type[IntegerLayer]] = {}


def class_with(mixin: type[IntegerLayer], own: type[nn.Module]) -> type[IntegerLayer]:
    """It keeps the name, by which libraries pick layers to wrap or to keep whole."""
    if (mixin, own) not in _classes:
        _classes[mixin, own] = type(own.__name__, (mixin, own), {"own_class": own, "__module__": __name__})
    return _classes[mixin, own]


def _new_layer(mixin: type[IntegerLayer], own: type[nn.Module]) -> IntegerLayer:
    return object.__new__(class_with(mixin, own))
