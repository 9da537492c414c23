"""Remove one name by the sign of a derivative.

With the other names fixed, the name runs over an interval. The function must be defined and continuous on all of it,
and smooth inside it. If it is monotone, it is least at one end. If it rises and then falls, it is least at one of the
two. If it turns at a point that can be solved for, each side of that point is monotone.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice

from theory.caching import cached_property
from theory.language.problem import Kind
from theory.language.tree import INFINITY, ONE, ZERO, Apply, Expr, Name, Relation, relate, substitute, walk
from theory.z3_reading import rational_value

from ..algebra.derivative import derivative, smoothness
from ..algebra.forms import Form, NoFormError
from ..algebra.lines import Bound, Line, line_along
from ..algebra.normal import Algebra
from ..algebra.solving import essence, solve
from ..goal import Goal, Proof
from ..prover import Level, Prover, every
from .signs import essential_gap, is_order, is_strict, positive

MOST_NAMES = 6
MOST_PLANS = 8
TURN_PENALTY = 5
LONGEST_SLOPE = 60
LONGEST_SHOWN = 70


@dataclass(frozen=True)
class Curve:
    """A function of one name that is to be shown positive, or not negative, on a line."""

    function: Expr
    line: Line
    goal: Goal

    def __str__(self) -> str:
        text = str(self.function)
        return text if len(text) <= LONGEST_SHOWN else "a positive multiple of the gap"

    def on(self, relation: Relation, conditions: tuple[Relation, ...]) -> Goal:
        return Goal(relation, conditions, {**self.goal.kinds, self.line.name: Kind.REAL})

    def inside(self, relation: Relation) -> Goal:
        return self.on(relation, self._interior)

    @cached_property
    def _interior(self) -> tuple[Relation, ...]:
        return self.line.conditions(interior=True)

    @cached_property
    def _derivative(self) -> Expr | None:
        return derivative(self.function, self.line.name)

    def derived(self, prover: Prover) -> Form | None:
        """The derivative, in the algebra of the line's interior."""
        if self._derivative is None:
            return None
        return prover.algebra(self.inside(self.goal.relation)).read(self._derivative)

    def slope(self, prover: Prover) -> Form | None:
        """The factors of the derivative that decide its sign."""
        form = self.derived(prover)
        return form and essence(form, prover.algebra(self.inside(self.goal.relation)), strict=True)


def by_derivative(goal: Goal, prover: Prover) -> Proof | None:
    return prover.first(islice(_plans(goal, prover, may_turn=True), MOST_PLANS))


def by_monotonicity(goal: Goal, prover: Prover) -> Proof | None:
    return prover.first(islice(_plans(goal, prover, may_turn=False), MOST_PLANS))


def curves(goal: Goal, name: str, prover: Prover) -> list[tuple[int, Curve]]:
    """Functions with the sign of the goal's gap, each with a measure of how hard its derivative looks."""
    algebra, found = prover.algebra(goal), []
    line = line_along(name, algebra)
    for form in _multiples(essential_gap(goal, prover), name, algebra, algebra.gap(goal.relation)):
        curve = Curve(form.expr, line, goal)
        try:
            slope = curve.slope(prover)
        except NoFormError:
            continue
        if slope is not None and len(slope) <= LONGEST_SLOPE:
            found.append((_difficulty(slope) + 6 * (not line.is_exact), curve))
    return sorted(found, key=lambda pair: pair[0])


def monotone(curve: Curve, prover: Prover) -> Proof | None:
    slope = curve.slope(prover)
    if slope is None:
        return None
    for rising in (True, False):
        signed = slope if rising else -slope
        if not prover.plausible(curve.inside(positive(signed, False))):
            continue
        # A strict goal may be tight at an end that is never reached, if the function is strictly monotone.
        own = curve.line.lower if rising else curve.line.upper
        unreached = is_strict(curve.goal) and bool(slope) and all(bound.strict for bound in own)
        for strictly in (True, False) if unreached else (False,):
            ends = _ends(curve, rising, is_strict(curve.goal) and not strictly, prover)
            if ends is None or not _is_regular(curve, prover):
                continue
            if (parts := prover.all_hold([curve.inside(positive(signed, strictly)), *ends[1]])) is not None:
                trend = "increases" if rising else "decreases"
                line = f"{curve} {trend} in {curve.line.name}, so it is least {ends[0]}:"
                reason = f"has the sign of {slope}" if slope.names else f"is {_shown_derivative(curve, prover)}"
                return Proof.joining("calculus", (line, f"  its derivative {reason}"), parts)
    return None


