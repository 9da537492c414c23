"""One pass over an audit: each step's checks, planned after the steps that it rests on."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import replace
from itertools import chain

from proofs_check.planning.abbreviations import Abbreviations, located
from proofs_check.planning.cases import cover_checks
from proofs_check.planning.checks import BestJob, Check, Plan, RateJob, Role
from proofs_check.planning.cited import Cited
from proofs_check.planning.derivations import best_job, derived_names, rate_job, variables
from proofs_check.planning.events import events_of, total_probability, union
from proofs_check.planning.graph import as_uses, premises_of, rests_on
from proofs_check.planning.induction import induction_checks, induction_events, inductive_branch
from proofs_check.planning.inference import inference_checks, label
from proofs_check.planning.on_models import model_check
from proofs_check.planning.opaque import Opaque
from proofs_check.planning.premises import Branch
from proofs_check.planning.statement import Scope, Statement
from proofs_check.planning.uniform import Index, index_of
from proofs_check.steps import Audit, Case, Induction, Order, Premises, Step, given_of, listed
from theory.errors import InputError
from theory.language.parser import read_claim, read_name
from theory.language.tree import Expr, Name, Relation, names_in

_WHOLE = Case(())


class Planner:
    def __init__(self, audit: Audit) -> None:
        self.plans: dict[str, Plan] = {}
        self.sample_size = read_name(audit.sample_size) if audit.sample_size else ""
        self.scope = scope_of(audit)
        self.shared = self.scope.statement("")
        self.abbreviated = {  # abbreviations among the arguments of a dependent name, and that name
            argument: read_name(name)
            for name, on in audit.depends.items()
            for argument in self.scope.behind(map(read_name, listed(on))) & self.scope.lets.keys()
        }
        self.cited = Cited.of(audit.steps, self.scope)

    def second_pass(self) -> Planner:
        other = copy(self)
        other.plans = {}
        return other

    def plan_after(self, step: Step, printed: Planner) -> None:
        """Most steps have no repair, and see the same of the steps beneath as before: their plans are kept."""
        before = printed.plans[step.id]
        sources = (event.step for other in premises_of(step) for event in self.plans[other].events)
        beneath = chain(rests_on(step), sources if step.cases else ())
        if before.step is step and all(self.plans[other].offers_the_same(printed.plans[other]) for other in beneath):
            self.plans[step.id] = before
        else:
            self.plan(step)

    def plan(self, step: Step, derived: Mapping[str, Expr] | None = None) -> Plan:
        """`derived` holds the values of the step's own derivation, once that has run."""
        _check_fields(step)
        own = [*derived_names(step), *map(read_name, [*step.choose, *([step.best.name] if step.best else [])])]
        constants, pending = self._inherited(step, own)
        beneath = names_in(link for other in premises_of(step) for link in self.plans[other].as_premise.links)
        coming = frozenset({*pending, *own})
        known = self.scope.known | beneath | coming
        inherited = frozenset({*constants, *pending})
        scope = replace(self.scope, known=known, coming=coming, inherited=inherited).fixing(constants)
        scope = scope.adding(given_of(step), step.let)
        derivation: BestJob | RateJob | None = None
        if step.best:
            derivation = best_job(step.best, self._argue(step, scope).inference)
        if step.rate:
            source = self.plans[step.rate.of].statement if step.rate.of else None
            derivation = rate_job(step.rate, scope, scope.statement(""), source)
        chosen = {**step.choose, **({step.best.name: step.best.printed} if step.best and step.best.printed else {})}
        scope = scope.fixing(derived or {}).adding((), chosen)
        constants |= {name: scope.written_out(Name(name)) for name in own if name in scope.values}
        pending |= {name: step.id for name in derived_names(step) if name not in constants}
        taken = {name: scope.values[name] for name in _looking_free(step, scope) if name in constants}
        plan = replace(
            self._argue(step, scope), taken=taken, derivation=derivation, constants=constants, pending=pending
        )
        self.plans[step.id] = plan
        return plan

    def _inherited(self, step: Step, own: Sequence[str]) -> tuple[dict[str, Expr], dict[str, str]]:
        """The constants of the steps beneath, with a value or pending. Of two with one name, the later listed wins."""
        merged: dict[str, Expr | str] = {}
        for other in rests_on(step):
            merged.update(self.plans[other].constants)
            merged.update(self.plans[other].pending)
        kept = [(name, value) for name, value in merged.items() if name not in own]
        constants = {name: value for name, value in kept if isinstance(value, Expr)}
        return constants, {name: value for name, value in kept if isinstance(value, str)}

    def _argue(self, step: Step, scope: Scope) -> Plan:
        statement = scope.statement(step.claim, step.fails_with)
        index = index_of(step, scope, statement)
        if index and step.induction:
            return self._induct(step, step.induction, index, statement)
        cases, branches = step.cases or [_WHOLE], []
        for number, case in enumerate(cases, 1):
            with located(f"case {number}" if step.cases else ""):
                branches.append(self._branch(step, case, scope.adding(case.given, case.let) if step.cases else scope))
        if index or (len(branches) > 1 and self._split_at_random(statement, branches)):
            events = union(*(branch.events for branch in branches))
            if index and events:
                branches[0].sides += index.checks(events, statement)
                events = index.over(events)
            branches = [replace(branch, events=events) for branch in branches]
        opaque = frozenset().union(*(branch.opaque for branch in branches))
        inference, by_itself = list[Check](), list[Check]()
        for number, (case, branch) in enumerate(zip(cases, branches, strict=True), 1):
            with located(f"case {number}" if step.cases else ""):
                on_models = self._on_models(step, case, branch)
                by_itself += on_models
                if _is_argued(step, case):
                    inference += inference_checks(step, case, branch, self._why_only_a_gap(step, case, branch, opaque))
                elif any(_is_argued(step, other) for other in cases):
                    inference += on_models  # they are all that this case has
        if step.cases and (inference or by_itself):
            with located("cases"):
                (inference or by_itself).extend(self._cover(step, scope, branches))
        if not by_itself:
            by_itself += self._alone(step, statement, branches, opaque)
        modelled = step.on or any(case.on for case in cases)
        if step.assumed or step.rule or modelled or (step.fails_with and not premises_of(step)):
            opaque |= names_in(statement.links)
        events, failure = events_of(step.id, statement, [branch.events for branch in branches])
        events = tuple(map(index.covered_by, events)) if index else events
        shown = _with_choice(step, scope)[0] if inference else statement
        order = _order(step, scope)
        return Plan(step, statement, tuple(inference), tuple(by_itself), order, events, failure, opaque, shown)

    def _induct(self, step: Step, induction: Induction, index: Index, statement: Statement) -> Plan:
        with located("induction"):
            start = index.scope.adding((), {induction.name: induction.first})
            base = Branch(start, start.statement(step.claim), None)
            self._take_in(base, induction.base)
            inductive = inductive_branch(index, statement, self.shared)
        self._take_in(inductive, step.follows_from)
        whole = Branch(index.scope, statement, None, events=induction_events(index, base, inductive))
        opaque = base.opaque | inductive.opaque
        inference = tuple(induction_checks(index, whole, base, inductive))
        by_itself = tuple(self._alone(step, statement, [whole], opaque))
        events, failure = events_of(step.id, statement, [whole.events])
        events = tuple(map(index.covered_by, events))
        return Plan(step, statement, inference, by_itself, None, events, failure, opaque, statement)

    def _take_in(self, branch: Branch, *groups: Premises) -> None:
        for use in chain(*map(as_uses, groups)):
            with located(f"premise `{use.step}`"):
                branch.take_in(self.plans[use.step], use.where, self.shared)
        branch.check_randomness()

    def _branch(self, step: Step, case: Case, scope: Scope) -> Branch:
        statement, asked = _with_choice(step, scope)
        for name in map(read_name, (*step.let, *step.choose, *case.let)):
            if name in self.abbreviated and self.abbreviated[name] in map(scope.opaque.original, statement.subject):
                raise InputError(
                    f"`{self.abbreviated[name]}` depends on the audit's abbreviation `{name}`, so a step cannot give "
                    f"`{name}` another meaning; take `{name}` out of the audit's `let`, and define it in the steps"
                )
        branch = Branch(scope, statement, _order(step, scope), asked)
        self._take_in(branch, step.follows_from, case.follows_from)
        if branch.order:
            with located("order"):
                if any(link.op in ("==", "!=") for link in statement.links):
                    raise InputError("the claim of an order step is an inequality, left <= right")
                variables(branch.order.n, statement.names | names_in(branch.known))
        return branch

    def _why_only_a_gap(self, step: Step, case: Case, branch: Branch, opaque: frozenset[str]) -> str:
        """What a counterexample to the step's main check means. Nothing, if it refutes the step."""
        subject = branch.statement.subject
        if step.follows_from or case.follows_from:
            return "it does not follow from the steps that it cites"
        if step.choose:
            return "the object that it supplies does not work"
        elsewhere = premises_of(step) and (subject & opaque or self.cited.in_subject(branch.statement))
        if step.fails_with or branch.scope.opaque.among(subject) or elsewhere:
            return "it is about random or opaque quantities, and cites no premise"
        for other in listed(step.uses):
            if names := self.cited.bounded_by(branch.statement) & self.plans[other].opaque:
                return f"it takes `{min(names)}` from {other}, which is no premise unless it is in `follows_from`"
        return ""

    def _split_at_random(self, statement: Statement, branches: Sequence[Branch]) -> bool:
        """Whether the case that applies may depend on the outcome, so that the events of all the cases add up."""
        split = names_in(
            each for branch in branches for each in branch.statement.conditions if each not in statement.conditions
        )
        sources = [self.plans[event.step].statement for branch in branches for event in branch.events]
        guessed = frozenset().union(*(source.unranged for source in sources))
        if self.scope.opaque.random:
            return bool(self.scope.opaque.random_among(split) or split & guessed)
        # Nothing is declared, so whatever a premise bounds may be random.
        said = [*(link for source in sources for link in source.links), *(k for each in branches for k in each.known)]
        bounded = names_in(link.left for link in said) - names_in(link.right for link in said)
        parameters = names_in(link.right for source in sources for link in source.links)
        return bool(split & (bounded | guessed | self.cited.unranged | (self.cited.bounded - parameters)))

    def _cover(self, step: Step, scope: Scope, branches: Sequence[Branch]) -> list[Check]:
        """The step's own premises help."""
        defined = {read_name(name) for case in step.cases for name in case.let}
        for case in step.cases if defined else ():
            typed = scope.adding(case.given, {}).statement("").conditions[len(scope.statement("").conditions) :]
            for name in sorted(defined & names_in(typed)):
                raise InputError(f"`{name}` decides which case applies, so a case's `let` cannot define it")
        facts = () if defined else self._branch(step, _WHOLE, scope).facts()
        checks = cover_checks(_with_choice(step, scope)[0], [_with_choice(step, each.scope)[0] for each in branches])
        return [replace(check, facts=facts) for check in checks]

    def _on_models(self, step: Step, case: Case, branch: Branch) -> list[Check]:
        if not (models := (*step.on, *case.on)):
            return []
        failure = step.fails_with or (str(total_probability(branch.events)) if branch.events else "")
        checks = [model_check(model, branch.scope, (step.claim, failure), branch.order) for model in models]
        role = Role.INFERENCE if step.choose else Role.STATEMENT
        return [replace(check, role=role, about=label(case), sample_size=self.sample_size) for check in checks]

    def _alone(
        self, step: Step, statement: Statement, branches: Sequence[Branch], opaque: frozenset[str]
    ) -> list[Check]:
        """The statement without its argument, where no name in it can stand for something that the argument knows."""
        argued = premises_of(step) or step.cases or step.induction
        if not argued or step.assumed or step.rule or step.choose or step.fails_with:
            return []
        if any(branch.events for branch in branches) or any(case.let for case in step.cases):
            return []
        # A name that no condition or premise speaks of may stand for anything, such as a risk.
        spoken = names_in(each for branch in branches for each in (*branch.statement.conditions, *branch.known))
        subject, unexplained = statement.subject, statement.unranged - spoken
        if subject & (opaque | unexplained) or self.cited.in_subject(statement) or self.scope.opaque.among(subject):
            return []
        return [Check(Role.STATEMENT, statement.problem(statement.links), order=_order(step, branches[0].scope))]


