"""The chain of constants beneath each theorem: as printed, as its printed premises give it, and as repaired."""

from collections.abc import Iterator

from proofs_check.reports.accounts import Accounts
from proofs_check.reports.consequences import Change, Consequences
from proofs_check.reports.content import Fact, Group, Line, Table, joined
from proofs_check.reports.outline import Outline
from proofs_check.results import Checked, StepResult
from proofs_check.steps import listed
from theory.language.parser import read_expression, read_name

_CAPTION = (
    "The constants of each result. A derived value is what the printed premises give; a repaired one is what they give "
    "once every repair is in place."
)


def constants_table(outline: Outline, accounts: Accounts, consequences: Consequences) -> Table:
    """Each constant stands once, under the first result whose own proof has it."""
    waiting = {
        step.id: facts
        for step in outline.steps.values()
        if (facts := list(_chain(step, accounts, consequences.changes[step.id])))
    }
    groups, holders = [], set()
    for theorem in outline.theorems.values():
        proof = outline.proof_of(theorem.id)
        labels = {f"proof:{label}" for label in listed(theorem.step.at)}
        beneath = {*proof} - {*outline.theorems}
        own = [each for each in waiting if each in beneath or labels & {*listed(outline.steps[each].step.at)}]
        own = [each for each in own if each != theorem.id] + [theorem.id] * (theorem.id in waiting)
        if rows := [row for each in own for row in _rows(outline, each, waiting.pop(each))]:
            cited = outline.links(each for each in proof if each in holders)
            groups.append(Group((outline.link(theorem.id), (", after those of ", cited) if cited else ""), rows))
            holders.add(theorem.id)
    if rows := [row for each, facts in waiting.items() for row in _rows(outline, each, facts)]:
        groups.append(Group("Other constants" if groups else "", rows))
    return Table("constants", _CAPTION, (("Step", 0.22), ("", 0.12), ("Value", 0.66)), groups)


def _rows(outline: Outline, step_id: str, facts: list[Fact]) -> list[tuple[Line, ...]]:
    title = outline.steps[step_id].step.title * (step_id not in outline.theorems)
    titled = [("", title), *facts] if title else facts
    return [("" if index else outline.link(step_id), label, line) for index, (label, line) in enumerate(titled)]


def _chain(step: StepResult, accounts: Accounts, change: Change) -> Iterator[Fact]:
    asked = step.step.best
    if asked and asked.printed:
        yield "printed", accounts.notation.definition(read_name(asked.name), read_expression(asked.printed).expression)
    if asked:
        yield "derived", accounts.derived(step.printed)
    if step.repaired.plan.step.best and (_value(step.repaired) != _value(step.printed) or step.step.repair is not None):
        yield "repaired", accounts.derived(step.repaired)
    if not asked and change is Change.CONSTANT and (step.fate or step.verdict.is_finding):
        printed, repaired = (_written(checked, accounts) for checked in (step.printed, step.repaired))
        if printed != repaired:
            yield from (("printed", printed), ("repaired", repaired))


def _value(checked: Checked) -> object:
    return checked.best and checked.best.value


def _written(checked: Checked, accounts: Accounts) -> Line:
    facts = accounts.statement(checked)
    shown = ((f"{label} " * (label != "claim"), line) for label, line in facts if label in ("claim", "where", "case"))
    return joined(shown, "; ")
