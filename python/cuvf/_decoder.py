"""A file's video stream as frames: from NVDEC where it can decode them, and otherwise from the CPU."""

import contextlib
import heapq
import itertools
import math
import os
from collections.abc import Generator, Iterator
from fractions import Fraction
from typing import Any

import av
from av.container import InputContainer

from . import _native
from ._device import Device
from ._errors import DamagedError, Error
from ._packets import Timeline, fraction, has_flag, may_be_joined, video_packets

_DEFAULT_RATE = Fraction(25)
# More than any codec reorders.
_MAX_TRIAL_PACKETS = 64
# Older versions refuse a file whose tags are not UTF-8.
_OPEN_OPTIONS: dict[str, Any] = {"metadata_errors": "replace"} if int(av.__version__.split(".")[0]) < 19 else {}


def location_of(path: str | os.PathLike[str]) -> str:
    """FFmpeg would take the start of `take:1.mp4` for a protocol."""
    name = os.fsdecode(path)
    return name if "://" in name else os.path.abspath(name)


def is_pipe(location: str) -> bool:
    """Or a device: what has been read of it is gone."""
    return os.path.exists(location) and not os.path.isfile(location)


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


class Decoder:
    def __init__(self, location: str, device: Device, try_nvdec: bool) -> None:
        self._location = location
        self._device = device
        self._open()
        self._codec: Any = None if try_nvdec else self._stream.codec_context
        self.stream_index = self._stream.index
        # As in FFmpeg's tools, a container's pixel shape overrides the codec's.
        aspect = fraction(self._stream.sample_aspect_ratio)
        self._aspect = aspect if aspect != fraction(self._stream.codec_context.sample_aspect_ratio) else None
        self._time_base = fraction(self._stream.time_base)
        # A timestamp is rounded, and so may the time be that names it.
        self._slack = min(float(self._time_base) / 2, 0.0005) + 1e-9
        self.rate = fraction(self._stream.guessed_rate or self._stream.average_rate) or _DEFAULT_RATE
        self.start = float((self._stream.start_time or 0) * self._time_base)
        length = self._stream.duration and self._stream.duration * self._time_base
        length = length or (self._container.duration and Fraction(self._container.duration, av.time_base))
        self.duration = float(length) if length else None
        self.uses_nvdec = False
        self.has_ended = False
        self._can_jump = not has_flag(self._container, av.format.Flags.no_timestamps)
        self._reached = self.start
        self._awaited: list[int] = []  # a heap of the timestamps that have gone in and not come out

    def _open(self) -> None:
        container = open_container(self._location)
        try:
            self._stream = self._choose_stream(container)
        except Error:
            container.close()
            raise
        self._container = container
        self._stream.codec_context.thread_type = "AUTO"
        # Otherwise a crop on the left is rounded down, to keep the rows aligned.
        self._stream.codec_context.flags |= av.codec.context.Flags.unaligned

    def _choose_stream(self, container: InputContainer) -> av.VideoStream:
        streams = [s for s in container.streams.video if not s.disposition & av.stream.Disposition.attached_pic]
        if not streams:
            raise Error(f"{self._location} has no video stream.")
        if not streams[0].codec_context:
            raise Error(f"PyAV has no decoder for the video in {self._location}.")
        return streams[0]

    def _packets(self) -> Iterator[Any]:
        """From the first key frame on. Damage ends them with its reason in a packet's place."""
        started = False
        timeline = Timeline(self._container, self._stream.index)
        for packet in video_packets(self._container, self._stream, timeline):
            self._can_jump = self._can_jump and not timeline.has_join
            if isinstance(packet, str):
                yield packet
            elif started := started or packet.is_keyframe:
                if packet.pts is not None:
                    heapq.heappush(self._awaited, packet.pts)
                yield packet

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
            raise self._damage(reason)

    def _damage(self, reason: str) -> DamagedError:
        return DamagedError(f"{self._location} is damaged after {self._reached:.3f} s: {reason}.")

    def _timed(self, wanted_from: float) -> Iterator[av.VideoFrame]:
        self.has_ended = has_key_frame = False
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
            if self._aspect:
                _native.frame_set_aspect(_native.pointer(frame), self._aspect.numerator, self._aspect.denominator)
            # Those that are shown before the first key frame may lack their references in a sound file.
            has_key_frame = has_key_frame or frame.key_frame
            if frame.is_corrupt and has_key_frame and frame.time >= wanted_from:
                raise self._damage("a frame is incomplete")
            self._reached = frame.time
            while self._awaited and self._awaited[0] <= frame.pts:
                heapq.heappop(self._awaited)
            yield frame
        self.has_ended = True

    def _forget(self) -> None:
        self._awaited.clear()
        if self._codec:
            self._codec.flush_buffers()

    def _jump(self, start: float) -> Iterator[av.VideoFrame] | None:
        """Frames from `start` or earlier, if the demuxer can find them."""
        if not self._can_jump or (start <= self.start and may_be_joined(self._container)):
            return None
        back = 0.0
        aim = math.inf
        # Formats with no index land after the key frame that is needed.
        while aim > self.start - 1:
            aim = max(min(start + self._slack, self.start + (self.duration or start)) - back, self.start - 1)
            try:
                self._container.seek(round(aim / self._time_base), stream=self._stream)
            except av.FFmpegError:
                return None
            self._forget()
            frames = self._timed(start)
            first = next(frames, None)
            if first is not None and first.time <= max(start, self.start) + 2 * self._slack:
                return itertools.chain([first], frames)
            back = 2 * back + 1
        return None

    def _reopen(self) -> None:
        self._forget()
        previous = self._container
        self._open()
        previous.close()
        self._reached = self.start
        if self._codec and not self.uses_nvdec:
            self._codec = self._stream.codec_context

    def frames(self, start: float | None) -> Generator[av.VideoFrame, None, None]:
        """From the first frame at or after `start`."""
        if start is None:
            yield from self._timed(-math.inf)
            return
        start -= self._slack
        frames = self._jump(start)
        if frames is None:
            self._reopen()
            frames = self._timed(start)
        yield from (frame for frame in frames if frame.time >= start)

    def close(self) -> None:
        self._container.close()
