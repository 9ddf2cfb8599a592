"""Has a CUDA build of PyTorch choose its operators as it does for a GPU, and runs those on the CPU's back end.

Eager code gets tensors that say "cuda" and hold one of the CPU's. Compiled code is traced on PyTorch's own fake CUDA
tensors. PyTorch's engine needs a real GPU, so a small one here calls the nodes of each backward.
"""

import collections
import contextlib
import functools
import heapq
from unittest import mock

import torch
from isograd._graphs import _graph, _spelling
from torch import Tensor
from torch.autograd.graph import GradientEdge, get_gradient_edge
from torch.utils._python_dispatch import TorchDispatchMode, return_and_correct_aliasing
from torch.utils._pytree import tree_leaves, tree_map, tree_map_only

GPU = torch.device("cuda", 0)


class OnGpu(Tensor):
    __torch_function__ = torch._C._disabled_torch_function_impl

    def __new__(cls, held):
        layout = held.shape, held.stride(), held.storage_offset()
        self = cls._make_wrapper_subclass(cls, *layout, dtype=held.dtype, device=GPU)
        self.held = held
        torch._C._set_conj(self, held.is_conj())
        torch._C._set_neg(self, held.is_neg())
        return self

    def __repr__(self):
        return f"OnGpu({self.held})"

    @classmethod
    def __torch_dispatch__(cls, *_):
        raise AssertionError("it is used outside eagerly()")


def is_gpu(value):
    return isinstance(value, torch.device) and value.type == "cuda"


class _Eagerly(TorchDispatchMode):
    def __torch_dispatch__(self, operator, types, args=(), kwargs=None):
        kwargs = kwargs or {}
        given = {id(each.held): each for each in tree_leaves((args, kwargs)) if isinstance(each, OnGpu)}
        stays_on_gpu = is_gpu(kwargs["device"]) if kwargs.get("device") else bool(given)
        held = tree_map(lambda x: x.held if isinstance(x, OnGpu) else "cpu" if is_gpu(x) else x, (args, kwargs))
        held = tree_map(lambda x: torch.device(x) if isinstance(x, str) and x == "cpu" else x, held)
        result = operator(*held[0], **held[1])
        if not stays_on_gpu or (operator is torch.ops.aten.copy_.default and args[0].is_cpu):
            return result
        result = tree_map_only(Tensor, OnGpu, result)
        return return_and_correct_aliasing(operator, args, kwargs, result) if given else result


def run_backward(roots, seeds, _keeps_graph, creates_graph, inputs, *_, **__):
    """Stands in for the engine of `torch.autograd.grad`, and runs the youngest node first, as that does."""
    edges = [[x if isinstance(x, GradientEdge) else get_gradient_edge(x) for x in each] for each in (roots, inputs)]
    totals, queue, seen = collections.defaultdict(dict), [], set()
    ends = {edge.node for edge in edges[1]}

    @functools.cache
    def leads_to_an_input(node):
        return any(later in ends or leads_to_an_input(later) for later, _ in node.next_functions if later is not None)

    def send(node, place, gradient):
        if node not in seen:
            seen.add(node)
            heapq.heappush(queue, (-node._sequence_nr(), id(node), node))
        if gradient is not None:
            wanted, own = node._input_metadata[place], totals[node]
            gradient = gradient.sum_to_size(wanted.shape)
            gradient = (gradient if wanted.dtype.is_complex else gradient.real).to(wanted.dtype)
            own[place] = own[place] + gradient if place in own else gradient

    with torch.set_grad_enabled(creates_graph):
        for edge, seed in zip(edges[0], seeds, strict=True):
            send(edge.node, edge.output_nr, seed)
        while queue:
            node = heapq.heappop(queue)[2]
            if not leads_to_an_input(node):
                continue
            given = [totals[node].get(place) for place in range(len(node._input_metadata))]
            results = node.apply(*given) if hasattr(node, "apply") else node(*given)
            results = results if isinstance(results, tuple) else [results]
            onward = node.next_functions
            if hasattr(node, "apply"):  # A node in Python answers for arguments that are no tensors too.
                results = [each for each, is_needed in zip(results, node.needs_input_grad, strict=True) if is_needed]
                onward = [edge for edge in onward if edge[0] is not None]
            for (later, place), gradient in zip(onward, results, strict=False):
                if later is not None:
                    send(later, place, gradient)
    return tuple(totals[edge.node].get(edge.output_nr) for edge in edges[1])


@contextlib.contextmanager
def _answers():
    """What PyTorch asks about the GPU before it starts on operators."""
    torch._C._ensureCUDADeviceGuardSet()
    with (
        mock.patch("torch.cuda._lazy_init"),
        mock.patch("torch.nn.RNNBase.flatten_parameters", lambda _: None),
        mock.patch("torch.cuda.is_bf16_supported", lambda *_: True),
        mock.patch("torch.cuda.amp.common.amp_definitely_not_available", lambda: False),
    ):
        yield


@contextlib.contextmanager
def eagerly():
    """Open it inside `exact()`."""
    before = torch._C._only_lift_cpu_tensors()
    torch._C._set_only_lift_cpu_tensors(True)  # Or torch.tensor would copy to the GPU where no mode sees it.
    try:
        with _answers(), _Eagerly():
            yield
    finally:
        torch._C._set_only_lift_cpu_tensors(before)


@contextlib.contextmanager
def compiled():
    """A compiled function may move its CPU inputs to the GPU, and its results back."""
    run_engine, spell, annotate = torch.autograd._engine_run_backward, _spelling.argument, _spelling.annotation

    def engine(roots, *args, **kwargs):
        is_tracing = any(isinstance(getattr(root, "elem", root), Tensor) and type(root) is not Tensor for root in roots)
        return (run_backward if is_tracing else run_engine)(roots, *args, **kwargs)

    with (
        _answers(),
        mock.patch("torch.autograd._engine_run_backward", engine),
        mock.patch.object(_graph, "_cuda_device", lambda _: None),
        mock.patch.object(_spelling, "annotation", lambda x, _: annotate(x, GPU).replace(str(GPU), "cpu")),
        mock.patch.object(_spelling, "argument", lambda x, n: spell(torch.device("cpu") if is_gpu(x) else x, n)),
    ):
        yield
