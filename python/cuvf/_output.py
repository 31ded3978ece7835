"""Writing: tensors to frames, and frames to a file."""

import contextlib
import ctypes
import errno
import math
import os
import threading
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import av
from typing_extensions import Self

from . import _dlpack, _native
from ._audio import Audio
from ._batch import Batch
from ._decoder import fraction, location_of
from ._device import Device
from ._encoder import Encoder, Settings, first_that_opens
from ._errors import ClosedError, Error
from ._format import Format, Layout, Levels, Order, checked_size
from ._video import Video

_MAX_ASPECT_TERM = 1000


@dataclass
class _Pictures:
    """A tensor, whatever its layout."""

    count: int
    size: tuple[int, int]
    steps: list[int]  # in bytes: between items, channels, rows and pixels
    length: int

    @classmethod
    def of(cls, tensor: _dlpack.Borrowed, layout: str | None, usual: str) -> "_Pictures":
        axes = list(zip(tensor.shape, tensor.strides, strict=False))
        axes = [(1, 0), *axes] if len(axes) == 3 else axes
        orders = {"nchw": (0, 1, 2, 3), "nhwc": (0, 3, 1, 2)}
        if layout is not None and layout not in orders:
            raise ValueError(f"layout is one of nchw, nhwc, not {layout!r}.")
        wanted = [layout] if layout else [usual, *orders]
        order = next((orders[name] for name in wanted if len(axes) == 4 and axes[orders[name][1]][0] == 3), None)
        if not order:
            shapes = {None: "(N, 3, H, W) or (N, H, W, 3)", "nchw": "(N, 3, H, W)", "nhwc": "(N, H, W, 3)"}
            raise ValueError(f"The tensor has the shape {tensor.shape}, not {shapes[layout]}.")
        lengths = [axes[axis][0] for axis in order]
        steps = [axes[axis][1] * tensor.element_bytes if axes[axis][0] > 1 else 0 for axis in order]
        if min(steps) < 0:
            raise ValueError("The tensor has a negative stride: make a contiguous copy.")
        extent = tensor.element_bytes + sum(step * (length - 1) for step, length in zip(steps, lengths, strict=True))
        return cls(lengths[0], checked_size((lengths[3], lengths[2])), steps, extent)


def _pixel_shape(like: Batch | None, size: tuple[int, int]) -> Fraction:
    """That of the frame if the tensor has the frame's proportions, and otherwise that of the batch."""
    if like is None:
        return Fraction(1)
    numerator, denominator = _native.frame_facts(like._items[0].frame).aspect
    aspect = Fraction(numerator, denominator) if numerator > 0 and denominator > 0 else Fraction(1)
    if like._format.fit == "letterbox":
        return Fraction(1)
    region = like.regions[0]
    if size[0] * region.height == size[1] * region.width:
        return aspect
    stretch = Fraction(region.width * like._size[1], region.height * like._size[0])
    return (aspect * stretch).limit_denominator(_MAX_ASPECT_TERM)


