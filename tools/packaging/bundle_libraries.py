#!/usr/bin/env python3
"""Copies libraries out of a conda environment, with all that they need from it and with their licences."""
import argparse
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

Package = dict[str, Any]

NOTICE = """The libraries in lib/cuvf/libraries are conda-forge's builds, stripped, and otherwise unchanged.
They are loaded at run time, and each may be replaced with a build of your own.
The recipe of each, which names its source and has any patches, is in the folder `recipe` beside its licence.

"""


def needed_by(library: Path) -> list[str]:
    listing = subprocess.run(["readelf", "-d", library], check=True, capture_output=True, text=True).stdout
    return re.findall(r"\(NEEDED\).*\[(.*)\]", listing)


def with_needs(folder: Path, names: list[str]) -> set[str]:
    """Leaves out what the environment lacks, which is the C library."""
    found: set[str] = set()
    waiting = list(names)
    while waiting:
        name = waiting.pop()
        if name not in found and (name in names or (folder / name).exists()):
            found.add(name)
            waiting += needed_by(folder / name)
    return found


def info_of(package: Package) -> Path:
    return Path(package["extracted_package_dir"]) / "info"


def copy_licence(package: Package, others: list[Package], folder: Path) -> None:
    """Of packages split from one source, such as libfreetype6 and freetype, only one may have it."""
    kin = [other for other in others if other["name"] in package["name"] and other["version"] == package["version"]]
    licences = [info_of(holder) / "licenses" for holder in [package, *kin] if (info_of(holder) / "licenses").is_dir()]
    if not licences:
        sys.exit(f"{package['name']} comes without its licence.")
    shutil.copytree(licences[0], folder / package["name"])
    shutil.copytree(info_of(package) / "recipe", folder / package["name"] / "recipe")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for folder in ("environment", "libraries", "licences"):
        parser.add_argument(folder, type=Path)
    parser.add_argument("names", nargs="+")
    arguments = parser.parse_args()

    names = with_needs(arguments.environment / "lib", arguments.names)
    arguments.libraries.mkdir()
    for name in names:
        shutil.copy(arguments.environment / "lib" / name, arguments.libraries)
    installed = [json.loads(path.read_bytes()) for path in sorted(arguments.environment.glob("conda-meta/*.json"))]
    files = {f"lib/{(arguments.environment / 'lib' / name).resolve().name}" for name in names}
    packages = [package for package in installed if files.intersection(package["files"])]
    for package in packages:
        copy_licence(package, installed, arguments.licences)
        # PCRE2's only points to the one among its documents.
        for document in filter(lambda file: Path(file).stem == "LICENCE", package["files"]):
            shutil.copy(arguments.environment / document, arguments.licences / package["name"])
    lines = [f"{package['name']} {package['version']}: {package['license']}\n" for package in packages]
    (arguments.licences / "README").write_text(NOTICE + "".join(lines))


if __name__ == "__main__":
    main()
