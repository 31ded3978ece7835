from fractions import Fraction

import av
import cuvf
import numpy as np
import pytest
import support
from support import CLIPS, EMULATE, MEAN, STD, decoded, on_device, open_video, planes_of

LOSSLESS = {"codec": "ffv1", "pixel_format": "yuv444p"}


def colours(*shape):
    return np.random.default_rng(1).random(shape, np.float32)


def copy(source, target, filters="", reading=None, batches=None, **options):
    with open_video(source, filters, **reading or {}) as video, cuvf.create(target, like=video, **options) as out:
        for batch in video.batches(4, **batches or {}):
            out.write(batch, like=batch)
    return out


def audio_packets(path):
    with av.open(str(path)) as container:
        return [(float(p.pts * p.time_base), bytes(p)) for p in container.demux(audio=0) if p.size]


@pytest.mark.parametrize("form", [{}, {"mean": MEAN, "std": STD, "order": "bgr", "layout": "nhwc"}])
def test_there_and_back_within_the_cube(tmp_path, form):
    pictures = [support.encoded(0.01 + 0.98 * rgb).round().astype(np.uint8) for rgb in colours(5, 3, 22, 38)]
    copy(support.make_clip(tmp_path / "a.mkv", pictures, "ffv1"), tmp_path / "b.mkv", batches=form, **LOSSLESS)
    assert np.array_equal([planes_of(frame) for frame in decoded(tmp_path / "b.mkv")], pictures)


@pytest.mark.parametrize(
    ("view", "as_nchw"),
    [
        (lambda a: a, lambda a: a),
        (lambda a: a.astype(np.float16), lambda a: a),
        (lambda a: (a * 255).astype(np.uint8), lambda a: a / 255),
        (lambda a: a[0], lambda a: a[None]),
        (lambda a: a[:, :, 1:12:2, 3:], lambda a: a),
        (lambda a: a.transpose(0, 2, 3, 1).copy(), lambda a: a.transpose(0, 3, 1, 2)),
        (lambda a: a.transpose(0, 2, 3, 1).copy().transpose(0, 3, 1, 2), lambda a: a),
    ],
)
def test_types_layouts_and_strides(tmp_path, view, as_nchw):
    tensor = view(colours(2, 3, 16, 24))
    with cuvf.create(tmp_path / "a.mkv", rate=5, emulate=EMULATE, **LOSSLESS) as out:
        out.write(on_device(tensor))
    frames = decoded(tmp_path / "a.mkv")
    assert [frame.time for frame in frames] == [0, 0.2][: len(as_nchw(tensor))]
    for frame, rgb in zip(frames, as_nchw(tensor), strict=True):
        assert (frame.colorspace, frame.color_trc) == (support.BT709, support.BT709)
        assert abs(planes_of(frame) - support.encoded(rgb.astype(float))).max() < 0.501


def test_the_size_comes_from_the_tensor_and_audio_is_kept(movie, tmp_path):
    with open_video(movie) as video, cuvf.create(tmp_path / "a.mp4", like=video, quality=5) as out:
        for batch in video.batches(5):
            out.write(on_device(batch.numpy().repeat(2, 2).repeat(2, 3)), like=batch)
    frames = decoded(tmp_path / "a.mp4")
    assert (out.size, frames[0].width, frames[0].format.name) == ((192, 128), 192, "yuv420p")
    assert out.encoder in ("h264_nvenc", "libx264")
    assert [frame.time for frame in frames] == [frame.time for frame in decoded(movie)]
    assert [round((planes_of(frame)[0].mean() - 20) / 7) for frame in frames] == list(range(30))
    assert audio_packets(tmp_path / "a.mp4") == audio_packets(movie)


