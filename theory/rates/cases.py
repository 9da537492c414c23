"""The least order of an objective, over the linear cases into which minima, logarithms and exponentials split it.

Along any sequence of points with n growing, some subsequence stays in one case. So the least value over all the
cases is a true lower bound. A case that is `exact` asks for no less than the truth, so its value is also attained.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from theory.errors import InputError
from theory.language.tree import Expr, Relation
from theory.rates.cells import Cell
from theory.rates.growth import FAINT, HUGE, LOG, LOGLOG, SLOW, TOWERING, VAST, Form, Order, Term, alternatives, over
from theory.rates.links import Difference, Link
from theory.rates.programme import Solution, minimise
from theory.rates.reader import Reader

RATE = "#rate"  # no name in the language starts so
VALUE = Form.of(RATE)
MOST_PROGRAMMES = 3000


@dataclass(frozen=True)
class Case:
    rows: tuple[Form, ...]
    sources: tuple[tuple[Form, Expr | Relation], ...] = ()  # a term of the objective, or a constraint
    inexact: Link | Difference | None = None
    polynomial: tuple[Link, ...] = ()  # the links whose large quantity is a power of n

    def __add__(self, other: Case) -> Case:
        return Case(
            self.rows + other.rows,
            self.sources + other.sources,
            self.inexact or other.inexact,
            self.polynomial + other.polynomial,
        )


def objective_cases(order: Order) -> list[Case]:
    def case(terms: tuple[Term, ...]) -> Case:
        sources = tuple((term.form - VALUE, term.source) for term in terms)
        return Case(tuple(row for row, _ in sources), sources)

    return [case(terms) for terms in alternatives(order)]


def constraint_cases(order: Order, source: Relation | None = None) -> list[Case]:
    return [
        Case(tuple(term.form for term in terms), tuple((term.form, source) for term in terms if source))
        for terms in alternatives(order)
    ]


def polynomial_rows(link: Link) -> tuple[Form, ...]:
    return FAINT - link.large, *_equal(link.small, LOG)


def link_cases(link: Link, alone: bool) -> list[Case]:
    """The large quantity is a power of n, bounded, beyond every power, or in between.

    The large one outgrows every power of the small one. That is used only if the link is `alone`, since it need not
    outgrow the small one of another.
    """
    large, small = link.large, link.small
    bounded = (small,) if link.near_one is None else _equal(small, link.near_one)
    between = (SLOW - large, large - FAINT, SLOW - small, small + SLOW - LOG)
    familiar = _equal(large, FAINT) if link.exponential else _equal(small, LOGLOG)
    beyond = (TOWERING - large, small - VAST) if alone else (HUGE - large,)
    return [
        Case(polynomial_rows(link), polynomial=(link,)),
        Case((large, -large, *bounded)),
        Case((*beyond, LOG + SLOW - small), inexact=None if link.exponential else link),
        Case((*between, *familiar)),
        Case(between, inexact=link),
    ]


def difference_cases(difference: Difference) -> list[Case]:
    """It has the order of its larger side, or else the two sides have one order and may cancel to any extent."""
    apart, close = (constraint_cases(over(difference.plus, other)) for other in (difference.size, difference.minus))
    return [*apart, *(replace(case, inexact=difference) for case in close)]


def side_cases(reader: Reader) -> list[list[Case]]:
    """What the reader's new variables must satisfy."""
    links = list(reader.links.values())
    rivals = [link for link in links if link.exponential] or links
    return [
        *map(constraint_cases, dict.fromkeys(reader.guards)),
        *map(difference_cases, reader.differences.values()),
        *(link_cases(link, alone=rivals == [link]) for link in links),
    ]


def _equal(first: Form, second: Form) -> tuple[Form, Form]:
    return first - second, second - first


@dataclass(frozen=True)
class Leaf:
    case: Case
    solution: Solution


def least(cell: Cell, choices: Iterable[Sequence[Case]]) -> list[Leaf]:
    """The cases, one from each choice, in which `VALUE` is least. There are none if nothing is feasible.

    They share that value, and every other case is worse, throughout the cell.
    """
    choices = list(choices)
    branching = [choice for choice in choices if len(choice) != 1]
    best: list[Leaf] = []
    beaten: list[Solution] = []

    def descend(case: Case, depth: int) -> None:
        if len(beaten) + len(best) > MOST_PROGRAMMES:
            raise InputError(f"the minima, logarithms and exponentials make more than {MOST_PROGRAMMES} cases")
        solution = minimise(cell, VALUE, case.rows)
        if solution.violated is not None or (best and _worse(solution, best[0].solution)):
            beaten.append(solution)
        elif depth < len(branching):
            for option in branching[depth]:
                descend(case + option, depth + 1)
        else:
            if best and _worse(best[0].solution, solution):
                beaten.extend(leaf.solution for leaf in best)
                best.clear()
            best.append(Leaf(case, solution))

    descend(sum((choice[0] for choice in choices if len(choice) == 1), Case(())), 0)
    for leaf in best:
        leaf.solution.keep_optimal()
    if best and best[0].solution.is_unbounded:
        return best
    for solution in beaten:
        solution.keep_bound()
    for solution in (*beaten, *(leaf.solution for leaf in best[1:])):
        if solution.violated is None:
            cell.compare(solution.value - best[0].solution.value)
    return best


def _worse(first: Solution, second: Solution) -> bool:
    return not first.is_unbounded and first.height > second.height
