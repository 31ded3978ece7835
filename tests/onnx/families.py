"""Small members of each family, from the papers, with the nodes that PyTorch's two exporters write.

`dynamo` is the newer exporter, and `script` the older.
"""

import numpy as np
import onnx
from onnx import TensorProto, helper


def save_as_script(model, path):
    """All but the layers' weights are Constant nodes."""
    graph = model.graph
    weights = {name for node in graph.node if "Conv" in node.op_type for name in node.input}
    moved = [tensor for tensor in graph.initializer if tensor.name not in weights]
    for tensor in moved:
        graph.node.insert(0, helper.make_node("Constant", [], [tensor.name], value=tensor))
        graph.initializer.remove(tensor)
    onnx.save(model, path)


def save_as_dynamo(model, path):
    """Every map's shape is declared, and large weights are in a file beside the model."""
    model = onnx.shape_inference.infer_shapes(model)
    onnx.save(model, path, save_as_external_data=True, location=f"{path.name}.data", size_threshold=256)


def side(g, x, axis, dynamo):
    """As a scalar."""
    if dynamo:
        return g.op("Squeeze", g.op("Shape", x, start=axis, end=axis + 1))
    return g.op("Gather", g.op("Shape", x), axis, axis=0)


def listed(g, dynamo, *numbers):
    def one(number):
        if not isinstance(number, str):
            return [number]
        return g.op("Reshape", number, [-1]) if dynamo else g.unsqueeze(number, [0])

    return g.concat(*map(one, numbers), axis=0)


def prelu(g, x, dynamo):
    slopes = g.per_channel(x, -0.3, 0.8)
    return g.op("PRelu", x, slopes[None] if dynamo else g.unsqueeze(slopes.ravel(), [1, 2]))


def compact(g, dynamo, width=24, layers=2, scale=2):
    x = g.picture
    for _ in range(layers + 1):
        x = prelu(g, g.conv(x, width), dynamo)
    detail = g.shuffle(g.colours(x, scale, mean=0, reach=0.25), scale)
    return g.op("Clip", g.op("Add", detail, g.repeat(g.picture, scale)), 0.0, 1.0)


def span_body(g, x, width):
    x = first = g.conv(x, width)
    outputs = []
    for _ in range(2):
        inner = g.silu(g.conv(x, width))
        y = g.conv(g.silu(g.conv(inner, width)), width)
        x = g.op("Mul", g.op("Add", y, x), g.op("Sub", g.op("Sigmoid", y), 0.5))
        outputs.append(x)
    return g.conv(g.concat(first, g.conv(x, width), outputs[0], inner), width, 1)


def span(g, dynamo, width=12, scale=4):
    x = g.op("Mul", g.op("Sub", g.picture, np.reshape([0.45, 0.44, 0.4], (1, 3, 1, 1))), 255.0)
    return g.shuffle(g.colours(span_body(g, x, width), scale), scale)


def reflect_to_even(g, x, dynamo):
    rows, columns = (g.op("Mod", g.op("Sub", 2, g.op("Mod", side(g, x, axis, dynamo), 2)), 2) for axis in (2, 3))
    if dynamo:
        return g.op("Pad", x, listed(g, dynamo, 0, 0, 0, 0, 0, 0, rows, columns), mode="reflect")
    # From PyTorch's order, which is in pairs and has the last axis first.
    pads = listed(g, dynamo, 0, columns, 0, rows)
    missing = g.op("Sub", 8, g.op("Gather", g.op("Shape", pads), [0], axis=0))
    zeros = g.op("ConstantOfShape", missing, value=helper.make_tensor("", TensorProto.INT64, [1], [0]))
    pairs = g.op("Reshape", g.concat(g.op("Cast", pads, to=TensorProto.INT64), zeros, axis=0), [-1, 2])
    pairs = g.op("Slice", pairs, [-1], [1 - 2**63], [0], [-1])
    return g.op("Pad", x, g.op("Reshape", g.op("Transpose", pairs, perm=[1, 0]), [-1]), mode="reflect")


