"""The nested items that a formula is grouped into, and how to look through them and show them as LaTeX again."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from string import ascii_letters
from typing import NamedTuple, TypeAlias

from theory.latex.commands import ACCENTS, FONTS, LETTERS
from theory.latex.tokens import spell

ROW, QUAD, SPACE, GROUP, TEXT, WORD, CASES = "\\\\", r"\quad", r"\;", "{", r"\text", r"\operatorname", r"\cases"
LETTER_RUN = r"\mathit"  # letters that may be a word or a product
ABS, NORM = r"\lvert", r"\lVert"
CLOSERS = {
    "(": ")", "[": "]", r"\{": r"\}", r"\langle": r"\rangle", r"\lfloor": r"\rfloor", r"\lceil": r"\rceil",
    ABS: r"\rvert", NORM: r"\rVert",
}  # fmt: skip
_LETTERS = frozenset((*ascii_letters, *(f"\\{name}" for name in LETTERS)))
_DECORATIONS = frozenset(f"\\{name}" for name in ACCENTS | FONTS) - {WORD}


class Item(NamedTuple):
    """A token with its arguments and scripts. A bracket holds its contents as its one argument."""

    head: str
    args: tuple[Items, ...] = ()
    sub: Items = ()
    sup: Items = ()
    text: str = ""  # of a word or of text; of a bracket, a closer that does not match, as in (0, 1]

    @property
    def bare(self) -> Item:
        return Item(self.head, self.args, text=self.text)

    @property
    def inside(self) -> Items:
        return self.args[0]


Items: TypeAlias = tuple[Item, ...]


def every(items: Items) -> Iterator[Item]:
    """Each item at any depth, scripts included."""
    for item in items:
        yield item
        for part in (*item.args, item.sub, item.sup):
            if part:
                yield from every(part)


def split(items: Items, *heads: str) -> list[Items]:
    parts: list[list[Item]] = [[]]
    for item in items:
        if item.head in heads:
            parts.append([])
        else:
            parts[-1].append(item)
    return [tuple(part) for part in parts]


def is_letter(item: Item) -> bool:
    return item.head in _LETTERS


def is_symbol(item: Item) -> bool:
    """A letter, perhaps in a font or under an accent."""
    if item.head in _DECORATIONS:
        return len(item.inside) == 1 and (is_symbol(item.inside[0]) or item.inside[0].head == WORD)
    return is_letter(item)


def is_number(item: Item) -> bool:
    return item.head[0] in "0123456789" or (item.head[0] == "." and len(item.head) > 1)


def show(items: Items) -> str:
    return spell(token for item in items for token in _tokens(item))


def excerpt(items: Items) -> str:
    text = show(items)
    return text if len(text) <= 60 else f"{text[:57]}..."


def ends_term(rest: Sequence[Item]) -> bool:
    return not rest or rest[0].head in ("+", "-")


def _tokens(item: Item) -> Iterator[str]:
    head = item.head
    if head in CLOSERS:
        bar = {ABS: "|", NORM: r"\|"}.get(head)
        yield from (bar or head, show(item.inside), bar or item.text or CLOSERS[head])
    elif head in (TEXT, WORD):
        yield f"{head}{{{item.text}}}"
    elif head == r"\sqrt" and len(item.args) == 2:
        yield rf"\sqrt[{show(item.args[1])}]{{{show(item.inside)}}}"
    else:
        yield ("" if head == GROUP else head) + "".join(f"{{{show(arg)}}}" for arg in item.args)
    if item.sub:
        yield f"_{{{show(item.sub)}}}"
    if item.sup:
        primes = all(each == Item(r"\prime") for each in item.sup)
        yield "'" * len(item.sup) if primes else f"^{{{show(item.sup)}}}"
