#!/usr/bin/env python3
"""Holds a folder of models against ONNX Runtime on a clip, and prints how close each is, in dB.

It fails if one is refused or below 48 dB. CUVF_BUILD is the build folder.
"""

import argparse
import os
import re
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnx
from command import KERNELS, Failure, Job, ffmpeg, pixel_format, raw_input, read_raw, run_together
from reference import LEAST_DECIBELS, Frames, decibels, expected, picture_input

LARGEST_CROP = 640
THREADS = min(len(os.sched_getaffinity(0)), 8)


@dataclass
class Arguments:
    models: Path = Path()
    clip: Path = Path()
    size: str = "320x180"
    start: float = 0
    frames: int = 1
    scratch: str | None = None
    pictures: Path | None = None


def parse_arguments() -> Arguments:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", type=Path, help="a folder of ONNX files, or one file")
    parser.add_argument("clip", type=Path)
    parser.add_argument("--size", help=f"of the part in the clip's middle that is used ({Arguments.size})")
    parser.add_argument("--start", type=float, help="in seconds")
    parser.add_argument("--frames", type=int, help=f"how many; the worst counts ({Arguments.frames})")
    parser.add_argument("--scratch", help="run with this much scratch too, such as 20M, and ask for equal samples")
    parser.add_argument("--pictures", type=Path, help="a folder for crops: Lanczos on the left, the model on the right")
    return parser.parse_args(namespace=Arguments())


def footage(arguments: Arguments, channels: int, folder: Path) -> Frames:
    width, height = map(int, arguments.size.split("x"))
    filters = f"format={pixel_format(channels)},crop={width}:{height}"
    source = ["-ss", str(arguments.start), "-i", str(arguments.clip), "-frames:v", str(arguments.frames)]
    ffmpeg(*source, "-vf", filters, "-f", "rawvideo", folder / "footage")
    return read_raw(folder / "footage", (arguments.frames, channels, height, width))


def save_beside_lanczos(path: Path, frames: Frames, result: Frames, folder: Path) -> None:
    height, width = result.shape[2:]
    crop = f"crop={min(width, LARGEST_CROP)}:{min(height, LARGEST_CROP)},format=rgb24"
    graph = f"[0]scale={width}:{height}:flags=lanczos,{crop}[plain];[1]{crop}[model];[plain][model]hstack"
    inputs = raw_input(folder / "plain", frames[:1]) + raw_input(folder / "model", result[:1])
    path.parent.mkdir(parents=True, exist_ok=True)
    ffmpeg(*inputs, "-filter_complex", graph, "-frames:v", "1", "-update", "1", path)


def compare(model: Path, arguments: Arguments, folder: Path) -> tuple[bool, str]:
    """Whether it passed, and its columns."""
    shape = picture_input(onnx.load(model, load_external_data=False)).type.tensor_type.shape
    frames = footage(arguments, shape.dim[1].dim_value, folder)
    whole, _ = run_together([Job(model, frames, options) for options in KERNELS.values()])
    if arguments.pictures:
        save_beside_lanczos(arguments.pictures / f"{model.stem}.png", frames, whole[0], folder)
    wanted = expected(model, frames, THREADS)
    scores = [decibels(result, wanted) for result in whole]
    columns = [f"{name} {score:5.1f} dB" for name, score in zip(KERNELS, scores)]
    columns.append(f"worst sample {255 * max(abs(result - wanted.clip(0, 1)).max() for result in whole):.2f}/255")
    seamless = True
    if arguments.scratch:
        jobs = [Job(model, frames, f"{options}:scratch={arguments.scratch}") for options in KERNELS.values()]
        tiled, log = run_together(jobs, "verbose")
        seamless = all(map(np.array_equal, whole, tiled))
        tiles = " and ".join(re.findall(r"in (\d+x\d+) tiles", log))
        columns.append(f"{'equal' if seamless else 'different'} in {tiles} tiles")
    return min(scores) >= LEAST_DECIBELS and seamless, "  ".join(columns)


def main() -> int:
    arguments = parse_arguments()
    models = sorted(arguments.models.glob("*.onnx")) if arguments.models.is_dir() else [arguments.models]
    if not models:
        sys.exit(f"{arguments.models} has no ONNX files.")
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        for model in models:
            try:
                passed, columns = compare(model.resolve(), arguments, Path(folder))
            except Failure as failure:
                passed, columns = False, " ".join(failure.filter_lines()) or str(failure)
            except Exception as error:  # noqa: BLE001 # ONNX Runtime's errors have no narrower base
                passed, columns = False, " ".join(str(error).split())
            failures += not passed
            width = max(len(each.stem) for each in models)
            print(f"{'ok  ' if passed else 'FAIL'} {model.stem:{width}}  {columns}", flush=True)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
