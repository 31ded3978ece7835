"""Clips made with PyAV, and references in NumPy that share nothing with cuvf."""

import ctypes
import os
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
import pytest

SOURCE = Path(__file__).parents[2]
CLIPS = SOURCE / "samples/clips"
WIDTH, HEIGHT = 96, 64
MEAN, STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
BT709 = 1
# From R, G and B to Y, Cb and Cr.
MATRIX = np.array([[0.2126, 0.7152, 0.0722], [-0.2126, -0.7152, 0.9278], [0.7874, -0.7152, -0.0722]])
MATRIX /= np.array([[1], [1.8556], [1.5748]])


def _has_gpu():
    probe = "import ctypes, sys; sys.exit(ctypes.CDLL('libcuda.so.1').cuInit(0))"
    return subprocess.run([sys.executable, "-c", probe], capture_output=True, check=False).returncode == 0


EMULATE = not _has_gpu()
needs_gpu = pytest.mark.skipif(EMULATE, reason="needs a real GPU")
needs_emulator = pytest.mark.skipif(not EMULATE, reason="needs the emulator")


def open_video(path, filters="", **options):
    import cuvf

    return cuvf.open(path, filters, emulate=EMULATE, **options)


def on_device(array):
    return array if EMULATE else pytest.importorskip("torch").from_numpy(array).cuda()


def driver():
    return ctypes.CDLL("libcuda.so.1")


def run_python(*arguments, **variables):
    environment = os.environ | variables
    environment["PYTHONPATH"] = os.pathsep.join([str(Path(__file__).parent), os.environ.get("PYTHONPATH", "")])
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, env=environment, timeout=300, check=False)
    assert done.returncode == 0 and "cuvf emulator:" not in done.stderr, done.stderr
    return done.stdout.strip()


def numbered(number, width=WIDTH, height=HEIGHT):
    """A grey that says which frame it is."""
    chroma = np.full((height // 2, width // 2), 128, np.uint8)
    return np.full((height, width), 20 + 7 * (number % 30), np.uint8), chroma, chroma


def numbers_in(batch):
    return [round((float(picture.mean()) * 219 - 4) / 7) for picture in batch.numpy()]


def noisy(seed):
    random = np.random.default_rng(seed)
    return tuple(random.integers(16, 236, (HEIGHT // by, WIDTH // by), np.uint8) for by in (1, 2, 2))


def planes_of(frame):
    return [np.frombuffer(p, np.uint8).reshape(-1, p.line_size)[: p.height, : p.width] for p in frame.planes]


def make_clip(path, pictures, codec, audio=None, stamps=None, options=None, silence=0, **container_options):
    """BT.709 at 10 frames a second, unless `stamps` gives hundredths. The audio is a tone after `silence` seconds."""
    height, width = pictures[0][0].shape
    layout = "yuv444p" if pictures[0][1].shape == (height, width) else "yuv420p"
    stamps = stamps or range(0, 10 * len(pictures), 10)
    with av.open(str(path), "w", container_options=container_options) as container:
        usual = {"g": "10", "crf": "5", "sc_threshold": "0"} if codec == "libx264" else {}
        video = container.add_stream(codec, 10, usual | (options or {}), width=width, height=height, pix_fmt=layout)
        video.codec_context.time_base = Fraction(1, 100)
        video.codec_context.colorspace = video.codec_context.color_range = BT709
        sound = audio and container.add_stream(audio, 8000, layout="mono")
        for planes, stamp in zip(pictures, stamps, strict=True):
            frame = av.VideoFrame(width, height, layout)
            for target, plane in zip(planes_of(frame), planes, strict=True):
                target[:] = plane
            frame.pts, frame.time_base = stamp, Fraction(1, 100)
            container.mux(video.encode(frame))
        container.mux(video.encode(None))
        if sound:
            tone = np.sin(np.arange(800 * len(pictures), dtype=np.float32) / 3)[None] / 2
            tone[:, : round(8000 * silence)] = 0
            frame = av.AudioFrame.from_ndarray(tone, "fltp", "mono")
            frame.sample_rate, frame.pts = 8000, 0
            container.mux([*sound.encode(frame), *sound.encode(None)])
    return path


def decoded(path):
    with av.open(str(path)) as container:
        return list(container.decode(video=0))


def _weights(pixels, extent, samples, spacing, first_centre):
    """A triangle that widens when shrinking. The picture runs from 0 to `extent`."""
    centres = (np.arange(pixels) + 0.5) * extent / pixels
    sites = first_centre + spacing * np.arange(samples)
    weights = np.maximum(1 - abs(centres[:, None] - sites) / max(extent / pixels, spacing), 0)
    return weights / weights.sum(1, keepdims=True)


def reference(planes, size, centred=False):
    """Limited-range BT.709 as (3, height, width) from 0 to 1."""
    height, width = planes[0].shape
    values = []
    for plane, zero, scale in zip(planes, (16, 128, 128), (219, 224, 224), strict=True):
        by = width // plane.shape[1]
        down = _weights(size[1], height, plane.shape[0], by, by / 2)
        across = _weights(size[0], width, plane.shape[1], by, by / 2 if centred else 0.5)
        values.append(down @ ((plane - float(zero)) / scale) @ across.T)
    return np.clip(np.tensordot(np.linalg.inv(MATRIX), values, 1), 0, 1)


def encoded(rgb):
    """The 4:4:4 planes of (3, height, width) colours, not rounded."""
    return np.tensordot(MATRIX, rgb, 1) * np.reshape([219, 224, 224], (3, 1, 1)) + np.reshape([16, 128, 128], (3, 1, 1))


def levels_apart(actual, expected):
    assert actual.shape == np.shape(expected)
    return 255 * float(abs(actual - expected).max())
