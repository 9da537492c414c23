"""The best schedule for a bound, within one cell of the parameters."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from theory.errors import InputError
from theory.language.tree import Apply, Expr, Name, Relation, substitute
from theory.rates.answer import Status
from theory.rates.cases import RATE, VALUE, Case, Leaf, constraint_cases, least, objective_cases, side_cases
from theory.rates.cells import Cell
from theory.rates.exponents import UNIT, Exponent
from theory.rates.growth import BOUNDED, LOG, POWER, SLOW, VANISHING, Form, Level, Order, Term, terms, written_out
from theory.rates.links import Difference, Link, UnreadableError
from theory.rates.multipliers import exponentiated, refuse_limited_descent, refuse_pinned_multipliers
from theory.rates.programme import Solution, minimise
from theory.rates.reader import Reader

Range = tuple[Form, Form]
_FEW = 2
_PLAIN = (Level.POWER, Level.LOG)
_MANY = Exponent.of(100)
_HALF = Exponent.of(Fraction(1, 2))


@dataclass(frozen=True)
class Question:
    bound: Expr
    tune: tuple[str, ...]
    n: str
    constraints: tuple[Relation, ...]
    expect: Expr | None = None
    least: tuple[str, ...] = ()
    most: tuple[str, ...] = ()
    integers: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Optimum:
    status: Status
    rate: Form = BOUNDED
    schedule: Mapping[str, Form] = field(default_factory=dict)
    ranges: Mapping[str, Range | None] = field(default_factory=dict)  # of the variables that are not unique
    exponentials: Mapping[Expr, Range] = field(default_factory=dict)  # the range of exp(key), where it is limited
    tight: tuple[Expr | Relation, ...] = ()
    assumed: tuple[Relation, ...] = ()
    against_expected: int = 0  # the sign of the rate over the expected one


def optimise(cell: Cell, question: Question, *, steep: bool = False) -> Optimum:
    reader = Reader(cell, question.n, dict.fromkeys(question.tune, 1))
    bound = reader.positive(question.bound, way=1)
    _refuse_rival_exponentials(reader, bound)
    if steep:
        reader.guards += _outgrowing(reader, bound)
    limits = [(relation, reader.constraint(relation)) for relation in question.constraints]
    kept = {relation: exact for relation in question.constraints if (exact := exponentiated(reader, relation))}
    limits += [(relation, reader.constraint(exact)) for relation, exact in kept.items()]
    choices = [constraint_cases(order, relation) for relation, orders in limits for order in orders or ()]
    impossible = any(orders is None for _, orders in limits)
    leaves = [] if impossible else least(cell, [objective_cases(bound), *choices, *side_cases(reader)])
    if not leaves:
        if not impossible:
            _refuse_impossible_reading(cell, question, reader, kept)
        return Optimum(Status.INFEASIBLE, against_expected=1)
    _refuse_cancellation(leaves)
    if bound == VANISHING or leaves[0].solution.is_unbounded:
        _refuse_unfamiliar_descent(leaves[0], reader)
        refuse_limited_descent(reader, leaves[0], kept)
        return Optimum(Status.NO_MINIMISER, against_expected=-1)
    rate = leaves[0].solution.value
    if not leaves[0].case.inexact and not cell.sign(rate[Level.TOWERING]) and cell.sign(rate[Level.VAST]) < 0:
        return Optimum(Status.NO_MINIMISER, against_expected=-1)
    found = (
        (leaf, schedule)
        for leaf in leaves
        if _is_plain(cell, rate) and not leaf.case.inexact
        if (schedule := plain_schedule(leaf, question.tune)) is not None
        if _stays_within_powers(reader, leaf, {**schedule, RATE: rate})
    )
    if (winner := next(found, None)) is None:
        if not steep and _exponentials(reader):
            return optimise(cell, question, steep=True)
        raise _beyond_powers(cell, question, leaves)
    leaf, schedule = winner
    rate = _plain_part(rate)
    spans = {name: _span(cell, leaves, name, name in (*question.least, *question.most)) for name in question.tune}
    ranges = {name: span for name, (unique, span) in spans.items() if not unique}
    rows = [row.at({**schedule, RATE: rate}) for row in leaf.case.rows]
    exponentials = _exponential_ranges(cell, leaf.case, rows, question, schedule)
    ways = {
        written: [1] * bool(cell.sign(low[Level.POWER])) + [-1] * (not high.is_beyond_powers)
        for written, (low, high) in exponentials.items()
    }
    refuse_pinned_multipliers(reader, leaf.case, {**schedule, RATE: rate}, ways, kept)
    return Optimum(
        Status.CONVERGES if cell.compare(rate) < 0 else Status.STALLS,
        rate,
        schedule,
        ranges,
        exponentials,
        _tight(cell, leaf, {**schedule, RATE: rate}, rows, ranges, kept),
        tuple(dict.fromkeys(reader.assumed)),
        0 if question.expect is None else cell.compare(rate - _settled(cell, question.expect, question.n)),
    )


def _stays_within_powers(reader: Reader, leaf: Leaf, values: Mapping[str, Form]) -> bool:
    """Beyond the powers of n, the cases follow neither the size of a logarithm nor a race of two exponentials."""
    cell = reader.cell
    if not _exponentials(reader):
        return True
    rivals = [link for row, _ in leaf.case.sources for link in _rivals(reader, row)]
    rows = [row.at(values) for row in leaf.case.rows]
    lows = (_extent(cell, rows, link.large.at(values))[0] for link in dict.fromkeys((*leaf.case.polynomial, *rivals)))
    return not any(low.is_beyond_powers for low in lows)


def _exponentials(reader: Reader) -> dict[str, Link]:
    return {link.variable: link for link in reader.links.values() if link.exponential}


def _rivals(reader: Reader, form: Form) -> list[Link]:
    """The exponentials in a product, if some grow and some shrink."""
    owners = {name: link for name, link in _exponentials(reader).items() if form[name]}
    return list(owners.values()) if {reader.cell.sign(form[name]) for name in owners} >= {1, -1} else []


def _outgrowing(reader: Reader, bound: Order) -> Iterator[Order]:
    """An exponential outgrows any power of its argument, and here one that is above the powers beside it.

    That settles q*n^(1/q). It can cut up the parameters, so it is kept for where the answer needs it.
    """
    cell = reader.cell
    for name, link in _exponentials(reader).items():
        forms = [term.form for term in terms(bound) if cell.sign(term.form[name])]
        ratios = dict.fromkeys(form[other] / form[name] for form in forms for other in form.variables)
        steepness = sum((ratio * Exponent.of(cell.sign(ratio)) for ratio in ratios), UNIT)
        yield Term(link.small * steepness * _MANY - link.large)


def _settled(cell: Cell, expr: Expr, n: str) -> Form:
    reader = Reader(cell, n, {})
    order = reader.positive(expr)
    if order == VANISHING or (form := reader.settled(order)) is None:
        raise UnreadableError(expr, f"it needs to be a product of powers of {n} and log({n})")
    return form


def _plain_part(form: Form) -> Form:
    return form.only(*_PLAIN)


def _is_plain(cell: Cell, form: Form) -> bool:
    rest = form - _plain_part(form)
    return cell.peek(rest) == 0 and cell.compare(rest) == 0


def _extent(cell: Cell, rows: Sequence[Form], variable: Form) -> Range:
    low, high = (minimise(cell, side, rows) for side in (variable, -variable))
    low.keep_optimal()
    high.keep_optimal()
    return _trimmed(cell, low.value), _trimmed(cell, -high.value)


def _trimmed(cell: Cell, form: Form) -> Form:
    """Without the unusual levels that are zero in this cell, so that their presence means something."""
    return form.only(*(level for level in form.levels if level in _PLAIN or cell.sign(form[level])))


def _optimal_rows(solution: Solution) -> list[Form]:
    return [row.at({RATE: solution.value}) for row in solution.rows]


def _extent_in(solution: Solution, name: str) -> Range:
    if name in solution.names and solution.pins(name):
        value = _trimmed(solution.cell, solution.point[name])
        return value, value
    return _extent(solution.cell, _optimal_rows(solution), Form.of(name))


def _span(cell: Cell, leaves: Sequence[Leaf], name: str, asked: bool) -> tuple[bool, Range | None]:
    """Whether a variable has one order in all the best schedules, and its least and greatest if that is worthwhile."""
    low, high = _extent_in(leaves[0].solution, name)
    for leaf in leaves[1:]:
        if not asked and len(leaves) > _FEW and cell.peek(high - low) and cell.compare(high - low):
            return False, None
        other_low, other_high = _extent_in(leaf.solution, name)
        low = other_low if cell.compare(other_low - low) < 0 else low
        high = other_high if cell.compare(other_high - high) > 0 else high
    return not cell.compare(high - low), (low, high)


def plain_schedule(leaf: Leaf, tune: Sequence[str]) -> dict[str, Form] | None:
    """A best schedule made of powers of n and log n alone, fixing one variable at a time."""
    solution, cell = leaf.solution, leaf.solution.cell
    schedule = {name: solution.point[name] for name in tune if name in solution.names and solution.pins(name)}
    for name in (name for name in tune if name not in schedule):
        low, high = _extent(cell, [row.at(schedule) for row in _optimal_rows(solution)], Form.of(name))
        ends = [high, low] if cell.peek(high) <= 0 else [low, high]
        inside = [(low + high) * _HALF, low + POWER, high - POWER]
        for candidate in (BOUNDED, *ends, *map(_plain_part, inside)):
            if candidate == _plain_part(candidate) and _keep_between(cell, low, candidate, high):
                schedule[name] = candidate
                break
        else:
            return None
    if not all(_is_plain(cell, form) for form in schedule.values()):
        return None
    return {name: _plain_part(schedule[name]) for name in tune}


def _keep_between(cell: Cell, low: Form, middle: Form, high: Form) -> bool:
    if not all(cell.sample.polynomial_sign(part.bottom) for part in middle.parts.values()):
        return False
    if cell.peek(middle - low) < 0 or cell.peek(high - middle) < 0:
        return False
    for part in middle.parts.values():
        cell.keep_defined(part)
    cell.keep_form_nonnegative(middle - low)
    cell.keep_form_nonnegative(high - middle)
    return True


def _exponential_ranges(
    cell: Cell, case: Case, rows: Sequence[Form], question: Question, schedule: Mapping[str, Form]
) -> dict[Expr, Range]:
    """The power of n that exp(m) may be is the multiplier that m may have."""
    ranges = {link.written: _extent(cell, rows, link.large) for link in case.polynomial if link.exponential}
    limited = {
        written: (low, high)
        for written, (low, high) in ranges.items()
        if cell.sign(low[Level.POWER]) or not high.is_beyond_powers
    }
    tuned = [written.names & set(question.tune) for written in limited]
    if not all(tuned) or len(tuned) > len(frozenset().union(*tuned)):
        raise UnreadableError(question.bound, f"the exponentials of {_listed(limited)} tie its rate to a multiplier")
    for written, (low, high) in limited.items():
        dials = list(_dials(written, question))
        if high.is_beyond_powers or not all(is_whole for _, is_whole in dials):
            continue
        path = {name: written_out(form, question.n, cell.region.symbols.tree) for name, form in schedule.items()}
        sizes = [_settled(cell, substitute(dial, path), question.n) for dial, _ in dials]
        # Rounding k moves the argument by about 1/k of itself, and the argument has the order of log n.
        # Where it is only limited from above, rounding down serves, unless k may have to fall below 1.
        enough = LOG if cell.sign(low[Level.POWER]) else SLOW
        if all(cell.compare(size - enough) < 0 for size in sizes):
            raise UnreadableError(question.bound, f"its rate depends on how {dials[0][0]} is rounded to an integer")
    return limited


def _dials(expr: Expr, question: Question) -> Iterator[tuple[Expr, bool]]:
    """What a schedule can turn to change a formula, and whether that moves only in whole steps."""
    match expr:
        case _ if expr.names.isdisjoint(question.tune):
            pass
        case Name(name):
            yield expr, name in question.integers
        case Apply("floor" | "ceil", (argument,)):
            yield argument, True
        case _:
            yield from (dial for child in expr.children for dial in _dials(child, question))


def _tight(
    cell: Cell,
    leaf: Leaf,
    values: Mapping[str, Form],
    rows: Sequence[Form],
    loose: Mapping[str, Range | None],
    kept: Collection[Relation],
) -> tuple[Expr | Relation, ...]:
    """The terms and constraints that decide the optimum."""
    solution = leaf.solution
    deciding = {row for row, weight in solution.weights if cell.value(weight) > 0}
    rest = minimise(cell, VALUE, rows)
    exponentials = {link.variable for link in leaf.case.polynomial if link.exponential}

    def is_tight(row: Form, source: Expr | Relation) -> bool:
        if row in deciding or source in kept:
            return row in deciding
        remainder = row.at(values)
        if not loose.keys().isdisjoint(row.variables):
            return False
        if not exponentials.isdisjoint(remainder.variables):
            return True
        return remainder.at(rest.point) == BOUNDED

    return tuple(dict.fromkeys(source for row, source in leaf.case.sources if is_tight(row, source)))


def _refuse_impossible_reading(
    cell: Cell, question: Question, reader: Reader, kept: Mapping[Relation, Relation]
) -> None:
    """Nothing is feasible. That is no fault of the constraints if they can be met without the bound's help."""
    alone = Reader(cell, question.n, reader.variables)
    constraints = (*question.constraints, *kept.values())
    choices = [constraint_cases(order) for each in constraints for order in alone.constraint(each) or ()]
    if least(cell, [[Case((-VALUE,))], *choices, *side_cases(alone)]):
        needs = _listed(each for each in reader.assumed if each not in alone.assumed) or "its terms to be positive"
        raise UnreadableError(question.bound, f"it needs {needs}, which the constraints can rule out")


