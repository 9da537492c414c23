"""Several audits from their sources to their results, each against its baseline."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

from proofs_check.baseline import Record, changes, read_baseline, write_baseline
from proofs_check.planning.planner import Planner
from proofs_check.planning.validation import validated
from proofs_check.registry import Source, load, papers
from proofs_check.results import AuditResult
from proofs_check.runner import Progress, Run, run_together
from proofs_check.steps import Audit
from proofs_check.workers import Workers
from theory.errors import InputError, Mistakes, suggestion


@dataclass(frozen=True)
class _Prepared:
    source: Source
    planners: list[Planner]
    recorded: dict[str, Record] | None


def audit_all(
    sources: Sequence[str | PathLike[str] | Audit],
    only: Sequence[str],
    baseline: Path | None,
    update: bool,
    workers: Workers,
    seed: int,
    progress: Progress | None,
) -> list[AuditResult]:
    """Every audit is read before any is run, so that all mistakes come first and at once."""
    sources = sources or papers()
    if baseline and len(sources) > 1:
        raise InputError("--baseline names the baseline of one audit; give that audit alone")
    mistakes, prepared = Mistakes(), []
    for source in sources:
        with mistakes.noting():
            prepared.append(_prepare(load(source), baseline, update))
    mistakes.raise_any()
    ids = {step.id for each in prepared for step in each.source.audit.steps}
    if unknown := [step_id for step_id in only if step_id not in ids]:
        raise InputError(f"there is no step `{unknown[0]}`{suggestion(unknown[0], ids)}")
    runs = []
    for each in prepared:
        chosen = [step.id for step in each.source.audit.steps if step.id in only]
        if chosen or not only:
            runs.append((each, Run(each.source.audit, each.planners, chosen, workers, seed)))
    run_together([run for _, run in runs], progress)
    return [_against_baseline(run.result(each.source.name), each, update) for each, run in runs]


def _prepare(source: Source, baseline: Path | None, update: bool) -> _Prepared:
    if update and not baseline and (source.bundled or not source.baseline):
        raise InputError(f"{source.name}: give --baseline PATH to write to; installed files are never written")
    if baseline and not update and not baseline.exists():
        raise InputError(f"{baseline}: there is no such baseline; --update-baseline records one")
    path = baseline or source.baseline
    recorded = read_baseline(path) if path and path.exists() else None
    return _Prepared(replace(source, baseline=path), validated(source.audit, source.name), recorded)


def _against_baseline(result: AuditResult, prepared: _Prepared, update: bool) -> AuditResult:
    if prepared.recorded is not None:
        result = replace(result, changes=changes(result, prepared.recorded))
    path = prepared.source.baseline
    if not update or not path:
        return result
    if any(step.fault or step.timed_out for step in result.checked):
        return replace(result, unrecorded=True)
    write_baseline(path, result, prepared.recorded or {})
    return replace(result, recorded_in=path.name)
