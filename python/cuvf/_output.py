"""Writing: tensors to frames, and frames to a file."""

import contextlib
import ctypes
import errno
import math
import os
import re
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
from ._decoder import is_pipe, location_of
from ._device import Device
from ._encoder import Encoder, Settings, first_that_opens
from ._errors import ClosedError, Error
from ._format import Format, Layout, Levels, Order, checked_size
from ._packets import fraction
from ._video import Run, Video, time_of

_MAX_ASPECT_TERM = 1000
_LEAST_NUDGE = Fraction(1, 1000)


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
        self._run: Run | None = None
        self._has_own_times = False
        self._last: Fraction | None = None
        self._last_written: Fraction | None = None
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
            start = time_of(item)
            # Less than a frame is a flaw in the file's timestamps, which _nudged mends.
            if last is not None and start <= last - 1 / like._rate:
                raise ValueError(
                    f"A frame at {float(start):.3f} s follows one at {float(last):.3f} s. Leave out like= to number "
                    "the frames in order."
                )
            spans.append((start, item.frame.duration * fraction(item.frame.time_base) or 1 / like._rate))
            last = start
        return spans

    def _nudged(self, start: Fraction, encoder: Encoder) -> Fraction:
        """Encoders and containers want each frame later than the last."""
        ticks = round(start / self._time_base)
        if self._last_written is not None and ticks * self._time_base <= self._last_written:
            ticks = math.ceil((self._last_written + max(encoder.container_tick, _LEAST_NUDGE)) / self._time_base)
        return ticks * self._time_base

    def _check_room(self, count: int) -> None:
        location = self._settings.location
        is_single = self._settings.container == "image2" and not re.search(r"%\d*d", location)
        if is_single and (count > 1 or self._last is not None):
            stem, extension = os.path.splitext(os.path.basename(location))
            raise ValueError(f"{location} holds one picture. For several, use a name like {stem}%03d{extension}.")

    def _align_audio(self, time: Fraction, like: Batch | None, tensor: object) -> None:
        """Finds the audio for the frames that are about to be written at `time`."""
        audio, video = self._audio, self._audio_of
        if not audio or not video:
            return
        run, is_first = video._run, self._last is None
        if like is not None:
            source_time = time if is_first or audio.delay else None
        elif run is self._run and not is_first:
            source_time = None
        elif isinstance(tensor, Batch) and tensor._batcher is video._batcher:
            source_time = time_of(tensor._items[0])
        else:
            source_time = run.start_of_output() if run else Fraction(video.start)
        self._run = run
        if source_time is None:
            return
        if not is_first:
            audio.carry_until(float(time))
        # A copy from the start keeps the audio that comes before the first frame.
        if not is_first or source_time != time or time - video.start > 0.75 / self._rate:
            audio.go_to(source_time, time)

    def _finish_audio(self, audio: Audio, video: Video) -> None:
        end = self._end - audio.delay
        is_whole = video._ends_by(end - _LEAST_NUDGE if self._has_own_times else self._last or Fraction(0))
        audio.finish(math.inf if is_whole else float(self._end))
        if self._run:
            self._run.written_until = end

    def _blank_frame(self, pool: _native.Handle, size: tuple[int, int], coding: _native.Coding) -> av.VideoFrame:
        frame = av.VideoFrame(0, 0, "cuda")
        shape = _native.FrameFacts(*size, (self._aspect.numerator, self._aspect.denominator))
        source = None if self._tags is None else _native.pointer(self._tags)
        _native.frame_prepare(_native.pointer(frame), pool, source, ctypes.byref(shape), coding)
        frame.pts = 0
        frame.time_base = self._time_base
        return frame

    def _start(self, size: tuple[int, int], like: Batch | None) -> Encoder:
        # The stream is tagged once, so later frames are coded like the first.
        self._tags = None if like is None else like._items[0].frame
        self._aspect = _pixel_shape(like, size)
        is_hdr = self._tags is not None and _native.frame_facts(self._tags).is_hdr
        usual = 1 / self._rate if self._tags is None else fraction(self._tags.time_base)

        def attempt(name: str) -> Encoder:
            self._time_base = usual if self._settings.takes_time_base(name, usual) else 1 / self._rate
            return Encoder(
                self._settings, name, self._device, size, is_hdr, self._rate,
                lambda pool, coding: self._blank_frame(pool, size, coding),
            )  # fmt: skip

        encoder = first_that_opens(self._settings.encoders(self._device, is_hdr), attempt)
        if self._audio_of:
            self._audio = Audio(self._audio_of._location, self._audio_of._stream_index, encoder.container)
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
            self._check_room(len(spans))
            try:
                encoder = self._encoder or self._start(pictures.size, like)
                frames = [self._blank_frame(encoder.pool, pictures.size, encoder.coding) for _ in spans]
                self._fill(frames, borrowed, pictures, form)
                self._align_audio(spans[0][0], like, tensor)
                self._has_own_times = like is None
                for frame, (start, length) in zip(frames, spans, strict=True):
                    time = self._nudged(start, encoder)
                    frame.pts, frame.duration = round(time / self._time_base), round(length / self._time_base)
                    encoder.encode(frame)
                    self._last, self._last_written, self._end = start, time, start + length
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
                        self._finish_audio(audio, self._audio_of)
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
        if audio and is_pipe(like._location):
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
