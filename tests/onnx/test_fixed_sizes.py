"""An export with its size in its constants gives, at another size, what the dynamic export gives."""

from functools import partial

import families
import onnx
import pytest
from cases import assert_close
from command import Job, run
from graphs import Graph, pictures
from reference import expected


def scaled_to_sizes(g):
    sides = g.op("Mul", g.op("Shape", g.picture), [1, 1, 3, 3])
    detail = g.shuffle(g.colours(g.picture, 3, mean=0, reach=0.2), 3)
    return g.op("Add", detail, g.resize(g.picture, sizes=sides, mode="linear"))


def shuffled_by_reshaping(g):
    sides = g.op("Shape", g.picture, start=2)
    x = g.op("Reshape", g.colours(g.picture, 4), g.concat([1, 3, 4, 4], sides, axis=0))
    x = g.op("Transpose", x, perm=[0, 1, 4, 2, 5, 3])
    return g.op("Reshape", x, g.concat([1, 3], g.op("Mul", sides, 4), axis=0))


def padded_and_cropped(g):
    x = g.conv(g.op("Pad", g.picture, [0, 0, 3, 3, 0, 0, 3, 3], mode="reflect"), 16)
    ends = g.op("Mul", g.op("Add", g.op("Shape", g.picture, start=2), 3), 2)
    return g.op("Slice", g.shuffle(g.colours(x, 2), 2), [6, 6], ends, [2, 3])


def down_twice_and_up(g):
    full = g.conv(g.picture, 16)
    half = g.conv(full, 16, strides=[2, 2])
    quarter = g.conv(half, 16, strides=[2, 2])
    half = g.op("Add", g.resize_like(quarter, half), half)
    return g.colours(g.op("Add", g.resize_like(half, full), full))


BUILDS = {build.__name__: build for build in [scaled_to_sizes, shuffled_by_reshaping, padded_and_cropped]}
BUILDS["down_twice_and_up"] = down_twice_and_up
BUILDS["attention"] = lambda g: g.colours(families.spatial_attention(g, g.conv(g.picture, 16), True))
BUILDS["unshuffled_by_script"] = partial(families.span_unshuffled, dynamo=False)
BUILDS["unshuffled_by_dynamo"] = partial(families.span_unshuffled, dynamo=True)


# A square whose side is also a number of channels leaves the most doubt about what a constant means.
@pytest.mark.parametrize("exported, used", [((16, 16), (34, 18)), ((32, 24), (18, 26))], ids=["square", "larger"])
@pytest.mark.parametrize("name", BUILDS)
def test_fixed_export(tmp_path, name, exported, used):
    graph = Graph(size=exported, opset=18)
    output = BUILDS[name](graph)
    onnx.save(graph.model(output), tmp_path / "dynamic.onnx")
    graph.fold_shapes()
    onnx.save(graph.model(output, fixed=True), tmp_path / "fixed.onnx")
    frames = pictures(3, used)
    assert_close(run(Job(tmp_path / "fixed.onnx", frames)), expected(tmp_path / "dynamic.onnx", frames))
