"""Each family against ONNX Runtime: both exporters, every opset, both precisions, and sizes other than the export's."""

import itertools
from functools import partial

import families
import pytest
from cases import Case, Table, on_both_kernels

CASES = Table()


def add(name, family, dynamo=False, shape=None, **settings):
    settings.setdefault("opset", 18 if dynamo else 17)
    settings.setdefault("channels", families.FAMILIES[family])
    save = families.save_as_dynamo if dynamo else families.save_as_script
    build = partial(family, dynamo=dynamo, **shape or {})
    CASES[f"{family.__name__}_{name}"] = Case(build, size=(20, 18), save=save, **settings)


OPSETS = {"script": itertools.cycle(range(11, 21)), "dynamo": itertools.cycle(range(18, 24))}
for family, exporter, half in itertools.product(families.FAMILIES, OPSETS, [False, True]):
    opset = next(OPSETS[exporter])
    # The halves are exported at a fixed size. Neither runs at the size that it was made at.
    name = f"{exporter}_opset_{opset}_{'fp16_fixed' if half else 'fp32'}"
    add(name, family, exporter == "dynamo", opset=opset, half=half, fixed=half, run_size=(23, 15) if half else (16, 17))

for scale in [1, 3, 4]:
    add(f"{scale}x", families.compact, shape={"scale": scale, "layers": 1})
for scale in [3, 4]:
    add(f"{scale}x", families.fsrcnn, shape={"scale": scale}, run_size=(15, 10))
add("rgb", families.fsrcnn, channels=3, run_size=(15, 10))
add("rgb", families.dncnn, channels=3)
add("64_wide", families.compact, shape={"width": 64})
add("16_layers", families.compact, shape={"width": 16, "layers": 16})
add("32_wide", families.artcnn, shape={"width": 32})
add("48_wide", families.span, shape={"width": 48, "scale": 2}, run_size=(15, 10))
add("smallest", families.rlfn, run_size=(15, 15))
for family in [families.compact, families.artcnn]:
    add("three_frames", family, frames=3)
    for width, height in [(1, 1), (2, 3), (1, 70), (261, 1), (131, 11)]:
        add(f"at_{width}x{height}", family, run_size=(width, height))


@pytest.mark.parametrize("name", CASES)
@on_both_kernels
def test_family(name, kernels):
    CASES.check(name, kernels)
