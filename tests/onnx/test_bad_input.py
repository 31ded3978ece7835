"""Files that must be refused in one line, and numbers that leave the range."""

import os
import resource

import numpy as np
import onnx
import pytest
from cases import Case, assert_close, assert_refusal, on_both_kernels
from command import KERNELS, Failure, Job, run, run_together
from graphs import pictures
from onnx import TensorProto, helper
from reference import expected

SIZE = (24, 18)
MOST_KIBIBYTES = 1 << 20


def two_layers(g):
    return g.colours(g.op("Relu", g.conv(g.picture, 8)))


@pytest.fixture
def model():
    return Case(two_layers).model()


@pytest.fixture
def path(tmp_path):
    (tmp_path / "models").mkdir()
    return tmp_path / "models/model.onnx"


def refused(path, *words, model=None, size=SIZE):
    if model is not None:
        path.write_bytes(model.SerializeToString())
    # This is the largest of all commands so far.
    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    with pytest.raises(Failure) as caught:
        run(Job(path, pictures(3, size)))
    # The folder is named after the test, so it has the words too.
    assert_refusal(Failure(caught.value.status, caught.value.log.replace(f"{path.parent}/", "")), *words)
    assert resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss <= max(before, MOST_KIBIBYTES)


def unchecked(build):
    """ONNX Runtime sees only the first layer. `build` takes the graph and that layer's 8 channels."""
    return Case(lambda g: build(g, g.conv(g.picture, 8))).model()


def ones(*shape):
    return np.ones(shape, np.float32)


def to_rgb(g, x):
    return g.op("Conv", x, ones(3, 8, 1, 1))


def test_the_model_that_the_others_spoil_is_sound(model, path):
    onnx.save(model, path)
    frames = pictures(3, SIZE)
    assert_close(run(Job(path, frames)), expected(path, frames))


@pytest.mark.parametrize("kind", ["Softmax", "GlobalAveragePool", "NoSuchOperator"])
def test_unsupported_operator(model, path, kind):
    model.graph.node[1].op_type = kind
    model.graph.node[1].name = "/body/attention"
    refused(path, kind, "/body/attention", model=model)


def test_operator_of_another_domain(model, path):
    model.graph.node[1].domain = "com.example"
    model.opset_import.append(helper.make_opsetid("com.example", 1))
    refused(path, "com.example", "Relu_1", model=model)


def test_a_name_cannot_break_the_line(model, path):
    model.graph.node[1].op_type = "Softmax"
    model.graph.node[1].name = "first\nsecond %s%n\x1b[2J" + "x" * 5000
    refused(path, "Softmax", "first.*second", model=model)


@pytest.mark.parametrize("opset", [6, 99])
def test_opset_out_of_range(model, path, opset):
    model.opset_import[0].version = opset
    refused(path, f"opset.* {opset}", model=model)


@pytest.mark.parametrize("share", [0, 0.001, 0.1, 0.6, 0.999])
def test_cut_file(model, path, share):
    whole = model.SerializeToString()
    path.write_bytes(whole[: int(len(whole) * share)])
    refused(path, "model.onnx")


@pytest.mark.parametrize(
    "content",
    [b"version https://git-lfs.github.com/spec/v1\nsize 2410129\n", b"PK\x03\x04" + bytes(200), b"<!DOCTYPE html>\r\n"],
    ids=["git_lfs_pointer", "pytorch_checkpoint", "web_page"],
)
def test_another_kind_of_file(path, content):
    path.write_bytes(content)
    refused(path, "model.onnx")


@pytest.mark.parametrize("make", [lambda path: None, os.mkdir, os.mkfifo], ids=["missing", "folder", "pipe"])
def test_no_regular_file(path, make):
    make(path)
    refused(path, "model.onnx")


def test_cycle(model, path):
    model.graph.node[1].input[0] = model.graph.node[2].output[0]
    refused(path, "cycle", model=model)


def test_node_that_reads_itself(model, path):
    model.graph.node[1].input[0] = model.graph.node[1].output[0]
    refused(path, "Relu_1", model=model)


def test_name_that_nothing_defines(model, path):
    model.graph.node[1].input[0] = "nowhere"
    refused(path, "nowhere", model=model)


def test_name_defined_twice(model, path):
    model.graph.node.insert(2, helper.make_node("Tanh", ["Conv_0_output0"], ["Relu_1_output0"]))
    refused(path, "Relu_1_output0", model=model)


@pytest.mark.parametrize("end", ["input", "output"])
def test_two_pictures_at_one_end(model, path, end):
    name = {"input": "second", "output": "Relu_1_output0"}[end]
    getattr(model.graph, end).append(helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, 3, "h", "w"]))
    refused(path, end, model=model)


