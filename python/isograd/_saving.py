"""Changes what a forward saves for its backward into what is cheapest for isograd.

No choice here changes a bit, since a value that is computed again equals the one that would have been saved.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from typing import Any

import torch
from torch import Tensor, fx
from torch._functorch._aot_autograd.descriptors import SavedForBackwardsAOTOutput
from torch._prims_common import make_contiguous_strides_for
from torch.multiprocessing.reductions import StorageWeakRef

from isograd._bridge import DTYPES

aten = torch.ops.aten

# Copying this much costs less than PyTorch spends on each saved tensor.
_MOST_STACKED_BYTES = 32 << 10
_FEWEST_STACKED = 4
_FEWEST_RECOMPUTED = 1 << 16
_SHORTEST_RECOMPUTED_ROW = 64
_FEWEST_CHANNELS = 16

# Adds a call to a graph.
_Add = Callable[..., fx.Node]


def improve_saving(forward: fx.GraphModule, backward: fx.GraphModule, result_count: int) -> None:
    saved = _Saved(forward.graph, backward.graph, result_count)
    _save_aliases_once(saved)
    _recompute_log_softmaxes(saved)
    _put_channels_last(saved, _images(forward.graph))
    _stack_small_tensors(saved)
    if saved.finish():
        forward.recompile()
        backward.recompile()


class _Saved:
    """The tensors that a forward returns for its backward, each with the backward's input for it."""

    def __init__(self, forward: fx.Graph, backward: fx.Graph, result_count: int) -> None:
        self._forward, self._backward = forward, backward
        self._output = forward.output_node()
        self._returned = list(self._output.args[0])
        self._result_count = result_count
        self._has_changed = False
        by_name = {node.name: node for node in backward.find_nodes(op="placeholder")}
        self.inputs = {
            node: by_name[node.name]
            for node in self._returned[result_count:]
            if _is_plain(node) and node.name in by_name and by_name[node.name].meta.get("val") is node.meta["val"]
        }
        self.results = _storages(self._returned[:result_count])
        self.written = _storages(
            operand
            for node in [*forward.nodes, *backward.nodes]
            if isinstance(node.target, torch._ops.OpOverload) and node.target._schema.is_mutable
            for operand in node.all_input_nodes
        )
        # What the user or a later write can reach.
        self.shared = _storages(forward.find_nodes(op="placeholder")) | self.results | self.written
        self._first_call = next(node for node in backward.nodes if node.op != "placeholder")

    def in_forward(self, origin: fx.Node) -> _Add:
        """Calls go right after `origin`, since the forward ends by writing to its inputs."""
        return _adder(origin.next, origin)

    def in_backward(self, origin: fx.Node) -> _Add:
        return _adder(self._first_call, origin)

    def add(self, node: fx.Node, beside: fx.Node) -> fx.Node:
        """Saves a forward's node next to one that is saved. Gives the backward's input for it."""
        if node not in self.inputs:
            self._returned.insert(self._returned.index(beside, self._result_count), node)
            with self._backward.inserting_before(self.inputs[beside]):
                placeholder = self.inputs[node] = self._backward.placeholder(node.name)
            placeholder.target = placeholder.name
            placeholder.meta["val"] = node.meta["val"]
        return self.inputs[node]

    def replace(self, node: fx.Node, by: fx.Node) -> None:
        """Saves a node no longer, since the backward computes it."""
        placeholder = self.inputs.pop(node)
        placeholder.replace_all_uses_with(by)
        self._backward.erase_node(placeholder)
        del self._returned[self._returned.index(node, self._result_count)]
        self._has_changed = True

    def is_kept(self, node: fx.Node) -> bool:
        """Whether it is saved in a way that is not ours to change."""
        return node not in self.inputs and node in self._returned[self._result_count :]

    def finish(self) -> bool:
        if self._has_changed:
            self._output.args = (tuple(self._returned),)
            results = self._output.meta["desc"][: self._result_count]
            saved = map(SavedForBackwardsAOTOutput, range(len(self._returned) - self._result_count))
            self._output.meta["desc"] = [*results, *saved]
        return self._has_changed


def _is_plain(node: Any) -> bool:
    value = node.meta.get("val") if isinstance(node, fx.Node) else None
    return (
        isinstance(value, Tensor)
        and value.layout == torch.strided
        and value.dtype in DTYPES
        and not node.meta.get("saved_tensor_with_no_vc_check")
    )


def _storage(node: fx.Node) -> StorageWeakRef:
    return StorageWeakRef(node.meta["val"].untyped_storage())


def _storages(nodes: Iterable[Any]) -> set[StorageWeakRef]:
    values = (node.meta.get("val") for node in nodes if isinstance(node, fx.Node))
    tensors = (value for value in values if isinstance(value, Tensor) and value.layout == torch.strided)
    return {StorageWeakRef(tensor.untyped_storage()) for tensor in tensors}


