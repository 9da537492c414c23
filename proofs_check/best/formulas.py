"""The best constant as an exact formula: the furthest value that a route reaches, if the claim then holds."""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from numerics.certify import certify, enclose
from numerics.evidence import Outcome
from numerics.rigorous.reals import unique_integer
from proofs_check.best.extremes import ENDS
from proofs_check.best.question import DIRECTIONS, Question, approximate
from proofs_check.best.reaches import Failures, Reach
from proofs_check.prover.prover import OutOfWorkError
from theory.constants.answer import BestResult
from theory.constants.tidying import tidied
from theory.language.problem import Point, Problem, point_as_text, scalars_of
from theory.language.tree import Apply, Expr, Name, Number, Relation, as_expr, call, relate, substitute

_FAR = as_expr(10**6)


class Derivation:
    def __init__(self, question: Question, sense: int) -> None:
        self.question, self.sense, self.failures = question, sense, Failures(question, sense)
        self.stand_ins, self.given = self.failures.stand_ins, self.failures.given
        self.reaches: list[Reach] = []
        self.counterexamples: list[Point] = []

    def result(self) -> BestResult | None:
        found = self._derived()
        return found if found and (found.sharp or found.value is None) else self._always() or found

    def _derived(self) -> BestResult | None:
        tried: set[Expr] = set()
        with suppress(OutOfWorkError):
            for reach in self.failures.reaches():
                if reach.value in ENDS.values():
                    if reach.is_certain and not self.failures.banded and (answer := self._unbounded(reach)):
                        return answer
                    continue
                self.reaches.append(reach)
                if reach.is_certain and (answer := self._settled([r for r in self.reaches if r.is_certain], tried)):
                    return answer
        if not self.reaches:
            return None
        doubtful = [reach for reach in self.reaches if not reach.is_certain]
        certain = [reach for reach in self.reaches if reach.is_certain]
        doubtful.sort(key=lambda reach: self._heights(reach.value)[:1])
        choices = [*([*certain, reach] for reach in doubtful[:6]), *([self.reaches] if doubtful else [])]
        return next((answer for reaches in choices if (answer := self._settled(reaches, tried))), None)

    def _always(self) -> BestResult | None:
        """A claim that never fails holds from the end of the constant's own range."""
        question = self.question
        ends = [self._first_allowed(end) for end in self.failures.own_ends if "=" in end.op or question.is_whole]
        if not ends or question.trouble(question.problem, 0.2) or not question.is_proved(question.problem):
            return None
        end, line = self._rounded(self._combined(ends)), f"The claim holds for every {question.name} allowed."
        return BestResult(question.name, DIRECTIONS[self.sense], end, True, True, lower=end, upper=end, lines=(line,))

    def _heights(self, value: Expr) -> list[float]:
        heights = (self.sense * approximate(value, sample) for sample in self.failures.samples)
        return [-math.inf if math.isnan(height) else height for height in heights]

    def _furthest(self, reaches: Sequence[Reach]) -> list[Reach]:
        """Those that lead at some sample, an attained one going before a limit."""
        if len(reaches) == 1:
            return list(reaches)
        ordered = sorted(reaches, key=lambda reach: not _is_attained(reach, self.question.name))
        heights = [self._heights(reach.value) for reach in ordered]
        leaders: list[int] = []
        for column in zip(*heights, strict=True):
            best = max(column) - 1e-11 * abs(max(column))
            if not any(column[index] >= best for index in leaders):
                leaders.append(next((index for index, height in enumerate(column) if height >= best), 0))
        for index in leaders[::-1]:
            rivals = [heights[other] for other in leaders if other != index]
            if rivals and all(max(column) >= own for own, *column in zip(heights[index], *rivals, strict=True)):
                leaders.remove(index)
        return [ordered[index] for index in sorted(leaders)]

    def _settled(self, reaches: Sequence[Reach], tried: set[Expr]) -> BestResult | None:
        """The answer, if the claim holds at the furthest of these values."""
        question = self.question
        while (leaders := self._furthest(reaches)) and (
            edge := self._combined([r.value for r in leaders])
        ) not in tried:
            tried.add(edge)
            value = self._rounded(edge)
            proved, trouble = question.judge(self._claim(value), self.counterexamples)
            if not trouble and self._fails_in_a_band(value):
                self.failures.banded = True
                continue
            if trouble:
                self.counterexamples.append(trouble.point)
                if trouble.link and trouble.link.op in "<>" and (answer := self._open_ended(edge, leaders)):
                    return answer
                if question.fixed <= trouble.point.keys():
                    self.failures.samples.append(
                        {name: scalars_of(trouble.point)[name] for name in sorted(question.fixed)}
                    )
                continue
            return self._answer(value, leaders, proved)
        return None

    def _fails_in_a_band(self, value: Expr) -> bool:
        """Whether another link fails further on and then holds again, so that the value is no threshold.

        Where it does not hold again, as in 1 <= C <= 2, the value is the end of an interval, and stands.
        """
        question = self.question
        relations = (*self.failures.links, *(c for c in question.problem.conditions if c not in question.domain))
        if self.failures.banded or sum(question.name in each.names for each in relations) < 2:
            return False
        if (trouble := question.trouble(question.beyond(value, self.sense), 0.2)) is None:
            return False
        far = self.sense * _FAR * (1 + call("abs", scalars_of(trouble.point)[question.name]))
        return certify(question.problem, {**trouble.point, question.name: far}).outcome is Outcome.HOLDS

    def _claim(self, value: Expr) -> Problem:
        return self.question.beyond(value, self.sense) if self.failures.banded else self.question.at(value)

    def _first_allowed(self, end: Relation) -> Expr:
        return self._next_whole(end.right) if self.question.is_whole and "=" not in end.op else end.right

    def _next_whole(self, edge: Expr) -> Expr:
        value = call("floor", edge) + 1 if self.sense > 0 else call("ceil", edge) - 1
        return value if edge.names else _number(value)

    def _combined(self, edges: Sequence[Expr]) -> Expr:
        """The furthest of them, kept within the constant's own range."""
        values = [self._tidy(edge) for edge in edges]
        inward = ">=" if self.sense > 0 else "<="
        for end in self.failures.own_ends:
            first = self._first_allowed(end)
            if any(self.given.shows(relate(self.stand_ins.hide(value), inward, first)) for value in values):
                continue
            # An end that is not itself allowed is written only where it is certainly needed.
            if "=" in end.op or all(self.question.outside([relate(self._rounded(v), inward, first)]) for v in values):
                values.insert(0, first)
        return values[0] if len(values) == 1 else self._tidy(call("max" if self.sense > 0 else "min", *values))

    def _tidy(self, value: Expr) -> Expr:
        hidden = self.stand_ins.hide(value)
        if not hidden.children:
            return value
        forms = map(self.given.tidy, dict.fromkeys((hidden, self.given.simplify(hidden))))
        return self.stand_ins.show(min(forms, key=lambda form: len(str(form))))

    def _rounded(self, edge: Expr) -> Expr:
        if not self.question.is_whole or _is_whole(edge):
            return edge
        whole = call("ceil" if self.sense > 0 else "floor", edge)
        return whole if edge.names else _number(whole)

    def _open_ended(self, edge: Expr, leaders: Sequence[Reach]) -> BestResult | None:
        """A strict claim can fail at the edge itself, and hold everywhere past it."""
        question = self.question
        weak = [
            Relation(link.op[0] + "=", *link.children) if link.op in "<>" else link for link in question.at(edge).links
        ]
        if question.trouble(replace(question.at(edge), links=tuple(weak)), 0.2):
            return None
        if question.is_whole:
            failing = [reach for reach in leaders if not any(move.side for move in reach.route.moves)]
            past_them = [self._next_whole(r.value) if r in (failing or leaders) else r.value for r in leaders]
            value = self._rounded(self._combined(past_them))
            proved, trouble = question.judge(self._claim(value), ())
            if trouble:
                return None
            answer = self._answer(value, leaders, proved)
            if failing or answer.value is None:
                return answer
            return replace(answer, sharp=False, **question.bounds(self.sense, None, value if proved else None))
        past = relate(Name(question.name), ">" if self.sense > 0 else "<", edge)
        if not question.is_proved(replace(question.problem, conditions=(*question.problem.conditions, past))):
            return None
        steps = (as_expr(10) ** -6, call("abs", edge) / 10**6)
        near = (edge + step if self.sense > 0 else edge - step for step in steps)
        allowed = (value for value in near if not question.out_of_range(value))
        if (inside := next(allowed, None)) is None:
            return None
        line = (
            f"The claim holds whenever {past}, but not at {edge} itself, so no value is the {DIRECTIONS[self.sense]}."
        )
        answer = self._answer(edge, leaders, proved=True)
        return (
            replace(answer, value=inside, sharp=False, attained=None, at=None, lines=(line,))
            if answer.value
            else answer
        )

    def _answer(self, value: Expr, leaders: Sequence[Reach], proved: bool) -> BestResult:
        question = self.question
        # A condition that is undefined would hide the point from the proof, so the formula is tried by itself.
        if question.fixed and question.domain and (trouble := question.outside([relate(value, "==", value)])):
            line = (
                f"The formula {value} is undefined at {point_as_text(trouble.point)}; add a condition to rule that out."
            )
            return BestResult(question.name, DIRECTIONS[self.sense], lines=(line,))
        sharp = all(reach.is_certain and self.failures.fails_just_short(reach) for reach in leaders)
        sharp = sharp and not (question.is_whole and self.failures.banded and question.fixed)
        lines = [line for reach in leaders if (line := self._described(reach, alone=len(leaders) == 1))]
        if sharp and (limits := self._limits_taken(leaders)):
            lines.append(f"Only values with {' and '.join(map(str, limits))} were considered.")
        if stray := question.out_of_range(value):
            what = "It is only a limit" if sharp else "Nothing is shown"
            lines.append(f"{what} where it is not an allowed value, as at {point_as_text(stray.point)}.")
        attained: bool | None = True if sharp and all(self._is_reached(r, value) for r in leaders) else None
        if sharp and proved and not attained and not question.is_whole and self._is_never_tight(value, leaders[0]):
            attained = False
        at = self._place(leaders[0], value) if sharp and len(leaders) == 1 else None
        if question.is_whole:
            attained, at = None, None
        bounds = question.bounds(self.sense, value if sharp else None, value if proved else None)
        direction = DIRECTIONS[self.sense]
        return BestResult(question.name, direction, value, proved, sharp, attained, at, lines=tuple(lines), **bounds)

    def _is_reached(self, reach: Reach, value: Expr) -> bool:
        """With x < C, the claim's boundary may also be that of a strict condition, and then it is only approached."""
        question = self.question
        if not _is_attained(reach, question.name):
            return False
        moved = {move.name for move in reach.route.moves}
        strict = (each for each in question.problem.conditions if each.op in ("<", ">", "!=") and each.names & moved)
        there = {**self._place(reach, value), question.name: value}
        needed = (substitute(each, there) for each in strict if each not in question.domain)
        return all(self.given.proves(self.stand_ins.hide(each)) for each in needed)

    def _limits_taken(self, reaches: Sequence[Reach]) -> list[Relation]:
        """What solving for the constant took for granted about it, such as C > 0 in 1/C <= x."""
        name = self.question.name
        taken = (
            each for reach in reaches for move in reach.route.moves if move.name == name for each in move.restrictions
        )
        return [tidied(self.stand_ins.show(each)) for each in dict.fromkeys(taken) if name in each.names]

    def _is_never_tight(self, value: Expr, reach: Reach) -> bool:
        """Points at which both sides vanish whatever the constant is do not count."""
        question = self.question
        pivot = next(move for move in reach.route.moves if move.name == question.name)
        telling = [self.stand_ins.show(each) for each in pivot.restrictions]
        problem = replace(
            question, problem=replace(question.problem, conditions=(*question.problem.conditions, *telling))
        )
        strict = tuple(Relation(link.op[0], *link.children) for link in problem.at(value).links)
        return question.is_proved(replace(problem.at(value), links=strict), 0.05)

    def _place(self, reach: Reach, value: Expr) -> dict[str, Expr]:
        """Where each name ends up. Those that did not move get values only if these suit all the fixed names."""
        place, fixed = scalars_of(reach.base or {}), self.question.fixed
        tied = (each for each in reach.route.conditions if each.names & fixed and each.names & place.keys())
        if not all(self.given.proves(substitute(each, place)) for each in tied):
            place = {}
        attained = _is_attained(reach, self.question.name)
        for move in reversed(reach.route.moves):
            if move.name != self.question.name:
                there = substitute(move.value, {**place, self.question.name: value}) if attained else move.value
                place[move.name] = there if there in ENDS.values() else self._tidy(there)
        moved = {move.name for move in reach.route.moves if attained or move.side}
        return {name: place[name] for name in sorted(place) if attained or name in moved}

    def _described(self, reach: Reach, *, alone: bool) -> str:
        if reach.base is None:
            return (
                "The conditions give no better if sums, integrals and norms count as unknowns." * reach.route.faithful
            )
        if reach.when:
            return f"No better value works where {', '.join(str(tidied(each)) for each in reach.when)}."
        if alone and self._is_reached(reach, reach.value):
            return ""
        moves = [move for move in reach.route.moves if move.name != self.question.name]
        steps = [f"{m.name} {'->' if m.side else '='} {tidied(m.value)}" for m in moves]
        if not steps:
            return ""
        return f"{'It' if alone else tidied(reach.value)} is approached by taking {', then '.join(steps)}."

    def _unbounded(self, reach: Reach) -> BestResult | None:
        name = self.question.name
        if not self.failures.fails_along(reach, lambda _: self.sense * as_expr(10) ** 6):
            return None
        which = f" with {' and '.join(map(str, limits))}" if (limits := self._limits_taken([reach])) else ""
        line = f"No value{which} works: the one that is needed is unbounded. {self._described(reach, alone=True)}"
        return BestResult(name, DIRECTIONS[self.sense], lines=(line,))


def _is_attained(reach: Reach, name: str) -> bool:
    """A limit onto the claim's own boundary is a point where the claim is tight."""
    moves = (move for move in reach.route.moves if move.name != name)
    return all(not move.side or (move.onto is not None and move.onto.source == reach.failure) for move in moves)


def _is_whole(expr: Expr) -> bool:
    match expr:
        case Apply("+" | "-" | "min" | "max", args):
            return bool(expr.names) and all(map(_is_whole, args))
        case Apply("floor" | "ceil"):
            return bool(expr.names)
    return isinstance(expr, Number) and expr.value.denominator == 1


def _number(expr: Expr) -> Expr:
    """A whole number written out, where it is small enough to read."""
    ball = enclose(expr, {})
    whole = None if ball is None else unique_integer(ball)
    return as_expr(whole) if whole is not None and abs(whole) < 10**18 else expr
