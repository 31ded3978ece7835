"""A file's video stream as frames: from NVDEC where it can decode them, and otherwise from the CPU."""

import contextlib
import heapq
import itertools
import os
from collections.abc import Generator, Iterator
from fractions import Fraction
from typing import Any

import av
from av.container import InputContainer

from . import _native
from ._device import Device
from ._errors import DamagedError, Error

_DEFAULT_RATE = Fraction(25)
# Their headers state a duration. Others' is measured from what is there, or guessed.
_FORMATS_WITH_DURATION = ("matroska", "mov")
_MISSING_SECONDS_ALLOWED = 0.5
# More than any codec reorders.
_MAX_TRIAL_PACKETS = 64
# Older versions refuse a file whose tags are not UTF-8.
_OPEN_OPTIONS: dict[str, Any] = {"metadata_errors": "replace"} if int(av.__version__.split(".")[0]) < 19 else {}


def fraction(value: Any) -> Fraction:
    """PyAV's rationals are not always Fractions."""
    return Fraction(value.numerator, value.denominator) if value else Fraction(0)


def location_of(path: str | os.PathLike[str]) -> str:
    """FFmpeg would take the start of `take:1.mp4` for a protocol."""
    name = os.fsdecode(path)
    return name if "://" in name else os.path.abspath(name)


def open_container(location: str) -> InputContainer:
    try:
        container: InputContainer = av.open(location, "r", **_OPEN_OPTIONS)
        return container
    except OSError:
        raise
    except av.FFmpegError as error:
        raise DamagedError(f"{location} is damaged, or is not a video: {error.strerror}.") from None


def _drained(codec: av.CodecContext) -> Iterator[av.VideoFrame]:
    while _native.decoder_drain(_native.pointer(codec), _native.pointer(frame := av.VideoFrame())):
        yield frame


class _Extent:
    """How far the packets of all streams reach. Demuxers take a file that was cut between two for a whole one."""

    def __init__(self) -> None:
        self._units: dict[int, float] = {}
        self._last: float | None = None
        self._end = self._longest_gap = 0.0

    def add(self, packet: Any) -> None:
        if packet.pts is None:
            return
        if packet.stream_index not in self._units:
            self._units[packet.stream_index] = float(fraction(packet.time_base))
        unit = self._units[packet.stream_index]
        time = packet.pts * unit
        if self._last is not None:
            self._longest_gap = max(self._longest_gap, time - self._last)
        self._last = max(time, self._last or 0)
        self._end = max(self._end, time + (packet.duration or 0) * unit)

    def falls_short_of(self, seconds: float) -> bool:
        return self._last is not None and self._end + self._longest_gap + _MISSING_SECONDS_ALLOWED < seconds


