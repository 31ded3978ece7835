"""What a tensor's elements mean."""

import ctypes
import math
import numbers
import operator
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypedDict

import numpy as np

from . import _native

Levels = float | Sequence[float]
Layout = Literal["nchw", "nhwc"]
Order = Literal["rgb", "bgr"]

MAX_SIDE = 16384
# In the order of cuvf.h's enumerations.
_CHOICES = {
    "layout": ("nchw", "nhwc"),
    "dtype": ("float32", "float16", "uint8"),
    "order": ("rgb", "bgr"),
    "fit": ("stretch", "letterbox"),
    "resize": ("antialiased", "bilinear"),
}


class FormatOptions(TypedDict, total=False):
    dtype: object
    layout: Layout
    order: Order
    fit: Literal["stretch", "letterbox"]
    resize: Literal["antialiased", "bilinear"]
    mean: Levels
    std: Levels
    fill: Levels


def _three(name: str, value: Any) -> tuple[float, ...]:
    try:
        levels = (float(value),) * 3 if isinstance(value, numbers.Real) else tuple(map(float, value))
    except (TypeError, ValueError):
        levels = ()
    if len(levels) != 3 or not all(map(math.isfinite, levels)):
        raise ValueError(f"{name} is one finite number or three, not {value!r}.")
    return levels


def _type_name(dtype: Any) -> str:
    try:
        return str(np.dtype(dtype).name)
    except TypeError:
        return str(dtype).removeprefix("torch.")


def checked_size(size: Sequence[int]) -> tuple[int, int]:
    try:
        width, height = map(operator.index, size)
    except (TypeError, ValueError):
        raise ValueError(f"size is (width, height) in whole pixels, not {size!r}.") from None
    if not (0 < width <= MAX_SIDE and 0 < height <= MAX_SIDE):
        raise ValueError(f"The size {width}x{height} is out of range: each side must be from 1 to {MAX_SIDE}.")
    return width, height


@dataclass(frozen=True)
class Format:
    dtype: str = "float32"
    layout: str = "nchw"
    order: str = "rgb"
    fit: str = "stretch"
    resize: str = "antialiased"
    mean: tuple[float, ...] = (0, 0, 0)
    std: tuple[float, ...] = (1, 1, 1)
    fill: tuple[float, ...] = (0, 0, 0)

    @classmethod
    def of(cls, **options: Any) -> "Format":
        for name, value in options.items():
            if name in ("mean", "std", "fill"):
                options[name] = _three(name, value)
            elif name not in _CHOICES:
                raise TypeError(f"There is no option {name!r}. There are {', '.join(_CHOICES)}, mean, std and fill.")
            else:
                options[name] = _type_name(value) if name == "dtype" else value
                if options[name] not in _CHOICES[name]:
                    raise ValueError(f"{name} is one of {', '.join(_CHOICES[name])}, not {value!r}.")
        made = cls(**options)
        if min(made.std) <= 0:
            raise ValueError(f"std must be above 0, not {made.std}.")
        if min(made.fill) < 0 or max(made.fill) > 1:
            raise ValueError(f"fill is a colour from 0 to 1, not {made.fill}.")
        if made.dtype == "uint8" and (made.mean, made.std) != (cls.mean, cls.std):
            raise ValueError("A uint8 tensor takes no mean or std: use float16 or float32.")
        return made

    def shape(self, count: int, size: tuple[int, int]) -> tuple[int, int, int, int]:
        width, height = size
        return (count, 3, height, width) if self.layout == "nchw" else (count, height, width, 3)

    def for_library(self, size: tuple[int, int]) -> Any:
        choices = (names.index(getattr(self, name)) for name, names in _CHOICES.items())
        struct_size = ctypes.sizeof(_native.TensorFormat)
        return ctypes.byref(_native.TensorFormat(struct_size, *size, *choices, self.mean, self.std, self.fill))
