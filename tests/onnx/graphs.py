"""Builds small models. Each convolution is scaled on a sample picture, so that no signal dies or explodes."""

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from reference import change_type, open_session

TO_THE_END = 2**63 - 1


def pictures(channels, size, seed=0, count=1):
    """Waves under noise, with 16-bit values."""
    random = np.random.default_rng(seed)
    y, x = np.mgrid[: size[1], : size[0]]
    across, down, phase = random.uniform(0.2, 0.9, (3, count, channels, 1, 1))
    values = 0.5 + 0.25 * np.sin(x * across + y * down + 9 * phase)
    values += random.uniform(-0.25, 0.25, values.shape)
    return (np.rint(values * 65535) / 65535).astype(np.float32)


class Graph:
    """Tensors are known by name. An input that is no name becomes a constant: int64 or float, as Python has it."""

    picture = "picture"

    def __init__(self, channels=3, size=(24, 18), opset=17, seed=0):
        self.channels, self.size, self.opset = channels, size, opset
        self.random = np.random.default_rng(seed)
        self.nodes, self.constants = [], {}
        self._values = {self.picture: pictures(channels, size, seed)}
        self._evaluated = 0

    def constant(self, value):
        array = np.asarray(value)
        name = f"constant{len(self.constants)}"
        self.constants[name] = array.astype(np.float32) if array.dtype == np.float64 else array
        return name

    def op(self, kind, *inputs, outputs=1, **attributes):
        names = ["" if each is None else each if isinstance(each, str) else self.constant(each) for each in inputs]
        name = f"{kind}_{len(self.nodes)}"
        results = [f"{name}_output{i}" for i in range(outputs)]
        self.nodes.append(helper.make_node(kind, names, results, name, **attributes))
        return results if outputs > 1 else results[0]

    def value(self, name):
        if name not in self._values:
            nodes, self._evaluated = self.nodes[self._evaluated :], len(self.nodes)
            read = {each for node in nodes for each in node.input}
            known = {each: array for each, array in (self._values | self.constants).items() if each in read}
            fed = {each: array for each, array in known.items() if array.ndim == 4}
            constants = [numpy_helper.from_array(known[each], each) for each in known if each not in fed]
            made = [each for node in nodes for each in node.output]
            inputs = [
                helper.make_tensor_value_info(each, helper.np_dtype_to_tensor_dtype(array.dtype), array.shape)
                for each, array in fed.items()
            ]
            graph = helper.make_graph(
                nodes, "part", inputs, [onnx.ValueInfoProto(name=each) for each in made], constants
            )
            self._values.update(zip(made, open_session(self._wrap(graph)).run(made, fed)))
        return self._values[name]

    def width(self, x):
        """Its number of channels."""
        return self.value(x).shape[1]

    def per_channel(self, x, low, high):
        return self.random.uniform(low, high, (self.width(x), 1, 1))

    def _scaled(self, kind, x, shape, channels, bias, mean, reach, attributes):
        """Nearly all of the output lies within `reach` of `mean`."""
        weights = self.constant(self.random.normal(size=shape))
        y = self.op(kind, x, weights, **attributes)
        values = self.value(y)
        centres = values.mean(axis=(0, 2, 3), keepdims=True) if bias and values[0, 0].size > 8 else np.float32(0)
        gain = np.float32(reach / np.quantile(abs(values - centres), 0.99))
        self.constants[weights] *= gain
        values *= gain
        if bias:
            offsets = mean + self.random.uniform(-0.1, 0.1, (1, channels, 1, 1)) * reach - centres * gain
            self.nodes[-1].input.append(self.constant(offsets.ravel()))
            values += offsets
        return y

    def conv(self, x, channels, kernel=3, bias=True, mean=0.0, reach=2.0, **attributes):
        """It keeps the size, unless it is given `pads` or `auto_pad`. An attribute that is None is left out."""
        kernel = [kernel, kernel] if isinstance(kernel, int) else list(kernel)
        spans = [(side - 1) * step for side, step in zip(kernel, attributes.get("dilations", [1, 1]))]
        if "auto_pad" not in attributes:
            attributes.setdefault("pads", [span // 2 for span in spans] + [span - span // 2 for span in spans])
        attributes.setdefault("kernel_shape", kernel)
        shape = (channels, self.width(x) // attributes.get("group", 1), *kernel)
        return self._scaled("Conv", x, shape, channels, bias, mean, reach, attributes)

    def conv_transpose(self, x, channels, kernel, bias=True, mean=0.0, reach=2.0, **attributes):
        kernel = [kernel, kernel] if isinstance(kernel, int) else list(kernel)
        attributes.setdefault("kernel_shape", kernel)
        shape = (self.width(x), channels // attributes.get("group", 1), *kernel)
        return self._scaled("ConvTranspose", x, shape, channels, bias, mean, reach, attributes)

    def batch_norm(self, x, **attributes):
        scale, bias, mean, variance = (
            self.per_channel(x, *bounds).ravel() for bounds in [(0.5, 1.5), (-1, 1), (-1, 1), (0.3, 2)]
        )
        scale[1::3] *= -1
        return self.op("BatchNormalization", x, scale, bias, mean, variance, **attributes)

    def prelu(self, x):
        return self.op("PRelu", x, self.per_channel(x, -0.5, 1.2))

    def silu(self, x):
        return self.op("Mul", x, self.op("Sigmoid", x))

    def with_list(self, kind, x, name, numbers, **attributes):
        """For a list that was an attribute until opset 13, and is an input since."""
        if self.opset < 13:
            return self.op(kind, x, **{name: numbers}, **attributes)
        return self.op(kind, x, numbers, **attributes)

    def unsqueeze(self, x, axes):
        return self.with_list("Unsqueeze", x, "axes", axes)

    def split(self, x, widths):
        return self.with_list("Split", x, "split", widths, axis=1, outputs=len(widths))

    def concat(self, *parts, axis=1):
        return self.op("Concat", *parts, axis=axis)

    def shuffle(self, x, block):
        return self.op("DepthToSpace", x, blocksize=block, mode="CRD")

    def resize(self, x, scale=None, sizes=None, **attributes):
        absent = None if self.opset >= 13 else np.zeros(0)
        if sizes is not None:
            return self.op("Resize", x, absent, absent, sizes, **attributes)
        return self.op("Resize", x, absent, np.array([1.0, 1.0, *np.broadcast_to(scale, 2)]), **attributes)

    def repeat(self, x, scale):
        """PyTorch's nearest neighbour."""
        return self.resize(x, scale, mode="nearest", coordinate_transformation_mode="asymmetric", nearest_mode="floor")

    def resize_like(self, x, other):
        sides = self.op("Slice", self.op("Shape", other), [2], [4])
        return self.resize(x, sizes=self.concat([1, self.width(x)], sides, axis=0), mode="linear")

    def colours(self, x, scale=1, kernel=3, mean=0.5, reach=0.42):
        """A last convolution, with the channels for a pixel shuffle."""
        return self.conv(x, self.channels * scale * scale, kernel, mean=mean, reach=reach)

    def finish(self, x):
        """Makes a picture of any map. Every value of the map has a part in it."""
        height, width = self.value(x).shape[2:]
        scale = max(-(-width // self.size[0]), -(-height // self.size[1]))
        wanted = [self.size[1] * scale, self.size[0] * scale]
        if [height, width] != wanted:
            x = self.resize(x, sizes=[1, self.width(x), *wanted], mode="linear")
        return self.colours(x, kernel=1)

    def fold_shapes(self):
        """Leaves the results of the arithmetic on shapes as constants, as an export at a fixed size does."""
        numbers = [node for node in self.nodes if self.value(node.output[0]).dtype == np.int64]
        self.constants |= {node.output[0]: self.value(node.output[0]) for node in numbers}
        self.nodes = [node for node in self.nodes if node.output[0] not in self.constants]

    def _wrap(self, graph):
        opsets = [helper.make_opsetid("", self.opset)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=helper.find_min_ir_version_for(opsets))

    def model(self, output, half=False, fixed=False):
        shape = [1, self.channels, *self.size[::-1]] if fixed else ["batch", self.channels, "height", "width"]
        inputs = [helper.make_tensor_value_info(self.picture, TensorProto.FLOAT, shape)]
        shape = self.value(output).shape if fixed else ["batch", self.channels, "rows", "columns"]
        outputs = [helper.make_tensor_value_info(output, TensorProto.FLOAT, shape)]
        weights = [numpy_helper.from_array(array, name) for name, array in self.constants.items()]
        model = self._wrap(helper.make_graph(self.nodes, "test", inputs, outputs, weights))
        if half:
            scales = frozenset(name for node in self.nodes if node.op_type == "Resize" for name in node.input[1:])
            change_type(model.graph, TensorProto.FLOAT, TensorProto.FLOAT16, but_for=scales)
        return onnx.shape_inference.infer_shapes(model) if fixed else model
