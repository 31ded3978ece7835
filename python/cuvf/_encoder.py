"""An output file's encoder: the first of a codec's that opens."""

import ctypes
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

import av

from . import _library, _native
from ._decoder import fraction
from ._device import Device
from ._errors import Error
from ._graph import Graph, explain

_ENCODERS = {
    "h264": ("h264_nvenc", "libx264"),
    "hevc": ("hevc_nvenc", "libx265"),
    "av1": ("av1_nvenc", "libsvtav1"),
    "vp9": ("libvpx-vp9",),
}
_QUALITY_OPTIONS = {"libx264": "crf", "libx265": "crf", "libsvtav1": "crf", "libvpx-vp9": "crf", "libvpx": "crf"}
_DEFAULT_QUALITY = 23
# How NVENC takes these.
_NVENC_FORMATS = {"yuv420p": "nv12", "yuv420p10le": "p010le"}


@dataclass(frozen=True)
class Settings:
    location: str
    codec: str | None
    quality: float | None
    pixel_format: str | None
    options: Mapping[str, str]

    def check(self) -> None:
        """What can be known before the first tensor."""
        try:
            av.open(self.location, "w").close()
        except ValueError:
            raise ValueError(f"No container goes with the name {self.location}: try .mp4 or .mkv.") from None
        if self.quality is not None and not (isinstance(self.quality, int | float) and 0 <= self.quality <= 63):
            raise ValueError(f"quality is a number from 0, the best, to 63, not {self.quality!r}.")
        if self.pixel_format:
            av.VideoFormat(self.pixel_format)
        if self.codec and self.codec not in _ENCODERS:
            try:
                kind = av.Codec(self.codec, "w").type
            except ValueError:
                kind = None
            if kind != "video":
                raise ValueError(f"There is no video encoder {self.codec!r}. Try {', '.join(_ENCODERS)}.")

    def encoders(self, device: Device, is_hdr: bool) -> list[str]:
        usual = "vp9" if self.location.lower().endswith(".webm") else "hevc" if is_hdr else "h264"
        codec = self.codec or usual
        if codec not in _ENCODERS:
            return [codec]
        return [name for name in _ENCODERS[codec] if device.has_video_engines or not name.endswith("_nvenc")]

    def options_for(self, name: str) -> dict[str, str]:
        key = "cq" if name.endswith("_nvenc") else _QUALITY_OPTIONS.get(name)
        if not key and self.quality is not None:
            raise Error("it takes no quality: pass its own options")
        options = {"x265-params": "log-level=error"} if name == "libx265" else {}
        if key and (self.quality is not None or not self.options.keys() & {"b", "qp", "crf", "cq", "rc"}):
            options[key] = f"{_DEFAULT_QUALITY if self.quality is None else self.quality:g}"
        return options | dict(self.options)

    def format_for(self, name: str, size: tuple[int, int], is_hdr: bool) -> str:
        chosen = self.pixel_format
        if not chosen:
            # 4:2:0 has no odd sizes.
            chosen = ("yuv444p" if size[0] % 2 or size[1] % 2 else "yuv420p") + ("10le" if is_hdr else "")
            known = [each.name for each in av.Codec(name, "w").video_formats or ()]
            if known and chosen not in known and not name.endswith("_nvenc"):
                chosen = known[0]
        return _NVENC_FORMATS.get(chosen, chosen) if name.endswith("_nvenc") else av.VideoFormat(chosen).name


class Encoder:
    """Nothing is written to the file until one has opened."""

    def __init__(
        self, settings: Settings, name: str, device: Device, size: tuple[int, int], is_hdr: bool, rate: Fraction,
        blank_frame: Callable[[_native.Handle], av.VideoFrame],
    ) -> None:  # fmt: skip
        self.name = name
        self._count = 0
        options = settings.options_for(name)
        layout = settings.format_for(name, size, is_hdr)
        self.pool = _native.Handle(_native.pool_create, _native.reference_free, device.handle, layout.encode(), *size)
        self._download = None
        first = blank_frame(self.pool)
        if not name.endswith("_nvenc"):
            self._download = Graph(device, lambda _: f"hwdownload_cuvf=format={layout}", rate, layout)
            (first,) = [*self._download.filter(first), *self._download.flush()]
        elif device.is_emulated:
            ctypes.CDLL(_library.emulator_file("nvenc/libnvidia-encode.so.1"))

        self.container = av.open(settings.location, "w")
        self._stream: Any = self.container.add_stream(name, rate=rate, options=options)
        context: Any = self._stream.codec_context
        self._stream.time_base = context.time_base = fraction(first.time_base)
        context.thread_type = "AUTO"
        _native.encoder_prepare(_native.pointer(context), _native.pointer(first))
        context.open()
        if context.options:
            raise Error(f"it has no option {', '.join(context.options)}")

    def encode(self, frame: av.VideoFrame) -> None:
        self._count += 1
        for ready in self._download.filter(frame) if self._download else [frame]:
            self.container.mux(self._stream.encode(ready))

    def flush(self) -> None:
        for ready in self._download.flush() if self._download else []:
            self.container.mux(self._stream.encode(ready))
        for packet in self._stream.encode(None):
            # x265 leaves the decoding times of so short a stream unset. Nothing in one is reordered.
            if self._count <= 2:
                packet.dts = packet.pts
            self.container.mux(packet)


def first_that_opens(names: list[str], attempt: Callable[[str], Encoder]) -> Encoder:
    reasons: dict[str, str | None] = {}
    for name in names:
        try:
            return attempt(name)
        except av.FFmpegError:
            reasons[name] = None
        except (Error, ValueError) as error:
            reasons[name] = str(error)
    lines = (f"{name}: {reason or explain(partial(attempt, name))}".rstrip(".") for name, reason in reasons.items())
    raise Error(f"No encoder opens. {'. '.join(lines)}.")
