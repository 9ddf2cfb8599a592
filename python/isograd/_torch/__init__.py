"""Every private name of PyTorch's that isograd uses or patches. No module outside this package names one.

Any release may drop such a name, so each is looked up by `find`, whose `ImportError` gives the name and the release.
This file has those that `import torch` brings, and finds them when isograd is imported. The others take seconds to
import, so `_dynamo` finds its names when it uses them, and only the back end imports `_aot`.
"""

import contextlib
import functools
import operator
from collections.abc import Callable, Iterator
from typing import Any

import torch
from torch import Tensor, nn
from torch.autograd import forward_ad

from isograd._torch._patching import Patch, find, hide_from_dynamo

# Some ways into PyTorch are faster than its own, and repeat what it does on the way. A later release might do more, so
# they are taken only on those that have passed the tests. They change no result.
IS_TESTED_RELEASE: bool = torch.__version__ < "2.17.0.dev0"


def _reader(path: str) -> Callable[[Any], Any]:
    """Reads an attribute from instances of the class that has it."""
    find(path)
    return operator.attrgetter(path.rpartition(".")[2])


# Operators.
OperatorBase: Any = find("torch._ops:OperatorBase")
OpOverload: Any = find("torch._ops:OpOverload")
OpOverloadPacket: Any = find("torch._ops:OpOverloadPacket")
HigherOrderOperator: Any = find("torch._ops:HigherOrderOperator")
DispatchKey: Any = find("torch._C:DispatchKey")
schema_of = _reader("torch:ops.aten.add.Tensor._schema")
has_kernel = find("torch._C:_dispatch_has_kernel")
has_kernel_for = find("torch._C:_dispatch_has_kernel_for_dispatch_key")
scoped_library = find("torch.library:_scoped_library")
foreach_add_ = find("torch:_foreach_add_")
_registrations = find("torch._C:_dispatch_get_registrations_for_dispatch_key")
_exclude_keys = find("torch._C:_ExcludeDispatchKeyGuard")
_KeySet = find("torch._C:DispatchKeySet")
_kernel_caller = _reader("torch:ops.aten.add.Tensor._op_dk")


def call_kernel(overload: OpOverload, key: DispatchKey, /, *args: Any, **kwargs: Any) -> Any:
    """Runs the overload's C++ kernel for one dispatch key."""
    return _kernel_caller(overload)(key, *args, **kwargs)


def aten_operators_with(key: DispatchKey) -> dict[str, OpOverload]:
    """Those that have a kernel for the key, by names such as "sum" and "sum.dim_IntList"."""
    names = (name.removeprefix("aten::") for name in _registrations(key.name) if name.startswith("aten::"))
    return {name: operator.attrgetter(name if "." in name else f"{name}.default")(torch.ops.aten) for name in names}


def without_key(key: DispatchKey) -> contextlib.AbstractContextManager[None]:
    return _exclude_keys(_KeySet(key))


def decomposition_table() -> dict[OpOverload, Callable[..., Any]]:
    return find("torch._decomp:decomposition_table")


# Dispatch modes.
without_modes = find("torch._C:_DisableTorchDispatch")
without_function_modes = find("torch._C:DisableTorchFunction")
count_modes = find("torch._C:_len_torch_dispatch_stack")
mode_at = find("torch._C:_get_dispatch_stack_at")
push_mode = find("torch._C:_push_on_torch_dispatch_stack")
pop_mode = functools.partial(find("torch._C:_pop_torch_dispatch_stack"), None)
tracer_mode = find("torch._C:_get_dispatch_mode")  # Takes one of TRACERS, and gives None if that is off.
TRACERS = tuple(find("torch._C:_TorchDispatchModeKey").__members__.values())
_TorchDispatchMode: Any = find("torch.utils._python_dispatch:TorchDispatchMode")


class DispatchMode(_TorchDispatchMode):
    """A mode under which Dynamo still compiles, and which is off while it does."""

    @classmethod
    def ignore_compile_internals(cls) -> bool:
        return True

    @classmethod
    def _should_skip_dynamo(cls) -> bool:
        return False

    @contextlib.contextmanager
    def pushed(self) -> Iterator[None]:
        """Unlike `with self`, this touches nothing that other threads share."""
        push_mode(self)
        try:
            yield
        finally:
            pop_mode()


def is_tracer(mode: object) -> bool:
    return hasattr(mode, "_mode_key")


