"""Has autograd add many gradients of one tensor in one kernel, and in the order in which it would add them singly.

A recurrent weight gets a gradient from each step, and autograd adds each to the total so far. A node cannot add its
own first, since that total may already hold gradients from the weight's other users, and no node can read it. But the
second operand of an addition sees the first. So the node sends its first gradient along one edge as usual, and all the
others along the next as one `Addends`. Autograd adds that to the total at once, and the sum is an ordinary tensor.
"""

import functools
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, fx

from isograd import _torch
from isograd._graphs._graph import Boxed
from isograd._graphs._recorder import prepare
from isograd._torch._patching import hidden_from_dynamo

aten = torch.ops.aten

# One `Addends` costs as much as about eight additions of small tensors, on a Zen 5.
FEWEST = 12
# These keep the terms apart. Autograd converts each gradient to a parameter's `grad_dtype`, and a hook may copy it.
_COPIES = (aten._to_copy.default, aten.clone.default, aten.detach.default)


class Addends(Tensor):
    """Stands for the sum of a stack along its first axis. Make one only where `_fusing.can_fuse` that stack."""

    terms: Tensor

    def __new__(cls, terms: Tensor) -> "Addends":
        addends = _torch.make_wrapper(cls, terms.shape[1:], dtype=terms.dtype, device=terms.device)
        addends.terms = terms
        return addends

    def __init__(self, _: Tensor) -> None:
        pass

    @classmethod
    @hidden_from_dynamo
    def __torch_dispatch__(
        cls, operator: Any, types: Sequence[Any], args: Sequence[Any] = (), kwargs: dict[str, Any] | None = None
    ) -> Any:
        if operator is aten.add.Tensor and type(args[0]) is Tensor and not kwargs:
            total, addends = args
            return _chain(addends.terms.size(0))([total, addends.terms])[0]
        if operator in _COPIES:
            return cls(operator(args[0].terms, **kwargs or {}))
        # Only a hook on the node itself gets here, and one that computes.
        args, kwargs = _torch.tree_map_only(cls, lambda each: each.terms.sum(0), (args, kwargs or {}))
        return operator(*args, **kwargs)


@functools.cache
def _chain(count: int) -> Boxed:
    graph = fx.Graph()
    total, terms = graph.placeholder("total"), graph.placeholder("terms")
    for place in range(count):
        total = graph.call_function(aten.add.Tensor, (total, graph.call_function(aten.select.int, (terms, 0, place))))
    graph.output([total])
    return prepare(fx.GraphModule(torch.nn.Module(), graph), "sum of gradients")
