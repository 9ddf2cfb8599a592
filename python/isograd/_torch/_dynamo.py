"""Dynamo's and Inductor's private names, and the patches of them. Importing this file imports neither."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from types import CodeType
from typing import Any
from unittest import mock

import torch

from isograd._startup.after_import import after_import
from isograd._torch._patching import Patch, find

_Call = Callable[..., Any]

_CONVERTER = "torch._dynamo.convert_frame"

# Dynamo meets a frame in three nested calls. The first still has the caller's dispatch modes, the second suppresses
# errors if it is told to, and the third traces.
enter_frame = Patch(f"{_CONVERTER}:CatchErrorsWrapper.__call__")
convert_frame = Patch(f"{_CONVERTER}:ConvertFrame.__call__")
trace_frame = Patch(f"{_CONVERTER}:ConvertFrameAssert.__call__")
build_guards = Patch(f"{_CONVERTER}:CheckFunctionManager.__init__")
compile_with_inductor = Patch("torch:_TorchCompileInductorWrapper.__call__")
call_inductor_graph = Patch("torch._inductor.output_code:CompiledFxGraph.__call__")

forget_code = find("torch._C._dynamo.eval_frame:reset_code")
# PyTorch 2.9 builds guards with modes off, and checks them with modes on.
BUILDS_GUARDS_WITHOUT_MODES = not hasattr(
    find("torch._C._dynamo:guards"), "set_is_in_mode_without_ignore_compile_internals"
)


def when_imported(patch: Callable[[contextlib.ExitStack], None]) -> None:
    """Calls `patch` once Dynamo is there. What it changes is never undone."""
    after_import(_CONVERTER, lambda: patch(contextlib.ExitStack()))


def compile_lock() -> Any:
    """None until Dynamo has been imported."""
    return getattr(sys.modules.get(_CONVERTER), "compile_lock", None)


def has_inductor_been_imported() -> bool:
    return "torch._inductor.output_code" in sys.modules


def compiles_backwards() -> bool:
    """Whether compiled autograd is on, or will be for a backward that a compiled function calls."""
    is_on = getattr(sys.modules.get("torch._dynamo.compiled_autograd"), "compiled_autograd_enabled", False)
    return is_on or getattr(sys.modules.get("torch._dynamo.config"), "compiled_autograd", False)


def suppresses_errors() -> bool:
    return find("torch._dynamo.config:suppress_errors")


def raising_errors() -> AbstractContextManager[Any]:
    return find("torch._dynamo.config:patch")(suppress_errors=False)


def ask_at_recompile_limit(undo: contextlib.ExitStack, goes_on: Callable[[CodeType, str], bool]) -> None:
    """`goes_on` takes the function and the limit's name. Every kind of limit comes this way, whoever has set it."""

    def exceeds_limit(exceeds: _Call, *args: Any, **kwargs: Any) -> tuple[bool, str]:
        is_past, limit = exceeds(*args, **kwargs)
        if not is_past or find("torch._dynamo.config:fail_on_recompile_limit_hit"):
            return is_past, limit
        return (False, "") if goes_on(sys._getframe(2).f_locals["code"], limit) else (is_past, limit)

    Patch(f"{_CONVERTER}:exceeds_recompile_limit").wrap(undo, exceeds_limit)


def add_guard(holds: Callable[[], bool], description: str) -> None:
    """Call it from a back end. The graph is used only while `holds` gives True."""

    def add(builder: Any, guard: Any) -> None:
        stack = [guard.user_stack] if torch.__version__ >= "2.11" else []
        builder.guard_manager.root.add_lambda_guard(lambda _: holds(), [description], *stack)

    find("torch._dynamo.guards:install_guard")(find("torch._dynamo.source:GlobalStateSource")().make_guard(add))


def source_name(placeholder: torch.fx.Node) -> str:
    """Such as "L['self']._modules['head']._parameters['weight']", for an input of a graph of Dynamo's."""
    name = getattr(getattr(placeholder, "_dynamo_source", None), "name", "")
    return name() if callable(name) else name  # It is a method in PyTorch 2.9.


def keep_operators_whole(undo: contextlib.ExitStack) -> None:
    """Dynamo spells some operators that take a factor as several, each of which rounds."""
    config = find("torch._dynamo:config")
    handlers = find("torch._dynamo.variables:TorchInGraphFunctionVariable._get_handlers")()
    undo.enter_context(mock.patch.dict(handlers))
    for name in ("addcdiv", "_foreach_lerp_", "_foreach_pow"):
        handlers.pop(find(f"torch:{name}"), None)
    if hasattr(config, "enable_dynamo_decompositions"):
        undo.enter_context(config.patch(enable_dynamo_decompositions=False))
    else:
        for method in ("method_add_", "method_addcmul_", "method_addcdiv_"):
            Patch(f"torch._dynamo.variables:TensorVariable.{method}").replace(undo, lambda *_, **__: None)


def fold_constants_in(undo: contextlib.ExitStack, scope: Callable[[], AbstractContextManager[None]]) -> None:
    """A tracer computes with one-element constants, as in `torch.tensor(2.0).exp().item()`, and keeps the number.

    It does so with all modes off. This has it do so under the mode that `scope` turns on.
    """
    no_dispatch = Patch("torch._subclasses.fake_tensor:no_dispatch")
    original, without_modes = no_dispatch.original(), find("torch.utils._python_dispatch:_disable_current_modes")

    @contextlib.contextmanager
    def only_in_scope() -> Iterator[None]:
        with without_modes(), scope():
            yield

    def choose() -> AbstractContextManager[Any]:
        return only_in_scope() if "const_args" in sys._getframe(1).f_locals else original()

    no_dispatch.replace(undo, choose)
    # The proxy tensor then asks the fake tensor.
    Patch("torch.fx.experimental.proxy_tensor:CONSTANT_NUMEL_LIMIT").replace(undo, -1)


def initialize_lazy_modules_eagerly(undo: contextlib.ExitStack) -> None:
    """Dynamo would draw their weights while it traces, in PyTorch and out of turn."""
    graph_break = find("torch._dynamo.exc:Unsupported")

    def initialize(original: _Call, translator: Any, module: Any, *args: Any) -> Any:
        if hasattr(module, "_initialize_hook") and module.has_uninitialized_params():
            raise graph_break(f"under isograd.exact(), the first call of a {type(module).__name__} is not compiled")
        return original(translator, module, *args)

    Patch("torch._dynamo.variables.nn_module:initialize_lazy_module").wrap(undo, initialize)
