"""Finds what the extension needs in order to be a kernel in PyTorch's C++ dispatcher.

The extension has none of PyTorch's headers. So functions go by their exported names, which spell the types of their
parameters, and layouts are read from a call whose arguments are known. That cannot show what else a release has
changed, so it is tried only on those that are tested. Without it `exact()` has the same bits, and slower small calls.
"""

import contextlib
import ctypes
import functools
import operator
import types
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import torch

from isograd._torch import IS_TESTED_RELEASE, DispatchKey, OpOverload, schema_of

_WORD = ctypes.sizeof(ctypes.c_void_p)
_IVALUE_BYTES = 16  # A payload and a tag.
_CONTENTS = 16  # A string's and a list's members come after the pointer to the vtable and the counts of references.
_MOST_TENSOR_WORDS = 26  # The keys are among the first 22 words of a `TensorImpl`, from PyTorch 2.9 to 2.16.
_ROOM = ctypes.c_size_t * 64  # For a `KernelFunction` or a `CppFunction`.

_FUNCTIONS = {
    "count_modes": "_ZN3c104impl20TorchDispatchModeTLS9stack_lenEv",
    "mode_at": "_ZN3c104impl20TorchDispatchModeTLS12get_stack_atEl",
    "exclude_keys": "_ZN3c104impl23ExcludeDispatchKeyGuardC1ENS_14DispatchKeySetE",
    "restore_keys": "_ZN3c104impl23ExcludeDispatchKeyGuardD1Ev",
    "thread_count": "_ZN2at15get_num_threadsEv",
    "default_dtype": "_ZN3c1031get_default_dtype_as_scalartypeEv",
    "from_dlpack": "_ZN2at10fromDLPackEP15DLManagedTensorSt8functionIFvPvEE",
    "increment_version": "_ZN5torch8autograd4impl12bump_versionERKN2at6TensorE",
    "rank_of": "aoti_torch_get_dim",
    "shape_of": "aoti_torch_get_sizes",
    "strides_of": "aoti_torch_get_strides",
    "dtype_of": "aoti_torch_get_dtype",
    "address_of": "aoti_torch_get_data_ptr",
    "new_handle": "aoti_torch_new_tensor_handle",
    "delete_handle": "aoti_torch_delete_tensor_object",
    # Of PyTorch's C++ library.
    "allocate": "_Znwm",
    "free": "_ZdlPv",
    "exception_counts": "__cxa_get_globals",
}
_UNDEFINED = "_ZN3c1019UndefinedTensorImpl10_singletonE"
_FALLTHROUGH = (
    "_ZN3c1018fallthrough_kernelEPNS_14OperatorKernelERKNS_14OperatorHandleENS_14DispatchKeySetE"
    "PSt6vectorINS_6IValueESaIS7_EE"
)
_MAKE_FUNCTION = (
    "_ZN5torch11CppFunctionC1EN3c1014KernelFunctionESt8optionalINS1_4impl12CppSignatureEE"
    "St10unique_ptrINS1_14FunctionSchemaESt14default_deleteIS8_EE"
)
_DESTROY_FUNCTION = "_ZN5torch11CppFunctionD1Ev"
_REGISTER = "_ZNR5torch7Library5_implEPKcONS_11CppFunctionENS_17_RegisterOrVerifyE"


class Kernel(NamedTuple):
    """A `c10::BoxedKernel`."""

    functor: int
    function: int
    owner: object  # It keeps the functor alive.


class Interface(NamedTuple):
    functions: Any  # The address of each of `_FUNCTIONS`, as an attribute.
    tags: list[int]  # An `IValue`'s for None, a tensor, an int, a float, a bool, a string, a list and a device.
    dtypes: list[int]  # The `ScalarType` of each that was asked for.
    contents: int  # The offset of the `std::string` in a string, and of the `std::vector` in a list.
    keys: int  # The offset of the `DispatchKeySet` in a `TensorImpl`.
    wrapped_bit: int  # The offset there, in bits, of the flag of a tensor that stands for a number.
    undefined: int  # The address of the undefined tensor.
    plain_keys: int  # Those of an ordinary tensor on the CPU.
    version_key: int  # Only a tensor that has a version has it.
    keys_below_modes: int
    keys_above_modes: int
    keys_down_to_modes: int
    python_fallback: Kernel
    redispatch: Kernel  # It passes any call on to the first of the keys that it is given.


