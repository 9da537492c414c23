"""A certificate as a short program in plain mpmath, so that a reader can check it without this package.

>>> from numerics.certify import certify
>>> from theory.language.parser import parse_expression, parse_problem
>>> problem = parse_problem("sqrt(lambda) <= lambda")
>>> print(snippet(problem, certify(problem, {"lambda": parse_expression("1/4")})))
# sqrt(lambda) <= lambda fails here: right - left = -1/4
from mpmath import mp
mp.dps = 50
lambda_ = mp.mpf(1)/4
left = mp.sqrt(lambda_)
right = lambda_
print("left  =", left)
print("right =", right)
print("holds:", left <= right)
"""

import inspect
import re
from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from itertools import islice

from flint import arb
from mpmath import mp

from numerics.evidence import Certificate, Outcome
from numerics.mpmath_reading import routines
from numerics.mpmath_reading.comparison import DIGITS, Sides, is_tie, matches, readings, translated
from numerics.mpmath_reading.translation import Translation
from numerics.rigorous.digits import BLURRED
from theory.language.functions import MATRIX, SCALAR
from theory.language.problem import Problem
from theory.language.shapes import shape_of
from theory.language.tree import INFINITY, Apply, Binder, Expr, Number, Relation, as_expr, has_binder, walk

_ROUTINES = ("long_sum", "terms", "integral", "spectral", "binomial", "snap")  # each before those that it calls
_CUTS = (10, 10**3, 10**9)


