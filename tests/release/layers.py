"""Includes and calls point one way. Usage: layers.py SOURCE-FOLDER BUILD-FOLDER"""
import re
import subprocess
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

# A part may use those after it in a row. A file belongs to the longest name that starts its path.
COLLECTOR = ["gc/collector.h", "gc/support/", "gc/gc.h", "gc/base/"]
OFFER = "gc/verify/finding."  # what the verifier offers the lab
PROFILE = "gc/host/profile.h"
HEAP = ["gc/heap/", "gc/record/", "gc/verify/", OFFER, "gc/", "gc/host/", PROFILE, *COLLECTOR]
INTERPRETER = ["src/toplevel/", "src/vm/", "src/compile/", "src/syntax/", "src/runtime/"]
LAB = ["src/lab/common/", "src/common/", OFFER, PROFILE, *COLLECTOR]
ROWS = [
    HEAP,
    [*INTERPRETER, "src/common/", "gc/gc.h", "gc/base/"],
    ["src/sorts/", "src/common/", "gc/base/"],
    ["src/lab/", "src/lab/grade/", "src/lab/new/", "src/lab/check/", *LAB],
    ["src/lab/", "src/lab/compare/", *LAB],
    ["src/lab/", "src/lab/view/", "src/lab/check/", *LAB],
    ["src/lab/", "src/lab/heap/", *LAB],
]
# Functions that recurse over one tree may call each other across files.
RECURSIVE = "src/compile/", "src/syntax/"

Edge = tuple[str, str]


def part_of(path: str) -> str:
    return max((part for row in ROWS for part in row if path.startswith(part)), key=len)


def may_use(user: str, used: str) -> bool:
    return any(user in row and used in row[row.index(user) :] for row in ROWS)


def includes(source: Path) -> Iterator[Edge]:
    for file in [*source.glob("gc/**/*.[ch]"), *source.glob("src/**/*.[ch]")]:
        for name in re.findall(r'(?m)^#include "(.*\.[ch])"', file.read_text()):
            places = (folder / name for folder in (file.parent, source / "gc", source / "src"))
            header = next(place for place in places if place.exists()).resolve()
            yield str(file.relative_to(source)), str(header.relative_to(source))


def objects(source: Path, build: Path) -> Iterator[tuple[str, str]]:
    """Automake puts the name of a target, and a dash, before the name of some objects."""
    for file in [*source.glob("gc/**/*.c"), *source.glob("src/**/*.c")]:
        path = file.relative_to(source)
        names = f"{path.stem}.o", f"*-{path.stem}.o", f".libs/{path.stem}.o"
        if found := [built for name in names for built in (build / path.parent).glob(name)]:
            yield str(max(found, key=lambda built: built.stat().st_mtime)), str(path)


def calls(source: Path, build: Path) -> Iterator[Edge]:
    """Those within gc/ and within src/. A program reaches the heap through its headers alone."""
    sources = dict(objects(source, build))
    listing = subprocess.check_output(["nm", "-APg", *sources], text=True) if sources else ""
    symbols = re.findall(r"(?m)^(.*): (\S+) (\w)", listing)
    homes = {name: sources[built] for built, name, kind in symbols if kind != "U"}
    for built, name, kind in symbols:
        user, home = sources[built], homes.get(name)
        if kind == "U" and home and user.startswith("gc/") == home.startswith("gc/"):
            yield user, home


def faults(edges: list[Edge]) -> Iterator[str]:
    files: TopologicalSorter[str] = TopologicalSorter()
    for user, used in edges:
        if not may_use(part_of(user), part_of(used)):
            yield f"{user} may not use {used}"
        elif not user.startswith(RECURSIVE):
            files.add(used, user)
    try:
        files.prepare()
    except CycleError as error:
        yield "a ring: " + " -> ".join(error.args[1])


def main() -> None:
    source, build = (Path(argument).resolve() for argument in sys.argv[1:])
    edges = sorted({*includes(source), *calls(source, build)})
    print(f"{len(edges)} uses of one file by another")
    sys.exit("\n".join(faults(edges)) or None)


if __name__ == "__main__":
    main()
