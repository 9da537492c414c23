"""How much each finding matters, read from what its repair changes in the statements above it."""

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from enum import IntEnum

from proofs_check.planning.checks import RateJob, Role
from proofs_check.planning.graph import premises_of
from proofs_check.reports.content import Line
from proofs_check.reports.outline import Outline, weight
from proofs_check.results import AuditResult, Checked, Fate, StepResult
from proofs_check.steps import listed
from proofs_check.verdicts import Verdict
from theory.language.parser import read_claim, read_name
from theory.language.problem import DIM
from theory.language.tree import Apply, Expr, Name, Node, Relation, names_in, walk


class Change(IntEnum):
    """What the repairs do to a statement."""

    NOTHING = 0
    CONFIDENCE = 1
    CONSTANT = 2  # a factor that does not vary
    SUBSTANCE = 3


class Gravity(IntEnum):
    SINKS = 0
    CONSTANT = 1
    MENDED = 2
    ASIDE = 3

    @property
    def heading(self) -> str:
        return (
            "A result fails, or must be restated",
            "A constant or a confidence level changes",
            "The proof can be mended, and no result changes",
            "No result rests on these",
        )[self]


@dataclass(frozen=True)
class Finding:
    step: StepResult
    gravity: Gravity
    effect: Line


class Consequences:
    def __init__(self, result: AuditResult, outline: Outline) -> None:
        self.outline = outline
        varying = _varying(result)
        self.changes = {step.id: _change(step, varying) for step in result.steps}
        self.carried_to = {
            step.id: [other for other in outline.above[step.id] if _carries(step, outline.steps[other])]
            for step in result.steps
        }
        self.findings = sorted(map(self._finding, result.findings), key=self._rank)

    def _rank(self, finding: Finding) -> tuple[int, int, int]:
        return finding.gravity, weight(finding.step), -len(self.outline.theorems_above[finding.step.id])

    def _finding(self, step: StepResult) -> Finding:
        above, links = self.outline.theorems_above[step.id], self.outline.links
        at_stake = [step.id, *above] if step.fate else above
        if not at_stake:
            return Finding(step, Gravity.ASIDE, "")
        if step.after_repairs.is_unsettled:
            return self._unrepaired(step, at_stake)
        if is_newly_assumed(step):
            return Finding(step, Gravity.SINKS, ("It becomes a further assumption of ", links(at_stake, 4), "."))
        if broken := self._broken_by(step):
            return Finding(step, Gravity.SINKS, ("Its repair is not enough for ", links(broken, 4), "."))
        substantial = self._restated(step, Change.SUBSTANCE)
        restated = substantial or self._restated(step, Change.CONFIDENCE)
        if restated:
            others = links((each for each in restated if each != step.id), 4)
            effect = ("The repair carries into ", others, ".") if others else ""
            return Finding(step, Gravity.SINKS if substantial else Gravity.CONSTANT, effect)
        if hidden := [each.id for each in self._reached(step.id, Change.CONFIDENCE) if _is_order_theorem(each)]:
            return Finding(
                step, Gravity.CONSTANT, ("It affects only the unstated constants of ", links(hidden, 4), ".")
            )
        kept = [step.id] if step.fate else above
        return Finding(step, Gravity.MENDED, ("Once it is mended, it changes nothing in ", links(kept, 4), "."))

    def _unrepaired(self, step: StepResult, at_stake: list[str]) -> Finding:
        lost = [theorem for theorem in at_stake if self.outline.theorems[theorem].fate is not Fate.STANDS]
        if not lost:
            return Finding(step, Gravity.MENDED, ("A direct proof covers ", self.outline.links(at_stake, 4), "."))
        return Finding(step, Gravity.SINKS, ("No checked repair yet. At stake: ", self.outline.links(lost, 4), "."))

    def _reached(self, start: str, least: Change) -> list[StepResult]:
        """The steps that take up a run of statements from this one on, each changed at least so much."""
        steps = self.outline.steps

        def changed(step_id: str) -> bool:
            if self.changes[start] is Change.CONFIDENCE and not _confidence_changes(steps[step_id]):
                return False
            return self.changes[step_id] >= least

        ids = [start, *self.outline.reached(start, self.carried_to, changed)] if changed(start) else []
        return [steps[each] for each in ids]

    def _broken_by(self, step: StepResult) -> list[str]:
        """The steps of a theorem's proof that followed from it as printed, and do not from its repair."""
        return [
            each.id
            for each in self._reached(step.id, Change.CONFIDENCE)
            if each.after_repairs.is_finding
            and not each.verdict.is_finding
            and (each.fate or self.outline.theorems_above[each.id])
        ]

    def _restated(self, step: StepResult, least: Change) -> list[str]:
        """The theorems that its repair changes. Only a change of order shows in one that holds up to a constant."""

        def is_moved(theorem: StepResult) -> bool:
            if self.changes[step.id] is Change.CONFIDENCE:
                return _confidence_changes(theorem)
            return _is_rewritten(theorem) and (not _is_order_theorem(theorem) or _order_changes(step))

        theorems = (each for each in self._reached(step.id, least) if each.fate and self.changes[each.id] >= least)
        return [each.id for each in theorems if each is step or is_moved(each)]


def is_newly_assumed(step: StepResult) -> bool:
    """Whether its repair is to take the same statement on trust."""
    argued = not (step.step.assumed or step.step.rule)
    return argued and step.verdict.is_finding and step.after_repairs is Verdict.ASSUMED and not _is_rewritten(step)


def _is_order_theorem(step: StepResult) -> bool:
    return bool(step.fate and step.printed.plan.order)


