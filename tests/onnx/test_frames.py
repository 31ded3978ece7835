"""Video's own formats and sizes around the model, against ONNX Runtime with the standards' arithmetic."""

from functools import partial

import families
import numpy as np
import pytest
from cases import Case, assert_close
from command import Job, ffmpeg, raw_input, read_raw, run, run_together
from graphs import pictures
from reference import expected

WIDTH, HEIGHT = SIZE = (24, 18)
COMPACT = Case(partial(families.compact, dynamo=True, width=8))
ARTCNN = Case(partial(families.artcnn, dynamo=True, width=8), channels=1)
# The shares of red and blue in luma.
MATRICES = {"bt470bg": (0.299, 0.114), "bt709": (0.2126, 0.0722), "bt2020nc": (0.2627, 0.0593)}


def to_yuv(matrix):
    red, blue = MATRICES[matrix]
    luma = np.array([red, 1 - red - blue, blue])
    return np.array([luma, ([0, 0, 1] - luma) / (2 - 2 * blue), ([1, 0, 0] - luma) / (2 - 2 * red)])


def mixed(matrix, frames):
    return np.einsum("oi,fiyx->foyx", matrix, frames).astype(np.float32)


def filtered(folder, model, samples, pixel_format, tags):
    """Takes and returns the samples of a frame."""
    samples.tofile(folder / "in")
    source = ["-f", "rawvideo", "-pix_fmt", pixel_format, "-s", f"{WIDTH}x{HEIGHT}", "-i", folder / "in"]
    graph = f"setparams={tags},onnx_cuvf=model='{model}',hwdownload_cuvf=format={pixel_format}"
    ffmpeg(*source, "-vf", graph, "-f", "rawvideo", folder / "out")
    return np.fromfile(folder / "out", samples.dtype)


@pytest.mark.parametrize("matrix, levels", [("bt709", "tv"), ("bt470bg", "pc"), ("bt2020nc", "tv")])
def test_rgb_model_on_yuv(tmp_path, matrix, levels):
    job = COMPACT.job(tmp_path / "model.onnx")
    spans = np.reshape([219 * 256, 224 * 256, 224 * 256] if levels == "tv" else [65535] * 3, (3, 1, 1))
    zeros = np.reshape([16 * 256 if levels == "tv" else 0, 32768, 32768], (3, 1, 1))
    samples = np.rint(mixed(to_yuv(matrix), job.frames) * spans + zeros).astype("<u2")
    samples = filtered(tmp_path, job.model, samples, "yuv444p16le", f"colorspace={matrix}:range={levels}")
    yuv = (samples.reshape(1, 3, 2 * HEIGHT, 2 * WIDTH) - zeros) / spans
    assert_close(mixed(np.linalg.inv(to_yuv(matrix)), yuv), expected(job.model, job.frames))


@pytest.mark.parametrize("levels, black, white", [("tv", 16, 235), ("pc", 0, 255)])
def test_luma_model_on_nv12(tmp_path, levels, black, white):
    job = ARTCNN.job(tmp_path / "model.onnx")
    luma = np.rint(job.frames * (white - black) + black)
    chroma = [90, 200] * (WIDTH * HEIGHT // 4)
    samples = filtered(tmp_path, job.model, np.append(luma, chroma).astype(np.uint8), "nv12", f"range={levels}")
    got = samples[: 4 * luma.size].reshape(1, 1, 2 * HEIGHT, 2 * WIDTH).astype(np.float32)
    assert_close((got - black) / (white - black), expected(job.model, (luma - black) / (white - black)))
    assert samples[4 * luma.size :].tolist() == chroma * 4


@pytest.mark.parametrize("case", [COMPACT, ARTCNN], ids=["rgb", "luma"])
def test_strength_mixes_with_plain_scaling(tmp_path, case):
    job = case.job(tmp_path / "model.onnx")
    (plain, mix), _ = run_together([Job(job.model, job.frames, f":strength={share}") for share in (0, 0.3)])
    assert_close(mix, 0.7 * plain + 0.3 * expected(job.model, job.frames).clip(0, 1))


def test_odd_size_is_padded_for_a_model_that_halves_it(tmp_path):
    case = Case(lambda g: g.shuffle(g.colours(g.op("SpaceToDepth", g.picture, blocksize=2), 4), 4), run_size=(23, 17))
    job = case.job(tmp_path / "model.onnx")
    padded = np.pad(job.frames, [(0, 0), (0, 0), (0, 1), (0, 1)], "edge")
    assert_close(run(job), expected(job.model, padded)[..., :34, :46])


def test_size_changes_within_a_stream(tmp_path):
    model = Case(partial(families.span_unshuffled, dynamo=False)).job(tmp_path / "model.onnx").model
    parts = [pictures(3, size, seed) for seed, size in enumerate([SIZE, (35, 9), SIZE])]
    for i, frames in enumerate(parts):
        ffmpeg(*raw_input(tmp_path / "raw", frames), "-update", "1", tmp_path / f"in{i}.png")
    graph = f"onnx_cuvf=model='{model}',hwdownload_cuvf=format=gbrp16le"
    output = ["-noautoscale", "-fps_mode", "passthrough", "-c:v", "rawvideo", "-f", "image2", "-start_number", "0"]
    ffmpeg("-i", tmp_path / "in%d.png", "-vf", graph, *output, tmp_path / "out%d")
    for i, frames in enumerate(parts):
        assert_close(read_raw(tmp_path / f"out{i}", frames.shape), expected(model, frames))