# Tensors.
to_dlpack = find("torch._C:_to_dlpack")
from_dlpack = find("torch._C:_from_dlpack")
empty_on_current_gpu = find("torch._C._dynamo.guards:_empty_strided_cuda")
has_storage = find("torch._C:_has_storage")
storage_address = find("torch._C:_storage_address")
make_wrapper = find("torch:Tensor._make_wrapper_subclass")  # A subclass's instance that has no elements.
base_of = _reader("torch:Tensor._base")
version_of = _reader("torch:Tensor._version")
is_lazy_zero = operator.methodcaller(find("torch:Tensor._is_zerotensor").__name__)
resize_out = find("torch._prims_common.wrappers:_maybe_resize_out")  # It warns unless the tensor was empty.
tree_leaves = find("torch.utils._pytree:tree_leaves")
tree_map = find("torch.utils._pytree:tree_map")
tree_map_only = find("torch.utils._pytree:tree_map_only")
_internal_overlap = find("torch:_debug_has_internal_overlap")


def overlaps_itself(tensor: Tensor) -> bool:
    return _internal_overlap(tensor) == 1


# Autograd, and settings of the process.
below_autograd = find("torch._C:_AutoDispatchBelowAutograd")
current_autograd_node = find("torch._C:_current_autograd_node")
is_any_autocast_enabled = find("torch._C:_is_any_autocast_enabled")
is_under_torch_func = find("torch._C:_are_functorch_transforms_active")
get_mkldnn_enabled = find("torch._C:_get_mkldnn_enabled")
set_mkldnn_enabled = find("torch._C:_set_mkldnn_enabled")
run_backward = Patch("torch.autograd:_engine_run_backward")
find("torch.autograd.forward_ad:_current_level")
forward_ad_level = functools.partial(getattr, forward_ad, "_current_level")  # Negative outside `dual_level()`.
current_trace = find("torch._guards:TracingContext.try_get")
_saving_hooks = find("torch._C._autograd:_top_saved_tensors_default_hooks")
_ban_on_hooks = find("torch._C._autograd:_saved_tensors_hooks_get_disabled_error_message")
_allow_hooks = find("torch._C._autograd:_saved_tensors_hooks_enable")
_ban_hooks = find("torch._C._autograd:_saved_tensors_hooks_disable")
_without_autocast = find("torch._C:_DisableAutocast")
_without_torch_func = find("torch._functorch.pyfunctorch:temporarily_clear_interpreter_stack")


def has_saving_hooks() -> bool:
    return _saving_hooks(False) is not None


@contextlib.contextmanager
def plain_autograd() -> Iterator[None]:
    """Gradients are on, and this thread's other settings and hooks have no effect. Its dispatch modes stay."""
    with contextlib.ExitStack() as undo:
        if (ban := _ban_on_hooks()) is not None:
            undo.callback(_ban_hooks, ban)
            _allow_hooks()
        with (
            _without_torch_func(),
            without_function_modes(),
            _without_autocast(),
            torch.inference_mode(False),
            torch.enable_grad(),
            torch.autograd.graph.saved_tensors_hooks(Tensor.detach, Tensor.detach),
        ):
            yield


# Modules and optimizers.
BatchNorm: Any = find("torch.nn.modules.batchnorm:_BatchNorm")
SpectralNormParametrization: Any = find("torch.nn.utils.parametrizations:_SpectralNorm")
_wrap_step = find("torch.optim.optimizer:_use_grad_for_differentiable")


def buffers_of(module: nn.Module) -> dict[str, Tensor | None]:
    """The module's own table, without its children's."""
    return module._buffers


def is_persistent(module: nn.Module, buffer: str) -> bool:
    return buffer not in module._non_persistent_buffers_set


def forward_pre_hooks(module: nn.Module) -> list[Callable[..., Any]]:
    return list(module._forward_pre_hooks.values())


def leave_optimizers_eager(undo: contextlib.ExitStack) -> None:
    """PyTorch's optimizers have other formulas for when they are compiled. All their steps share this wrapper."""
    hide_from_dynamo(undo, _wrap_step(print))


class Optimizer(torch.optim.Optimizer):
    """One whose gradients a `GradScaler` unscales, though `fused=True` would tell it not to."""

    _step_supports_amp_scaling = property(lambda _: False, lambda *_: None)


if torch.distributed.is_available():
    broadcast_coalesced = find("torch.distributed:_broadcast_coalesced")
    process_group_named = find("torch.distributed.distributed_c10d:_resolve_process_group")
    work_from_future = find("torch._C._distributed_c10d:_create_work_from_future")
    create_store = Patch("torch.distributed.rendezvous:_create_c10d_store")
