r"""What a paper's formulas show about its symbols: which are functions, which numbers, which vectors or operators.

LaTeX does not say whether f(x - 1) is a product, T a matrix or x^k an iterate, but the rest of the paper usually does.
A long paper reuses its letters, so the same record is kept of a formula, of its section and of the whole.
"""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise

from theory.latex.commands import BIG_OPERATORS, words
from theory.latex.items import (
    NORM,
    QUAD,
    ROW,
    SPACE,
    TEXT,
    WORD,
    Item,
    Items,
    is_letter,
    is_number,
    is_symbol,
    show,
    split,
)
from theory.latex.notation import (
    RELATIONS,
    TRACES,
    counter,
    family,
    is_eigenvalue,
    is_list,
    is_number_set,
    is_plain_argument,
    is_row,
    is_small,
    is_sum,
    is_transposed,
    letter,
    may_be_transposed,
    root,
    stem,
)

_SHAPES = r"(matri(x|ces)|operators?|vectors?|Hessian|Laplacian)"
_CALLED = re.compile(rf"\b{_SHAPES}\s*$")
_SAID_TO_BE = re.compile(
    rf"\s*(be|is|are|denotes?) (?:(?!(of|for|in|on|over|to|between) )[\w,-]+ ){{0,5}}"
    rf"({_SHAPES}|(semi-?)?definite|orthonormal|unitary|diagonal(izable)?|non-?singular|PSD|psd)\b"
)
_CALLED_NUMBER = re.compile(r"\b(constants?|scalars?|numbers?|integers?|step[ -]?sizes?|learning rates?|radius)\s*$")
_CALLED_ITERATE = re.compile(r"\b(iterates?|sequences?)\s*$")
_QUALIFIES = re.compile(r"-(smooth|Lipschitz|strong)")
_SPACES = re.compile(
    r"\\math(bb|bf)\{[RCS]\}(_\{.*?\})?\^\{(?![-+*>]|\\ge|1\})|(\[|\\\{)[^()]{3,9}(\]|\\\})\^|\\mathbb\{S\}_\{\+"
)
_OF_MATRICES = TRACES | {"rank"}
_LOEWNER = words(r"\preceq \succeq \succ \prec \preccurlyeq \succcurlyeq")
_OF_SETS = words(r"\subset \subseteq \supset \supseteq \cup \cap \setminus")
_CLAUSE_ENDS = (QUAD, ROW, TEXT, ",", r"\forall")
_GAP = Item(QUAD)


@dataclass
class Usage:
    applied: set[Item] = field(default_factory=set)  # seen before a bracket that can only hold one argument
    bare: set[Item] = field(default_factory=set)  # seen as an operand with no bracket after it
    not_numbers: set[str] = field(default_factory=set)  # by `family`
    sets: set[Item] = field(default_factory=set)
    numbers: set[Item] = field(default_factory=set)  # seen where only a number can stand
    defined: set[Item] = field(default_factory=set)  # functions that the paper defines itself
    unindexed: set[Item] = field(default_factory=set)  # seen with no `counter` over it
    variables: set[str] = field(default_factory=set)  # letters seen other than in a superscript of letters alone
    iterates: set[tuple[str, str]] = field(default_factory=set)  # x and k, where x^k cannot be a power
    numbered: set[Item] = field(default_factory=set)  # seen as x^0 or x^1, which nobody writes for a power
    stepped: set[tuple[Item, str]] = field(default_factory=set)  # seen as (x^k)^2, or beside x^{k+1}
    superscripts: dict[Item, Counter[Items]] = field(default_factory=dict)  # of each operand
    formulas: int = 0

    def add(self, other: Usage) -> None:
        for name, seen in vars(other).items():
            if seen and isinstance(seen, set):
                getattr(self, name).update(seen)
        for symbol, superscripts in other.superscripts.items():
            self.superscripts.setdefault(symbol, Counter()).update(superscripts)
        self.formulas += other.formulas


def usage_in(items: Items, *, operands: bool) -> Usage:
    """`operands` is false where a symbol may be a function without its argument, as inside a norm."""
    usage = Usage(formulas=1)
    _note(usage, items, operands)
    _note_scripts(usage, items)
    for symbol, seen in usage.superscripts.items():
        counts = [count for superscript in seen if (count := counter(superscript))]
        usage.stepped.update((symbol, count) for count in counts if counts.count(count) > 1)
    return usage


