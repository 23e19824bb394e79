"""Times Scheme systems on a suite of programs.

Each NAME.scm of a suite defines (work); suite.tsv says how often to call it, and the answer.
"""
import shutil
import subprocess
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from measure import Command, least_times
from translate import translate

DRIVER = """
(define repeat-work (n last) (if (= n 0) last (repeat-work (- n 1) (work))))
(println (repeat-work {repeats} #f))
"""


@dataclass(frozen=True)
class System:
    # Saves a program under a path's stem, compiles it, and returns the command that runs it.
    prepare: Callable[[str, str], Command]
    # A system that starts slowly and runs fast does more work, and its time is divided.
    extra_work: int = 1


def prepare_uscheme(collector: str, source: str, stem: str) -> Command:
    Path(f"{stem}.scm").write_text(source)
    return ["./uscheme", "-qq", f"--gc={collector}", f"{stem}.scm"]


def prepare_guile(prefix: Command, source: str, stem: str) -> Command:
    Path(f"{stem}.scm").write_text(translate(source, "floor-quotient"))
    compile_file = f'(compile-file "{stem}.scm" #:output-file "{stem}.go" #:warning-level 0)'
    subprocess.run(["guile", "-c", compile_file], check=True)
    return [*prefix, "guile", "-c", f'(load-compiled "{stem}.go")']


def prepare_chez(source: str, stem: str) -> Command:
    Path(f"{stem}.ss").write_text(translate(source, "div"))
    compile_file = f'(compile-file "{stem}.ss" "{stem}.so")'.encode()
    subprocess.run(["chezscheme", "-q"], input=compile_file, stdout=subprocess.DEVNULL, check=True)
    return ["chezscheme", "--script", f"{stem}.so"]


def uscheme(collector: str = "copy") -> System:
    return System(partial(prepare_uscheme, collector))


def installed_peers() -> dict[str, System]:
    peers = {}
    if shutil.which("guile"):
        peers["guile-vm"] = System(partial(prepare_guile, ["env", "GUILE_JIT_THRESHOLD=-1"]))
        peers["guile-jit"] = System(partial(prepare_guile, []))
    if shutil.which("chezscheme"):
        peers["chez"] = System(prepare_chez, extra_work=10)
    return peers


def time_program(
    systems: Mapping[str, System], source_for: Callable[[System], str], answer: str, runs: int
) -> dict[str, float]:
    with TemporaryDirectory() as folder:
        commands = {
            name: system.prepare(source_for(system), f"{folder}/{name}")
            for name, system in systems.items()
        }
        return least_times(commands, answer, runs)


def time_start_up(systems: Mapping[str, System]) -> dict[str, float]:
    return time_program(systems, lambda _: "(println 0)", "0", runs=10)


def race(systems: Mapping[str, System], suite: Path, runs: int) -> dict[str, dict[str, float]]:
    """Seconds by program and system, without the system's start-up."""
    start_up = time_start_up(systems)
    seconds = {}
    for row in (suite / "suite.tsv").read_text().splitlines()[1:]:
        program, repeats, answer = row.split("\t")
        text = (suite / f"{program}.scm").read_text()

        def source_for(system: System) -> str:
            return text + DRIVER.format(repeats=int(repeats) * system.extra_work)

        total = time_program(systems, source_for, answer, runs)
        seconds[program] = {
            name: (total[name] - start_up[name]) / system.extra_work
            for name, system in systems.items()
        }
    return seconds
