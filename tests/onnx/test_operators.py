"""Each operator, with each way to write its attributes, against ONNX Runtime."""

import itertools

import numpy as np
import pytest
from cases import Case, Table, on_both_kernels
from graphs import TO_THE_END
from onnx import TensorProto

CASES = Table()


def middle(name, build, width=12, **settings):
    """`build` takes the graph and a map of this many channels."""
    CASES[name] = Case(lambda g: g.finish(build(g, g.conv(g.picture, width))), **settings)


def single(name, kind, *inputs, opset=17, width=12, **attributes):
    middle(name, lambda g, x: g.op(kind, x, *inputs, **attributes), width, opset=opset)


def conv(name, channels=10, kernel=3, width=12, **attributes):
    middle(f"conv_{name}", lambda g, x: g.conv(x, channels, kernel, **attributes), width)


def transposed(name, kernel, stride, channels=6, **attributes):
    attributes["strides"] = [stride, stride] if isinstance(stride, int) else stride
    middle(f"transposed_{name}", lambda g, x: g.conv_transpose(x, channels, kernel, **attributes), size=(13, 10))


def resize(name, scale=None, opset=17, **attributes):
    middle(f"resize_{name}", lambda g, x: g.resize(x, scale, **attributes), 5, opset=opset, size=(16, 12))


# Conv

for side in range(1, 10):
    conv(f"{side}x{side}", kernel=side)
for rows, columns in [(1, 3), (3, 1), (5, 3), (1, 9), (9, 2)]:
    conv(f"{rows}x{columns}", kernel=(rows, columns))
for before, after in [(1, 1), (7, 9), (8, 8), (16, 16), (17, 15), (24, 24), (32, 32), (48, 48), (64, 64), (65, 72)]:
    conv(f"{before}_to_{after}_channels", after, width=before)
conv("wide_1x1", 130, 1, width=200)
for strides in [[2, 2], [3, 3], [1, 2], [4, 1]]:
    conv("stride_{}x{}".format(*strides), strides=strides)
conv("stride_past_the_kernel", kernel=1, strides=[2, 2])
conv("stride_without_pads", strides=[2, 2], pads=None)
conv("stride_9x9", kernel=9, strides=[2, 2])
conv("dilated", dilations=[2, 2])
conv("dilated_unevenly", kernel=(3, 5), dilations=[4, 2], strides=[1, 2])
conv("2_groups", 10, group=2)
conv("3_groups", 21, group=3)
conv("groups_of_16", 32, width=32, group=2)
conv("groups_of_14", 28, width=28, group=2)
conv("depthwise", 12, 5, group=12)
conv("depthwise_wide", 70, width=70, group=70)
conv("depthwise_doubling", 24, group=12, strides=[2, 2])
conv("groups_to_one_channel", 4, 1, group=4)
conv("without_bias", bias=False)
conv("without_kernel_shape", kernel=(3, 5), kernel_shape=None)
conv("without_pads", pads=None)
conv("uneven_pads", pads=[0, 2, 1, 3])
conv("pads_past_the_kernel", pads=[4, 3, 3, 5])
conv("padded_1x1", kernel=1, pads=[1, 2, 0, 1])
conv("auto_pad_notset", auto_pad="NOTSET", pads=[1, 0, 2, 1])
for rule in ["SAME_UPPER", "SAME_LOWER", "VALID"]:
    conv(rule.lower(), kernel=4, auto_pad=rule)
    conv(f"{rule.lower()}_strided", kernel=(3, 4), auto_pad=rule, strides=[2, 3])
for channels, side in itertools.product([1, 3], [1, 3, 9]):
    CASES[f"conv_alone_{channels}_{side}x{side}"] = Case(lambda g, k=side: g.colours(g.picture, 1, k), channels)

# ConvTranspose