def usage_in_words(before: str, items: Items, after: str) -> Usage | None:
    r"""What the words round an inline formula say, as in "the matrices $A, B$" or "a constant $L > 0$"."""
    subjects = split(split(items, r"\in", *RELATIONS)[0], ",")
    if not all(len(part) == 1 and is_symbol(part[0]) for part in subjects):
        return None
    if _CALLED_ITERATE.search(before[-20:]):
        return Usage(iterates={(root(part[0]), counter(part[0].sup)) for part in subjects if counter(part[0].sup)})
    alone = len(items) < 2 * len(subjects)
    if not alone and len(subjects) > 1 and items[-1].head in ("[", r"\{"):
        subjects.pop()  # the counter of "the vectors $e_i, i \in [n]$"
    if (alone and _QUALIFIES.match(after)) or _CALLED_NUMBER.search(before[-20:]):
        return Usage(numbers={stem(part[0]) for part in subjects})
    if (_CALLED.search(before[-20:]) and after[:1] != "-") or (alone and _SAID_TO_BE.match(after)):
        return Usage(not_numbers={family(part[0]) for part in subjects})
    return None


def usage_in_equations(items: Items, known: Usage) -> Usage | None:
    r"""A symbol that is set equal to a vector is one: the y of y = Ax + b, or the g of g = \nabla f(x)."""
    found = set[str]()
    for clause in split(tuple(item for item in items if item.head not in ("&", SPACE, ".")), *_CLAUSE_ENDS):
        first, *others = split(clause, "=", r"\triangleq")
        terms = (term for side in others[:1] for term in split(side, "+", "-") if term)
        if len(first) == 1 and is_symbol(first[0]) and any(_is_not_a_number(term, known) for term in terms):
            found.add(family(first[0]))
    return Usage(not_numbers=found) if found else None


def _is_not_a_number(term: Items, known: Usage) -> bool:
    if term[0].head == r"\arg" or letter(term[0]) in ("argmin", "argmax"):
        return any(family(each) in known.not_numbers for item in term for each in item.sub[:1])
    if not all(is_symbol(each) or is_number(each) or each.head in (r"\nabla", r"\frac", "(") for each in term):
        return False
    if any(map(is_row, term)):
        return False
    last = term[-1]
    # x_i may be an entry of the x_t that is a vector, and x^2 shows a number.
    vector = is_symbol(last) and not last.sub and not (last.sup and is_small(last) and not counter(last.sup))
    return any(each.head == r"\nabla" for each in term) or (
        vector and family(last) in known.not_numbers and stem(last) not in known.numbers
    )


def _note(usage: Usage, items: Items, operands: bool) -> None:
    items = tuple(item for item in items if item.head not in ("&", SPACE))
    for index, (item, following) in enumerate(pairwise((*items, _GAP))):
        if is_symbol(item):
            _note_symbol(usage, items, index, following, operands)
        _note_shapes(usage, items, index, following)
        if item.args:
            argument = index > 0 and (is_symbol(items[index - 1]) or items[index - 1].head == WORD)
            arithmetic = item.head in (r"\frac", r"\sqrt", r"\{") or (item.head in ("(", "[") and not argument)
            for part in () if is_symbol(item) else item.args:
                _note(usage, part, operands and (arithmetic or (item.head == "(" and is_sum(part))))
        if len(item.sup) > 1 and item.head[1:] not in BIG_OPERATORS:
            _note(usage, item.sup, operands)


def _note_symbol(usage: Usage, items: Items, index: int, following: Item, operands: bool) -> None:
    item = items[index]
    symbol = stem(item)
    if following.head in ("(", "["):
        if is_plain_argument(following) and not item.sup:
            usage.applied.add(symbol)
            if index == 0 and items[2:] and items[2].head in (":", r"\triangleq"):
                usage.defined.add(symbol)
    elif operands and following.head not in (r"\in", ":", r"\to", r"\sim", r"\mapsto"):
        usage.bare.add(symbol)
    if operands:
        usage.superscripts.setdefault(symbol, Counter())[item.sup] += 1
    before, beyond = items[index - 1] if index else _GAP, items[index + 2] if index + 2 < len(items) else _GAP
    # An operator is compared with a number and added to one; a vector is neither, unless the number is 0.
    compared = is_small(item) and (
        (before.head in ("<", "+", "-") and index > 1 and is_number(items[index - 2]) and following.head != "(")
        or (following.head in ("<", ">") and is_number(beyond))
    )
    ranged = following.head == r"\in" and not beyond.sup and (beyond.head in ("(", "[") or is_number_set(beyond))
    if not item.sup and (compared or ranged or following.head == NORM):
        usage.numbers.add(symbol)


