#!/usr/bin/env python3
"""Times 1080p H.264 to 640x640 batches in Python, beside NVDEC alone and PyAV with PyTorch's resize.

Each row runs in a process of its own, on a GPU that nothing else uses. One that fails does not stop the others.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from typing import Any

import av
import numpy as np
from av.codec.hwaccel import HWAccel

SIDE, BATCH, ROWS = 640, 8, 360
MEAN, STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
WARM_UP_FRAMES = 32
# BT.709, from limited-range Y, U and V.
TO_RGB = np.array([[1, 0, 1.5748], [1, -0.1873, -0.4681], [1, 1.8556, 0]]) / [219, 224, 224]


def make_clip(path: str, frames: int) -> None:
    """Two seconds of a grainy pattern at about 8 Mbit/s, over and over."""
    graph = av.filter.Graph()
    nodes = [
        ("testsrc2", "s=1920x1080:r=30:d=2"),
        ("noise", "alls=6:allf=t"),
        ("format", "yuv420p"),
        ("buffersink", ""),
    ]
    graph.link_nodes(*(graph.add(name, arguments) for name, arguments in nodes)).configure()
    with av.open(path, "w") as container:
        stream = container.add_stream("libx264", 30, {"preset": "veryfast", "b": "8M"}, width=1920, height=1080)
        stream.codec_context.thread_type = "AUTO"
        pictures: list[Any] = [graph.pull() for _ in range(60)]
        for picture in pictures:
            picture.pict_type = 0
        packets = [packet for picture in [*pictures, None] for packet in stream.encode(picture)]
        stamps = [(packet.pts or 0, packet.dts or 0) for packet in packets]
        for start in range(0, frames, len(packets)):
            for packet, (pts, dts) in zip(packets, stamps, strict=True):
                copy = av.Packet(bytes(packet))
                copy.pts, copy.dts, copy.time_base = start + pts, start + dts, stream.codec_context.time_base
                copy.stream, copy.is_keyframe = stream, packet.is_keyframe
                container.mux(copy)


def pyav_frames(clip: str) -> Iterator[av.VideoFrame]:
    with av.open(clip, hwaccel=HWAccel("cuda", allow_software_fallback=False, is_hw_owned=True)) as container:
        container.streams.video[0].codec_context.thread_count = 1
        yield from container.decode(video=0)


def nvdec_alone(clip: str) -> Iterator[int]:
    return (1 for _ in pyav_frames(clip))


def with_cuvf(clip: str) -> Iterator[int]:
    import cuvf
    import torch

    with cuvf.open(clip) as video, torch.cuda.stream(torch.cuda.Stream()):
        if not video.uses_nvdec:
            raise RuntimeError("NVDEC does not take this clip")
        for batch in video.batches(BATCH, (SIDE, SIDE), fit="letterbox", dtype="float16", mean=MEAN, std=STD):
            yield len(torch.from_dlpack(batch))


def with_cuvf_after_torch(clip: str) -> Iterator[int]:
    """The context then has PyTorch's flags, under which waits spin."""
    import torch

    torch.ones(1, device="cuda")
    return with_cuvf(clip)


def with_torch(clip: str, pictures: Callable[[str], Iterator[Any]], convert: Callable[[Any], Any]) -> Iterator[int]:
    import torch

    group, levels = [], None
    for picture in pictures(clip):
        group.append(picture)
        if len(group) == BATCH:
            rgb = convert(group)
            mean, std = levels = levels or [rgb.new_tensor(each).view(3, 1, 1) for each in (MEAN, STD)]
            bar = (SIDE - ROWS) // 2
            yield len(((torch.nn.functional.pad(rgb, (0, 0, bar, bar)) - mean) / std).half())
            group = []


def shrunk(pictures: Any) -> Any:
    import torch

    return torch.nn.functional.interpolate(pictures.float(), (ROWS, SIDE), mode="bilinear", antialias=True)


def pyav_on_the_gpu(clip: str) -> Iterator[int]:
    import torch

    constants: list[Any] = []

    def tensor(plane: av.video.plane.VideoPlane, width: int) -> Any:
        """PyAV 19.1's own DLPack export fails on a decoder's frames."""
        array = {"data": (plane.buffer_ptr, False), "shape": (plane.height, width), "strides": (plane.line_size, 1)}
        holder = SimpleNamespace(__cuda_array_interface__=array | {"typestr": "|u1", "version": 2})
        return torch.as_tensor(holder, device="cuda")

    def planes(path: str) -> Iterator[Any]:
        return ([tensor(plane, frame.width).clone() for plane in frame.planes] for frame in pyav_frames(path))

    def convert(group: Any) -> Any:
        luma, chroma = (torch.stack(each) for each in zip(*group, strict=True))
        chroma = chroma.reshape(BATCH, chroma.shape[1], -1, 2).permute(0, 3, 1, 2)
        yuv = torch.cat([shrunk(luma[:, None]) - 16, shrunk(chroma) - 128], 1)
        constants[:] = constants or [yuv.new_tensor(TO_RGB)]
        return torch.einsum("ij,njhw->nihw", constants[0], yuv).clamp(0, 1)

    return with_torch(clip, planes, convert)


