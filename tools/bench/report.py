#!/usr/bin/env python3
"""Writes benchmark.md and performance.svg from saved output of cuvf-bench.

A file may hold several runs of one size, one after another. Of a case that ran twice, the later figures count.
"""

import argparse
import re
import sys
from dataclasses import dataclass, field
from pathlib import Path

MAIN_SIZE = "3840x2160"
SIZES = {"1920x1080": "1080p", MAIN_SIZE: "4K", "7680x4320": "8K"}
# By the file in cases/, in the order of the page. Any other file comes last, under its own name.
TITLES = {
    "convert": "Scaling and conversion",
    "colour": "Tone mapping and colour",
    "grade": "Grading",
    "fusion": "Fused chains",
    "geometry": "Geometry",
    "warp": "Warps",
    "compose": "Compositing",
    "overlay": "Compositing",
    "keys": "Keys and masks",
    "formula": "Blends and expressions",
    "draw": "Drawing and text",
    "drawtext": "Drawing and text",
    "subtitles": "Drawing and text",
    "ass": "Drawing and text",
    "detail": "Detail",
    "fields": "Interlaced video",
    "motion": "Interpolation and stabilisation",
    "steady": "Interpolation and stabilisation",
    "gather": "Choosing and gathering frames",
    "palette": "GIF",
    "measure": "Measurements",
    "vmaf": "VMAF",
    "user": "Your own kernel",
    "tensor": "Tensors",
    "tensor_to_frame": "Tensors",
    "transfer": "Uploads and downloads",
}
PEERS = {"cuda": "CUDA", "vulkan": "Vulkan", "npp": "NPP"}
TARGETS = {
    "floor": "{} floors",
    "microseconds": "{} µs",
    "host": "{} µs on the host",
    "growth": "{} times the row above",
    "twin": "a lead of {} on the CPU",
    "peer": "a lead of {}",
}
CHARTED = (
    "hflip,eq,transpose,scale-bicubic,scale-lanczos,p010-to-nv12,kernel-sepia,unsharp,nv12-to-rgb0,scale-tonemap,"
    "deband,fused-chain,gblur,tonemap,lut3d,dolby-peak,yadif,bwdif"
)

ROW = re.compile(r"(\S+)((?: +(?:-|-?[\d.]+|inf)(?= |$)){9})(.*)")
JOB = re.compile(r"([a-z-]+):? (.*\.)((?:  .*)?)")
JOBS = ("overlap", "nvdec", "first-frame")
LEAD = re.compile(r"  ((?:\S+ )*?\S+) ([\d.]+)x\b")
VERDICT = re.compile(r"  (\S+) ([<>]=) (\S+): (met|MISSED)")


@dataclass
class Row:
    """The figures are as printed, and empty where the benchmark has none."""

    title: str
    time: str
    floor: str
    floors: str
    host: str
    cpu_time: str
    notes: str

    @property
    def fixed_size(self) -> str:
        found = re.search(r"  always (\d+x\d+)", self.notes)
        return found[1] if found else ""


@dataclass
class Run:
    facts: dict[str, str] = field(default_factory=dict)
    rows: dict[str, Row] = field(default_factory=dict)
    jobs: dict[str, str] = field(default_factory=dict)


def read_run(path: Path) -> Run:
    run = Run()
    title = "Other cases"
    for line in path.read_text(errors="replace").splitlines():
        key, _, value = line.partition(": ")
        if key in ("device 0", "input", "FFmpeg libraries", "driver", "kernels"):
            value = value if key == "kernels" else value.split(",")[0]
            if run.facts.setdefault(key, value) != value:
                sys.exit(f"{path} mixes runs on {run.facts[key]} and {value}. Give each a file of its own.")
        elif key == "family":
            title = TITLES.get(value, value.replace("_", " ").capitalize())
        elif row := ROW.fullmatch(line):
            figures = ["" if figure == "-" else figure for figure in row[2].split()]
            run.rows[row[1]] = Row(title, figures[0], figures[1], figures[2], figures[3], figures[8], row[3])
        elif line.startswith(JOBS) and (job := JOB.fullmatch(line)):
            run.jobs[job[1]] = job[2] + (f" Target: {targets(job[3])}." if targets(job[3]) else "")
    if len(run.facts) < 5 or not run.rows:
        sys.exit(f"{path} is not the whole output of cuvf-bench.")
    return run


def targets(notes: str) -> str:
    texts = []
    for kind, relation, limit, verdict in VERDICT.findall(notes):
        limit = f"{round(float(limit), 2):g}"
        text = TARGETS.get(kind, f"{kind} {'≤' if relation == '<=' else '≥'} {{}}").format(limit)
        texts.append(text if verdict == "met" else f"**{text}**")
    return "; ".join(texts)


def lead(row: Row) -> str:
    """On the closest peer on the GPU, or else on the stock CPU filter."""
    leads = [(float(times), PEERS.get(peer, peer)) for peer, times in LEAD.findall(row.notes)]
    if not leads and row.cpu_time and row.time:
        leads = [(float(row.cpu_time) / float(row.time), "CPU")]
    if not leads:
        return ""
    times, peer = min(leads)
    return f"{times:.{0 if times >= 100 else 1}f} {peer}"


def table(heads: list[str], lines: list[list[str]]) -> list[str]:
    return ["", f"| {' | '.join(heads)} |", "|---" * len(heads) + "|", *(f"| {' | '.join(line)} |" for line in lines)]


