"""The benchmarks of the collectors themselves. Each function is a section of `make bench`."""
import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from statistics import geometric_mean, mean, median

from race import CELLS_PER_MIB, Program, Times, collectors, least_times, log_of
from race import on_each_collector, print_table, race_on, suite, uscheme

TREE_DEPTH, TREE_NODES = "18", "68332206"
SHAPE_ANSWERS = {
    "wide": "1398101",
    "graph": "4115362492",
    "cache": "15679598021832",
    "queue": "111611388",
}

LISTS = """
(define build (n xs) (if (= n 0) xs (build (- n 1) (cons n xs))))
(define churn (n) (while (> n 0) (begin (build 100 '()) (set n (- n 100)))))
"""
LONG_AND_SHORT_LIVED = Program(
    LISTS + "(val held (build 2000000 '())) (churn 60000000) (println (car held))", "1"
)
HOLD_AND_DROP = Program(
    LISTS + "(val held (build 4000000 '())) (churn 50000000) (set held '()) (churn 50000000)", ""
)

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


def resident_mib(source: str, *options: str) -> tuple[float, float]:
    """The interpreter's peak and present resident memory, once it has run the source.

    It is read while the process waits for more input: the peak in rusage would include this
    script's own memory, from before the exec.
    """
    pipe = subprocess.PIPE
    command = ["./uscheme", "-qq", *options]
    with subprocess.Popen(command, stdin=pipe, stderr=pipe, text=True) as child:
        assert child.stdin is not None and child.stderr is not None
        print(source, "(error 'finished)", file=child.stdin, flush=True)
        message = child.stderr.readline()
        status = Path(f"/proc/{child.pid}/status").read_text()
        child.communicate()
    if not message.endswith("finished\n"):
        sys.exit(f"{' '.join(command)}: {message}")
    kib = dict(re.findall(r"(\w+):\s*(\d+) kB", status))
    return int(kib["VmHWM"]) / 1024, int(kib["VmRSS"]) / 1024


def memory_row(collector: str) -> list[str]:
    options = f"--gc={collector}", "--gamma=3"
    heap = log_of(HOLD_AND_DROP, *options)[-1]["peak_heap"] / CELLS_PER_MIB
    peak, kept = resident_mib(HOLD_AND_DROP.source, *options)
    _, shrunk = resident_mib(HOLD_AND_DROP.source, *options, "--shrink=6")
    return [collector, *(f"{mib:.1f}" for mib in (heap, peak, peak - heap, kept, shrunk))]


def memory(_runs: int) -> None:
    """Resident memory"""
    header = ["MiB", "peak heap", "peak resident", "difference", "at the end", "with `--shrink=6`"]
    print_table(header, map(memory_row, collectors()))


def builds(program: str) -> bool:
    return subprocess.run(["make", program], capture_output=True).returncode == 0


def trees(runs: int) -> None:
    """Binary trees in C, with at most 16 MiB live"""
    programs = {name: ["./binary-trees-heap", name] for name in collectors()}
    if not builds("binary-trees-heap"):
        sys.exit("`make binary-trees-heap` failed")
    for peer in "libgc", "malloc":
        if builds(f"binary-trees-{peer}"):
            programs[peer] = [f"./binary-trees-{peer}"]
    rival = "libgc" if "libgc" in programs else "malloc"
    header, rows = ["CPU seconds"], [[name] for name in programs]
    for mib in "32", "48", "64":
        commands = {
            name: ([path, TREE_DEPTH, mib, *rest], TREE_NODES)
            for name, (path, *rest) in programs.items()
        }
        times = least_times(commands, runs)
        header += [f"{mib} MiB heap", f"speed / {rival}'s"]
        for row, time in zip(rows, times.values()):
            row += [f"{time.cpu:.3f}", f"{times[rival].cpu / time.cpu:.2f}"]
    print_table(header, rows)


def shapes(runs: int) -> None:
    """Heaps of other shapes in C, with about 64 MiB live in 192"""
    if not builds("shapes-heap"):
        sys.exit("`make shapes-heap` failed")
    programs = {name: ["./shapes-heap"] for name in collectors()}
    if builds("shapes-libgc"):
        programs["libgc"] = ["env", "GC_MARKERS=1", "./shapes-libgc"]
    rival = "libgc" if "libgc" in programs else "copy"
    speeds: dict[str, list[float]] = {name: [] for name in programs if name != rival}
    rival_row = [f"{rival}, CPU seconds"]
    for shape, answer in SHAPE_ANSWERS.items():
        commands = {name: ([*words, shape, name], answer) for name, words in programs.items()}
        times = least_times(commands, runs)
        rival_row.append(f"{times[rival].cpu:.3f}")
        for name, row in speeds.items():
            row.append(times[rival].cpu / times[name].cpu)
    rows = [
        [name, *(f"{speed:.2f}" for speed in (*row, geometric_mean(row), min(row)))]
        for name, row in speeds.items()
    ]
    header = [f"speed / {rival}'s", *SHAPE_ANSWERS, "mean", "worst"]
    print_table(header, [*rows, [*rival_row, "", ""]])