def pyav_on_the_cpu(clip: str) -> Iterator[int]:
    import torch

    def pictures(path: str) -> Iterator[Any]:
        with av.open(path) as container:
            container.streams.video[0].codec_context.thread_type = "AUTO"
            for frame in container.decode(video=0):
                yield torch.from_numpy(frame.to_ndarray(format="rgb24")).cuda()

    return with_torch(clip, pictures, lambda group: shrunk(torch.stack(group).permute(0, 3, 1, 2)) / 255)


METHODS = {
    "NVDEC alone": nvdec_alone,
    "cuvf": with_cuvf,
    "cuvf, CUDA started by PyTorch": with_cuvf_after_torch,
    "PyAV's NVDEC, PyTorch's resize": pyav_on_the_gpu,
    "PyAV on the CPU, PyTorch's resize": pyav_on_the_cpu,
}


def measure(method: str, clip: str, threads: int, seconds: float) -> tuple[float, float]:
    """Frames a second and cores, from when all threads are running until the first one stops."""
    import torch

    counts, marks = [0] * threads, []
    stop = threading.Event()

    def mark() -> None:
        torch.cuda.synchronize()
        marks.append((time.perf_counter(), time.process_time(), sum(counts)))

    ready = threading.Barrier(threads, mark, timeout=60)

    def work(index: int) -> None:
        steps = METHODS[method](clip)
        while counts[index] < WARM_UP_FRAMES:
            counts[index] += next(steps)
        ready.wait()
        for step in steps:
            counts[index] += step
            if stop.is_set() or time.perf_counter() > marks[0][0] + seconds:
                break
        if not stop.is_set():
            stop.set()
            mark()

    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(work, range(threads)))
    wall, busy, frames = (after - before for before, after in zip(*marks[:2], strict=True))
    return frames / wall, busy / wall


def report(clip: str, seconds: float) -> bool:
    results = {}
    print("| Method | Threads | Frames a second | CPU cores |\n|---|---|---|---|")
    for method in METHODS:
        for threads in (1, 4):
            command = [sys.executable, __file__, clip, "--seconds", str(seconds), "--row", method, str(threads)]
            try:
                done = subprocess.run(command, capture_output=True, text=True, timeout=90 + seconds, check=True)
                rate, cores = results[method, threads] = json.loads(done.stdout)
                print(f"| {method} | {threads} | {rate:.0f} | {cores:.2f} |", flush=True)
            except subprocess.SubprocessError as error:
                lines = str(getattr(error, "stderr", None) or error).strip().splitlines()
                print(f"| {method} | {threads} | failed: {lines[-1]} | |", flush=True)
    alone, one, four = (results.get(key, [np.nan] * 2) for key in [("NVDEC alone", 1), ("cuvf", 1), ("cuvf", 4)])
    goals = {
        f"{one[0] / alone[0]:.1%} of NVDEC's speed, for at least 95%": one[0] >= 0.95 * alone[0],
        f"{one[1]:.2f} cores, for under 0.5": one[1] < 0.5,
        f"{four[0] / one[0]:.2f} times as fast on four threads, for at least 3.5": four[0] >= 3.5 * one[0],
    }
    print(*(f"\n{'met' if is_met else 'MISSED'}: {goal}" for goal, is_met in goals.items()), sep="")
    return all(goals.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clip", nargs="?", help="1080p 8-bit 4:2:0 of 3000 frames or more; by default one is made")
    parser.add_argument("--seconds", type=float, default=2, help="for each row")
    parser.add_argument("--row", nargs=2, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.row:
        print(json.dumps(measure(arguments.row[0], arguments.clip, int(arguments.row[1]), arguments.seconds)))
        return
    with tempfile.TemporaryDirectory() as folder:
        clip = arguments.clip or f"{folder}/clip.mp4"
        if not arguments.clip:
            make_clip(clip, 3000)
        sys.exit(0 if report(clip, arguments.seconds) else 1)


if __name__ == "__main__":
    main()
