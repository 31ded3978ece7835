"""Random graphs against ONNX Runtime."""

import pytest
from cases import Table, on_both_kernels
from random_graphs import SEEDS, random_case

CASES = Table({f"seed_{seed}": random_case(seed) for seed in SEEDS})


@pytest.mark.parametrize("name", CASES)
@on_both_kernels
def test_random_graph(name, kernels):
    CASES.check(name, kernels)
