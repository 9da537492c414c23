"""One piece of text as trees. Whatever has two readings by itself is refused here; `parser` judges the rest."""

from dataclasses import dataclass, field
from decimal import Decimal
from difflib import get_close_matches
from fractions import Fraction
from itertools import pairwise
from typing import Any, TypeAlias

from lark import Token, Tree, UnexpectedCharacters, UnexpectedToken
from lark.visitors import Transformer_NonRecursive

from theory.errors import InputError
from theory.language.characters import GREEK_NAMES, plain
from theory.language.functions import ALIASES, BINDERS
from theory.language.problem import Kind
from theory.language.tokens import CALLABLE, grammar
from theory.language.tree import Apply, Binder, Constant, Expr, Name, Node, Number, Relation, call

MOST_CHARACTERS = 20_000
MOST_DEPTH = 200
MOST_DECIMAL_EXPONENT = 10_000

_WORDS = dict.fromkeys(("and", "where", "with", "for", "if"), "separate conditions with commas")
_WORDS |= dict.fromkeys(
    ("or", "not", "in", "is", "then", "mod"), "write a relation such as `0 < x <= 1` or `m: integer`"
)
_WORDS |= dict.fromkeys(("inf", "Inf", "infty", "infinity", "Infinity"), "infinity is written `oo`")
_SYNONYMS = {
    "Tr": "trace", "tr": "trace", "lg": "log2", "arctan": "atan", "gamma": "Gamma", "int": "integral",
    "choose": "binomial", "pow": "x^y", "log10": "log(x)/log(10)",
}  # fmt: skip


@dataclass(frozen=True)
class Item:
    """What stands between two commas: an expression, a chain of relations, or a declaration of a kind."""

    sides: tuple[Expr, ...]
    ops: tuple[str, ...]
    kind: Kind | None
    position: int

    @property
    def links(self) -> tuple[Relation, ...]:
        return tuple(Relation(op, *pair) for op, pair in zip(self.ops, pairwise(self.sides), strict=True))


@dataclass
class Syntax:
    text: str
    origins: list[int]
    items: list[Item] = field(default_factory=list)
    places: dict[Node, int] = field(default_factory=dict)  # where each subexpression first starts
    bare: set[str] = field(default_factory=set)  # names that occur with no bracket after them
    bracketed: list[tuple[str, Expr, int]] = field(default_factory=list)  # b(c - 1), taken as a product for now

    def refusal(self, message: str, position: int | None) -> InputError:
        return InputError(message, self.text, None if position is None else self.origins[position])


def read_syntax(text: str) -> Syntax:
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"a formula may have {MOST_CHARACTERS} characters; this one has {len(text)}")
    spelled, origins = plain(text)
    syntax = Syntax(text, origins)
    try:
        syntax.items = _Walk(_Builder(syntax, spelled)).transform(grammar().parse(spelled))
    except UnexpectedCharacters as error:
        hint = "; this is plain text, not LaTeX: write sqrt(x), lambda, a/b" if error.char in "\\$" else ""
        accepted = "numbers, names, + - * / ^ ! | ( ) [ ] , and <= < >= > == !="
        char = text[origins[error.pos_in_stream or 0]]
        raise syntax.refusal(f"cannot read {char!r}{hint}; accepted are {accepted}", error.pos_in_stream) from None
    except UnexpectedToken as error:
        ended = error.token.type == "$END"
        found = "the text ends" if ended else f"found `{error.token}`"
        position = len(spelled) if ended else error.token.start_pos
        raise syntax.refusal(f"{found}, but expected {_expected(error.accepts)}", position) from None
    except InputError as error:
        raise syntax.refusal(error.message, error.position) from None
    return syntax


def unknown_function(name: str) -> str:
    near = [_SYNONYMS[name]] if name in _SYNONYMS else get_close_matches(name.lower(), sorted(CALLABLE), 1, 0.75)
    return f"did you mean {near[0]}?" if near else f"the functions are {', '.join(sorted(CALLABLE, key=str.lower))}"


def _expected(accepted: set[str]) -> str:
    if accepted == {"NAME"}:
        return f"a kind ({', '.join(Kind)})"
    if "NUMBER" in accepted and "TIMES" not in accepted:
        return "a number, a name, a function or `(`"
    closers = {"RPAR": "`)`", "RSQB": "`]`", "RBRACE": "`}`", "BAR": "`|`", "$END": "the end"}
    return " or ".join(["an operator", *(text for token, text in closers.items() if token in accepted)])