def _shown_derivative(curve: Curve, prover: Prover) -> Form:
    return prover.algebra(curve.inside(curve.goal.relation)).cancelled(curve.derived(prover) or Form.of(0))


def _plans(goal: Goal, prover: Prover, *, may_turn: bool) -> Iterator[Callable[[], Proof | None]]:
    """The simplest derivatives first. One that changes sign leaves two halves to prove, so it ranks lower."""
    names = sorted(essential_gap(goal, prover).names) if is_order(goal) else []
    found = [pair for name in names for pair in curves(goal, name, prover)] if len(names) <= MOST_NAMES else []
    plans = [(difficulty, False, curve) for difficulty, curve in found]
    plans += [(difficulty + TURN_PENALTY, True, curve) for difficulty, curve in found if may_turn]
    for _, turns, curve in sorted(plans, key=lambda plan: plan[0]):
        slope = curve.slope(prover)
        assert slope is not None
        keeps_sign = any(prover.plausible(curve.inside(positive(each, False))) for each in (slope, -slope))
        if keeps_sign != turns or not prover.guided:
            yield partial(_turning if turns else monotone, curve, prover)


def _multiples(gap: Form, name: str, algebra: Algebra, *others: Form) -> list[Form]:
    """The gap over things of known sign, chosen so that differentiating removes a logarithm or an exponential."""
    divisors: list[Form] = []
    logs = gap.collect(lambda atom: name in atom.expr.names and atom.exponent is None and _is_transcendental(atom.expr))
    divisors += [coefficient for monomial, coefficient in logs.items() if monomial]
    exponentials = gap.collect(lambda atom: name in atom.expr.names and atom.exponent is not None)
    if len(exponentials) > 1:
        divisors += [Form.of(1, monomial) for monomial in exponentials]
        divisors += [coefficient.scaled(monomial) for monomial, coefficient in exponentials.items()]
    found = [gap, *others]
    for divisor in divisors[:8]:
        _, monomial = algebra.as_monomial(divisor)
        varying = tuple((atom, -power) for atom, power in monomial if name in atom.expr.names)
        values = algebra.signs.of_monomial(varying)
        if varying and values.compares("!=") and all(atom.range.compares("!=") for atom, _ in varying):
            found.append(gap.scaled(varying) * (1 if values.is_positive else -1))
    return list(dict.fromkeys(found))


def _is_transcendental(expr: Expr) -> bool:
    return isinstance(expr, Apply) and expr.op in ("log", "erf", "atan")


def _difficulty(form: Form) -> int:
    hard = sum(1 for atom in form.atoms if atom.expr.names and atom.expr.children)
    return 4 * hard + 2 * len(form.names) + len(form)


def _is_regular(curve: Curve, prover: Prover) -> bool:
    """Defined and continuous on the whole line, and smooth inside it."""
    name, whole = curve.line.name, curve.on(curve.goal.relation, curve.line.conditions())
    smooth = (curve.inside(need) for need in dict.fromkeys(smoothness(curve.function, name)))
    return (
        prover.defined(curve.function, whole) is not None
        and _is_continuous(curve.function, name, {}, whole, prover)
        and prover.all_hold(smooth) is not None
    )


def _is_continuous(function: Expr, name: str, at: dict[str, Expr], goal: Goal, prover: Prover) -> bool:
    """A function that has a derivative is continuous wherever it is defined, but for 0^0."""
    for term in walk(function):
        if isinstance(term, Apply) and term.op == "^" and name in term.names and rational_value(term.args[1]) is None:
            needs = (goal.asking(relate(substitute(part, at), ">", 0)) for part in term.args)
            if not any(prover.holds(need, Level.QUICK) for need in needs):
                return False
    return True


