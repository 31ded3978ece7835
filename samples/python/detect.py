#!/usr/bin/env python3
"""Draws a detector's boxes on a video, with no frame leaving the GPU. Needs PyTorch and torchvision."""

import argparse
from collections.abc import Callable
from typing import Any

import cuvf
import torch
from torchvision.models import detection

SIDE = 320
THICKNESS = 2
GREEN = (0, 255, 0)


def draw_box(picture: Any, box: tuple[float, ...], colour: Any) -> None:
    """The picture is (height, width, 3)."""
    left, top, right, bottom = (max(round(edge), 0) for edge in box)
    inside = picture[top:bottom, left:right]
    inside[:THICKNESS] = inside[-THICKNESS:] = inside[:, :THICKNESS] = inside[:, -THICKNESS:] = colour


def annotate(video: cuvf.Video, out: cuvf.Output, model: Callable[[Any], Any], threshold: float) -> None:
    whole = (0, 0, *video.size)
    for batch in video.batches(8, layout="nhwc", dtype="uint8"):
        small = batch.crops([(index, whole) for index in range(len(batch))], (SIDE, SIDE), fit="letterbox")
        pictures = torch.from_dlpack(batch)
        colour = pictures.new_tensor(GREEN)
        for index, found in enumerate(model(torch.from_dlpack(small))):
            for box in found["boxes"][found["scores"] >= threshold].tolist():
                draw_box(pictures[index], small.to_frame(index, box), colour)
        out.write(pictures, like=batch)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("input")
    parser.add_argument("output")
    parser.add_argument("--threshold", type=float, default=0.5, help="the lowest score that is drawn")
    parser.add_argument("--emulate", action="store_true", help="run with no GPU")
    arguments = parser.parse_args()

    # torchvision downloads the weights on first use.
    model = detection.ssdlite320_mobilenet_v3_large(weights="DEFAULT").eval().to("cpu" if arguments.emulate else "cuda")
    with (
        torch.inference_mode(),
        cuvf.open(arguments.input, emulate=arguments.emulate) as video,
        cuvf.create(arguments.output, like=video) as out,
    ):
        annotate(video, out, model, arguments.threshold)


if __name__ == "__main__":
    main()
