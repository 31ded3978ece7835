"""Random graphs against ONNX Runtime. CUVF_TEST_GRAPHS is how many, from CUVF_TEST_SEED on."""

import os

import pytest
from cases import Table, on_both_kernels
from random_graphs import random_case

FIRST = int(os.environ.get("CUVF_TEST_SEED", 0))
COUNT = int(os.environ.get("CUVF_TEST_GRAPHS", 32))
CASES = Table({f"seed_{seed}": random_case(seed) for seed in range(FIRST, FIRST + COUNT)})


@pytest.mark.parametrize("name", CASES)
@on_both_kernels
def test_random_graph(name, kernels):
    CASES.check(name, kernels)
