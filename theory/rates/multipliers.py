"""Where the constant in a constraint decides the power of n, as that of J <= log2(n)/2 does for 2^(-J).

Orders forget constants, and the constant in the argument of an exponential, or before a logarithm, is an exponent. A
constraint that limits such an argument is also read exponentiated, which keeps it. Where that cannot be done, and no
other variable can make up for the constant, the bound is refused.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence

from theory.language.tree import ONE, Apply, Expr, Name, Relation, call
from theory.rates.cases import RATE, VALUE, Case, Leaf, polynomial_rows
from theory.rates.expansion import Product, expand, total
from theory.rates.exponents import UNIT
from theory.rates.growth import Form, Level
from theory.rates.links import Link, UnreadableError
from theory.rates.programme import minimise
from theory.rates.reader import Reader


def exponentiated(reader: Reader, relation: Relation) -> Relation | None:
    """The constraint between exponentials that are already there, if a multiple of it is linear in their arguments."""
    arguments, symbols = reader.exact_arguments, reader.cell.region.symbols
    if not arguments or relation.op == "!=":
        return None
    log_n = call("log", Name(reader.n))

    def products(expr: Expr) -> list[Product]:
        return expand(expr, reader.varying, reader.cell.read, lambda *_: None)

    def unrounded(product: Product) -> list[Product]:
        """Rounding moves an exponential by a bounded factor."""
        match product.powers:
            case ((Apply("floor" | "ceil", (inner,)) as rounded, power),) if power == UNIT and rounded not in arguments:
                return products(product.coefficient * inner)
        return [product]

    def is_linear(part: Expr) -> bool:
        return part in arguments or (isinstance(part, Apply) and part.op == "log")

    gap = products(relation.left - relation.right)
    for argument in arguments:
        for pivot in gap:
            inverse = Product(ONE, tuple((base, -power) for base, power in pivot.powers))
            scale = Product(ONE, products(argument)[0].powers).times(inverse)
            if all(isinstance(base, Name) or base == log_n for base, _ in scale.powers):
                scaled = (part for product in gap for part in unrounded(product.times(scale)))
                parts = [(part.coefficient, part.varying_part(symbols)) for part in scaled if part.powers]
                if len(parts) > 1 and all(is_linear(part) for _, part in parts):
                    return Relation(relation.op, call("exp", total([factor * part for factor, part in parts])), ONE)
    return None


def refuse_pinned_multipliers(
    reader: Reader,
    case: Case,
    values: Mapping[str, Form],
    ways: Mapping[Expr, Sequence[int]],
    kept: Collection[Relation],
) -> None:
    """The schedule's multipliers must be free to move each logarithm of a power of n, while the others stay put.

    `ways` says whether an exponential's argument needs to be large (1) or small (-1). The constraints that are `kept`
    were exponentiated, so their constants have been allowed for.
    """
    cell = reader.cell
    links = [link for link in case.polynomial if not link.exponential or link.written in ways]
    limits = list(_limits(reader, case, kept)) if links else []
    for link in links:
        others = [_moving(other.small) for other in links if other != link]
        if any(not any(form[name] for form in (*limits, *others)) for name in link.small.variables):
            continue
        point = minimise(cell, VALUE, [row.at(values) for row in case.rows]).point
        tight = {_moving(row): row for row in limits if not cell.compare(row.at(values).at(point))}
        for way in ways.get(link.written, (1, -1)):
            aim = _moving(-link.small if way > 0 else link.small)
            solution = minimise(cell, aim, [*tight, *others, *(-form for form in others)])
            solution.keep_optimal()
            if not solution.is_unbounded:
                rows = [tight[row] for row, _ in solution.weights if row in tight]
                raise _pinned(link, [source for row, source in case.sources if row in rows], reader.n)


def refuse_limited_descent(reader: Reader, leaf: Leaf, kept: Collection[Relation]) -> None:
    """A bound seems to have no minimiser if a power of n is free, but a constraint on its logarithm may limit it."""
    limits = set(_limits(reader, leaf.case, kept))
    for link in leaf.case.polynomial:
        if reader.cell.sign(link.large.at(leaf.solution.point)[Level.LIMITLESS]):
            rows = [row for row in limits if any(row[name] for name in link.small.variables)]
            if culprits := [source for row, source in leaf.case.sources if row in rows]:
                raise _pinned(link, culprits, reader.n)


def _limits(reader: Reader, case: Case, kept: Collection[Relation]) -> Iterator[Form]:
    """The rows that hold only up to a constant and so may pin a multiplier. In those of exponentials it is harmless."""
    exponentials = {link.variable for link in reader.links.values() if link.exponential}
    rows = Counter(case.rows)
    rows -= Counter(row for link in case.polynomial for row in polynomial_rows(link))
    rows -= Counter(row for row, source in case.sources if source in kept)
    return (row for row in rows if not row[RATE] and exponentials.isdisjoint(row.variables))


def _moving(form: Form) -> Form:
    return form.only(*form.variables)


def _pinned(link: Link, culprits: Sequence[Expr | Relation], n: str) -> UnreadableError:
    subject = call("exp", link.written) if link.exponential else link.written
    if not culprits:
        return UnreadableError(
            subject, f"its power of {n} rests on a constant factor that no schedule is free to choose"
        )
    advice = (
        f"the exponential itself, in the manner of 2^J <= sqrt({n})"
        if link.exponential
        else f"what is inside the logarithm, in the manner of m <= {n}^(1/4)"
    )
    listed = " and ".join(dict.fromkeys(map(str, culprits)))
    return UnreadableError(subject, f"the rate depends on the constant in {listed}; write that as a bound on {advice}")