def test_uneven_timestamps_are_kept(tmp_path):
    stamps = [50, 53, 70, 71, 200]
    source = support.make_clip(tmp_path / "a.mkv", [support.numbered(n) for n in range(5)], "ffv1", stamps=stamps)
    copy(source, tmp_path / "b.mp4")
    assert [round(frame.time * 100, 6) for frame in decoded(tmp_path / "b.mp4")] == stamps


def test_a_part_gets_its_own_audio(movie, tmp_path):
    with open_video(movie) as video, cuvf.create(tmp_path / "a.mkv", like=video) as out:
        video.seek(1)
        batch = next(video.batches(10))
        out.write(batch, like=batch)
    assert [data for _, data in audio_packets(tmp_path / "a.mkv")] == [d for t, d in audio_packets(movie) if 1 <= t < 2]


def test_audio_is_recoded_where_the_container_needs_it(movie, tmp_path):
    assert copy(movie, tmp_path / "a.webm", batches={"size": (16, 16)}).encoder == "libvpx-vp9"
    with av.open(str(tmp_path / "a.webm")) as container:
        samples = np.concatenate([frame.to_ndarray()[0] for frame in container.decode(audio=0)])
    assert len(samples) / 48000 == pytest.approx(3, abs=0.3)
    assert samples[24000:96000].std() == pytest.approx(0.5 / 2**0.5, rel=0.1)


def test_tags_and_rotation_describe_the_pixels(tmp_path):
    def first(name, filters="", **reading):
        copy(
            CLIPS / name,
            tmp_path / "a.mp4",
            "trim=end_frame=1,scale_cuvf=iw/8:-2" + filters,
            reading,
            {"size": (64, 64)},
        )
        with av.open(str(tmp_path / "a.mp4")) as container:
            shape = container.streams.video[0].sample_aspect_ratio
            return next(container.decode(video=0)), Fraction(shape.numerator, shape.denominator)

    upright, tall = first("rotated.mp4")
    stored, wide = first("rotated.mp4", upright=False)
    assert (upright.rotation, stored.rotation) == (0, decoded(CLIPS / "rotated.mp4")[0].rotation)
    assert float(tall * wide) == pytest.approx(1, abs=0.01) and wide > 1.2
    sdr, hdr = first("hdr10.mp4")[0], first("hdr10.mp4", tonemap=False)[0]
    assert (sdr.format.name, sdr.color_trc, sdr.color_primaries, sdr.colorspace) == ("yuv420p", 1, 1, 1)
    assert (hdr.format.name, hdr.color_trc, hdr.color_primaries, hdr.colorspace) == ("yuv420p10le", 16, 9, 9)
    assert [frame.side_data.get("MASTERING_DISPLAY_METADATA") is not None for frame in (sdr, hdr)] == [False, True]


@pytest.mark.filterwarnings("ignore:.*did not use these options")
def test_quality_and_options_reach_the_encoder(noise, tmp_path):
    for name, quality in [("good.mp4", 10), ("small.mp4", 45)]:
        copy(noise[0], tmp_path / name, codec="libx264", quality=quality, options={"g": 1})
    assert (tmp_path / "good.mp4").stat().st_size > 2 * (tmp_path / "small.mp4").stat().st_size
    assert all(frame.key_frame for frame in decoded(tmp_path / "good.mp4"))
    with pytest.raises(cuvf.Error, match="libx264: it has no option speedy"):
        copy(noise[0], tmp_path / "bad.mp4", options={"speedy": 1})
    with pytest.raises(cuvf.Error, match="libx264: .*preset"):
        copy(noise[0], tmp_path / "bad.mp4", options={"preset": "speedy"})
    assert not (tmp_path / "bad.mp4").exists()