def cells(name: str, row: Row, runs: dict[str, Run]) -> list[str]:
    times = []
    for column, run in runs.items():
        repeats_4k = row.fixed_size and column in ("1080p", "8K")
        times.append("" if repeats_4k or name not in run.rows else run.rows[name].time or "**failed**")
    label = f"`{name}`" + (f" at {row.fixed_size}" if row.fixed_size else "")
    return [label, *times, row.floors, row.host, targets(row.notes), lead(row)]


def page(runs: dict[str, Run]) -> str:
    main = runs["4K"]
    verdicts = [verdict[3] for row in main.rows.values() for verdict in VERDICT.findall(row.notes)]
    lines = [
        "# Benchmark",
        "",
        "`tools/bench/report.py` writes this page. [Performance](performance.md) has the method, and",
        "`cuvf-bench --list` each case's graph.",
    ]
    facts = ("device 0", "driver", "FFmpeg libraries")
    sources = [
        [column, *(run.facts[key] for key in facts), "PTX" if column == "PTX" else run.facts["kernels"]]
        for column, run in runs.items()
    ]
    lines += table(["Column", "Card", "Driver", "FFmpeg", "Kernels"], sources)
    lines += [
        "",
        "Times are in microseconds for each input frame. The columns from Floors on are for 4K, or for the size that a",
        "case names. A *floor* is the time of a plain copy of the same bytes. The *lead* is on the closest peer, or",
        "else on the stock CPU filter.",
        f"A target in bold is missed. The tables meet {verdicts.count('met')} of {len(verdicts)}.",
    ]
    heads = ["Case", *runs, "Floors", "Host", "Target", "Lead"]
    for title in dict.fromkeys([*TITLES.values(), *(row.title for row in main.rows.values())]):
        family = [cells(name, row, runs) for name, row in main.rows.items() if row.title == title]
        if family:
            lines += ["", f"## {title}", *table(heads, family)]
    if main.jobs:
        lines += ["", "## Whole jobs", *table(["Case", "Result"], [[f"`{job}`", main.jobs[job]] for job in main.jobs])]
    return "\n".join(lines) + "\n"


def chart(run: Run, names: list[str]) -> str:
    """Bars from the shortest to the longest, with each floor in front."""
    absent = [name for name in names if name not in run.rows or not (run.rows[name].time and run.rows[name].floor)]
    if absent:
        sys.exit(f"The 4K run has no time for {', '.join(absent)}. Choose the chart's cases with --chart.")
    names = sorted(names, key=lambda name: float(run.rows[name].time))
    scale = 510 / max(float(figure) for name in names for figure in (run.rows[name].time, run.rows[name].floor))
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="720" height="{58 + 22 * len(names)}" '
        'font-family="sans-serif" font-size="13">',
        '<rect width="100%" height="100%" fill="white"/>',
        f'<text x="150" y="20">Microseconds for a 4K frame, on an {run.facts["device 0"]}.</text>',
        '<text x="150" y="38">The dark part is a plain copy of the same bytes.</text>',
    ]
    for index, name in enumerate(names):
        row = run.rows[name]
        top, width = 50 + 22 * index, scale * float(row.time)
        lines.append(
            f'<text x="142" y="{top + 13}" text-anchor="end">{name}</text>'
            f'<rect x="150" y="{top}" width="{width:.0f}" height="16" fill="#8fbce6"/>'
            f'<rect x="150" y="{top}" width="{min(width, scale * float(row.floor)):.0f}" height="16" fill="#24507a"/>'
            f'<text x="{156 + width:.0f}" y="{top + 13}">{row.time}</text>'
        )
    return "\n".join([*lines, "</svg>"]) + "\n"


def read_runs(paths: list[Path], ptx: Path | None) -> dict[str, Run]:
    """By their columns' names, in the page's order."""
    by_size = {run.facts["input"]: run for run in map(read_run, paths)}
    if MAIN_SIZE not in by_size or len(by_size) < len(paths) or not by_size.keys() <= SIZES.keys():
        sys.exit(f"Give one file for {MAIN_SIZE}, and at most one each for 1920x1080 and 7680x4320.")
    runs = {column: by_size[size] for size, column in SIZES.items() if size in by_size}
    if ptx:
        runs["PTX"] = read_run(ptx)
        if runs["PTX"].facts["input"] != MAIN_SIZE:
            sys.exit(f"{ptx} is not a run at {MAIN_SIZE}.")
    return runs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", type=Path, nargs="+", metavar="FILE", help="the run at 4K, and any at 1080p and 8K")
    parser.add_argument("--ptx", type=Path, metavar="FILE", help="a run at 4K without cubins")
    parser.add_argument("--chart", default=CHARTED, metavar="CASE,...", help="the cases to draw")
    parser.add_argument("--folder", type=Path, default=Path(__file__).resolve().parents[2] / "docs", help="(docs)")
    arguments = parser.parse_args()
    try:
        runs = read_runs(arguments.runs, arguments.ptx)
        files = {"benchmark.md": page(runs), "performance.svg": chart(runs["4K"], arguments.chart.split(","))}
        for name, text in files.items():
            (arguments.folder / name).write_text(text, encoding="utf-8")
    except OSError as error:
        sys.exit(f"{error.filename}: {error.strerror}.")


if __name__ == "__main__":
    main()
