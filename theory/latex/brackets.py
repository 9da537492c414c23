"""Whether a bracket after a symbol holds its argument or another factor, and whether a superscript is a power."""

import re
from collections.abc import Sequence

from theory.errors import InputError
from theory.latex.commands import words
from theory.latex.items import TEXT, WORD, Item, Items, ends_term, excerpt, is_number, is_symbol, show
from theory.latex.notation import RELATIONS, is_eigenvalue, is_list, is_plain_argument, is_sum, letter, stem
from theory.latex.usage import Usage

_MARKS = words(r"\prime * \star + - \circ \sharp \# \flat \natural \bullet \diamond \max \min \downarrow \uparrow")
_USUAL_FUNCTIONS = words(r"f g h F G \phi \varphi \psi \Phi \Psi \Gamma")
_ORDERS = words(r"O o \Omega \Theta poly polylog")
_NOT_NUMBERS = words(
    "diag Diag vec span Span prox proj Proj argmin argmax supp conv dom range Im ker mod cone epi aff relint null "
    "Null minimize maximize minimise maximise Minimize Maximize"
)
_OPERANDS = words(r"\lVert \lvert \langle")


def is_label(superscript: Items) -> bool:
    """A star, primes, a word, a sign or an index in brackets: part of a name, and not a power."""
    if len(superscript) == 1 and superscript[0].head in ("(", "[") and not superscript[0].sup:
        return True
    if len(superscript) == 1 and superscript[0].head in (r"\mathcal", r"\mathbf", r"\boldsymbol"):
        return True
    marks = [item.head in _MARKS or item.head in (WORD, TEXT) for item in superscript]
    return bool(superscript) and (all(marks) or is_list(superscript)) and show(superscript) != rf"{WORD}{{T}}"


def is_argument(bracket: Item) -> bool:
    return is_plain_argument(bracket) or is_list(bracket.inside)


def is_application(item: Item, rest: Sequence[Item], paper: Usage, local: Usage) -> bool:
    """Raises InputError where neither this formula nor the rest of the paper settles it."""
    name, bracket = letter(item), rest[0] if rest and rest[0].head in ("(", "[", r"\{") else None
    if name in _NOT_NUMBERS:
        raise InputError(f"{name} does not give a number")
    ranging = item.head in (r"\Pi", r"\Sigma") and item.sub and not ends_term(rest)
    if ranging and not (bracket and is_argument(bracket) and not item.sup):
        raise InputError(f"{excerpt((item,))} may be a sum, a product or a matrix")
    if bracket is None:
        binds = not item.sub or any(each.head in (r"\in", *RELATIONS) for each in item.sub)
        if item.head == WORD and binds and rest and (is_symbol(rest[0]) or rest[0].head in (WORD, *_OPERANDS)):
            raise InputError(f"{excerpt((item, rest[0]))} has two readings: a function's value, or a product")
        if item == Item(r"\Delta") and rest and is_symbol(rest[0]) and item not in paper.numbers:
            raise InputError(f"{excerpt((item, rest[0]))} has two readings: an increment, or a product")
        if item.head == "D" and not item.sub and rest[1:] and rest[0].head in _USUAL_FUNCTIONS and rest[1].head == "(":
            raise InputError(f"{excerpt((item, rest[0]))} has two readings: a derivative, or a product")
        return False
    shown = excerpt((item, bracket))
    if name in _ORDERS and not is_list(bracket.inside) and (name in "Oo" or item not in paper.bare):
        raise InputError(f"{shown} may be an order of growth, which has no value")
    if name == "N" and re.fullmatch(r"(0|\\mu).*,.*|[^,]*,.*(\\[sS]igma|I).*", show(bracket.inside)):
        raise InputError(f"{shown} may be a distribution")
    if is_list(bracket.inside):
        return True
    if name in ("Cov", "cov"):
        raise InputError(f"{shown} may be a matrix")
    if any(each.head in RELATIONS for each in bracket.inside):
        raise InputError(f"{shown} holds a relation")
    symbol = stem(item)
    usual = name in _USUAL_FUNCTIONS or item.head in (r"\mathcal", r"\mathbb", WORD)
    applied_here, bare_here = symbol in local.applied, symbol in local.bare
    if is_plain_argument(bracket):
        powered = bool(item.sup) and not is_label(item.sup) and symbol not in paper.applied and symbol in paper.bare
        if usual or not (bare_here or powered):
            return True
    elif not bare_here and not bracket.sup and not is_sum(bracket.inside) and _is_a_function(item, bracket, paper):
        return True  # a product needs no bracket round a single term
    elif applied_here != bare_here:
        if applied_here or not (usual and symbol in paper.applied):
            return applied_here
    elif not applied_here:
        verdict = _from_the_paper(item, usual, paper)
        if verdict is not None:
            return verdict
    raise InputError(f"{shown} has two readings: a function's value, or a product")


def _is_a_function(item: Item, bracket: Item, paper: Usage) -> bool:
    fraction = any(each.head in ("/", r"\frac", r"\sum", r"\log") for each in bracket.inside)
    applied = item in paper.applied and item not in paper.numbers
    return not fraction and not item.sup and (applied or is_eigenvalue(item))


def _from_the_paper(item: Item, usual: bool, paper: Usage) -> bool | None:
    symbol = stem(item)
    applied, bare = symbol in paper.applied, symbol in paper.bare
    constant = letter(item) in ("C", "c", "e")
    if applied and not (constant and bare):
        return True if usual or not bare else None
    if usual:
        return None if bare else True
    powered = bool(item.sup) and is_number(item.sup[-1])
    return False if bare or powered or constant or item.head == r"\pi" else None
