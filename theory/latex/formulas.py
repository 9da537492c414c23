r"""One side of a relation as a tree. Whatever has two readings raises InputError.

A norm, an expectation, a function's value or a sum of indexed terms is opaque: it becomes one variable.
"""

from __future__ import annotations

from decimal import Decimal
from fractions import Fraction

from theory.errors import InputError
from theory.language.tree import INFINITY, PI, E, Expr, Name, Number, call
from theory.latex import operators
from theory.latex.brackets import is_application, is_argument, is_label
from theory.latex.commands import PLAIN, words
from theory.latex.context import Context
from theory.latex.items import (
    ABS,
    GROUP,
    LETTER_RUN,
    NORM,
    TEXT,
    WORD,
    Item,
    Items,
    ends_term,
    every,
    excerpt,
    is_number,
    is_symbol,
    split,
)
from theory.latex.notation import (
    RELATIONS,
    counter,
    family,
    is_bold,
    is_list,
    is_number_set,
    is_small,
    is_transposed,
    letter,
    may_be_transposed,
    root,
    stem,
)
from theory.latex.superscripts import split_superscript

_ELEMENTARY = {f"\\{name}": name for name in ("log", "exp", "sin", "cos", "tan", "sinh", "cosh", "tanh")}
_ELEMENTARY[r"\arctan"] = "atan"
_FENCES = {r"\lfloor": "floor", r"\lceil": "ceil"}
_BRACKETS = ("(", "[", r"\{")
_TIMES = words(r"\cdot \times *")
_LATTICE = {r"\wedge": "min", r"\vee": "max"}
SET = "a set"  # in place of a family
_MOST_DEPTH = 60
_MOST_OPERANDS = 250


