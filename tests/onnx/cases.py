"""Tables of models, which run in batches, and what is asked of a result."""

import re
import tempfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnx
import pytest
from command import KERNELS, Failure, Job, run_each
from graphs import Graph, pictures
from reference import LEAST_DECIBELS, decibels, expected

BATCH = 32
# A mean over the picture would hide a few wrong samples at an edge.
LARGEST_ERROR = 4 / 255

on_both_kernels = pytest.mark.parametrize("kernels", KERNELS)


@dataclass
class Case:
    build: Callable  # takes a Graph, and returns its output
    channels: int = 3
    size: tuple = (24, 18)
    opset: int = 17
    half: bool = False
    fixed: bool = False
    run_size: tuple | None = None
    frames: int = 1
    save: Callable = onnx.save

    def model(self, seed=0):
        graph = Graph(self.channels, self.size, self.opset, seed)
        return graph.model(self.build(graph), self.half, self.fixed)

    def job(self, path, seed=0):
        self.save(self.model(seed), path)
        return Job(path, pictures(self.channels, self.run_size or self.size, seed, self.frames))


def assert_close(got, wanted):
    assert got.shape == wanted.shape
    if min(wanted.shape[2:]) > 6:
        assert wanted.clip(0, 1).std(axis=(2, 3)).mean() > 0.05, "the model is too flat to prove anything"
        assert np.mean((wanted <= 0) | (wanted >= 1)) < 0.1, "the model clips too much to prove anything"
    closeness = decibels(got, wanted)
    assert closeness >= LEAST_DECIBELS
    largest_error = abs(got - wanted.clip(0, 1)).max()
    assert largest_error <= LARGEST_ERROR


def assert_refusal(failure, *words):
    """No crash, and one line from the filter, which has these words."""
    assert failure.status > 0 and failure.status != 255, failure.log
    assert "cuvf emulator:" not in failure.log and "Sanitizer" not in failure.log
    ours = failure.filter_lines()
    assert len(ours) == 1, failure.log
    for word in words:
        assert re.search(word, ours[0]), ours[0]


class Table(dict):
    """Cases by name. Asking for one result runs the whole batch that it is in."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self._folder = tempfile.TemporaryDirectory(prefix="cuvf-onnx-")
        self._jobs, self._expected, self._outcomes = {}, {}, {}

    def __setitem__(self, name, case):
        assert name not in self
        super().__setitem__(name, case)

    def case(self, **settings):
        """A decorator for a function that builds a graph."""
        return lambda build: self.__setitem__(build.__name__, Case(build, **settings))

    def job(self, name):
        if name not in self._jobs:
            folder = Path(self._folder.name, name)
            folder.mkdir(exist_ok=True)
            self._jobs[name] = self[name].job(folder / "model.onnx", zlib.crc32(name.encode()))
        return self._jobs[name]

    def expected(self, name):
        if name not in self._expected:
            self._expected[name] = expected(self.job(name).model, self.job(name).frames)
        return self._expected[name]

    def result(self, name, options):
        if (name, options) not in self._outcomes:
            first = list(self).index(name) // BATCH * BATCH
            names = list(self)[first : first + BATCH]
            outcomes = run_each([Job(job.model, job.frames, options) for job in map(self.job, names)])
            self._outcomes.update({(each, options): outcome for each, outcome in zip(names, outcomes)})
        outcome = self._outcomes[name, options]
        if isinstance(outcome, Failure):
            pytest.fail(str(outcome), pytrace=False)
        return outcome

    def check(self, name, kernels):
        assert_close(self.result(name, KERNELS[kernels]), self.expected(name))
