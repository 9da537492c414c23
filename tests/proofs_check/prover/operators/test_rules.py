import pytest

from numerics.search import search
from proofs_check.prover.operators.rules import RULES


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.claim)
def test_the_search_finds_no_fault_in_a_rule(rule):
    result = search(rule.problem, seed=0, effort=0.1)
    assert result.instances > 0
    assert result.trouble is None
