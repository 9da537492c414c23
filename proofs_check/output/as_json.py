"""Results as JSON. Exact numbers and formulas are strings in the claim language; matrices are lists of rows."""

from typing import Any

from numerics.evidence import Certificate
from proofs_check.planning.graph import premises_of
from proofs_check.results import AuditResult, Checked, ClaimResult, StepResult
from proofs_check.steps import listed
from proofs_check.verdicts import Judgement
from theory.language.parser import read_name
from theory.language.printing import chain_to_text
from theory.language.problem import Point, value_as_text


def as_json(result: object) -> dict[str, Any]:
    if isinstance(result, ClaimResult):
        best = {"best": result.best.as_json()} if result.best else {}
        seconds = round(result.seconds, 3)
        return {
            "claim": result.claim,
            "given": [*result.given],
            **_judgement(result.judgement),
            "seconds": seconds,
            **best,
        }
    if isinstance(result, StepResult):
        return _step(result)
    assert isinstance(result, AuditResult)
    changes = result.changes
    return {
        "name": result.name,
        "title": result.audit.title,
        "seed": result.seed,
        "steps": [_step(step) for step in result.steps],
        "changes": changes and [{"step": each.step, "change": each.text, "exit": each.exit_code} for each in changes],
    }


def _step(result: StepResult) -> dict[str, Any]:
    step = result.step
    return {
        **_checked(result.printed),
        "support": result.support,
        "fate": result.fate,
        "weakest": result.weakest,
        "failed_beneath": [*result.failed_beneath],
        "assumes": [*result.assumes],
        "outdated_by": [*result.outdated_by],
        "still_follows": step.still_follows or None,
        "needs_samples": result.needs_samples,
        "after_repairs": result.after_repairs,
        "constant_after_repairs": result.repaired.best and result.repaired.best.as_json(),
        "repair": None if step.repair is None else _checked(result.repaired),
    }


def _checked(checked: Checked) -> dict[str, Any]:
    step, statement = checked.plan.step, checked.plan.statement
    failure = statement.fails_with or checked.plan.failure
    two_results = bool(premises_of(step) or checked.by_itself)
    return {
        "id": step.id,
        "at": [*listed(step.at)],
        "title": step.title,
        "claim": step.claim,
        "written_out": chain_to_text(statement.links),
        "with": {name: str(value) for name, value in checked.plan.taken.items()},
        "given": [*map(str, statement.conditions)],
        "kinds": {name: kind for name, kind in sorted(statement.kinds.items()) if name in statement.names},
        **_judgement(checked.judgement),
        "inference": _judgement(checked.inference) if two_results and checked.inference else None,
        "statement": checked.by_itself and _judgement(checked.by_itself),
        "follows_from": [*premises_of(step)],
        "uses": [*listed(step.uses)],
        "assumed": step.assumed or None,
        "rule": step.rule or None,
        "for_all": step.for_all and read_name(step.for_all.name),
        "induction": step.induction and read_name(step.induction.name),
        "fails_with": failure and str(failure),
        "union_bound": checked.plan.failure and str(checked.plan.failure),
        "best": checked.best and checked.best.as_json(),
        "rate": checked.rate and checked.rate.as_json(),
        "note": step.note,
        "credit": step.credit,
        "seconds": round(checked.seconds, 3),
    }


def _judgement(judgement: Judgement) -> dict[str, Any]:
    certificate, against = judgement.certificate, judgement.witness is not None
    return {
        "verdict": judgement.verdict,
        "reason": judgement.reason,
        "witness": _point(judgement.witness),
        **_sides(certificate if against else None),
        "subexpression": str(certificate.culprit) if certificate and certificate.culprit else None,
        "tightest": {"point": _point(certificate.point), **_sides(certificate)}
        if certificate and not against
        else None,
        "instances": judgement.instances,
        "seed": judgement.seed,
        "method": judgement.method or None,
        "lemmas": [*judgement.lemmas],
        "proof": [*judgement.lines],
        "conflict": [*map(str, judgement.conflict)],
        "snippet": judgement.snippet or None,
        "timed_out": judgement.timed_out,
    }


def _sides(certificate: Certificate | None) -> dict[str, Any]:
    if certificate is None:
        return dict.fromkeys(("link", "left", "right", "ratio", "detail"))
    sides = {
        "link": certificate.link,
        "left": certificate.left,
        "right": certificate.right,
        "detail": certificate.detail,
    }
    return {**{key: str(value) if value else None for key, value in sides.items()}, "ratio": certificate.ratio}


def _point(point: Point | None) -> dict[str, Any] | None:
    return None if point is None else {name: value_as_text(value) for name, value in point.items()}
