r"""A formula's tokens as nested items: brackets paired, scripts attached, and everything that is only looks removed.

Two spellings of one thing give equal items, which is how a quantity gets the same name each time.

>>> from theory.latex.items import show
>>> from theory.latex.tokens import tokenize
>>> print(show(read_items(tokenize(r"\left\Vert {\bf x}_t \right\Vert^2 \leq \tfrac12", ""))))
\|\mathbf{x}_{t}\|^{2}\le\frac{1}{2}
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from theory.errors import InputError
from theory.latex.commands import ARGUMENTS, FONTS, SIZES, TEXT_FONTS, words
from theory.latex.items import (
    ABS,
    CASES,
    CLOSERS,
    GROUP,
    LETTER_RUN,
    NORM,
    QUAD,
    ROW,
    SPACE,
    TEXT,
    WORD,
    Item,
    Items,
    split,
)
from theory.latex.notation import BOLD
from theory.latex.spellings import (
    IGNORED,
    IGNORED_WITH_ARGUMENT,
    KNOWN_WORDS,
    OLD_FONTS,
    SYNONYMS,
    WIDE_SPACES,
    may_be_word,
)
from theory.latex.text import math_command
from theory.latex.tokens import Refused, Stream, spell, tokenize

DEEPEST = 40
LONGEST = 20_000
_CLOSING = frozenset(CLOSERS.values())
_BARS = {"|": ABS, r"\|": NORM}
_ALIGNED = words("aligned split gathered alignedat multlined lgathered")
_BETWEEN = words(r"+ - / , ; : = < > \le \ge \ne \cdot \times \mid \in & \quad \; \\")
_NAMED = words("log ln exp min max sup inf Pr")
_PHRASE = re.compile(r"subject ?to|such ?that|s\.t\.?")
_NOT_OPERANDS = _BETWEEN | words(r"\log \exp \max \min \sup \inf \sum")


def read_items(tokens: Sequence[str]) -> Items:
    """Row ends, alignment marks and wide spaces are kept at the top level and in `cases` only."""
    if len(tokens) > LONGEST:
        raise InputError(f"the formula has more than {LONGEST:,} tokens")
    for token in tokens:
        if isinstance(token, Refused):
            raise InputError(str(token))
    return _Grouper(tokens, 0).read("", layout=True)


class _Grouper:
    def __init__(self, tokens: Sequence[str], depth: int) -> None:
        self.stream, self.depth = Stream(tokens), depth
        self.closed = ""  # the token that ended the last list

    def read(self, closer: str, *, layout: bool = False) -> Items:
        self.depth += 1
        if self.depth > DEEPEST:
            raise InputError(f"brackets nest more than {DEEPEST} deep")
        items: list[Item] = []
        while (token := self._next()) != closer and not (closer in (")", "]") and token in (")", "]")):
            if token == CLOSERS[ABS] and closer == "]":
                token = r"\mid"  # as in E[X \bigr| Y]
            if not token or token in _CLOSING or token == "}":
                raise InputError("the brackets do not pair up")
            if token in ("^", "_", "'"):
                self._script(token, items)
            elif token in OLD_FONTS:
                rest = self.stream.until(["}"])
                self.stream.push([OLD_FONTS[token], "{", *rest, "}", *(["}"] if closer == "}" else [])])
            elif token not in (ROW, "&", QUAD, SPACE) or layout:
                items += self._items(token)
        self.depth -= 1
        self.closed = token
        return _tidy(items)

    def _next(self) -> str:
        stream = self.stream
        while token := stream.stack.pop() if stream.peek() else "":
            token = token if token.isascii() else math_command(token)
            token = SYNONYMS.get(token, token)
            if len(token) == 1:
                break
            if token[1:] in SIZES or token in (r"\left", r"\right", r"\middle"):
                side = token[1] if token[1:] not in SIZES else token[-1]
                if len(sized := stream.argument()) != 1:
                    raise InputError(f"{token} is not followed by a bracket")
                (delimiter,) = sized
                delimiter = {"<": r"\langle", ">": r"\rangle"}.get(delimiter) or SYNONYMS.get(delimiter, delimiter)
                if delimiter in _BARS and side in "lr":
                    return _BARS[delimiter] if side == "l" else CLOSERS[_BARS[delimiter]]
                if delimiter != ".":
                    return r"\mid" if delimiter == "|" and side == "m" else delimiter
            elif token in IGNORED_WITH_ARGUMENT:
                stream.argument()
            elif token not in IGNORED and token.partition("{")[2].rstrip("*}") not in _ALIGNED:
                break
            elif token.startswith(r"\begin"):
                if "".join(stream.stack[:-4:-1]) in ("[t]", "[b]", "[c]"):
                    stream.optional()
                if "alignedat" in token:
                    stream.argument()
        if token == r"\hspace":
            stream.take("*")
            return SPACE if stream.word().startswith("-") else QUAD
        return SPACE if token in WIDE_SPACES else token

    def _argument(self) -> Items:
        token = self._next()
        if token == "{":
            return self.read("}")
        if not token or token in CLOSERS or token in _CLOSING or token in ("}", "^", "_", "&", ROW):
            raise InputError("a command or a script lacks its argument")
        return (Item(token),) if len(token) == 1 else _tidy(list(self._items(token)))

    def _inner(self, tokens: Sequence[str], *, layout: bool = False) -> Items:
        return _Grouper(tokens, self.depth).read("", layout=layout)

    def _script(self, mark: str, items: list[Item]) -> None:
        if not items or items[-1].head in _BETWEEN:
            raise InputError("a superscript or a subscript has nothing to stand on")
        last = items[-1]
        if mark != "'" and self.stream.peek().isdigit() and "".join(self.stream.stack[-2:-1]).isdigit():
            raise InputError("a script of several digits needs braces")
        script = (Item(r"\prime"),) if mark == "'" else self._argument()
        if mark == "_" and not last.sub:
            items[-1] = last._replace(sub=script)
        elif mark != "_" and all(each.head == r"\prime" for each in last.sup):
            items[-1] = last._replace(sup=last.sup + script)
        else:
            raise InputError("a double superscript or subscript")

    def _items(self, token: str) -> Sequence[Item]:
        stream, name = self.stream, token[1:]
        if len(token) == 1 and token not in "{([":
            return self._characters(token)
        if token == "{":
            inside = self.read("}")
            return [Item(GROUP, (inside,))] if inside else []
        if token in CLOSERS:
            inside = self.read(CLOSERS[token])
            return [_fenced(token, inside)._replace(text="" if self.closed == CLOSERS[token] else self.closed)]
        if token == r"\not" and stream.peek() in ("=", r"\in"):
            return [Item(r"\ne" if stream.stack.pop() == "=" else r"\notin")]
        if token == ROW:
            return [Item(ROW, text=getattr(token, "place", "0"))]
        if name in TEXT_FONTS or (name in FONTS and name not in ("mathcal", "mathbb")):
            stream.take("*")
            return self._lettering(token, stream.argument())
        if token in (r"\overset", r"\underset"):
            mark, marked = stream.argument(), self._argument()
            if len(marked) != 1:
                raise InputError(f"{token} over several symbols is not read")
            if marked[0].head in ("=", "<", ">", r"\le", r"\ge"):
                return [marked[0]._replace(text=spell(mark))]
            script = self._inner(mark)
            return [marked[0]._replace(sub=script) if token == r"\underset" else marked[0]._replace(sup=script)]
        if token in (r"\underbrace", r"\overbrace", r"\boxed", r"\mathop", r"\mathrel", r"\smash", r"\substack"):
            inside = self._inner(["," if each == ROW and name == "substack" else each for each in stream.argument()])
            if name.endswith("brace") and (stream.take("_") or stream.take("^")):
                stream.argument()
            return inside if len(inside) == 1 else [Item(GROUP, (inside,))]
        if token == r"\sqrt" and (degree := stream.optional()):
            return [Item(token, (self._argument(), self._inner(degree)))]
        if name in ARGUMENTS:
            self.depth += 1
            if self.depth > DEEPEST:
                raise InputError(f"commands nest more than {DEEPEST} deep")
            args = tuple(self._argument() for _ in range(ARGUMENTS[name]))
            self.depth -= 1
            return [_decorated(token, args)]
        if token in (r"\begin{cases}", r"\begin{dcases}"):
            return [Item(CASES, (self._inner(stream.until([token.replace("begin", "end")]), layout=True),))]
        if token.startswith(r"\begin{"):
            raise InputError(f"{token} is not read")
        return [Item(token)]

    def _characters(self, first: str) -> Sequence[Item]:
        stack, run = self.stream.stack, first
        if first.isascii() and first.isalpha():
            while stack and len(stack[-1]) == 1 and stack[-1].isascii() and stack[-1].isalpha():
                run += stack.pop()
            if run in KNOWN_WORDS:
                return [Item(WORD, text=run)]
            letters = tuple(map(Item, run))
            return [Item(LETTER_RUN, (letters,))] if run[1:] and may_be_word(run, "".join(stack[-1:])) else letters
        if first == "." and stack[-2:] == [".", "."]:
            del stack[-2:]
            return [Item(r"\dots")]
        if first in "0123456789.":
            ahead = first + "".join(each if len(each) == 1 else "?" for each in stack[:-60:-1])
            if number := re.match(r"[0-9]+(\.[0-9]+)?|\.[0-9]+", ahead):
                del stack[len(stack) - len(number[0]) + 1 :]
                return [Item(number[0])]
        return [Item(first)]

    def _lettering(self, font: str, tokens: list[str]) -> Sequence[Item]:
        text = spell(" " if token in WIDE_SPACES else token for token in tokens if token not in ("{", "}"))
        word = re.sub(r"\\[,!]|\\(rm|sf|sc|bf|it|text[a-z]*|math(rm|sf))\b ?", "", text)
        if font[1:] not in TEXT_FONTS and not _PHRASE.fullmatch(word):
            word = word.replace(" ", "")
            if not re.fullmatch("[A-Za-z][A-Za-z0-9]+", word) and (font != WORD or not word.isalpha()):
                inside = self._inner(tokens)
                plain = font in (r"\mathit", WORD) or (font == r"\mathrm" and word in ("e", "d"))
                return [Item(GROUP, (inside,)) if plain else _decorated(font, (inside,))]
        if re.fullmatch("[A-Za-z][A-Za-z0-9]*", word) and not _PHRASE.fullmatch(word):
            return [Item(SYNONYMS.get(f"\\{word}", f"\\{word}"))] if word in _NAMED else [Item(WORD, text=word)]
        if "$" not in tokens:
            return [Item(TEXT, text=word.strip())] if word.strip() else [Item(SPACE)]
        items: list[Item] = [Item(QUAD)]
        for index, part in enumerate(spell(tokens).split("$")):
            items += (
                self._inner(tokenize(part, "")) if index % 2 else [Item(TEXT, text=part.strip())] * bool(part.strip())
            )
        return items


def _decorated(command: str, args: tuple[Items, ...]) -> Item:
    r"""The scripts of \hat{f_n} move outside, so that it is \hat f_n."""
    if command in BOLD and args == ((Item(r"\nabla"),),):
        return args[0][0]
    if len(args) == 1 and len(args[0]) == 1 and command != r"\sqrt" and (only := args[0][0]).sub and not only.sup:
        return Item(command, ((only.bare,),), only.sub)
    return Item(command, args)


def _fenced(opener: str, inside: Items) -> Item:
    doubled = opener == ABS and len(inside) == 1 and inside[0].head == ABS and inside[0] == inside[0].bare
    return Item(NORM, inside[0].args) if doubled else Item(opener, (inside,))


def _tidy(items: list[Item]) -> Items:
    heads = {item.head for item in items}
    for infix, command in ((r"\over", r"\frac"), (r"\choose", r"\binom")):
        if infix in heads and len(parts := split(tuple(items), infix)) == 2:
            return (Item(command, tuple(_tidy(list(part)) for part in parts)),)
    if GROUP in heads:
        items = [part for item in items for part in _ungrouped(item, alone=len(items) == 1)]
    for bar in (r"\|", "|"):
        if bar in heads:
            items = _pair_bars(items, bar)
    return tuple(items)


def _ungrouped(item: Item, *, alone: bool) -> Items:
    """Braces do not show. They stay only where the reader and the author might take them differently."""
    if item.head != GROUP or not item.inside:
        return (item,) if item.head != GROUP else ()
    inside, last = item.inside, item.inside[-1]
    if not item.sub and not item.sup:
        return inside if alone or len(inside) == 1 or not any(each.head in ("+", "-") for each in inside) else (item,)
    if len(inside) == 1 and not (item.sub and last.sub) and not (item.sup and last.sup):
        return (last._replace(sub=item.sub or last.sub, sup=item.sup or last.sup),)
    return (Item("(", item.args, item.sub, item.sup),) if len(inside) == 1 and not item.sub else (item,)


def _pair_bars(items: list[Item], bar: str) -> list[Item]:
    """A bar closes if one is open and an operand stands before it. Bars that do not pair that way are left loose."""
    levels: list[list[Item]] = [[]]
    for item in items:
        level = levels[-1]
        if item.head != bar:
            level.append(item)
        elif len(levels) > 1 and level and level[-1].head not in _NOT_OPERANDS:
            inside = tuple(each for each in levels.pop() if each.head not in (ROW, "&", QUAD, SPACE))
            # In |2|x| - 1| and |a - b|x| - c| the second bar opens, and closing there leaves these traces.
            follows_bars = (
                any(each.head == _BARS[bar] for each in levels[-1]) and levels[-1][-1].head not in _NOT_OPERANDS
            )
            if not inside or (follows_bars and inside[0].head in ("+", "-")):
                return items
            levels[-1].append(_fenced(_BARS[bar], inside)._replace(sub=item.sub, sup=item.sup))
        elif item.sub or item.sup or len(levels) > DEEPEST:
            return items
        else:
            levels.append([])
    return levels[0] if len(levels) == 1 else items
