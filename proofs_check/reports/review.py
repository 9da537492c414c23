"""Everything that the reports say about one audit, worked out once for all formats."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING

from proofs_check.output.wording import impracticality, outdating, tally
from proofs_check.reports import rates
from proofs_check.reports.accounts import Accounts
from proofs_check.reports.consequences import Consequences, Finding, Gravity
from proofs_check.reports.constants import constants_table
from proofs_check.reports.content import Badge, Fact, Group, Line, Table, joined, sentence
from proofs_check.reports.fates import Theorem, theorems_of
from proofs_check.reports.outline import INHERITED, Outline, badge, places
from proofs_check.reports.summary import summary
from proofs_check.results import AuditResult, StepResult
from proofs_check.verdicts import Verdict

if TYPE_CHECKING:
    from proofs_check.reports.measurements import Measurements


class Review:
    glossary = (
        "A tested step has no known counterexample, but no proof. An assumed one is a definition, a hypothesis, a "
        "cited result or a rule of logic. One with a gap does not follow from the steps that it cites, but may be true."
    )

    def __init__(self, result: AuditResult) -> None:
        self.result, self.audit = result, result.audit
        self.title = result.audit.title or result.name
        self.outline, self.accounts = Outline(result), Accounts(result.audit)
        self.notation = self.accounts.notation
        self.consequences = Consequences(result, self.outline)

    @cached_property
    def theorems(self) -> list[Theorem]:
        return theorems_of(self.outline, self.consequences, self.notation, self.rate_steps)

    @cached_property
    def rate_steps(self) -> list[StepResult]:
        return [step for step in self.result.steps if step.printed.rate or step.repaired.rate]

    @cached_property
    def summary(self) -> str:
        return summary(self.result, self.consequences.findings, len(self.unsettled))

    @cached_property
    def coverage(self) -> list[tuple[Badge, int]]:
        """The number of steps with each standing, strongest first."""
        styles = {"follows from a failed step": INHERITED, "assumed (logic)": Verdict.ASSUMED.value}
        return [
            (Badge(str(word), styles.get(word, str(word))), count) for word, count in tally(self.result.steps).items()
        ]

    @cached_property
    def findings(self) -> list[tuple[Gravity, list[Finding]]]:
        groups = groupby(self.consequences.findings, key=lambda finding: finding.gravity)
        return [(gravity, list(group)) for gravity, group in groups]

    def facts_of(self, finding: Finding) -> list[Fact]:
        """The printed statement, the witness and the repair, without the proofs."""
        step = finding.step
        evidence = self.accounts.evidence(
            step.printed, details=bool(step.printed.plan.order and step.judgement.witness)
        )
        sides = [line for label, line in evidence if label in ("left", "right")]
        several = len(step.printed.plan.statement.links) > 1
        facts = [*self.accounts.statement(step.printed)]
        for label, line in evidence:
            if label == "left" and len(sides) == 2:
                facts.append(("sides", joined(sides, " against ")))
            elif label not in ("right", "inference") and (label != "fails" or several or step.verdict is Verdict.GAP):
                facts.append((label, line))
        if repair := self.accounts.repair(step):
            lines = ((f"{label} " * (label not in ("", "claim", "verdict")), line) for label, line in repair)
            facts += [("repair" * (index == 0), line) for index, line in enumerate(lines)]
        return [*facts, *([("credit", step.step.credit)] if step.step.credit else [])]

    @cached_property
    def unsettled(self) -> list[tuple[StepResult, Line]]:
        """Steps with no finding as printed, but that are undecided, or that fail once the repairs are in place."""
        found: list[tuple[StepResult, Line]] = []
        for step in self.result.steps:
            if step.verdict is Verdict.UNDECIDED:
                found.append((step, joined(line for _, line in self.accounts.evidence(step.printed))))
            elif not step.verdict.is_finding and step.after_repairs.is_unsettled:
                found.append((step, ("After the repairs: ", self.accounts.repair(step)[-1][1])))
        return found

    @cached_property
    def assumptions(self) -> list[tuple[StepResult, str]]:
        found = []
        for step in (step for step in self.result.steps if step.verdict is Verdict.ASSUMED):
            what = step.step.assumed or f"a rule of logic: {step.step.rule}"
            found.append((step, f"{what}. After the repairs: {why}" if (why := step.step.still_follows) else what))
        return found

    @cached_property
    def cautions(self) -> list[tuple[str, Sequence[tuple[StepResult, Line]]]]:
        """What is no finding, but a reader should know, under its title."""
        impractical = [(step, sentence(impracticality(step))) for step in self.result.steps if step.needs_samples]
        outdated = [(step, sentence(outdating(step))) for step in self.result.steps if step.outdated_by]
        titled: list[tuple[str, Sequence[tuple[StepResult, Line]]]] = [
            ("Not settled", self.unsettled),
            ("Assumed over steps that the repairs change", outdated),
            ("True, but not at a practical sample size", impractical),
        ]
        return [(title, remarks) for title, remarks in titled if remarks]

    @cached_property
    def measurements(self) -> Measurements:
        from proofs_check.reports.measurements import measure

        return measure(self.result, self.outline, self.notation)

    @cached_property
    def quantities(self) -> list[tuple[str, Table]]:
        """The tables of rates and constants that are not empty, each under its title."""
        heading = self.outline.heading
        groups = [group for step in self.rate_steps for group in rates.rate_groups(step, heading(step), self.notation)]
        caption = "Rates and schedules by regime, each up to a constant factor."
        titled = [
            ("Rates", Table("rates", caption, rates.COLUMNS, groups)),
            ("Constants", constants_table(self.outline, self.accounts, self.consequences)),
            *self.measurements.tables,
        ]
        return [(title, table) for title, table in titled if table.groups]

    def tables(self) -> list[Table]:
        """Every table that is not empty."""
        quantities = (table for _, table in self.quantities)
        tables = [self._theorems_table(), *quantities, self._findings_table(), self._steps_table()]
        return [table for table in tables if any(group.rows for group in table.groups)]

    def _theorems_table(self) -> Table:
        rows: list[tuple[Line, ...]] = []
        for each in self.theorems:
            rows.append((each.heading, each.fate))
            rows += [("", ("Derived rate: ", line)) for line in each.rates]
        return Table("theorems", "The fate of each result.", (("Result", 0.36), ("Fate", 0.64)), [Group("", rows)])

    def _findings_table(self) -> Table:
        groups = []
        for gravity, findings in self.findings:
            groups.append(Group(f"{gravity.heading}.", []))
            for finding in findings:
                step = finding.step
                facts = [("note", step.step.note), ("effect", finding.effect), *self.facts_of(finding)]
                groups.append(
                    Group((badge(step), ": ", self.outline.heading(step)), [each for each in facts if each[1]])
                )
        caption = "The findings in order of consequence, each with its witness and its repair."
        return Table("findings", caption, (("", 0.13), ("Finding", 0.87)), groups)

    def _steps_table(self) -> Table:
        rows = []
        for step in self.result.steps:
            after = f"; {step.after_repairs} after repairs" * (step.after_repairs is not step.verdict)
            said = joined(
                [step.step.title or step.step.assumed or step.step.rule, self.accounts.claim(step.printed)], ": "
            )
            rows.append((joined([step.id, places(step)], ", "), said, (badge(step), after)))
        columns = (("Step", 0.22), ("Statement", 0.61), ("Verdict", 0.17))
        return Table("steps", "Every step, with its verdict as printed.", columns, [Group("", rows)])
