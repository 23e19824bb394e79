"""The one harness: it prepares a program for each system, checks its answer, and times it."""
import json
import os
import shlex
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory
from typing import NamedTuple

from translate import translate

CELLS_PER_MIB = 65536
SUITES = "classic", "further", "course", "higher-order"

Command = Sequence[str]
# Saves source under a path's stem, compiles it, and returns the command that runs it.
System = Callable[[str, str], Command]


class Program(NamedTuple):
    source: str
    answer: str  # the last line that it prints


class Times(NamedTuple):
    cpu: float  # user and system seconds, of all threads
    wall: float


def suite(name: str, extra_work: int = 1) -> dict[str, Program]:
    """Each NAME.scm defines (work); suite.tsv says how often to call it, and the answer."""
    folder = Path(__file__).parent / name
    programs = {}
    for row in (folder / "suite.tsv").read_text().splitlines()[1:]:
        program, repeats, answer = row.split("\t")
        source = f"""{(folder / f"{program}.scm").read_text()}
            (define repeat-work (n last) (if (= n 0) last (repeat-work (- n 1) (work))))
            (println (repeat-work {int(repeats) * extra_work} #f))"""
        programs[program] = Program(source, answer)
    return programs


# Systems


def output_of(command: Command, source: str = "") -> str:
    done = subprocess.run(command, input=source, check=True, text=True, stdout=subprocess.PIPE)
    return done.stdout


def collectors() -> list[str]:
    return [line.split()[0] for line in output_of(["./uscheme", "--gc=list"]).splitlines()]


def uscheme(*options: str) -> System:
    def prepare(source: str, stem: str) -> Command:
        Path(f"{stem}.scm").write_text(source)
        return ["./uscheme", "-qq", *options, f"{stem}.scm"]

    return prepare


def on_each_collector(*options: str) -> dict[str, System]:
    return {name: uscheme(f"--gc={name}", *options) for name in collectors()}


def guile(prefix: Command, source: str, stem: str) -> Command:
    Path(f"{stem}.scm").write_text(translate(source))
    compile_file = f'(compile-file "{stem}.scm" #:output-file "{stem}.go" #:warning-level 0)'
    output_of(["guile", "-c", compile_file])
    return [*prefix, "guile", "-c", f'(load-compiled "{stem}.go")']


def chez(source: str, stem: str) -> Command:
    Path(f"{stem}.ss").write_text(translate(source, floor_division="div"))
    output_of(["chezscheme", "-q"], f'(compile-file "{stem}.ss" "{stem}.so")')
    return ["chezscheme", "--script", f"{stem}.so"]


def with_installed_peers() -> dict[str, System]:
    systems = {"uscheme": uscheme()}
    if shutil.which("guile"):
        systems["guile-vm"] = partial(guile, ["env", "GUILE_JIT_THRESHOLD=-1"])
        systems["guile-jit"] = partial(guile, [])
    if shutil.which("chezscheme"):
        systems["chez"] = chez
    return systems


# Measuring


def time_once(command: Command, answer: str) -> Times:
    start = time.perf_counter()
    child = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True)
    assert child.stdout is not None
    with child.stdout:
        printed = child.stdout.read().strip()
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if status != 0 or printed.rpartition("\n")[2] != answer:
        sys.exit(f"{shlex.join(command)}: status {child.returncode}, printed {printed[-80:]!r}")
    return Times(usage.ru_utime + usage.ru_stime, time.perf_counter() - start)


def least_times(commands: Mapping[str, tuple[Command, str]], runs: int) -> dict[str, Times]:
    """The runs are interleaved, so that a slow spell of the machine touches every command."""
    rounds = [[time_once(*command) for command in commands.values()] for _ in range(runs)]
    return {
        name: Times(min(t.cpu for t in times), min(t.wall for t in times))
        for name, times in zip(commands, zip(*rounds))
    }


def race(entries: Mapping[str, tuple[System, Program]], runs: int) -> dict[str, Times]:
    with TemporaryDirectory() as folder:
        commands = {
            name: (prepare(program.source, f"{folder}/{name}"), program.answer)
            for name, (prepare, program) in entries.items()
        }
        return least_times(commands, runs)


def race_on(program: Program, systems: Mapping[str, System], runs: int) -> dict[str, Times]:
    return race({name: (system, program) for name, system in systems.items()}, runs)


def log_of(program: Program, *options: str) -> list[dict[str, int]]:
    """A record for each pause, and then the totals."""
    with NamedTemporaryFile("r") as log:
        output_of(["./uscheme", "-qq", f"--gc-log={log.name}", *options], program.source)
        return [json.loads(line) for line in log.readlines()[1:]]


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Markdown, padded so that it also reads well at a terminal."""
    lines = [header, *rows]
    widths = [max(3, *map(len, column)) for column in zip(*lines)]
    lines.insert(1, ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])])
    for label, *figures in lines:
        cells = [label.ljust(widths[0]), *map(str.rjust, figures, widths[1:])]
        print("|", " | ".join(cells), "|")
    print(flush=True)
