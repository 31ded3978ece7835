"""A file's packets: on one clock across joins, and with what they show of damage."""

import itertools
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import av
from av.container import InputContainer

# Their headers state a duration. Others' is measured from what is there, or guessed.
_FORMATS_WITH_DURATION = ("matroska", "mov", "flv")
_MISSING_SECONDS_ALLOWED = 0.5
# What an AVI that was written to a pipe gives as its length.
_UNKNOWN_AVI_FRAMES = 1 << 30
_JITTER_SECONDS = 0.1
_MAX_HELD_PACKETS = 512
# The parser is a packet behind the demuxer, which marks the last one before a break.
_PACKETS_TO_A_JOIN = 2


def fraction(value: Any) -> Fraction:
    """PyAV's rationals are not always Fractions."""
    return Fraction(value.numerator, value.denominator) if value else Fraction(0)


def shift(packet: Any, seconds: Fraction) -> None:
    ticks = round(seconds / fraction(packet.time_base)) if seconds else 0
    if packet.pts is not None:
        packet.pts += ticks
    if packet.dts is not None:
        packet.dts += ticks


def has_flag(container: InputContainer, flag: Any) -> bool:
    return bool(container.format.flags & flag.value)


def may_be_joined(container: InputContainer) -> bool:
    return has_flag(container, av.format.Flags.ts_discont)


class Timeline:
    """Where files were joined and the clock starts again, each part is moved to follow the video before it."""

    def __init__(self, container: InputContainer, video_index: int) -> None:
        self._container = container
        self._video_index = video_index
        self._offsets = [Fraction(0)]
        self._parts: Counter[int] = Counter()
        self._latest: dict[int, Fraction] = {}
        self._last_shown = self._step = Fraction(0)

    @property
    def has_join(self) -> bool:
        return len(self._offsets) > 1

    def _note(self, packet: Any) -> None:
        if packet.dts is None:
            return
        index, unit = packet.stream_index, fraction(packet.time_base)
        time = packet.dts * unit
        latest = self._latest.get(index, time)
        starts_again = time < latest - _JITTER_SECONDS and (packet.is_keyframe or index != self._video_index)
        self._latest[index] = time if starts_again else max(time, latest)
        self._parts[index] += starts_again
        if index == self._video_index:
            shown = time if packet.pts is None else packet.pts * unit
            if starts_again:
                self._offsets.append(self._last_shown + self._step - shown)
            self._step = time - latest if time > latest else (packet.duration or 1) * unit
            self._last_shown = max(self._last_shown, shown + self._offsets[-1])

    def packets(self) -> Iterator[Any]:
        packets = (packet for packet in self._container.demux() if packet.size)
        if not may_be_joined(self._container):
            yield from packets
            return
        # Audio may reach a join before the video, which decides how far to move it.
        held: list[Any] = []
        for packet in packets:
            self._note(packet)
            held.append(packet)
            if len(held) > _MAX_HELD_PACKETS:
                self._parts = Counter(dict.fromkeys(self._parts, len(self._offsets) - 1))
            waiting, held = held, []
            for each in waiting:
                part = self._parts[each.stream_index]
                if part < len(self._offsets):
                    shift(each, self._offsets[part])
                    yield each
                else:
                    held.append(each)


class _Extent:
    """How far the packets of all streams reach. Demuxers take a file that was cut between two for a whole one."""

    def __init__(self) -> None:
        self._units: dict[int, float] = {}
        self._last: float | None = None
        self._end = self._longest_gap = 0.0

    def add(self, packet: Any) -> None:
        stamp = packet.dts if packet.pts is None else packet.pts
        if stamp is None:
            return
        if packet.stream_index not in self._units:
            self._units[packet.stream_index] = float(fraction(packet.time_base))
        unit = self._units[packet.stream_index]
        time = stamp * unit
        if self._last is not None:
            self._longest_gap = max(self._longest_gap, time - self._last)
        self._last = max(time, self._last or 0)
        self._end = max(self._end, time + (packet.duration or 0) * unit)

    def falls_short_of(self, seconds: float) -> bool:
        return self._last is not None and self._end + self._longest_gap + _MISSING_SECONDS_ALLOWED < seconds


def _stated_seconds(container: InputContainer, stream: av.VideoStream) -> float:
    if container.format.name.startswith(_FORMATS_WITH_DURATION):
        return (container.duration or 0) / av.time_base
    # FFmpeg shortens the duration of an AVI that has fewer bytes than its header says.
    if container.format.name == "avi" and (stream.duration or 0) < stream.frames < _UNKNOWN_AVI_FRAMES:
        return float(stream.frames * fraction(stream.time_base))
    return 0


def _of_stream(container: InputContainer, stream: av.VideoStream, timeline: Timeline) -> Iterator[Any]:
    extent = _Extent()
    packet = None
    try:
        for packet in timeline.packets():
            extent.add(packet)
            if packet.stream_index == stream.index:
                yield packet
    except av.FFmpegError as error:
        yield str(error.strerror)
        return
    if extent.falls_short_of(stated := _stated_seconds(container, stream)):
        yield f"it should last {stated:.3f} s"
    elif packet is not None and packet.is_corrupt and not may_be_joined(container):
        yield "it ends within a packet"


def video_packets(container: InputContainer, stream: av.VideoStream, timeline: Timeline) -> Iterator[Any]:
    """Damage ends them with its reason in a packet's place."""
    packets = _of_stream(container, stream, timeline)
    ahead: list[Any] = []
    while (packet := ahead.pop(0) if ahead else next(packets, None)) is not None:
        if not isinstance(packet, str) and packet.is_corrupt:
            # A join breaks a transport stream's count as a loss does, but a key frame follows it.
            if may_be_joined(container):
                ahead += itertools.islice(packets, _PACKETS_TO_A_JOIN - len(ahead))
            if not any(not isinstance(each, str) and each.is_keyframe for each in ahead):
                yield "a packet is incomplete"
                return
        yield packet
