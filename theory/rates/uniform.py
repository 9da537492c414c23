"""Whether left <= C * right for large n, uniformly over variables that conditions restrict.

It minimises right/left over a set that holds every admissible point: multipliers in the conditions are forgotten, and
so is a condition that cannot be read. So "bounded" is a proof, and "unbounded" is only a place to look for a witness.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product

from theory.constants.isolation import Decide
from theory.errors import InputError
from theory.language.tree import Expr, Relation, call, relate
from theory.rates.cases import VALUE, Case, Leaf, constraint_cases, least, objective_cases, side_cases
from theory.rates.cells import Cell
from theory.rates.exponents import Exponent
from theory.rates.growth import BOUNDED, NOTHING, POWER, VANISHING, Form, Level, Order, Signed, Term, over
from theory.rates.links import UnreadableError
from theory.rates.programme import minimise
from theory.rates.reader import Reader
from theory.rates.schedule import plain_schedule

_MOST_LINKS = 5  # each makes five cases, which is too dear for a suggestion
_LARGE = 10**6
_ROOT = Exponent.of(1000)  # log x is at most a constant times the thousandth root of x


@dataclass(frozen=True)
class Comparison:
    left: Expr
    right: Expr
    n: str
    variables: Mapping[str, int]  # each is positive (1) or zero (0)
    constraints: tuple[Relation, ...]
    loose: frozenset[str]  # parameters on which the constant may not depend
    eventually: Decide  # True only where a relation is shown for all large n
    vanishing: bool = False  # the ratio must tend to 0


@dataclass(frozen=True)
class Finding:
    bounded: bool
    feasible: bool = True
    ratio: Form | None = None  # the greatest order of left/right, if there is one
    used: tuple[Relation, ...] = ()  # the constraints that the bound rests on
    read: tuple[Relation, ...] = ()


class _UniformReader(Reader):
    """Nothing is up to the choice of a schedule here, so every value of a variable is allowed for."""

    def __init__(self, cell: Cell, comparison: Comparison) -> None:
        super().__init__(cell, comparison.n, comparison.variables)
        self.loose = comparison.loose

    def signed(self, expr: Expr, way: int = 0) -> Signed:
        answer = super().signed(expr, way)
        if expr.names & self.loose and expr.names.isdisjoint(self.varying) and answer != NOTHING:
            size = call("abs", expr) if answer[0] < 0 else expr
            self.assumed += [relate(size, "<=", _LARGE), relate(size * _LARGE, ">=", 1)]
        return answer

    def cancelling(self, expr: Expr, plus: Order, minus: Order, way: int) -> Order:
        self.assumed.append(relate(expr, ">", 0))
        return self.new_difference(expr, plus, minus)

    def logarithm_near_one(self, argument: Expr) -> Form | None:
        self.assumed.append(relate(argument, ">", 1))
        return BOUNDED if self.is_clear_of_one(argument) else None

    def log_of_varying_base(self, expr: Expr, base: Expr) -> Expr:
        return call("log", base)


@dataclass(frozen=True)
class _Programme:
    reader: Reader
    choices: list[list[Case]]
    left: Order
    right: Order
    read: tuple[Relation, ...]


def _programme(cell: Cell, comparison: Comparison, eventually: Decide) -> _Programme:
    reader = _UniformReader(cell, comparison)
    left, _ = reader.sides(comparison.left)
    sign, right = reader.signed(comparison.right)
    if sign < 0:
        raise UnreadableError(comparison.right, "it can be negative")
    for relation in reader.assumed:
        if not eventually(relation):
            raise UnreadableError(relation.left, f"{relation} was not shown")
    choices: list[list[Case]] = []
    read = []
    for relation in comparison.constraints:
        state = reader.waits, dict(reader.links), dict(reader.differences), list(reader.guards), list(reader.assumed)
        try:
            orders = reader.constraint(relation)
            usable = all(map(eventually, reader.assumed[len(state[-1]) :]))
        except UnreadableError:
            usable = False
        if not usable:
            reader.waits, reader.links, reader.differences, reader.guards, reader.assumed = state
            continue
        read.append(relation)
        choices += [[]] if orders is None else [constraint_cases(order, relation) for order in orders]
    reader.guards += [Term(link.small * _ROOT - link.large) for link in reader.links.values()]
    return _Programme(reader, [*choices, *side_cases(reader)], left, right, tuple(read))


def examine(cell: Cell, comparison: Comparison) -> Finding:
    programme = _programme(cell, comparison, comparison.eventually)
    if VANISHING in (programme.left, programme.right):
        feasible = bool(least(cell, [[Case((-VALUE,))], *programme.choices]))
        trivial = programme.left == VANISHING and not (comparison.vanishing and programme.right == VANISHING)
        return Finding((trivial or not feasible) and (trivial or not comparison.loose), feasible)
    choices = [objective_cases(over(programme.right, programme.left)), *programme.choices]
    leaves = least(cell, choices)
    if not leaves:
        return Finding(bounded=not comparison.loose or [] in programme.choices, feasible=False)
    solution = leaves[0].solution
    if solution.is_unbounded:
        return Finding(bounded=False)
    bounded = cell.compare(solution.value) >= comparison.vanishing
    if bounded and comparison.loose:
        bounded = not comparison.vanishing and _is_uniform(cell, comparison, programme, choices)
    deciding = {row for leaf in leaves for row, _ in leaf.solution.weights}
    sources = (source for leaf in leaves for row, source in leaf.case.sources if row in deciding)
    used = tuple(dict.fromkeys(source for source in sources if isinstance(source, Relation)))
    return Finding(bounded, True, -solution.value, used, (*programme.read, *programme.reader.assumed))


def _is_uniform(cell: Cell, comparison: Comparison, programme: _Programme, choices: Sequence[Sequence[Case]]) -> bool:
    """Whether one constant serves all the exponents.

    It does if only bounded powers of the conditions are multiplied together, and no step waits for a small power of n
    to outgrow something, as it would with a logarithm, an exponential or a difference.
    """

    def is_moderate(exponent: Exponent) -> bool:
        gap = Exponent.of(_LARGE) - (exponent if cell.sign(exponent) >= 0 else -exponent)
        return cell.sign(gap) > 0

    reader = programme.reader
    if reader.waits:
        return False
    for cases in product(*choices):
        solution = minimise(cell, VALUE, sum(cases, Case(())).rows)
        if solution.violated is not None or solution.is_unbounded:
            return False
        solution.keep_bound()
        if cell.compare(solution.value) < 0 or not all(is_moderate(weight) for _, weight in solution.weights):
            return False
    return all(is_moderate(cell.read(power)) for power in reader.powers_of)


def worst_paths(cell: Cell, comparison: Comparison) -> Iterator[Mapping[str, Form]]:
    """Powers of n and log n for the variables, along which the ratio seems to grow. They are only suggestions."""
    names = [name for name, sign in comparison.variables.items() if sign]
    try:
        programme = _programme(cell, replace(comparison, loose=frozenset()), lambda _: True)
        objective = [Case((-VALUE,))]
        if VANISHING not in (programme.left, programme.right):
            objective = objective_cases(over(programme.right, programme.left))
    except InputError:
        yield dict.fromkeys(names, BOUNDED)
        return
    if len(programme.reader.links) > _MOST_LINKS:
        yield dict.fromkeys(names, BOUNDED)
        return
    # A floor under the objective keeps the path to powers of n where the ratio could grow faster still.
    for floor in (POWER, Form.of(Level.LOG)):
        leaves: list[Leaf] = least(cell, [objective, [Case((-floor - VALUE,))], *programme.choices])
        for leaf in leaves[:3]:
            if (path := plain_schedule(leaf, names)) is not None:
                yield path
