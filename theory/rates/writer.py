"""Orders of growth as formulas for a reader, within one regime."""

from __future__ import annotations

from collections.abc import Iterator

from theory.language.tree import Apply, Expr, Name, Relation, call, lean_product, substitute
from theory.rates.answer import End, Size
from theory.rates.cells import Cell
from theory.rates.exponents import Exponent
from theory.rates.groups import Blend
from theory.rates.growth import Form, Level, written_out
from theory.rates.partition import conditions
from theory.rates.region import Cube, Region


class Writer:
    def __init__(self, region: Region, cube: Cube, n: str) -> None:
        self.region, self.cube, self.n = region, cube, n
        self.sample = region.sample_in(cube)
        self.when, self.example = conditions(region, cube), self.sample.named_values()

    def tree(self, exponent: Exponent) -> Expr:
        return self.region.symbols.tree(exponent, self.sample.polynomial_sign)

    def simplified(self, form: Form) -> Form:
        """On a boundary such as c == 1, the parameter is replaced by its value."""
        for relation in self.when:
            if relation.op == "==" and isinstance(relation.left, Name):
                value = {relation.left.name: relation.right}
                plain = [key for key, part in form.parts.items() if self._is_rational(part)]
                read = self.region.symbols.read
                form = Form({**form.parts, **{key: read(substitute(self.tree(form[key]), value)) for key in plain}})
        return form

    def _is_rational(self, exponent: Exponent) -> bool:
        degrees = zip(self.region.symbols.formulas, (exponent.top * exponent.bottom).degrees(), strict=False)
        return all(isinstance(formula, Name) for formula, degree in degrees if degree > 0)

    def size(self, form: Form) -> Size:
        form = self.simplified(form)
        return Size(self.tree(-form[Level.POWER]), self.tree(form[Level.LOG]), written_out(form, self.n, self.tree))

    def blended(self, blend: Blend) -> Size:
        sizes = list(dict.fromkeys(map(self.size, blend.forms)))
        if len(sizes) == 1:
            return sizes[0]
        exponent = call("min" if blend.largest else "max", *(size.exponent for size in sizes))
        formula = call("max" if blend.largest else "min", *(size.formula for size in sizes))
        return Size(exponent, sizes[0].log_power, formula)

    def end(self, form: Form) -> End | None:
        """None where it would need log log n."""
        if form[Level.LIMITLESS]:
            return End(None)
        if form[Level.LOGLOG] and not form[Level.FAINT]:
            return None
        plain = form.only(Level.POWER) if form[Level.FAINT] else form.only(Level.POWER, Level.LOG)
        return End(self.size(plain), attained=form == plain)

    def multipliers(self, written: Expr, low: Form, high: Form) -> Iterator[Relation]:
        """Limits on exp(m) as limits on m. Where they meet, m is fixed to within an added constant."""
        if low == high:
            yield Relation("==", written, self._logarithm(low))
        elif not high[Level.LIMITLESS] and low[Level.POWER] == high[Level.POWER]:
            yield Relation(">=", written, self._logarithm(low))
            yield Relation("<=", written, self._logarithm(high))
        else:
            for end, inward, op in ((low, 1, ">"), (high, -1, "<")):
                if end[Level.POWER] and not end[Level.LIMITLESS]:
                    power = end.only(Level.POWER)
                    reached = self._never_positive((end - power) * Exponent.of(inward))
                    yield Relation(f"{op}=" if reached else op, written, self._logarithm(power))

    def _never_positive(self, form: Form) -> bool:
        probe = Cell(self.region, self.sample)
        return probe.compare(form) <= 0 and self.region.is_empty(self.cube, [probe.cube])

    def _logarithm(self, form: Form) -> Expr:
        log_n = call("log", Name(self.n))
        leading, rest = _scaled(self.tree(form[Level.POWER]), log_n), form[Level.LOG]
        if not rest:
            return leading
        if self.sample.polynomial_sign(rest.top * rest.bottom) < 0:
            return leading - _scaled(self.tree(-rest), call("log", log_n))
        return leading + _scaled(self.tree(rest), call("log", log_n))


def _scaled(scale: Expr, unit: Expr) -> Expr:
    match scale:
        case Apply("/", (top, bottom)):
            return _scaled(top, unit) / bottom
        case Apply("neg", (operand,)):
            return -_scaled(operand, unit)
    return lean_product(scale, unit)
