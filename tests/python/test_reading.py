import os
import struct
from concurrent.futures import ThreadPoolExecutor

import av
import cuvf
import numpy as np
import pytest
import support
from support import CLIPS, HEIGHT, MEAN, STD, WIDTH, levels_apart, numbers_in, open_video, reference


def all_numbers(video):
    return [number for batch in video.batches(7, (2, 2)) for number in numbers_in(batch)]


def test_the_default_is_rgb_floats_at_the_videos_size(noise):
    path, pictures = noise
    with open_video(path) as video:
        assert (video.size, video.rate, video.duration) == ((WIDTH, HEIGHT), 10, pytest.approx(0.3))
        batches = list(video.batches(2))
    assert [(batch.shape, batch.times) for batch in batches] == [((2, 3, 64, 96), (0, 0.1)), ((1, 3, 64, 96), (0.2,))]
    values = np.concatenate([batch.numpy() for batch in batches])
    assert values.dtype == np.float32
    assert levels_apart(values, [reference(planes, video.size) for planes in pictures]) < 0.01


def test_letterboxed_and_normalised_halves(noise):
    path, pictures = noise
    with open_video(path) as video:
        batch = next(video.batches(1, (48, 48), fit="letterbox", dtype="float16", mean=MEAN, std=STD, fill=0.5))
    assert batch.placed == ((0, 8, 48, 32),)
    assert batch.to_frame(0, (0, 8, 24, 40)) == (0, 0, 48, 64)
    expected = np.full((3, 48, 48), 0.5)
    expected[:, 8:40] = reference(pictures[0], (48, 32))
    assert levels_apart(batch.numpy()[0] * np.reshape(STD, (3, 1, 1)) + np.reshape(MEAN, (3, 1, 1)), expected) < 0.1


def test_bytes_in_opencvs_order(noise):
    path, pictures = noise
    with open_video(path) as video:
        values = next(video.batches(1, (131, 21), dtype=np.uint8, layout="nhwc", order="bgr")).numpy()
    assert levels_apart(values[0] / 255, reference(pictures[0], (131, 21))[::-1].transpose(1, 2, 0)) < 0.51


@pytest.mark.parametrize("nvdec", [True, False])
def test_either_decoder_matches_the_reference(tmp_path, nvdec):
    path = support.make_clip(tmp_path / "a.mp4", [support.noisy(seed) for seed in range(5)], "libx264")
    with open_video(path, nvdec=nvdec) as video:
        assert video.uses_nvdec == (nvdec and not support.EMULATE)
        values = next(video.batches(8, (40, 30))).numpy()
    assert levels_apart(values, [reference(support.planes_of(f), (40, 30)) for f in support.decoded(path)]) < 0.01