@pytest.mark.parametrize(
    "kind, shape",
    [(TensorProto.FLOAT, [1, 4, "h", "w"]), (TensorProto.FLOAT, [1, "h", "w", 3]), (TensorProto.FLOAT, [3, "h", "w"]),
     (TensorProto.UINT8, [1, 3, "h", "w"])],
    ids=["four_channels", "channels_last", "no_batch", "bytes"],
)  # fmt: skip
def test_input_that_is_no_picture(model, path, kind, shape):
    model.graph.input[0].CopyFrom(helper.make_tensor_value_info("picture", kind, shape))
    refused(path, "input", model=model)


def move_out(model, location, **entries):
    """Returns the bytes that the first weights had."""
    tensor = model.graph.initializer[0]
    weights = tensor.raw_data
    tensor.ClearField("raw_data")
    tensor.data_location = TensorProto.EXTERNAL
    for key, value in {"location": location, **entries}.items():
        tensor.external_data.add(key=key, value=str(value))
    return weights


@pytest.mark.parametrize("location", ["../data", "inner/../../data", "../models2/data", "ABSOLUTE", "link", "up/data"])
def test_data_outside_the_folder(model, path, location):
    outside = path.parent.parent
    weights = move_out(model, location.replace("ABSOLUTE", str(outside / "data")))
    for folder in [outside / "models2", path.parent / "inner"]:
        folder.mkdir()
    for file in ["data", "models2/data"]:
        (outside / file).write_bytes(weights)
    (path.parent / "link").symlink_to(outside / "data")
    (path.parent / "up").symlink_to(outside)
    refused(path, "folder", model=model)


@pytest.mark.parametrize(
    "entries",
    [{"offset": 4}, {"offset": -4}, {"offset": 2**63 - 1}, {"offset": "four"}, {"length": 4}, {"length": 2**40}],
    ids=str,
)
def test_data_at_a_wrong_place(model, path, entries):
    (path.parent / "data").write_bytes(move_out(model, "data", **entries))
    refused(path, "'constant0'|'data'", model=model)


@pytest.mark.parametrize("make", [lambda path: None, os.mkfifo], ids=["missing", "pipe"])
def test_no_data_file(model, path, make):
    move_out(model, "weights.bin")
    make(path.parent / "weights.bin")
    refused(path, "weights.bin", model=model)


@pytest.mark.parametrize("dims", [[8, 3, 3, 4], [-8, 3, 3, -3], [2**32, 2**32, 3, 3], [2**20, 3, 30, 30]], ids=str)
def test_tensor_with_another_size_than_its_data(model, path, dims):
    model.graph.initializer[0].dims[:] = dims
    refused(path, "constant0", model=model)


WRONG_NODES = {
    "weights_for_other_channels": lambda g, x: g.op("Conv", x, ones(8, 7, 1, 1)),
    "weights_of_rank_3": lambda g, x: g.op("Conv", x, ones(8, 8, 1)),
    "no_weights": lambda g, x: g.op("Conv", x),
    "a_map_as_weights": lambda g, x: g.op("Conv", x, x),
    "short_bias": lambda g, x: g.op("Conv", x, ones(8, 8, 1, 1), ones(7)),
    "groups_that_do_not_divide": lambda g, x: g.op("Conv", x, ones(8, 2, 1, 1), group=3),
    "no_groups": lambda g, x: g.op("Conv", x, ones(8, 8, 1, 1), group=0),
    "stride_0": lambda g, x: g.op("Conv", x, ones(8, 8, 1, 1), strides=[0, 0]),
    "kernel_past_the_limit": lambda g, x: g.op("Conv", x, ones(8, 8, 17, 17), pads=[8] * 4),
    "channels_past_the_limit": lambda g, x: g.op("Conv", x, ones(5000, 8, 1, 1)),
    "huge_pads": lambda g, x: g.op("Conv", x, ones(8, 8, 1, 1), pads=[2**62] * 4),
    "transposed_for_other_channels": lambda g, x: g.op("ConvTranspose", x, ones(7, 8, 1, 1)),
    "short_batch_norm": lambda g, x: g.op("BatchNormalization", x, ones(8), ones(8), ones(8), ones(7)),
    "short_slopes": lambda g, x: g.op("PRelu", x, ones(7, 1, 1)),
    "sum_of_other_channels": lambda g, x: g.op("Add", x, g.picture),
    "sum_of_other_sizes": lambda g, x: g.op("Add", x, g.repeat(x, 2)),
    "concat_of_other_sizes": lambda g, x: g.concat(x, g.repeat(x, 2)),
    "split_that_does_not_add_up": lambda g, x: g.split(x, [8, 1])[0],
    "empty_slice": lambda g, x: g.op("Slice", x, [5], [2], [2]),
    "slice_step_0": lambda g, x: g.op("Slice", x, [0], [8], [1], [0]),
    "pad_to_a_huge_map": lambda g, x: g.op("Pad", x, [0, 0, 0, 0, 0, 0, 2**31, 2**31]),
    "pool_past_the_map": lambda g, x: g.op("MaxPool", x, kernel_shape=[9, 9], dilations=[4, 4]),
    "resize_to_a_huge_map": lambda g, x: g.resize(x, 1e9),
    "resize_by_nan": lambda g, x: g.resize(x, np.nan),
    "resize_of_an_unknown_mode": lambda g, x: g.resize(x, 1, mode="lanczos"),
    "shuffle_that_does_not_divide": lambda g, x: g.shuffle(x, 3),
    "unshuffle_that_does_not_divide": lambda g, x: g.op("SpaceToDepth", x, blocksize=4),
    "reshape_to_another_count": lambda g, x: g.op("Reshape", x, [1, 8, 5, 7]),
    "transpose_with_one_axis_twice": lambda g, x: g.op("Transpose", x, perm=[0, 1, 2, 2]),
}
WRONG_NUMBERS = {
    "gather_past_the_end": lambda g, x: g.op("Gather", g.op("Shape", x), [4, 0, 1, 2]),
    "division_by_zero": lambda g, x: g.op("Div", g.op("Shape", x), 0),
    "remainder_of_zero": lambda g, x: g.op("Mod", g.op("Shape", x), 0),
    "huge_constant": lambda g, x: g.op("ConstantOfShape", [2**17, 2**17]),
    "huge_broadcast": lambda g, x: g.op("Add", np.ones((2**16, 1), int), np.ones((1, 2**16), int)),
}


