"""`isograd.convert_to_integer_products` and `isograd.freeze`."""

import sys
from collections.abc import Callable
from typing import TypeVar

from torch import nn
from torch.nn.utils import parametrize

from isograd._integers._layers import IntegerConv1D, IntegerExperts, IntegerLayer, IntegerLinear, class_with
from isograd._torch._sharding import is_dtensor

_Module = TypeVar("_Module", bound=nn.Module)

# Rounding a factor takes as long as multiplying it by about this many rows in f32.
_SHORTEST_SIDE = 128


def convert_to_integer_products(
    model: _Module, bits: int = 12, *, module_filter_fn: Callable[[nn.Module, str], bool] | None = None
) -> _Module:
    """Has the model's linear layers round their factors to 8 or 12 bits, forward and backward. It returns the model.

    The layers change in place, and their parameters stay as they are. `module_filter_fn` takes a layer and its name,
    and says whether to convert it. A layer with fewer than 128 inputs or outputs stays as it is.
    """
    if not isinstance(model, nn.Module):
        raise TypeError(f"it converts a torch.nn.Module, not a {type(model).__name__}")
    if type(bits) is not int or bits not in (8, 12):
        raise ValueError(f"bits must be 8 or 12, not {bits!r}")
    # Attention multiplies by its output layer's weight itself.
    unused = {each.out_proj for each in model.modules() if isinstance(each, nn.MultiheadAttention)}
    found = [(name, layer, _mixin_for(layer)) for name, layer in model.named_modules() if layer not in unused]
    chosen = [
        (name, layer, mixin)
        for name, layer, mixin in found
        if mixin and (module_filter_fn is None or module_filter_fn(layer, name)) and _is_large(name, layer, mixin)
    ]
    for name, layer, _ in chosen:
        if getattr(layer, "is_frozen", False) and layer.bits != bits:
            raise ValueError(f"{name or 'the layer'} is frozen at {layer.bits} bits")
        if "forward" in vars(layer):
            raise ValueError(f"{name or 'the layer'} has a forward of its own; convert it before it is wrapped")
    for _, layer, mixin in chosen:
        if not isinstance(layer, IntegerLayer):
            _give_class(layer, mixin)
        layer.bits = bits
    _close_fast_paths(model)
    return model


def freeze(model: _Module) -> _Module:
    """Replaces the weights of converted layers by their rounded form, for inference with the same bits.

    It returns the model. The layers change in place, and their weights can no longer be trained.
    """
    layers = {name: each for name, each in model.named_modules() if isinstance(each, IntegerLayer)}
    if not layers:
        raise ValueError("the model has no converted layer; call isograd.convert_to_integer_products first")
    for name, layer in layers.items():
        if parametrize.is_parametrized(layer):
            raise ValueError(f"{name or 'the layer'} has parametrizations; remove them before freezing")
        if any(weight in vars(layer) for weight in layer.weight_names()):
            raise ValueError(f"a hook computes the weight of {name or 'the layer'}; remove it before freezing")
        if any(each.is_meta or is_dtensor(each) for each in layer.parameters()):
            raise ValueError(f"{name or 'the layer'} must hold its whole weight, and not a shard or a meta tensor")
    for layer in layers.values():
        if not layer.is_frozen:
            layer.freeze()
    return model


def _mixin_for(layer: nn.Module) -> type[IntegerLayer] | None:
    """A subclass with another forward computes something else, and is left alone."""
    kind = layer.own_class if isinstance(layer, IntegerLayer) else type(layer)
    conv1d = getattr(sys.modules.get("transformers.pytorch_utils"), "Conv1D", None)
    if kind.forward is nn.Linear.forward:
        return IntegerLinear
    if conv1d is not None and kind.forward is conv1d.forward:
        return IntegerConv1D
    is_experts = all(hasattr(layer, name) for name in ("has_gate", "is_transposed", "num_experts", "down_proj"))
    return IntegerExperts if is_experts and kind.__module__.startswith("transformers.") else None


def _is_large(name: str, layer: nn.Module, mixin: type[IntegerLayer]) -> bool:
    if isinstance(layer, IntegerLayer):
        return True
    if getattr(layer, "has_uninitialized_params", bool)():
        raise ValueError(f"{name or 'the layer'} is lazy; call the model once before converting it")
    weights = [getattr(layer, each) for each in mixin.weight_names(layer)]
    return all(weight.is_floating_point() and min(weight.shape[-2:]) >= _SHORTEST_SIDE for weight in weights)


def _give_class(layer: nn.Module, mixin: type[IntegerLayer]) -> None:
    if parametrize.is_parametrized(layer):  # It has a class to itself, whose base comes back when they are removed.
        type(layer).__bases__ = (class_with(mixin, type(layer).__bases__[0]),)
    else:
        layer.__class__ = class_with(mixin, type(layer))


def _close_fast_paths(model: nn.Module) -> None:
    """For inference, PyTorch's encoder would pass its layers' weights to a fused operator and not call them."""
    for each in model.modules():
        if isinstance(each, nn.TransformerEncoderLayer) and any(
            isinstance(own, IntegerLayer) for own in each.children()
        ):
            each.activation_relu_or_gelu = 0
        if isinstance(each, nn.TransformerEncoder) and any(isinstance(own, IntegerLayer) for own in each.modules()):
            each.use_nested_tensor = False
