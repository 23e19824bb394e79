"""Measures processes, and prints tables."""
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

Command = Sequence[str]


def output_of(command: Command) -> str:
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE).stdout


def collectors() -> list[str]:
    return [line.split()[0] for line in output_of(["./uscheme", "--gc=list"]).splitlines()]


def cpu_seconds(command: Command, answer: str) -> float:
    """User and system time of one run, whose output must end with the answer."""
    child = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True)
    assert child.stdout is not None
    with child.stdout:
        printed = child.stdout.read().strip()
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if status != 0 or printed.rpartition("\n")[2] != answer:
        sys.exit(f"{shlex.join(command)}: status {child.returncode}, printed {printed[-80:]!r}")
    return float(usage.ru_utime + usage.ru_stime)


def least_times(commands: Mapping[str, Command], answer: str, runs: int) -> dict[str, float]:
    """The runs are interleaved, so that a slow spell of the machine touches every command."""
    rounds = [{name: cpu_seconds(c, answer) for name, c in commands.items()} for _ in range(runs)]
    return {name: min(times[name] for times in rounds) for name in commands}


def resident_mib(options: Sequence[str], source: str) -> tuple[float, float]:
    """The interpreter's peak and present resident memory, once it has run the source.

    It is read while the process waits for more input: the peak in rusage would include this
    script's own memory, from before the exec.
    """
    command = ["./uscheme", "-qq", *options]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stderr=pipe, text=True) as child:
        assert child.stdin is not None and child.stderr is not None
        print(source, "(error 'finished)", file=child.stdin, flush=True)
        message = child.stderr.readline()
        status = Path(f"/proc/{child.pid}/status").read_text()
        child.communicate()
    if not message.endswith("finished\n"):
        sys.exit(f"{shlex.join(command)}: {message}")
    kib = dict(re.findall(r"(\w+):\s*(\d+) kB", status))
    return int(kib["VmHWM"]) / 1024, int(kib["VmRSS"]) / 1024


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Markdown, padded so that it also reads well at a terminal."""
    lines = [header, *rows]
    widths = [max(3, *map(len, column)) for column in zip(*lines)]
    lines.insert(1, ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])])
    for label, *figures in lines:
        cells = [label.ljust(widths[0]), *map(str.rjust, figures, widths[1:])]
        print("|", " | ".join(cells), "|")
    print(flush=True)