@support.needs_emulator
@pytest.mark.parametrize(("absent", "encoder"), [("", "h264_nvenc"), ("0", "libx264")])
def test_nvenc_is_preferred_and_software_is_the_fallback(tmp_path, monkeypatch, absent, encoder):
    monkeypatch.setattr(cuvf._device.Device, "has_video_engines", True)
    monkeypatch.setenv("CUVF_NVENC_ABSENT", absent)
    with cuvf.create(tmp_path / "a.nut", emulate=True) as out:
        out.write(np.ones((3, 3, 32, 48), np.float32))
    assert out.encoder == encoder
    # The stand-in's packets are the samples.
    white = bytes([235] * 32 * 48 + [128] * 16 * 48)
    assert (tmp_path / "a.nut").read_bytes().count(white) == (0 if absent else 3)


def test_an_exception_leaves_a_playable_file(movie, tmp_path):
    with pytest.raises(KeyError), open_video(movie) as video, cuvf.create(tmp_path / "a.mp4", like=video) as out:
        for batch in video.batches(4):
            if batch.times[0] > 1:
                raise KeyError
            out.write(batch, like=batch)
    assert len(decoded(tmp_path / "a.mp4")) == 12
    assert 1 < audio_packets(tmp_path / "a.mp4")[-1][0] < 1.2


class OnAnotherGpu:
    def __dlpack_device__(self):
        return (2, 5)

    def __dlpack__(self, stream=None):
        raise AssertionError


def test_a_bad_tensor_is_refused_and_the_file_goes_on(movie, tmp_path):
    good = colours(2, 3, 64, 96)
    with open_video(movie) as video, cuvf.create(tmp_path / "a.mp4", like=video) as out:
        first, second = (next(video.batches(2)) for _ in range(2))
        out.write(on_device(good), like=first)
        for tensor, like, message in [
            ([1, 2], second, "not list"),
            (OnAnotherGpu(), second, "is on GPU 5"),
            (on_device(good.astype(np.float64)), second, "holds float64"),
            (on_device(good[0, 0]), second, r"shape \(64, 96\)"),
            (on_device(good[:, :2]), second, r"not \(N, 3, H, W\)"),
            (on_device(good[:, :, :32]), second, "is 96x32, and the video is 96x64"),
            (on_device(good[:1]), second, "has 1 pictures"),
            (on_device(good), first, "follows one at 0.100 s"),
            (on_device(good), video, "like is a Batch"),
            (good[:, ::-1], second, "negative stride" if EMULATE else "is on the CPU"),
        ]:
            with pytest.raises((TypeError, ValueError), match=message):
                out.write(tensor, like=like)
        out.write(on_device(good), like=second)
    with pytest.raises(cuvf.ClosedError):
        out.write(on_device(good))
    assert len(decoded(tmp_path / "a.mp4")) == 4


def test_a_bad_output_is_refused_at_once(movie, tmp_path):
    with open_video(movie) as video:
        for path, options, message in [
            (movie, {}, "is being read"),
            (tmp_path / "absent/a.mp4", {}, "No such folder"),
            (tmp_path / "a.what", {}, "No container"),
            (tmp_path / "a.mp4", {"codec": "h265x"}, "no video encoder"),
            (tmp_path / "a.mp4", {"pixel_format": "yuv"}, "pixel format"),
            (tmp_path / "a.mp4", {"quality": "high"}, "quality is a number"),
            (tmp_path / "a.mp4", {"rate": 0}, "rate is from"),
        ]:
            with pytest.raises((OSError, ValueError), match=message):
                cuvf.create(path, like=video, **options)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.avi", {"codec": "mjpeg", "pixel_format": "yuvj420p"}),
        ("a.mkv", {"codec": "mjpeg"}),
        *((f"a.{container}", {"codec": "mpeg4"}) for container in ("avi", "mp4", "mkv")),
        ("a.avi", {"codec": "ffv1"}),
        ("a.webm", {"codec": "libvpx"}),
        ("a.avi", {"codec": "mpeg2video"}),
        ("a.mov", {"codec": "prores_ks"}),
        *((f"a.{kind}", {}) for kind in ("avi", "jpg", "gif", "png", "bmp", "tiff", "y4m")),
        ("a.webp", {"options": {"quality": 100}}),
    ],
)
@pytest.mark.parametrize("is_like_full_range", [False, True])
def test_readers_get_the_colour_that_was_written(tmp_path, name, options, is_like_full_range):
    green = np.tile(np.array([30, 220, 60], np.uint8), (1, 64, 160, 1))
    with open_video(CLIPS / "full-range.mp4") as video, cuvf.create(tmp_path / name, video, rate=25, **options) as out:
        out.write(on_device(green), like=next(video.batches(1, (160, 64))) if is_like_full_range else None)
    # Two roundings to 8 bits and a lossy codec. The wrong matrix or range is off by 10 or more.
    with av.open(str(tmp_path / name)) as container:
        frame = next(container.decode(video=0))
    assert abs(frame.reformat(format="gbrp").to_ndarray().astype(int) - green[0]).max() <= 4
    with open_video(tmp_path / name) as video:
        assert abs(next(video.batches(dtype="uint8", layout="nhwc")).numpy().astype(int) - green).max() <= 4


