"""Inequalities that are linear in their monomials, each of which is read as an unknown of its own."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from theory.language.tree import Name
from theory.z3_reading import Reading, numeral

from .forms import Form, Monomial


class Row(NamedTuple):
    """`form >= 0`, or `form > 0` if strict."""

    form: Form
    strict: bool


def binding(rows: Sequence[Row]) -> list[Row]:
    """The rows that could be part of a contradiction. An unknown that pulls one way only can meet all of its rows."""
    pulls: dict[tuple[Monomial, bool], set[int]] = defaultdict(set)
    for index, row in enumerate(rows):
        for monomial, coefficient in row.form:
            if monomial:
                pulls[monomial, coefficient.numerator > 0].add(index)
    pairs = [(own, pulls.get((monomial, not is_up), set())) for (monomial, is_up), own in pulls.items()]
    met: set[int] = set()
    while newly := [own for own, opposed in pairs if opposed <= met and not own <= met]:
        met.update(*newly)
    return [row for index, row in enumerate(rows) if index not in met]


def linear_reading(rows: Sequence[Row]) -> Reading:
    reading = Reading({}, linear=True)
    unknowns: dict[Monomial, str] = {(): "1.0"}
    for form, strict in rows:
        for monomial in form.terms:
            if monomial not in unknowns:
                unknowns[monomial] = reading.term(Name(f"m{len(unknowns)}"))
        terms = " ".join(f"(* {numeral(coefficient)} {unknowns[monomial]})" for monomial, coefficient in form)
        reading.require(f"({'>' if strict else '>='} (+ 0.0 {terms}) 0.0)")
    return reading
