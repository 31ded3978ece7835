"""Runs libvmaf, which PyAV's wheel carries, and compares JSON logs.

usage: libvmaf.py run DISTORTED REFERENCE OPTIONS
       libvmaf.py compare OURS THEIRS [PATTERN=]TOLERANCE...

`compare` prints the largest difference for each key. The first tolerance whose shell pattern fits the key counts.
With LIBVMAF_PLAIN_C=1, libvmaf uses no SIMD code, which differs from its C on narrow pictures.
"""

import contextlib
import ctypes
import fnmatch
import gc
import json
import os
import sys
from fractions import Fraction


def drain(sink):
    with contextlib.suppress(BlockingIOError, EOFError):
        while True:
            sink.pull()


def switch_simd_off():
    """For a filter that is made, and has had no frame yet."""
    with open("/proc/self/maps") as maps:
        library = next(line.split(maxsplit=5)[5].strip() for line in maps if "/libvmaf-" in line)
    ctypes.CDLL(library).vmaf_set_cpu_flags_mask(0)


def score(distorted, reference, options):
    import av

    av.logging.set_level(av.logging.ERROR)
    graph = av.filter.Graph()
    files = [av.open(path) for path in (distorted, reference)]
    scorer = graph.add("libvmaf", options)
    sources = [graph.add_buffer(template=file.streams.video[0], time_base=Fraction(1, 25)) for file in files]
    for pad, source in enumerate(sources):
        source.link_to(scorer, 0, pad)
    sink = graph.add("buffersink")
    scorer.link_to(sink)
    graph.configure()
    if os.environ.get("LIBVMAF_PLAIN_C"):
        switch_simd_off()
    for number, pair in enumerate(zip(*(file.decode(video=0) for file in files))):
        for source, frame in zip(sources, pair):
            frame.pts, frame.time_base = number, Fraction(1, 25)
            source.push(frame)
        drain(sink)
    for source in sources:
        source.push(None)
    drain(sink)


def run(*arguments):
    score(*arguments)
    # The log is written as the graph is freed.
    gc.collect()


def numbers(path):
    """Maps each key to its values, by where they are in the log."""
    with open(path) as file:
        log = json.load(file)
    found = {key: {"total": value} for key, value in log["aggregate_metrics"].items()}
    for frame in log["frames"]:
        for key, value in frame["metrics"].items():
            found.setdefault(key, {})[f"frame {frame['frameNum']}"] = value
    for key, pooled in log["pooled_metrics"].items():
        found.setdefault(key, {}).update(pooled)
    return found


def distance(a, b):
    return abs(a - b) if a is not None and b is not None else 0 if a is b else float("inf")


def compare(our_path, their_path, *tolerances):
    ours, theirs = numbers(our_path), numbers(their_path)
    if not theirs or ours.keys() != theirs.keys():
        sys.exit(f"only ours has {sorted(ours.keys() - theirs.keys())}, only theirs {sorted(theirs.keys() - ours.keys())}")
    rules = [text.rpartition("=") for text in tolerances]
    failed = False
    for key, expected in theirs.items():
        if ours[key].keys() != expected.keys():
            sys.exit(f"{key} is given for {list(ours[key])}, not {list(expected)}")
        allowed = next(float(limit) for pattern, _, limit in rules if fnmatch.fnmatch(key, pattern or "*"))
        worst, place = max((distance(ours[key][place], value), place) for place, value in expected.items())
        verdict = f", more than {allowed:g}" if worst > allowed else ""
        print(f"{key}: {worst:.6f} at {place} ({ours[key][place]} for {expected[place]}){verdict}")
        failed |= worst > allowed
    sys.exit(failed)


if __name__ == "__main__":
    {"run": run, "compare": compare}[sys.argv[1]](*sys.argv[2:])