def test_chroma_that_nvdec_would_halve_is_decoded_in_software(tmp_path, monkeypatch):
    monkeypatch.setattr(cuvf._device.Device, "has_video_engines", True)
    prepare, answers = cuvf._native.decoder_prepare, []
    monkeypatch.setattr(cuvf._native, "decoder_prepare", lambda *given: answers.append(prepare(*given)) or answers[-1])
    grey = np.full((HEIGHT, WIDTH), 128, np.uint8)
    stripes = np.tile(np.uint8([96, 160]), (HEIGHT, WIDTH // 2))
    path = support.make_clip(tmp_path / "a.mkv", [(grey, stripes, grey)] * 2, "mjpeg", options={"strict": "unofficial"})
    with open_video(path) as video:
        blue = next(video.batches()).numpy()[0, 2]
    assert answers == [False]
    # 64 levels of Cb are half of blue's range.
    assert (blue[:, 1::2] - blue[:, ::2]).mean() == pytest.approx(0.5, abs=0.06)


@pytest.mark.parametrize("filters", ["", "fps=10,vflip_cuvf,vflip_cuvf"])
def test_chroma_siting_survives_the_filters(tmp_path, filters):
    options = {"chroma_sample_location": "center"}
    path = support.make_clip(tmp_path / "a.mp4", [support.noisy(1)] * 2, "libx264", options=options)
    with open_video(path, filters) as video:
        values = next(video.batches()).numpy()[0]
    assert levels_apart(values, reference(support.planes_of(support.decoded(path)[0]), video.size, centred=True)) < 0.01


@pytest.mark.parametrize("name", ["av1.mkv", "vp9.webm", "odd-size.mkv", "full-range.mp4"])
def test_no_frame_is_lost_in_trying_nvdec(name, monkeypatch):
    monkeypatch.setattr(cuvf._device.Device, "has_video_engines", True)
    with open_video(CLIPS / name) as video:
        times = [time for batch in video.batches(5, (8, 8)) for time in batch.times]
    assert times == [frame.time for frame in support.decoded(CLIPS / name)]


def test_crops_come_from_the_full_frames(noise):
    path, pictures = noise
    with open_video(path) as video:
        batch = next(video.batches(3, (8, 8)))
        crops = batch.crops([(2, (10, 20, 50, 60)), (0, (-5, 0.5, 31.2, 900))], (16, 12))
        assert batch.crops([], (16, 12)).numpy().shape == (0, 3, 12, 16)
        with pytest.raises(ValueError, match="has nothing of its 96x64 frame"):
            batch.crops([(0, (100, 0, 120, 10))], (8, 8))
        with pytest.raises(IndexError, match="picture 3"):
            batch.crops([(3, (0, 0, 8, 8))], (8, 8))
    assert (crops.regions, crops.times) == (((10, 20, 40, 40), (0, 0, 32, 64)), (0.2, 0))
    planes = [p[20 // by : 60 // by, 10 // by : 50 // by] for p, by in zip(pictures[2], (1, 2, 2), strict=True)]
    assert levels_apart(crops.numpy()[0], reference(planes, (16, 12))) < 0.01


@pytest.mark.parametrize("container", ["mp4", "mkv", "ts"])
def test_seek_is_exact(tmp_path, container):
    path = support.make_clip(tmp_path / f"a.{container}", [support.numbered(n) for n in range(30)], "libx264")
    with open_video(path) as video:
        for seconds, first in [(1.7, 17), (0.25, 3), (99, 30), (2, 20), (-1, 0), (2.9, 29)]:
            video.seek(video.start + seconds)
            assert all_numbers(video) == list(range(first, 30)), seconds


def test_reordered_frames_in_avi_get_rising_times(tmp_path):
    path = support.make_clip(tmp_path / "a.avi", [support.noisy(1)] * 9, "libx264", options={"b_strategy": "0"})
    with open_video(path) as video:
        times = next(video.batches(99, (8, 8))).times
    assert len(times) == 9 and list(times) == sorted(set(times))


def test_filters_set_the_size_rate_and_times(movie):
    with open_video(movie, "fps=2,scale_cuvf=48:-2") as video:
        assert (video.size, video.rate) == ((48, 32), 2)
        assert next(video.batches(99)).times == (0, 0.5, 1, 1.5, 2, 2.5)
    with open_video(movie, "trim=end_frame=4,hwdownload_cuvf,hflip") as video:
        assert all_numbers(video) == [0, 1, 2, 3]


@pytest.mark.parametrize(
    "filters",
    [
        "drawtext_cuvf=text=AB:fontcolor=white:fontsize=40:fontfile=fonts/blocks.ttf",
        "subtitles_cuvf=line.srt:fontsdir=fonts:force_style=FontSize=150",
    ],
)
def test_text_is_drawn_beside_pyavs_own_libraries(movie, monkeypatch, filters):
    monkeypatch.chdir(support.SOURCE / "tests/text")
    with open_video(movie, filters) as video:
        assert next(video.batches(3)).numpy().max() == pytest.approx(1, abs=0.01)


def test_a_change_of_size_keeps_the_tensors(tmp_path):
    parts = [[support.numbered(n + i, side, 64) for i in range(3)] for n, side in [(0, 96), (3, 64)]]
    data = b"".join(support.make_clip(tmp_path / "a.h264", part, "libx264").read_bytes() for part in parts)
    (tmp_path / "both.h264").write_bytes(data)
    with open_video(tmp_path / "both.h264") as video:
        batch = next(video.batches(9))
    assert (batch.shape, numbers_in(batch)) == ((6, 3, 64, 96), [0, 1, 2, 3, 4, 5])
    assert list(batch.times) == sorted(set(batch.times))


def test_clips_come_upright():
    turns = round(support.decoded(CLIPS / "rotated.mp4")[0].rotation / 90)
    assert turns % 2
    # Luma alone, since a turn moves the sites of chroma.
    grey = (CLIPS / "rotated.mp4", "hwdownload_cuvf=format=gray")
    with open_video(*grey) as video, open_video(*grey, upright=False) as stored:
        assert video.size == stored.size[::-1]
        upright, sideways = (next(each.batches(1, (16, 16))).numpy()[0] for each in (video, stored))
    assert levels_apart(upright, np.rot90(sideways, turns, (1, 2))) < 0.01


def test_hdr_is_tone_mapped_unless_the_user_says_otherwise():
    def first(filters, **options):
        with open_video(CLIPS / "hdr10.mp4", "scale_cuvf=64:36" + filters, **options) as video:
            return next(video.batches()).numpy()

    mapped = first("")
    assert levels_apart(mapped, first(",tonemap_cuvf=format=p010le")) == 0
    assert levels_apart(mapped, first("", tonemap=False)) > 20
    assert levels_apart(mapped, first(",tonemap_cuvf=t=pq")) > 20


def test_threads_agree(movie):
    def read(_):
        with open_video(movie) as video:
            return all_numbers(video)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(read, range(4))) == [list(range(30))] * 4


def test_a_name_with_a_colon(noise, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "take:1 é.mkv").write_bytes(noise[0].read_bytes())
    with open_video("take:1 é.mkv") as video:
        assert video.size == (WIDTH, HEIGHT)


def test_files_that_are_no_video(tmp_path):
    with pytest.raises(FileNotFoundError, match="absent.mp4"):
        open_video(tmp_path / "absent.mp4")
    for content in (b"", b"not a video" * 99):
        (tmp_path / "a.mp4").write_bytes(content)
        with pytest.raises(cuvf.DamagedError, match="a.mp4 is damaged"):
            open_video(tmp_path / "a.mp4")
    with av.open(str(tmp_path / "a.wav"), "w") as container:
        frame = av.AudioFrame.from_ndarray(np.zeros((1, 800), np.int16), "s16", "mono")
        frame.sample_rate = 8000
        container.mux(container.add_stream("pcm_s16le", 8000, layout="mono").encode(frame))
    with pytest.raises(cuvf.Error, match="has no video stream"):
        open_video(tmp_path / "a.wav")


@pytest.mark.parametrize(
    ("name", "harm", "good"),
    [("a.mp4", "cut", 13), ("a.mkv", "cut", 13), ("a.mp4", "overwritten", 13), ("a.mp4", "overwritten", 28)],
)
def test_frames_before_the_damage_are_delivered(tmp_path, name, harm, good):
    pictures = [support.numbered(n) for n in range(30)]
    flags = {"movflags": "faststart"} if name == "a.mp4" else {}
    path = support.make_clip(tmp_path / name, pictures, "libx264", options={"bf": "0"}, **flags)
    with av.open(str(path)) as container:
        place = [packet.pos for packet in container.demux()][good]
    data = path.read_bytes()
    path.write_bytes(data[: place + 6] if harm == "cut" else data[:place] + b"\xff" * 8 + data[place + 8 :])
    numbers = []
    with open_video(path) as video, pytest.raises(cuvf.DamagedError, match=f"damaged after {good / 10 - 0.1:.3f} s"):
        for batch in video.batches(5, (2, 2)):
            numbers += numbers_in(batch)
    assert numbers == list(range(good))


@pytest.mark.parametrize(
    ("filters", "message"),
    [
        ("blur_cuvf", "No such filter: 'blur_cuvf'"),
        ("scale_cuvf=wide=3", "wide"),
        ("scale_cuvf=20000:2", "16384"),
        ("split[a][b];[a]null", "one input and one output"),
        ("negate", "add hwdownload_cuvf before"),
        ("select=0", "No frame came out"),
    ],
)
def test_bad_filters_say_why(noise, filters, message):
    with pytest.raises(cuvf.Error, match=message):
        open_video(noise[0], filters)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"count": 0}, "at least 1"),
        ({"size": 640}, "width, height"),
        ({"size": (2**32 + 8, 8)}, "out of range"),
        ({"dtype": "float64"}, "float32, float16, uint8"),
        ({"dtype": "uint8", "mean": 0.5}, "takes no mean"),
        ({"std": (1, 0, 1)}, "above 0"),
        ({"mean": (1, 2)}, "one finite number or three"),
        ({"colour": "rgb"}, "no option 'colour'"),
    ],
)
def test_bad_arguments_are_refused_at_once(noise, options, message):
    with open_video(noise[0]) as video, pytest.raises((ValueError, TypeError), match=message):
        video.batches(**options)


