"""What one step says, the evidence for its verdict, and its repair, as labelled facts."""

import re
from collections.abc import Mapping
from dataclasses import replace

from proofs_check.output.wording import evidence
from proofs_check.planning.graph import premises_of
from proofs_check.planning.planner import scope_of
from proofs_check.reports.content import Badge, Fact, Line, Math, joined
from proofs_check.reports.notation import Notation
from proofs_check.results import Checked, StepResult, Support
from proofs_check.steps import Audit, Step, given_of, listed
from proofs_check.verdicts import Judgement, Verdict
from theory.language.parser import read_claim, read_conditions, read_expression, read_name
from theory.language.tree import Expr, names_in

_STILL_OVER = {
    Support.BROKEN: ", but it rests on a step that still fails",
    Support.OPEN: ", but it rests on a step that is undecided",
}
_WIDEST_SYMBOL = 30  # glyphs; a symbol need not break across lines, so a wider one gives way to its name


class Accounts:
    def __init__(self, audit: Audit) -> None:
        symbols = {read_name(name): latex for name, latex in audit.symbols.items() if _fits(latex)}
        self.scope = scope_of(audit)
        self.notation = Notation(symbols, self.scope.kinds, self.scope.opaque)
        self.standing_conditions = self.notation.conditions(audit.given)

    def _notation(self, checked: Checked) -> Notation:
        step = checked.plan.step
        return replace(self.notation, kinds=self.scope.adding(step.given, step.let).kinds)

    def claim(self, checked: Checked) -> Line:
        """As it was typed, with the printed value of a constant in place."""
        step, notation = checked.plan.step, self._notation(checked)
        if step.rate:
            bound = notation.formula(read_expression(step.rate.bound).expression) if step.rate.bound else step.rate.of
            return "the best rate of ", bound
        links = read_claim(step.claim).relations if step.claim.strip() else ()
        level = (", except with probability ", self._typed(step.fails_with)) if step.fails_with else ""
        uniform = (" for all ", self._typed(step.for_all.name), " at once") if step.for_all else ""
        return notation.chain(links, up_to_a_constant=bool(step.order)), uniform, level

    def statement(self, checked: Checked) -> list[Fact]:
        step, notation = checked.plan.step, self._notation(checked)
        facts = [
            ("claim", self.claim(checked)),
            ("where", self.abbreviations(checked)),
            ("given", notation.conditions(given_of(step))),
            *(("case", joined([notation.conditions(case.given), self._lets(case.let)], ": ")) for case in step.cases),
        ]
        if step.induction:
            facts.append(("by", ("induction on ", self._typed(step.induction.name))))
        if step.order:
            names = joined(self._typed(name) for name in listed(step.order.constants))
            depending = (" that depends only on ", names) if names else ""
            facts.append(("meaning", ("for large ", self._typed(step.order.n), ", up to a constant", depending)))
        if checked.plan.failure and not step.fails_with:
            facts.append(("fails with", (notation.formula(checked.plan.failure), ", by the union bound")))
        return [(label, line) for label, line in facts if joined([line])]

    def abbreviations(self, checked: Checked) -> Line:
        """Each `let` and each constant that the statement uses, directly or through another."""
        step, notation = checked.plan.step, self._notation(checked)
        chosen = {**step.choose, **({step.best.name: step.best.printed} if step.best and step.best.printed else {})}
        lets = self.scope.adding((), {**step.let, **chosen}).lets
        values = {**checked.plan.constants, **{name: phrase.expression for name, phrase in lets.items()}}
        used = _reached(_spoken(step), values)
        return joined(notation.definition(name, values[name]) for name in used)

    def _lets(self, let: Mapping[str, str]) -> Line:
        values = {read_name(name): read_expression(text).expression for name, text in let.items()}
        return joined(self.notation.definition(name, value) for name, value in values.items())

    def _typed(self, text: str) -> Math:
        return self.notation.formula(read_expression(text).expression)

    def evidence(self, checked: Checked, *, details: bool = True) -> list[Fact]:
        notation = replace(self.notation, kinds=checked.plan.statement.kinds)
        facts = evidence_of(_relevant(checked.judgement, checked), notation, details=details)
        for label, other in (("inference", checked.inference), ("statement", checked.by_itself)):
            if other and other is not checked.judgement and other.verdict is not Verdict.ASSUMED:
                remarks = [_reason(other), *(other.lines if details and not other.method else ())]
                facts.append((label, joined([other.verdict.value, *remarks], "; ")))
        if checked.best:
            facts.append(("derived", self.derived(checked)))
        return facts

    def derived(self, checked: Checked) -> Line:
        return self.notation.best(checked.best) if checked.best else "not found"

    def repair(self, step: StepResult) -> list[Fact]:
        """What differs in the second pass, and its verdict there."""
        mended = step.step.repair is not None
        if not mended and step.after_repairs is step.verdict and step.repaired.best == step.printed.best:
            return []
        printed = self.statement(step.printed)
        changed = [fact for fact in self.statement(step.repaired) if fact not in printed]
        note = step.repaired.plan.step.note if mended else "With the repairs beneath it in place."
        verdict = Badge(step.after_repairs.value, step.after_repairs.value)
        over = _STILL_OVER.get(step.support, "") * step.after_repairs.passes
        reason = "" if step.after_repairs.passes else _reason(step.repaired.judgement)
        premises = [premises_of(checked.plan.step) for checked in (step.printed, step.repaired)]
        route = ", ".join(premises[1]) * (premises[0] != premises[1])
        facts: list[Fact] = [
            ("", note),
            *changed,
            ("from", route),
            ("verdict", (joined([verdict, reason], ": "), over)),
        ]
        return [(label, line) for label, line in facts if line]


