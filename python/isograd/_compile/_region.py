"""Compiles one graph of Dynamo's, through AOTAutograd."""

import functools
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Any

import torch
from torch import fx
from torch.fx.traceback import preserve_node_meta

from isograd._compile._assumptions import Assumptions
from isograd._compile._compiler import Compiler
from isograd._compile._direct import Direct
from isograd._compile._labels import input_names, labelled
from isograd._compile._partition import partition
from isograd._compile._second_derivatives import Region
from isograd._compile._tracing import as_eager_code_runs
from isograd._graphs._graph import Boxed
from isograd._modes._caller import caller
from isograd._modes._mode import active_modes, allowed_by, is_exact
from isograd._rules._decompositions import for_tracing
from isograd._torch import _aot, _dynamo

# PyTorch knows this only of the overload with a message, and would remove the check as dead code.
fx.has_side_effect(torch.ops.aten._assert_async.default)
fx.has_side_effect(torch.ops.aten._linalg_check_errors.default)  # As would PyTorch 2.9.


def compile_region(
    module: fx.GraphModule,
    example_inputs: Sequence[Any],
    *,
    fallback: bool,
    exact: Callable[[], AbstractContextManager[None]],
) -> Callable[..., Any]:
    """`exact` is `isograd.exact`, under which a call runs uncompiled if the compiled graph would be wrong for it."""
    mode = caller.exact_mode()
    allowed = allowed_by(caller.modes)
    compiler = Compiler(fallback, allowed, exact)
    takes_list = any(isinstance(example, list) for example in example_inputs)
    names = [] if takes_list else input_names(module)
    assumptions, region, direct = Assumptions(exact), Region(module, exact), Direct(example_inputs)
    if mode:
        _dynamo.add_guard(lambda: allowed_by(caller.modes or active_modes()) == allowed, "the same operators allowed")
    else:  # Dynamo may have rewritten the arithmetic, so `exact()` must trace it again.
        _dynamo.add_guard(lambda: not is_exact(), "not under isograd.exact()")

    def compile_forward(name: str, graph: fx.GraphModule, _: Any) -> Boxed:
        # No backward overwrites what was saved, so retain_graph=True is allowed at any time.
        _aot.donate_nothing()
        function = compiler.compile(labelled(graph, names), name)
        if not takes_list:
            assumptions.note(graph)
            direct.note_forward(graph, function)
        if not takes_list and name == "forward":
            region.note(graph, assumptions.written)
        return function

    def compile_backward(graph: fx.GraphModule, _: Any) -> Boxed:
        function = compiler.compile(labelled(graph, names), "backward")
        direct.note_backward(graph, function)
        return function

    backend = _aot.make_backend(
        fw_compiler=functools.partial(compile_forward, "forward"),
        bw_compiler=compile_backward,
        inference_compiler=functools.partial(compile_forward, "graph"),
        partition_fn=partition,
        decompositions=for_tracing(),
        keep_inference_input_mutations=True,
    )
    with as_eager_code_runs():
        if takes_list:
            return backend(_WithOrigins(module), example_inputs)
        compiled = direct.shortened(backend(module, example_inputs), region.has_backward)
        return assumptions.checked(region.differentiable(compiled), module, example_inputs)


class _WithOrigins(torch.nn.Module):
    """AOTAutograd would trace compiled autograd's graph, which takes a list, without its nodes' source lines."""

    def __init__(self, module: fx.GraphModule) -> None:
        super().__init__()
        self.module = module
        self.graph = module.graph

    def forward(self, *args: Any) -> Any:
        with preserve_node_meta():
            return fx.Interpreter(self.module).run(*args)
