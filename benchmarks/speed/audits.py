"""Whole audits: the bundled papers, growth with the number of steps, and writing tables and reports."""

import subprocess
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from statistics import mean, median

import psutil

from benchmarks.speed.inputs import EXAMPLE, chain_of_premises, independent_steps
from benchmarks.speed.timing import (
    IMPORT_SYMPY,
    PROOFS_CHECK,
    VERDICT_CODES,
    Command,
    Figure,
    Ratio,
    duration,
    elapsed,
    side_by_side,
    timed_command,
)
from proofs_check import run_audit, run_audits, write_report, write_tables
from proofs_check.results import AuditResult

MOST_MEMORY = 1e9


def papers(folder: Path) -> Iterator[Ratio | Figure]:
    turns = [(*side_by_side([IMPORT_SYMPY], 5), *_watched((PROOFS_CHECK, "audit", "--jobs", "2"))) for _ in range(3)]
    imports, audits, peaks = zip(*turns, strict=True)
    sympy, seconds, memory = median(imports), median(audits), max(peaks)
    yield Ratio("`audit`, both papers, cold", seconds, "`import sympy`", sympy, within=100)
    missed = "" if memory < MOST_MEMORY else ": **missed**"
    yield Figure("peak memory of both papers, all processes", f"{memory / 1e6:.0f} MB (target: under 1 GB{missed})")
    start = time.perf_counter()
    results = run_audits(jobs=1)
    yield Ratio("both papers, two workers", seconds, "one worker", time.perf_counter() - start, faster=1.8)
    for result in results:
        yield from _writing(f"{result.name}, {len(result.steps)} steps", result, folder / result.name)


def scaling(folder: Path) -> Iterator[Ratio | Figure]:
    for shape, write in (("independent steps", independent_steps), ("steps in a chain of premises", chain_of_premises)):
        # The short audit runs on both sides of the long one, as the machine's speed drifts.
        (before, _), (long, result), (after, _) = (_passing_audit(write(count, folder)) for count in (200, 2000, 200))
        yield Ratio(f"an audit of 2,000 {shape}", long, "200 of them", mean([before, after]), within=11)
        yield from _writing(f"2,000 {shape}", result, folder / write.__name__)


def outputs(folder: Path) -> Iterator[Figure]:
    for command in ("audit", "tables", "report"):
        out = () if command == "audit" else ("--out", folder / command)
        yield timed_command(f"`{command}`: the ridge example, 6 steps", command, EXAMPLE, *out)


def _passing_audit(path: Path) -> tuple[float, AuditResult]:
    start = time.perf_counter()
    result = run_audit(path, jobs=2)
    result.as_text()
    if result.exit_code():
        raise RuntimeError(f"{path.name} should pass")
    return time.perf_counter() - start, result


def _writing(name: str, result: AuditResult, out: Path) -> Iterator[Figure]:
    tables, report = (duration(elapsed(partial(write, result, out))) for write in (write_tables, write_report))
    yield Figure(f"writing from a finished audit: {name}", f"tables {tables}, report {report}")


def _watched(command: Command) -> tuple[float, int]:
    """Elapsed seconds, and the most memory resident at once in the command and its workers."""
    start, peak = time.perf_counter(), 0
    with psutil.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children(recursive=True))))
            with suppress(psutil.TimeoutExpired):
                process.wait(0.1)
    if process.returncode not in VERDICT_CODES:
        raise RuntimeError(f"{command} exited with {process.returncode}")
    return time.perf_counter() - start, peak