transposed("2_by_2", 2, 2)
transposed("4_by_2", 4, 2, pads=[1] * 4)
transposed("3_by_2", 3, 2, pads=[1] * 4, output_padding=[1, 1])
transposed("3_by_1", 3, 1, pads=[1] * 4)
transposed("without_pads", 5, 2)
transposed("uneven", (3, 5), [2, 3], pads=[0, 1, 2, 3], output_padding=[1, 0])
transposed("kernel_below_the_stride", 2, 3)
transposed("grouped", 4, 2, 9, group=3, pads=[1] * 4)
transposed("depthwise", 4, 2, 12, group=12, pads=[1] * 4)
transposed("dilated", 3, 2, dilations=[2, 3], pads=[2] * 4)
transposed("without_bias_or_kernel_shape", 4, 2, bias=False, kernel_shape=None)
transposed("output_shape", 3, 2, output_shape=[20, 26])
transposed("wide", 4, 2, 66, pads=[1] * 4)
for rule in ["SAME_UPPER", "SAME_LOWER", "VALID"]:
    transposed(rule.lower(), 5, 2, auto_pad=rule)

# BatchNormalization

middle("batch_norm_after_conv", lambda g, x: g.batch_norm(x), opset=11)
middle("batch_norm_after_relu", lambda g, x: g.batch_norm(g.op("Relu", x), training_mode=0, momentum=0.5))
middle("batch_norm_epsilon", lambda g, x: g.batch_norm(x, epsilon=0.8))
middle("batch_norm_before_padding", lambda g, x: g.conv(g.batch_norm(g.op("Tanh", x)), 8))
middle("batch_norm_beside_its_input", lambda g, x: g.concat(g.batch_norm(x), x))
middle("batch_norm_after_transposed", lambda g, x: g.batch_norm(g.conv_transpose(x, 5, 2, strides=[2, 2])))
middle("batch_norm_of_the_picture", lambda g, x: g.conv(g.batch_norm(g.picture), 8))

# Activations

ACTIVATIONS = {
    "relu": lambda g, x: g.op("Relu", x),
    "leaky_relu": lambda g, x: g.op("LeakyRelu", x, alpha=0.2),
    "prelu": lambda g, x: g.prelu(x),
    "sigmoid": lambda g, x: g.op("Sigmoid", x),
    "tanh": lambda g, x: g.op("Tanh", x),
    "clip": lambda g, x: g.op("Clip", x, -0.5, 0.75),
    "silu": lambda g, x: g.silu(x),
}
for name, activate in ACTIVATIONS.items():
    middle(name, activate)
    middle(f"{name}_beside_its_input", lambda g, x, f=activate: g.concat(f(g, x), x))
    middle(f"{name}_after_a_shuffle", lambda g, x, f=activate: f(g, g.shuffle(x, 2)))
# Its slope of 0.01 shows only if the input is large.
middle("leaky_relu_default", lambda g, x: g.op("LeakyRelu", g.op("Clip", g.op("Mul", x, 50.0), None, 0.5)))
single("leaky_relu_steep", "LeakyRelu", alpha=2.5)
single("leaky_relu_negative", "LeakyRelu", alpha=-0.5)
for shape in [(), (1,), (1, 1, 1), (1, 1, 1, 1), (1, 12, 1, 1)]:
    single(f"prelu_rank_{len(shape)}_size_{np.prod(shape, dtype=int)}", "PRelu",
           np.linspace(0.3, -0.6, np.prod(shape, dtype=int)).reshape(shape))  # fmt: skip
single("clip_below", "Clip", -0.25)
single("clip_above", "Clip", None, 0.25)
single("clip_neither", "Clip", opset=11)
single("clip_infinite", "Clip", -np.inf, 0.5)
single("clip_largest_float", "Clip", -0.5, float(np.finfo(np.float32).max))
for kind in ["Sigmoid", "Tanh"]:
    middle(
        f"{kind.lower()}_far_out", lambda g, x, k=kind: g.op(k, g.op("Mul", g.op("Mul", g.op("Mul", x, x), x), 20.0))
    )


@CASES.case()
def long_run_of_arithmetic(g):
    x = g.conv(g.picture, 9)
    for _ in range(7):
        x = g.op("LeakyRelu", g.op("Add", g.op("Mul", x, -1.1), g.per_channel(x, -0.3, 0.3)), alpha=0.8)
    return g.finish(x)


