"""DLPack capsules, in both directions. On the emulator, GPU memory is the host's, and tensors say so."""

import ctypes
from ctypes import c_char_p, c_void_p, py_object
from dataclasses import dataclass
from typing import Any, Protocol

from . import _native
from ._device import Device
from ._library import library

CPU, CUDA = 1, 2
_TYPES = {"uint8": (1, 8), "float16": (2, 16), "float32": (2, 32)}
_KINDS = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex", 6: "bool"}
# A capsule borrows its name.
_NAME, _VERSIONED_NAME = b"dltensor", b"dltensor_versioned"
# A version, a context, a deleter and flags come before the tensor.
_VERSIONED_HEADER_BYTES = 32

_new_capsule = ctypes.PYFUNCTYPE(py_object, c_void_p, c_char_p, c_void_p)(("PyCapsule_New", ctypes.pythonapi))
_capsule_pointer = ctypes.PYFUNCTYPE(c_void_p, py_object, c_char_p)(("PyCapsule_GetPointer", ctypes.pythonapi))
_destroy = ctypes.cast(library.cuvf_python_capsule_destroy, c_void_p)
library.cuvf_python_capsule_calls(ctypes.pythonapi.PyCapsule_IsValid, ctypes.pythonapi.PyCapsule_GetPointer)


class SupportsDLPack(Protocol):
    def __dlpack__(self, *, stream: Any = ...) -> Any: ...
    def __dlpack_device__(self) -> tuple[Any, int]: ...


def place_of(device: Device) -> tuple[int, int]:
    return (CPU, 0) if device.is_emulated else (CUDA, device.ordinal)


def _dense_strides(shape: tuple[int, ...]) -> tuple[int, ...]:
    strides = [1]
    for length in reversed(shape[1:]):
        strides.insert(0, strides[0] * length)
    return tuple(strides)


def fence(block: _native.Handle, stream: int | None) -> None:
    """DLPack's None and 1 are the legacy stream, 2 is the driver's handle for the thread's own, and -1 is no fence."""
    if stream is not None and (not isinstance(stream, int) or stream < -1):
        raise TypeError(f"stream is None or a CUDA stream's handle, not {stream!r}.")
    if stream != -1:
        _native.block_fence(block, None if stream == 1 else stream)


def export(block: _native.Handle, device: Device, shape: tuple[int, ...], dtype: str, versioned: bool) -> Any:
    axes = ctypes.c_int64 * len(shape)
    tensor = _native.DlTensor(
        _native.block_address(block), *place_of(device), len(shape), *_TYPES[dtype], 1,
        axes(*shape), axes(*_dense_strides(shape)),
    )  # fmt: skip
    managed = _native.export(block, ctypes.byref(tensor), versioned)
    if not managed:
        raise MemoryError
    return _new_capsule(managed, _VERSIONED_NAME if versioned else _NAME, _destroy)


@dataclass
class Borrowed:
    """Another library's tensor, ready for the device's stream. The capsule keeps it alive, and then frees it."""

    capsule: object
    address: int
    dtype: str
    element_bytes: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]


def _describe(place: tuple[int, int]) -> str:
    return {CPU: "the CPU", CUDA: f"GPU {place[1]}"}.get(place[0], f"DLPack's device type {int(place[0])}")


def _take(source: Any, device: Device) -> tuple[object, int]:
    """A capsule, and the address of its tensor. Only DLPack 1.0 can share one that is read-only."""
    stream = {} if device.is_emulated else {"stream": device.stream}
    try:
        capsule = source.__dlpack__(**stream)
        return capsule, _capsule_pointer(capsule, _NAME)
    except BufferError as refusal:
        try:
            capsule = source.__dlpack__(max_version=(1, 0), **stream)
        except TypeError:
            raise ValueError(f"The tensor cannot be shared, so pass a copy: {refusal}") from None
        return capsule, _capsule_pointer(capsule, _VERSIONED_NAME) + _VERSIONED_HEADER_BYTES


def borrow(source: SupportsDLPack, device: Device) -> Borrowed:
    if not hasattr(source, "__dlpack__") or not hasattr(source, "__dlpack_device__"):
        raise TypeError(f"Expected a tensor with __dlpack__, such as PyTorch's, not {type(source).__name__}.")
    kind, ordinal = source.__dlpack_device__()
    place = (kind, 0 if kind == CPU else ordinal)
    if place != place_of(device):
        raise ValueError(f"The tensor is on {_describe(place)}: move it to {_describe(place_of(device))}.")
    capsule, address = _take(source, device)
    tensor = _native.DlTensor.from_address(address)
    dtype = f"{_KINDS.get(tensor.type_code, 'another type of ')}{tensor.bits}"
    if dtype not in _TYPES or tensor.lanes != 1:
        raise TypeError(f"The tensor holds {dtype}: convert it to one of {', '.join(_TYPES)}.")
    shape = tuple(tensor.shape[: tensor.dimensions]) if tensor.dimensions else ()
    strides = tuple(tensor.strides[: tensor.dimensions]) if tensor.strides else _dense_strides(shape)
    return Borrowed(capsule, (tensor.data or 0) + tensor.byte_offset, dtype, tensor.bits // 8, shape, strides)