def _with_choice(step: Step, scope: Scope) -> tuple[Statement, tuple[Relation, ...]]:
    """What `given` asks of a chosen object is claimed, not assumed. An order step's claim cannot take it in, since it
    must hold exactly and not up to a constant: there it comes apart."""
    statement = scope.statement(step.claim, step.fails_with)
    if not step.choose:
        return statement, ()
    chosen = {*map(read_name, step.choose)}
    free = {
        scope.written_out(each) for each in scope.without(chosen).statement("").conditions if not each.names & chosen
    }
    asked = tuple(each for each in statement.conditions if each not in free)
    statement = replace(statement, conditions=tuple(each for each in statement.conditions if each in free))
    return (statement, asked) if step.order else (replace(statement, links=(*statement.links, *asked)), ())


def _looking_free(step: Step, scope: Scope) -> list[str]:
    """The inherited constants of the claim that the conditions give a range or a kind, as they would a variable."""
    if not scope.inherited or not step.claim.strip():
        return []
    ranged = frozenset().union(*(phrase.names for phrase in scope.conditions))
    return sorted(scope.inherited & ranged & scope.behind(read_claim(step.claim).names) - scope.lets.keys())


def scope_of(audit: Audit) -> Scope:
    scope = Scope((), {}, Abbreviations(), frozenset()).adding(audit.given, audit.let)
    with located("random"):
        random = [*map(read_name, listed(audit.random))]
    with located("depends"):
        depends = {}
        for name, on in audit.depends.items():
            arguments = (scope.written_out(Name(read_name(each))).names for each in listed(on))
            depends[read_name(name)] = tuple(dict.fromkeys(each for names in arguments for each in sorted(names)))
        opaque = Opaque.of(depends, random)
    return replace(scope, opaque=opaque, known=opaque.declared | {*map(read_name, audit.symbols)})


