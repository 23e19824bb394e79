"""Runs the benchmarks from the build folder, and prints their figures as Markdown."""
import argparse
import os
import platform
import re
import shutil
from collections.abc import Callable, Mapping
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from statistics import geometric_mean

import heap_figures
from race import SUITES, Program, System, Times, on_each_collector, output_of, print_table
from race import race, race_on, suite, with_installed_peers

MANUAL = Path(__file__).resolve().parents[2] / "docs"
# A system that starts slowly and runs fast does more work, and its time is divided.
EXTRA_WORK = {"chez": 10}


def machine(runs: int) -> None:
    """Machine"""
    cpus = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    cpu = cpus[0] if cpus else platform.machine()
    print(f"- {cpu}, {os.cpu_count()} cores, {platform.system()}")
    print(f"- {compiler_version()}")
    if shutil.which("guile"):
        print("- Guile", output_of(["guile", "-c", "(display (version))"]))
    if shutil.which("chezscheme"):
        print("-", output_of(["sh", "-c", "echo '(display (scheme-version))' | chezscheme -q"]))
    if absent := [peer for peer in ("guile", "chezscheme") if not shutil.which(peer)]:
        print("- Not installed, and so left out:", ", ".join(absent))
    print(f"- Runs for each time, of which the least counts: {runs}\n")


def compiler_version() -> str:
    settings = dict(re.findall(r"(?m)^(CC|CFLAGS) = (.*)", Path("Makefile").read_text()))
    version = output_of([*settings["CC"].split(), "--version"]).splitlines()[0]
    return f"{version}, with `{settings['CFLAGS']}`"


def time_start_up(systems: Mapping[str, System]) -> dict[str, Times]:
    return race_on(Program("(println 0)", "0"), systems, runs=10)


def time_suite(name: str, systems: Mapping[str, System], runs: int) -> dict[str, list[float]]:
    """Each program's CPU seconds on each system, without the system's start-up."""
    start_up = time_start_up(systems)
    work = {system: EXTRA_WORK.get(system, 1) for system in systems}
    programs = {system: suite(name, work[system]) for system in systems}
    seconds = {}
    for program in suite(name):
        times = race({s: (systems[s], programs[s][program]) for s in systems}, runs)
        seconds[program] = [(times[s].cpu - start_up[s].cpu) / work[s] for s in systems]
    return seconds


def print_suite(name: str, systems: Mapping[str, System], runs: int, shows_seconds: bool) -> None:
    seconds = time_suite(name, systems, runs)
    ratios = list(zip(*([time / times[0] for time in times] for times in seconds.values())))
    first = next(iter(systems))
    rows = [[program, *(f"{t:.3f}" for t in times)] for program, times in seconds.items()]
    rows = rows if shows_seconds else []
    rows.append([f"**time / {first}'s: mean**", *(f"**{geometric_mean(r):.2f}**" for r in ratios)])
    rows.append(["least", *(f"{min(r):.2f}" for r in ratios)])
    rows.append(["greatest", *(f"{max(r):.2f}" for r in ratios)])
    print_table(["CPU seconds" if shows_seconds else "", *systems], rows)


def beside_peers(name: str) -> Callable[[int], None]:
    def section(runs: int) -> None:
        print_suite(name, with_installed_peers(), runs, shows_seconds=True)

    section.__doc__ = f"The {name} suite, beside other Schemes"
    return section


def each_collector(runs: int) -> None:
    """The classic suite, on each collector"""
    # Seconds would give each program on the default collector a second figure in the manual.
    print_suite("classic", on_each_collector(), runs, shows_seconds=False)


def start_up(_runs: int) -> None:
    """Start-up to the first result"""
    times = time_start_up(with_installed_peers())
    milliseconds = ["CPU ms", *(f"{t.cpu * 1000:.1f}" for t in times.values())]
    ratios = ["time / uscheme's", *(f"{t.cpu / times['uscheme'].cpu:.1f}" for t in times.values())]
    print_table(["", *times], [milliseconds, ratios])
    peak, _ = heap_figures.resident_mib("(+ 1 2)")
    print(f"uscheme's peak resident memory is then {peak:.1f} MiB.\n")


def time_mergetest(size: int, runs: int) -> dict[str, float]:
    source = output_of(["./mergetest", str(size)])
    numbers = sorted(source[source.rindex("'(") + 2 :].replace(")", "").split(), key=int)
    program = Program(source + "(println it)", f"({' '.join(numbers)})")
    return {name: t.cpu for name, t in race_on(program, on_each_collector(), runs).items()}


def scaling(runs: int) -> None:
    """mergetest at two sizes"""
    small, large = time_mergetest(100_000, runs), time_mergetest(1_000_000, runs)
    rows = [[c, f"{small[c]:.3f}", f"{large[c]:.3f}", f"{large[c] / small[c]:.1f}"] for c in small]
    print_table(["CPU seconds", "100,000", "1,000,000", "ratio"], rows)


SECTIONS: dict[str, Callable[[int], None]] = {
    "machine": machine,
    **{name: beside_peers(name) for name in SUITES},
    "collectors": each_collector,
    "start-up": start_up,
    "scaling": scaling,
    **heap_figures.SECTIONS,
}


def write_into_manual(section: str, figures: str) -> None:
    """Replaces whatever stands between the section's two marks, on any page."""
    start, end = f"<!-- bench: {section} -->\n", "<!-- end -->"
    for page in MANUAL.glob("*.md"):
        before, found, rest = page.read_text(encoding="utf-8").partition(start)
        if found:
            after = rest[rest.index(end) :]
            page.write_text(f"{before}{start}\n{figures}{after}", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of: {' '.join(SECTIONS)}")
    parser.add_argument("--runs", type=int, default=5, help="how many runs to take the least of")
    parser.add_argument("--write", action="store_true", help="also put the tables in the manual")
    arguments = parser.parse_args()
    if arguments.runs < 1 or not set(arguments.sections) <= set(SECTIONS):
        parser.error(f"--runs must be positive, and the sections are: {' '.join(SECTIONS)}")
    for name in arguments.sections or SECTIONS:
        print(f"### {SECTIONS[name].__doc__}\n", flush=True)
        with redirect_stdout(StringIO()) as figures:
            SECTIONS[name](arguments.runs)
        print(figures.getvalue(), end="", flush=True)
        if arguments.write:
            write_into_manual(name, figures.getvalue())


if __name__ == "__main__":
    main()