@pytest.mark.parametrize("name", WRONG_NODES | WRONG_NUMBERS)
def test_wrong_node_is_named(path, name):
    def build(g, x):
        y = (WRONG_NODES | WRONG_NUMBERS)[name](g, x)
        g.nodes[-1].name = "culprit"
        return to_rgb(g, y if name in WRONG_NODES else g.op("Reshape", x, y))

    refused(path, "culprit", model=unchecked(build))


WRONG_RESULTS = {
    "eight_channels": lambda g, x: x,
    "luma_from_rgb": lambda g, x: g.op("Conv", x, ones(1, 8, 1, 1)),
    "five_times": lambda g, x: g.repeat(to_rgb(g, x), 5),
    "one_and_a_half_times": lambda g, x: g.repeat(to_rgb(g, x), 1.5),
    "half": lambda g, x: g.repeat(to_rgb(g, x), 0.5),
    "two_scales": lambda g, x: g.repeat(to_rgb(g, x), (2, 3)),
    "lost_border": lambda g, x: g.op("Conv", x, ones(3, 8, 3, 3)),
    "constant": lambda g, x: g.op("Identity", ones(1, 3, 18, 24)),
}


@pytest.mark.parametrize("name", WRONG_RESULTS)
def test_result_that_is_no_picture_at_a_whole_scale(path, name):
    refused(path, "output|result", model=unchecked(WRONG_RESULTS[name]))


def repeated(count, step):
    def build(g, x):
        for _ in range(count):
            x = step(g, x)
        return to_rgb(g, x)

    return unchecked(build)


def test_file_past_the_limit(path):
    with path.open("wb") as file:
        file.truncate(3 << 30)
    refused(path, "64 MiB")


def test_too_many_nodes(model, path):
    graph = onnx.ModelProto(graph=onnx.GraphProto(node=[onnx.NodeProto()])).SerializeToString()
    # Messages that follow one another are merged.
    path.write_bytes(model.SerializeToString() + graph * 10_000_000)
    refused(path, "limit")


def test_too_many_layers(path):
    weights = ones(8, 8, 1, 1)
    refused(path, "1024", model=repeated(1100, lambda g, x: g.op("Relu", g.op("Conv", x, weights))))


def test_small_file_that_uses_its_weights_again_and_again(path):
    def build(g, x):
        x, weights = g.op("Conv", x, ones(512, 8, 1, 1)), g.constant(ones(512, 512, 3, 3))
        for _ in range(500):
            x = g.op("Relu", g.op("Conv", x, weights, pads=[1] * 4))
        return g.op("Conv", x, ones(3, 512, 1, 1))

    refused(path, "256 MiB", model=unchecked(build))


def test_constant_that_doubles_again_and_again(path):
    def build(g, x):
        shape = g.op("Shape", x)
        for _ in range(40):
            shape = g.concat(shape, shape, axis=0)
        return to_rgb(g, g.op("Reshape", x, g.op("Slice", shape, [0], [4])))

    refused(path, "Concat", model=unchecked(build))