def _is_argued(step: Step, case: Case) -> bool:
    """Not if it is assumed, a rate, or checked on models alone."""
    if step.assumed or step.rule or step.rate:
        return False
    return bool(step.follows_from or case.follows_from or not (step.on or case.on))


def _order(step: Step, scope: Scope) -> Order | None:
    if not step.order:
        return None
    with located("order"):
        n, constants = read_name(step.order.n), tuple(map(read_name, listed(step.order.constants)))
        values = {name: scope.written_out(Name(name)) for name in constants}
        renamed = tuple(value.name if isinstance(value, Name) else name for name, value in values.items())
        for name, value in values.items():
            if others := sorted(value.names - {*renamed}):
                raise InputError(
                    f"the constant `{name}` stands for a formula; add its names ({', '.join(others)}) to `constants`, "
                    f"or make it a variable with the condition `{name} == {value}` in place of the abbreviation"
                )
        return Order(n, renamed)


def _check_fields(step: Step) -> None:
    unchecked = step.assumed or step.rule
    if unchecked and premises_of(step):
        raise InputError("an assumed step is not derived; list what it rests on in `uses`, not `follows_from`")
    if step.rate and (step.claim or unchecked or step.follows_from or step.cases or step.best or step.on):
        raise InputError("a rate step has no `claim`, `assumed`, `follows_from`, `cases`, `best` or `on`")
    others = ("assumed", "rule", "cases", "choose", "order", "best", "rate", "on", "for_all")
    for key in (key for key in others if step.induction and getattr(step, key)):
        raise InputError(f"a step by `induction` has no `{key}`; give that a step of its own")
    if not step.claim.strip() and not step.rate and (not unchecked or step.on):
        raise InputError("it needs a `claim`")
