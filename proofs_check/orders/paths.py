"""The witness against an order step: constants, and a path in n that is admissible and along which the ratio diverges.

Exponent arithmetic only suggests the powers. What makes a witness is the exact leading term of each condition and of
each side, with every relation between their coefficients certified.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from proofs_check.orders.limits import Limits
from proofs_check.orders.points import simple_point, simple_points
from proofs_check.orders.setting import Setting
from theory.constants.elimination import bounds_on
from theory.errors import InputError
from theory.language.problem import Kind, Point, scalars_of
from theory.language.tree import (
    ONE,
    ZERO,
    Apply,
    Expr,
    Name,
    Relation,
    call,
    names_in,
    relate,
    substitute,
    walk,
)
from theory.rates.cells import cover
from theory.rates.growth import written_out
from theory.rates.leading import Asymptotics, NoLeadingTermError, folded, pace_as_formula
from theory.rates.order_answer import OrderOutcome, OrderResult, assignments
from theory.rates.region import Region
from theory.rates.uniform import Comparison, worst_paths

_TRIES = 3
_MOST_EDGES = 6


def find_path(setting: Setting, suspects: Sequence[Sequence[Relation]]) -> OrderResult | None:
    """Along powers of n and log n; failing that, with one variable held at one of its bounds, or hard by it."""
    settings = chain([setting], islice(_on_edges(setting), _MOST_EDGES), islice(_near_edges(setting), 2 * _MOST_EDGES))
    return next((found for each in settings if (found := _along_powers(each, suspects))), None)


def _edges(setting: Setting) -> Iterator[tuple[Relation, Relation]]:
    """Each condition that bounds a variable by n and the constants, and that bound."""
    known = {setting.n, *setting.constants}
    for name, kind in setting.kinds.items():
        if kind is Kind.REAL and name not in known:
            for condition in (each for each in setting.conditions if name in each.names):
                # An edge takes the condition's place, so it must be solved without that condition's help.
                others = replace(setting, conditions=tuple(each for each in setting.conditions if each != condition))
                bounds = bounds_on(name, [condition], others.decide)
                yield from ((condition, bound) for _, bound in bounds if bound.right.names <= known)


def _on_edges(setting: Setting) -> Iterator[Setting]:
    for condition, bound in _edges(setting):
        if "=" in bound.op:
            edge = [replace(bound, op="==") if each == condition else each for each in setting.conditions]
            yield replace(setting, conditions=tuple(edge)).with_definitions()


def _near_edges(setting: Setting) -> Iterator[Setting]:
    """A confidence level may be as small as exp(-n), and an exponent as small as 1/log(n) or as large as n^2."""
    n, exponents = Name(setting.n), setting.in_exponents([setting.link]) - setting.constants
    open_ends = [bound for _, bound in _edges(setting) if bound.op in ("<", ">")]

    def near(bound: Relation, gap: Expr) -> Relation:
        value = bound.right - gap if bound.op == "<" else gap if bound.right == ZERO else bound.right + gap
        return relate(bound.left, "==", value)

    for equation in (
        *(near(end, ONE / call("log", n) if str(end.left) in exponents else call("exp", -(n**2))) for end in open_ends),
        *(relate(Name(name), "==", n**2) for name in sorted(exponents)),
        *(near(end, ONE / n**2) for end in open_ends),
    ):
        yield replace(setting, conditions=(*setting.conditions, equation)).with_definitions()


def _along_powers(setting: Setting, suspects: Sequence[Sequence[Relation]]) -> OrderResult | None:
    trees = [setting.link, *setting.conditions]
    names = names_in(trees) - {setting.n}
    under_exp = (node.names for tree in trees for node in walk(tree) if isinstance(node, Apply) and node.op == "exp")
    pinned = (setting.in_exponents(trees) | (setting.constants & frozenset().union(*under_exp))) & names
    fixed = sorted(name for name in names if name in setting.constants or name in pinned)
    given = [condition for condition in setting.conditions if condition.names <= set(fixed)]
    variables = sorted(filter(setting.is_scalar, names - set(fixed)))
    for when in suspects[:_TRIES]:
        known = [relation for relation in when if relation.names <= set(fixed)]
        for values in simple_points([*given, *known], fixed, setting.kinds, _TRIES):
            scalars = scalars_of(values)
            exponents = {name: scalars[name] for name in pinned if name in scalars}
            for powers in _suggested_powers(setting, scalars, variables):
                for free_multipliers in (False, True) if powers else (False,):
                    with suppress(NoLeadingTermError, InputError):
                        if found := _verified(setting, _Path(setting, exponents, powers, free_multipliers)):
                            return found
                    with suppress(NoLeadingTermError, InputError):
                        if found := _verified_by_limits(setting, _Path(setting, scalars, powers, free_multipliers)):
                            return found
    return None


def _suggested_powers(setting: Setting, values: Mapping[str, Expr], variables: Sequence[str]) -> list[dict[str, Expr]]:
    """Each variable that moves along a path, as a power of n and of log n."""
    link = substitute(setting.link, values)
    moving = {setting.n, *variables}
    usable = (c for c in setting.conditions if c.names & moving and all(map(setting.is_scalar, c.names)))
    whole = [relate(Name(name), ">=", 1) for name in variables if setting.kinds[name] is Kind.INTEGER]
    constraints = (*(substitute(c, values) for c in usable if c.left != c.right), *whole)
    # A variable that cannot be positive stays constant, at a value that is found later.
    still = {name for name in variables if setting.decide(relate(Name(name), "<=", 0))}
    constraints = tuple(c for c in constraints if c.names.isdisjoint(still))
    signs = {name: int(name not in still) for name in variables}
    comparison = Comparison(link.left, link.right, setting.n, signs, constraints, frozenset(), setting.decide)
    suggestions: list[dict[str, Expr]] = []
    with suppress(InputError), Region([], setting.decide) as region:
        for patch in cover(region, lambda cell: list(worst_paths(cell, comparison))):
            for path in patch.answer:
                powers = {name: written_out(form, setting.n, region.symbols.tree) for name, form in path.items()}
                suggestions.append({name: power for name, power in powers.items() if power != ONE})
    return [powers for index, powers in enumerate([*suggestions, {}]) if powers not in suggestions[:index]]


class _Path:
    """With `free_multipliers`, a variable's own name stands for its multiplier until a value is found for it."""

    def __init__(
        self, setting: Setting, fixed: Mapping[str, Expr], powers: Mapping[str, Expr], free_multipliers: bool
    ) -> None:
        self.setting, self.fixed = setting, fixed
        self.path = {name: Name(name) * power if free_multipliers else power for name, power in powers.items()}
        self.whole = [name for name in self.path if setting.kinds[name] is Kind.INTEGER]
        self.path |= {name: call("ceil", self.path[name]) for name in self.whole}
        self.given = {setting.n, *setting.definitions, *fixed, *(() if free_multipliers else self.path)}
        self.asymptotics = Asymptotics(setting.n)
        for condition in setting.conditions:
            self.asymptotics.require(substitute(condition, {**fixed, **self.path}))
        self.link = substitute(setting.link, {**fixed, **self.path})

    def point(self) -> Point | None:
        """Every name as a number or a formula in n, such that all that has been required is certified."""
        setting = self.setting
        real = {**setting.kinds, **dict.fromkeys(self.whole, Kind.REAL)}
        names = sorted(set(setting.kinds) - self.given)
        if (found := simple_point(_without_trivia(self.asymptotics.needs), names, real)) is None:
            return None
        point: dict[str, Any] = {**self.fixed, **found}
        scalars = scalars_of(point)
        point |= {name: folded(substitute(formula, scalars)) for name, formula in self.path.items()}
        scalars |= {name: point[name] for name in self.path}
        point |= {name: folded(substitute(formula, scalars)) for name, formula in setting.definitions.items()}
        return dict(sorted(point.items()))