class Reader:
    """Reads from the front of a list of items, and records what the formula was found to hold."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.named: list[Items] = []  # everything that became a name, other than plain letters
        self.doubtful: list[tuple[Item, str]] = []  # symbols used for vectors or operators, each with its family
        self.numbers: set[str] = set()  # families of symbols that stand where only a number can
        self.multiplied: set[str] = set()  # families with a capital before them, as in Ax
        self.integers: list[str] = []  # limits of sums
        self.only_numbers = self.depth = self.operands = 0

    def expression(self, items: Items) -> Expr:
        if not items:
            raise InputError("a side, a bracket or an argument is empty")
        self.depth += 1
        try:
            if self.depth > _MOST_DEPTH:
                raise InputError("the formula is nested too deeply")
            return self._lattice(items) if any(item.head in _LATTICE for item in items) else self._sum(list(items))
        finally:
            self.depth -= 1

    def number(self, items: Items) -> Expr:
        """An expression in a place that takes no vector or operator, such as an exponent."""
        self.only_numbers += 1
        try:
            return self.expression(items)
        finally:
            self.only_numbers -= 1

    def opaque(self, items: Items, *, non_negative: bool = False, at_most_one: bool = False) -> Name:
        quantities = self.context.quantities
        name = quantities.name(items)
        self.named.append(items)
        quantities.non_negative.update([name.name] * non_negative)
        quantities.at_most_one.update([name.name] * at_most_one)
        return name

    def _lattice(self, items: Items) -> Expr:
        signs = {item.head for item in items if item.head in _LATTICE}
        if len(signs) > 1 or any(len(part) != 1 for part in split(items, *signs)):
            raise InputError(r"it is not clear how far \wedge or \vee reaches")
        return call(_LATTICE[signs.pop()], *map(self.number, split(items, *_LATTICE)))

    def _sum(self, rest: list[Item]) -> Expr:
        total: Expr | None = None
        while True:
            sign = rest.pop(0).head if rest[0].head in ("+", "-") else "+"
            if sign == "+" and rest and rest[0] == Item("+") and total:
                rest.pop(0)  # repeated at the start of a new line
            if sign == "+" and rest and rest[0].head == GROUP and not rest[0].sup and ends_term(rest[1:]):
                rest[:1] = rest[0].inside
                rest[:0] = [] if rest[0].head in ("+", "-") else [Item("+")]
                continue
            term = (operators.read_optimum(self, rest) if sign == "+" else None) or self._term(rest)
            total = call(sign, total, term) if total else term if sign == "+" else -term
            if not rest:
                return total

    def _term(self, rest: list[Item]) -> Expr:
        operators.check_gaps(None, rest)
        previous = rest[0] if rest else Item("?")
        product = self.factor(rest)
        while True:
            if ends_term(rest):
                return product
            if rest[0].head == "/":
                rest.pop(0)
                self.only_numbers += 1
                product /= self.factor(rest)
                self.only_numbers -= 1
                if not ends_term(rest) and rest[0].head not in ("/", *_TIMES):
                    raise InputError(
                        f"the slash has two readings: {excerpt((rest[0],))} may be above the line or below it"
                    )
            elif rest[0].head in _TIMES:
                rest.pop(0)
                product *= self.factor(rest)
            else:
                if previous.head.isupper() and stem(previous) not in self.context.section.numbers:
                    self.multiplied.add(family(rest[0]))
                operators.check_gaps(previous, rest)
                previous = rest[0]
                product *= self.factor(rest)

    def factor(self, rest: list[Item]) -> Expr:
        if not rest:
            raise InputError("an operator has nothing after it")
        self.operands += 1
        if self.operands > _MOST_OPERANDS:
            raise InputError(f"a side has more than {_MOST_OPERANDS} operands")
        if (whole := operators.read_operator(self, rest)) is not None:
            return whole
        item, start = rest.pop(0), len(self.doubtful)
        if may_be_transposed(item, rest):
            raise InputError(f"{excerpt((item,))} may be a transpose or a power")
        if item.head in _ELEMENTARY:
            return self._elementary(item, rest)
        if is_symbol(item) or item.head == WORD:
            value, power = self._symbol(item, rest)
        elif item.head in (r"\min", r"\max"):
            value, power = self._extreme(item, rest)
        else:
            value, power = self._enclosed(item, rest)
        if power:
            value **= self._exponent(value, power)
            # A matrix has powers, but a vector has none.
            self.numbers.update(kind for each, kind in self.doubtful[start:] if is_small(each) and not counter(power))
        if rest and rest[0].head == "!":
            if power or rest[0] != Item("!") or rest[1:2] == [Item("!")]:
                raise InputError("this factorial has two readings")
            rest.pop(0)
            return call("factorial", value)
        return value

    def _exponent(self, base: Expr, power: Items) -> Expr:
        if is_transposed(Item("?", sup=power)):
            raise InputError("it holds a transpose, so it is not a relation between numbers alone")
        if base == E and any(item == Item("i") for item in every(power)):
            raise InputError("the i in the exponent may be the imaginary unit")
        return self.number(power)

    def _enclosed(self, item: Item, rest: list[Item]) -> tuple[Expr, Items]:
        head, power = item.head, item.sup
        if head in (NORM, r"\langle", ABS):
            return self._measure(item)
        if head in _BRACKETS and not item.text and (item.sub or power) == (Item("+"),):
            return call("max", self.expression(item.inside), 0), power if item.sub else ()
        if item.sub:
            raise InputError(f"the subscript of {excerpt((item,))} is not read")
        if is_number(item):
            fraction = rest and rest[0].head == r"\frac" and all(len(a) == 1 and is_number(a[0]) for a in rest[0].args)
            if not power and rest and (fraction or (is_number(rest[0]) and not rest[0].sup)):
                raise InputError(f"{excerpt((item, rest[0]))} has two readings: one number, or a product")
            padded = head[0] == "0" and head[1:2].isdigit()
            return Number(Fraction(Decimal(head)), head if "." in head and not padded else ""), power
        if head == r"\frac":
            if power:
                raise InputError("a power of a fraction needs brackets")
            above, below = item.args
            if len(below) > 1 and Item("d") == below[0] and above[:1] and above[0].bare == Item("d"):
                raise InputError(f"{excerpt((item,))} may be a derivative")
            return self.expression(above) / self.number(below), ()
        if head == r"\sqrt":
            root = self.expression(item.inside)
            return (root ** (1 / self.number(item.args[1])) if item.args[1:] else call("sqrt", root)), power
        if head == r"\binom":
            return call("binomial", *map(self.number, item.args)), power
        if head in _FENCES:
            return call(_FENCES[head], self.number(item.inside)), power
        if head in _BRACKETS and not item.text and not is_list(item.inside):
            return self.expression(item.inside), power
        if item == Item(r"\infty"):
            return INFINITY, ()
        raise InputError(_why_not(item))

    def _measure(self, item: Item) -> tuple[Expr, Items]:
        """A norm, an inner product or a pair of bars."""
        if item.head == r"\langle" and not is_list(item.inside):
            raise InputError(f"{excerpt((item,))} is not an inner product of two things")
        if any(each.head in RELATIONS for each in item.inside):
            raise InputError("the bars do not pair up")
        if item.head == ABS and not item.sub:
            inner = Reader(self.context)
            inner.depth, inner.operands = self.depth, self.operands
            is_set = len(item.inside) == 1 and root(item.inside[0]).startswith((r"\mathcal", r"\{"))
            try:
                value = None if is_set else inner.expression(item.inside)
            except InputError:
                value = None  # whatever is inside, its size is a number
            if isinstance(value, Number):
                raise InputError("the bars can be paired in two ways")
            if value is not None and not any(is_bold(each) or letter(each).isupper() for each, _ in inner.doubtful):
                self.named += inner.named
                self.operands = inner.operands
                return call("abs", value), item.sup
        labelled = is_label(item.sup)
        squared = item.head != r"\langle" or len(set(split(item.inside, ","))) == 1
        name = self.opaque((item if labelled else item._replace(sup=()),), non_negative=squared)
        return name, () if labelled else item.sup

    def _elementary(self, item: Item, rest: list[Item]) -> Expr:
        if item.sub and item.head != r"\log":
            raise InputError(f"the subscript of {excerpt((item,))} is not read")
        if item.sup and (is_label(item.sup) or item.sup[0].head == "-"):
            raise InputError(f"{excerpt((item,))} may be a power, an inverse or an iterate")
        if not rest:
            raise InputError(f"{item.head} has no argument")
        read = self.expression if item.head == r"\exp" else self.number
        if rest[0].head in _BRACKETS:
            bracket = rest.pop(0)
            if bracket.sub or bracket.text or bracket.sup or rest[:1] == [Item("!")]:
                raise InputError(f"in {excerpt((item, bracket))} the power may be of the function or of its argument")
            argument = read(bracket.inside)
        else:
            taken, self.depth = tuple(rest), self.depth + 1
            if self.depth > _MOST_DEPTH:
                raise InputError("the formula is nested too deeply")
            self.only_numbers += 1
            argument = self.factor(rest)
            self.only_numbers, self.depth = self.only_numbers - 1, self.depth - 1
            if not ends_term(rest) and rest[0].head not in (*_ELEMENTARY, *_TIMES, r"\sum", r"\int"):
                shown = excerpt((item, *taken[: len(taken) - len(rest) + 1 + (rest[0].head == "/")]))
                raise InputError(f"{shown} has two readings: it is not clear where the argument of {item.head} ends")
        value = call(_ELEMENTARY[item.head], argument)
        if item.sub and item.sub != (Item("e"),):
            value = call("log2", argument) if item.sub == (Item("2"),) else value / call("log", self.number(item.sub))
        return value ** self.number(item.sup) if item.sup else value

    def _extreme(self, item: Item, rest: list[Item]) -> tuple[Expr, Items]:
        parts = split(rest[0].inside, ",") if rest and rest[0].head in _BRACKETS else []
        of_a_set = parts and (len(parts) == 1 or any(each.head in (":", r"\mid", "|") for each in rest[0].inside))
        if of_a_set and rest[0].head == r"\{" and rest[0] == rest[0].bare:
            return self.opaque((item, rest.pop(0))), ()
        if len(parts) < 2 or item.sup or rest[0].sub:
            raise InputError(f"{item.head} is not followed by a list in brackets")
        return call(item.head[1:], *map(self.number, parts)), rest.pop(0).sup

    def _symbol(self, item: Item, rest: list[Item]) -> tuple[Expr, Items]:
        context = self.context
        if is_number_set(item):
            raise InputError(f"{excerpt((item,))} is a set")
        if is_application(item, rest, context.paper, context.local):
            brackets = [rest.pop(0)]
            while rest and not brackets[-1].sup and rest[0].head == "(" and is_argument(rest[0]):
                brackets.append(rest.pop(0))
            last = brackets[-1]
            power = () if is_label(last.sup) else last.sup
            if (known := self._special(item, brackets)) is not None:
                return known, power
            if len(brackets) == 1:  # p(f) may be a function though p(f)(x) is its value
                self._note_shape(item, applied=True)
            return self.opaque((item, *brackets[:-1], last._replace(sup=()) if power else last)), power
        label, power = split_superscript(item, context.paper, context.section, context.local)
        if item.sub and len(power) == 1:
            self.named.append((item,))  # in a sum over n, the n of x_i^n may be an index
        symbol = item._replace(sup=label)
        if symbol == Item("e") or (symbol == Item(r"\pi") and symbol not in context.paper.applied):
            return (E if symbol.head == "e" else PI), power
        if symbol == Item(r"\pi"):
            raise InputError(r"\pi is a function elsewhere in the paper, so here it may not be the number")
        self._note_shape(item, applied=False)
        return (self.opaque((symbol,)) if symbol != Item(symbol.head) else context.quantities.name((symbol,))), power

    def _special(self, item: Item, brackets: list[Item]) -> Expr | None:
        """Gamma, Phi, zeta and erf, unless the paper has other uses for the letter."""
        name, paper, prose = letter(item).lstrip("\\"), self.context.paper, self.context.prose
        cue = {"Gamma": True, "erf": True, "Phi": "normal" in prose, "zeta": "zeta" in prose}.get(name)
        plain = not (item.args or item.sub or item.sup or brackets[1:] or is_list(brackets[0].inside))
        if not cue or not plain or item in paper.defined or item in self.context.local.bare:
            return None
        before = len(self.doubtful)
        argument = self.expression(brackets[0].inside)
        return call(name, argument) if len(self.doubtful) == before else None

    def _note_shape(self, item: Item, *, applied: bool) -> None:
        kind = family(item, applied=applied)
        identity = not applied and not item.sub and letter(item) in ("I", "Id")
        if self.only_numbers and not is_bold(item):
            self.numbers.add(kind)
        elif is_bold(item) or identity or self.context.may_not_be_a_number(item, kind):
            self.doubtful.append((item._replace(sup=()), kind))
        elif item in self.context.section.sets and item not in self.context.section.numbers and not applied:
            self.doubtful.append((item, SET))


def _why_not(item: Item) -> str:
    head = item.head
    if head in _BRACKETS:
        return f"{excerpt((item,))} is a set, a tuple or an interval"
    if head == GROUP:
        return f"the braces of {excerpt((item,))} do not show in print, so it has two readings"
    if head == LETTER_RUN:
        return f"`{excerpt(item.inside)}` has two readings: one name, or a product of letters"
    if head == TEXT:
        return f"the words `{item.text[:40]}` stand inside the formula"
    if head in (r"\pm", r"\mp", r"\dots"):
        return f"{head} stands for more than one formula"
    if head in ("|", r"\|"):
        return "the bars do not pair up"
    known = len(head) == 1 or head[1:] in PLAIN or item.args
    return f"{excerpt((item,))} is not read here" if known else f"{head} is not a known command"
