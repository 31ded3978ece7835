"""An output file's encoder: the first of a codec's that opens."""

import ctypes
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial
from typing import Any

import av

from . import _library, _native
from ._device import Device
from ._errors import Error
from ._graph import Graph, explain
from ._native import Coding
from ._packets import fraction

_ENCODERS = {
    "h264": ("h264_nvenc", "libx264"),
    "hevc": ("hevc_nvenc", "libx265"),
    "av1": ("av1_nvenc", "libsvtav1"),
    "vp9": ("libvpx-vp9",),
}
# For the names of files that cannot hold H.264.
_USUAL_CODECS = {
    ".webm": "vp9", ".ivf": "vp9", ".hevc": "hevc", ".h265": "hevc", ".265": "hevc", ".avif": "av1",
    ".jpg": "mjpeg", ".jpeg": "mjpeg", ".mjpeg": "mjpeg", ".png": "png", ".apng": "apng", ".gif": "gif",
    ".bmp": "bmp", ".tif": "tiff", ".tiff": "tiff", ".webp": "libwebp", ".y4m": "rawvideo",
}  # fmt: skip
# What these codecs say of their colours, whatever the container.
_CODINGS = {
    **dict.fromkeys(("h264", "hevc", "vvc", "av1", "vp9"), Coding.TAGGED),
    **dict.fromkeys(("mpeg2video", "prores", "dnxhd"), Coding.LIMITED),
    **dict.fromkeys(("vp8", "webp", "theora"), Coding.BT601),
    **dict.fromkeys(("mjpeg", "ljpeg", "amv"), Coding.JPEG),
}
_QUALITY_OPTIONS = {"libx264": "crf", "libx265": "crf", "libsvtav1": "crf", "libvpx-vp9": "crf", "libvpx": "crf"}
_DEFAULT_QUALITY = 23
# How NVENC takes these.
_NVENC_FORMATS = {"yuv420p": "nv12", "yuv420p10le": "p010le"}
# The formats of GIF, which are made on the CPU.
_FROM_RGB = {
    "pal8": "split[a][b];[a]palettegen=stats_mode=single[palette];[b][palette]paletteuse=new=1",
    **{name: f"format={name}" for name in ("rgb8", "bgr8", "rgb4_byte", "bgr4_byte")},
}


@dataclass(frozen=True)
class Settings:
    location: str
    codec: str | None
    quality: float | None
    pixel_format: str | None
    options: Mapping[str, str]

    @cached_property
    def container(self) -> str:
        try:
            with av.open(self.location, "w") as container:
                return str(container.format.name)
        except ValueError:
            return ""

    def check(self) -> None:
        """What can be known before the first tensor."""
        if not self.container:
            raise ValueError(f"No container goes with the name {self.location}: try .mp4 or .mkv.")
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
        usual = _USUAL_CODECS.get(os.path.splitext(self.location)[1].lower(), "hevc" if is_hdr else "h264")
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
        # Its default bit rate would ruin all but small pictures.
        if name == "mjpeg" and not self.options.keys() & {"b", "qmin", "qmax", "global_quality"}:
            options |= {"qmin": "2", "qmax": "2"}
        return options | dict(self.options)

    def coding_for(self, name: str, layout: str, is_hdr: bool) -> Coding:
        coding = _CODINGS.get(av.Codec(name, "w").canonical_name)
        if coding is not None:
            return coding
        if self.container == "matroska":
            return Coding.TAGGED
        if layout.startswith(("gray", "ya")):
            return Coding.JPEG
        # These write their tags only if all are known, as those of HDR are.
        return Coding.LIMITED if is_hdr and self.container in ("mov", "mp4") else Coding.UNTAGGED

    def takes_time_base(self, name: str, time_base: Fraction) -> bool:
        """Y4M, MPEG-1 and MPEG-2 count in frames, and MPEG-4's clock has 16 bits."""
        if self.container == "yuv4mpegpipe" or name in ("mpeg1video", "mpeg2video"):
            return False
        return name != "mpeg4" or time_base.denominator < 1 << 16

    def format_for(self, name: str, size: tuple[int, int], is_hdr: bool) -> str:
        chosen = self.pixel_format or ("pal8" if name == "gif" else None)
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
        blank_frame: Callable[[_native.Handle, Coding], av.VideoFrame],
    ) -> None:  # fmt: skip
        self.name = name
        self._count = 0
        options = settings.options_for(name)
        layout = settings.format_for(name, size, is_hdr)
        self.pool = _native.Handle(_native.pool_create, _native.reference_free, device.handle, layout.encode(), *size)
        self._download = None
        self.coding = settings.coding_for(name, layout, is_hdr)
        first = blank_frame(self.pool, self.coding)
        if not name.endswith("_nvenc"):
            formats = f"rgb24,{_FROM_RGB[layout]}" if layout in _FROM_RGB else layout
            self._download = Graph(device, lambda _: f"hwdownload_cuvf=format={formats}", rate, layout)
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

    @property
    def container_tick(self) -> Fraction:
        return fraction(self._stream.time_base)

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
