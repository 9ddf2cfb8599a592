"""Runs a formula of many small eager operators as one graph and one autograd node, with the bits that they give.

Fusing changes no operator's bits. What needs care is the order in which autograd adds up a tensor's gradients:

- An input may have other users, so the node must not add its own gradients for that input first. It has an edge for
  each use instead, and autograd adds those one by one. `_addends.py` makes that fast where they are many.
- The backward is whatever autograd does with the formula, recorded once for each set of gradients that arrives.
- Under `create_graph=True` that recording runs one operator at a time. What it reads of the forward's values comes
  out of a second node, `_Inner`, which collects their gradients in a later pass and hands them to the first. They then
  enter the formula's backward before any of its own, as they would have, since their nodes are the younger.
"""

import collections
import contextlib
import functools
import itertools
import operator
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, fx

from isograd import _debug, _torch
from isograd._graphs._eager import FLOATS
from isograd._graphs._graph import Boxed
from isograd._graphs._recorder import Port, Recorder, extract, prepare
from isograd._modes import _stack
from isograd._modes._mode import active_modes
from isograd._rules import _addends
from isograd._torch import _dynamo
from isograd._torch._patching import called_while_tracing, hidden_from_dynamo

Formula = Callable[..., Sequence[Tensor]]
_Gradients = Sequence[Tensor | None]

_shape_of = operator.attrgetter("shape")

_MOST_FORMULAS = 256  # With their types and sizes.
_RECORDED_ROWS = 2  # One recording serves any size of batch, since it takes far longer than a compile.


def can_fuse(tensors: Sequence[Tensor]) -> bool:
    """Whether they are ordinary, and nothing but `exact()` would see or change the formula's operators."""
    if not _torch.IS_TESTED_RELEASE or _torch.count_modes() != 1 or _debug.is_any_on():
        return False
    if _torch.is_any_autocast_enabled() or _torch.is_under_torch_func() or _torch.forward_ad_level() >= 0:
        return False
    # A checkpoint must save the same tensors when it runs again, which may be under other modes.
    if _torch.has_saving_hooks() or torch.is_anomaly_enabled():
        return False
    modes = active_modes()
    is_exact = bool(modes) and not modes[0].only_watches and not modes[0].allowed
    return is_exact and not _dynamo.compiles_backwards() and all(map(_is_ordinary, tensors))


def _is_ordinary(tensor: Tensor) -> bool:
    is_plain = type(tensor) in (Tensor, torch.nn.Parameter) and tensor.is_cpu and tensor.dtype in FLOATS
    return is_plain and _torch.has_storage(tensor) and not tensor.is_neg()


def fused(
    formula: Formula, batches: Sequence[Tensor], weights: Sequence[Tensor], uses: tuple[int, ...]
) -> Sequence[Tensor]:
    """Runs `formula` on the tensors at the places `uses` among the batches and the weights, if `can_fuse` those.

    The formula must use each parameter once at most. Of two that get the same tensor, it must use the first one last.
    A weight that it uses many times must be none of the other tensors.
    Its operators must not depend on the batches' rows, which lie along their last axis but one, and each value that it
    computes must have those rows. The caller must not write to the first result, and autograd does not show it the
    gradient that a result gets inside the formula.
    """
    tensors, wants_gradients = [*batches, *weights], torch.is_grad_enabled() and not torch.is_inference_mode_enabled()
    shapes = [(*shape[:-2], _RECORDED_ROWS, shape[-1]) for shape in map(tuple, map(_shape_of, batches))]
    shapes += map(_shape_of, weights)
    inputs = tuple([(shapes[i], x.dtype, wants_gradients and x.requires_grad) for i, x in enumerate(tensors)])
    program = _program(formula, inputs, uses)
    if not program.edges:
        return program.forward(tensors)
    with _torch.without_modes():  # Or autograd would call the mode for each result that it saves.
        return _Fused.apply(program, tensors, *[tensors[i] for i in program.edges])


class _Recording(NamedTuple):
    recorder: Recorder
    leaves: list[Tensor]  # For each use.
    results: list[fx.Node]


class _Backward(NamedTuple):
    """For one set of gradients that arrive. Each takes those last."""

    whole: fx.GraphModule  # Of the saved values, as is the next.
    function: Boxed
    stacked_edges: list[int]  # For these, `function` gives the terms of an `Addends`.
    one_at_a_time: fx.GraphModule  # Of the inputs and results that it reads, and the inner values.


