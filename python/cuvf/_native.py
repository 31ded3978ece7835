"""The declarations of include/cuvf.h and python/native/native.h. ctypes releases the GIL during each call."""

import ctypes
import enum
from collections.abc import Callable
from ctypes import POINTER, Structure, c_bool, c_char_p, c_float, c_int, c_int64, c_size_t, c_void_p
from typing import Any

import av

from ._errors import Error
from ._library import library


class TensorFormat(Structure):
    _fields_ = (
        ("struct_size", c_size_t),
        *((name, c_int) for name in ("width", "height", "layout", "type", "order", "fit", "resize")),
        *((name, c_float * 3) for name in ("mean", "deviation", "fill")),
    )


class TensorItem(Structure):
    _fields_ = (("frame", c_void_p), ("crop", c_int * 4), ("placed", c_int * 4))


class DlTensor(Structure):
    _fields_ = (
        ("data", c_void_p),
        *((name, ctypes.c_int32) for name in ("device_type", "device_id", "dimensions")),
        ("type_code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),
        ("byte_offset", ctypes.c_uint64),
    )


class FrameFacts(Structure):
    _fields_ = (
        ("width", c_int),
        ("height", c_int),
        ("aspect", c_int * 2),
        *((name, c_bool) for name in ("is_cuda", "is_hdr", "has_matrix")),
    )


class Coding(enum.IntEnum):
    TAGGED, LIMITED, UNTAGGED, BT601, JPEG = range(5)


def _declare(name: str, result: Any, *arguments: Any) -> Callable[..., Any]:
    function = library[name]
    function.restype = result
    function.argtypes = arguments
    return function


_take_message = _declare("cuvf_python_take_message", c_char_p)


class SilentError(Error):
    """A failure that cuvf logged nothing about, as it happened within FFmpeg."""


def _checked(name: str, *arguments: Any) -> Callable[..., int]:
    function = _declare(name, c_int, *arguments)

    def call(*values: Any) -> int:
        status: int = function(*values)
        if status >= 0:
            return status
        message = _take_message().decode(errors="replace").strip().removeprefix("cuvf: ")
        if message:
            raise Error(message)
        try:
            av.error.err_check(status)
        except av.FFmpegError as error:
            message = str(error.strerror)
        raise SilentError(message)

    return call


def forget_message() -> None:
    """PyAV's own graphs may have left one."""
    _take_message()


_P = c_void_p
writer_create = _checked("cuvf_tensor_writer_create", _P, _P)
write = _checked("cuvf_tensor_write", _P, _P, c_int, _P, c_size_t, _P)
writer_free = _declare("cuvf_tensor_writer_free", None, _P)
reader_create = _checked("cuvf_tensor_reader_create", _P, _P)
read = _checked("cuvf_tensor_read", _P, _P, c_int, _P, c_size_t, _P, _P)
reader_free = _declare("cuvf_tensor_reader_free", None, _P)

device_create = _checked("cuvf_python_device_create", _P, c_int)
device_stream = _declare("cuvf_python_device_stream", _P, _P)
device_wait = _checked("cuvf_python_device_wait", _P)
reference_free = _declare("cuvf_python_reference_free", None, _P)
store_create = _checked("cuvf_python_store_create", _P, _P)
store_free = _declare("cuvf_python_store_free", None, _P)
block_create = _checked("cuvf_python_block_create", _P, _P, c_size_t)
block_free = _declare("cuvf_python_block_free", None, _P)
block_address = _declare("cuvf_python_block_address", _P, _P)
block_mark_written = _checked("cuvf_python_block_mark_written", _P)
block_fence = _checked("cuvf_python_block_fence", _P, _P)
block_download = _checked("cuvf_python_block_download", _P, _P, c_size_t)
export = _declare("cuvf_python_export", _P, _P, _P, c_bool)
graph_create = _checked("cuvf_python_graph_create", _P, _P, c_char_p, _P, _P)
graph_push = _checked("cuvf_python_graph_push", _P, _P)
graph_pull = _checked("cuvf_python_graph_pull", _P, _P)
graph_free = _declare("cuvf_python_graph_free", None, _P)
decoder_prepare = _checked("cuvf_python_decoder_prepare", _P, _P, _P)
decoder_drain = _checked("cuvf_python_decoder_drain", _P, _P)
pool_create = _checked("cuvf_python_pool_create", _P, _P, c_char_p, c_int, c_int)
frame_prepare = _checked("cuvf_python_frame_prepare", _P, _P, _P, _P, c_int)
frame_set_aspect = _declare("cuvf_python_frame_set_aspect", None, _P, c_int, c_int)
encoder_prepare = _checked("cuvf_python_encoder_prepare", _P, _P)
_frame_facts = _declare("cuvf_python_frame_facts", None, _P, _P)


class Handle:
    """Owns what a `create` function made, until close() or the last reference."""

    def __init__(self, create: Callable[..., int], free: Callable[..., None], *arguments: Any) -> None:
        self._as_parameter_ = c_void_p()
        self._place = ctypes.byref(self._as_parameter_)
        self._free = free
        create(self._place, *arguments)

    def close(self) -> None:
        self._free(self._place)

    __del__ = close


# PyAV has no call for these pointers. Each is its object's first field, which Cython puts after a table of methods.
_POINTER_OFFSET = object.__basicsize__ + ctypes.sizeof(c_void_p)


def pointer(wrapper: av.VideoFrame | av.CodecContext) -> int:
    """The AVFrame or AVCodecContext within. The caller keeps the wrapper alive."""
    return c_void_p.from_address(id(wrapper) + _POINTER_OFFSET).value or 0


def frame_facts(frame: av.VideoFrame) -> FrameFacts:
    facts = FrameFacts()
    _frame_facts(pointer(frame), ctypes.byref(facts))
    return facts


def _check_pointers() -> None:
    frame, codec = av.VideoFrame(6, 4, "gray"), av.CodecContext.create("rawvideo", "r")
    codec_class = ctypes.CDLL(av.codec.context.__file__).avcodec_get_class
    codec_class.restype = c_void_p
    if frame_facts(frame).width != 6 or c_void_p.from_address(pointer(codec)).value != codec_class():
        raise ImportError(f"This cuvf does not fit PyAV {av.__version__}. Update cuvf, or install an earlier av.")


_check_pointers()