def find(dtypes: Sequence[torch.dtype]) -> Interface | None:
    """None on a release whose dispatcher it does not know."""
    if not IS_TESTED_RELEASE:
        return None
    with (
        contextlib.suppress(Exception),
        torch._C._DisableTorchDispatch(),
        torch._C.DisableTorchFunction(),
        torch._C._DisableFuncTorch(),
        torch.inference_mode(False),
    ):
        return _search(dtypes)
    return None


def kernel_of(overload: OpOverload, key: str) -> Kernel:
    """The one that the dispatcher would run for the key."""
    owner = torch.library.get_kernel(overload, key)
    start = _held_by(owner)
    return Kernel(_word(start), _word(start + _WORD), owner)


def identity_of(overload: OpOverload) -> int:
    """The first word of its `c10::OperatorHandle`."""
    handle = _handle_of(overload)
    return _word(_held_by(handle))


def is_enum(parameter: Any) -> bool:
    """Whether Python sees an object where the dispatcher has an integer."""
    return any(name in str(parameter.real_type) for name in ("ScalarType", "Layout", "MemoryFormat"))


def register(overload: OpOverload, key: str, function: int) -> Callable[[], object]:
    """Makes a boxed C function the operator's kernel for the key. The result undoes that."""
    schema = schema_of(overload)
    name = f"{schema.name}.{schema.overload_name}".removesuffix(".")
    library, made = ctypes.c_void_p(), _ROOM()
    names = overload.namespace.encode(), key.encode(), b"isograd"
    if _torch_function("aoti_torch_library_init_impl")(*names, 0, ctypes.byref(library)):
        raise RuntimeError(f"PyTorch has no dispatch key {key}")
    # The kernel has no functor and no unboxed forms, and comes with neither a C++ signature nor a schema.
    _torch_function(_MAKE_FUNCTION)(made, _ROOM(0, function), None, None, _ROOM())
    _torch_function(_REGISTER)(library, name.encode(), made, 0)
    _torch_function(_DESTROY_FUNCTION)(made)
    return functools.partial(_torch_function("aoti_torch_delete_library_object"), library)


@functools.cache
def _pytorch() -> ctypes.CDLL:
    return ctypes.PyDLL(torch._C.__file__)  # Its calls keep the interpreter's lock, so no fork can interrupt one.


def _torch_function(symbol: str) -> Any:
    return _pytorch()[symbol]


def _address_of(symbol: str) -> int:
    """As the loader does for PyTorch's own calls, it prefers a definition that the whole process sees."""
    scope = next(each for each in (ctypes.CDLL(None), _pytorch()) if hasattr(each, symbol) or each is _pytorch())
    return ctypes.cast(scope[symbol], ctypes.c_void_p).value or 0


def _word(address: int) -> int:
    return ctypes.c_size_t.from_address(address).value


def _held_by(instance: object) -> int:
    """The C++ object behind an instance of a pybind11 class."""
    return _word(id(instance) + object.__basicsize__)


def _handle_of(overload: OpOverload) -> object:
    schema = schema_of(overload)
    return torch._C._dispatch_find_schema_or_throw(schema.name, schema.overload_name)


def _expect(holds: bool, what: str) -> None:
    if not holds:
        raise LookupError(f"{what} is not as expected")


def _search(dtypes: Sequence[torch.dtype]) -> Interface:
    functions = {name: _address_of(symbol) for name, symbol in _FUNCTIONS.items()}
    for symbol in (_MAKE_FUNCTION, _DESTROY_FUNCTION, _REGISTER):
        _address_of(symbol)
    _check_modes(functions)
    # Only in this namespace may a number stand for any operator's tensor. The results are the arguments.
    with torch.library._scoped_library("prims", "FRAGMENT") as library:
        kinds = "Tensor?, Tensor, int, float, bool, str, int[], Device, ScalarType[], Tensor"
        parameters = ", ".join(f"{kind} a{place}" for place, kind in enumerate(kinds.split(", ")))
        probe = getattr(torch.ops.prims, library.define(f"isograd_probe({parameters}) -> ({kinds})")).default
        library.impl(probe, torch.library.fallthrough_kernel, "AutogradCPU")
        _expect(kernel_of(probe, "AutogradCPU")[:2] == (0, _address_of(_FALLTHROUGH)), "a kernel")
        layouts = [_read_call(probe, dtypes, number) for number in (2.5, 7, True)]
        _expect(layouts[0] == layouts[1] == layouts[2], "a second call")
        # The second takes a snapshot for modes, and otherwise only passes the call on.
        fallback, redispatch = kernel_of(probe, "Python"), kernel_of(probe, "PythonTLSSnapshot")
    below = torch._C._dispatch_keyset_full_after(DispatchKey.Python)
    others = torch._C._dispatch_keyset_full() - below
    return Interface(
        functions=types.SimpleNamespace(**functions),
        **layouts[0],
        contents=_CONTENTS,
        undefined=_address_of(_UNDEFINED),
        version_key=torch._C.DispatchKeySet(DispatchKey.ADInplaceOrView).raw_repr(),
        keys_below_modes=below.raw_repr(),
        keys_above_modes=others.remove(DispatchKey.Python).raw_repr(),
        keys_down_to_modes=others.raw_repr(),
        python_fallback=fallback,
        redispatch=redispatch,
    )


