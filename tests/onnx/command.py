"""Runs onnx_cuvf through the cuvf command: on the GPU if there is one, otherwise on the emulator."""

import functools
import os
import re
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from reference import Frames

SOURCE = Path(__file__).resolve().parents[2]
CUVF = Path(os.environ.get("CUVF_BUILD", SOURCE / "build")).resolve() / "cuvf"
# The filter's options that choose each set of kernels.
KERNELS = {"tensor": "", "plain": ":tensor_cores=0"}
SECONDS_OF_A_HANG = 600
WHITE = 65535


class Failure(Exception):
    def __init__(self, status: int, log: str) -> None:
        super().__init__(f"exit status {status}: {log}")
        self.status = status
        self.log = log

    def filter_lines(self) -> list[str]:
        """But for the one that FFmpeg adds in the filter's name."""
        lines = re.findall(r"^\[[^]]*onnx_cuvf[^]]*\] (.*)", self.log, re.MULTILINE)
        return [line for line in lines if not line.startswith("Failed to configure")]


@dataclass
class Job:
    model: Path
    frames: Frames
    options: str = ""


@functools.cache
def launcher() -> list[str]:
    info = subprocess.run([CUVF, "info"], capture_output=True, text=True, check=False).stdout
    emulate = os.environ.get("CUVF_EMULATE") or "\ndevice 0:" not in info
    return [str(CUVF), "--emulate"] if emulate else [str(CUVF)]


def ffmpeg(*arguments: str | Path, level: str = "warning") -> str:
    """Returns the log."""
    line = [*launcher(), "ffmpeg", "-nostdin", "-y", "-v", level, *map(str, arguments)]
    done = subprocess.run(line, capture_output=True, errors="replace", timeout=SECONDS_OF_A_HANG, check=False)
    if done.returncode or "cuvf emulator:" in done.stderr or "Sanitizer" in done.stderr:
        raise Failure(done.returncode, done.stderr)
    return done.stderr


def pixel_format(channels: int) -> str:
    """16 bits at full range, so that rounding and matrices take no part."""
    return "gbrp16le" if channels == 3 else "gray16le"


def raw_input(path: Path, frames: Frames) -> list[str]:
    """Writes the frames, and returns the arguments that read them."""
    _, channels, height, width = frames.shape
    planes = np.roll(frames, -1, axis=1)
    np.rint(planes.clip(0, 1) * WHITE).astype("<u2").tofile(path)
    return ["-f", "rawvideo", "-pix_fmt", pixel_format(channels), "-s", f"{width}x{height}", "-i", str(path)]


def read_raw(path: Path, shape: Sequence[int]) -> Frames:
    """The frames have this shape, but for a whole scale."""
    count, channels, height, width = shape
    samples = np.fromfile(path, "<u2")
    scale = round((samples.size / np.prod(shape)) ** 0.5)
    planes = samples.reshape(count, channels, height * scale, width * scale)
    return np.roll(planes, 1, axis=1).astype(np.float32) / np.float32(WHITE)


def run_together(jobs: Sequence[Job], level: str = "warning") -> tuple[list[Frames], str]:
    """One command for all, since starting takes longer than a small network. Returns the log too."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        inputs, chains, outputs = [], [], []
        for i, job in enumerate(jobs):
            inputs += raw_input(folder / f"in{i}", job.frames)
            download = f"hwdownload_cuvf=format={pixel_format(job.frames.shape[1])}"
            chains.append(f"[{i}]onnx_cuvf=model='{job.model}'{job.options},{download}[out{i}]")
            outputs += ["-map", f"[out{i}]", "-threads", "1", "-f", "rawvideo", str(folder / f"out{i}")]
        log = ffmpeg(*inputs, "-filter_complex", ";".join(chains), *outputs, level=level)
        return [read_raw(folder / f"out{i}", job.frames.shape) for i, job in enumerate(jobs)], log


def run(job: Job) -> Frames:
    return run_together([job])[0][0]


def run_each(jobs: Sequence[Job]) -> list[Frames | Failure]:
    """A job that fails costs the others nothing but time."""
    try:
        return [*run_together(jobs)[0]]
    except Failure as failure:
        if len(jobs) == 1:
            return [failure]
        outcomes = run_each(jobs[: len(jobs) // 2]) + run_each(jobs[len(jobs) // 2 :])
        if not any(isinstance(outcome, Failure) for outcome in outcomes):
            raise
        return outcomes