class Output:
    """A file that is being written, from `cuvf.create`."""

    def __init__(self, settings: Settings, device: Device, rate: Fraction, audio_of: Video | None) -> None:
        self._settings = settings
        self._device = device
        self._rate = rate
        self._audio_of = audio_of
        self._lock = threading.Lock()
        self._is_closed = False
        self._encoder: Encoder | None = None
        self._audio: Audio | None = None
        self._reader: _native.Handle | None = None
        self._reader_for: Format | None = None
        self._time_base = 1 / rate
        self._last: Fraction | None = None
        self._end = Fraction(0)
        self.size: tuple[int, int] | None = None
        """(width, height), from the first tensor."""
        self.encoder: str | None = None
        """The name of the encoder, which is chosen for the first tensor."""

    def _spans(self, count: int, like: Batch | None) -> list[tuple[Fraction, Fraction]]:
        """When each frame starts, and how long it lasts."""
        if like is None:
            return [(self._end + index / self._rate, 1 / self._rate) for index in range(count)]
        if len(like) != count:
            raise ValueError(f"The tensor has {count} pictures, and the batch that it is like has {len(like)}.")
        spans = []
        last = self._last
        for item in like._items:
            unit = fraction(item.frame.time_base)
            start = (item.frame.pts or 0) * unit
            if last is not None and start <= last:
                raise ValueError(
                    f"A frame at {float(start):.3f} s follows one at {float(last):.3f} s. Leave out like= to number "
                    "the frames in order."
                )
            spans.append((start, item.frame.duration * unit or 1 / like._rate))
            last = start
        return spans

    def _blank_frame(self, pool: _native.Handle, size: tuple[int, int], like: av.VideoFrame | None) -> av.VideoFrame:
        frame = av.VideoFrame(0, 0, "cuda")
        shape = _native.FrameFacts(*size, (self._aspect.numerator, self._aspect.denominator))
        source = None if like is None else _native.pointer(like)
        _native.frame_prepare(_native.pointer(frame), pool, source, ctypes.byref(shape))
        frame.pts = 0
        frame.time_base = self._time_base
        return frame

    def _start(self, size: tuple[int, int], like: Batch | None, time: Fraction) -> Encoder:
        # The stream is tagged once, so later frames are coded like the first.
        self._tags = None if like is None else like._items[0].frame
        self._aspect = _pixel_shape(like, size)
        is_hdr = self._tags is not None and _native.frame_facts(self._tags).is_hdr
        self._time_base = 1 / self._rate if self._tags is None else fraction(self._tags.time_base)

        def attempt(name: str) -> Encoder:
            return Encoder(
                self._settings, name, self._device, size, is_hdr, self._rate,
                lambda pool: self._blank_frame(pool, size, self._tags),
            )  # fmt: skip

        encoder = first_that_opens(self._settings.encoders(self._device, is_hdr), attempt)
        if self._audio_of:
            starts_late = time - self._audio_of.start > 0.75 / self._rate
            self._audio = Audio(self._audio_of._location, encoder.container, float(time) if starts_late else None)
        encoder.container.start_encoding()
        self._encoder, self.encoder, self.size = encoder, encoder.name, size
        return encoder

    def _fill(self, frames: list[av.VideoFrame], tensor: _dlpack.Borrowed, pictures: _Pictures, form: Format) -> None:
        if self._reader_for != form:
            self._reader = _native.Handle(_native.reader_create, _native.reader_free, form.for_library(pictures.size))
            self._reader_for = form
        address = tensor.address
        if self._device.is_emulated:
            store = self._device.new_store()
            copy = _native.Handle(_native.block_create, _native.block_free, store, pictures.length)
            address = _native.block_address(copy)
            ctypes.memmove(address, tensor.address, pictures.length)
        pointers = (ctypes.c_void_p * len(frames))(*map(_native.pointer, frames))
        steps = (ctypes.c_size_t * 4)(*pictures.steps)
        _native.read(self._reader, pointers, len(frames), address, pictures.length, steps, self._device.stream)
        # DLPack cannot make the producer wait for us, and it may reuse the memory as soon as this returns.
        self._device.wait()

    def write(
        self,
        tensor: _dlpack.SupportsDLPack,
        like: Batch | None = None,
        *,
        layout: Layout | None = None,
        order: Order | None = None,
        mean: Levels | None = None,
        std: Levels | None = None,
    ) -> None:
        """Adds a tensor's pictures. `like` gives their timestamps and tags, and the defaults of the other arguments."""
        if like is not None and not isinstance(like, Batch):
            raise TypeError(f"like is a Batch here, not {type(like).__name__}.")
        with self._lock:
            if self._is_closed:
                raise ClosedError("The output is closed.")
            borrowed = _dlpack.borrow(tensor, self._device)
            usual = tensor._format if isinstance(tensor, Batch) else Format() if like is None else like._format
            pictures = _Pictures.of(borrowed, layout, usual.layout)
            if self.size and pictures.size != self.size:
                raise ValueError("The tensor is {}x{}, and the video is {}x{}.".format(*pictures.size, *self.size))
            levels = Format() if borrowed.dtype == "uint8" else usual
            form = Format.of(
                dtype=borrowed.dtype,
                order=order or usual.order,
                mean=levels.mean if mean is None else mean,
                std=levels.std if std is None else std,
            )
            spans = self._spans(pictures.count, like)
            if not spans:
                return
            try:
                encoder = self._encoder or self._start(pictures.size, like, spans[0][0])
                frames = [self._blank_frame(encoder.pool, pictures.size, self._tags) for _ in spans]
                self._fill(frames, borrowed, pictures, form)
                for frame, (start, length) in zip(frames, spans, strict=True):
                    frame.pts, frame.duration = round(start / self._time_base), round(length / self._time_base)
                    encoder.encode(frame)
                    self._last, self._end = start, start + length
                if self._audio:
                    self._audio.carry_until(float(spans[-1][0]))
            except av.FFmpegError as error:
                raise self._failure(error) from None

    def _failure(self, error: av.FFmpegError) -> Exception:
        return error if isinstance(error, OSError) else Error(f"Cannot write {self._settings.location}: {error}")

    def close(self) -> None:
        """Finishes the file. If nothing was written, there is none."""
        with self._lock:
            encoder, audio = self._encoder, self._audio
            self._is_closed = True
            self._encoder = self._audio = self._reader = self._tags = None
            if not encoder:
                return
            try:
                with contextlib.closing(encoder.container):
                    encoder.flush()
                    if audio and self._audio_of:
                        is_whole = self._audio_of._ends_at(float(self._last or 0))
                        audio.finish(math.inf if is_whole else float(self._end))
            except av.FFmpegError as error:
                raise self._failure(error) from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __del__(self) -> None:
        self.close()