class _Program:
    """It names a value of the forward by its place among the nodes of a recording, which is the same in each."""

    def __init__(self, formula: Formula, inputs: tuple[tuple[Any, ...], ...], uses: tuple[int, ...]) -> None:
        self._formula, self._inputs, self._uses = formula, inputs, uses
        self.name = f"program {next(_numbers)}"  # Dynamo guards on a string.
        _by_name[self.name] = self
        with self._recording() as recording:
            graph, results = recording.recorder.graph, recording.results
            places = {node: place for place, node in enumerate(graph.nodes)}
            given = [*places][: len(inputs)] + results
            _, gradients = _record_backward(recording, results)
        read = [node for node in places if any(user not in places for user in node.users)]
        bases = [*dict.fromkeys(_base_of(node, given) for node in read)]
        inner = [node for node in read if node not in given]
        saved = [node for node in bases if node in given]
        stacks = _by_shape(node for node in bases if node not in given)

        self._uses_with_edges = [place for place, each in enumerate(gradients) if each is not None]
        self.edges = [uses[place] for place in self._uses_with_edges]  # The input to which each leads.
        self.result_count = len(results)
        self.forward = prepare(extract(graph, given[: len(inputs)], [*results, *stacks]), "fused forward")
        # Among the inputs, followed by what `forward` gives. The stacks come last.
        ports: list[Port] = [*given, *stacks]
        self.places_of_saved = [*map(ports.index, [*saved, *stacks])]
        self.inner_values = extract(graph, [*saved, *stacks], inner)
        self.unstacked_count = len(saved)
        self._places = fx.map_arg((saved, stacks, inner), places.__getitem__)
        self._backwards: dict[tuple[bool, ...], _Backward] = {}

    @contextlib.contextmanager
    def _recording(self) -> Iterator[_Recording]:
        """Runs the formula on zeros, in PyTorch, apart from the caller's settings, since later callers share it."""
        recorder = Recorder()
        with _stack.only([]), _torch.plain_autograd():
            zeros = [torch.zeros(shape, dtype=dtype, device="cpu") for shape, dtype, _ in self._inputs]
            leaves = [zeros[i].detach().requires_grad_(self._inputs[i][2]) for i in self._uses]
            for place in range(len(zeros)):
                recorder.add_input(f"input{place}", (x for i, x in zip(self._uses, leaves, strict=True) if i == place))
            with recorder.pushed():
                results = self._formula(*leaves)
            yield _Recording(recorder, leaves, [*map(recorder.node_of, results)])

    def backward(self, arrivals: tuple[bool, ...]) -> _Backward:
        """`arrivals` says for each result, and then perhaps for each inner value, whether it has a gradient."""
        if arrivals not in self._backwards:
            with self._recording() as recording:
                graph = recording.recorder.graph
                nodes = [*graph.nodes]
                saved, stacks, inner = map(list, fx.node.map_aggregate(self._places, nodes.__getitem__))
                roots = [node for node, arrives in zip(recording.results + inner, arrivals, strict=False) if arrives]
                tangents, gradients = _record_backward(recording, roots)
            gradients = [gradients[place] for place in self._uses_with_edges]
            whole, stepwise = (extract(graph, [*saved, *values, *tangents], gradients) for values in (stacks, inner))
            ports = _gathered(gradients, self.edges)
            function = prepare(extract(graph, [*saved, *stacks, *tangents], ports), "fused backward")
            stacked_edges = [edge for edge, port in enumerate(ports) if isinstance(port, tuple)]
            self._backwards[arrivals] = _Backward(whole, function, stacked_edges, stepwise)
        return self._backwards[arrivals]


_program = functools.lru_cache(_MOST_FORMULAS)(_Program)
_by_name: weakref.WeakValueDictionary[str, _Program] = weakref.WeakValueDictionary()
_numbers = itertools.count()


@called_while_tracing
def _attach_backward(name: str, arrivals: tuple[bool, ...]) -> str:
    """Gives the attribute of the program that holds the module, since Dynamo cannot call a constant."""
    program, attribute = _by_name[name], "backward_" + "".join(str(int(each)) for each in arrivals)
    setattr(program, attribute, program.backward(arrivals).whole)
    return attribute


def _record_backward(recording: _Recording, roots: list[fx.Node]) -> tuple[list[fx.Node], list[fx.Node | None]]:
    """Gives the inputs that stand for the roots' gradients, and the gradient of each use."""
    recorder, leaves = recording.recorder, recording.leaves
    tensors = [*map(recorder.tensor_of, roots)]
    seeds = [*map(torch.zeros_like, tensors)]
    tangents = [recorder.add_input(f"seed{place}", [seed]) for place, seed in enumerate(seeds)]
    pairs = [(root, seed) for root, seed in zip(tensors, seeds, strict=True) if root.requires_grad]
    wanted = [leaf for leaf in leaves if leaf.requires_grad]
    if not pairs:
        return tangents, [None] * len(leaves)
    with recorder.pushed():
        found = iter(torch.autograd.grad([r for r, _ in pairs], wanted, [s for _, s in pairs], allow_unused=True))
    gradients = (next(found) if leaf.requires_grad else None for leaf in leaves)
    return tangents, [None if each is None else recorder.node_of(each) for each in gradients]