def snippet(problem: Problem, certificate: Certificate, enclosures: Mapping[str, arb] | None = None) -> str:
    """A name in `enclosures` stands at its ball's midpoint. The text is only a comment if the point lacks a name."""
    link, point = certificate.link, dict(certificate.point)
    point |= {name: Number(Fraction(value.mid().str(30, radius=False))) for name, value in (enclosures or {}).items()}
    if link is None or not link.names <= point.keys():
        return "# There is no formula to evaluate here: its values come from a model, or there is no claim."
    undefined, fails = certificate.outcome is Outcome.UNDEFINED, certificate.outcome is Outcome.FAILS
    verb = "is undefined" if undefined else "fails" if fails else "is evaluated"
    notes = [f"{link} {verb} here: {certificate.detail}"]
    tie = is_tie(certificate)

    def reproduces(sides: Sides) -> bool:
        if not sides.values or not matches(sides, (certificate.left, certificate.right)):
            return False
        if tie:
            return abs(sides.gap) < mp.mpf(10) ** -(sides.digits // 2 + 2) * (1 + mp.norm(sides.values[0]))
        return sides.truth is False or not fails

    good, plain = None, False
    if undefined:  # the detail names the term of a sum, or the point of an integral, that has no value
        places = re.findall(r" at (\S+) = (-?\d+(?:/\d+)?)(?![\d.e])", certificate.detail)
        point |= {name: Number(Fraction(value)) for name, value in places if name not in link.names}
    else:
        if has_binder(link) and BLURRED not in certificate.left + certificate.right and not _has_nested_series(link):
            good = next(filter(reproduces, islice(readings(link, problem.kinds, point, plain=True), 1)), None)
            plain = good is not None
            notes.append("A numerical sum or integral may have fewer right digits than are printed.")
        good = good or next(filter(reproduces, readings(link, problem.kinds, point)), None)
    if not good and not undefined:
        notes.append("mpmath may be too slow or too coarse for this; the certified sides are:")
        notes.append(f"{certificate.left} and {certificate.right}")
    digits = good.digits if good else DIGITS[0]
    with mp.workdps(digits):
        translation = Translation(problem.kinds)
        with suppress(ArithmeticError):
            translation = translated(problem.kinds, point, plain=plain)
        body = [f"{translation.spelling(name)} = {translation.value(value).text}" for name, value in point.items()]
        body += _failure(certificate, link, translation) if undefined else _comparison(link, translation, tie=tie)
    for routine in _ROUTINES:
        if any(re.search(rf"(?<![\w.]){routine}\(", line) for line in body):
            source = inspect.getsource(getattr(routines, routine)).replace(": Any", "").replace(" -> Any", "")
            body.insert(0, f"\n{source}" if "def " not in body[0] else f"\n{source.rstrip()}")
    comments = [f"# {' '.join(note.split())}" for note in notes]
    return "\n".join([*comments, "from mpmath import mp", f"mp.dps = {digits}", *body])


def _has_nested_series(link: Relation) -> bool:
    """mpmath's own extrapolation takes minutes on one."""
    return any(isinstance(part, Binder) and part.upper == INFINITY and has_binder(part.body) for part in walk(link))


def _comparison(link: Relation, translation: Translation, *, tie: bool) -> list[str]:
    left, right = translation.sides(link)
    lines = [f"left = {left.text}", f"right = {right.text}", 'print("left  =", left)', 'print("right =", right)']
    shapes = {shape_of(side, translation.kinds) for side in link.children}
    if shapes == {SCALAR} and not tie:
        return [*lines, f'print("holds:", left {link.op} right)']
    gap = "left - right" if link.op in (">", ">=") else "right - left"
    op = link.ascending().op
    measure = gap
    if shapes != {SCALAR}:
        measure = f"mp.norm({gap})" if op in ("==", "!=") else f"min(mp.eigsy({gap})[0])"
        lines.append(f'print("{"size" if op in ("==", "!=") else "least eigenvalue"} of {gap} =", {measure})')
    if tie:
        noise = "mp.sqrt(mp.eps)*(1 + mp.norm(left))"
        return [*lines, f'print("holds:", 0 {op} mp.chop({measure}, {noise}))  # the difference is only rounding']
    return [*lines, f'print("holds:", 0 {op} {measure})']


def _failure(certificate: Certificate, link: Relation, translation: Translation) -> list[str]:
    """Show the operands that are out of the domain, or the partial sums or integrals that do not settle."""
    culprit = certificate.culprit or link
    if isinstance(culprit, Binder) or not culprit.names <= translation.values.keys():
        binders = (part for part in walk(link) if isinstance(part, Binder))
        around = [part for part in binders if any(each == culprit for each in walk(part))]
        parts = dict.fromkeys(_cut_off(part, cut) for part in around[-1:] for cut in _CUTS) or link.children
        return _attempted([_shown(part, translation) for part in parts])
    lines = [_shown(operand, translation) for operand in culprit.children if not isinstance(operand, Number)]
    if not isinstance(culprit, Apply):
        return lines
    if shape_of(culprit.args[0], translation.kinds) == MATRIX:
        lines.append(f'print("its eigenvalues:", mp.chop(mp.eig({translation.of(culprit.args[0]).text})[0]))')
    return lines + _attempted([_shown(culprit, translation)])


def _cut_off(binder: Binder, cut: int) -> Binder:
    def inward(limit: Expr, other: Expr) -> Expr:
        if limit in (INFINITY, -INFINITY):
            far = as_expr(cut if limit == INFINITY else -cut)
            return far if other in (INFINITY, -INFINITY) else other + far
        if binder.op == "sum" or other in (INFINITY, -INFINITY):
            return limit if binder.op == "sum" else limit + Fraction(1 if other == INFINITY else -1, cut)
        return limit + (other - limit) / cut

    limits = inward(binder.lower, binder.upper), inward(binder.upper, binder.lower)
    return Binder(binder.op, binder.body, binder.variable, *limits)


def _shown(expr: Expr, translation: Translation) -> str:
    return f"print({f'{expr} ='!r}, {translation.value(expr).text})"


def _attempted(lines: list[str]) -> list[str]:
    handler = ["except (ArithmeticError, IndexError, ValueError) as _error:", '    print("no value:", repr(_error))']
    return ["try:", *(f"    {line}" for line in lines), *handler]