def _check_paths(location: str, like: Video | None, audio: bool) -> None:
    if "://" not in location and not os.path.isdir(os.path.dirname(location)):
        raise FileNotFoundError(errno.ENOENT, "No such folder", os.path.dirname(location))
    if like and os.path.exists(like._location):
        if os.path.exists(location) and os.path.samefile(location, like._location):
            raise ValueError(f"{location} is the video that is being read: write to another file.")
        if audio and not os.path.isfile(like._location):
            raise ValueError(f"{like._location} cannot be read again for its audio: pass audio=False.")


def create(
    path: str | os.PathLike[str],
    like: Video | None = None,
    *,
    codec: str | None = None,
    quality: float | None = None,
    pixel_format: str | None = None,
    options: Mapping[str, Any] | None = None,
    rate: float | Fraction | None = None,
    audio: bool = True,
    device: int | None = None,
    emulate: bool = False,
) -> Output:
    """Starts a video file. `like` gives its frame rate, audio and GPU, and whether that is emulated."""
    if like is not None:
        if not isinstance(like, Video):
            raise TypeError(f"like is a Video here, not {type(like).__name__}.")
        like._open_decoder()
        emulate = emulate or like._device.is_emulated
    if rate is not None and not 0.001 <= rate <= 100_000:
        raise ValueError(f"rate is from 0.001 to 100000 frames a second, not {rate}.")
    frame_rate = Fraction(rate).limit_denominator(1001) if rate else like.rate if like else Fraction(25)
    words = {key: str(value) for key, value in (options or {}).items()}
    settings = Settings(location_of(path), codec, quality, pixel_format, words)
    _check_paths(settings.location, like, audio)
    settings.check()
    ordinal = device if device is not None else like._device.ordinal if like else 0
    return Output(settings, Device(ordinal, emulate), frame_rate, like if audio else None)
