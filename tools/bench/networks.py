#!/usr/bin/env python3
"""Times onnx_cuvf from 1080p nv12 to 4K nv12, beside PyTorch on the network alone.

The five networks have the shape of Real-ESRGAN's Compact, and seeded weights. PyTorch runs them with cuDNN, in fp16,
channels last, in a CUDA graph. Each of our rows is a process of its own, so nothing is warm for its first frame.
"""

import argparse
import math
import os
import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray

WIDTH, HEIGHT, SCALE = 1920, 1080, 2
MOST_FIRST_FRAME_SECONDS, MOST_SCRATCH_MEGABYTES = 0.5, 1000
PEER_BATCHES, PEER_BATCH = 5, 8

Weights = NDArray[np.float32]


@dataclass(frozen=True)
class Shape:
    colours: int
    hidden_layers: int
    width: int
    must: float
    aim: float

    @property
    def name(self) -> str:
        return f"{'luma' if self.colours == 1 else 'rgb'}-{self.hidden_layers}x{self.width}"


@dataclass(frozen=True)
class Layer:
    weights: Weights
    biases: Weights
    slopes: Weights | None  # of the PReLU after it


@dataclass(frozen=True)
class Figures:
    milliseconds: float = math.nan
    first_frame_seconds: float = math.nan
    scratch_megabytes: float = math.nan


SHAPES = [
    Shape(1, 4, 16, must=3, aim=6),
    Shape(1, 4, 32, must=3, aim=6),
    Shape(3, 8, 24, must=2.5, aim=5),
    Shape(3, 8, 64, must=1.5, aim=2.5),
    Shape(3, 16, 64, must=1.5, aim=2.5),
]


def seeded_layers(shape: Shape) -> list[Layer]:
    """Values keep their size from layer to layer, since a GPU runs faster on zeros."""
    random = np.random.default_rng(1)

    def layer(inputs: int, outputs: int, is_last: bool = False) -> Layer:
        deviation = (0.05 if is_last else 1.4) / math.sqrt(9 * inputs)
        return Layer(
            random.normal(0, deviation, (outputs, inputs, 3, 3)).astype(np.float32),
            random.normal(0, 0.01, outputs).astype(np.float32),
            None if is_last else random.uniform(0.05, 0.3, outputs).astype(np.float32),
        )

    hidden = [layer(shape.width, shape.width) for _ in range(shape.hidden_layers)]
    return [layer(shape.colours, shape.width), *hidden, layer(shape.width, shape.colours * SCALE**2, is_last=True)]


def export(shape: Shape, path: Path) -> None:
    nodes: list[Any] = []
    constants: list[Any] = []

    def constant(values: Weights) -> str:
        constants.append(onnx.numpy_helper.from_array(values, f"constant{len(constants)}"))
        return str(constants[-1].name)

    def node(operator: str, *inputs: str, **attributes: Any) -> str:
        nodes.append(onnx.helper.make_node(operator, inputs, [f"value{len(nodes)}"], **attributes))
        return str(nodes[-1].output[0])

    def picture(name: str) -> Any:
        sides: list[int | str] = [1, shape.colours, f"{name}_height", f"{name}_width"]
        return onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, sides)

    value = "input"
    for layer in seeded_layers(shape):
        value = node("Conv", value, constant(layer.weights), constant(layer.biases), kernel_shape=[3, 3], pads=[1] * 4)
        if layer.slopes is not None:
            value = node("PRelu", value, constant(layer.slopes[:, None, None]))
    detail = node("DepthToSpace", value, blocksize=SCALE, mode="CRD")
    scales = constant(np.array([1, 1, SCALE, SCALE], np.float32))
    base = node("Resize", "input", "", scales, coordinate_transformation_mode="asymmetric", nearest_mode="floor")
    result = node("Add", detail, base)
    graph = onnx.helper.make_graph(nodes, shape.name, [picture("input")], [picture(result)], constants)
    onnx.save(onnx.helper.make_model(graph, opset_imports=[onnx.helper.make_opsetid("", 17)], ir_version=8), path)


def torch_network(shape: Shape, place: Callable[[Weights], Any]) -> Callable[[Any], Any]:
    from torch.nn import functional

    layers = [
        (place(layer.weights), place(layer.biases), None if layer.slopes is None else place(layer.slopes))
        for layer in seeded_layers(shape)
    ]

    def run(picture: Any) -> Any:
        value = picture
        for weights, biases, slopes in layers:
            value = functional.conv2d(value, weights, biases, padding=1)
            value = value if slopes is None else functional.prelu(value, slopes)
        return functional.pixel_shuffle(value, SCALE) + functional.interpolate(picture, scale_factor=SCALE)

    return run


