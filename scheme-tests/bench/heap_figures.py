"""The benchmarks of the collectors themselves. Each function is a section of `make bench`."""
import json
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import geometric_mean, median
from tempfile import TemporaryDirectory

from measure import collectors, least_times, print_table
from race import DRIVER

HERE = Path(__file__).parent
CELLS_PER_MIB = 65536
TREE_DEPTH, TREE_NODES = 18, "68332206"

Log = list[dict[str, int]]

LONG_AND_SHORT_LIVED = """
(define build (n xs) (if (= n 0) xs (build (- n 1) (cons n xs))))
(define churn (n) (while (> n 0) (begin (build 100 '()) (set n (- n 100)))))
(val held (build 2000000 '()))
(churn 60000000)
(println (car held))
"""

RECURSION = """
(define count-down (n) (if (= n 0) '() (cons n (count-down (- n 1)))))
(define descend (n) (if (= n 0) 0 (+ (car (count-down 4)) (descend (- n 1)))))
(println (descend {depth}))
"""

SEARCH_TREE = """
(define insert (key tree)
  (cond [(null? tree) (cons key (cons '() '()))]
        [(< key (car tree)) (cons (car tree) (cons (insert key (cadr tree)) (cddr tree)))]
        [#t (cons (car tree) (cons (cadr tree) (insert key (cddr tree))))]))
(define grow (n key tree)
  (if (= n 0) tree (grow (- n 1) (mod (+ (* key 1597) 51749) 1000003) (insert key tree))))
(println (car (grow 300000 1 '())))
"""


def suite_programs() -> dict[str, tuple[str, str]]:
    """The source and the answer of each program in both suites."""
    programs = {}
    for suite in HERE / "classic", HERE / "further":
        for row in (suite / "suite.tsv").read_text().splitlines()[1:]:
            name, repeats, answer = row.split("\t")
            source = (suite / f"{name}.scm").read_text() + DRIVER.format(repeats=repeats)
            programs[name] = source, answer
    return programs


def log_of(options: Sequence[str], source: str) -> Log:
    """A record for each pause, and then the totals."""
    with TemporaryDirectory() as folder:
        command = ["./uscheme", "-qq", f"--gc-log={folder}/log", *options]
        subprocess.run(command, input=source, text=True, stdout=subprocess.DEVNULL, check=True)
        return [json.loads(line) for line in Path(folder, "log").read_text().splitlines()[1:]]


def time_options(
    options: dict[str, list[str]], source: str, answer: str, runs: int
) -> dict[str, float]:
    with TemporaryDirectory() as folder:
        program = Path(folder, "program.scm")
        program.write_text(source)
        commands = {
            name: ["./uscheme", "-qq", *words, str(program)] for name, words in options.items()
        }
        return least_times(commands, answer, runs)


def builds(program: str) -> bool:
    return subprocess.run(["make", program], capture_output=True).returncode == 0


def trees(runs: int) -> None:
    """Binary trees in C, with at most 16 MiB live"""
    programs = {name: ["./binary-trees-heap", name] for name in collectors()}
    if not builds("binary-trees-heap"):
        raise SystemExit("`make binary-trees-heap` failed")
    for peer in "libgc", "malloc":
        if builds(f"binary-trees-{peer}"):
            programs[peer] = [f"./binary-trees-{peer}"]
    rival = "libgc" if "libgc" in programs else "malloc"
    header, rows = ["CPU seconds"], [[name] for name in programs]
    for mib in "32", "48", "64":
        commands = {name: [p[0], str(TREE_DEPTH), mib, *p[1:]] for name, p in programs.items()}
        seconds = least_times(commands, TREE_NODES, runs)
        header += [f"{mib} MiB heap", f"speed / {rival}'s"]
        for row, time in zip(rows, seconds.values()):
            row += [f"{time:.3f}", f"{seconds[rival] / time:.2f}"]
    print_table(header, rows)


def pause_row(options: list[str], seconds: float, runs: int) -> list[str]:
    """Pauses fall at the same allocations in every run, so each has a least time of its own."""
    logs = [log_of(options, LONG_AND_SHORT_LIVED) for _ in range(runs)]
    *pauses, totals = [min(record["pause_ns"] for record in same) / 1e6 for same in zip(*logs)]
    return [
        f"{logs[0][-1]['work']:,}",
        f"{len(pauses):,}",
        f"{max(pauses):.3f}",
        f"{median(log[-1]['max_pause_ns'] for log in logs) / 1e6:.3f}",
        f"{totals:.0f}",
        f"{seconds * 1000:.0f}",
    ]