def _order_changes(step: StepResult) -> bool:
    order_fails = step.printed.plan.order and (step.verdict is Verdict.REFUTED or _is_rewritten(step))
    return bool(order_fails) or _rates(step.printed) != _rates(step.repaired)


def _confidence_changes(step: StepResult) -> bool:
    return step.printed.plan.statement.fails_with != step.repaired.plan.statement.fails_with


def _is_rewritten(step: StepResult) -> bool:
    return _wording(step.printed) != _wording(step.repaired) or _confidence_changes(step)


def _wording(checked: Checked) -> tuple[set[Relation], set[Relation]]:
    return {*_claims(checked)}, {*checked.plan.statement.conditions}


def _carries(step: StepResult, above: StepResult) -> bool:
    """Whether a change in a step can alter one that rests on it: as a premise, a bound or a constant."""
    passes = (above.printed.plan.step, above.repaired.plan.step)
    cited = any(step.id in premises_of(each) or (each.rate and each.rate.of == step.id) for each in passes)
    names = any(each.best or each.choose or each.rate for each in (step.step, step.repaired.plan.step))
    return cited or (names and step.printed.plan.constants != step.repaired.plan.constants)


def _varying(result: AuditResult) -> frozenset[str]:
    """The sample size and what moves with it. Empty if the audit names no sample size."""
    audit, plans = result.audit, [step.printed.plan for step in result.steps]
    jobs = [plan.derivation for plan in plans if isinstance(plan.derivation, RateJob)]
    sizes = {*map(read_name, filter(None, [audit.sample_size])), *(job.n for job in jobs)}
    sizes |= {plan.order.n for plan in plans if plan.order}
    if not sizes:
        return frozenset()
    failures = (plan.statement.fails_with for plan in plans)
    levels = names_in(failure for failure in failures if failure and len(failure.names) == 1)
    return levels.union(sizes, map(read_name, [*listed(audit.random), *audit.depends]), *(job.tune for job in jobs))


def _change(step: StepResult, varying: frozenset[str]) -> Change:
    before, after = step.printed, step.repaired
    if before is after:
        return Change.NOTHING
    refuted = step.verdict is Verdict.REFUTED
    if _rates(before) != _rates(after) or (refuted and before.plan.order):
        return Change.SUBSTANCE
    claims, conditions = zip(_wording(before), _wording(after), strict=True)
    if claims[0] == claims[1] and conditions[0] == conditions[1]:
        if _confidence_changes(step):
            return Change.CONFIDENCE
        return Change.SUBSTANCE if refuted and step.step.repair is not None else Change.NOTHING
    names = names_in(claims[0] | claims[1])
    if (step.step.best and claims[0] != claims[1]) or _inherits_only_constants(step, varying):
        return Change.CONSTANT
    if not names & varying:
        varying = names  # then only a number counts as a constant
    varying |= {DIM} | {side.name for link in claims[0] for side in link.children if isinstance(side, Name)}
    forms = [{_form(link, varying) for link in links} for links in claims]
    limits = [{_form(each, varying) if each.names & varying else each for each in given} for given in conditions]
    return Change.CONSTANT if forms[0] == forms[1] and limits[0] == limits[1] else Change.SUBSTANCE


def _inherits_only_constants(step: StepResult, varying: frozenset[str]) -> bool:
    """Whether it reads the same in both passes, and what it takes from beneath are factors that do not vary."""
    if step.step.repair is not None or not step.step.claim:
        return False
    before, after = step.printed.plan.constants, step.repaired.plan.constants
    typed = read_claim(step.step.claim)
    changed = {name for name in typed.names & {*before} & {*after} if before[name] != after[name]}
    values = names_in(constants[name] for name in changed for constants in (before, after))
    powers = (part for link in typed.relations for part in walk(link) if isinstance(part, Apply) and part.op == "^")
    return bool(changed) and not values & varying and not changed & names_in(part.args[1] for part in powers)


def _rates(checked: Checked) -> list[Hashable]:
    return [(regime.when, regime.rate) for regime in checked.rate.regimes] if checked.rate else []


def _claims(checked: Checked) -> Iterator[Relation]:
    plan = checked.plan
    if not any(case.let for case in plan.step.cases):
        yield from plan.statement.links
        return
    for check in plan.inference:
        yield from check.problem.links if check.role in (Role.STATEMENT, Role.INFERENCE) else ()


def _form(node: Node, varying: frozenset[str]) -> Hashable:
    """A formula without its constant factors. Exponents, signs and the other factors are kept."""
    match node:
        case Relation():
            link = node.ascending()
            return link.op, _form(link.left, varying), _form(link.right, varying)
        case _ if not node.names & varying:
            return None
        case Apply("+"):
            return frozenset(_form(term, varying) for term in _terms(node))
        case Apply("*" | "/"):
            factors = list(_factors(node, varying, 1))
            return factors[0][0] if [power for _, power in factors] == [1] else frozenset(Counter(factors).items())
        case Apply("^", (base, exponent)) if base.names & varying:
            return "^", _form(base, varying), exponent
        case Apply(op, args) if op != "^":
            return op, *(_form(arg, varying) for arg in args)
    return node


def _terms(expr: Expr) -> list[Expr]:
    return [term for arg in expr.args for term in _terms(arg)] if isinstance(expr, Apply) and expr.op == "+" else [expr]


def _factors(expr: Expr, varying: frozenset[str], power: int) -> Iterator[tuple[Hashable, int]]:
    if isinstance(expr, Apply) and expr.op in ("*", "/"):
        yield from _factors(expr.args[0], varying, power)
        yield from _factors(expr.args[1], varying, power if expr.op == "*" else -power)
    elif expr.names & varying:
        yield _form(expr, varying), power