def test_large_untagged_video_is_bt709(tmp_path):
    rgb = np.tile(np.array([0, 1, 0], np.float32).reshape(3, 1, 1), (1, 720, 16))
    with cuvf.create(tmp_path / "a.avi", emulate=EMULATE, **LOSSLESS) as out:
        out.write(on_device(rgb))
    assert abs(planes_of(decoded(tmp_path / "a.avi")[0]) - support.encoded(rgb)).max() < 0.501


@pytest.mark.parametrize("name", ["b.mp4", "b.mkv", "b.ts", "b.gif"])
def test_repeated_timestamps_are_nudged(tmp_path, name):
    stamps = [0, 0, 10, 20, 20, 20, 30, 40]
    source = support.make_clip(tmp_path / "a.mkv", [support.numbered(n) for n in range(8)], "ffv1")
    copy(source, tmp_path / name, "setpts='(N-gte(N,1)-gte(N,4)-gte(N,5))/10/TB'")
    times = np.array([frame.time for frame in decoded(tmp_path / name)])
    assert min(np.diff(times)) > 0
    assert times - times[0] == pytest.approx(np.array(stamps) / 100, abs=0.021 if name == "b.gif" else 0.0021)


@pytest.mark.parametrize("kind", ["png", "jpg"])
def test_several_pictures_need_numbered_names(movie, tmp_path, kind):
    with pytest.raises(ValueError, match=f"holds one picture.*g%03d.{kind}"):
        copy(movie, tmp_path / f"g.{kind}")
    assert not list(tmp_path.iterdir())
    copy(movie, tmp_path / f"g%03d.{kind}", "trim=end_frame=5")
    assert [decoded(path)[0].width for path in sorted(tmp_path.iterdir())] == [96] * 5


@support.needs_emulator
def test_a_read_only_array(tmp_path):
    rgb = colours(2, 3, 16, 24)
    rgb.flags.writeable = False
    with cuvf.create(tmp_path / "a.mkv", emulate=True, **LOSSLESS) as out:
        out.write(rgb)
        out.write(np.broadcast_to(rgb[0], rgb.shape))
    for frame, expected in zip(decoded(tmp_path / "a.mkv"), rgb[[0, 1, 0, 0]], strict=True):
        assert abs(planes_of(frame) - support.encoded(expected.astype(float))).max() < 0.501


@pytest.mark.parametrize(("name", "codec"), [("b.y4m", None), ("b.mkv", "mpeg4"), ("b.mkv", "mpeg2video")])
def test_formats_with_coarse_clocks_keep_the_rate(tmp_path, name, codec):
    source = support.make_clip(tmp_path / "a.ts", [support.numbered(n) for n in range(30)], "libx264")
    copy(source, tmp_path / name, codec=codec)
    assert np.diff([frame.time for frame in decoded(tmp_path / name)]) == pytest.approx([0.1] * 29)