def evidence_of(judgement: Judgement, notation: Notation, *, details: bool = True) -> list[Fact]:
    """The sentences of `wording.evidence`, with their formulas set as mathematics."""
    certificate = judgement.certificate
    point = notation.point(judgement.witness or (certificate.point if certificate else {}))
    typeset: dict[str, Line] = dict.fromkeys(("witness", "tightest", "admissible"), point)
    typeset |= {"because": _reason(judgement), "conflict": notation.chain(judgement.conflict)}
    if certificate and certificate.link:
        typeset["fails"] = notation.chain([certificate.link])
    return [(label, typeset.get(label) or text) for label, text in evidence(judgement, details=details)]


def _reason(judgement: Judgement) -> str:
    # A crash's message may hold a local path.
    return "an internal error; `proofs-check audit` shows it" if judgement.fault else judgement.reason


def _relevant(judgement: Judgement, checked: Checked) -> Judgement:
    """Without the values that a model supplies for names that the step never mentions."""
    plan = checked.plan
    supplied = {name for check in plan.by_itself for name in check.formulas}
    problems = (
        each for check in (*plan.inference, *plan.by_itself) for each in (check.problem, check.parameters) if each
    )
    idle = supplied - plan.statement.names.union(*(each.kinds for each in problems))
    if not judgement.witness or not idle:
        return judgement
    return replace(judgement, witness={name: value for name, value in judgement.witness.items() if name not in idle})


def _fits(symbol: str) -> bool:
    glyphs = re.sub(r"\\(math[a-z]+|text[a-z]*|left|right|frac)|[{}_^ ]", "", symbol)
    return len(re.sub(r"\\[A-Za-z]+|\\.", "x", glyphs)) <= _WIDEST_SYMBOL


def _spoken(step: Step) -> frozenset[str]:
    relations = [read_conditions(text) for text in (step.claim, *given_of(step)) if text.strip()]
    formulas = [step.fails_with, *([step.rate.bound, step.rate.expect] if step.rate else [])]
    return frozenset().union(*(each.names for each in (*relations, *map(read_expression, filter(None, formulas)))))


def _reached(names: frozenset[str], values: Mapping[str, Expr]) -> list[str]:
    reached: list[str] = []
    while fresh := sorted((names & {*values}) - {*reached}):
        reached += fresh
        names = names_in(values[name] for name in fresh)
    return reached