def _base_of(node: fx.Node, given: Sequence[fx.Node]) -> fx.Node:
    """A view costs nothing to take again, and much to hand to PyTorch."""
    while node not in given and (
        node.target in (operator.getitem, torch.ops.aten.unsafe_split.Tensor) or node.target.is_view
    ):
        node = node.args[0]
    return node


def _by_shape(nodes: Iterable[fx.Node]) -> list[tuple[fx.Node, ...]]:
    """Values that can be saved as one stack. To hand a small tensor to PyTorch costs more than to compute it."""
    groups = collections.defaultdict(list)
    for node in nodes:
        groups[node.meta["tensor"].shape, node.meta["tensor"].dtype].append(node)
    return [*map(tuple, groups.values())]


def _gathered(gradients: Sequence[fx.Node | None], edges: Sequence[int]) -> list[Port | None]:
    """Where an input has many gradients, all but the first become one stack, on the edge of the second."""
    ports: list[Port | None] = [*gradients]
    for target in {*edges}:
        own = {edge: each for edge, each in enumerate(gradients) if each is not None and edges[edge] == target}
        later = [*own][1:]
        if len(later) >= _addends.FEWEST:
            for edge in later:
                ports[edge] = None
            ports[later[0]] = tuple(own[edge] for edge in later)
    return ports


class _Fused(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, program: _Program, tensors: Sequence[Tensor], *_: Tensor) -> tuple[Tensor, ...]:
        returned = program.forward([*tensors])
        values = [*tensors, *returned]
        # Through a result, an `_Inner` gets an edge to this node.
        ctx.save_for_backward(*[values[place] for place in program.places_of_saved], returned[0])
        ctx.set_materialize_grads(False)
        ctx.program, ctx.inner_node, ctx.inner_gradients = program, None, []
        return tuple(returned[: program.result_count])

    @staticmethod
    def backward(ctx: Any, *grads: Tensor | None) -> _Gradients:
        if not torch.compiler.is_dynamo_compiling() or torch.is_grad_enabled() or ctx.inner_node is not None:
            return _Fused.run_backward(ctx, grads)
        # Compiled autograd traces the separate operators.
        separate = getattr(ctx.program, _attach_backward(ctx.program.name, tuple(x is not None for x in grads)))
        return None, None, *separate(*ctx.saved_tensors[:-1], *[each for each in grads if each is not None])

    @staticmethod
    @hidden_from_dynamo
    def run_backward(ctx: Any, grads: _Gradients) -> _Gradients:
        program = ctx.program
        grads = (*grads, *ctx.inner_gradients)
        ctx.inner_gradients.clear()
        tangents = [each for each in grads if each is not None]
        if not tangents:
            return (None,) * len(ctx.needs_input_grad)
        backward = program.backward(tuple(each is not None for each in grads))
        with _torch.without_modes():
            *saved, result = ctx.saved_tensors
        if not torch.is_grad_enabled() and can_fuse(tangents):
            gradients = backward.function([*saved, *tangents])
            for edge in backward.stacked_edges:
                gradients[edge] = _addends.Addends(gradients[edge])
            return None, None, *gradients
        read = [*saved[: program.unstacked_count], *_inner_values(ctx, saved, result)]
        return None, None, *backward.one_at_a_time(*read, *tangents)


def _inner_values(ctx: Any, saved: Sequence[Tensor], result: Tensor) -> Sequence[Tensor]:
    """All passes share one `_Inner`, so that autograd adds their gradients in one chain."""
    if node := ctx.inner_node and ctx.inner_node():
        with contextlib.suppress(RuntimeError):  # It runs first, so a pass that keeps no graph has freed them.
            return node.saved_tensors
    with torch.no_grad():
        values = [each.detach() for each in ctx.program.inner_values(*saved)]
    if not torch.is_grad_enabled() or not values:
        return values
    values = _Inner.apply(ctx.inner_gradients, values, result)
    ctx.inner_node = weakref.ref(values[0].grad_fn)  # That node has an edge to this one.
    return values


class _Inner(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, gradients: list[Tensor | None], values: Sequence[Tensor], _: Tensor) -> tuple[Tensor, ...]:
        ctx.gradients = gradients
        ctx.save_for_backward(*values)
        ctx.set_materialize_grads(False)
        return tuple(values)

    @staticmethod
    def backward(ctx: Any, *grads: Tensor | None) -> _Gradients:
        ctx.gradients[:] = grads
        return None, None, None