# Arithmetic


def positive(g, x):
    return g.op("Add", g.op("Sigmoid", x), 0.4)


OPERANDS = {
    "scalar": lambda g, x: 1.7,
    "list_of_one": lambda g, x: [0.6],
    "channel_constants": lambda g, x: g.per_channel(x, 0.5, 2),
    "rank_4_constants": lambda g, x: g.per_channel(x, 0.5, 2)[None],
    "map": lambda g, x: positive(g, g.conv(g.picture, 12)),
    "one_channel": lambda g, x: positive(g, g.conv(x, 1)),
    "function_of_itself": lambda g, x: g.op("Add", g.op("Mul", x, x), 0.5),
}
for kind, (name, operand) in itertools.product(["Add", "Sub", "Mul", "Div"], OPERANDS.items()):
    # The convolution's padding and the curve both show an offset that was moved or lost.
    def after(g, x, kind=kind, operand=operand):
        return g.conv(g.silu(g.op(kind, x, operand(g, x))), 8)

    def before(g, x, kind=kind, operand=operand):
        return g.conv(g.silu(g.op(kind, operand(g, x), positive(g, x))), 8)

    middle(f"{kind.lower()}_{name}", after, size=(12, 9))
    middle(f"{kind.lower()}_{name}_first", before, size=(12, 9))
for kind in ["Min", "Max", "Sum"]:
    middle(f"{kind.lower()}_of_three", lambda g, x, k=kind: g.op(k, x, g.conv(x, 12), g.per_channel(x, -0.5, 0.5)))
single("abs", "Abs")
single("neg", "Neg")
middle("reciprocal", lambda g, x: g.op("Reciprocal", positive(g, x)))
middle("add_itself", lambda g, x: g.op("Tanh", g.op("Add", x, x)))
middle("mul_itself", lambda g, x: g.op("Mul", x, x))
middle("three_maps", lambda g, x: g.op("Mul", g.op("Sub", g.conv(x, 12), x), g.conv(x, 12, 1)))
middle("one_channel_times_constants", lambda g, x: g.op("Tanh", g.op("Mul", x, g.random.normal(size=(5, 1, 1)))), 1)
middle("offset_before_padding", lambda g, x: g.conv(g.op("Mul", g.op("Sub", g.picture, 0.45), 255.0), 8))
CASES["picture_negated"] = Case(lambda g: g.op("Sub", 1.0, g.picture))
CASES["picture_as_it_is"] = Case(lambda g: g.op("Identity", g.picture))
CASES["picture_times_a_mask"] = Case(lambda g: g.op("Mul", g.picture, g.op("Sigmoid", g.conv(g.picture, 1, mean=1))))

# Concat, Split and Slice