def _note_shapes(usage: Usage, items: Items, index: int, following: Item) -> None:
    item, head = items[index], items[index].head
    if head in (NORM, r"\langle"):
        for part in split(item.inside, ","):
            _note_terms(usage, part)
    elif head == r"\det" or (head == WORD and item.text in _OF_MATRICES) or is_eigenvalue(item):
        operand = () if is_symbol(item) else (following,)
        _note_terms(usage, following.inside if following.head in ("(", "[") else operand)
    elif head == r"\nabla" and not item.sub and items[index + 2 :] and items[index + 2].head == "(":
        if not is_list(point := items[index + 2].inside):
            _note_terms(usage, point)
    elif head.isupper() and len(item.sub) in (2, 3) and show(item.sub).replace(",", "") in ("ij", "ji", "jk"):
        usage.not_numbers.add(family(item.bare))
    elif item.sup and (is_transposed(item) or (may_be_transposed(item, items[index + 1 :]) and following != _GAP)):
        applied = head == "(" and index > 0 and is_symbol(items[index - 1]) and not is_sum(item.inside)
        _note_terms(usage, (*items[max(0, index - 2) if applied else index : index], item._replace(sup=())))
        if following.head.isupper() and items[index + 2 :] and is_symbol(items[index + 2]):
            _note_terms(usage, (following,))  # the Q of x^T Q x
    elif head in _OF_SETS or (head == r"\in" and following.head.isupper()):
        sides = (following, items[index - 1]) if index and head in _OF_SETS else (following,)
        usage.sets.update(each for each in sides if is_symbol(each) and not is_small(each))
    elif head in _LOEWNER:
        _note_terms(usage, items[max(0, index - 1) : index])
        _note_terms(usage, split(items[index + 1 :], ".", *_CLAUSE_ENDS, *_LOEWNER, *RELATIONS)[0])
    elif head == r"\in" and _SPACES.match(show((following,))):
        for part in split(split(items[:index], QUAD, ROW, TEXT, r"\forall", *RELATIONS)[-1], ","):
            if len(part) == 1 and is_symbol(part[0]):
                _note_terms(usage, part)
    elif head == r"\frac":
        below = item.args[1]
        if all(not each.args and (not each.sup or is_number(each.sup[0])) for each in below):
            usage.numbers.update(stem(each) for each in below if is_letter(each))


def _note_terms(usage: Usage, items: Items) -> None:
    """Of each term of a vector or an operator, the last factor is one too; the others may be coefficients."""
    terms = [term for term in split(items, "+", "-") if term]
    for term in terms:
        last = term[-1]
        if any(each.head == r"\nabla" for each in term) or (len(term) > 1 and term[-2].head == "/"):
            continue
        if last.head == "(" and len(term) > 1 and is_symbol(term[-2]) and not is_sum(last.inside):
            usage.not_numbers.add(family(term[-2], applied=True))
        elif last.head == "(":
            _note_terms(usage, last.inside)
        elif is_symbol(last):
            # In T + \lambda, the letter stands for a multiple of the identity.
            if len(terms) > 1 and last.head in (r"\lambda", r"\gamma", r"\alpha", r"\epsilon", "t"):
                continue
            usage.not_numbers.add(family(last))
            if is_small(last) and (count := counter(last.sup)):
                usage.iterates.add((root(last), count))
            # A capital that multiplies a vector is a matrix, unless it is one of the usual constants.
            factors = (each for each in term[:-1] if is_letter(each) and each.head.lstrip("\\")[0].isupper())
            usage.not_numbers.update(family(each) for each in factors if each.head not in ("C", "L", "N", r"\Delta"))


def _note_scripts(usage: Usage, items: Items) -> None:
    for item in items:
        if is_symbol(item):
            usage.variables.add(letter(item))
            if item.sup in ((Item("0"),), (Item("1"),)):
                usage.numbered.add(stem(item))
            elif not counter(item.sup):
                usage.unindexed.add(stem(item))
            parts: tuple[Items, ...] = (item.sub, () if all(map(is_letter, item.sup)) else item.sup)
        else:
            parts = (*item.args, item.sub, item.sup)
            if item.args and len(item.inside) == 1 and is_symbol(only := item.inside[0]) and counter(only.sup):
                if item.head == "(" and item.sup and is_number(item.sup[0]):
                    usage.stepped.add((stem(only), counter(only.sup)))
                elif (item.head == r"\{" and not item.sup) or (item.head == "(" and item.sub[:1] == only.sup[:1]):
                    usage.iterates.add((root(only), counter(only.sup)))
        for part in filter(None, parts):
            _note_scripts(usage, part)