class Decoder:
    def __init__(self, location: str, device: Device, try_nvdec: bool) -> None:
        self._location = location
        self._device = device
        self._container = open_container(location)
        try:
            self._stream = self._choose_stream()
        except Error:
            self._container.close()
            raise
        self._stream.codec_context.thread_type = "AUTO"
        self._codec: Any = None if try_nvdec else self._stream.codec_context
        self._time_base = fraction(self._stream.time_base)
        self.rate = fraction(self._stream.guessed_rate or self._stream.average_rate) or _DEFAULT_RATE
        self.start = float((self._stream.start_time or 0) * self._time_base)
        length = self._stream.duration and self._stream.duration * self._time_base
        length = length or (self._container.duration and Fraction(self._container.duration, av.time_base))
        self.duration = float(length) if length else None
        self.uses_nvdec = False
        self._reached = self.start
        self._awaited: list[int] = []  # a heap of the timestamps that have gone in and not come out

    def _choose_stream(self) -> av.VideoStream:
        streams = [s for s in self._container.streams.video if not s.disposition & av.stream.Disposition.attached_pic]
        if not streams:
            raise Error(f"{self._location} has no video stream.")
        if not streams[0].codec_context:
            raise Error(f"PyAV has no decoder for the video in {self._location}.")
        return streams[0]

    def _packets(self) -> Iterator[Any]:
        """From the first key frame on. Damage ends them with its reason in a packet's place."""
        started = False
        extent = _Extent()
        try:
            for packet in self._container.demux():
                if not packet.size:
                    continue
                extent.add(packet)
                if packet.stream_index != self._stream.index:
                    continue
                if packet.is_corrupt:
                    yield "a packet is incomplete"
                    return
                started = started or packet.is_keyframe
                if started:
                    if packet.pts is not None:
                        heapq.heappush(self._awaited, packet.pts)
                    yield packet
        except av.FFmpegError as error:
            yield str(error.strerror)
            return
        stated = (self._container.duration or 0) / av.time_base
        if self._container.format.name.startswith(_FORMATS_WITH_DURATION) and extent.falls_short_of(stated):
            yield f"it should last {stated:.3f} s"

    def _choose_codec(self, packets: Iterator[Any]) -> tuple[list[av.VideoFrame], Iterator[Any]]:
        """Only decoding shows what NVDEC takes. If it fails, the CPU starts again, with threads."""
        software = self._codec = self._stream.codec_context
        tried: list[Any] = []
        try:
            hardware: Any = av.CodecContext.create(software.codec.canonical_name, "r")
            if not _native.decoder_prepare(_native.pointer(hardware), _native.pointer(software), self._device.handle):
                return [], packets
            frames: list[av.VideoFrame] = []
            while not frames and len(tried) < _MAX_TRIAL_PACKETS:
                packet = next(packets, None)
                if packet is None:
                    frames = list(_drained(hardware))
                    break
                tried.append(packet)
                if isinstance(packet, str):
                    break
                frames = hardware.decode(packet)
            if frames and _native.frame_facts(frames[0]).is_cuda:
                self._codec, self.uses_nvdec = hardware, True
                return frames, packets
        except (av.FFmpegError, _native.SilentError, ValueError):
            pass
        return [], itertools.chain(tried, packets)

    def _before_the_damage(self) -> Iterator[av.VideoFrame]:
        """The decoder holds frames from both sides of it."""
        with contextlib.suppress(_native.SilentError):
            for frame in _drained(self._codec):
                if self._awaited and frame.pts is not None and frame.pts > self._awaited[0]:
                    return
                yield frame

    def _decoded(self) -> Iterator[av.VideoFrame]:
        packets = self._packets()
        if not self._codec:
            frames, packets = self._choose_codec(packets)
            yield from frames
        reason = None
        try:
            for packet in packets:
                if isinstance(packet, str):
                    reason = packet
                else:
                    yield from self._codec.decode(packet)
            yield from _drained(self._codec)
        except (av.FFmpegError, _native.SilentError) as error:
            reason = reason or str(error.strerror if isinstance(error, av.FFmpegError) else error)
            yield from self._before_the_damage()
        if reason:
            raise DamagedError(f"{self._location} is damaged after {self._reached:.3f} s: {reason}.")

    def _timed(self) -> Iterator[av.VideoFrame]:
        step = max(round(1 / (self.rate * self._time_base)), 1)
        following = 0
        # AVI has only decoding times, from which timestamps are guessed in the wrong order.
        is_guessed = self._container.format.name == "avi"
        for frame in self._decoded():
            if is_guessed and self._awaited:
                frame.pts = self._awaited[0]
            if frame.pts is None:
                frame.pts = following
            following = frame.pts + (frame.duration or step)
            frame.time_base = self._time_base
            self._reached = frame.time
            while self._awaited and self._awaited[0] <= frame.pts:
                heapq.heappop(self._awaited)
            yield frame

    def _seek(self, seconds: float) -> None:
        try:
            self._container.seek(round(seconds / self._time_base), stream=self._stream)
        except av.FFmpegError as error:
            raise Error(f"Cannot seek in {self._location}: {error.strerror}.") from None
        self._awaited.clear()
        if self._codec:
            self._codec.flush_buffers()

    def frames(self, start: float | None) -> Generator[av.VideoFrame, None, None]:
        """From the first frame at or after `start`."""
        if start is None:
            yield from self._timed()
            return
        # A timestamp is rounded, and so may the time be that names it.
        slack = min(float(self._time_base) / 2, 0.0005) + 1e-9
        back = 0.0
        # Formats with no index land after the key frame that is needed.
        while True:
            aim = max(min(start, self.start + (self.duration or start)) - back, self.start - 1)
            self._seek(aim)
            frames = self._timed()
            first = next(frames, None)
            if aim <= self.start - 1 or (first is not None and first.time <= start + slack):
                break
            back = 2 * back + 1
        for frame in itertools.chain([] if first is None else [first], frames):
            if frame.time >= start - slack:
                yield frame

    def close(self) -> None:
        self._container.close()
