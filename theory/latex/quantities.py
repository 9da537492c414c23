r"""One name for each symbol and each opaque quantity of a paper, the same wherever it stands."""

import re
from dataclasses import dataclass, field

from theory.errors import InputError
from theory.language.tokens import CALLABLE
from theory.language.tree import Apply, Binder, Constant, Expr, Name, Number
from theory.latex.commands import ACCENTS, BIG_OPERATORS, LETTERS, words
from theory.latex.items import ABS, NORM, WORD, Item, Items, is_number, is_symbol, show
from theory.latex.symbols import check_symbol, name_to_latex

_LONGEST_NAME = 32
_RESERVED = (CALLABLE - LETTERS) | words(
    "e pi oo dim inf Inf infty infinity Infinity and or not if for in is then mod where with"
)
_WORDS = {
    NORM: "norm", ABS: "abs", r"\langle": "inner", "*": "star", r"\star": "star", r"\infty": "inf", r"\sqrt": "sqrt",
    r"\nabla": "grad", r"\Pr": "P", r"\det": "det", r"\log": "log", r"\dim": "dim",
}  # fmt: skip
_SCRIPT_SIGNS = {"+": "plus", "-": "minus"}


@dataclass
class Quantities:
    names: dict[Items, str] = field(default_factory=dict)
    latex: dict[str, str] = field(default_factory=dict)
    non_negative: set[str] = field(default_factory=set)
    at_most_one: set[str] = field(default_factory=set)
    clashes: dict[str, int] = field(default_factory=dict)

    def name(self, items: Items) -> Name:
        if items not in self.names:
            latex = show(items)
            try:
                check_symbol("a quantity", latex)
            except InputError as error:
                raise InputError(error.message.removeprefix("the symbol for ").partition(";")[0]) from None
            name = stem = _suggest(items)
            while name in self.latex or name in _RESERVED:
                self.clashes[stem] = self.clashes.get(stem, 1) + 1
                name = f"{stem}_v{self.clashes[stem]}"
            self.names[items], self.latex[name] = name, latex
        return Name(self.names[items])

    def needs_entry(self, name: str) -> bool:
        """Whether the name would be set otherwise than the paper sets the quantity."""
        return self.latex[name] != name_to_latex(name)

    def is_non_negative(self, expr: Expr) -> bool:
        """Whether that is plain from its form, wherever it is defined."""
        match expr:
            case Name(name):
                return name in self.non_negative
            case Number() | Constant() | Apply("abs" | "exp" | "sqrt"):
                return True
            case Apply("^", (_, Number(value))) if value % 2 == 0:
                return True
            case Apply("^", (base, _)) | Binder("sum", base):
                return self.is_non_negative(base)
            case Apply("+" | "*" | "/" | "min", args):
                return all(map(self.is_non_negative, args))
            case Apply("max", args):
                return any(map(self.is_non_negative, args))
        return False


def _suggest(items: Items) -> str:
    first = items[0]
    primes = sum(each.head == r"\prime" for each in first.sup) if len(items) == 1 and is_symbol(first) else 0
    parts = [part for index, item in enumerate(items) for part in _parts(item, index == 0 and len(items) > 1)]
    name = parts[0] if parts and parts[0][0].isalpha() else "_".join(["value", *parts[:1]])
    for part in parts[1:]:
        if len(name) + len(part) >= _LONGEST_NAME:
            break
        name += f"_{part}"
    # A name without a subscript is kept for the plain letter.
    return name + "'" * primes if "_" in name or primes or (len(items) == 1 and not first.args) else f"{name}_value"


def _parts(item: Item, applied: bool, in_script: bool = False) -> list[str]:
    head = item.head[1:]
    inside = [part for arg in item.args for each in arg for part in _parts(each, False, in_script)]
    if head in ACCENTS:
        parts = [*inside, head]
    elif head in ("mathcal", "mathbf", "boldsymbol") and not applied and not in_script:
        parts = [*inside, "cal" if head == "mathcal" else "bf"]
    elif item.head == WORD or head in LETTERS or head in BIG_OPERATORS:
        parts = [item.text or head]
    elif is_number(item) or re.fullmatch("[A-Za-z]", item.head):
        parts = [item.head.replace(".", "p")]
    else:
        word = _WORDS.get(item.head) or (_SCRIPT_SIGNS.get(item.head) if in_script else None)
        parts = [word, *inside] if word else inside
    scripts = () if head in BIG_OPERATORS else (*item.sub, *item.sup)
    return parts + [part for each in scripts for part in _parts(each, False, True)]
