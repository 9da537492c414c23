"""Instances of the table's rules at a term.

Matching only proposes values for a rule's variables. They are parts of defined formulas, and the rule's kinds and
conditions are then proved for them, so a loose match can waste work but cannot make a false fact.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TypeAlias

from proofs_check.prover.goal import Proof
from proofs_check.prover.linear_form import negative, sum_of, times
from proofs_check.prover.operators.forms import (
    HALF,
    IDENTITY,
    MINUS_ONE,
    TWO,
    Forms,
    base_and_exponent,
    product_of,
    summands,
    terms_in,
)
from proofs_check.prover.operators.rules import RULES, Rule
from proofs_check.prover.operators.setting import EVIDENT, Setting, whole
from proofs_check.prover.operators.steps import Step, pulls
from proofs_check.prover.operators.structure import above_zero, evidently_positive
from proofs_check.prover.prover import every
from theory.language.functions import MATRIX, SCALAR
from theory.language.problem import DIM, Kind
from theory.language.tree import INFINITY, ONE, ZERO, Apply, Expr, Name, Number, Relation, call, substitute

Binding: TypeAlias = Mapping[str, Expr]


@dataclass(frozen=True)
class Trigger:
    """A term of a rule, which the rule bounds from above or below when `relation` is read left to right."""

    rule: Rule
    relation: Relation
    pattern: Apply
    others: tuple[Apply, ...]
    variables: frozenset[str]


@cache
def _triggers() -> dict[tuple[str, bool], list[Trigger]]:
    table: dict[tuple[str, bool], list[Trigger]] = {}
    for rule in RULES:
        claim = _forms(rule).tidy(rule.problem.links[0])
        variables = claim.names - {DIM}
        for relation in (claim, Relation("==", claim.right, claim.left))[: 1 + (claim.op == "==")]:
            for pattern, upwards in pulls(relation):
                side = set(terms_in(relation.left if upwards else relation.right))
                can_start = variables <= pattern.names or (upwards and len(side) == 1)
                if pattern in side and (pattern == claim.left if rule.eliminates else can_start):
                    others = tuple(term for term in dict.fromkeys(terms_in(relation)) if term != pattern)
                    table.setdefault((pattern.op, upwards), []).append(
                        Trigger(rule, relation, pattern, others, variables)
                    )
    return table


def instances(setting: Setting, term: Apply, upwards: bool, known: Sequence[Apply], wanted: set[str]) -> Iterator[Step]:
    """Facts that bound the term. `known` terms fill the other variables; `wanted` lists the measures worth bringing."""
    for trigger in _triggers().get((term.op, upwards), ()):
        brought = {other.op for other in trigger.others} | (trigger.relation.names & {DIM})
        if not trigger.rule.eliminates and not brought <= wanted:
            continue
        seen = set()
        for partial in _match_term(setting, trigger, trigger.pattern, term, {}):
            for binding in _completed(
                setting, trigger, trigger.others, partial, [each for each in known if each != term]
            ):
                if (key := tuple(sorted(binding.items()))) in seen:
                    continue
                seen.add(key)
                setting.prover.spend(0.05)
                if (support := _conditions(setting, trigger.rule, binding)) is not None:
                    relation = setting.tidy(substitute(trigger.relation, binding))
                    yield Step(trigger.rule.name, relation, tuple(support), final=trigger.rule.eliminates)


def _completed(
    setting: Setting, trigger: Trigger, patterns: Sequence[Apply], binding: Binding, known: Sequence[Apply]
) -> Iterator[Binding]:
    if trigger.variables <= binding.keys():
        yield binding
    elif patterns and patterns[0].names <= binding.keys():
        yield from _completed(setting, trigger, patterns[1:], binding, known)
    elif patterns:
        for term in known:
            for extended in _match_term(setting, trigger, patterns[0], term, binding):
                yield from _completed(setting, trigger, patterns[1:], extended, known)


def _conditions(setting: Setting, rule: Rule, binding: Binding) -> list[Proof] | None:
    def has_kind(value: Expr, kind: Kind) -> Proof | None:
        if kind is Kind.SYMMETRIC:
            return EVIDENT if setting.is_symmetric(value) else None
        if kind is Kind.INTEGER:
            return setting.ask(whole(value))
        if kind not in (Kind.PSD, Kind.PD):
            return EVIDENT
        if setting.orders:
            return setting.holds(above_zero(value, kind is Kind.PD))
        return evidently_positive(setting, value, kind is Kind.PD)

    if every(has_kind(value, rule.problem.kinds[name]) for name, value in binding.items()) is None:
        return None
    return every(setting.holds(setting.tidy(substitute(each, binding))) for each in rule.problem.conditions)


def _match_term(setting: Setting, trigger: Trigger, pattern: Apply, term: Apply, binding: Binding) -> Iterator[Binding]:
    """A term matches in each spelling of its value: transposed, rotated, or with its operands exchanged."""
    if pattern.op != term.op:
        return
    operand, wanted = term.args[0], pattern.args
    spellings = [term.args]
    if term.op == "dot":
        spellings.append(term.args[::-1])
    elif term.op == "trace":
        factors = setting.factors(operand)[1]
        spellings += [(product_of(factors[at:] + factors[:at]),) for at in range(1, len(factors))]
    elif term.op == "norm" and setting.shape(operand) != MATRIX:
        spellings, wanted = [(*term.args, TWO)[:2]], (*wanted, TWO)[:2]
    elif term.op == "norm" and trigger.rule.name == "Cordes":
        spellings.append((setting.transposed(operand),))
    for spelling in spellings:
        if len(spelling) == len(wanted):
            yield from _match_all(setting, trigger.rule, wanted, spelling, binding)


def _match_all(
    setting: Setting, rule: Rule, patterns: Sequence[Expr], exprs: Sequence[Expr], binding: Binding
) -> Iterator[Binding]:
    if not patterns:
        yield binding
        return
    for extended in _match(setting, rule, patterns[0], exprs[0], binding):
        yield from _match_all(setting, rule, patterns[1:], exprs[1:], extended)


def _match(setting: Setting, rule: Rule, pattern: Expr, expr: Expr, binding: Binding) -> Iterator[Binding]:
    if INFINITY in (pattern, expr):
        yield from [binding] * (pattern == expr)
        return
    shape = _forms(rule).shape(pattern)
    expr = setting.as_matrix(expr) if shape == MATRIX else expr
    if shape == SCALAR and pattern == ONE and setting.shape(expr) == MATRIX:
        pattern, shape = IDENTITY, MATRIX
    if shape != setting.shape(expr):
        return
    if isinstance(pattern, Name | Number):
        if isinstance(pattern, Name) and pattern != IDENTITY and pattern.name not in binding:
            yield {**binding, pattern.name: expr}
        elif setting.equal(substitute(pattern, binding), expr):
            yield binding
    elif isinstance(pattern, Apply):
        for parts in _parts(setting, rule, pattern, expr):
            yield from _match_all(setting, rule, pattern.args, parts, binding)


def _parts(setting: Setting, rule: Rule, pattern: Apply, expr: Expr) -> Iterator[Sequence[Expr]]:
    """The ways to read a formula as the pattern's operation."""
    coefficient, factors = setting.factors(expr)
    match pattern.op:
        case "neg":
            yield [negative(expr)]
        case "transpose":
            yield [setting.transposed(expr)]
        case "*" if _forms(rule).shape(pattern.args[0]) == SCALAR:
            yield coefficient, product_of(factors)
        case "*":
            for left, right in _cuts(setting, factors):
                yield times(coefficient, left), right
        case "+" | "-":
            for left, right in _groupings(setting, expr):
                yield left, right if pattern.op == "+" else sum_of(summands(-right))
        case "^" if coefficient == ONE and len(factors) == 1:
            base, exponent = base_and_exponent(factors[0])
            if exponent != ONE or pattern.args[1] == Name("q"):
                yield base, exponent
        case op if len(factors) == 1 and isinstance(factors[0], Apply) and factors[0].op == op:
            if coefficient == ONE:
                yield factors[0].args
            elif op == "outer":
                # A root on each side keeps a square a square.
                scale = call("sqrt", coefficient) if setting.has_sign(coefficient, ">=") else None
                left, right = factors[0].args
                yield coefficient * left, right
                yield from [(scale * left, scale * right)] if scale and left == right else ()