def long_lived(runs: int) -> None:
    """2 million long-lived pairs and 60 million short-lived ones, at gamma 3"""
    options = {name: [f"--gc={name}", "--gamma=3"] for name in collectors()}
    seconds = time_options(options, LONG_AND_SHORT_LIVED, "1", runs)
    header = ["", "work", "pauses", "longest, ms", "in one run, ms", "all pauses, ms", "CPU ms"]
    print_table(header, ([c, *pause_row(options[c], seconds[c], runs)] for c in options))


def recursion(runs: int) -> None:
    """Deep recursion that allocates at every level"""
    depths = [1_000_000, 2_000_000, 4_000_000, 8_000_000]
    options = {name: [f"--gc={name}"] for name in collectors()}
    times = [time_options(options, RECURSION.format(depth=d), str(4 * d), runs) for d in depths]
    rows = [[c, *(f"{t[c] * 1e9 / d:.0f}" for t, d in zip(times, depths))] for c in options]
    print_table(["CPU ns for each level", *(f"{d:,}" for d in depths)], rows)


def mean_live(collector: str, source: str) -> float:
    """The heap never fills, so every collector is stopped at the same allocations."""
    *pauses, _ = log_of([f"--gc={collector}", "--heap=256M", "--gc-stress=100003"], source)
    return sum(pause["live"] for pause in pauses) / max(len(pauses), 1)


def retention(_runs: int) -> None:
    """What the conservative collector keeps"""
    rows = []
    for name, (source, _) in suite_programs().items():
        exact, loose = mean_live("ms", source), mean_live("conservative", source)
        if exact >= 100:
            rows.append([name, f"{exact:,.0f}", f"{loose:,.0f}", f"{loose / exact:.2f}"])
    print_table(["mean live cells", "ms", "conservative", "ratio"], rows)


def gamma_cells(collector: str, gammas: Sequence[str], runs: int) -> list[tuple[float, float]]:
    """Mean seconds and peak heap at each gamma, over programs with much live data."""
    programs = [suite_programs()["trees"], (LONG_AND_SHORT_LIVED, "1"), (SEARCH_TREE, "1")]
    options = {gamma: [f"--gc={collector}", f"--gamma={gamma}"] for gamma in gammas}
    times = [time_options(options, source, answer, runs) for source, answer in programs]
    return [
        (
            geometric_mean(seconds[gamma] for seconds in times),
            geometric_mean(log_of(words, source)[-1]["peak_heap"] for source, _ in programs),
        )
        for gamma, words in options.items()
    ]


def gamma(runs: int) -> None:
    """Time against memory: mean CPU ms and peak heap MiB of three programs with much live data"""
    gammas = ["1.5", "2", "3", "4", "5", "6", "8"]
    rows = []
    for collector in collectors():
        skipped = 2 if collector == "copy" else 0
        figures = gamma_cells(collector, gammas[skipped:], runs)
        cells = [f"{seconds * 1000:.0f}, {heap / CELLS_PER_MIB:.0f}" for seconds, heap in figures]
        rows.append([collector, *[""] * skipped, *cells])
    print_table(["gamma", *gammas], rows)


def floor(runs: int) -> None:
    """The least heap: time of both suites under `copy`, against that from 4 MiB"""
    sizes = {"256 KiB": 0.25, "1 MiB": 1, "2 MiB": 2, "4 MiB": 4, "8 MiB": 8, "16 MiB": 16}
    options = {
        name: ["--gamma=5", f"--growth-unit={mib * CELLS_PER_MIB:.0f}"]
        for name, mib in sizes.items()
    }
    times = [time_options(options, *program, runs) for program in suite_programs().values()]
    ratios = [[seconds[name] / seconds["4 MiB"] for seconds in times] for name in sizes]
    means = ["mean", *(f"{geometric_mean(r):.2f}" for r in ratios)]
    print_table(["first heap", *sizes], [means, ["greatest", *(f"{max(r):.2f}" for r in ratios)]])


SECTIONS: dict[str, Callable[[int], None]] = {
    "trees": trees,
    "long-lived": long_lived,
    "recursion": recursion,
    "retention": retention,
    "gamma": gamma,
    "floor": floor,
}
