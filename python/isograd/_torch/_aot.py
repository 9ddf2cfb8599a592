"""AOTAutograd's private names, and the patches of them. Importing this file imports Dynamo."""

import contextlib
import functools
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple
from unittest import mock

from isograd._torch import DispatchKey, OpOverload
from isograd._torch._patching import Patch, find, hidden_from_dynamo

make_backend = find("torch._dynamo.backends.common:aot_autograd")
config = find("torch._functorch:config")
detect_fake_mode = find("torch._guards:detect_fake_mode")
_trace = find("torch._guards:TracingContext.get")

# What the inputs and results of its graphs stand for.
PlainInput: Any = find("torch._functorch._aot_autograd.descriptors:PlainAOTInput")
GradientOutput: Any = find("torch._functorch._aot_autograd.descriptors:GradAOTOutput")
SavedOutput: Any = find("torch._functorch._aot_autograd.descriptors:SavedForBackwardsAOTOutput")
_PlainTensor: Any = find("torch._functorch._aot_autograd.schemas:PlainTensorMeta")

min_cut_partition = find("torch._functorch.partitioners:min_cut_rematerialization_partition")
must_recompute = find("torch._functorch.partitioners:must_recompute")
functionalize_rng_ops = find("torch._functorch.partitioners:functionalize_rng_ops")

# Rules for shapes and strides that take symbolic sizes.
contiguous_strides = find("torch._prims_common:make_contiguous_strides_for")
required_storage_length = find("torch._prims_common:compute_required_storage_length")
suggest_memory_format = find("torch._prims_common:suggest_memory_format")
resampled_size = find("torch._decomp.decompositions:upsample_compute_output_size")

# The pass that turns Python floats into tensors, or else fixes their values in the graph.
tensorify_floats = Patch("torch._functorch._aot_autograd.graph_compile:tensorify_python_scalars")
# Gives the operator of a node. The search for common subexpressions spares those that it knows to be random.
target_for_cse = Patch("torch._functorch.compile_utils:get_aten_target")

find("torch:ops.aten.add.Tensor._dispatch_cache")


def is_input_written(place: int) -> bool:
    """Of the graph that is being compiled."""
    return _trace().fw_metadata.input_info[place].mutates_data


class Result(NamedTuple):
    requires_grad: bool
    is_view: bool  # Of a value that nothing else views. The wrappers hide that from autograd.


def plain_results() -> list[Result] | None:
    """Of the graph that is being compiled. None if the wrappers must do more than pass tensors on."""
    facts = _trace().fw_metadata
    kinds = [each.output_type.name for each in facts.output_info]
    subclasses = (*facts.subclass_inp_meta, *facts.subclass_fw_graph_out_meta, *facts.subclass_tangent_meta)
    if (
        not {*kinds} <= {"non_alias", "unsafe_view_alias"}
        or any(each.mutation_type.name != "NOT_MUTATED" for each in facts.input_info)
        or not all(isinstance(each, _PlainTensor) for each in subclasses)
        or facts.grad_enabled_mutation is not None
        or facts.tokens
        or facts.is_rng_op_functionalized
        or facts.num_graphsafe_rng_states
    ):
        return None
    return [
        Result(each.requires_grad, kind != "non_alias") for each, kind in zip(facts.output_info, kinds, strict=True)
    ]


keeps_graph = find("torch._C._autograd:_get_current_graph_task_keep_graph")
find("torch._C:_FunctionBase._sequence_nr")


def is_compiled_node(node: object) -> bool:
    return hasattr(getattr(node, "_forward_cls", None), "_lazy_backward_info")


def age_of(node: Any) -> int:
    """It is larger for a younger autograd node."""
    return node._sequence_nr()


def wrap_backward(node: Any, wrapper: Callable[[Callable[[], Any], Any, Any], Any]) -> None:
    """For every node of this one's region. `wrapper` takes the compiled backward, the node and its gradients."""
    function = node._forward_cls
    original, is_boxed = function.backward, getattr(function, "boxed_grads_call", False)

    @hidden_from_dynamo
    def backward(ctx: Any, *grads: Any) -> Any:
        return wrapper(lambda: original(ctx, *grads), ctx, grads[0] if is_boxed else grads)

    function.backward = staticmethod(backward)


def with_forward(node: Any, forward: Callable[..., Any]) -> Callable[..., Any]:
    """A function that makes nodes of this one's class, with another forward."""
    function: Any = type("CompiledFunction", (node._forward_cls,), {"forward": staticmethod(forward)})
    function._backward_cls = type(node)
    return function.apply


def mark_constant(node: Any, results: list[Any]) -> None:
    """Its backward then gets None for their gradients, and no zeros are made."""
    node.mark_non_differentiable(*results)
    node._materialize_non_diff_grads = False


def donate_nothing() -> None:
    """Says of the graph that is being compiled that its backward overwrites no saved tensor."""
    _trace().fw_metadata.bw_donated_idxs = []


def boxed(function: Callable[[list[Any]], list[Any]]) -> Callable[[list[Any]], list[Any]]:
    """Marks a function as one that takes its inputs in a list, which it may empty."""
    marked: Any = functools.partial(function)
    marked._boxed_call = True
    return marked


@contextlib.contextmanager
def with_kernels(operator: OpOverload, kernels: Mapping[DispatchKey, Callable[..., Any]]) -> Iterator[None]:
    """While it traces, PyTorch prefers an operator's kernels in Python to those in C++, which eager code runs."""
    shapes = {key: kernel for key, kernel in operator.py_kernels.items() if key is DispatchKey.Meta}
    operator._dispatch_cache.clear()
    try:
        with mock.patch.dict(operator.py_kernels, {**shapes, **kernels}, clear=True):
            yield
    finally:
        operator._dispatch_cache.clear()
