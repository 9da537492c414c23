"""What the planner makes of a step. Equal jobs have equal results, so the second pass repeats only what changed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from operator import attrgetter

from proofs_check.models import Model
from proofs_check.planning.events import Events
from proofs_check.planning.statement import Statement
from proofs_check.steps import Order, Step
from theory.language.problem import Problem
from theory.language.tree import Expr, Relation


class Role(Enum):
    STATEMENT = auto()  # a counterexample refutes the step
    INFERENCE = auto()  # a counterexample is a gap
    SIDE = auto()  # something the inference needs; it may hold because nothing is admissible
    CAUTION = auto()  # the same, but a failure leaves the step unsettled rather than wrong
    INFINITY = auto()  # a gap by inspection: the problem's one name may be infinite, and that case is not argued


@dataclass(frozen=True)
class Check:
    role: Role
    problem: Problem
    about: str = ""  # for a reader: what a failure would mean, or which case this is
    order: Order | None = None
    model: Model | None = None
    formulas: Mapping[str, Expr] = field(default_factory=dict)  # the model's, to show beside its parameters
    parameters: Problem | None = None  # of a model that computes values
    fails_with: Expr | None = None
    sample_size: str = ""
    facts: tuple[Problem, ...] = ()  # premises that help a side check, each once its own conditions are shown


@dataclass(frozen=True)
class BestJob:
    problem: Problem
    name: str
    in_terms_of: tuple[str, ...]


@dataclass(frozen=True)
class RateJob:
    bound: Expr
    tune: tuple[str, ...]
    n: str
    given: Problem
    subject_to: tuple[Relation, ...]
    expect: Expr | None
    least: tuple[str, ...] = ()
    most: tuple[str, ...] = ()


@dataclass(frozen=True)
class Plan:
    step: Step
    statement: Statement
    inference: tuple[Check, ...]  # empty if the step is assumed, a rate, or checked on models alone
    by_itself: tuple[Check, ...]  # its statement, alone or on models
    order: Order | None
    events: Events
    failure: Expr | None  # the union bound over its premises
    opaque: frozenset[str]
    as_premise: Statement  # what it has shown of a chosen object is part of the claim here, not a condition
    taken: Mapping[str, Expr] = field(default_factory=dict)  # names that look free, but that a step beneath fixed
    derivation: BestJob | RateJob | None = None
    constants: Mapping[str, Expr] = field(default_factory=dict)  # for the steps above
    pending: Mapping[str, str] = field(default_factory=dict)  # constants with no value yet, and who derives each

    def says_the_same(self, other: "Plan") -> bool:
        one, two = ((plan.statement, plan.order, plan.statement.fails_with or plan.failure) for plan in (self, other))
        return one == two

    def offers_the_same(self, other: "Plan") -> bool:
        """Whether the steps above cannot tell the two apart."""
        shown = attrgetter("statement", "as_premise", "order", "events", "opaque", "constants", "pending", "step.cases")
        return self is other or shown(self) == shown(other)