middle("concat_whole_cells", lambda g, x: g.concat(x, g.conv(x, 8), g.conv(x, 24)), 16)
middle("concat_odd_widths", lambda g, x: g.concat(g.conv(x, 1), x, g.conv(x, 7)), 5)
middle("concat_eleven", lambda g, x: g.concat(*(g.conv(x, width, 1) for width in range(1, 12))))
middle("concat_twice_the_same", lambda g, x: g.concat(x, g.picture, x, axis=-3))
middle("concat_one", lambda g, x: g.concat(x))
middle("concat_of_concats", lambda g, x: g.concat(g.op("Relu", g.concat(x, g.picture)), g.concat(g.picture, x)))
middle("concat_before_3x3", lambda g, x: g.conv(g.concat(x, g.conv(x, 28), g.conv(x, 28, 1)), 28), 28)
middle("split_attribute", lambda g, x: g.concat(*g.split(x, [5, 1, 6])[::-1]), opset=11)
middle("split_input", lambda g, x: g.concat(*g.split(x, [8, 3, 1])[::-1]), opset=13)
middle("split_evenly", lambda g, x: g.op("Mul", *g.op("Split", x, axis=-3, outputs=2)))
middle("split_unevenly", lambda g, x: g.concat(*g.op("Split", x, axis=1, num_outputs=3, outputs=3)[::-1]), 11, opset=18)
middle("split_with_unused_parts", lambda g, x: g.split(x, [3, 7, 2])[1])
middle("split_rows", lambda g, x: g.op("Sub", *g.op("Split", x, axis=2, outputs=2)))
single("slice_channels", "Slice", [3], [10], [1])
single("slice_from_the_end", "Slice", [-9], [-1], [-3])
single("slice_past_the_end", "Slice", [5], [TO_THE_END], [1], [1])
single("slice_every_third_channel", "Slice", [1], [100], [1], [3])
single("slice_channels_backwards", "Slice", [-1], [-TO_THE_END], [1], [-1])
single("slice_border", "Slice", [2, 1], [-1, -3], [2, 3])
single("slice_without_axes", "Slice", [0, 2, 1, 3], [1, 9, 15, 20])
single("slice_steps_without_axes", "Slice", [0, 0, 1, 0], [1, 12, 18, 24], None, [1, 2, 2, 3])
single("slice_mirror", "Slice", [-1, 15], [-TO_THE_END, 2], [3, 2], [-1, -2])
single("slice_int32", "Slice", *np.array([[1, 2], [20, 9], [3, 1]], np.int32))
CASES["slice_to_bgr"] = Case(lambda g: g.op("Slice", g.picture, [2], [-4], [1], [-1]))

# Pad

PADS = [0, 0, 2, 3, 0, 0, 1, 4]
single("pad_default", "Pad", PADS, opset=11)
single("pad_value", "Pad", PADS, 1.5, mode="constant")
single("pad_negative", "Pad", [0, 0, -2, 3, 0, 0, 1, -4])
single("pad_axes", "Pad", [3, 1, 0, 2], None, [-1, 2], mode="reflect", opset=18)
single("pad_channels", "Pad", [0, 2, 0, 0, 0, 3, 0, 0])
middle("pad_channels_with_a_value", lambda g, x: g.conv(g.op("Pad", x, [0, 2, 1, 0, 0, 3, 0, 1], 1.5), 8))
middle("pad_value_before_conv", lambda g, x: g.conv(g.op("Pad", x, PADS, -1.0), 8, pads=None))
for mode in ["constant", "reflect", "edge", "wrap"]:
    single(f"pad_{mode}", "Pad", PADS, mode=mode, opset=19)
    middle(f"pad_{mode}_before_conv", lambda g, x, m=mode: g.conv(g.op("Pad", x, PADS, mode=m), 8, 5), opset=19)

# MaxPool

single("pool_2_by_2", "MaxPool", kernel_shape=[2, 2], strides=[2, 2])
single("pool_without_strides", "MaxPool", kernel_shape=[2, 3], opset=11)
single("pool_7_by_3", "MaxPool", kernel_shape=[7, 7], strides=[3, 3], storage_order=0)
single("pool_uneven_pads", "MaxPool", kernel_shape=[3, 3], strides=[2, 1], pads=[0, 2, 1, 1])
single("pool_dilated", "MaxPool", kernel_shape=[2, 3], dilations=[3, 2])
single("pool_ceil_mode", "MaxPool", kernel_shape=[3, 3], strides=[2, 2], ceil_mode=1)
single("pool_ceil_mode_drops_a_window", "MaxPool", kernel_shape=[2, 2], strides=[3, 3], ceil_mode=1, opset=22)
middle("pool_below_zero", lambda g, x: g.op("MaxPool", g.op("Sub", x, 3.0), kernel_shape=[3, 3], pads=[1] * 4))
for rule in ["SAME_UPPER", "SAME_LOWER", "VALID"]:
    single(f"pool_{rule.lower()}", "MaxPool", kernel_shape=[3, 4], strides=[2, 3], auto_pad=rule)

# Resize

