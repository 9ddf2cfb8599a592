"""The back end that `torch.compile` finds under the name "isograd"."""

import contextlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any
from unittest import mock

import torch
from torch import fx
from torch._dynamo.backends.common import aot_autograd
from torch._functorch import config
from torch._functorch._aot_autograd import graph_compile
from torch.fx.traceback import preserve_node_meta

from isograd._compiler import Boxed, Compiler
from isograd._decompositions import decompositions
from isograd._labels import input_names, labelled
from isograd._partition import partition


def compile_region(
    module: fx.GraphModule,
    example_inputs: Sequence[Any],
    *,
    mode: str | None = None,
    options: Mapping[str, Any] | None = None,
) -> Callable[..., Any]:
    """Compiles a graph of Dynamo's. A `mode` only tunes Inductor's speed, so it changes nothing here."""
    compiler = Compiler(fallback=_wants_fallback(options or {}))
    takes_list = any(isinstance(example, list) for example in example_inputs)
    names = [] if takes_list else input_names(module)

    def compile_forward(graph: fx.GraphModule, _: Any) -> Boxed:
        # No backward overwrites what was saved, so retain_graph=True is allowed at any time.
        torch._guards.TracingContext.get().fw_metadata.bw_donated_idxs = []
        return compiler.compile(labelled(graph, names), "forward")

    backend = aot_autograd(
        fw_compiler=compile_forward,
        bw_compiler=lambda graph, _: compiler.compile(labelled(graph, names), "backward"),
        inference_compiler=lambda graph, _: compiler.compile(labelled(graph, names), "graph"),
        partition_fn=partition,
        decompositions=decompositions(),
        keep_inference_input_mutations=True,
    )
    with (
        # A recomputed random operator takes its saved key, on CUDA too, and no generator.
        config.patch(graphsafe_rng_functionalization=False),
        # isograd takes floats at run time. This pass would fix most of them in the graph, so that a changing learning
        # rate reached Dynamo's recompile limit and went on in PyTorch.
        mock.patch.object(graph_compile, "tensorify_python_scalars", lambda *_: None),
        _plain_lstms(module),
    ):
        return backend(_WithOrigins(module) if takes_list else module, example_inputs)


class _WithOrigins(torch.nn.Module):
    """AOTAutograd would trace compiled autograd's graph, which takes a list, without its nodes' source lines."""

    def __init__(self, module: fx.GraphModule) -> None:
        super().__init__()
        self.module = module
        self.graph = module.graph

    def forward(self, *args: Any) -> Any:
        with preserve_node_meta():
            return fx.Interpreter(self.module).run(*args)


@contextlib.contextmanager
def _plain_lstms(module: fx.GraphModule) -> Iterator[None]:
    """With oneDNN on, an LSTM would be traced as one opaque operator, on some processors."""
    was_enabled = torch._C._get_mkldnn_enabled()
    graphs = (part.graph for part in module.modules() if isinstance(part, fx.GraphModule))
    has_lstm = any(node.target is torch.lstm for graph in graphs for node in graph.nodes)
    torch._C._set_mkldnn_enabled(was_enabled and not has_lstm)
    try:
        yield
    finally:
        torch._C._set_mkldnn_enabled(was_enabled)


def _wants_fallback(options: Mapping[str, Any]) -> bool:
    if unknown := [name for name in options if name != "fallback"]:
        raise ValueError(f'isograd has no option {unknown[0]!r}; its one option is "fallback"')
    fallback = options.get("fallback", False)
    if not isinstance(fallback, bool):
        raise TypeError(f'isograd\'s option "fallback" is True or False, not {fallback!r}')
    return fallback
