"""The tests run on the GPU if there is one, and otherwise on the emulator."""

import pytest
import support


@pytest.fixture(autouse=True)
def no_complaint_from_the_emulator(capfd):
    yield
    assert "cuvf emulator:" not in capfd.readouterr().err


@pytest.fixture(scope="session")
def movie(tmp_path_factory):
    """H.264 with B-frames and AAC: 3 s at 10 frames a second, large enough for NVDEC."""
    path = tmp_path_factory.mktemp("clips") / "movie.mp4"
    return support.make_clip(path, [support.numbered(n) for n in range(30)], "libx264", audio="aac")


@pytest.fixture(scope="session")
def noise(tmp_path_factory):
    """Lossless 4:2:0, and its planes."""
    pictures = [support.noisy(seed) for seed in range(3)]
    return support.make_clip(tmp_path_factory.mktemp("clips") / "noise.mkv", pictures, "ffv1"), pictures
