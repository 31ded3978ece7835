"""Chooses between the driver and the emulator, and opens a GPU."""

import ctypes
import operator
import os
import threading

from . import _library, _native
from ._errors import Error

_DRIVER = "libcuda.so.1"
_lock = threading.Lock()
_emulator: ctypes.CDLL | None = None


def use_emulator() -> None:
    """Puts the emulator in the driver's place for the rest of the process, as `emulate=True` does."""
    global _emulator
    with _lock:
        try:
            loaded = ctypes.CDLL(_DRIVER, mode=os.RTLD_NOLOAD)
        except OSError:
            _emulator = ctypes.CDLL(_library.emulator_file(_DRIVER))
            return
    if not _library.is_emulator(loaded):
        raise Error("This process has loaded the NVIDIA driver, so it cannot emulate one. Ask for the emulator first.")


def _load_driver() -> ctypes.CDLL:
    try:
        return ctypes.CDLL(_DRIVER)
    except OSError:
        raise Error(
            f"No NVIDIA driver: {_DRIVER} is missing. Install it (in a container, pass --gpus), or try emulate=True."
        ) from None


class Device:
    """A GPU's primary context, with a stream of its own."""

    def __init__(self, ordinal: int, emulate: bool) -> None:
        self.ordinal = operator.index(ordinal)
        if not 0 <= self.ordinal < 2**31:
            raise ValueError(f"device is the number of a GPU, from 0, not {ordinal}.")
        if emulate:
            use_emulator()
        elif _emulator:
            raise Error("This process runs on the emulator, so it cannot use a GPU. Pass emulate=True here too.")
        self.is_emulated = _library.is_emulator(_load_driver())
        _native.forget_message()
        self.handle = _native.Handle(_native.device_create, _native.reference_free, self.ordinal)
        self.stream: int = _native.device_stream(self.handle)

    @property
    def has_video_engines(self) -> bool:
        """A real NVDEC or NVENC cannot work in the emulator's contexts."""
        return not self.is_emulated

    def wait(self) -> None:
        _native.device_wait(self.handle)

    def new_store(self) -> _native.Handle:
        return _native.Handle(_native.store_create, _native.store_free, self.handle)
