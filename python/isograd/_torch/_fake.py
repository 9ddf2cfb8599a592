"""The private names that `isograd.export` traces with. Importing this file imports Dynamo."""

import contextlib
import warnings
from collections.abc import Iterator, Mapping
from typing import Any

from torch import Tensor, nn
from torch.fx.experimental.symbolic_shapes import DimDynamic, ShapeEnv

from isograd._torch import without_function_modes, without_modes
from isograd._torch._patching import find

FakeTensor: Any = find("torch._subclasses.fake_tensor:FakeTensor")
_FakeTensorMode = find("torch._subclasses.fake_tensor:FakeTensorMode")
_python_dispatcher = find("torch._dispatch.python:enable_python_dispatcher")
_Source = find("torch._dynamo.source:LocalSource")
_OptimizedModule = find("torch._dynamo.eval_frame:OptimizedModule")
_dynamo_config = find("torch._dynamo:config")
_interpret = find("torch.utils._sympy.interp:sympy_interp")
_PythonOperators = find("torch.utils._sympy.reference:PythonReferenceAnalysis")
flatten_with_paths = find("torch.utils._pytree:tree_flatten_with_path")
# Within it, `torch.compiler.is_compiling()` holds, so libraries look at no tensor's elements.
as_exporting = find("torch._export.utils:_compiling_state_context")


def fake_mode() -> Any:
    """Real tensors may meet its own, and keep their sizes."""
    return _FakeTensorMode(shape_env=ShapeEnv(duck_shape=False), allow_non_fake_inputs=True, static_shapes=True)


def new_size(environment: ShapeEnv, name: str, example: int, low: int, high: int | None) -> Any:
    """PyTorch takes every such size to be 2 or more."""
    source = _Source(name)
    symbol = environment.create_symbol(example, source, DimDynamic.DYNAMIC)
    environment.constrain_symbol_range(symbol, max(low, 2), high or environment.var_to_range[symbol].upper)
    return environment.create_symintnode(symbol, hint=example, source=source)


def evaluate(expression: Any, symbols: Mapping[Any, Any]) -> Any:
    """Computes one of sympy's expressions by Python's operators, on numbers, symbolic sizes or proxies."""
    return _interpret(_PythonOperators, dict(symbols), expression)


@contextlib.contextmanager
def tracing(mode: Any) -> Iterator[None]:
    """A compiled function inside is traced as a plain one."""
    with mode, _python_dispatcher(), _dynamo_config.patch(error_on_nested_fx_trace=False), warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*when there are global hooks on modules")
        yield


@contextlib.contextmanager
def outside_the_trace() -> Iterator[None]:
    with without_function_modes(), without_modes():
        yield


def uncompiled(model: Any) -> Any:
    return model._orig_mod if isinstance(model, _OptimizedModule) else model


def hooks_of(tensor: Tensor) -> tuple[list[Any], list[Any]]:
    """Those of `register_hook`, and those of `register_post_accumulate_grad_hook`."""
    before: Any = tensor._backward_hooks or {}
    after: Any = tensor._post_accumulate_grad_hooks or {}
    return [*before.values()], [*after.values()]


def tables_of(module: nn.Module) -> tuple[dict[str, Tensor | None], ...]:
    """The module's own parameters and buffers, without its children's."""
    return module._parameters, module._buffers
