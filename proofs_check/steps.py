"""The objects that an audit is built from. They hold text only; docs/audit-files.md says what each field means.

An audit file is these same objects written in TOML.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from proofs_check.exhibits import Exhibit
from proofs_check.models import Model

Texts: TypeAlias = Sequence[str]  # a single string stands for a list of one


@dataclass(frozen=True)
class Use:
    """An instance of a premise: `where` replaces its names, all at once."""

    step: str
    where: Mapping[str, str] = field(default_factory=dict)


Premises: TypeAlias = Sequence[str | Use]


@dataclass(frozen=True)
class Case:
    """Part of a step's region. Its premises follow the step's own."""

    given: Texts
    follows_from: Premises = ()
    let: Mapping[str, str] = field(default_factory=dict)
    on: Sequence[Model] = ()


@dataclass(frozen=True)
class Order:
    """The claim means left <= C*right for all large `n`, with C and the threshold depending only on `constants`."""

    n: str = "n"
    constants: Texts = ()


@dataclass(frozen=True)
class ForAll:
    """The claim holds for all the integers `name` from `first` to `last` at once, except with its failure probability.
    An assumed step may leave the limits out, and is then about every value that its conditions allow."""

    name: str
    first: str = ""
    last: str = ""

    @property
    def conditions(self) -> tuple[str, ...]:
        if not (self.first and self.last):
            return ()
        upper = () if self.last.strip() in ("oo", "∞") else (f"{self.name} <= {self.last}",)
        return f"{self.name}: integer", f"{self.name} >= {self.first}", *upper


@dataclass(frozen=True)
class Induction:
    """The claim holds for each integer `name` from `first` on: there by the premises in `base`, and at `name` + 1 by
    the claim at `name` and the step's own premises."""

    name: str
    first: str
    base: Premises = ()


@dataclass(frozen=True)
class Best:
    """Derive the best value of the constant `name`. The claim is judged at `printed`, or else at that value."""

    name: str
    in_terms_of: Texts = ()
    printed: str = ""


@dataclass(frozen=True)
class Rate:
    """Derive the optimal schedule and rate of `bound`, or of the larger side of the step named by `of`."""

    tune: Texts
    bound: str = ""
    of: str = ""
    n: str = "n"
    subject_to: Texts = ()
    expect: str = ""
    exponent: str = ""  # a name under which later steps get the rate's exponent
    schedule: Mapping[str, str] = field(default_factory=dict)  # the same for each tuning variable's schedule


@dataclass(frozen=True)
class Repair:
    """What changes in a repaired step. `let` is merged with the step's; any other field that is set replaces it."""

    claim: str | None = None
    given: Texts | None = None
    let: Mapping[str, str] | None = None
    follows_from: Premises | None = None
    uses: Texts | None = None
    fails_with: str | None = None
    cases: Sequence[Case] | None = None
    choose: Mapping[str, str] | None = None
    order: Order | None = None
    best: Best | None = None
    rate: Rate | None = None
    on: Sequence[Model] | None = None
    assumed: str | None = None
    note: str = ""
    for_all: ForAll | None = None
    induction: Induction | None = None


@dataclass(frozen=True)
class Step:
    id: str
    claim: str = ""  # may be empty in an assumed step, and is in a rate step
    title: str = ""
    at: Texts = ()
    given: Texts = ()
    let: Mapping[str, str] = field(default_factory=dict)
    assumed: str = ""  # a definition, a hypothesis or a citation
    rule: str = ""  # a rule of logic outside the language: assumed too, but counted apart
    follows_from: Premises = ()
    uses: Texts = ()
    fails_with: str = ""
    cases: Sequence[Case] = ()
    choose: Mapping[str, str] = field(default_factory=dict)  # the object of an existence step
    order: Order | None = None
    best: Best | None = None
    rate: Rate | None = None
    on: Sequence[Model] = ()
    repair: str | Repair | None = None  # a string is a new claim
    theorem: bool = False  # report a fate, even without a label such as thm:1
    draft: bool = False  # its conditions are unconfirmed, so it cannot be a finding
    note: str = ""
    credit: str = ""
    for_all: ForAll | None = None
    induction: Induction | None = None
    still_follows: str = ""  # why an assumed step stands although repairs change the steps that it uses


@dataclass(frozen=True)
class Audit:
    title: str
    steps: Sequence[Step]
    given: Texts = ()
    let: Mapping[str, str] = field(default_factory=dict)
    symbols: Mapping[str, str] = field(default_factory=dict)
    depends: Mapping[str, Texts] = field(default_factory=dict)  # an opaque name, and the names it is a function of
    random: Texts = ()
    sample_size: str = ""
    note: str = ""
    credit: str = ""
    exhibits: Sequence[Exhibit] = ()


def range_of(step: Step) -> ForAll | None:
    """The index of a union bound or of an induction, with its limits."""
    return ForAll(step.induction.name, step.induction.first, "oo") if step.induction else step.for_all


def given_of(step: Step) -> tuple[str, ...]:
    """A step's own conditions, with the range of its index."""
    index = range_of(step)
    return (*listed(step.given), *(index.conditions if index else ()))


def listed(texts: Texts) -> tuple[str, ...]:
    return (texts,) if isinstance(texts, str) else tuple(texts)
