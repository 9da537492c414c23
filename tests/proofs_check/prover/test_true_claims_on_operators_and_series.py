import pytest

from tests.cases import load
from tests.proofs_check.prover.proving import proof_of


def true_cases(file):
    return [case for case in load(file) if case["truth"] == "true"]


TRUE = [
    *true_cases("operators"),
    *true_cases("fresh_operators")[1::4],
    *true_cases("series"),
    *true_cases("fresh_series")[2::6],
    *true_cases("applied_operators_and_series")[1::10],
]


@pytest.mark.parametrize("case", TRUE, ids=lambda case: case["id"])
def test_a_true_claim_is_proved(case):
    assert proof_of(case["claim"], *case["given"]) is not None
