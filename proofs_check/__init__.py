"""Check the steps of a mathematical proof: prove them, test them, or refute them with a certified witness.

Each name is imported when it is first used, so that the command and the pytest plugin start quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from proofs_check.api import (
        check_claim,
        derive_rate,
        draft_audit,
        run_audit,
        run_audits,
        write_report,
        write_tables,
    )
    from proofs_check.exhibits import Bounds, Experiment, SideBySide
    from proofs_check.models import Model
    from proofs_check.steps import Audit, Best, Case, ForAll, Induction, Order, Rate, Repair, Step, Use
    from proofs_check.verdicts import Verdict
    from theory.errors import InputError

__version__ = "0.1.0"
DEFAULT_TIMEOUT = 60.0

__all__ = [
    "Audit", "Best", "Bounds", "Case", "Experiment", "ForAll", "Induction", "InputError", "Model", "Order", "Rate",
    "Repair", "SideBySide", "Step", "Use", "Verdict",
    "check_claim", "derive_rate", "draft_audit", "run_audit", "run_audits", "write_report", "write_tables",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    if name in __all__:
        for module in ("steps", "exhibits", "api", "verdicts"):
            if found := getattr(import_module(f"proofs_check.{module}"), name, None):
                return found
    raise AttributeError(f"module 'proofs_check' has no attribute {name!r}")
