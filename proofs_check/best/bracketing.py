"""The best constant as a number, by bisection on counterexamples, where no formula was derived.

The side that fails is certified. The other side counts only once the prover has shown it.
"""

from __future__ import annotations

import math
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal, localcontext
from fractions import Fraction
from itertools import islice, product

from numerics.certify import certify
from numerics.evidence import Certificate, Outcome
from numerics.search import admissible_points, search
from numerics.search.numbers import as_closed_form, as_fraction, as_written, notable_near
from proofs_check.best.question import DIRECTIONS, Question, approximate
from proofs_check.prover import implies
from theory.constants.answer import BestResult
from theory.constants.isolation import isolate
from theory.constants.recognition import closed_forms
from theory.language.problem import Point, Problem, point_as_text, scalars_of
from theory.language.shapes import shape_of
from theory.language.tree import Expr, Number, Relation, as_expr

_SIZES = (*(Fraction(1, 10**k) for k in (30, 9, 3, 1)), *(Fraction(10**k) for k in (0, 1, 2, 4, 9, 30)))
_LADDER = (*(-size for size in reversed(_SIZES)), Fraction(0), *_SIZES)
_WIDTH = Fraction(1, 10**9)
_MOST_TRIALS = 220


class Bracket:
    """`failing` is certified, and no counterexample is known at `passing`."""

    def __init__(self, question: Question) -> None:
        self.question = question
        self.witnesses: list[Point] = []
        self.sense, self.failing, self.passing = 1, Fraction(0), Fraction(0)

    def fails(self, value: Fraction | Expr, effort: float = 0.25) -> bool:
        """A claim does not hold where it is undefined, either."""
        trouble = self.question.trouble(self.question.at(as_expr(value)), effort, self.witnesses[-1:])
        if trouble:
            self.witnesses.append(trouble.point)
        return trouble is not None

    def _allowed(self) -> list[Fraction]:
        question, name = self.question, self.question.name
        domain = Problem.of([], question.domain, question.problem.kinds)
        inside = [approximate(scalars_of(p)[name]) for p in admissible_points(domain, 0, 6)] if question.domain else []
        values = sorted({*_LADDER, *(Fraction(str(x)) for x in inside if math.isfinite(x))})
        values = [value for value in values if value.denominator == 1 or not question.is_whole]
        return [value for value in values if not domain.kinds or certify(domain, {name: as_expr(value)}).is_admissible]

    def start(self) -> str:
        """Find a failing value beside a passing one. Returns why not, if there is none."""
        question, passing, failing, outcomes = self.question, [], [], set()
        for value in reversed(self._allowed()):
            found = search(question.at(as_expr(value)), question.seed, 0.25)
            if found.trouble is None and found.tightest:
                passing.append(value)
            elif found.trouble:
                failing.append(value)
                outcomes.add(found.trouble.outcome)
                self.witnesses.append(found.trouble.point)
            if passing and failing:
                self.sense, self.failing, self.passing = (
                    (1 if passing[-1] > failing[-1] else -1),
                    failing[-1],
                    passing[-1],
                )
                return ""
        if failing:
            how = "fails or is undefined" if Outcome.UNDEFINED in outcomes else "fails"
            return f"The claim {how} at every value tried, from {as_written(failing[-1])} to {as_written(failing[0])}."
        return f"No value was found at which the {'claim fails' if passing else 'conditions hold'}."

    def narrow(self) -> None:
        """Search can miss a counterexample, so the passing end is tried harder before it is believed."""
        for _ in range(_MOST_TRIALS):
            if (middle := self._middle()) is None:
                if not self._overtaken():
                    return
            elif self.fails(middle):
                self.failing = middle
            else:
                self.passing = middle

    def _overtaken(self) -> bool:
        question = self.question
        further = question.trouble(question.beyond(as_expr(self.passing), self.sense), 0.5)
        if further and (value := _rational(further, question.name)) is not None:
            self.witnesses.append({name: part for name, part in further.point.items() if name != question.name})
        elif self.fails(self.passing, 2.0):
            value = self.passing
        else:
            return False
        self.failing, step = value, Fraction(1) if question.is_whole else max(abs(value), _SIZES[0]) * _WIDTH * 100
        for _ in range(40):
            self.passing, step = self.failing + self.sense * step, 16 * step
            if not self.fails(self.passing):
                break
            self.failing = self.passing
        return True

    def _middle(self) -> Fraction | None:
        """The simplest number near the middle, so that a simple answer is met exactly and soon."""
        low, high = sorted((self.failing, self.passing))
        size = max(abs(low), abs(high))
        if high - low <= (1 if self.question.is_whole else max(size * _WIDTH, _SIZES[0])):
            return None
        if low * high > 0 and size > 8 * min(abs(low), abs(high)):
            middle = Fraction(f"{math.copysign(math.sqrt(low * high), low):.0e}")
        else:
            middle = _simplest(low + (high - low) / 4, high - (high - low) / 4)
        return Fraction(math.floor(middle)) + (math.floor(middle) <= low) if self.question.is_whole else middle