def unshuffle(g, x, dynamo):
    if not dynamo:
        x = g.op("Reshape", g.op("Reshape", g.unsqueeze(x, [3]), [0, 0, -1, 2, 0]), [0, 0, 0, 0, -1, 2])
        x = g.op("Reshape", g.op("Transpose", x, perm=[0, 1, 3, 5, 2, 4]), [0, -1, 1, 1, 0, 0])
        return g.with_list("Squeeze", x, "axes", [2, 3])
    x = g.op("Reshape", x, g.concat([-1], g.op("Shape", x, start=-3), axis=0))
    channels, rows, columns = (g.op("Shape", x, start=axis, end=axis + 1) for axis in (1, 2, 3))
    rows, columns = g.op("Div", rows, [2]), g.op("Div", columns, [2])
    x = g.op("Reshape", x, g.concat([-1], channels, rows, [2], columns, [2], axis=0))
    x = g.op("Transpose", x, perm=[0, 1, 3, 5, 2, 4])
    x = g.op("Reshape", x, g.concat([-1], g.op("Mul", channels, [4]), rows, columns, axis=0))
    return g.op("Reshape", x, g.concat([1], g.op("Shape", x, start=1), axis=0), allowzero=1)


def span_unshuffled(g, dynamo):
    """It works at half the size, so it pads an odd picture and crops the result."""
    x = unshuffle(g, reflect_to_even(g, g.picture, dynamo), dynamo)
    x = g.shuffle(g.colours(span_body(g, x, 16), 4), 4)
    for axis in (2, 3):
        x = g.op("Slice", x, [0], listed(g, dynamo, g.op("Mul", side(g, g.picture, axis, dynamo), 2)), [axis], [1])
    return x


def spatial_attention(g, x, dynamo):
    narrow = g.conv(x, 8, 1)
    small = g.conv(narrow, 8, strides=[2, 2], pads=[0] * 4)
    small = g.conv(g.op("MaxPool", small, kernel_shape=[7, 7], strides=[3, 3], pads=[0] * 4, ceil_mode=0), 8)
    sides = listed(g, dynamo, side(g, x, 2, dynamo), side(g, x, 3, dynamo))
    kept = g.op("Shape", small, end=2) if dynamo else g.op("Slice", g.op("Shape", small), [0], [2], [0])
    large = g.resize(small, sizes=g.concat(kept, g.op("Cast", sides, to=TensorProto.INT64), axis=0), mode="linear")
    return g.op("Mul", x, g.op("Sigmoid", g.conv(g.op("Add", large, g.conv(narrow, 8, 1)), g.width(x), 1)))


def rlfn(g, dynamo, scale=4):
    x = first = g.conv(g.op("Mul", g.picture, 255.0), 10)
    for _ in range(2):
        y = x
        for width in (12, 12, 10):
            y = g.op("LeakyRelu", g.conv(y, width), alpha=0.05)
        x = spatial_attention(g, g.conv(g.op("Add", y, x), 10, 1), dynamo)
    x = g.colours(g.op("Add", g.conv(x, 10), first), scale, mean=128, reach=105)
    return g.op("Div", g.shuffle(x, scale), 255.0)


def artcnn(g, dynamo, width=16):
    x = first = g.conv(g.picture, width)
    for _ in range(4):
        x = g.op("Relu", g.conv(x, width))
    return g.op("Clip", g.shuffle(g.colours(g.op("Add", g.conv(x, width), first), 2), 2), 0.0, 1.0)


def espcn(g, dynamo, scale=3):
    x = g.op("Tanh", g.conv(g.op("Tanh", g.conv(g.picture, 32, 5)), 16))
    return g.op("Sigmoid", g.shuffle(g.colours(x, scale, mean=0, reach=2), scale))


def fsrcnn(g, dynamo, scale=2):
    x = g.picture
    for width, kernel in [(28, 5), (12, 1), (12, 3), (12, 3), (28, 1)]:
        x = prelu(g, g.conv(x, width, kernel), dynamo)
    attributes = {"strides": [scale] * 2, "pads": [4] * 4, "output_padding": [scale - 1] * 2}
    return g.conv_transpose(x, g.channels, 9, mean=0.5, reach=0.42, **attributes)


def dncnn(g, dynamo):
    x = g.op("Relu", g.conv(g.picture, 16))
    for _ in range(3):
        x = g.op("Relu", g.batch_norm(g.conv(x, 16, bias=False, reach=4)))
    return g.op("Sub", g.picture, g.colours(x, mean=0, reach=0.25))


# With their numbers of channels.
FAMILIES = {compact: 3, span: 3, span_unshuffled: 3, rlfn: 3, artcnn: 1, espcn: 1, fsrcnn: 1, dncnn: 1}
