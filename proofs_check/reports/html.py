"""index.html: one file with no outside reference. Mathematics is MathML, and plots are embedded images."""

import base64
import hashlib
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

from markupsafe import Markup, escape
from math_core import LatexError, LatexToMathML

from proofs_check.output.wording import caution, fate_in_words
from proofs_check.reports import graphs, rates
from proofs_check.reports.content import Badge, Fact, Link, Math, Span, sentence, spans
from proofs_check.reports.fates import repair_note
from proofs_check.reports.outline import INHERITED, badge, places
from proofs_check.reports.plots import Picture
from proofs_check.reports.review import Review
from proofs_check.reports.templating import TEMPLATES, environment
from proofs_check.results import StepResult

# So that no verdict is told by colour alone.
_SIGNS = {
    "proved": "✓", "tested": "≈", "assumed": "□", "undecided": "?", INHERITED: "↳",
    "refuted": "✗", "gap": "△", "undefined": "∅", "vacuous": "⊥",
    "stands": "✓", "repaired": "↻", "unproved": "?", "false": "✗",
}  # fmt: skip
_MOST_LISTED = 40
_LONGEST_RUN = 44  # characters of LaTeX between two places where a line may break


def html_page(review: Review, pictures: Sequence[Picture]) -> str:
    numbers = review.outline.position  # an id may be any text, so a step's anchor is its number

    def render(value: Any) -> Markup:
        line = value if isinstance(value, str | tuple | Math | Link | Badge) else str(value)
        return Markup().join(_span(span, numbers) for span in spans(line))

    style, script = ((TEMPLATES / name).read_text(encoding="utf-8") for name in ("report.css", "report.js"))
    drawn, homes = graphs.graphs_of(review.outline)
    template = environment(render, autoescape=True).get_template("index.html")
    return template.render(
        review=review,
        pictures=pictures,
        graphs=drawn,
        homes=homes,
        numbers=numbers,
        box=(graphs.BOX_WIDTH, graphs.BOX_HEIGHT),
        signs=_SIGNS,
        style=Markup(style),
        script=Markup(script),
        script_hash=_encoded(hashlib.sha256(script.encode()).digest()),
        badge=badge,
        places=places,
        repair_note=repair_note,
        embedded=lambda picture: f"data:image/svg+xml;base64,{_encoded(picture.svg.encode())}",
        connections=lambda step: _connections(step, review),
        rate_groups=lambda step: list(rates.rate_groups(step, "", review.notation)),
        rate_columns=rates.COLUMNS,
    )


def _encoded(data: bytes) -> str:
    return base64.b64encode(data).decode()


def _connections(step: StepResult, review: Review) -> list[Fact]:
    outline, links = review.outline, review.outline.links
    printed, repaired = outline.as_printed[step.id], outline.as_repaired[step.id]
    facts = [
        ("id", step.id),
        ("fate", sentence(fate_in_words(step)) if step.fate else ""),
        ("caution", sentence(caution(step))),
        ("still follows", step.step.still_follows),
        ("support", step.support.value),
        ("rests on", links(printed)),
        ("after repairs", links(repaired) if repaired != printed else ""),
        ("failed beneath", links(step.failed_beneath, _MOST_LISTED)),
        ("assumes", links((each for each in step.assumes if each != step.id), _MOST_LISTED)),
        ("used by", links(outline.above[step.id]) or "no other step"),
        ("results above", links(outline.theorems_above[step.id], _MOST_LISTED)),
    ]
    return [(label, line) for label, line in facts if line]


def _span(span: Span, numbers: dict[str, int]) -> Markup:
    match span:
        case Math():
            return mathml(span)
        case Link(step, text) if step not in numbers:  # only some steps were asked for
            return escape(text)
        case Link(step, text):
            return Markup('<a href="#step-{}">{}</a>').format(numbers[step], text)
        case Badge(text, style):
            return Markup('<span class="badge {}"><i aria-hidden="true">{}</i>{}</span>').format(
                style, _SIGNS[style], text
            )
    return escape(span)


@lru_cache(maxsize=4096)
def mathml(math: Math) -> Markup:
    """A browser breaks no line inside a formula, so each piece is a formula of its own."""
    try:
        pieces = [_converter().convert_with_local_state(piece, displaystyle=False) for piece in _runs(math)]
    except LatexError:
        return Markup("<code>{}</code>").format(math.latex)
    return Markup("<wbr>".join(pieces))


def _runs(math: Math) -> list[str]:
    runs = [""]
    for piece in math.pieces():
        if runs[-1] and len(runs[-1]) + len(piece) > _LONGEST_RUN:
            runs.append("")
        runs[-1] = f"{runs[-1].removesuffix(' {}')} {piece}"
    return runs


@cache
def _converter() -> LatexToMathML:
    macros = dict.fromkeys(("textnormal", "textup", "mbox"), r"\text{#1}")
    macros |= {"bigl": "", "bigr": ""}  # browsers set so slightly larger a bracket badly
    return LatexToMathML(macros=macros, allow_unreliable_rendering=True, fancy_error=False)