def time_pytorch(shape: Shape) -> float:
    import torch

    def place(values: Weights) -> Any:
        tensor = torch.from_numpy(values).cuda().half()
        return tensor.to(memory_format=torch.channels_last) if values.ndim == 4 else tensor

    torch.backends.cudnn.benchmark = True
    network = torch_network(shape, place)
    picture = place(np.random.default_rng(2).random((1, shape.colours, HEIGHT, WIDTH), np.float32))
    graph = torch.cuda.CUDAGraph()
    with torch.no_grad():
        network(picture)
        torch.cuda.synchronize()
        with torch.cuda.graph(graph):
            network(picture)
    times = []
    for _ in range(PEER_BATCHES):
        start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        start.record()
        for _ in range(PEER_BATCH):
            graph.replay()
        end.record()
        end.synchronize()
        times.append(start.elapsed_time(end) / PEER_BATCH)
    return float(statistics.median(times))


def peer_milliseconds(shape: Shape) -> float:
    try:
        return time_pytorch(shape)
    except (ImportError, RuntimeError, AssertionError) as error:
        print(f"PyTorch did not run {shape.name}: {error}", file=sys.stderr)
        return math.nan


def time_ours(arguments: argparse.Namespace, model: Path) -> Figures:
    # The path is quoted twice: for the option, and for the graph.
    path = re.sub(r"([\\'\[\],;])", r"\\\1", re.sub(r"([\\':])", r"\\\1", str(model)))
    filters = f"onnx_cuvf=model={path}" + (f":{arguments.options}" if arguments.options else "")
    command = [arguments.bench, "--ffmpeg", arguments.ffmpeg, "--size", arguments.size, "--filters", filters]
    command += ["--clip", arguments.clip] if arguments.clip else []
    environment = {**os.environ, "CUDA_CACHE_DISABLE": "1"}
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, env=environment, check=False)
    found = re.search(r"([\d.]+) microseconds a frame.* ([\d.]+) s to the first frame, (\S+) MB", done.stdout)
    return Figures(float(found[1]) / 1000, float(found[2]), float(found[3])) if found else Figures()


def report(name: str, ours: Figures, peer: float = math.nan, shape: Shape | None = None) -> bool:
    """Prints a row, and says whether it meets its targets."""

    def cell(value: float, decimals: int, unit: str = "", is_missed: bool = False) -> str:
        return "-" if math.isnan(value) else f"{value:.{decimals}f}{unit}{' MISSED' if is_missed else ''}"

    lead = peer / ours.milliseconds
    must, aim = (shape.must, shape.aim) if shape else (math.nan, math.nan)
    is_slow = lead < must
    is_late = ours.first_frame_seconds > MOST_FIRST_FRAME_SECONDS
    is_large = ours.scratch_megabytes >= MOST_SCRATCH_MEGABYTES
    cells = [name, cell(peer, 2), "failed" if math.isnan(ours.milliseconds) else cell(ours.milliseconds, 3)]
    cells += [cell(lead, 2, "x", is_slow), cell(must, 1, "x"), cell(aim, 1, "x")]
    cells += [cell(ours.first_frame_seconds, 3, "", is_late), cell(ours.scratch_megabytes, 0, "", is_large)]
    print("|", " | ".join(cells), "|", flush=True)
    return not (is_slow or is_late or is_large or math.isnan(ours.milliseconds))


def run(arguments: argparse.Namespace, folder: Path) -> bool:
    print("| Network | PyTorch, ms | onnx_cuvf, ms | As fast | Must | Aim | First frame, s | Scratch, MB |")
    print("|---" * 8 + "|", flush=True)
    has_peer = not arguments.no_peer and arguments.size == f"{WIDTH}x{HEIGHT}"
    verdicts = []
    for shape in (shape for shape in SHAPES if re.fullmatch(arguments.only, shape.name)):
        path = folder / f"{shape.name}.onnx"
        export(shape, path)
        peer = peer_milliseconds(shape) if has_peer else math.nan
        verdicts += [report(shape.name, time_ours(arguments, path), peer, shape), not (has_peer and math.isnan(peer))]
    verdicts += [report(path.stem, time_ours(arguments, path)) for path in arguments.models]
    return all(verdicts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bench", help="the path of cuvf-bench")
    parser.add_argument("models", nargs="*", type=Path, help="further ONNX files, to time without the peer")
    parser.add_argument("--no-peer", action="store_true", help="leave PyTorch out")
    parser.add_argument("--only", default=".*", help="a regular expression for the five networks' names")
    parser.add_argument("--options", help="further options of the filter, such as tensor_cores=0")
    parser.add_argument("--size", default=f"{WIDTH}x{HEIGHT}", help="of the input; any other has no peer")
    parser.add_argument("--clip", help="real footage instead of a test pattern")
    parser.add_argument("--ffmpeg", default="ffmpeg", help="the one that makes the input")
    parser.add_argument("--keep", type=Path, help="a folder to leave the five networks in")
    arguments = parser.parse_intermixed_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = arguments.keep or Path(temporary)
        folder.mkdir(parents=True, exist_ok=True)
        sys.exit(0 if run(arguments, folder) else 1)


if __name__ == "__main__":
    main()