def test_graphs_nested_deeply(model, path):
    def field(number, content):
        length, digits = len(content), []
        while length > 127:
            length, digits = length >> 7, [*digits, length & 127 | 128]
        return bytes([number << 3 | 2, *digits, length]) + content

    graph = b""
    for _ in range(10000):
        attribute = field(onnx.AttributeProto.G_FIELD_NUMBER, graph)
        graph = field(onnx.GraphProto.NODE_FIELD_NUMBER, field(onnx.NodeProto.ATTRIBUTE_FIELD_NUMBER, attribute))
    path.write_bytes(model.SerializeToString() + field(onnx.ModelProto.GRAPH_FIELD_NUMBER, graph))
    refused(path)


# ONNX allows these, and they are not what a convolutional network does. A wrong picture is the only wrong answer.
UNUSUAL = {
    "constant_for_each_column": lambda g, x: g.op("Add", x, np.linspace(-1, 1, 8)),
    "slope_for_each_column": lambda g, x: g.op("PRelu", x, np.linspace(-1, 1, 8)),
    "constant_for_each_pixel": lambda g, x: g.op("Add", x, g.random.normal(size=(1, 1, 8, 8))),
    "one_row_broadcast": lambda g, x: g.op("Add", x, g.op("Slice", x, [0], [1], [2])),
    "rows_for_columns": lambda g, x: g.op("Transpose", x, perm=[0, 1, 3, 2]),
    "channels_for_columns": lambda g, x: g.op("Transpose", x, perm=[0, 3, 2, 1]),
    "reshape_across_rows": lambda g, x: g.op("Reshape", x, [1, 8, 16, 4]),
    "channels_stacked_as_rows": lambda g, x: g.op("Reshape", x, [1, 4, 16, 8]),
    "side_by_side": lambda g, x: g.concat(x, g.op("Relu", x), axis=3),
    "resized_channels": lambda g, x: g.op("Resize", x, None, [1.0, 2.0, 1.0, 1.0]),
    "reflected_channels": lambda g, x: g.op("Pad", x, [0, 2, 0, 0, 0, 1, 0, 0], mode="reflect"),
    "gathered_channels": lambda g, x: g.op("Gather", x, [5, 0, 2], axis=1),
    "cast_to_integers": lambda g, x: g.op("Cast", g.op("Cast", x, to=TensorProto.INT32), to=TensorProto.FLOAT),
    "crop_and_resize": lambda g, x: g.op(
        "Resize", x, [0, 0, 0.2, 0.1, 1, 1, 0.9, 0.7], None, [1, 8, 8, 8],
        mode="linear", coordinate_transformation_mode="tf_crop_and_resize",
    ),
    "aspect_kept": lambda g, x: g.op(
        "Resize", x, None, None, [16, 24], axes=[2, 3], mode="linear", keep_aspect_ratio_policy="not_larger"
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", UNUSUAL)
def test_right_or_refused(path, name):
    job = Case(lambda g: g.finish(UNUSUAL[name](g, g.conv(g.picture, 8))), size=(8, 8), opset=18).job(path)
    try:
        got = run(job)
    except Failure as failure:
        assert_refusal(failure, r"[A-Z][A-Za-z]+_\d")
    else:
        assert_close(got, expected(path, job.frames))


def test_size_that_the_graph_does_not_allow(path):
    model = Case(lambda g: g.op("Add", g.picture, pictures(3, SIZE)), fixed=True).model()
    refused(path, "40x30", "Add_0", model=model, size=(40, 30))


@on_both_kernels
def test_nan_and_overflow_give_black_or_white(tmp_path, kernels):
    """Each model divides by zero or overflows on the black left half, and gives the right half back."""

    def inverse_twice(g):
        return g.op("Div", 1.0, g.op("Div", 1.0, g.picture))

    def through_a_layer(g, x):
        return g.op("Conv", x, np.eye(3).reshape(3, 3, 1, 1))

    def plus(g, sign):
        spike = g.op("Mul", g.op("Relu", g.op("Sub", 0.1, g.picture)), 60000.0)
        return g.op("Add", g.picture, g.op("Conv", spike, np.full((3, 3, 1, 1), sign * 60000.0)))

    builds = [
        (lambda g: through_a_layer(g, g.op("Div", g.op("Mul", g.picture, g.picture), g.picture)), 0),
        (inverse_twice, 0),
        (lambda g: plus(g, 1), 1),
        (lambda g: plus(g, -1), 0),
    ]
    frames = 0.25 + 0.5 * pictures(3, SIZE)
    frames[..., :12] = 0
    jobs = []
    for i, (build, _) in enumerate(builds):
        jobs.append(Job(Case(build).job(tmp_path / f"{i}.onnx").model, frames, KERNELS[kernels]))
    for got, (_, left) in zip(run_together(jobs)[0], builds):
        np.testing.assert_array_equal(got[..., :12], left)
        assert_close(got[..., 12:], frames[..., 12:])
