"""Formulas for a constant that are only guessed, and so are kept only if the claim then holds."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from proofs_check.best.bracketing import Bracket
from proofs_check.best.question import DIRECTIONS, Question, approximate
from proofs_check.best.solving import Context
from proofs_check.orders.points import simple_point
from proofs_check.prover import new_attempt
from proofs_check.prover.algebra.forms import Form, NoFormError
from proofs_check.prover.prover import OutOfWorkError
from theory.constants.answer import BestResult
from theory.constants.recognition import closed_forms
from theory.constants.stand_ins import StandIns
from theory.language.problem import point_as_text, scalars_of
from theory.language.tree import ONE, ZERO, Expr, Name, Relation, call, relate

MOST_FITTED = 4


def past_the_logarithm(question: Question) -> BestResult | None:
    """A threshold for n >= A*log(n) + B, whose exact value is no formula of the language."""
    problem = question.problem
    if len(problem.links) != 1 or StandIns().hide(problem.links[0]) != problem.links[0] or not problem.is_scalar:
        return None
    large = relate(Name(question.name), ">", 1)
    context = Context(new_attempt(0.1), (*problem.conditions, large), problem.kinds)
    with suppress(OutOfWorkError, NoFormError):
        for value in _tangent_thresholds(context, problem.links[0], question.name):
            if value.names <= question.fixed:
                proved, trouble = question.judge(question.beyond(value, 1), ())
                if trouble is None:
                    value = call("ceil", value) if question.is_whole else value
                    line = "It is a threshold, for that value and all larger ones, from a tangent to the logarithm."
                    return BestResult(
                        question.name, "least", value, proved, upper=value if proved else None, lines=(line,)
                    )
    return None


def _tangent_thresholds(context: Context, link: Relation, name: str) -> Iterator[Expr]:
    """With u = n^p, the claim is read as u >= A*log(u) + B. Since log(u) <= u/(2*A) + log(2*A) - 1, that holds from
    u = 2*A*(log(2*A) - 1) + 2*B on."""
    n, algebra = Name(name), context.algebra
    sides = link.ascending().children
    for power in (1, 2):
        terms: dict[tuple[Fraction, Fraction], Form] = {}
        for monomial, coefficient in algebra.read(sides[1] ** power - sides[0] ** power).in_terms_of(name).items():
            powers = {atom.expr: Fraction(part) for atom, part in monomial}
            key = powers.pop(n, Fraction(0)), powers.pop(call("log", n), Fraction(0))
            terms[key if not powers else (Fraction(0), Fraction(-1))] = coefficient
        if len(terms) not in (2, 3):
            continue
        (top, top_log), (low, low_log), *rest = sorted(terms, reverse=True)
        if top == low or low_log <= top_log or (rest and (rest[0] != (low, top_log) or low_log - top_log != 1)):
            continue
        root, lead = low_log - top_log, terms[top, top_log].expr
        p = (top - low) / root
        scale = (-terms[low, low_log].expr / lead) ** (1 / root) / p
        offset = -terms[rest[0]].expr / lead if rest else ZERO
        a, b = (context.tidy(context.simplify(part)) for part in (2 * scale, 2 * offset))
        for least in (None, ONE):
            # The tangent's -1 is dropped, for the form in which such thresholds are quoted.
            u = context.tidy(a * call("log", a) + b)
            yield context.tidy((u if least is None else call("max", least, u)) ** (1 / p))


def fitted(question: Question) -> BestResult | None:
    """A product of powers through the numerical best values at a few points."""
    names, problem = sorted(question.fixed), question.problem
    own = [condition for condition in problem.conditions if condition.names <= question.fixed]
    point = simple_point(own, names, problem.kinds) if len(names) <= MOST_FITTED else None
    if point is None or not all(approximate(value) > 0 for value in scalars_of(point).values()):
        return None
    base = scalars_of(point)
    if (first := _measured(question, base)) is None:
        return None
    sense, size = first
    product: Expr = ONE
    for name in names:
        others = ((factor, _measured(question, {**base, name: base[name] * factor})) for factor in (2, Fraction(3, 4)))
        factor, other = next(((factor, other) for factor, other in others if other), (2, None))
        if other is None:
            return None
        power = math.log(other[1] / size, factor)
        if abs(power - (rational := Fraction(power).limit_denominator(12))) > 1e-5:
            return None
        product *= Name(name) ** rational
    context = Context(new_attempt(0.05), tuple(own), problem.kinds)
    for scale in closed_forms(size / approximate(product, base))[:1]:
        value = context.tidy(scale * product)
        proved, trouble = question.judge(question.at(value), ())
        if trouble is None:
            line = f"It is fitted to the numerical best value at {point_as_text(base)}, and with each of those changed."
            bounds = question.bounds(sense, None, value if proved else None)
            return BestResult(question.name, DIRECTIONS[sense], value, proved, lines=(line,), **bounds)
    return None


def _measured(question: Question, point: dict[str, Expr]) -> tuple[int, float] | None:
    """The sense and the size of the best value at a point, if that is positive."""
    bracket = Bracket(replace(question, problem=question.pinned(point), fixed=frozenset()))
    if bracket.start():
        return None
    bracket.narrow()
    return (bracket.sense, float(bracket.passing)) if bracket.passing > 0 else None