COORDINATES = ["half_pixel", "pytorch_half_pixel", "asymmetric", "align_corners", "half_pixel_symmetric"]
for mode, rule in itertools.product(["nearest", "linear", "cubic"], COORDINATES):
    settings = {"mode": mode, "coordinate_transformation_mode": rule, "opset": 19}
    resize(f"{mode}_{rule}_scales", (2, 1.3), **settings)
    resize(f"{mode}_{rule}_sizes", sizes=[1, 5, 8, 38], **settings)
for rule in ["round_prefer_floor", "round_prefer_ceil", "floor", "ceil"]:
    resize(rule, (2, 4), coordinate_transformation_mode="asymmetric", nearest_mode=rule)
resize("defaults", 3)
resize("opset_11_scales", 2, opset=11, mode="linear")
resize("opset_11_sizes", sizes=[1, 5, 20, 21], opset=11, mode="linear")
resize("opset_11_for_nn", 2, opset=11, coordinate_transformation_mode="tf_half_pixel_for_nn", nearest_mode="floor")
resize("by_one", 1, mode="cubic")
resize("cubic_half", 0.5, mode="cubic")
resize("cubic_coefficient", 2, mode="cubic", cubic_coeff_a=-0.5)
resize("cubic_exclude_outside", 2, mode="cubic", exclude_outside=1)
resize("to_one_row", sizes=[1, 5, 1, 16], mode="linear", coordinate_transformation_mode="pytorch_half_pixel")
resize("linear_antialias", 0.5, opset=18, mode="linear", antialias=1)
resize("cubic_antialias", 0.5, opset=18, mode="cubic", antialias=1)
single("resize_axes_scales", "Resize", None, [2.0, 1.5], axes=[3, 2], mode="linear", opset=18)
single("resize_axes_sizes", "Resize", None, None, [30, 40], axes=[2, 3], mode="linear", opset=18)
for scale in [2, 3, 4]:
    CASES[f"resize_alone_{scale}x"] = Case(lambda g, s=scale: g.resize(g.picture, s, mode="cubic"))

# DepthToSpace and SpaceToDepth


def reordered(g, x, parts, order, whole):
    return g.op("Reshape", g.op("Transpose", g.op("Reshape", x, parts), perm=order), whole)


for block in [2, 3, 4]:
    width = 5 * block * block
    for mode in ["DCR", "CRD"]:

        def last(g, block=block, mode=mode):
            return g.op("DepthToSpace", g.colours(g.conv(g.picture, 8), block), blocksize=block, mode=mode)

        single(f"depth_to_space_{mode}_{block}", "DepthToSpace", blocksize=block, mode=mode, width=width)
        CASES[f"depth_to_space_{mode}_{block}_last"] = Case(last, size=(13, 7))
    middle(f"space_to_depth_{block}", lambda g, x, b=block: g.op("SpaceToDepth", x, blocksize=b), 5, size=(24, 12))
    CASES[f"depth_to_space_{block}_luma"] = Case(lambda g, b=block: g.shuffle(g.colours(g.picture, b), b), 1, (13, 7))
single("depth_to_space_default", "DepthToSpace", blocksize=2)
middle("reshaped_CRD", lambda g, x: reordered(g, x, [1, 3, 2, 2, 18, 24], [0, 1, 4, 2, 5, 3], [1, 3, 36, 48]))
middle("reshaped_DCR", lambda g, x: reordered(g, x, [0, 2, 2, -1, 18, 24], [0, 3, 4, 1, 5, 2], [-1, 3, 36, 48]))
middle("reshaped_unshuffle", lambda g, x: reordered(g, x, [0, 0, 6, 3, 8, 3], [0, 1, 3, 5, 2, 4], [1, -1, 6, 8]), 3)
middle("reshaped_to_depth", lambda g, x: reordered(g, x, [1, 5, 9, 2, 12, 2], [0, 3, 5, 1, 2, 4], [1, 20, 9, 12]), 5)
middle("reshaped_channel_shuffle", lambda g, x: reordered(g, x, [1, 3, 4, 18, 24], [0, 2, 1, 3, 4], [1, 12, 18, 24]))
CASES["two_shuffles_last"] = Case(lambda g: g.shuffle(g.shuffle(g.colours(g.picture, 4), 2), 2), size=(13, 7))
CASES["unshuffle_then_shuffle_8"] = Case(
    lambda g: g.shuffle(g.colours(g.op("SpaceToDepth", g.picture, blocksize=2), 8), 8), size=(14, 10)
)
CASES["unshuffle_then_shuffle_2"] = Case(
    lambda g: g.shuffle(g.colours(g.op("SpaceToDepth", g.picture, blocksize=2), 2), 2), size=(14, 10)
)


