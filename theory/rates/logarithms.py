"""The sign and the order of a logarithm. Where its argument depends on a variable, it becomes a new variable."""

from __future__ import annotations

from typing import TYPE_CHECKING

from theory.language.tree import ONE, Apply, Expr, Number, call, relate
from theory.rates.growth import CONSTANT, LOG, LOGLOG, NOTHING, Form, Level, Order, Signed, Term, terms
from theory.rates.links import MARGIN, Link, UnreadableError
from theory.rates.sums import logarithm_of_count

if TYPE_CHECKING:
    from theory.rates.reader import Reader


def logarithm(reader: Reader, expr: Expr, argument: Expr, way: int = 0, *, inverted: bool = False) -> Signed:
    reader.waits = True
    match argument:
        case Apply("factorial" | "binomial"):
            return 1, logarithm_of_count(reader, argument)
        case Apply("-", (Number(1), step)) if (small := _clear_below_one(reader, step)) is not None:
            return -1, small
        case Apply("/", (Number(1), Apply("-", (Number(1), step)))) if (
            small := _clear_below_one(reader, step)
        ) is not None:
            return 1, small
        case Apply("exp", (inner,)):
            return reader.signed(inner)
        case Apply("+", (Number(1), rest) | (rest, Number(1))):
            sign, excess = reader.signed(rest, way)
            if not sign:
                return NOTHING
            if sign > 0 and (growth := reader.settled(excess)) is not None and reader.cell.compare(growth) <= 0:
                return 1, Term(growth)
            if sign > 0 and growth is None:
                order = reader.positive(argument, way)
                return _beyond_powers(reader, order) or _linked(reader, expr, order, reader.single(excess))
    sign, order = reader.signed(argument, way)
    if sign <= 0:
        raise UnreadableError(expr, "it can be undefined")
    if (growth := reader.settled(order)) is None:
        if (known := _beyond_powers(reader, order)) is not None:
            return known
        if not inverted and reader.cell.region.decide(relate(argument, "<", 1)):
            return -1, logarithm(reader, call("log", ONE / argument), ONE / argument, inverted=True)[1]
        return _linked(reader, expr, order, reader.logarithm_near_one(argument))
    for level, size in ((Level.POWER, LOG), (Level.LOG, LOGLOG)):
        if sign := reader.cell.sign(growth[level]):
            return sign, Term(size)
    if not growth.levels or not reader.cell.compare(growth):
        for sign, relation in ((1, relate(argument, ">=", MARGIN)), (-1, relate(argument, "<=", 1 / MARGIN))):
            if reader.cell.region.decide(relation):
                return sign, CONSTANT
    raise UnreadableError(expr, "its argument grows like no power of n or of log n")


def _beyond_powers(reader: Reader, order: Order) -> Signed | None:
    """Where one exponential of n alone outgrows every power, the powers beside it are lost in the logarithm."""
    names = {name for term in terms(order) for name in term.form.variables}
    link = reader.links.get(Form.of(min(names))) if len(names) == 1 else None
    if link is None or not link.exponential or link.small.variables or reader.cell.compare(link.small - LOG) <= 0:
        return None

    def sign(part: Order) -> int:
        if isinstance(part, Term):
            return reader.cell.sign(part.form[min(names)])
        return (max if part.largest else min)(map(sign, part.parts))

    return (way, Term(link.small)) if (way := sign(order)) else None


def _clear_below_one(reader: Reader, step: Expr) -> Order | None:
    """The order of a positive quantity that stays away from 1, which is also that of log(1 - step)."""
    sign, order = reader.signed(step)
    vanishes = sign > 0 and (growth := reader.settled(order)) is not None and reader.cell.compare(growth) < 0
    return order if vanishes or (sign > 0 and reader.cell.region.decide(relate(MARGIN * step, "<=", 1))) else None


def _linked(reader: Reader, expr: Expr, order: Order, near_one: Form | None) -> Signed:
    large = reader.single(order)
    small = reader.fresh((large, near_one))
    reader.links.setdefault(small, Link(expr, large, small, exponential=False, near_one=near_one))
    return 1, Term(small)
