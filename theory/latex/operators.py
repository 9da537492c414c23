r"""Operators that reach over what follows them: sums, integrals, suprema, expectations, probabilities and traces.

A sum or an integral is read as one only if its body is a formula in the bound variable. If anything with a name
depends on that variable, as a_k does on k, the whole is opaque, and nothing is taken out of it.
"""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING

from theory.errors import InputError
from theory.language.tree import Apply, Binder, Expr, Name, Number
from theory.latex.brackets import is_argument, is_label
from theory.latex.commands import BIG_OPERATORS, words
from theory.latex.items import (
    NORM,
    TEXT,
    WORD,
    Item,
    Items,
    ends_term,
    every,
    excerpt,
    is_letter,
    is_symbol,
    show,
    split,
)
from theory.latex.notation import (
    RELATIONS,
    TRACES,
    counter,
    family,
    is_bold,
    is_list,
    is_row,
    is_small,
    is_transposed,
    letter,
    may_be_transposed,
)

if TYPE_CHECKING:
    from theory.latex.formulas import Reader

_BRACKETS = ("(", "[", r"\{")
_RANGING = words(r"\sum \prod \sup \inf \max \min \lim \limsup \liminf")
_OPTIMA = words(r"\sup \inf \max \min")
_UPRIGHT = (r"\mathbb", r"\mathbf", r"\mathrm", r"\mathsf", r"\boldsymbol")
_NON_NEGATIVE = words("Var var KL rank TV")
_BINDS = (*RELATIONS, r"\in", r"\to", r"\sim", ":", r"\notin", r"\subset", r"\subseteq")


def read_operator(reader: Reader, rest: list[Item]) -> Expr | None:
    """Take an operator and its operand from the front of `rest`; None if it starts with something else."""
    item = rest[0]
    if item.head in _RANGING and (item.sub or item.head not in (r"\max", r"\min")):
        return _ranging(reader, rest)
    if item.head == r"\int":
        return _integral(reader, rest)
    if _is_event(rest):
        bracketed = len(rest) > 1 and rest[1].head in _BRACKETS and not (item.sub and _is_indicator(item))
        if not bracketed and not (item.sub and _is_indicator(item)):
            raise InputError(f"{excerpt((item,))} is not followed by an event in brackets")
        taken = _take(rest, 1 + bracketed)
        power = taken[-1].sup if bracketed else ()
        whole = (item, _square(taken[1])._replace(sup=())) if bracketed else taken
        name = reader.opaque(whole, non_negative=True, at_most_one=True)
        return name ** reader.number(power) if power else name
    if _is_expectation(rest) or item.head in (r"\det", r"\dim") or letter(item) in TRACES | _NON_NEGATIVE:
        return _functional(reader, rest) if rest[1:] and not ends_term(rest[1:]) else None
    return _quadratic_form(reader, rest)


def read_optimum(reader: Reader, rest: list[Item]) -> Expr | None:
    r"""\sup_x f(x) - g(x) at the start of a term: however far it reaches, all the rest has one value."""
    if not rest or rest[0].head not in _OPTIMA or not rest[0].sub:
        return None
    if not _stands_free(tuple(rest[_term_length(rest) :]), _bound_variables(rest[0].sub)):
        return None
    whole = _take(rest, len(rest))
    reader.expression(whole[1:])
    return reader.opaque(whole)


def _take(rest: list[Item], count: int) -> Items:
    taken = tuple(rest[:count])
    del rest[:count]
    return taken


def _term_length(rest: list[Item]) -> int:
    return next((at for at in range(2, len(rest)) if ends_term(rest[at : at + 1])), len(rest))


def _mentions(items: Items, variables: set[str]) -> bool:
    return any(each.head in variables or (each.head == TEXT and "$" in each.text) for each in every(items))


def _bound_variables(subscript: Items) -> set[str]:
    variables = set()
    for part in split(subscript, ",", ";") if not any(each.head in _BINDS for each in subscript[:4]) else [subscript]:
        sides = split(part, *_BINDS)
        chained = len(sides) > 2 and not any(each.head in (r"\in", ":", ",") for each in part)
        side = [each for middle in sides[1:-1] for each in middle] if chained else sides[0]
        letters = {letter(each) for each in side if is_symbol(each)}
        variables |= letters or {each.head for each in every(part) if is_letter(each)}
    return variables


