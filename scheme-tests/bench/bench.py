"""Runs the benchmarks from the build folder, and prints their figures as Markdown."""
import argparse
import json
import os
import platform
import re
import shutil
from collections.abc import Callable, Mapping
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from statistics import geometric_mean
from tempfile import NamedTemporaryFile

import heap_figures
from measure import collectors, least_times, output_of, print_table, resident_mib
from race import System, installed_peers, race, time_start_up, uscheme

HERE = Path(__file__).resolve().parent
MANUAL = HERE.parent.parent / "docs"
CELLS_PER_MIB = 65536

HOLD_AND_CHURN = """
(define build (n xs) (if (= n 0) xs (build (- n 1) (cons n xs))))
(define churn (n) (while (> n 0) (begin (build 100 '()) (set n (- n 100)))))
(val held (build 4000000 '()))
(churn 50000000)
"""
DROP_AND_CHURN = "(set held '()) (churn 50000000)"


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


def print_race(systems: Mapping[str, System], suite: str, runs: int) -> None:
    seconds = race(systems, HERE / suite, runs)
    first = next(iter(systems))
    ratios = [[times[name] / times[first] for times in seconds.values()] for name in systems]
    rows = [[name, *(f"{t:.3f}" for t in times.values())] for name, times in seconds.items()]
    rows.append([f"**time / {first}'s: mean**", *(f"**{geometric_mean(r):.2f}**" for r in ratios)])
    rows.append(["least", *(f"{min(r):.2f}" for r in ratios)])
    rows.append(["greatest", *(f"{max(r):.2f}" for r in ratios)])
    print_table(["CPU seconds", *systems], rows)


def classic(runs: int) -> None:
    """The classic suite, beside other Schemes"""
    print_race({"uscheme": uscheme()} | installed_peers(), "classic", runs)


def further(runs: int) -> None:
    """The further suite, beside other Schemes"""
    print_race({"uscheme": uscheme()} | installed_peers(), "further", runs)


def each_collector(runs: int) -> None:
    """The classic suite, on each collector"""
    print_race({name: uscheme(name) for name in collectors()}, "classic", runs)


def start_up(_runs: int) -> None:
    """Start-up to the first result"""
    seconds = time_start_up({"uscheme": uscheme()} | installed_peers())
    times = ["CPU ms", *(f"{t * 1000:.1f}" for t in seconds.values())]
    ratios = ["time / uscheme's", *(f"{t / seconds['uscheme']:.1f}" for t in seconds.values())]
    print_table(["", *seconds], [times, ratios])
    print(f"uscheme's peak resident memory is then {resident_mib([], '(+ 1 2)')[0]:.1f} MiB.\n")


def memory_row(collector: str) -> list[str]:
    options = [f"--gc={collector}", "--gamma=3"]
    with NamedTemporaryFile("r") as log:
        peak, kept = resident_mib(
            [*options, f"--gc-log={log.name}"], HOLD_AND_CHURN + DROP_AND_CHURN
        )
        heap = json.loads(log.readlines()[-1])["peak_heap"] / CELLS_PER_MIB
    _, shrunk = resident_mib([*options, "--shrink=6"], HOLD_AND_CHURN + DROP_AND_CHURN)
    return [collector, *(f"{mib:.1f}" for mib in (heap, peak, peak - heap, kept, shrunk))]


def memory(_runs: int) -> None:
    """Resident memory"""
    header = ["MiB", "peak heap", "peak resident", "difference", "at the end", "with `--shrink=6`"]
    print_table(header, map(memory_row, collectors()))


def time_mergetest(size: int, runs: int) -> dict[str, float]:
    source = output_of(["./mergetest", str(size)])
    numbers = sorted(source[source.rindex("'(") + 2 :].replace(")", "").split(), key=int)
    with NamedTemporaryFile("w") as file:
        print(source, file=file, flush=True)
        commands = {
            name: ["./uscheme", "-q", "--stats=none", f"--gc={name}", file.name]
            for name in collectors()
        }
        return least_times(commands, f"({' '.join(numbers)})", runs)


def scaling(runs: int) -> None:
    """mergetest at two sizes"""
    small, large = time_mergetest(100_000, runs), time_mergetest(1_000_000, runs)
    rows = [[c, f"{small[c]:.3f}", f"{large[c]:.3f}", f"{large[c] / small[c]:.1f}"] for c in small]
    print_table(["CPU seconds", "100,000", "1,000,000", "ratio"], rows)


SECTIONS: dict[str, Callable[[int], None]] = {
    "machine": machine,
    "classic": classic,
    "further": further,
    "collectors": each_collector,
    "start-up": start_up,
    "memory": memory,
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