def _adder(before: fx.Node, origin: fx.Node) -> _Add:
    def add(target: torch._ops.OpOverload, *args: Any, **kwargs: Any) -> fx.Node:
        with before.graph.inserting_before(before):
            node = before.graph.call_function(target, args, kwargs)
        node.meta["val"] = target(*fx.node.map_arg(args, lambda operand: operand.meta["val"]), **kwargs)
        node.meta["stack_trace"] = origin.meta.get("stack_trace")
        return node

    return add


def _is_below(size: int | torch.SymInt, bound: int) -> bool:
    return isinstance(size, int) and size < bound


def _is_contiguous(value: Tensor) -> bool:
    """Compared as text, since comparing symbolic sizes would add guards."""
    return str((0, make_contiguous_strides_for(value.shape))) == str((value.storage_offset(), value.stride()))


def _save_aliases_once(saved: _Saved) -> None:
    for node in list(saved.inputs):
        base = node
        while base.target in (aten.detach.default, aten.alias.default):
            base = base.args[0]
        if base is not node and _is_plain(base) and not saved.is_kept(base) and _storage(base) not in saved.shared:
            saved.replace(node, saved.add(base, beside=node))


def _recompute_log_softmaxes(saved: _Saved) -> None:
    """Saves the logits and two numbers for each row. A loss reads few of the other results, so none is written."""
    for node in [node for node in saved.inputs if node.target is aten._log_softmax.default]:
        logits, dim, _ = node.args
        x, y = logits.meta["val"], node.meta["val"]
        if (
            x.dtype not in (torch.float32, torch.float64)
            or _is_below(x.numel(), _FEWEST_RECOMPUTED)
            or _is_below(x.size(dim), _SHORTEST_RECOMPUTED_ROW)
            or str(x.stride()) != str(y.stride())
            or not _is_plain(logits)
            or saved.is_kept(logits)
            or _storage(logits) in saved.written
            or _storage(node) in saved.results
        ):
            continue
        # These are the steps of its lowering, with which they merge.
        add = saved.in_forward(node)
        top = add(aten.amax.default, logits, [dim], True)
        terms = add(aten.exp.default, add(aten.sub.Tensor, logits, top))
        log_total = add(aten.log.default, add(aten.sum.dim_IntList, terms, [dim], True))
        logits, top, log_total = (saved.add(each, beside=node) for each in (logits, top, log_total))
        add = saved.in_backward(node)
        saved.replace(node, add(aten.sub.Tensor, add(aten.sub.Tensor, logits, top), log_total))


def _images(graph: fx.Graph) -> set[fx.Node]:
    """The results of two-dimensional convolutions on the CPU, and what follows from them with no change of axes."""
    images: set[fx.Node] = set()
    for node in graph.nodes:
        is_view = getattr(node.target, "is_view", False) and node.target is not aten.detach.default
        if is_view or not (node.target is aten.convolution.default or images.intersection(node.all_input_nodes)):
            continue
        value = node.meta.get("val")
        if isinstance(value, tuple | list) or (_is_plain(node) and value.dim() == 4 and value.device.type == "cpu"):
            images.add(node)
    return images


def _put_channels_last(saved: _Saved, images: set[fx.Node]) -> None:
    """Convolutions are fastest on such images. Neither clone makes a copy: they only change where elements are kept."""
    holders = Counter(map(_storage, saved.inputs))
    for node in [node for node in saved.inputs if node in images]:
        value = node.meta["val"]
        if (
            _is_contiguous(value)
            and not _is_below(value.size(1), _FEWEST_CHANNELS)
            and holders[_storage(node)] == 1
            and _storage(node) not in saved.shared
            and _is_computed_here(node)
        ):
            moved = saved.in_forward(node)(aten.clone.default, node, memory_format=torch.channels_last)
            kept = saved.add(moved, beside=node)
            saved.replace(
                node, saved.in_backward(node)(aten.clone.default, kept, memory_format=torch.contiguous_format)
            )


def _is_computed_here(node: fx.Node) -> bool:
    """The result of a collective, for one, may not be there yet."""
    while not isinstance(node.target, torch._ops.OperatorBase) and node.all_input_nodes:
        node = node.all_input_nodes[0]
    return getattr(node.target, "namespace", None) == "aten"


def _stack_small_tensors(saved: _Saved) -> None:
    """The steps of a recurrence save many small tensors of one shape, which then pass as one."""
    groups = defaultdict(list)
    for node in saved.inputs:
        value = node.meta["val"]
        size = value.untyped_storage().nbytes()
        if (
            all(isinstance(each, int) for each in (size, *value.shape, *value.stride()))
            and 0 < size == value.nbytes <= _MOST_STACKED_BYTES
            and _is_contiguous(value)
            and _storage(node) not in saved.shared
            and _is_computed_here(node)
        ):
            groups[value.shape, value.dtype, value.device].append(node)
    for nodes in groups.values():
        if len(nodes) >= _FEWEST_STACKED:
            last = max(nodes)
            stack = saved.add(saved.in_forward(last)(aten.stack.default, nodes), beside=last)
            for index, node in enumerate(nodes):
                saved.replace(node, saved.in_backward(node)(aten.select_copy.int, stack, 0, index))
