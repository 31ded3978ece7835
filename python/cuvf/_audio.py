"""Carries a file's audio into an output, in step with the video. It reads the file on its own."""

import math
from fractions import Fraction
from typing import Any

import av
from av.container import OutputContainer

from ._decoder import open_container
from ._packets import Timeline, fraction, shift


class Audio:
    """Times are the output's, unless they are said to be the source's."""

    def __init__(self, location: str, video_index: int, output: OutputContainer) -> None:
        self._location = location
        self._video_index = video_index
        self._output = output
        self._copies: dict[int, Any] = {}
        self._encoders: dict[int, Any] = {}
        self._latest: dict[int, int] = {}
        self._encoded_until: dict[int, Fraction] = {}
        self._start = -math.inf
        self.delay = Fraction(0)
        """From the source's times to the output's."""
        self._open()
        for stream in self._source.streams.audio:
            if stream.codec_context:
                self._add(stream)

    def _open(self) -> None:
        self._source = open_container(self._location)
        self._packets = Timeline(self._source, self._video_index).packets()
        self._waiting: Any = None
        self._passed = -math.inf

    def _add(self, stream: av.AudioStream) -> None:
        added: Any
        try:
            added = self._copies[stream.index] = self._output.add_stream_from_template(stream)
        except ValueError:
            codec = self._output.default_audio_codec
            if codec == "none":
                return
            codec = "libopus" if codec in ("opus", "vorbis") else codec
            rate = stream.codec_context.sample_rate
            rates = av.Codec(codec, "w").audio_rates or [rate]
            added = self._output.add_stream(codec, rate=rate if rate in rates else max(rates))
            added.codec_context.layout = f"{stream.codec_context.layout.nb_channels}c"
            self._encoders[stream.index] = added
        added.metadata.update({key: value for key, value in stream.metadata.items() if key in ("language", "title")})

    def _next(self) -> Any:
        wanted = self._copies.keys() | self._encoders.keys()
        if not wanted:
            return None
        try:
            return next((each for each in self._packets if each.stream_index in wanted and each.dts is not None), None)
        except av.FFmpegError:
            return None  # The video's reader reports damage.

    def _carry(self, packet: Any) -> None:
        index = packet.stream_index
        shift(packet, self.delay)
        # Parts may overlap where they meet.
        if packet.dts <= self._latest.get(index, -math.inf):
            return
        self._latest[index] = packet.dts
        if index in self._copies:
            packet.stream = self._copies[index]
            self._output.mux(packet)
            return
        try:
            frames = packet.decode()
        except av.InvalidDataError:
            return
        for frame in frames:
            self._encode(index, frame)

    def _encode(self, index: int, frame: Any) -> None:
        """Encoders take no overlap, so a frame is moved by up to half its length, or else left out."""
        if frame.pts is not None:
            unit, length = fraction(frame.time_base), Fraction(frame.samples, frame.sample_rate)
            time = max(frame.pts * unit, self._encoded_until.get(index, frame.pts * unit))
            if time - frame.pts * unit > max(length / 2, unit):
                return
            frame.pts, self._encoded_until[index] = round(time / unit), time + length
        self._output.mux(self._encoders[index].encode(frame))

    def go_to(self, source_time: Fraction, time: Fraction) -> None:
        """From `time` on, the audio is the source's from `source_time` on."""
        if source_time <= self._passed:
            self._source.close()
            self._open()
        self._start, self.delay = float(source_time), time - source_time

    def carry_until(self, seconds: float) -> None:
        end = seconds - self.delay
        while (packet := self._next() if self._waiting is None else self._waiting) is not None:
            time = packet.dts * packet.time_base.numerator / packet.time_base.denominator
            self._waiting = packet if time >= end else None
            if time >= end:
                return
            self._passed = max(self._passed, time)
            if time >= self._start:
                self._carry(packet)

    def finish(self, seconds: float) -> None:
        try:
            self.carry_until(seconds)
            for encoder in self._encoders.values():
                self._output.mux(encoder.encode(None))
        finally:
            self._source.close()