def pause_row(collector: str, times: Times, runs: int) -> list[str]:
    """Pauses fall at the same allocations in every run, so each has a least time of its own."""
    logs = [log_of(LONG_AND_SHORT_LIVED, f"--gc={collector}", "--gamma=3") for _ in range(runs)]
    *pauses, totals = [min(record["pause_ns"] for record in same) / 1e6 for same in zip(*logs)]
    return [
        collector,
        f"{logs[0][-1]['work']:,}",
        f"{len(pauses):,}",
        f"{max(pauses):.3f}",
        f"{median(log[-1]['max_pause_ns'] for log in logs) / 1e6:.3f}",
        f"{totals:.1f}",
        f"{times.cpu * 1000:.0f}",
        f"{times.wall * 1000:.0f}",
        f"{logs[0][-1]['peak_heap'] / CELLS_PER_MIB:.0f}",
    ]


def long_lived(runs: int) -> None:
    """2 million long-lived pairs and 60 million short-lived ones, at gamma 3"""
    times = race_on(LONG_AND_SHORT_LIVED, on_each_collector("--gamma=3"), runs)
    pauses = ["pauses", "longest, ms", "in one run, ms", "all pauses, ms"]
    rows = (pause_row(collector, time, runs) for collector, time in times.items())
    print_table(["", "work", *pauses, "CPU ms", "wall ms", "peak heap, MiB"], rows)


def recursion(runs: int) -> None:
    """Deep recursion that allocates at every level"""
    depths = [1_000_000, 2_000_000, 4_000_000, 8_000_000]
    systems = on_each_collector()
    times = [race_on(Program(RECURSION.format(depth=d), str(4 * d)), systems, runs) for d in depths]
    rows = [[c, *(f"{t[c].cpu * 1e9 / d:.0f}" for t, d in zip(times, depths))] for c in systems]
    print_table(["CPU ns for each level", *(f"{d:,}" for d in depths)], rows)


def mean_live(collector: str, program: Program) -> float:
    """The heap never fills, so every collector is stopped at the same allocations."""
    *pauses, _ = log_of(program, f"--gc={collector}", "--heap=256M", "--gc-stress=100003")
    return mean(pause["live"] for pause in pauses) if pauses else 0


def retention(_runs: int) -> None:
    """What the conservative collector keeps"""
    rows = []
    for name, program in (suite("classic") | suite("further")).items():
        exact, loose = mean_live("ms", program), mean_live("conservative", program)
        if exact >= 100:
            rows.append([name, f"{exact:,.0f}", f"{loose:,.0f}", f"{loose / exact:.2f}"])
    print_table(["mean live cells", "ms", "conservative", "ratio"], rows)


def gamma_cells(collector: str, gammas: list[str], runs: int) -> list[str]:
    programs = [suite("classic")["trees"], LONG_AND_SHORT_LIVED, Program(SEARCH_TREE, "1")]
    options = {gamma: (f"--gc={collector}", f"--gamma={gamma}") for gamma in gammas}
    systems = {gamma: uscheme(*words) for gamma, words in options.items()}
    times = [race_on(program, systems, runs) for program in programs]
    cells = []
    for gamma, words in options.items():
        seconds = geometric_mean(time[gamma].cpu for time in times)
        heap = geometric_mean(log_of(program, *words)[-1]["peak_heap"] for program in programs)
        cells.append(f"{seconds * 1000:.0f}, {heap / CELLS_PER_MIB:.0f}")
    return cells


def gamma(runs: int) -> None:
    """Time against memory: mean CPU ms and peak heap MiB of three programs with much live data"""
    gammas = ["1.5", "2", "3", "4", "5", "6", "8"]
    rows = []
    for collector in collectors():
        skipped = 2 if collector == "copy" else 0
        rows.append([collector, *[""] * skipped, *gamma_cells(collector, gammas[skipped:], runs)])
    print_table(["gamma", *gammas], rows)


SECTIONS: dict[str, Callable[[int], None]] = {
    "memory": memory,
    "trees": trees,
    "shapes": shapes,
    "long-lived": long_lived,
    "recursion": recursion,
    "retention": retention,
    "gamma": gamma,
}
