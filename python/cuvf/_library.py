"""Finds the part of cuvf for PyAV's FFmpeg, and binds the two together."""

import ctypes
import importlib
import os
from pathlib import Path

import av
import av.filter

_FILTER_MODULES = ("av.filter.filter", "av.filter.graph", "av.filter.context")

FOLDER = Path(os.environ.get("CUVF_LIBRARY_DIR") or Path(__file__).parent / "lib").resolve()


def _load() -> ctypes.CDLL:
    major = av.library_versions["libavfilter"][0]
    path = FOLDER / f"libcuvf-avfilter-{major}.so"
    if not path.exists():
        raise ImportError(
            f"{FOLDER} has no {path.name}, which PyAV {av.__version__} needs. Install cuvf and av again with pip."
        )
    library = ctypes.CDLL(str(path))
    modules = [os.fsencode(importlib.import_module(name).__file__ or "") for name in _FILTER_MODULES]
    library.cuvf_python_start.restype = library.cuvf_version.restype = ctypes.c_char_p
    problem = library.cuvf_python_start(modules[0], os.fsencode(FOLDER))
    if problem:
        raise ImportError(f"cuvf cannot start: {problem.decode(errors='replace')}")
    for module in modules:
        if library.cuvf_python_rebind(module) < 0:
            raise ImportError(f"cuvf cannot add its filters to {os.fsdecode(module)}.")
    return library


def _list_filters() -> None:
    """PyAV made this set when it was imported."""
    library.av_filter_iterate.restype = ctypes.POINTER(ctypes.c_char_p)
    position = ctypes.c_void_p()
    while found := library.av_filter_iterate(ctypes.byref(position)):
        av.filter.filters_available.add(found[0].decode())


def version() -> str:
    return str(library.cuvf_version().decode())


def is_emulator(driver: ctypes.CDLL) -> bool:
    return hasattr(driver, "cuvf_emulator_configure")


def emulator_file(name: str) -> str:
    """A build has the emulator in another folder than an installation."""
    built = FOLDER / "hwctx" / "emulator" / name
    return str(built if built.exists() else FOLDER / "emulator" / name)


library = _load()
_list_filters()
