"""What the form of a symbol or a bracket shows by itself."""

from collections.abc import Sequence

from theory.latex.commands import ACCENTS, words
from theory.latex.items import ABS, NORM, WORD, Item, Items, is_letter, is_number, is_symbol, show

RELATIONS = {r"\le": "<=", "<": "<", r"\ge": ">=", ">": ">", "=": "==", r"\ne": "!=", r"\triangleq": "=="}
BOLD = (r"\mathbf", r"\boldsymbol", r"\vec")
TRACES = words("Tr tr trace Trace")
_TRANSPOSES = words(r"\top \mathsf{T} \mathrm{T} \operatorname{T} \dagger")
_NUMBER_SETS = words(r"\mathbb{R} \mathbb{N} \mathbb{Z} \mathbb{Q}")


def stem(item: Item) -> Item:
    return item._replace(sup=()) if item.sup else item


def letter(item: Item) -> str:
    """The letter or word under any fonts and accents."""
    while is_symbol(item) and item.args:
        item = item.inside[0]
    return item.text if item.head == WORD else item.head


def family(item: Item, *, applied: bool = False) -> str:
    r"""x_t, x_{t+1}, x^* and \hat x are taken to be one kind of thing; plain x, x_{ij} and x(t) may each differ."""
    marked = bool(item.sub) or item.head[1:] in ACCENTS or any(each.head in ("*", r"\star", "(") for each in item.sup)
    entry = len(item.sub) > 1 and all(is_symbol(each) or each.head == "," for each in item.sub)
    return root(item) + ("()" if applied else "__" if entry else "_" if marked else "")


def root(item: Item) -> str:
    """The letter in its font, without accents and scripts."""
    while item.head[1:] in ACCENTS:
        item = item.inside[0] if item.inside else Item("?")
    return show((item.bare,)) if item.args or item.text else item.head


def counter(superscript: Items) -> str:
    """The k of a superscript k, k + 1 or k - 1, which may count iterates; otherwise empty."""
    if not superscript or not is_letter(first := superscript[0]) or first.sup:
        return ""
    shifted = len(superscript) == 3 and superscript[1].head in ("+", "-") and superscript[2].head in ("1", "2")
    return first.head if len(superscript) == 1 or shifted else ""


def is_small(item: Item) -> bool:
    return letter(item).lstrip("\\").islower()


def is_eigenvalue(item: Item) -> bool:
    return item.head in (r"\lambda", r"\sigma") and item.sub in ((Item(r"\min"),), (Item(r"\max"),))


def is_bold(item: Item) -> bool:
    return item.head in BOLD or (item.head[1:] in ACCENTS and any(map(is_bold, item.inside)))


def is_transposed(item: Item) -> bool:
    return any(each.head[0] == "\\" and show((each,)) in _TRANSPOSES for each in item.sup)


def is_row(item: Item) -> bool:
    """Whether a vector with this superscript is a row: a plain T can be no power of it."""
    return is_transposed(item) or item.sup == (Item("T"),)


def may_be_transposed(item: Item, rest: Sequence[Item]) -> bool:
    r"""x^T y, (x - y)^T z and A^T may be; \gamma^T and (1 - p)^T are powers."""
    if item.sup != (Item("T"),):
        return False
    followed = bool(rest) and (is_symbol(rest[0]) or rest[0].head in ("(", r"\nabla"))
    if item.head == "(":
        return followed and not any(map(is_number, item.inside))
    return is_symbol(item) and len(letter(item)) == 1 and (followed or letter(item).isupper())


def is_number_set(item: Item) -> bool:
    return item.head == r"\mathbb" and show((item.bare,)) in _NUMBER_SETS


def is_sum(items: Items) -> bool:
    return any(item.head in ("+", "-") for item in items[1:])


def is_list(items: Items) -> bool:
    return any(item.head in (",", ";", "|", r"\|", r"\mid", ":") for item in items)


def is_plain_argument(bracket: Item) -> bool:
    """Whether nobody would write this bracket round a factor: it holds one symbol, number or function value."""
    inside = bracket.inside
    if len(inside) == 2 and is_symbol(inside[0]) and inside[1].head == "(" and not bracket.sup:
        return is_plain_argument(inside[1]) or is_list(inside[1].inside)
    if len(inside) != 1 or (bracket.sup and (inside[0].sup or inside[0].sub)):
        return False
    return is_symbol(inside[0]) or is_number(inside[0]) or inside[0].head in (r"\cdot", ABS, NORM)