def bracketed(question: Question, derived: Expr | None) -> BestResult:
    """`derived` is a value at which the claim seems to hold, though it was not shown to be the best."""
    bracket = Bracket(question)
    if why_not := bracket.start():
        return BestResult(question.name, "least", lines=(why_not,))
    bracket.narrow()
    sense, direction, failing = bracket.sense, DIRECTIONS[bracket.sense], _decimal(bracket.failing, -bracket.sense)
    witness = f"At {question.name} = {failing} it fails"
    witness += f" for {point_as_text(bracket.witnesses[-1])}." if bracket.witnesses[-1] else "."
    solved = _solved_links(question)

    def is_proved(value: Expr, effort: float) -> bool:
        """Unless the claim is plainly monotone in the constant, all the values beyond must be covered too."""
        return question.is_proved(question.at(value) if solved else question.beyond(value, sense), effort)

    if question.is_whole:
        value, short = as_written(bracket.passing), as_written(bracket.failing)
        sharp, proved = abs(bracket.passing - bracket.failing) == 1, is_proved(value, 0.5)
        bounds = question.bounds(sense, value if sharp else short, value if proved else None)
        return BestResult(question.name, direction, value, proved, sharp, lines=(witness,), **bounds)
    near = derived is not None and math.isclose(approximate(derived), bracket.passing, rel_tol=1e-7)
    guesses = [derived] if derived is not None and near else closed_forms(float(bracket.passing))[:2]
    guess = next((each for each in guesses if not bracket.fails(each, 1.0)), None)
    at = None if guess is None else _tight_point(question, solved, guess, bracket.witnesses[-1])
    edge = guess if at is not None else failing
    loosened = (bracket.passing + sense * abs(bracket.passing) / 10**k for k in (8, 5, 2))
    values = [*([guess] if guess is not None else []), *(_decimal(value, sense) for value in loosened)]
    # Where the best value is a limit, floats give up before the bracket is tight, so a simple one may lie just beyond.
    nearby = _simplest(*sorted((bracket.passing, bracket.passing + sense * abs(bracket.passing) / 1000)))
    values.insert(-1, as_expr(nearby))
    values += [] if derived is None or near else [derived]
    value, proved = next(((value, True) for value in values if is_proved(value, 0.2)), (values[0], False))
    sharp, bounds = value == edge, question.bounds(sense, edge, value if proved else None)
    lines = [] if at is not None else [witness]
    lines += [f"It seems to be {guess}."] * (guess is not None and not (sharp and proved))
    attained = True if at is not None else None
    return BestResult(question.name, direction, value, proved, sharp, attained, at, lines=tuple(lines), **bounds)


def _solved_links(question: Question) -> list[tuple[Relation, list[Relation]]]:
    """Each link with the constant alone on the left, and the weak signs that this takes as strict."""
    problem, name = question.problem, question.name
    if any(name in condition.names for condition in problem.conditions if condition not in question.domain):
        return []
    found = []
    for link in (link for link in problem.links if name in link.names):
        taken: list[Relation] = []

        def granted(needed: Relation, taken: list[Relation] = taken) -> bool:
            taken.append(needed)
            if not implies(problem.conditions, Relation(needed.op[0] + "=", *needed.children), problem.kinds):
                return not taken.pop()
            return True

        if any(shape_of(side, problem.kinds) != "scalar" for side in link.children):
            return []
        if (bound := isolate(link, name, granted)) is None:
            return []
        found.append((bound, taken))
    return found


def _tight_point(
    question: Question, solved: list[tuple[Relation, list[Relation]]], value: Expr, near: Point
) -> Point | None:
    """A point at which the claim needs exactly this value."""
    guesses = {name: [part, *_simpler(part)] if isinstance(part, Expr) else [part] for name, part in near.items()}
    for bound, taken in solved:
        tight = Problem.of(
            [Relation("==", *bound.children)], [*question.problem.conditions, *taken], question.problem.kinds
        )
        for parts in islice(product(*guesses.values()), 80):
            point = {**dict(zip(guesses, parts, strict=True)), question.name: value}
            if point.keys() >= tight.kinds.keys() and certify(tight, point).outcome is Outcome.HOLDS:
                return {name: part for name, part in point.items() if name != question.name}
    return None


def _simpler(value: Expr) -> list[Expr]:
    size = approximate(value)
    nearby = notable_near(size)[:2] if math.isfinite(size) else []
    return [guess for near in nearby if (guess := _recognised(near)) is not None and guess != value]


def _recognised(value: float) -> Expr | None:
    ratio = as_fraction(value)
    return as_written(ratio) if ratio is not None and ratio.denominator <= 3000 else as_closed_form(value)


def _rational(certificate: Certificate, name: str) -> Fraction | None:
    size = approximate(scalars_of(certificate.point)[name])
    return as_fraction(size)


def _simplest(low: Fraction, high: Fraction) -> Fraction:
    """The fraction with the least denominator in a closed interval."""
    whole = math.ceil(low)
    if whole <= high:
        return Fraction(round((low + high) / 2))
    return whole - 1 + 1 / _simplest(1 / (high - whole + 1), 1 / (low - whole + 1))


def _decimal(value: Fraction, way: int) -> Expr:
    """Ten digits, rounded the given way."""
    with localcontext(prec=10, rounding=ROUND_CEILING if way > 0 else ROUND_FLOOR):
        size = (Decimal(value.numerator) / value.denominator).normalize()
    number = Number(Fraction(abs(size)), f"{abs(size):f}" if -6 < size.adjusted() < 10 else f"{abs(size):e}")
    return -number if size < 0 else number
