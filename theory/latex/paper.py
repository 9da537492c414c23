"""A whole paper read: every display, and the claim of each theorem that has none, under the theorem's hypotheses."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path

from theory.errors import InputError
from theory.latex.conditions import Conditions, read_conditions
from theory.latex.context import Context
from theory.latex.document import Block, Document, Formula, read_document
from theory.latex.items import QUAD, SPACE, show
from theory.latex.layout import Layout, lay_out
from theory.latex.macros import read_source
from theory.latex.quantities import Quantities
from theory.latex.reading import Link, read_display
from theory.latex.statements import has_relation
from theory.latex.usage import Usage, usage_in, usage_in_equations, usage_in_words

_CUE = re.compile(
    r"\b(?:(let|assume|assuming|suppose|if|for|given|fix|where|whenever|provided|with(?! (?:high )?(?:prob|confid)))"
    r"|then|have|holds?|exists?|there|follows|implies|iff|only if|otherwise|probability|confidence|some)\b|\.(?:\s|$)",
    re.IGNORECASE,
)
_LEADS_TO_HYPOTHESIS = re.compile(
    r"\b((assume|suppose|assuming|provided)( that)?|(?<!only )if|whenever)[\s:*,]*$", re.I
)
_PROSE = {"normal": r"\b(normal|Gaussian) (cumulative|distribution|c\.?d\.?f)", "zeta": r"Riemann|zeta function"}


@dataclass(frozen=True)
class Reading:
    formula: Formula
    links: list[Link]
    assumed: str = ""  # why the formula is not something to check, if it is not
    unread: tuple[str, ...] = ()  # hypotheses of its theorem that could not be read


@dataclass(frozen=True)
class Paper:
    document: Document
    readings: list[Reading]
    quantities: Quantities
    warnings: list[str]


@dataclass
class _Hypotheses:
    """A hypothesis holds in its own sentence and those after it."""

    conditions: list[tuple[int, Conditions]] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)
    sentences: dict[Formula, int] = field(default_factory=dict)  # of each claim
    claim: Formula | None = None  # of a statement with no display

    def of(self, formula: Formula) -> list[Conditions]:
        """A formula of the proof has those of the statement's last claim."""
        sentence = self.sentences.get(formula, max(self.sentences.values(), default=0))
        return [conditions for start, conditions in self.conditions if start <= sentence]


def read_paper(path: Path) -> Paper:
    source = read_source(path)
    document = read_document(source)
    quantities = Quantities()
    layouts, contexts = _survey(document.formulas, quantities)
    stated = {block: _hypotheses(block, layouts, contexts) for block in document.blocks if block.kind != "proof"}
    readings = []
    for formula in document.formulas:
        block = formula.block
        statement = block.of if block and block.kind == "proof" else block
        hypotheses = stated[statement] if statement else _Hypotheses()
        if formula.is_display or formula is hypotheses.claim:
            links = read_display(layouts[formula], contexts[formula], hypotheses.of(formula))
            readings.append(Reading(formula, links, _assumed(formula), tuple(hypotheses.unread)))
    return Paper(document, readings, quantities, source.warnings)


def _survey(formulas: list[Formula], quantities: Quantities) -> tuple[dict[Formula, Layout], dict[Formula, Context]]:
    """Each formula laid out, and what it is to be read in the light of."""
    text = " ".join(formula.before + formula.after for formula in formulas)
    prose = frozenset(name for name, pattern in _PROSE.items() if re.search(pattern, text))
    paper, sections = Usage(), defaultdict[int, Usage](Usage)
    layouts, contexts = dict[Formula, Layout](), dict[Formula, Context]()
    known, noted = dict[tuple[str, ...], tuple[Layout, Usage]](), set[tuple[int, int]]()
    for formula, following in zip_longest(formulas, formulas[1:]):
        key, section = (formula.environment, *formula.tokens), sections[formula.section]
        if key not in known:
            layout = lay_out(formula.tokens, formula.environment)
            known[key] = layout, usage_in(layout.items, operands=formula.is_display or has_relation(layout.items))
            paper.add(known[key][1])
        layout, local = known[key]
        layouts[formula], contexts[formula] = layout, Context(paper, section, local, quantities, prose)
        if (id(local), formula.section) not in noted:
            noted.add((id(local), formula.section))
            section.add(local)
        # In "$A$ is an $n \times n$ matrix" the words go on after the size.
        after = formula.after + (following.after.lstrip() if following and r"\times" in following.tokens else "")
        said = None if formula.is_display else usage_in_words(formula.before, layout.items, after)
        for usage in filter(None, (said, usage_in_equations(layout.items, section))):
            paper.add(usage)
            section.add(usage)
    return layouts, contexts


def _assumed(formula: Formula) -> str:
    kind = formula.block.kind if formula.block else ""
    if kind in ("def", "assumption"):
        return "definition" if kind == "def" else "assumption"
    return "hypothesis" if formula.is_display and _LEADS_TO_HYPOTHESIS.search(formula.before[-40:]) else ""


def _hypotheses(block: Block, layouts: dict[Formula, Layout], contexts: dict[Formula, Context]) -> _Hypotheses:
    """The relations in a statement's text that follow "let", "for" or the like, with no "then" between."""
    hypotheses, supposing, sentence = _Hypotheses(), False, 0
    supposed: dict[Formula, int] = {}
    has_display = any(formula.is_display for formula in block.formulas) or block.kind == "remark"
    for formula in block.formulas:
        cues = list(_CUE.finditer(formula.before))
        supposing = bool(cues[-1][1]) if cues else supposing and not formula.is_display
        sentence += any(cue[0][0] == "." for cue in cues)
        items = layouts[formula].items
        # In "For $x > 0$, $\log x < x$." only a comma tells the claim from the hypothesis.
        last = formula.before.strip() == "," and formula.after.lstrip(" *")[:1] in (".", "")
        if formula.is_display:
            hypotheses.sentences[formula] = sentence
        elif has_relation(items) and not has_display and (last or not supposing):
            hypotheses.claim, hypotheses.sentences = formula, {formula: sentence}
        elif has_relation(items) and supposing:
            supposed[formula] = sentence
        if any("." in (item.head, item.text) for item in items[-1:]):
            sentence, supposing = sentence + 1, False
    for formula, start in supposed.items():
        items = tuple(item for item in layouts[formula].items if item.head not in (QUAD, SPACE, ".", r"\forall"))
        try:
            conditions = read_conditions(items[:-1] if items[-1].head == "," else items, contexts[formula])
        except InputError:
            hypotheses.unread.append(show(items))
        else:
            hypotheses.conditions.append((start, conditions))
            hypotheses.unread += map(show, conditions.unread)
    return hypotheses