def _stands_free(items: Items, variables: set[str]) -> bool:
    for term in split(items, "+", "-"):
        for each in term:
            if each.head[1:] in BIG_OPERATORS and variables <= _bound_variables(each.sub):
                break
            parts = filter(None, (*each.args, each.sub, each.sup))
            if each.head in variables or any(_stands_free(part, variables) for part in parts):
                return True
    return False


def _check_reach(operator: Item, following: list[Item]) -> None:
    r"""In \sum_k a_k + b_k the last term can only belong to the sum, though no bracket says so."""
    if following and _stands_free(tuple(following), _bound_variables(operator.sub)):
        raise InputError(f"it is not clear how far {excerpt((operator,))} reaches: its variable stands after its term")


def check_gaps(factor: Item | None, rest: list[Item]) -> None:
    r"""\sum_t f(x_t) - f(u) is often meant as a sum of gaps. After 1/T it is the same either way."""
    if not rest or rest[0].head != r"\sum":
        return
    length = _term_length(rest)
    if rest[length : length + 1] != [Item("-")] or not rest[length + 1 :] or not is_symbol(best := rest[length + 1]):
        return
    mean = factor is not None and factor.args == ((Item("1"),), rest[0].sup) and rest[0].sub[-1:] == (Item("1"),)
    body = tuple(rest[1:length])
    valued = any(each.head == "(" for each in every(body)) and any(each.bare == best.bare for each in every(body))
    if valued and not mean and not (len(body) == 1 and body[0].head in _BRACKETS):
        raise InputError(f"it is not clear how far {excerpt((rest[0],))} reaches: it may be a sum of differences")


def _ranging(reader: Reader, rest: list[Item]) -> Expr:
    whole = _take(rest, _term_length(rest))
    operator, body = whole[0], whole[1:]
    _check_reach(operator, rest)
    if any(each.head == "/" and following.head in _RANGING for each, following in pairwise(body)):
        raise InputError(f"it is not clear how far {excerpt((operator,))} reaches: a slash follows its term")
    start = len(reader.named)
    term = reader.expression(body)
    if operator.head == r"\sum" and (limits := _limits(operator)):
        binder = _binder(reader, "sum", term, start, *limits)
        if binder is not None:
            for limit in (binder.lower, binder.upper) if operator.sup else ():
                shifted = isinstance(limit, Apply) and limit.op in "+-" and isinstance(limit.args[1], Number)
                if isinstance(counter := limit.children[0] if shifted else limit, Name):
                    reader.integers.append(counter.name)
            return binder
    return reader.opaque(whole, non_negative=reader.context.quantities.is_non_negative(term))


def _limits(operator: Item) -> tuple[Item, Items, Items] | None:
    r"""The variable and the limits of a sum from k = a to b, over k \ge 1, or over 1 \le k \le b."""
    signs, sides = [each.head for each in operator.sub if each.head in _BINDS], split(operator.sub, *_BINDS)
    if is_list(operator.sub) or not all(sides):
        return None
    if signs == ["="] and operator.sup and len(sides[0]) == 1:
        return sides[0][0], sides[1], operator.sup
    if signs == [r"\ge"] and not operator.sup and len(sides[0]) == 1:
        return sides[0][0], sides[1], (Item(r"\infty"),)
    if signs == [r"\le", r"\le"] and not operator.sup and len(sides[1]) == 1:
        return sides[1][0], sides[0], sides[2]
    return None


def _binder(
    reader: Reader, op: str, body: Expr, start: int, variable: Item, lower: Items, upper: Items
) -> Binder | None:
    plain = is_letter(variable) and variable == variable.bare and variable.head not in ("e", r"\pi")
    if not plain or any(_mentions(items, {variable.head}) for items in reader.named[start:]):
        return None
    name = reader.context.quantities.name((variable,)).name
    if name not in body.names and reader.named[start:]:
        return None  # the dependence is there, but not written
    return Binder(op, body, name, reader.number(lower), reader.number(upper))