@CASES.case(size=(13, 7))
def colour_constants_after_the_shuffle(g):
    x = g.shuffle(g.colours(g.picture, 3, mean=0), 3)
    return g.op("Add", g.op("Mul", x, g.per_channel(x, 0.7, 1)), g.per_channel(x, 0.4, 0.6))


@CASES.case(size=(13, 7))
def bilinear_residual_after_the_shuffle(g):
    detail = g.shuffle(g.colours(g.picture, 2, mean=0, reach=0.2), 2)
    return g.op("Add", g.resize(g.picture, 2, mode="linear"), detail)


@CASES.case(size=(13, 7))
def rounded_residual_is_no_plain_repeat(g):
    detail = g.shuffle(g.colours(g.picture, 4, mean=0, reach=0.2), 4)
    return g.op("Sub", g.resize(g.picture, 4, coordinate_transformation_mode="asymmetric"), detail)


# Arithmetic on shapes


@CASES.case(run_size=(17, 11))
def sizes_through_floats(g):
    x = g.conv(g.picture, 6)
    sides = g.op("Cast", g.op("Shape", x, start=-2), to=TensorProto.FLOAT)
    smaller = g.op("Cast", g.op("Floor", g.op("Mul", sides, 0.7)), to=TensorProto.INT64)
    x = g.resize(x, sizes=g.concat(g.op("Shape", x, end=2), smaller, axis=0), mode="linear")
    return g.colours(g.resize_like(x, g.picture))


@CASES.case(run_size=(17, 11))
def remainders_of_negative_numbers(g):
    negated = g.op("Sub", 0, g.op("Gather", g.op("Shape", g.picture), [-2, -1]))
    # The first takes the divisor's sign and the second the dividend's. Division rounds towards zero.
    after, before = g.op("Mod", negated, 4), g.op("Mod", negated, 3, fmod=1)
    after = g.op("Sub", after, g.op("Div", negated, 7))
    x = g.op("Pad", g.picture, g.concat([0, 0], before, [0, 0], after, axis=0), mode="edge")
    return g.colours(g.resize_like(x, g.picture))


@CASES.case()
def constants_as_attributes(g):
    x = g.op("Mul", g.conv(g.picture, 8), g.op("Constant", value_float=1.5))
    slopes = g.op("Constant", value_floats=np.linspace(-1, 1, 8).tolist())
    x = g.op("PRelu", x, g.op("Reshape", slopes, g.op("Constant", value_ints=[-1, 1, 1])))
    return g.finish(g.op("Slice", x, g.unsqueeze(g.op("Constant", value_int=2), [0]), [8], [1]))


@CASES.case()
def weight_normalisation(g):
    directions = g.constant(np.random.default_rng(1).normal(size=(8, 3, 3, 3)).astype(np.float32))
    weights = g.op("Div", directions, g.op("ReduceL2", directions, axes=[1, 2, 3]))
    return g.finish(g.op("Conv", g.picture, weights, pads=[1] * 4))


@CASES.case()
def halves_inside_floats(g):
    x = g.op("Cast", g.conv(g.picture, 8), to=TensorProto.FLOAT16)
    x = g.op("Mul", g.op("Relu", x), np.float16(1.5))
    return g.finish(g.op("Cast", x, to=TensorProto.FLOAT))


@CASES.case()
def a_branch_that_nothing_reads(g):
    x = g.conv(g.picture, 8)
    g.conv(g.op("Relu", x), 8)
    return g.finish(x)


@pytest.mark.parametrize("name", CASES)
@on_both_kernels
def test_operator(name, kernels):
    CASES.check(name, kernels)
