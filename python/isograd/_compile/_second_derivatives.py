"""Lets a backward with `create_graph=True` go through a compiled region.

AOTAutograd's backward cannot be differentiated. So such a backward runs Dynamo's graph again, one operator at a time
under `exact()`, and differentiates that. For this, a call leaves its inputs on its autograd node until its backward.
"""

import contextlib
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Any, NamedTuple

import torch
from torch import Tensor, fx
from torch.autograd.graph import get_gradient_edge

from isograd import _torch
from isograd._torch import _aot

_BATCH_NORM = torch.ops.aten._native_batch_norm_legit_functional.default
_Tensors = Sequence[Tensor | None]  # A gradient is None where nothing depends on its input.
_Formula = Callable[..., _Tensors]
_Exact = Callable[[], AbstractContextManager[None]]

# The old value of an input that the region writes is kept up to this size, which covers a spectral norm's vectors.
_MOST_COPIED = 1 << 16
_CALL = "isograd_call"


class _Exactly(torch.autograd.Function):
    """A formula whose derivatives of every order run on isograd, also outside `exact()`."""

    @staticmethod
    def forward(ctx: Any, exact: _Exact, formula: _Formula, *tensors: Tensor | None) -> _Tensors:
        ctx.exact, ctx.formula = exact, formula
        ctx.save_for_backward(*tensors)
        ctx.set_materialize_grads(False)
        with exact(), torch.enable_grad():
            leaves = [None if each is None else each.detach().requires_grad_() for each in tensors]
            return tuple(None if each is None else each.detach() for each in formula(*leaves))

    @staticmethod
    def backward(ctx: Any, *grads: Tensor | None) -> _Tensors:
        tensors, formula = ctx.saved_tensors, ctx.formula

        def transposed(*given: Tensor | None) -> _Tensors:
            return _gradients(formula(*given[: len(tensors)]), given[: len(tensors)], given[len(tensors) :])

        return None, None, *_Exactly.apply(ctx.exact, transposed, *tensors, *grads)


def _gradients(results: _Tensors, inputs: _Tensors, grads: _Tensors) -> _Tensors:
    both = zip(results, grads, strict=True)
    pairs = [(root, grad) for root, grad in both if root is not None and grad is not None and root.requires_grad]
    if not pairs:
        return [None] * len(inputs)
    roots, weights = zip(*pairs, strict=True)
    wanted = [each for each in inputs if each is not None]
    found = iter(torch.autograd.grad(roots, wanted, weights, create_graph=True, allow_unused=True))
    return [None if each is None else next(found) for each in inputs]


class _Call(NamedTuple):
    region: "Region"
    inputs: Sequence[Any]
    versions: list[int]
    old_values: dict[int, Tensor]  # By the input's place.
    generator_state: Tensor | None
    roots: list[
        tuple[int, int, bool]
    ]  # The node's output number, the result's place, and whether it is that one's base.


class Region:
    """Make it where the region is compiled, since it takes the settings of autocast from there."""

    def __init__(self, module: fx.GraphModule, exact: _Exact) -> None:
        self._module, self._exact = module, exact
        self._autocasts = [
            (kind, torch.get_autocast_dtype(kind), torch.is_autocast_enabled(kind)) for kind in ("cpu", "cuda")
        ]
        self.has_backward = self._draws = False
        self.written: list[int] = []  # The places of the inputs that it writes.
        self.needed: list[int] = []  # Those among them whose old values matter.
        self._roots: list[tuple[int, int, bool]] | None = None

    def note(self, forward: fx.GraphModule, written: list[int]) -> None:
        """Call it with the forward of a region that has a backward."""
        self.has_backward, self.written = True, written
        inputs = ((node, node.meta.get("desc")) for node in forward.graph.find_nodes(op="placeholder"))
        places = ((node, each.idx) for node, each in inputs if isinstance(each, _aot.PlainInput))
        self.needed = [place for node, place in places if place in written and _reaches_a_result(node)]
        self._draws = any(map(_is_random, forward.graph.nodes))

    def differentiable(self, compiled: Callable[..., Any]) -> Callable[..., Any]:
        def call(*inputs: Any) -> Any:
            state = torch.get_rng_state() if self._draws else None
            old = {i: inputs[i].detach().clone() for i in self.needed if inputs[i].numel() <= _MOST_COPIED}
            results = compiled(*inputs)
            roots = self._roots = self._roots or _find_roots(results)
            # Hooks on saved tensors, such as those of a checkpoint, must decide what stays in memory.
            if roots and not _torch.has_saving_hooks():
                node = _root(results, *roots[0][1:]).grad_fn
                setattr(node, _CALL, _Call(self, inputs, _versions(inputs), old, state, roots))
            return results

        return call if self.has_backward else compiled

    def run_again(self, call: _Call, inputs: list[Any]) -> Any:
        with contextlib.ExitStack() as stack:
            for kind, dtype, is_enabled in self._autocasts:
                stack.enter_context(torch.autocast(kind, dtype) if is_enabled else contextlib.nullcontext())
            if call.generator_state is not None:
                stack.enter_context(torch.random.fork_rng(devices=[]))
                torch.set_rng_state(call.generator_state)
            return self._module(*(each.clone() if i in self.written else each for i, each in enumerate(inputs)))

    def backward(self, call: _Call, node: Any, grads: Sequence[Tensor | None]) -> tuple[Tensor | None, ...]:
        values = _values_at_call(call)
        # What the region writes has a new history, so no edge is found for it.
        tensors = (each for each in enumerate(call.inputs) if isinstance(each[1], Tensor) and each[1].requires_grad)
        place_of = {tuple(get_gradient_edge(tensor))[:2]: place for place, tensor in tensors}
        edges = [edge for edge in node.next_functions if edge[0] is not None]
        given = {number: grad for number, grad in enumerate(grads) if grad is not None}
        roots = [root for root in {root[0]: root for root in call.roots}.values() if root[0] in given]
        if any(edge not in place_of for edge in edges):
            raise _refusal("it writes to, or takes views of, an input that requires a gradient")
        places = [place_of[edge] for edge in edges]

        def formula(*tensors: Tensor) -> _Tensors:
            replaced = dict(zip(places, tensors, strict=False))
            results = self.run_again(call, [replaced.get(place, each) for place, each in enumerate(values)])
            return _gradients(
                [_root(results, *root[1:]) for root in roots], tensors[: len(places)], tensors[len(places) :]
            )

        operands = [*(call.inputs[place] for place in places), *(given[root[0]] for root in roots)]
        found = iter(_Exactly.apply(self._exact, formula, *operands))
        return tuple(next(found) if is_needed else None for is_needed in node.needs_input_grad)


