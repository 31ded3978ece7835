class Error(RuntimeError):
    """A failure of cuvf, FFmpeg or the GPU, in their own words."""


class DamagedError(Error):
    """A file cannot be read, or not to its end."""


class ClosedError(Error, ValueError):
    """A video or an output was used after close()."""
