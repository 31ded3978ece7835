"""Video to GPU tensors and back, with CUDA filters on the way. docs/python.md is the guide."""

from . import _library
from ._batch import Batch, Rect
from ._device import use_emulator
from ._errors import ClosedError, DamagedError, Error
from ._output import Output, create
from ._video import Video, open

__all__ = ["Batch", "ClosedError", "DamagedError", "Error", "Output", "Rect", "Video", "create", "open", "use_emulator"]
__version__: str = _library.version()
