"""Tiles give the very samples of a whole run."""

import re
from functools import partial

import families
import numpy as np
import pytest
from cases import Case, Table, assert_close, assert_refusal, on_both_kernels
from command import KERNELS, Failure, Job, launcher, run, run_together
from graphs import TO_THE_END
from random_graphs import SEEDS, network

SIZE = (50, 38)
CASES = Table()


def add(name, build, channels=3, size=SIZE):
    CASES[name] = Case(build, channels, run_size=size)


def middle(name, build):
    add(name, lambda g: g.colours(g.resize_like(build(g, g.conv(g.picture, 4)), g.picture)))


add("compact", partial(families.compact, dynamo=True, width=8, layers=4))
add("artcnn", partial(families.artcnn, dynamo=True, width=8), 1)
add("span", partial(families.span, dynamo=True, width=4, scale=2))
add("span_unshuffled", partial(families.span_unshuffled, dynamo=False), size=(45, 27))
add("attention", lambda g: g.colours(families.spatial_attention(g, g.conv(g.picture, 4), False)))
add("cubic_half", lambda g: g.resize(g.shuffle(g.colours(g.picture, 2), 2), 0.5, mode="cubic"))
middle("wide_and_uneven", lambda g, x: g.conv(g.conv(x, 4, (9, 2), pads=[8, 0, 0, 1]), 4, dilations=[1, 4]))
middle("strided", lambda g, x: g.conv(x, 4, 5, strides=[3, 2]))
middle("transposed", lambda g, x: g.conv_transpose(g.conv(x, 4, strides=[3, 3]), 4, 9, strides=[3, 3], pads=[4] * 4))
middle("reflected", lambda g, x: g.op("Pad", x, [0, 0, 5, 7, 0, 0, 6, 3], mode="reflect"))
middle("mirrored", lambda g, x: g.op("Slice", x, [-1], [-TO_THE_END], [3], [-1]))
for seed in SEEDS[::12]:
    CASES[f"seed_{seed}"] = Case(network, size=(36, 28))


@pytest.mark.parametrize("name", CASES)
@on_both_kernels
def test_least_scratch_gives_the_same_samples(name, kernels):
    job, options = CASES.job(name), KERNELS[kernels]
    with pytest.raises(Failure) as caught:
        run(Job(job.model, job.frames, f"{options}:scratch=1"))
    assert_refusal(caught.value, "at least scratch=")
    least = re.search(r"scratch=\w+", caught.value.log)[0]

    jobs = [Job(job.model, job.frames, options), Job(job.model, job.frames, f"{options}:{least}")]
    (whole, tiled), log = run_together(jobs, "verbose")
    if kernels == "plain" or "--emulate" in launcher():  # an older GPU has none
        assert ("on tensor cores" in log) == (kernels == "tensor")
    assert_close(whole, CASES.expected(name))
    np.testing.assert_array_equal(tiled, whole)
    untiled_runs = log.count(" 1x1 tiles")
    if untiled_runs == 2 and CASES[name].build is network:
        pytest.skip("this graph reaches too far for tiles of so small a picture")
    assert untiled_runs == 1
