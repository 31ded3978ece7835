"""Batches: frames as one tensor in GPU memory."""

import math
import operator
import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

import av
import numpy as np
from numpy.typing import NDArray
from typing_extensions import Unpack

from . import _dlpack, _native
from ._device import Device
from ._errors import ClosedError
from ._format import Format, FormatOptions, checked_size

_MAX_WRITERS = 16


class Rect(NamedTuple):
    x: int
    y: int
    width: int
    height: int


@dataclass(frozen=True)
class Item:
    """A part of a CUDA frame."""

    frame: av.VideoFrame
    region: Rect

    @classmethod
    def whole(cls, frame: av.VideoFrame) -> "Item":
        facts = _native.frame_facts(frame)
        return cls(frame, Rect(0, 0, facts.width, facts.height))


class Batcher:
    """Makes the batches of one video."""

    def __init__(self, device: Device) -> None:
        self.device = device
        self._store: _native.Handle | None = device.new_store()
        self._writers: dict[object, _native.Handle] = {}
        self._lock = threading.Lock()

    def _writer(self, size: tuple[int, int], form: Format) -> _native.Handle:
        """They are kept, since freeing one waits for the GPU."""
        if (size, form) not in self._writers:
            if len(self._writers) == _MAX_WRITERS:
                self._writers.clear()
            self._writers[size, form] = _native.Handle(
                _native.writer_create, _native.writer_free, form.for_library(size)
            )
        return self._writers[size, form]

    def make(self, items: Sequence[Item], size: tuple[int, int], form: Format, rate: Fraction) -> "Batch":
        described = (_native.TensorItem * len(items))(
            *(_native.TensorItem(_native.pointer(item.frame), tuple(item.region)) for item in items)
        )
        length = math.prod(form.shape(len(items), size)) * np.dtype(form.dtype).itemsize
        with self._lock:
            if not self._store:
                raise ClosedError("The video is closed.")
            block = _native.Handle(_native.block_create, _native.block_free, self._store, length)
            writer = self._writer(size, form)
            _native.write(writer, described, len(items), _native.block_address(block), length, self.device.stream)
            _native.block_mark_written(block)
        return Batch(self, block, items, tuple(Rect(*item.placed) for item in described), size, form, rate)

    def close(self) -> None:
        with self._lock:
            self._writers.clear()
            self._store = None


class Batch:
    """Pictures in one GPU tensor, which `from_dlpack` takes with no copy. It outlives its video."""

    def __init__(
        self,
        batcher: Batcher,
        block: _native.Handle,
        items: Sequence[Item],
        placed: tuple[Rect, ...],
        size: tuple[int, int],
        form: Format,
        rate: Fraction,
    ) -> None:
        self._batcher = batcher
        self._block = block
        self._items = items
        self._size = size
        self._format = form
        self._rate = rate
        self.shape = form.shape(len(items), size)
        self.dtype = form.dtype
        self.times: tuple[float, ...] = tuple(item.frame.time for item in items)
        """Each picture's timestamp, in seconds."""
        self.regions = tuple(item.region for item in items)
        """The part of its frame that each picture shows."""
        self.placed = placed
        """Where each picture lies in the tensor, between any bars."""

    def __len__(self) -> int:
        return len(self._items)

    def __repr__(self) -> str:
        return f"<cuvf.Batch {self.shape} {self.dtype}>"

    def __dlpack_device__(self) -> tuple[int, int]:
        return _dlpack.place_of(self._batcher.device)

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        if copy or (dl_device is not None and tuple(dl_device) != self.__dlpack_device__()):
            raise BufferError("A batch is shared where it is. Copy it afterwards, or call numpy().")
        device = self._batcher.device
        if device.is_emulated and stream is None:
            device.wait()
        else:
            _dlpack.fence(self._block, stream)
        versioned = max_version is not None and max_version[0] >= 1
        return _dlpack.export(self._block, device, self.shape, self.dtype, versioned)

    def numpy(self) -> NDArray[Any]:
        """A copy in host memory."""
        array = np.empty(self.shape, self.dtype)
        if array.size:
            _native.block_download(self._block, array.ctypes.data, array.nbytes)
        return array

    def to_frame(self, index: int, box: Sequence[float]) -> tuple[float, float, float, float]:
        """Takes (left, top, right, bottom) from the pixels of picture `index` to those of its frame."""
        region, placed = self.regions[index], self.placed[index]
        left, top, right, bottom = map(float, box)
        across, down = region.width / placed.width, region.height / placed.height
        return (
            region.x + (left - placed.x) * across,
            region.y + (top - placed.y) * down,
            region.x + (right - placed.x) * across,
            region.y + (bottom - placed.y) * down,
        )

    def _crop(self, index: int, box: Sequence[float]) -> Item:
        if not 0 <= operator.index(index) < len(self):
            raise IndexError(f"A crop names picture {index}, and the batch has {len(self)}.")
        edges = tuple(map(float, box))
        if len(edges) != 4 or not all(map(math.isfinite, edges)):
            raise ValueError(f"A box is (left, top, right, bottom), not {box!r}.")
        whole = Item.whole(self._items[index].frame)
        left, top = (max(math.floor(edge), 0) for edge in edges[:2])
        right, bottom = min(math.ceil(edges[2]), whole.region.width), min(math.ceil(edges[3]), whole.region.height)
        if right <= left or bottom <= top:
            raise ValueError(f"The box {edges} has nothing of its {whole.region.width}x{whole.region.height} frame.")
        return Item(whole.frame, Rect(left, top, right - left, bottom - top))

    def crops(
        self, boxes: Iterable[tuple[int, Sequence[float]]], size: Sequence[int], **options: Unpack[FormatOptions]
    ) -> "Batch":
        """A batch of parts of these frames, at their full resolution. Each is (index, (left, top, right, bottom))."""
        items = [self._crop(index, box) for index, box in boxes]
        return self._batcher.make(items, checked_size(size), Format.of(**options), self._rate)