def _ends(curve: Curve, lower: bool, strict: bool, prover: Prover) -> tuple[str, list[Goal]] | None:
    """Where one end of the line is, and what must be shown there."""
    places, needs = [], []
    for bound, conditions in curve.line.ends(lower=lower):
        there = curve.on(curve.goal.relation, conditions)
        if prover.region(there).is_empty:
            continue
        end = bound.value if bound else -INFINITY if lower else INFINITY
        value = _value_at(curve, bound, end, lower, there, prover)
        if value is None or value == -INFINITY:
            return None
        places.append(
            f"at {curve.line.name} = {end}" if bound and not bound.strict else f"as {curve.line.name} -> {end}"
        )
        if value != INFINITY:
            needs.append(there.asking(positive(prover.algebra(there).read(value), strict)))
    return (" or ".join(places), needs) if all(map(prover.plausible, needs)) else None


def _value_at(curve: Curve, bound: Bound | None, end: Expr, lower: bool, there: Goal, prover: Prover) -> Expr | None:
    name = curve.line.name
    if bound is not None:
        value = substitute(curve.function, {name: end})
        if not bound.strict or (
            _is_defined(value, there, prover) and _is_continuous(curve.function, name, {name: end}, there, prover)
        ):
            return value
    return prover.limit(curve.function, name, end, lower, there)


def _is_defined(value: Expr, goal: Goal, prover: Prover) -> bool:
    def shown() -> Proof | None:
        prover.algebra(goal).read(value)  # which gives up at once on log(0) or 1/0
        return prover.defined(value, goal)

    return prover.within(40, shown, Level.QUICK) is not None


def _turning(curve: Curve, prover: Prover) -> Proof | None:
    splits = (partial(_split, curve, point, prover) for point in _turns(curve, prover))
    return prover.first(splits) or _arch(curve, prover)


def _turns(curve: Curve, prover: Prover) -> Iterator[Expr]:
    """Values of the name at which the derivative is seen to vanish."""
    slope, name = curve.slope(prover), curve.line.name
    assert slope is not None
    algebra = prover.algebra(curve.inside(curve.goal.relation))
    factors = algebra.signs.unsigned_factors(slope, strict=False)[1]
    solved = [threshold.value.expr for factor in factors if (threshold := solve(factor, name, algebra))]
    ends = [bound.value for bound in curve.line.lower + curve.line.upper]
    yield from (point for point in dict.fromkeys(solved) if point not in ends)
    for point in (ZERO, ONE, ONE / 2, *map(Name, sorted(slope.names - {name}))):
        if point not in solved + ends:
            try:
                if not algebra.cancelled(algebra.read(substitute(slope.expr, {name: point}))):
                    yield point
            except NoFormError:
                continue


def _split(curve: Curve, point: Expr, prover: Prover) -> Proof | None:
    name, conditions = curve.line.name, curve.line.conditions()
    if not _is_defined(point, curve.on(curve.goal.relation, conditions), prover):
        return None

    def side(op: str) -> Proof | None:
        half = curve.on(curve.goal.relation, (*conditions, Relation(op, Name(name), point)))
        if prover.region(half).is_empty:
            return Proof("ranges")
        return monotone(Curve(curve.function, line_along(name, prover.algebra(half)), half), prover)

    parts = every(map(side, ("<=", ">=")))
    line = f"{curve.goal.relation}, on each side of {name} = {point}:"
    return Proof.joining("calculus", (line,), parts) if parts else None


def _arch(curve: Curve, prover: Prover) -> Proof | None:
    """The derivative has the sign of a decreasing function, as it does when the function is concave."""
    slope, name = curve.slope(prover), curve.line.name
    assert slope is not None
    algebra = prover.algebra(curve.inside(curve.goal.relation))
    plain = curve.derived(prover)
    assert plain is not None
    for multiple in _multiples(slope, name, algebra, plain):
        bend = derivative(multiple.expr, name)
        if bend is None or not prover.plausible(falling := curve.inside(positive(-algebra.read(bend), False))):
            continue
        ends = every(_ends(curve, lower, is_strict(curve.goal), prover) for lower in (True, False))
        if ends is None or not _is_regular(curve, prover):
            return None
        smooth = [curve.inside(need) for need in dict.fromkeys(smoothness(multiple.expr, name))]
        if prover.all_hold(smooth) is not None and (parts := prover.all_hold([falling, *ends[0][1], *ends[1][1]])):
            line = f"{curve} rises and then falls in {name}, so it is least {ends[0][0]} or {ends[1][0]}:"
            return Proof.joining("calculus", (line,), parts)
    return None