def _reaches_a_result(start: fx.Node) -> bool:
    """A counter does not, nor do the running statistics of a batch norm that trains, though its backward takes them."""
    seen: set[fx.Node] = set()
    statistics: set[fx.Node] = set()
    waiting = [start]
    while waiting:
        node = waiting.pop()
        for user in node.users.keys() - seen:
            if user.op == "output":
                if node not in statistics:
                    return True
            elif user.target is _BATCH_NORM and node in user.args[3:5] and user.args[5]:
                updated = {part for part in user.users if part.args[1] in (3, 4)}
                statistics |= updated
                waiting += updated
            else:
                seen.add(user)
                waiting.append(user)
    return False


def _is_random(node: fx.Node) -> bool:
    targets = (node.target, *node.args[:1])  # The second, for an operator whose key is saved.
    return any(torch.Tag.nondeterministic_seeded in getattr(target, "tags", ()) for target in targets)


def _refusal(reason: str) -> NotImplementedError:
    return NotImplementedError(
        f"unsupported create_graph=True through a compiled function, because {reason}. "
        "Leave that function uncompiled under isograd.exact()."
    )


def _versions(inputs: Sequence[Any]) -> list[int]:
    """0 for what counts none."""
    try:
        return [*map(_torch.version_of, inputs)]
    except (AttributeError, RuntimeError):
        return [
            _torch.version_of(each) if isinstance(each, Tensor) and not each.is_inference() else 0 for each in inputs
        ]


def _values_at_call(call: _Call) -> list[Any]:
    for place, (then, now) in enumerate(zip(call.versions, _versions(call.inputs), strict=True)):
        is_lost = place in call.region.needed if place in call.region.written else now != then
        if is_lost and place not in call.old_values:
            raise _refusal("one of its inputs has been changed in place")
    return [call.old_values.get(place, each) for place, each in enumerate(call.inputs)]


def _root(results: Sequence[Any], place: int, is_base: bool) -> Tensor:
    base = _torch.base_of(results[place]) if is_base else None
    return results[place] if base is None else base


def _find_roots(results: Sequence[Any]) -> list[tuple[int, int, bool]]:
    """The results of the region's own node. A result may also be a view of one, or come straight from an input."""
    places = [place for place, each in enumerate(results) if isinstance(each, Tensor)]
    candidates = [(place, is_base, _root(results, place, is_base)) for place in places for is_base in (True, False)]
    nodes = [root.grad_fn for *_, root in candidates if _aot.is_compiled_node(root.grad_fn)]
    if not nodes:
        return []
    node = max(nodes, key=_aot.age_of)
    _aot.wrap_backward(node, _backward)
    return [(root.output_nr, place, is_base) for place, is_base, root in candidates if root.grad_fn is node]


def _backward(original: Callable[[], Any], node: Any, grads: Sequence[Tensor | None]) -> Any:
    call = getattr(node, _CALL, None)
    if not _aot.keeps_graph():
        setattr(node, _CALL, None)
    if not torch.is_grad_enabled():
        del call  # So that the backward can free what it is done with.
        return original()
    if call is None:
        raise _refusal("it ran under hooks for saved tensors, or an earlier backward has freed its inputs")
    return call.region.backward(call, node, grads)
