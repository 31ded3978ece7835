"""What ONNX Runtime makes of a picture, on the CPU in fp32."""

from pathlib import Path

import numpy as np
import onnx
import onnxruntime  # type: ignore[import-untyped]
from numpy.typing import NDArray
from onnx import TensorProto, numpy_helper

# [frame][channel][y][x], from 0 to 1
Frames = NDArray[np.float32]

LEAST_DECIBELS = 48


def open_session(model: onnx.ModelProto, threads: int = 1) -> onnxruntime.InferenceSession:
    """It runs the nodes as they are written, with none fused."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = threads
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(model.SerializeToString(), options, providers=["CPUExecutionProvider"])


def change_type(graph: onnx.GraphProto, old: int, new: int, but_for: frozenset[str] = frozenset()) -> None:
    tensors = [tensor for tensor in graph.initializer if tensor.name not in but_for]
    for node in graph.node:
        for attribute in node.attribute:
            if attribute.HasField("t") and node.output[0] not in but_for:
                tensors.append(attribute.t)
            elif node.op_type == "Cast" and attribute.name == "to" and attribute.i == old:
                attribute.i = new
    for tensor in tensors:
        if tensor.data_type == old:
            values = numpy_helper.to_array(tensor).astype(onnx.helper.tensor_dtype_to_np_dtype(new))
            tensor.CopyFrom(numpy_helper.from_array(values, tensor.name))
    for value in [*graph.input, *graph.output, *graph.value_info]:
        if value.type.tensor_type.elem_type == old:
            value.type.tensor_type.elem_type = new


def picture_input(model: onnx.ModelProto) -> onnx.ValueInfoProto:
    weights = {tensor.name for tensor in model.graph.initializer}
    picture: onnx.ValueInfoProto = next(value for value in model.graph.input if value.name not in weights)
    return picture


def expected(path: Path, frames: Frames, threads: int = 1) -> Frames:
    """Not clipped. The sizes that the file declares are ignored."""
    model = onnx.load(path)
    change_type(model.graph, TensorProto.FLOAT16, TensorProto.FLOAT)
    del model.graph.value_info[:]
    picture = picture_input(model)
    for value in [picture, *model.graph.output]:
        for dimension in value.type.tensor_type.shape.dim[2:]:
            dimension.Clear()
    session = open_session(model, threads)
    return np.concatenate([session.run(None, {picture.name: frame[None]})[0] for frame in frames])


def decibels(got: Frames, wanted: Frames) -> float:
    """Of the worst frame."""
    error = np.square(got - wanted.clip(0, 1), dtype=np.float64).mean(axis=(1, 2, 3)).max()
    return float(-10 * np.log10(max(error, 1e-12)))