def test_a_gpu_that_is_not_there(noise):
    with pytest.raises(cuvf.Error, match="There is no GPU 63"):
        open_video(noise[0], device=63)


def test_use_after_close(noise, tmp_path):
    with open_video(noise[0]) as video:
        batches = video.batches()
        batch = next(batches)
    video.close()
    uses = [video.batches, lambda: next(batches), lambda: video.seek(0), lambda: batch.crops([], (8, 8))]
    for use in [*uses, lambda: cuvf.create(tmp_path / "a.mp4", like=video)]:
        with pytest.raises(cuvf.ClosedError):
            use()


def thirty(path, codec="libx264", **options):
    return support.make_clip(path, [support.numbered(n) for n in range(30)], codec, **options)


def video_places(path):
    with av.open(str(path)) as container:
        return [(packet.pos, packet.size) for packet in container.demux(video=0) if packet.size]


@pytest.mark.parametrize("name", ["a.avi", "a.flv", "a.h264", "a.ts", "a.gif", "a.png"])
def test_any_file_rewinds_and_seeks(tmp_path, name):
    path = tmp_path / name
    if name in ("a.gif", "a.png"):
        greys = np.linspace(0, 1, 9 if name == "a.gif" else 1, dtype=np.float32)
        with cuvf.create(path, emulate=support.EMULATE) as out:
            out.write(support.on_device(np.tile(greys.reshape(-1, 1, 1, 1), (1, 3, 16, 16))))
    else:
        thirty(path)

    def rest():
        return [pair for batch in video.batches(7, (2, 2)) for pair in zip(batch.times, numbers_in(batch), strict=True)]

    with open_video(path) as video:
        frames = rest()
        assert len(frames) == len(support.decoded(path))
        middle = len(frames) // 2
        for seconds, first in [(video.start, 0), (frames[middle][0], middle), (-5, 0), (99, 99), (frames[0][0], 0)]:
            video.seek(seconds)
            assert rest() == frames[first:], seconds


