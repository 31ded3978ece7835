"""Audio follows the frames. The source is silent for two seconds, and has a tone in the third."""

import av
import cuvf
import numpy as np
import pytest
import support
from support import decoded, on_device, open_video


def clip(path, **options):
    pictures = [support.numbered(n) for n in range(30)]
    return support.make_clip(path, pictures, "libx264", audio="aac", silence=2, **options)


def heard(path):
    """For each half second from the first picture on: a tone (#), silence (.) or no audio (?)."""
    frames = decoded(path)
    with av.open(str(path)) as container:
        sounds = [(f.time - frames[0].time, f.to_ndarray().std()) for f in container.decode(audio=0)]
    marks = ""
    for start in np.arange(0, sounds[-1][0] - 0.2, 0.5):
        levels = [level for time, level in sounds if start + 0.15 <= time < start + 0.35]
        marks += "?" if not levels else "#" if min(levels) > 0.2 else "." if max(levels) < 0.02 else "~"
    return marks


def write_plain(out, batches, repeat=1):
    for batch in batches:
        out.write(on_device(batch.numpy().repeat(repeat, 0)))


@pytest.mark.parametrize("target", ["b.mp4", "b.mkv", "b.webm"])
@pytest.mark.parametrize(("seek", "expected"), [(None, "....##"), (1.5, ".##")])
def test_frames_with_no_times_of_a_file_that_starts_late(tmp_path, target, seek, expected):
    source = clip(tmp_path / "a.ts", output_ts_offset="5")
    with open_video(source) as video, cuvf.create(tmp_path / target, like=video, rate=20) as out:
        assert video.start >= 5
        if seek:
            video.seek(video.start + seek)
        write_plain(out, video.batches(4), repeat=2)
    assert heard(tmp_path / target) == expected


@pytest.mark.parametrize("target", ["b.mp4", "b.webm"])
def test_parts_in_any_order(tmp_path, target):
    with open_video(clip(tmp_path / "a.mp4")) as video, cuvf.create(tmp_path / target, like=video) as out:
        for seconds in (2, 0, 2):
            video.seek(seconds)
            write_plain(out, [next(video.batches(5)) for _ in range(2)])
        video.seek(0)
    assert heard(tmp_path / target) == "##..##"


def test_a_video_split_among_outputs(tmp_path):
    with open_video(clip(tmp_path / "a.mp4")) as video:
        for index, batch in enumerate(video.batches(10)):
            with cuvf.create(tmp_path / f"{index}.mp4", like=video) as out:
                write_plain(out, [batch])
    assert [heard(tmp_path / f"{index}.mp4") for index in range(3)] == ["..", "..", "##"]


def test_a_batch_brings_its_own_audio(tmp_path):
    with open_video(clip(tmp_path / "a.mp4")) as video, cuvf.create(tmp_path / "b.mp4", like=video) as out:
        out.write(list(video.batches(10))[2])
    assert heard(tmp_path / "b.mp4") == "##"


def test_filters_that_end_early_end_the_audio(tmp_path):
    with open_video(clip(tmp_path / "a.mp4"), "trim=end=1") as video, cuvf.create(tmp_path / "b.mp4", video) as out:
        for batch in video.batches(4):
            out.write(batch, like=batch)
    assert heard(tmp_path / "b.mp4") == ".."


def test_joined_transport_streams(tmp_path):
    (tmp_path / "both.ts").write_bytes(clip(tmp_path / "a.ts").read_bytes() * 2)
    with open_video(tmp_path / "both.ts") as video, cuvf.create(tmp_path / "b.mp4", like=video) as out:
        for batch in video.batches(4):
            out.write(batch, like=batch)
    assert np.diff([frame.time for frame in decoded(tmp_path / "b.mp4")]) == pytest.approx([0.1] * 59)
    assert heard(tmp_path / "b.mp4") == "....##....##"
