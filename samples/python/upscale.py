#!/usr/bin/env python3
"""Runs a picture-to-picture model over a video, and keeps its timestamps and audio. Needs PyTorch."""

import argparse
from typing import Any

import cuvf
import torch


def sharpening_upscaler() -> Any:
    """A network with set weights, for when no trained one is given: twice the size, then an unsharp mask."""
    sharpen = torch.nn.Conv2d(3, 3, 3, padding=1, padding_mode="replicate", groups=3, bias=False)
    sharpen.weight.data[:] = torch.tensor([[0, -0.25, 0], [-0.25, 2, -0.25], [0, -0.25, 0]])
    return torch.nn.Sequential(torch.nn.Upsample(scale_factor=2, mode="bicubic"), sharpen)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("input")
    parser.add_argument("output")
    parser.add_argument("--model", help="a TorchScript file that takes and gives NCHW RGB from 0 to 1")
    parser.add_argument("--emulate", action="store_true", help="run with no GPU")
    arguments = parser.parse_args()

    model = torch.jit.load(arguments.model) if arguments.model else sharpening_upscaler()
    model = model.eval().to("cpu" if arguments.emulate else "cuda")
    with (
        torch.inference_mode(),
        cuvf.open(arguments.input, emulate=arguments.emulate) as video,
        cuvf.create(arguments.output, like=video) as out,
    ):
        for batch in video.batches(4):
            out.write(model(torch.from_dlpack(batch)), like=batch)
    print(f"Wrote {arguments.output} with {out.encoder}.")


if __name__ == "__main__":
    main()