def test_a_seek_in_a_pipe_is_refused_at_once(tmp_path):
    data = thirty(tmp_path / "a.ts").read_bytes()
    os.mkfifo(tmp_path / "pipe.ts")
    with ThreadPoolExecutor(1) as pool:
        pool.submit((tmp_path / "pipe.ts").write_bytes, data)
        with open_video(tmp_path / "pipe.ts") as video:
            with pytest.raises(cuvf.Error, match="can be read only once"):
                video.seek(0)
            assert all_numbers(video) == list(range(30))


@pytest.mark.parametrize("name", ["a.flv", "a.avi"])
def test_a_cut_between_packets_is_noticed(tmp_path, name):
    path = thirty(tmp_path / name, options={"bf": "0"})
    with open_video(path) as video:
        assert all_numbers(video) == list(range(30))
    # AVI's places are after a chunk's header.
    path.write_bytes(path.read_bytes()[: video_places(path)[18][0] - (8 if name == "a.avi" else 0)])
    numbers = []
    with open_video(path) as video, pytest.raises(cuvf.DamagedError, match="should last 3"):
        for batch in video.batches(5, (2, 2)):
            numbers += numbers_in(batch)
    assert numbers == list(range(18))


@pytest.mark.parametrize("name", ["a.mkv", "a.flv"])
def test_concealed_damage_is_noticed_on_the_cpu(tmp_path, name):
    pictures = [support.noisy(seed) for seed in range(15)]
    path = support.make_clip(tmp_path / name, pictures, "libx264", options={"bf": "0", "coder": "cavlc"})
    place, size = video_places(path)[5]
    data = bytearray(path.read_bytes())
    data[place + size // 2 : place + size] = bytes(size - size // 2)
    path.write_bytes(data)
    with open_video(path, nvdec=False) as video:
        assert len(next(video.batches(99, (2, 2)))) == 5
        with pytest.raises(cuvf.DamagedError, match="after 0.400 s"):
            next(video.batches())
        video.seek(1)
        assert len(next(video.batches(99, (2, 2)))) == 5


def test_a_join_is_not_damage_but_a_loss_is(tmp_path):
    path = tmp_path / "a.ts"
    path.write_bytes(thirty(path).read_bytes() * 3)
    with open_video(path) as video:
        assert all_numbers(video) == list(range(30)) * 3
        video.seek(video.start + 4)
        assert all_numbers(video) == [*range(10, 30), *range(30)]
    place = video_places(path)[14][0]
    path.write_bytes(path.read_bytes()[:place] + path.read_bytes()[place + 188 :])
    with open_video(path) as video, pytest.raises(cuvf.DamagedError, match="a packet is incomplete"):
        all_numbers(video)


@pytest.mark.parametrize("nvdec", [True, False])
def test_a_crop_on_the_left(tmp_path, nvdec):
    options = {"x264-params": "crop-rect=2,2,0,0"}
    cropped = support.make_clip(tmp_path / "a.h264", [support.noisy(1)], "libx264", options=options)
    whole = support.make_clip(tmp_path / "b.h264", [support.noisy(1)], "libx264")
    luma, *chroma = support.planes_of(support.decoded(whole)[0])
    with open_video(cropped, nvdec=nvdec) as video:
        assert video.size == (94, 62)
        values = next(video.batches()).numpy()[0]
    assert levels_apart(values, reference([luma[2:, 2:], *(plane[1:, 1:] for plane in chroma)], (94, 62))) < 0.01


def test_an_odd_rotation_names_the_way_out(tmp_path):
    data = thirty(tmp_path / "a.mp4").read_bytes()
    matrix = data.index(struct.pack(">5i", 65536, 0, 0, 0, 65536), data.index(b"tkhd"))
    turned = struct.pack(">5i", 46341, 46341, 0, -46341, 46341)
    (tmp_path / "a.mp4").write_bytes(data[:matrix] + turned + data[matrix + len(turned) :])
    with pytest.raises(cuvf.Error, match="45.0 degrees.*upright=False"):
        open_video(tmp_path / "a.mp4")
    with open_video(tmp_path / "a.mp4", upright=False) as video:
        assert video.size == (WIDTH, HEIGHT)


@pytest.mark.parametrize(("stated_by_container", "placed"), [(2, (0, 16, 48, 16)), (4, (0, 20, 48, 8))])
def test_letterboxing_keeps_the_shape_of_wide_pixels(tmp_path, stated_by_container, placed):
    data = thirty(tmp_path / "a.mp4", options={"aspect": "2/1"}).read_bytes()
    place = data.index(b"pasp") + 4
    (tmp_path / "a.mp4").write_bytes(data[:place] + struct.pack(">i", stated_by_container) + data[place + 4 :])
    with open_video(tmp_path / "a.mp4") as video:
        assert next(video.batches(1, (48, 48), fit="letterbox")).placed == (placed,)