def _cuts(setting: Setting, factors: Sequence[Expr]) -> Iterator[tuple[Expr, Expr]]:
    """Between two factors, or through the middle of a square or of the inverse of a pd matrix."""
    for at in range(1, len(factors)):
        yield product_of(factors[:at]), product_of(factors[at:])
    for at, (base, exponent) in enumerate(map(base_and_exponent, factors)):
        inside = 0 < at < len(factors) - 1
        if exponent == TWO or (inside and exponent == MINUS_ONE and evidently_positive(setting, base, False)):
            half = setting.power(base, exponent * HALF)
            yield product_of([*factors[:at], half]), product_of([half, *factors[at + 1 :]])


def _groupings(setting: Setting, expr: Expr) -> Iterator[tuple[Expr, Expr]]:
    """A sum as one term and the rest, in both orders, and as it was bracketed."""
    parts = summands(expr)
    if len(parts) > 3 and isinstance(expr, Apply) and expr.op in ("+", "-"):
        yield expr.args[0], expr.args[1] if expr.op == "+" else -expr.args[1]
    for at, part in enumerate(parts):
        if (rest := sum_of(parts[:at] + parts[at + 1 :])) != ZERO:
            yield part, rest
            yield from [(rest, part)] * (len(parts) > 2)


@cache
def _forms(rule: Rule) -> Forms:
    return Forms(rule.problem.kinds)
