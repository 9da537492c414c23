"""A display's rows: their labels and references taken out, and the rest grouped into items."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from theory.errors import InputError
from theory.latex.commands import words
from theory.latex.document import REFERENCES, cited
from theory.latex.grouping import read_items
from theory.latex.items import (
    CASES,
    QUAD,
    ROW,
    TEXT,
    WORD,
    Item,
    Items,
    is_number,
)
from theory.latex.tokens import Placed, Stream, spell

CITED = "(cited)"  # stands where a reference was
_CUES = words("and for if when where with by since otherwise else or as then so thus hence whenever provided")


@dataclass
class Row:
    labels: list[str] = field(default_factory=list)
    cites: list[str] = field(default_factory=list)


@dataclass
class Layout:
    rows: list[Row]
    items: Items = ()
    refusal: str = ""


def lay_out(tokens: list[str], environment: str) -> Layout:
    """Take out labels and references, row by row, and group the rest."""
    stream, rows, kept, depth = Stream(tokens), [Row()], list[str](), 0
    while stream.stack:
        token = stream.stack.pop()
        if len(token) == 1:
            depth += (token == "{") - (token == "}")
        elif token in (r"\label", r"\tag", r"\eqno", r"\intertext", r"\shortintertext"):
            stream.take("*")
            inside = Stream(stream.until([ROW]) if token == r"\eqno" else stream.argument())
            rows[-1].labels += _labels(token, spell(inside.stack[::-1]).strip())
            while inside.stack:
                rows[-1].cites += cited(inside) if inside.stack.pop() in REFERENCES else []
            continue
        elif token in REFERENCES:
            rows[-1].cites += cited(stream)
            kept += [TEXT, "{", *CITED, "}"]
            continue
        elif token.startswith((r"\begin{", r"\end{")) and "cases" in token:
            depth += 1 if token.startswith(r"\begin") else -1
        elif token == ROW:
            if re.match(r"\*? ?\[ ?-?[\d.]* ?(pt|e[mx]|[mc]m|in|\\\w+)\]", "".join(stream.stack[:-12:-1])):
                stream.take("*")
                stream.optional()
            if environment == "multline":
                continue
            if depth == 0:
                token = marked = Placed(ROW)
                marked.place = str(len(rows))
                rows.append(Row())
        kept.append(token)
    try:
        return Layout(rows, _number_rows(_definitions(read_items(kept)), rows))
    except InputError as error:
        return Layout(rows, refusal=error.message)


def _labels(command: str, text: str) -> list[str]:
    if command == r"\label":
        return [text]
    number = re.fullmatch(r"\(?(\d+(\.\d+)*[a-z]?)\)?", text)
    return [f"eq:{number[1]}"] if number and command in (r"\tag", r"\eqno") else []


def _definitions(items: Items) -> Items:
    """:= and =: as one sign, and words that join formulas as text."""
    merged: list[Item] = []
    for item in items:
        if merged and {merged[-1].head, item.head} == {":", "="}:
            merged[-1] = Item(r"\triangleq")
        elif item.head == "=" and re.search(r"def|\\triangle|\\Delta|^\.$", item.text):
            merged.append(Item(r"\triangleq"))
        elif item.head == CASES:
            merged.append(item._replace(args=(_definitions(item.inside),)))
        else:
            merged.append(Item(TEXT, text=item.text) if item.head == WORD and item.text in _CUES else item)
    return tuple(merged)


def equation_number(item: Item) -> str:
    """The equation number that a bracket holds, in text that has its numbers typed out."""
    inside = [each for each in item.inside if each.head != TEXT] if item.head == "(" and not item.sup else []
    return f"eq:{inside[0].head}" if len(inside) == 1 and is_number(inside[0]) and inside[0] == inside[0].bare else ""


def _number_rows(items: Items, rows: list[Row]) -> Items:
    items = items[:-2] if items[-2:] == (Item(QUAD), Item(r"\square")) else items
    if len(items) > 2 and equation_number(items[0]) and items[1].head == QUAD:
        rows[-1].labels.append(equation_number(items[0]))
        items = items[2:]
    if len(items) > 2 and equation_number(items[-1]) and items[-2].head == QUAD:
        rows[-1].labels.append(equation_number(items[-1]))
        items = items[:-2]
    return items
