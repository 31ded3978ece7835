"""With PyTorch, which is not needed otherwise. Most of these need a GPU that nothing else uses."""

import importlib.util
import os
import sys
from concurrent.futures import ThreadPoolExecutor

import av
import cuvf
import numpy as np
import pytest
import support
from support import EMULATE, SOURCE, decoded, needs_gpu, open_video, planes_of, run_python

pytestmark = pytest.mark.skipif(not importlib.util.find_spec("torch"), reason="needs PyTorch")
BUSY_CYCLES = 20_000_000
MIB = 1 << 20


@pytest.fixture
def torch():
    if EMULATE:
        cuvf.use_emulator()
    return importlib.import_module("torch")


def memory_in_use(torch):
    """On the GPU and on the host."""
    torch.cuda.synchronize()
    available, total = torch.cuda.mem_get_info()
    with open("/proc/self/statm") as file:
        return np.array([total - available, int(file.read().split()[1]) * os.sysconf("SC_PAGE_SIZE")])


@needs_gpu
@pytest.mark.parametrize(
    "start",
    [
        "import cuvf, av, torch",
        "import av, torch, cuvf",
        "import torch; torch.ones(1).cuda(); import av, cuvf",
        "import cuvf, torch; torch.ones(1).cuda()",
        "import cuvf, sys; early = next(cuvf.open(sys.argv[1]).batches()); import torch",
    ],
)
def test_any_order_of_imports(movie, start):
    program = """
import sys
with cuvf.open(sys.argv[1], "hflip_cuvf") as video:
    tensor = torch.from_dlpack(next(video.batches(3)))
print(video.uses_nvdec, tensor.device, ((tensor.mean((1, 2, 3)) * 219 - 4) / 7).round().int().tolist())
"""
    assert run_python("-c", start + program, movie) == "True cuda:0 [0, 1, 2]"


@needs_gpu
@pytest.mark.parametrize("taken_on_side_stream", [True, False])
def test_reading_on_a_busy_side_stream(torch, movie, taken_on_side_stream):
    """Each tensor is dropped long before the stream gets to it."""
    side, means = torch.cuda.Stream(), []
    with open_video(movie) as video:
        for _ in range(5):
            video.seek(0)
            for batch in video.batches(1, (2048, 2048)):
                with torch.cuda.stream(side if taken_on_side_stream else torch.cuda.current_stream()):
                    tensor = torch.from_dlpack(batch)
                side.wait_stream(torch.cuda.current_stream())
                with torch.cuda.stream(side):
                    early = tensor[0, 2, -1, -1].clone()
                    torch.cuda._sleep(BUSY_CYCLES)
                    means.append(torch.stack([early, tensor.min(), tensor.max()]))
    torch.cuda.synchronize()
    assert ((torch.stack(means) * 219 - 4) / 7).round().tolist() == [[n] * 3 for n in range(30)] * 5


@needs_gpu
def test_writing_from_a_busy_side_stream(torch, tmp_path):
    """The one tensor is filled late, and spoilt as soon as write() returns."""
    with torch.cuda.stream(torch.cuda.Stream()), cuvf.create(tmp_path / "a.mkv", codec="ffv1") as out:
        tensor = torch.zeros(2, 3, 720, 1280, device="cuda")
        for level in range(1, 31):
            torch.cuda._sleep(BUSY_CYCLES)
            tensor.fill_(level / 219)
            out.write(tensor)
            tensor.fill_(1)
    lumas = [planes_of(frame)[0] for frame in decoded(tmp_path / "a.mkv")]
    assert [(luma.min(), luma.max()) for luma in lumas] == [(17 + n // 2,) * 2 for n in range(60)]


@needs_gpu
def test_memory_is_flat_over_100000_frames(torch, tmp_path):
    path = support.make_clip(tmp_path / "a.mp4", [support.numbered(n) for n in range(1000)], "libx264")
    side, frames, marks = torch.cuda.Stream(), 0, []
    with open_video(path) as video, torch.cuda.stream(side):
        total = torch.zeros((), dtype=torch.float64, device="cuda")
        for _ in range(100):
            video.seek(0)
            for batch in video.batches(50, (224, 224)):
                torch.cuda._sleep(BUSY_CYCLES // 20)
                total += ((torch.from_dlpack(batch).mean((1, 2, 3)) * 219 - 4) / 7).round().sum()
                frames += len(batch)
            marks.append(memory_in_use(torch))
    assert (frames, total.item()) == (100_000, 100 * sum(n % 30 for n in range(1000)))
    # The GPU's use may vary by the few batches, of 29 MiB, that wait to be used again.
    growth = marks[-1] - marks[9]
    print(f"growth in MiB, GPU and host: {growth / MIB}", file=sys.stderr)
    assert growth[0] < 100 * MIB and growth[1] < 16 * MIB


@needs_gpu
def test_memory_is_flat_over_1000_files(torch, movie):
    def second_frames_level(_):
        with open_video(movie) as video, torch.cuda.stream(torch.cuda.Stream()):
            return torch.from_dlpack(next(video.batches(2, (224, 224))))[1, 0, 0, 0].item()

    # NVDEC takes a quarter of a second to close a decoder, so they are opened side by side.
    with ThreadPoolExecutor(16) as threads:
        levels = list(threads.map(second_frames_level, range(160)))
        mark, files = memory_in_use(torch), len(os.listdir("/proc/self/fd"))
        levels += threads.map(second_frames_level, range(840))
    assert levels == pytest.approx([11 / 219] * 1000, abs=0.01)
    growth = memory_in_use(torch) - mark
    print(f"growth in MiB, GPU and host: {growth / MIB}", file=sys.stderr)
    assert growth[0] < 16 * MIB and growth[1] < 32 * MIB
    assert len(os.listdir("/proc/self/fd")) <= files


def test_the_upscaling_sample(movie, tmp_path):
    run_python(SOURCE / "samples/python/upscale.py", movie, tmp_path / "a.mp4", *["--emulate"] * EMULATE)
    frames = decoded(tmp_path / "a.mp4")
    assert [(f.width, round((planes_of(f)[0].mean() - 20) / 7)) for f in frames] == [(192, n) for n in range(30)]
    with av.open(str(tmp_path / "a.mp4")) as container:
        assert container.streams.audio


@pytest.mark.skipif(not importlib.util.find_spec("torchvision"), reason="needs torchvision")
def test_the_detection_sample_draws_where_the_model_says(torch, movie, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(SOURCE / "samples/python")
    detect = importlib.import_module("detect")

    def model(pictures):
        # The frame lies at (0, 53) in the tensor, 10 / 3 times as large.
        boxes = pictures.new_tensor([[100, 86, 200, 186], [0, 53, 50, 100]])
        return [{"boxes": boxes, "scores": pictures.new_tensor([0.9, 0.1])}] * len(pictures)

    with (
        open_video(movie, "trim=end_frame=1") as video,
        cuvf.create(tmp_path / "a.mkv", like=video, codec="ffv1") as out,
    ):
        detect.annotate(video, out, model, 0.5)
    expected = np.zeros((64, 96), bool)
    expected[10:40, 30:60] = True
    expected[12:38, 32:58] = False
    assert np.array_equal(planes_of(decoded(tmp_path / "a.mkv")[0])[0] > 100, expected)