def _differential(items: Items, at: int) -> int:
    r"""The length of dx, d\rho(x, y) or \mu(dx) at this place, if it ends an integrand; otherwise 0."""
    following = items[at + 1] if at + 1 < len(items) else Item("?")
    if items[at] == Item("d") and is_symbol(following) and not following.sup:
        length = 2 + (at + 2 < len(items) and items[at + 2].head == "(")
    elif is_symbol(items[at]) and following.head == "(" and following.inside[:1] == (Item("d"),):
        length = 2 * (len(following.inside) > 1 and is_symbol(following.inside[1]))
    else:
        return 0
    after = items[at + length : at + length + 1]
    return length if ends_term(after) or after[0].head in ("d", r"\cdot", r"\times", r"\int", "/") else 0


def _integral(reader: Reader, rest: list[Item]) -> Expr:
    operator = rest[0]
    if len(rest) > 1 and rest[1].head == r"\frac" and ends_term(rest[2:]):
        above, below = rest[1].args
        if len(above) > 1 and _differential(above, len(above) - 2):
            rest[1:2] = [Item(r"\frac", (above[:-2] or (Item("1"),), below)), *above[-2:]]
    items, waiting = tuple(rest), 0
    for at, item in enumerate(items):
        length = _differential(items, at)
        waiting += (item.head == r"\int") - bool(length)
        if not waiting:
            break
    else:
        raise InputError("an integral has no differential at its end")
    whole, start = _take(rest, at + length), len(reader.named)
    body = reader.expression(items[1:at] or (Item("1"),))
    if operator.sub and operator.sup and length == 2 and items[at] == Item("d"):
        lower = operator.sub[2:] if operator.sub[:2] == (items[at + 1], Item("=")) else operator.sub
        binder = _binder(reader, "integral", body, start, items[at + 1], lower, operator.sup)
        if binder is not None:
            return binder
    forward = not operator.sup or show(operator.sup).lstrip("+") == r"\infty"
    forward = forward or (show(operator.sub), show(operator.sup)) == ("0", "1")
    return reader.opaque(whole, non_negative=forward and reader.context.quantities.is_non_negative(body))


def _square(bracket: Item) -> Item:
    return bracket._replace(head="[") if bracket.head in _BRACKETS and not bracket.text else bracket


def _is_indicator(item: Item) -> bool:
    if item.head in _UPRIGHT and not item.sup and show(item.inside) in ("1", "I"):
        return item.head == r"\mathbb" or not item.sub or _holds_relation(item.sub)
    return item.head in ("I", "1", r"\chi") and _holds_relation(item.sub)


def _holds_relation(items: Items) -> bool:
    return any(each.head in (*RELATIONS, r"\in", r"\notin") for each in every(items))


def _is_event(rest: list[Item]) -> bool:
    item = rest[0]
    event = len(rest) > 1 and rest[1].head in _BRACKETS and _holds_relation(rest[1].inside)
    if _is_indicator(item):
        return item.head == r"\mathbb" or event or bool(item.sub)
    probability = (
        item.head == r"\Pr" or letter(item) in ("Pr", "Prob") or (item.head == r"\mathbb" and letter(item) == "P")
    )
    return probability or (letter(item) in ("P", "I") and event)


def _is_expectation(rest: list[Item]) -> bool:
    item = rest[0]
    return letter(item) == "E" and (
        item.head in (*_UPRIGHT, WORD) or (item.head == "E" and len(rest) > 1 and rest[1].head in ("[", NORM))
    )


