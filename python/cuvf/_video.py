"""Reading: a file, its filters, and its batches."""

import math
import operator
import os
import threading
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

import av
from typing_extensions import Self, Unpack

from . import _native
from ._batch import Batch, Batcher, Item
from ._decoder import Decoder, is_pipe, location_of
from ._device import Device
from ._errors import ClosedError, DamagedError, Error
from ._format import Format, FormatOptions, checked_size
from ._graph import Graph
from ._packets import fraction

# autorotate_cuvf's advice, which is for the ffmpeg tool.
_ROTATION_ADVICE = "decode to software frames, which ffmpeg rotates itself"


@dataclass(eq=False)
class Run:
    """The frames that were read between two seeks."""

    first: Fraction
    last: Fraction
    written_until: Fraction | None = None  # by an output that is finished

    def start_of_output(self) -> Fraction:
        """A video may be split among outputs, each of which goes on where the last ended."""
        return self.written_until if self.written_until and self.written_until <= self.last else self.first


def time_of(item: Item) -> Fraction:
    return (item.frame.pts or 0) * fraction(item.frame.time_base)


class _Chain:
    """The user's filters, between those that every video needs."""

    def __init__(self, filters: str, upright: bool, tonemap: bool) -> None:
        if not isinstance(filters, str) or "\0" in filters:
            raise TypeError(f"filters is a graph's text, such as 'fps=5,scale_cuvf=640:-2', not {filters!r}.")
        self._filters = filters.strip()
        self._upright = upright
        self._tonemap = tonemap and "tonemap" not in filters

    def __call__(self, frame: av.VideoFrame) -> str:
        facts = _native.frame_facts(frame)
        # Filters get CUDA frames from either decoder, so what works with one works with the other.
        chain = ["null" if facts.is_cuda and not self._filters else "hwupload_cuvf"]
        if self._upright and facts.has_matrix:
            chain.append("autorotate_cuvf")
        if self._filters:
            chain += [self._filters, "hwupload_cuvf"]
        if self._tonemap and facts.is_hdr:
            chain.append("tonemap_cuvf=format=p010le")
        return ",".join(chain)


def _filtered(frames: Iterator[av.VideoFrame], graph: Graph) -> Generator[Item, None, None]:
    try:
        for frame in frames:
            yield from map(Item.whole, graph.filter(frame))
            if graph.has_ended:
                break
    except DamagedError:
        yield from map(Item.whole, graph.flush())
        raise
    except Error as error:
        if _ROTATION_ADVICE in str(error):
            raise Error(str(error).replace(_ROTATION_ADVICE, "pass upright=False to read it as stored")) from None
        raise
    yield from map(Item.whole, graph.flush())


class Video:
    """An open video, from `cuvf.open`."""

    def __init__(self, location: str, device: Device, chain: _Chain, nvdec: bool) -> None:
        self._location = location
        self._device = device
        self._chain = chain
        self._lock = threading.RLock()
        self._batcher = Batcher(device)
        decoder = Decoder(location, device, nvdec and device.has_video_engines)
        self._decoder: Decoder | None = decoder
        self._stream_index = decoder.stream_index
        self._run: Run | None = None
        self.start = decoder.start
        """The video stream's first timestamp, in seconds."""
        self.duration = decoder.duration
        """In seconds, if the file says."""
        try:
            self._begin(None)
            first = self._peek()
            if not first:
                raise self._failure or Error(f"No frame came out of {location} and its filters.")
        except BaseException:
            self.close()
            raise
        self.size = (first.region.width, first.region.height)
        """(width, height) of the first frame, after the filters."""
        self.rate: Fraction = self._graph.rate
        """Frames a second, after the filters."""
        self.uses_nvdec = decoder.uses_nvdec

    def _open_decoder(self) -> Decoder:
        if not self._decoder:
            raise ClosedError("The video is closed.")
        return self._decoder

    def _begin(self, start: float | None) -> None:
        decoder = self._open_decoder()
        self._graph = Graph(self._device, self._chain, decoder.rate)
        self._items = _filtered(decoder.frames(start), self._graph)
        self._ahead: Item | None = None
        self._failure: Error | None = None
        self._has_sought = True
        self._has_more = True

    def _peek(self) -> Item | None:
        """A failure waits until the frames before it have been delivered."""
        if not self._ahead and not self._failure:
            try:
                self._ahead = next(self._items, None)
            except Error as error:
                self._failure = error
            except BaseException:
                self._failure = Error("Reading was interrupted: seek() to go on.")
                raise
        return self._ahead

    def _ends_by(self, time: Fraction) -> bool:
        """Whether the file was read to its end, and has no frame after that time."""
        with self._lock:
            if self._has_sought or not self._run or time < self._run.last:
                return False
            if self._decoder:
                self._has_more = bool(self._peek() or self._failure) or not self._decoder.has_ended
            return not self._has_more

    def _next_batch(self, count: int, size: tuple[int, int], form: Format) -> Batch | None:
        with self._lock:
            decoder = self._open_decoder()
            items: list[Item] = []
            while len(items) < count and (item := self._peek()):
                items.append(item)
                self._ahead = None
            self._has_more = len(items) == count or bool(self._failure) or not decoder.has_ended
            if items:
                if self._has_sought or not self._run:
                    self._run, self._has_sought = Run(time_of(items[0]), time_of(items[-1])), False
                self._run.last = time_of(items[-1])
                return self._batcher.make(items, size, form, self.rate)
            if self._failure:
                # A copy, since a traceback kept here would hold the video in a cycle.
                raise type(self._failure)(*self._failure.args)
            return None

    def batches(
        self, count: int = 1, size: Sequence[int] | None = None, **options: Unpack[FormatOptions]
    ) -> Iterator[Batch]:
        """The frames from here on, `count` at a time. `size` is (width, height). The last batch may be short."""
        self._open_decoder()
        if operator.index(count) < 1:
            raise ValueError(f"A batch has at least 1 frame, not {count}.")
        arguments = (count, self.size if size is None else checked_size(size), Format.of(**options))
        return iter(lambda: self._next_batch(*arguments), None)

    def seek(self, seconds: float) -> None:
        """Goes on from the first frame at or after that time, on the file's clock. Filters start afresh."""
        if not math.isfinite(seconds):
            raise ValueError(f"Cannot seek to {seconds}.")
        with self._lock:
            self._open_decoder()
            if is_pipe(self._location):
                raise Error(f"Cannot seek in {self._location}, which can be read only once.")
            self._begin(float(seconds))

    def close(self) -> None:
        with self._lock:
            if self._decoder:
                self._items.close()
                self._graph.close()
                self._batcher.close()
                self._decoder.close()
            self._decoder = self._ahead = self._failure = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def open(
    path: str | os.PathLike[str],
    filters: str = "",
    *,
    device: int = 0,
    upright: bool = True,
    tonemap: bool = True,
    nvdec: bool = True,
    emulate: bool = False,
) -> Video:
    """Opens a file's first video stream. `filters` is a graph with one input and one output, as for `ffmpeg -vf`."""
    return Video(location_of(path), Device(device, emulate), _Chain(filters, upright, tonemap), nvdec)
