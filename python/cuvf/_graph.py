"""A chain of filters, which is built for the first frame and again whenever the frames change."""

import ctypes
import threading
from collections.abc import Callable, Iterator
from fractions import Fraction

import av
import av.logging

from . import _native
from ._device import Device
from ._errors import Error

_NEEDS_REBUILD = 1
_GAVE_FRAME, _WANTS_FRAME, _ENDED = range(3)
_log_lock = threading.Lock()


def explain(failing: Callable[[], object]) -> str:
    """FFmpeg's first error line for a call, which is made again. PyAV drops the log unless it is asked not to."""
    with _log_lock, av.logging.Capture() as lines:
        level, skips = av.logging.get_level(), av.logging.get_skip_repeated()
        av.logging.set_level(av.logging.ERROR)
        av.logging.set_skip_repeated(False)
        try:
            failing()
        except (Error, av.FFmpegError) as error:
            lines.append((av.logging.ERROR, "", str(error)))
        finally:
            av.logging.set_level(level)
            av.logging.set_skip_repeated(skips)
    return str(lines[0][2]).strip() if lines else "no reason was given"


class Graph:
    def __init__(
        self, device: Device, chain_for: Callable[[av.VideoFrame], str], rate: Fraction, output_format: str = "cuda"
    ) -> None:
        self._device = device
        self._chain_for = chain_for
        self._input_rate = self.rate = rate
        self._output_format = output_format
        self._handle: _native.Handle | None = None
        self._time_base = Fraction(1)
        self.has_ended = False

    def _build(self, frame: av.VideoFrame) -> None:
        chain = self._chain_for(frame)
        time_base = frame.time_base or Fraction(1)
        timing = (ctypes.c_int * 4)(
            time_base.numerator, time_base.denominator, self._input_rate.numerator, self._input_rate.denominator
        )

        def create() -> _native.Handle:
            arguments = (self._device.handle, chain.encode(errors="surrogateescape"), _native.pointer(frame), timing)
            return _native.Handle(_native.graph_create, _native.graph_free, *arguments)

        _native.forget_message()
        try:
            self._handle = create()
        except _native.SilentError:
            raise Error(f"The filters failed: {explain(create)}") from None
        self._time_base = Fraction(timing[0], timing[1])
        self.rate = Fraction(timing[2], timing[3]) if timing[2] and timing[3] else self._input_rate

    def _pull(self) -> Iterator[av.VideoFrame]:
        while True:
            frame = av.VideoFrame(0, 0, self._output_format)
            outcome = _native.graph_pull(self._handle, _native.pointer(frame))
            if outcome != _GAVE_FRAME:
                self.has_ended = outcome == _ENDED
                return
            frame.time_base = self._time_base
            yield frame

    def filter(self, frame: av.VideoFrame) -> Iterator[av.VideoFrame]:
        while not self._handle or _native.graph_push(self._handle, _native.pointer(frame)) == _NEEDS_REBUILD:
            yield from self.flush()
            self._build(frame)
        yield from self._pull()

    def flush(self) -> Iterator[av.VideoFrame]:
        if self._handle:
            _native.graph_push(self._handle, None)
            yield from self._pull()
        self.close()

    def close(self) -> None:
        self._handle = None
