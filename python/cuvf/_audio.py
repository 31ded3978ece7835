"""Carries a file's audio into an output, in step with the video. It reads the file on its own."""

import math
from typing import Any

import av
from av.container import OutputContainer

from ._decoder import open_container


class Audio:
    def __init__(self, location: str, output: OutputContainer, start: float | None) -> None:
        self._output = output
        self._start = -math.inf if start is None else start
        self._source = open_container(location)
        streams = [stream for stream in self._source.streams.audio if stream.codec_context]
        self._copies: dict[int, Any] = {}
        self._encoders: dict[int, Any] = {}
        for stream in streams:
            self._add(stream)
        self._packets = self._source.demux(streams) if streams else iter(())
        self._waiting: Any = None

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
        try:
            return next((packet for packet in self._packets if packet.size and packet.dts is not None), None)
        except av.FFmpegError:
            return None  # The video's reader reports damage.

    def _carry(self, packet: Any) -> None:
        index = packet.stream_index
        if index in self._copies:
            packet.stream = self._copies[index]
            self._output.mux(packet)
        elif index in self._encoders:
            try:
                frames = packet.decode()
            except av.InvalidDataError:
                return
            for frame in frames:
                self._output.mux(self._encoders[index].encode(frame))

    def carry_until(self, seconds: float) -> None:
        while (packet := self._next() if self._waiting is None else self._waiting) is not None:
            time = packet.dts * packet.time_base.numerator / packet.time_base.denominator
            self._waiting = packet if time >= seconds else None
            if time >= seconds:
                return
            if time >= self._start:
                self._carry(packet)

    def finish(self, seconds: float) -> None:
        try:
            self.carry_until(seconds)
            for encoder in self._encoders.values():
                self._output.mux(encoder.encode(None))
        finally:
            self._source.close()
