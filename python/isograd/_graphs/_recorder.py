"""Writes down the operators that a formula runs, as an FX graph. `make_fx` would take seconds to import Dynamo."""

import operator
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import torch
from torch import Tensor, fx

from isograd import _native, _torch
from isograd._graphs import _graph
from isograd._torch._patching import hidden_from_dynamo

aten = torch.ops.aten

# An input or a result of a part of a graph: one node's value, or those of several stacked into one tensor.
Port: TypeAlias = fx.Node | tuple[fx.Node, ...]

# Under `detect_anomaly`, autograd checks each gradient with these. That is a setting of the whole process.
_CHECKS = frozenset({"aten::isnan", "aten::_is_any_true", "aten::_local_scalar_dense"})


class Recorder(_torch.DispatchMode):
    """For formulas that write to no tensor, and read none but their inputs. Autograd's operators count too."""

    def __init__(self) -> None:
        super().__init__()
        self.graph = fx.Graph()
        self._nodes: dict[int, fx.Node] = {}  # By the tensor's id.
        self._tensors: list[Tensor] = []  # They keep the ids taken.

    def add_input(self, name: str, tensors: Iterable[Tensor]) -> fx.Node:
        """All these tensors stand for it."""
        node = self.graph.placeholder(name)
        for tensor in tensors:
            self._note(tensor, node)
        return node

    def node_of(self, tensor: Tensor) -> fx.Node:
        return self._nodes[id(tensor)]

    def tensor_of(self, node: fx.Node) -> Tensor:
        return node.meta["tensor"]

    def _note(self, tensor: Tensor, node: fx.Node) -> None:
        self._nodes[id(tensor)] = node
        self._tensors.append(tensor)
        node.meta.setdefault("tensor", tensor)

    @hidden_from_dynamo
    def __torch_dispatch__(
        self, overload: Any, types: Sequence[Any], args: Sequence[Any] = (), kwargs: dict[str, Any] | None = None
    ) -> Any:
        result = overload(*args, **kwargs or {})
        if overload.name() in _CHECKS:
            return result
        if overload is aten.detach.default:  # Autograd saves and restores a result.
            self._note(result, self.node_of(args[0]))
            return result
        if overload is aten.zeros.default:
            # Autograd fills in for a missing gradient beside one that it has. In this form the graph names no size.
            overload = aten.zeros_like.default
            args, kwargs = [next(each for each in reversed(self._tensors) if each.shape == result.shape)], {}
        operands = fx.node.map_aggregate(tuple(args), lambda arg: self.node_of(arg) if isinstance(arg, Tensor) else arg)
        node = self.graph.call_function(overload, operands, kwargs)
        if isinstance(result, Tensor):
            self._note(result, node)
        else:
            for place, item in enumerate(result):
                self._note(item, self.graph.call_function(operator.getitem, (node, place)))
        return result


def extract(graph: fx.Graph, inputs: Sequence[Port], results: Sequence[Port | None]) -> fx.GraphModule:
    """The calls that lead from some nodes to others, in their order."""
    part, copies = fx.Graph(), {}
    for port, given in zip(inputs, [part.placeholder(f"input{i}") for i in range(len(inputs))], strict=True):
        if isinstance(port, fx.Node):
            copies[port] = given
        else:
            copies |= {node: part.call_function(aten.select.int, (given, 0, i)) for i, node in enumerate(port)}
    wanted = {node for port in results for node in (port if isinstance(port, tuple) else [port])}
    for node in reversed(graph.nodes):
        if node in wanted and node not in copies:
            wanted.update(node.all_input_nodes)
    for node in graph.nodes:
        if node in wanted and node not in copies:
            copies[node] = part.call_function(node.target, *fx.map_arg((node.args, node.kwargs), copies.__getitem__))

    def copy_of(port: Port) -> fx.Node:
        if isinstance(port, fx.Node):
            return copies[port]
        return part.call_function(aten.stack.default, ([copies[node] for node in port],))

    part.output([port and copy_of(port) for port in results])
    return fx.GraphModule(torch.nn.Module(), part)


def prepare(module: fx.GraphModule, name: str) -> _graph.Boxed:
    """A function that runs all of it on isograd."""
    return _native.prepare(_graph.describe(module, name, lambda *_: None))