def _check_modes(functions: dict[str, int]) -> None:
    """The stack holds shared pointers to objects whose first member is the mode."""
    mode_at = ctypes.PYFUNCTYPE(ctypes.c_size_t, ctypes.c_int64)(functions["mode_at"])
    mode = types.SimpleNamespace()
    torch._C._push_on_torch_dispatch_stack(mode)
    try:
        _expect(_word(_word(mode_at(torch._C._len_torch_dispatch_stack() - 1))) == id(mode), "the stack of modes")
    finally:
        torch._C._pop_torch_dispatch_stack(None)


def _read_call(probe: OpOverload, dtypes: Sequence[torch.dtype], number: float) -> dict[str, Any]:
    """Calls the probe, and reads its arguments from inside a kernel."""
    tensor = torch.tensor(number, dtype=torch.float64 if isinstance(number, float) else None, device="cpu")
    arguments = None, tensor, 4321, 0.5, True, "isograd", [5, 6], torch.device("meta", 3), dtypes, number
    found: dict[str, Any] = {}

    @ctypes.PYFUNCTYPE(None, *[ctypes.c_size_t] * 4)
    def kernel(_functor: int, handle: int, _keys: int, stack: int) -> None:
        with contextlib.suppress(LookupError):
            _expect(_word(handle) == identity, "an operator's handle")
            found.update(_read_arguments(_values_in(stack, len(arguments)), tensor, len(dtypes)))

    identity = identity_of(probe)
    undo = register(probe, "BackendSelect", ctypes.cast(kernel, ctypes.c_void_p).value or 0)
    try:
        probe(*arguments)
    finally:
        undo()
    _expect(bool(found), "an argument")
    return found


def _values_in(vector: int, count: int) -> list[tuple[int, int]]:
    """The payload and the tag of each `IValue`."""
    start, end = _word(vector), _word(vector + _WORD)
    _expect(end - start == count * _IVALUE_BYTES, "a vector")
    return [(_word(at), ctypes.c_uint32.from_address(at + _WORD).value) for at in range(start, end, _IVALUE_BYTES)]


def _read_arguments(values: list[tuple[int, int]], tensor: torch.Tensor, dtype_count: int) -> dict[str, Any]:
    _, impl, integer, real, truth, text, items, device, dtypes, wrapped = (payload for payload, _ in values)
    tags = [tag for _, tag in values[:8]]
    _expect(len({*tags}) == len(tags) and impl == tensor._cdata, "a tensor")
    _expect((integer, real, truth & 0xFF, device >> 8 & 0xFF) == (4321, 0x3FE << 52, 1, 3), "a number")
    _expect(
        _word(text + _CONTENTS + _WORD) == 7 and ctypes.string_at(_word(text + _CONTENTS)) == b"isograd", "a string"
    )
    _expect(_values_in(items + _CONTENTS, 2) == [(5, tags[2]), (6, tags[2])], "a list")

    plain_keys = torch._C._dispatch_keys(tensor).raw_repr()
    keys = operator.indexOf([_word(impl + _WORD * at) for at in range(_MOST_TENSOR_WORDS)], plain_keys) * _WORD
    # The flags end just before the keys, and this is the first in which the two tensors differ.
    start = keys - _WORD * 2
    ours, theirs = (int.from_bytes(ctypes.string_at(each + start, keys - start), "little") for each in (wrapped, impl))
    lowest = (ours ^ theirs) & -(ours ^ theirs)
    _expect(bool(ours & lowest), "a wrapped number")
    return {
        "tags": tags,
        "dtypes": [payload for payload, _ in _values_in(dtypes + _CONTENTS, dtype_count)],
        "keys": keys,
        "wrapped_bit": 8 * start + lowest.bit_length() - 1,
        "plain_keys": plain_keys,
    }
