"""The ways to store one model."""

import numpy as np
import onnx
import pytest
from cases import Case, Table
from families import compact
from onnx import TensorProto, helper, numpy_helper

CASES = Table()


def stored(half=False):
    def add(save):
        CASES[save.__name__] = Case(lambda g: compact(g, False, width=8, layers=1), half=half, save=save)

    return add


def as_lists_of_numbers(model, path):
    for tensor in model.graph.initializer:
        values = numpy_helper.to_array(tensor)
        tensor.CopyFrom(helper.make_tensor(tensor.name, tensor.data_type, values.shape, values.ravel()))
        assert not tensor.raw_data
    onnx.save(model, path)


stored()(as_lists_of_numbers)


@stored(half=True)
def halves_as_lists_of_numbers(model, path):
    as_lists_of_numbers(model, path)


@stored(half=True)
def halves_between_casts(model, path):
    graph = model.graph
    (picture,), (result,) = graph.input, graph.output
    graph.node.insert(0, helper.make_node("Cast", ["floats"], [picture.name], to=TensorProto.FLOAT16))
    graph.node.append(helper.make_node("Cast", [result.name], ["result"], to=TensorProto.FLOAT))
    picture.name, result.name = "floats", "result"
    picture.type.tensor_type.elem_type = result.type.tensor_type.elem_type = TensorProto.FLOAT
    onnx.save(model, path)


@stored()
def weights_listed_as_inputs(model, path):
    for tensor in model.graph.initializer:
        model.graph.input.insert(0, helper.make_tensor_value_info(tensor.name, tensor.data_type, tensor.dims))
    onnx.save(model, path)


@stored()
def unused_domains_and_descriptions(model, path):
    model.opset_import.insert(0, helper.make_opsetid("com.microsoft", 1))
    model.opset_import.append(helper.make_opsetid("ai.onnx.ml", 3))
    helper.set_model_props(model, {"author": "Zoë", "scale": "4"})
    for node in model.graph.node:
        node.doc_string = "a trace of the stack\n" * 100
        node.name = ""
    onnx.save(model, path)


def with_data_files(model, path, **settings):
    onnx.save(model, path, save_as_external_data=True, size_threshold=100, **settings)


@stored(half=True)
def one_data_file(model, path):
    with_data_files(model, path, location="weights für 2x.bin")


@stored()
def a_data_file_for_each_tensor(model, path):
    with_data_files(model, path, all_tensors_to_one_file=False)


@stored()
def a_data_file_in_a_subfolder(model, path):
    (path.parent / "weights").mkdir()
    with_data_files(model, path, location="weights/all")


@stored()
def data_at_an_odd_offset_with_no_length(model, path):
    tensor = max(model.graph.initializer, key=lambda each: np.prod(each.dims))
    (path.parent / "data").write_bytes(b"odd" + tensor.raw_data)
    onnx.external_data_helper.set_external_data(tensor, "data", offset=3)
    tensor.ClearField("raw_data")
    path.write_bytes(model.SerializeToString())


@pytest.mark.parametrize("name", CASES)
def test_storage(name):
    CASES.check(name, "tensor")
