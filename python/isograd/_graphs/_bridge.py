"""What the native extension needs of PyTorch, which it does not link."""

import contextlib
import ctypes
import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from isograd import _torch
from isograd._graphs import _errors, _keys
from isograd._torch import _storages

internals = _storages.find()
exchange_api = getattr(Tensor, "__dlpack_c_exchange_api__", None)
to_dlpack = _torch.to_dlpack
from_dlpack = _torch.from_dlpack
thread_count = torch.get_num_threads
make_error = _errors.make
random_key = _keys.draw
random_key_below_modes = _keys.draw_below_modes

# In the order of isograd's DType, with the names of PyTorch's annotations.
DTYPES = {
    torch.float32: "f32",
    torch.float64: "f64",
    torch.float16: "f16",
    torch.bfloat16: "bf16",
    torch.int64: "i64",
    torch.int32: "i32",
    torch.int16: "i16",
    torch.int8: "i8",
    torch.uint8: "u8",
    torch.bool: "b8",
    torch.complex64: "c64",
    torch.complex128: "c128",
    torch.uint16: "u16",
    torch.uint32: "u32",
    torch.uint64: "u64",
    torch.float8_e4m3fn: "f8e4m3fn",
    torch.float8_e5m2: "f8e5m2",
    torch.float8_e4m3fnuz: "f8e4m3fnuz",
    torch.float8_e5m2fnuz: "f8e5m2fnuz",
}
DTYPES_BY_NUMBER = tuple(DTYPES)


def float8_as_bytes(tensor: Tensor) -> tuple[Tensor, int] | None:
    """A view of its bytes and its type's number, since PyTorch 2.9 gives DLPack no float8. None for other tensors."""
    if tensor.dtype in DTYPES and tensor.is_floating_point() and tensor.itemsize == 1 and not tensor.is_sparse:
        return tensor.view(torch.uint8), DTYPES_BY_NUMBER.index(tensor.dtype)
    return None


def plain(value: Any) -> Any:
    """The same value, without PyTorch's lazy negation, conjugation and zeros."""
    if not isinstance(value, Tensor):
        return value
    if _torch.is_lazy_zero(value):
        return torch.zeros_like(value)
    return value.resolve_neg().resolve_conj() if value.is_conj() else value.resolve_neg()


def alias(base: Tensor, dtype_number: int, shape: list[int], strides: list[int], address: int) -> Tensor:
    """A tensor in `base`'s storage whose first element is at `address`.

    It shares `base`'s version counter, by which autograd notices that a saved tensor has been overwritten.
    """
    dtype = DTYPES_BY_NUMBER[dtype_number]
    if base.dtype is not dtype:
        size = base.untyped_storage().nbytes()
        size -= size % max(base.itemsize, dtype.itemsize)
        base = base.as_strided([size // base.itemsize], [1], 0).view(dtype)
    start = base.data_ptr()
    if start:
        offset = base.storage_offset() + (address - start) // dtype.itemsize
    else:  # PyTorch gives no address for an empty tensor.
        offset = max(address - base.untyped_storage().data_ptr(), 0) // dtype.itemsize
    return base.as_strided(shape, strides, offset).detach()


@functools.cache
def _load_nvrtc() -> None:
    """PyTorch's wrapper brings the NVRTC that was installed with it. Without one, isograd looks for the toolkit's."""
    with contextlib.suppress(OSError):
        ctypes.CDLL(str(Path(torch.__file__).parent / "lib/libcaffe2_nvrtc.so"))


def cuda_stream_and_allocator(device: int) -> tuple[int, Callable[..., Tensor]]:
    """The allocator takes a shape, strides and a type. For the current GPU it is C++, and meets no dispatch mode."""
    _load_nvrtc()
    stream = torch.cuda.current_stream(device).cuda_stream
    return stream, _torch.empty_on_current_gpu if device == torch.cuda.current_device() else _empty_on(device)


def _empty_on(device: int) -> Callable[..., Tensor]:
    return lambda shape, strides, dtype: torch.empty_strided(shape, strides, dtype=dtype, device=f"cuda:{device}")
