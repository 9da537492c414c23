import pytest

from numerics.search import search
from proofs_check.prover.series.table import FORMS


@pytest.mark.parametrize("form", FORMS, ids=lambda form: form.claim)
def test_the_search_finds_no_fault_in_a_form(form):
    result = search(form.problem, seed=0, effort=0.1)
    assert result.instances > 0
    assert result.trouble is None