def _functional(reader: Reader, rest: list[Item]) -> Expr:
    """Its operand is a square bracket, or else as much as might be meant: the whole then has one value either way."""
    operator, length = rest[0], 2
    closed = rest[1].head == "[" and not rest[1].sup
    if not closed:
        length = _term_length(rest)
        for at in range(2, length):
            outside = rest[at].head in (r"\cdot", r"\times", r"\log", r"\frac", "/") and rest[1].head in _BRACKETS
            again = rest[at].bare == operator.bare and not _is_expectation(rest[at - 1 :])
            if (outside and at == 2) or (again and rest[at - 1].head not in ("/", r"\cdot", *_RANGING)):
                length = at
                break
    whole = _take(rest, length)
    operand = whole[1:]
    power: Items = ()
    for each in operand:
        if each.head in _RANGING:
            _check_reach(each, rest)
    if len(operand) == 1 and operand[0].head in _BRACKETS and not operand[0].sub:
        (bracket,) = operand
        # E[X]^2 is a square by custom, but E(X - m)^2 is the expectation of one.
        single = len(bracket.inside) == 1 and is_symbol(bracket.inside[0]) and bracket.head == "["
        if bracket.sup and (single or is_list(bracket.inside)) and not is_label(bracket.sup):
            bracket, power = bracket._replace(sup=()), bracket.sup
        if not bracket.sup:
            operand = split(bracket.inside, r"\mid", "|")[0]
    expectation = _is_expectation([*whole])
    non_negative = letter(operator) in _NON_NEGATIVE or operator.head == r"\dim"
    if expectation:
        non_negative = reader.context.quantities.is_non_negative(reader.expression(operand))
    if len(whole) == 2 and (expectation or letter(operator) in TRACES):
        # With or without brackets, and whichever they are, it is the same quantity.
        inner = whole[1]._replace(sup=()) if power else whole[1]
        whole = (operator, _square(inner) if inner.head in _BRACKETS and not inner.sup else Item("[", ((inner,),)))
    elif whole[1].head not in _BRACKETS and (expectation or letter(operator) in TRACES):
        whole = (operator, Item("[", (whole[1:],)))
    elif power:
        whole = (operator, whole[1]._replace(sup=()))
    name = reader.opaque(whole, non_negative=non_negative)
    return name ** reader.number(power) if power else name


def _quadratic_form(reader: Reader, rest: list[Item]) -> Expr | None:
    r"""u^\top A v, where u and v are vectors: by custom, small letters, sums of them, and gradients."""
    at = _vector_length(rest) - 1
    if at < 0 or not is_row(first := rest[at]):
        return None
    shown = at or is_transposed(first) or is_bold(first) or family(first) in reader.context.paper.not_numbers
    if not shown and not (first.head == "(" and may_be_transposed(first, rest[1:])):
        return None
    term = rest[at + 1 : _term_length(rest)]
    while term and term[-1].head != "(" and not _vector_length(term[-1:]) and not is_symbol(term[-1]):
        term.pop()  # a further factor, such as a norm
    for start, item in enumerate(term):
        if length := _vector_length(term[start:]):
            last = term[start + length - 1]
            powered = last.sup and not is_label(last.sup) and not counter(last.sup)
            if start + length < len(term) or is_row(last) or powered:
                return None
            square = not at and term == [first._replace(sup=())]
            return reader.opaque(_take(rest, at + 1 + len(term)), non_negative=square)
        if not (is_symbol(item) or item.head in ("(", "[", r"\nabla")):
            break
        if item.head == r"\nabla" and item.sup == (Item("2"),) and len(term) > start + 3:
            term[start + 1 : start + 3] = [Item("H")] * 2  # the f(x) of a Hessian is not the closing vector
    return None


def _vector_length(items: list[Item]) -> int:
    r"""The length of v, g(x), \nabla f(x) or (u - v) at the start; otherwise 0."""
    first = items[0]
    if first.head == r"\nabla":
        return 3 * (not first.sup and len(items) > 2 and items[2].head == "(")
    if not _is_vector(first):
        return 0
    applied = is_symbol(first) and not first.sup and len(items) > 1 and items[1].head == "("
    return 1 + (applied and is_argument(items[1]))


def _is_vector(item: Item) -> bool:
    if item.head == "(":
        ends = [term[-1] for term in split(item.inside, "+", "-") if term]
        return bool(ends) and all(_is_vector(end) and not is_row(end) for end in ends)
    return (is_symbol(item) and is_small(item)) or (is_bold(item) and show(item.inside) == "1")