@dataclass(frozen=True)
class _Part:
    expr: Expr
    start: int
    end: int
    form: str  # the grammar's rule, which the tree forgets: (a b) and a b differ beside a slash
    depth: int
    inner: tuple["_Part", ...]


_Rule: TypeAlias = Any  # a lark.Tree whose children are already parts, or still tokens


class _Walk(Transformer_NonRecursive[Token, Any]):
    """Hands each rule to the builder. `v_args` would do the same, at the cost of a new wrapper for every node."""

    def __init__(self, builder: "_Builder") -> None:
        super().__init__(visit_tokens=False)
        self.builder = builder

    def __default__(self, data: str, children: list[Any], meta: Any) -> Any:
        return getattr(self.builder, data)(Tree(data, children, meta))


class _Builder:
    def __init__(self, syntax: Syntax, spelled: str) -> None:
        self.syntax, self.spelled = syntax, spelled

    def _part(self, tree: _Rule, expr: Expr) -> _Part:
        inner = tuple(child for child in tree.children if isinstance(child, _Part))
        folded = max(1, len(inner) - 1) if tree.data in ("sum", "product", "juxtaposed") else 1
        depth = folded + max((part.depth for part in inner), default=0)
        if depth > MOST_DEPTH:
            message = f"operations nest more than {MOST_DEPTH} deep; split the formula"
            raise InputError(message, position=tree.meta.start_pos)
        self.syntax.places.setdefault(expr, tree.meta.start_pos)
        return _Part(expr, tree.meta.start_pos, tree.meta.end_pos, str(tree.data), depth, inner)

    def _typed(self, first: _Part, last: _Part | None = None) -> str:
        return self.spelled[first.start : (last or first).end]

    def start(self, tree: _Rule) -> list[Item]:
        return tree.children

    def item(self, tree: _Rule) -> Item:
        ops = tuple("==" if op == "=" else str(op) for op in tree.children[1::2])
        item = Item(tuple(part.expr for part in tree.children[::2]), ops, None, tree.meta.start_pos)
        for link, token in zip(item.links, tree.children[1::2], strict=True):
            self.syntax.places.setdefault(link, token.start_pos)
        return item

    def declaration(self, tree: _Rule) -> Item:
        subject, kind = tree.children
        if not isinstance(subject.expr, Name):
            raise InputError("only a variable can be given a kind, as in `m: integer`", position=subject.start)
        if kind.lower() not in list(Kind):
            raise InputError(f"`{kind}` is not a kind; the kinds are {', '.join(Kind)}", position=kind.start_pos)
        return Item((subject.expr,), (), Kind(kind.lower()), subject.start)

    def sum(self, tree: _Rule) -> _Part:
        expr = tree.children[0].expr
        for op, part in zip(tree.children[1::2], tree.children[2::2], strict=True):
            expr = call(str(op), expr, part.expr)
        return self._part(tree, expr)

    def product(self, tree: _Rule) -> _Part:
        first = tree.children[0]
        negative = first.form == "signed" and self.spelled[first.start] == "-"
        expr = first.inner[0].expr if negative else first.expr  # -a/b is -(a/b), as it is set in print
        for op, part in zip(tree.children[1::2], tree.children[2::2], strict=True):
            unsigned = part
            while unsigned.form == "signed":
                unsigned = unsigned.inner[0]
            if op == "/" and unsigned.form == "juxtaposed":
                above, rest = self.spelled[first.start : op.start_pos].strip(), unsigned.inner[1:]
                head, tail = self._typed(part, unsigned.inner[0]), self._typed(rest[0], rest[-1])
                raise _two_readings(f"{above}/({head}*{tail})", f"({above}/{head})*{tail}", rest[0].start)
            expr = call(str(op), expr, part.expr)
        return self._part(tree, -expr if negative else expr)

    def signed(self, tree: _Rule) -> _Part:
        sign, operand = tree.children
        return self._part(tree, -operand.expr if sign == "-" else operand.expr)

    def juxtaposed(self, tree: _Rule) -> _Part:
        expr = tree.children[0].expr
        for left, right in pairwise(tree.children):
            self._check_neighbours(left, right)
            expr = expr * right.expr
        return self._part(tree, expr)

    def _check_neighbours(self, left: _Part, right: _Part) -> None:
        first, last = right, left
        while first.form in ("power", "factorial", "index"):
            first = first.inner[0]
        while last.form in ("power", "signed"):
            last = last.inner[-1]
        if first.form == "number" or (left.form == "number" and self._typed(left) in ("0", "1")):
            raise InputError("an operator or a comma is missing here; write `*` for a product", position=right.start)
        if left.form == "power" and last.form in ("number", "name") and left.end == right.start:
            base, exponent, factor = self._typed(left.inner[0]), self._typed(left.inner[1]), self._typed(right)
            raise _two_readings(f"{base}^({exponent}*{factor})", f"({base}^{exponent})*{factor}", right.start)
        if left.form == "name" and self.spelled[first.start] == "(" and isinstance(left.expr, Name):
            self.syntax.bracketed.append((left.expr.name, first.expr, left.start))

    def power(self, tree: _Rule) -> _Part:
        base, _, exponent = tree.children
        return self._part(tree, base.expr**exponent.expr)

    def factorial(self, tree: _Rule) -> _Part:
        operand = tree.children[0]
        if operand.form == "factorial":
            raise _two_readings(f"({self._typed(operand)})!", "a double factorial", operand.end)
        return self._part(tree, call("factorial", operand.expr))

    def index(self, tree: _Rule) -> _Part:
        return self._part(tree, call("index", *(part.expr for part in tree.children)))

    def number(self, tree: _Rule) -> _Part:
        (token,) = tree.children
        digits, _, exponent = token.lower().partition("e")
        if abs(Decimal(exponent or 0)) > MOST_DECIMAL_EXPONENT:
            raise InputError(
                f"a decimal exponent may reach {MOST_DECIMAL_EXPONENT}; write 10^N", position=token.start_pos
            )
        if digits[0] == "0" and digits[1:2].isdigit():
            raise InputError("write a number without separators or leading zeros, as 1000", position=token.start_pos)
        return self._part(tree, Number(Fraction(Decimal(str(token))), "" if token.isdigit() else token.rstrip(".")))

    def name(self, tree: _Rule) -> _Part:
        (token,) = tree.children
        if token in _WORDS:
            raise InputError(f"`{token}` is not part of the language; {_WORDS[token]}", position=token.start_pos)
        if token.endswith("_"):
            message = "a subscript is part of the name, and takes no braces or brackets: write x_1, C_eta or x_next"
            raise InputError(message, position=token.end_pos - 1)
        if token in CALLABLE and token not in GREEK_NAMES:
            message = f"`{token}` is a function; write {token}(x), or {token}(x)^2 for its square"
            raise InputError(message, position=token.start_pos)
        if not self.spelled[token.end_pos :].lstrip().startswith("("):
            self.syntax.bare.add(str(token))
        return self._part(tree, Constant(str(token)) if token in ("pi", "e", "oo") else Name(str(token)))

    def arguments(self, tree: _Rule) -> _Part:
        # A list stands as a node that only `call` accepts; `parser` refuses any that is left.
        exprs = [part.expr for part in tree.children]
        return self._part(tree, exprs[0] if len(exprs) == 1 else call("list", *exprs))

    def call(self, tree: _Rule) -> _Part:
        token, arguments = tree.children
        exprs = [part.expr for part in arguments.inner]
        if token not in BINDERS:
            return self._part(tree, call(ALIASES.get(token, str(token)), *exprs))
        if len(exprs) != 4 or not isinstance(exprs[1], Name):
            usage = "sum(term, k, lo, hi)" if token == "sum" else "integral(f, x, lo, hi)"
            raise InputError(f"write {usage}, with a variable in second place", position=token.start_pos)
        return self._part(tree, Binder(str(token), exprs[0], exprs[1].name, exprs[2], exprs[3]))

    def bars(self, tree: _Rule) -> _Part:
        inside = tree.children[1]
        if inside.form == "bars" and isinstance(inside.expr, Apply):
            return self._part(tree, call("norm", *inside.expr.args))
        return self._part(tree, call("abs", inside.expr))


def _two_readings(one: str, other: str, position: int) -> InputError:
    return InputError(f"this has two readings: {one} or {other}; write the one you mean", position=position)