def _verified(setting: Setting, path: _Path) -> OrderResult | None:
    asymptotics, link = path.asymptotics, path.link
    left, right = asymptotics.of(link.left), asymptotics.of(link.right)
    pace = tuple(a - b for a, b in zip(left.pace, right.pace, strict=True))
    if setting.exactly:
        asymptotics.require(link.negated())
    elif right.coefficient == ZERO or (left.pace > right.pace and not math.isnan(pace[0])):
        asymptotics.needs.append(relate(left.coefficient, ">", 0))
    else:
        return None
    if (point := path.point()) is None:
        return None
    plain = right.coefficient != ZERO and all(map(math.isfinite, pace))
    return _result(setting, point, pace_as_formula(pace, setting.n) if plain else None)


def _verified_by_limits(setting: Setting, path: _Path) -> OrderResult | None:
    if setting.link.op not in ("<", "<=") or (point := path.point()) is None:
        return None
    link = substitute(setting.link, scalars_of(point))
    along = Setting(link, (), {setting.n: Kind.REAL}, setting.n, frozenset(), setting.exactly)
    return _result(setting, point, None) if Limits(along).fails() else None


def _without_trivia(needs: Sequence[Relation]) -> list[Relation]:
    return [need for need in needs if need.op != "==" or need.left != need.right or need.left.children]


def _result(setting: Setting, point: Point, ratio: Expr | None) -> OrderResult:
    constants = {name: value for name, value in point.items() if name in setting.constants}
    path = {name: value for name, value in point.items() if name not in setting.constants}
    lines = [f"Take {assignments(part)}." for part in (constants, path) if part]
    if setting.exactly:
        outcome = "the relation is false"
    else:
        outcome = "left/right is unbounded" if ratio is None else f"left/right grows like {ratio}"
    lines.append(f"For all large {setting.n} the conditions hold, and {outcome}.")
    return OrderResult(OrderOutcome.FAILS, tuple(lines), constants=constants, path=path, ratio=ratio)
