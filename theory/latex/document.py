"""The formulas of a paper, each with the words before it and the theorem or proof that holds it."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from theory.latex.commands import LETTERS, words
from theory.latex.macros import Source
from theory.latex.tokens import PARAGRAPH, Refused, Stream, spell

DISPLAYS = words("equation align alignat flalign eqnarray gather multline displaymath IEEEeqnarray dmath")
REFERENCES = words(r"\ref \eqref \cref \Cref \autoref \vref \labelcref")
_RESULTS = {
    "theorem": "thm", "thm": "thm", "lemma": "lemma", "lem": "lemma", "proposition": "prop", "prop": "prop",
    "corollary": "cor", "cor": "cor", "claim": "claim", "fact": "fact", "definition": "def", "defn": "def",
    "assumption": "assumption", "hypothesis": "assumption", "condition": "assumption", "th": "thm",
}  # fmt: skip
_NAMED = r"(Theorem|Th|Lemma|Proposition|Prop|Corollary|Definition|Assumption|Hypothesis)\.? (\d+(?:\.\d+)*)"
_HEADING = re.compile(rf"[#*\s]*(?:{_NAMED}(?: \([^)]*\))?[.:]|(Proof)(?: of {_NAMED})?[.:]|\d+(?:\.\d+)*\.? [A-Z])")


@dataclass(eq=False)
class Block:
    """A theorem-like statement, or (with `kind` "proof") the proof of the statement `of`."""

    kind: str
    label: str = ""
    title: str = ""
    of: Block | None = None
    named: str = ""  # the label that a proof's heading refers to
    cites: list[str] = field(default_factory=list)  # in the words after its last formula
    formulas: list[Formula] = field(default_factory=list)


@dataclass(eq=False)
class Formula:
    tokens: list[str]
    environment: str  # "inline" for a formula in the text
    place: str
    block: Block | None
    before: str  # the words since the previous formula
    section: int
    after: str = ""
    cites: list[str] = field(
        default_factory=list
    )  # labels cited in the words that lead to it, or that finish its sentence

    @property
    def is_display(self) -> bool:
        return self.environment != "inline"


@dataclass
class Document:
    title: str = ""
    formulas: list[Formula] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)


def read_document(source: Source) -> Document:
    scanner = _Scanner(source)
    scanner.run()
    statements = {block.label: block for block in scanner.document.blocks if block.kind != "proof"}
    for block in scanner.document.blocks:
        if block.named:
            block.of = statements.get(block.named)
    return scanner.document


def cited(stream: Stream) -> list[str]:
    stream.take("*")
    return [label.strip() for label in stream.word().split(",")]


class _Scanner:
    def __init__(self, source: Source) -> None:
        self.stream, self.is_latex = Stream(source.tokens), source.is_latex
        self.document = Document()
        self.results = dict(_RESULTS)
        self.open: list[Block] = []
        self.statement: Block | None = None
        self.words: list[str] = []
        self.cites: list[str] = []
        self.unfinished: Formula | None = None  # a display whose sentence goes on after it
        self.outer_label = ""
        self.section = 0

    def run(self) -> None:
        stack = self.stream.stack
        self._paragraph()
        while stack:
            token = stack.pop()
            if token == "$" or token in (r"\[", r"\(") or token.startswith((r"\begin{", r"\end{")):
                self._opening(token)
            elif len(token) == 1:
                self.words.append(token)
                if token == ".":
                    self._full_stop()
                elif token == ")" and not self.is_latex:
                    number = re.search(r"\((\d+(\.\d+)?)\)$", "".join(self.words[-10:]))
                    self._cite([f"eq:{number[1]}"] if number else [])
            elif not isinstance(token, Refused):
                self._command(token)
        self._take_words()

    def _full_stop(self) -> None:
        if not re.search(r"(\d|Eqs?|eqs?|cf|[ei]|g)\.$", "".join(self.words[-5:])):
            self.unfinished = None

    def _command(self, token: str) -> None:
        stream = self.stream
        if token in REFERENCES:
            self._cite(cited(stream))
        elif token == r"\label":
            label = stream.word()
            if self.open and not self.open[-1].label and self.open[-1].kind != "proof":
                self.open[-1].label = label
        elif token in (r"\newtheorem", r"\spnewtheorem"):
            stream.take("*")
            name, _, title = stream.word(), stream.optional(), stream.word()
            kinds = [_RESULTS[word] for word in re.findall("[a-z]+", title.lower()) if word in _RESULTS]
            if kinds or name.lower() not in _RESULTS:
                self.results[name] = kinds[0] if kinds else "remark"
        elif token == r"\declaretheorem":
            stream.optional()
            self.results.setdefault(stream.word(), "claim")
        elif token in (r"\title", r"\icmltitle"):
            stream.optional()
            self.document.title = _plain(stream.argument())
        elif token == PARAGRAPH:
            self.words.append(" ")
            self._paragraph()
        elif token in (r"\chapter", r"\section", r"\subsection", r"\paragraph"):
            self.section += token in (r"\chapter", r"\section")
            self.cites, self.unfinished = [], None
        elif token == r"\square" and not self.is_latex:
            self.open.clear()
        else:
            self.words.append(" ")

    def _cite(self, labels: list[str]) -> None:
        (self.unfinished.cites if self.unfinished else self.cites).extend(labels)

    def _paragraph(self) -> None:
        """Plain text has no environments: its headings open theorems and proofs, and a new sentence ends a theorem."""
        if self.is_latex:
            return
        start = "".join(self.stream.stack[:-80:-1])
        if heading := _HEADING.match(start):
            self.open.clear()
            self.cites, self.unfinished = [], None
            if heading[1]:
                self._enter(Block(_RESULTS[heading[1].lower()], _label(heading[1], heading[2])))
            elif heading[3]:
                self._enter(Block("proof", named=_label(heading[4], heading[5]) if heading[4] else ""))
        elif self.open and self.open[-1].kind != "proof" and re.match(r"(?!Then|Moreover|Further)[A-Z]", start):
            self.open.clear()

    def _opening(self, token: str) -> None:
        stream = self.stream
        name = token.partition("{")[2].rstrip("*}")
        if token == "$" and stream.stack and stream.stack[-1] == "$":
            stream.stack.pop()
            self._formula(token, "displaymath", ["$", "$"])
        elif not name:
            closer = {"$": "$", r"\[": r"\]", r"\(": r"\)"}.get(token, "$")
            self._formula(token, "displaymath" if token == r"\[" else "inline", [closer])
        elif token.startswith(r"\end"):
            if self.open and (name in self.results or name in ("proof", "restatable")):
                self.open.pop().cites, self.cites, self.unfinished = self.cites, [], None
        elif name in DISPLAYS or name == "math":
            if name in ("alignat", "IEEEeqnarray"):
                stream.argument()
            self._formula(token, "inline" if name == "math" else name, [token.replace("begin", "end", 1)])
        elif name == "subequations" and stream.take(r"\label"):
            self.outer_label = stream.word()
        elif name == "proof":
            heading = Stream(stream.optional() or [])
            while heading.stack and heading.stack.pop() not in REFERENCES:
                pass
            self._enter(Block("proof", named=cited(heading)[0]))
        elif name in self.results or name == "restatable":
            title = _plain(stream.optional() or [])
            kind = self.results.get(name) or self.results.get(stream.word(), "claim")
            self._enter(Block(kind, title=title))

    def _enter(self, block: Block) -> None:
        if block.kind == "proof":
            block.of = self.statement
        elif block.kind not in ("remark", "def", "assumption"):
            self.statement = block
        self._take_words()
        self.cites, self.unfinished = [], None
        self.open.append(block)
        self.document.blocks.append(block)

    def _take_words(self) -> str:
        text, self.words = "".join(self.words), []
        if self.document.formulas and not self.document.formulas[-1].after:
            self.document.formulas[-1].after = text or " "
        return text

    def _formula(self, opener: str, environment: str, closer: list[str]) -> None:
        stack, tokens, depth = self.stream.stack, list[str](), 0
        while tokens[-len(closer) :] != closer or (depth > 0 and closer == ["$"]):
            if not stack or stack[-1] == (PARAGRAPH if closer[0] in ("$", r"\)") else opener):
                # One stray dollar sign or missing \end must not swallow the rest of the paper.
                tokens += [Refused("the formula is never closed"), *closer]
                break
            tokens.append(stack.pop())
            depth += (tokens[-1] == "{") - (tokens[-1] == "}")
        tokens = tokens[: -len(closer)]
        block = self.open[-1] if self.open else None
        formula = Formula(tokens, environment, getattr(opener, "place", ""), block, self._take_words(), self.section)
        self.document.formulas.append(formula)
        if block:
            block.formulas.append(formula)
        if formula.is_display:
            if self.outer_label:
                formula.tokens, self.outer_label = [*tokens, r"\label", "{", *self.outer_label, "}"], ""
            formula.cites, self.cites = self.cites, []
            goes_on = re.match(
                r"(\\par|[\s*])*(where|by|since|using|because|due|thanks|from|as)\b", spell(stack[:-20:-1])
            )
            self.unfinished = formula if goes_on else None
        elif tokens == [r"\square"] and not self.is_latex:
            self.open.clear()


def _label(word: str, number: str) -> str:
    return f"{_RESULTS[word.lower()]}:{number}"


def _plain(tokens: list[str]) -> str:
    """A heading without its footnotes, citations and commands."""
    stream, kept = Stream(tokens), list[str]()
    while stream.stack:
        token = stream.stack.pop()
        if token in (r"\thanks", r"\footnote", r"\label") or token.startswith(r"\cite"):
            stream.optional()
            stream.argument()
        elif token in ("~", "\\\\", "\\ "):
            kept.append(" ")
        elif token not in "{}$" and (len(token) == 1 or token[1:] in LETTERS or token[1:] in "&%#_"):
            kept.append(token.lstrip("\\"))
    return " ".join("".join(kept).split())
