"""Calls a plain region's forward and backward without AOTAutograd's wrappers.

Those wrappers undo the tracer's rewrites: they apply writes to inputs, make views again, wrap subclasses and pass
tokens. They cost more than a small graph's kernels do, even where there is nothing to undo. A region is plain if its
sizes are static and its graphs only turn ordinary tensors into new ones.

The first call takes the wrappers' way, and so does any unusual one. The autograd node stays AOTAutograd's, since
compiled autograd looks into it.
"""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor, fx

from isograd import _torch
from isograd._graphs._graph import Boxed
from isograd._torch import _aot

_Call = Callable[..., Any]


class Direct:
    def __init__(self, examples: Sequence[Any]) -> None:
        self._input_count = len(examples)
        self._needs_gradient = tuple(isinstance(each, Tensor) and each.requires_grad for each in examples)
        self._is_deterministic = torch.are_deterministic_algorithms_enabled()
        self._results: list[_aot.Result] = []
        self._saved_count = 0
        self._forward: Boxed | None = None  # None unless the region is plain, as is the next.
        self._backward: Boxed | None = None
        self._tangent_strides: list[tuple[int, tuple[int, ...]]] = []  # With the place of each one's result.

    def note_forward(self, graph: fx.GraphModule, function: Boxed) -> None:
        """Call it while AOTAutograd compiles the forward, or the only graph of a region that has no backward."""
        described = [node.meta.get("desc") for node in graph.graph.find_nodes(op="placeholder")]
        takes_inputs = described == [*map(_aot.PlainInput, range(self._input_count))]
        returned = graph.graph.output_node().args[0]
        results = _aot.plain_results() if _torch.IS_TESTED_RELEASE else None
        if results is not None and takes_inputs and _is_plain(graph) and all(map(_is_static_tensor, returned)):
            self._results, self._saved_count, self._forward = results, len(returned) - len(results), function

    def note_backward(self, graph: fx.GraphModule, function: Boxed) -> None:
        tangents = graph.graph.find_nodes(op="placeholder")[self._saved_count :]
        places = [place for place, result in enumerate(self._results) if result.requires_grad]
        gives_gradients = len(graph.graph.output_node().args[0]) == self._input_count
        if self._forward and gives_gradients and len(tangents) == len(places) and _is_plain(graph):
            self._tangent_strides = [(i, node.meta["val"].stride()) for i, node in zip(places, tangents, strict=True)]
            self._backward = function

    def shortened(self, compiled: _Call, has_backward: bool) -> _Call:
        """`compiled` is the region in AOTAutograd's wrappers."""
        forward = self._forward
        if forward is None:
            return compiled
        # The wrappers turn gradients on around an autograd node, and off around a graph that has none.
        in_either_mode = not any(self._needs_gradient)
        direct: _Call | None = None
        is_first = True  # DDP makes that call with fake tensors, which only the wrappers expect.

        def call(*inputs: Any) -> Any:
            nonlocal direct, is_first
            is_usual = in_either_mode or torch.is_grad_enabled() == has_backward
            if direct and is_usual and not _torch.is_any_autocast_enabled() and not _torch.has_saving_hooks():
                return direct(*inputs)
            results = compiled(*inputs)
            if is_first:
                is_first = False
                direct = self._through_node_of(results, forward) if has_backward else lambda *args: forward([*args])
            return results

        return call

    def _through_node_of(self, results: Sequence[Tensor], forward: Boxed) -> _Call | None:
        node = next((each.grad_fn for each in results if _aot.is_compiled_node(each.grad_fn)), None)
        # The wrappers detach an input that gets no gradient, and keep on the node whatever is no saved tensor.
        if node is None or node.needs_input_grad != self._needs_gradient or any(vars(node).values()):
            return None
        empty_members, count = dict(vars(node)), len(self._results)
        views = [place for place, result in enumerate(self._results) if result.is_view]
        constants = [place for place, result in enumerate(self._results) if not result.requires_grad]

        def run_forward(ctx: Any, *inputs: Any) -> tuple[Tensor, ...]:
            returned = forward([*inputs])
            ctx.save_for_backward(*returned[count:])
            vars(ctx).update(empty_members)
            for place in views:
                returned[place] = torch.ops.aten._unsafe_view.default(returned[place], returned[place].shape)
            _aot.mark_constant(ctx, [returned[place] for place in constants])
            return tuple(returned[:count])

        _aot.wrap_backward(node, self._run_backward)
        return _aot.with_forward(node, run_forward)

    def _run_backward(self, original: Callable[[], Any], node: Any, grads: Sequence[Any]) -> Any:
        is_unusual = (
            torch.is_grad_enabled()
            or _torch.is_any_autocast_enabled()
            or _torch.is_under_torch_func()
            or torch.are_deterministic_algorithms_enabled() != self._is_deterministic
        )
        if self._backward is None or is_unusual:
            return original()
        for place, strides in self._tangent_strides:
            if type(grads[place]) is not Tensor or grads[place].layout is not torch.strided:
                return original()
            if grads[place].stride() != strides:
                return original()
        inputs = [*node.saved_tensors, *[grads[place] for place, _ in self._tangent_strides]]
        # The graph can then free each of them after its last use.
        node.maybe_clear_saved_tensors()
        if isinstance(grads, list):
            grads.clear()
        return tuple(self._backward(inputs))


def _is_static_tensor(node: Any) -> bool:
    value = node.meta.get("val") if isinstance(node, fx.Node) else None
    if not isinstance(value, Tensor) or value.layout is not torch.strided:
        return False
    return all(isinstance(each, int) for each in (*value.shape, *value.stride()))


def _is_plain(graph: fx.GraphModule) -> bool:
    operators = (node.target for node in graph.graph.nodes if isinstance(node.target, _torch.OpOverload))
    writes = any(_torch.schema_of(each).is_mutable for each in operators)
    return not writes and all(map(_is_static_tensor, graph.graph.find_nodes(op="placeholder")))