def _refuse_cancellation(leaves: Sequence[Leaf]) -> None:
    """Orders cannot tell how close two terms of one order come."""
    if all(isinstance(leaf.case.inexact, Difference) for leaf in leaves) and (difference := leaves[0].case.inexact):
        raise UnreadableError(difference.written, "its terms may cancel at the optimum; tune the difference itself")


def _refuse_rival_exponentials(reader: Reader, bound: Order) -> None:
    """Two exponentials in one term are compared by their arguments, which the cases do not follow."""
    for term in terms(bound):
        if _rivals(reader, term.form):
            raise UnreadableError(term.source, "it has both a growing and a shrinking exponential")


def _refuse_unfamiliar_descent(leaf: Leaf, reader: Reader) -> None:
    """Without a minimiser, the descent must be one that powers alone can make."""
    for link in reader.links.values():
        term = next((source for row, source in leaf.case.sources if row[RATE] and row[link.variable]), None)
        if term is not None and reader.cell.value(leaf.solution.point[link.variable][Level.LIMITLESS]) > 0:
            why = f"the bound can fall faster than every power of {reader.n}, so it has no rate of this form"
            raise UnreadableError(term, why)


def _beyond_powers(cell: Cell, question: Question, leaves: Sequence[Leaf]) -> InputError:
    leaf = leaves[0]
    solution, n = leaf.solution, question.n
    forms = [solution.value, *(solution.point[name] for name in question.tune if name in solution.names)]
    if not leaf.case.inexact and all(cell.peek(form - _plain_part(form)) == 0 for form in forms):
        forms = list(solution.point.values())
    levels = {level for form in forms for level in form.levels if cell.value(form[level]) != 0}
    if min(levels, default=Level.POWER) < Level.POWER:
        need = f"something beyond every power of {n}"
    elif Level.FAINT in levels and not levels & {Level.LOGLOG, Level.SLOW}:
        need = f"something between the powers of log({n}) and the powers of {n}"
    else:
        need = f"log(log({n}))"
    deciding = {row for row, _ in solution.weights}
    unusual = [(row, source) for row, source in leaf.case.sources if row[Level.LOGLOG] or _has_new_variable(row)]
    culprits = [source for row, source in unusual if row in deciding] or [source for _, source in unusual]
    return InputError(
        f"the answer needs {need}, because of {_listed(culprits or [question.bound])}; "
        f"only powers of {n} and of log({n}) are reported"
    )


def _has_new_variable(row: Form) -> bool:
    return any(name.startswith("#") and name != RATE for name in row.variables)


def _listed(nodes: Iterable[Expr | Relation]) -> str:
    return " and ".join(dict.fromkeys(map(str, nodes)))
