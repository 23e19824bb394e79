"""Measures again all that analysis.md shows, and rewrites its tables, its data and its pictures.

`make analysis` runs this, with the programs on PATH and the benchmark harness on PYTHONPATH.
"""
import csv
import os
import re
import shutil
import subprocess
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from statistics import linear_regression
from tempfile import TemporaryDirectory

from bench import write_into_manual
from race import output_of, print_table

HERE = Path(__file__).resolve().parent
SORTS = {"merge-sort.scm": "mergetest 20000 20", "insertion-sort.scm": "inserttest 3000 8"}
PROGRAMS = [*SORTS, "constant.scm", "queue.scm", "spike.scm", "holes.scm"]
TIMED = ["merge-sort.scm", "constant.scm", "queue.scm", "holes.scm"]
CLASSIC_SWEEP = "--runs=1 --gc=copy,ms,compact --sweep"
CHARTS = {
    "work.svg": "readme/work-1.svg",
    "programs.svg": "sweep/work-1.svg",
    "short.svg": "sweep/work-7.svg",
    "time.svg": "times/time-1.svg",
}

Rows = list[dict[str, str]]


def run(command: str, *arguments: str | Path) -> None:
    subprocess.run([*command.split(), *arguments], stdout=subprocess.DEVNULL, check=True)


def measure(name: str, options: str, programs: Sequence[str]) -> Rows:
    """Leaves a report in the folder NAME, and NAME.csv beside this file."""
    data = HERE / f"{name}.csv"
    run(f"uscheme-lab compare --report={name} {options}", f"--csv={data}", *programs)
    return list(csv.DictReader(data.read_text(encoding="utf-8").splitlines()))


def numbers(rows: Rows, column: str) -> list[float]:
    return [float(row[column]) for row in rows]


def percent(ratio: float) -> str:
    change = 100 * (ratio - 1)
    return "0%" if abs(change) < 0.05 else f"{change:+.{int(abs(change) < 10)}f}%"


# Each of these makes one entry of a table, from the rows of one program in one column.


def misses(rows: Rows) -> str:
    ratios = [float(row["work_per_allocation"]) / float(row["predicted"]) for row in rows]
    return f"{percent(min(ratios))} to {percent(max(ratios))}"


def against_promise(rows: Rows) -> str:
    (row,) = rows
    promise = {"copy": 1, "ms": 1 / 3}[row["collector"]]
    miss = percent(float(row["work_per_allocation"]) / promise)
    return f"{float(row['measured_gamma']):.1f}; {miss}"


def work_and_heap(rows: Rows) -> str:
    (row,) = rows
    return f"{float(row['work_per_allocation']):.3f}; {int(row['peak_heap']) * 16 / 2**20:.1f}"


def nanoseconds_per_cell(rows: Rows) -> str:
    return f"{1e6 * linear_regression(numbers(rows, 'work'), numbers(rows, 'cpu_ms')).slope:.0f}"


def copy_over_ms(rows: Rows) -> str:
    copy, ms = numbers(rows, "cpu_ms")
    return f"{copy / ms:.1f}"


def write_table(name: str, rows: Rows, across: str, entry: Callable[[Rows], str]) -> None:
    """A line for each program, and a column for each value of `across`."""
    table: dict[str, dict[str, Rows]] = {}
    for row in rows:
        table.setdefault(row["program"], {}).setdefault(row[across], []).append(row)
    header = ["program", *table[rows[0]["program"]]]
    with redirect_stdout(StringIO()) as text:
        print_table(header, ([name, *map(entry, line.values())] for name, line in table.items()))
    write_into_manual(f"analysis {name}", text.getvalue())


def analyse() -> None:
    for name, command in SORTS.items():
        Path(name).write_text(output_of(command.split()), encoding="utf-8")
    with ThreadPoolExecutor() as pool:  # only their counts are used, so they may run side by side
        swept = [*PROGRAMS, "mergetest:1234", "inserttest:1234"]
        sweep = pool.submit(measure, "sweep", CLASSIC_SWEEP, swept)
        at_four = measure("all", "--runs=1 --gamma=4", PROGRAMS)
    run(f"uscheme-lab compare --report=readme {CLASSIC_SWEEP} mergetest:1234x100")
    times = measure("times", "--runs=5 --gc=copy,ms --gamma=2.5,3,4,10", TIMED)

    write_table("misses", sweep.result(), "collector", misses)
    classic = [row for row in at_four if row["collector"] in ("copy", "ms")]
    write_table("asked", classic, "collector", against_promise)
    write_table("all", at_four, "collector", work_and_heap)
    write_table("costs", times, "collector", nanoseconds_per_cell)
    write_table("race", times, "gamma", copy_over_ms)
    page = Path("times/index.html").read_text(encoding="utf-8")
    (machine,) = re.findall("Measured by .*? on (.*? cores)", page)
    write_into_manual("analysis machine", f"The machine is {machine}.\n\n")
    for name, chart in CHARTS.items():
        shutil.copy(chart, HERE / name)


def picture_the_viewer() -> None:
    run("uscheme-lab view")
    subprocess.run([HERE.parents[1] / "tests/web/install"], check=True)
    run("node", HERE / "screenshot.mjs", "heap.html", HERE / "viewer.png")


def main() -> None:
    tools = ("gnuplot", "node", "npm", "chromium")
    if missing := [tool for tool in tools if not shutil.which(tool)]:
        raise SystemExit(f"the analysis needs {', '.join(missing)}")
    with TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for program in HERE.glob("*.scm"):
            shutil.copy(program, scratch)
        picture_the_viewer()  # first, since it is quick and has the most that can be missing
        analyse()


if __name__ == "__main__":
    main()
