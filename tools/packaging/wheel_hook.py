"""Puts cuvf's libraries into the wheel: those of the installation at CUVF_WHEEL_PREFIX, or else a new build."""

import os
import platform
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# For each libavfilter major that PyAV brings, the FFmpeg whose headers are used.
FFMPEG_VERSIONS = {11: "8.1", 12: "9.0"}
MESON_OPTIONS = ["--prefix=/", "--libdir=lib", "--buildtype=release", "--strip", "-Doptimization=2"]
MESON_OPTIONS += ["-Dtests=false", "-Dprograms=false"]


def run(*command: str | Path, **variables: str) -> None:
    subprocess.run(command, check=True, env=os.environ | variables)


def fetch_headers(version: str, folder: Path) -> Path:
    """PyAV's wheels have FFmpeg's libraries without them. Returns the folder for pkg-config."""
    packages = [f"ffmpeg={version}.*=gpl*", "ffnvcodec-headers=12"]
    run("micromamba", "create", "-qy", "-p", folder, "--override-channels", "-c", "conda-forge", "--no-deps", *packages)
    # No library is linked, so those that FFmpeg's own ask for are left out.
    for file in (folder / "lib/pkgconfig").glob("*.pc"):
        lines = file.read_text().splitlines(keepends=True)
        file.unlink()
        file.write_text("".join(line for line in lines if not line.startswith("Requires")))
    return folder / "lib/pkgconfig"


def build(source: Path, work: Path) -> Path:
    missing = [tool for tool in ("micromamba", "pkg-config", "cc", "c++") if not shutil.which(tool)]
    if missing:
        raise SystemExit(
            f"Building cuvf needs {', '.join(missing)}. The wheel in the project's releases needs nothing."
        )
    prefix = work / "prefix"
    # The parts share the kernels and the emulator, so only the last build makes those.
    for major, version in FFMPEG_VERSIONS.items():
        folder = work / f"build-{version}"
        options = MESON_OPTIONS + shlex.split(os.environ.get("CUVF_MESON_OPTIONS", ""))
        options += [] if major == max(FFMPEG_VERSIONS) else ["-Dkernels="]
        headers = fetch_headers(version, work / f"ffmpeg-{version}")
        run("meson", "setup", folder, source, *options, PKG_CONFIG_PATH=str(headers))
        run("meson", "install", "-C", folder, "--quiet", "--destdir", prefix)
    return prefix


class WheelHook(BuildHookInterface):  # type: ignore[type-arg]
    def dependencies(self) -> list[str]:
        return [] if os.environ.get("CUVF_WHEEL_PREFIX") else ["meson>=0.61", "ninja"]

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.work = tempfile.TemporaryDirectory()
        prefix = Path(os.environ.get("CUVF_WHEEL_PREFIX") or build(Path(self.root), Path(self.work.name)))
        private = prefix / "lib/cuvf"
        names = [*(f"libcuvf-avfilter-{major}.so" for major in FFMPEG_VERSIONS), "libcuvf-kernels.so"]
        names += ["emulator/libcuda.so.1", "emulator/nvenc/libnvidia-encode.so.1"]
        files = {private / name: f"cuvf/lib/{name}" for name in names}
        bundled = {private / "libraries": "cuvf/lib/libraries", prefix / "share/doc/cuvf/licences": "cuvf/licences"}
        files |= {path: name for path, name in bundled.items() if path.exists()}
        build_data["force_include"].update({str(path): name for path, name in files.items()})
        build_data["pure_python"] = False
        build_data["tag"] = f"py3-none-{os.environ.get('CUVF_WHEEL_PLATFORM', f'linux_{platform.machine()}')}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.work.cleanup()
