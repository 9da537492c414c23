import pytest

from tests.proofs_check.prover.proving import proof_of

REGULARISED = ["T, Tx: psd", "lam > 0"]


@pytest.mark.parametrize(
    ("claim", "closeness"),
    [
        ("norm(sqrt(T)*inv(Tx + lam)) <= 1/sqrt(lam)", "norm(inv(T + lam)*(T - Tx)) <= 1/2"),
        ("norm(sqrt(T)*inv(Tx + lam)*sqrt(T + lam)) <= 2", "norm((T + lam)^(-1/2)*(T - Tx)*(T + lam)^(-1/2)) <= 1/2"),
        ("norm(sqrt(T)*inv(Tx + lam)*sqrt(T + lam)) <= 2", "hsnorm(inv(T + lam)*(T - Tx)) <= 1/2"),
    ],
)
def test_a_perturbed_inverse_is_bounded_by_general_rules(claim, closeness):
    assert {"Neumann series", "spectral theorem"} <= set(proof_of(claim, *REGULARISED, closeness).lemmas)


def test_a_proof_shows_the_identity_that_it_rests_on():
    proof = proof_of("norm(A^2 - B^2) <= (norm(A) + norm(B))*norm(A - B)", "A, B: matrix")
    assert "A^2 - B^2 == (A - B)*A + B*(A - B)" in proof.lines[0]
    assert proof.lemmas == ("triangle inequality",)


def test_a_claim_that_holds_only_in_low_dimensions_needs_them_as_a_condition():
    assert proof_of("hsnorm(A) <= 4*norm(A)", "A: matrix") is None
    assert proof_of("hsnorm(A) <= 4*norm(A)", "A: matrix", "dim <= 16") is not None


@pytest.mark.parametrize(
    ("formula", "enough", "too_little"),
    [
        ("inv(A)", ["A: pd"], ["A: psd"]),
        ("inv(1 - A)", ["A: matrix", "hsnorm(A) < 1"], ["A: matrix", "hsnorm(A) <= 1"]),
        ("sqrt(A - B)", ["A, B: symmetric", "B <= A"], ["A, B: psd"]),
        ("A^p", ["A: psd", "p >= 0"], ["A: psd", "p >= -1"]),
        ("exp(A*B)", ["A, B: symmetric", "A*B == B*A"], ["A, B: symmetric"]),
        ("log(1 + transpose(A)*A)", ["A: matrix"], None),
    ],
)
def test_definedness(formula, enough, too_little):
    assert proof_of(f"{formula} == {formula}", *enough) is not None
    assert too_little is None or proof_of(f"{formula} == {formula}", *too_little) is None


@pytest.mark.parametrize(("upper", "value"), [("oo", "inv(1 - A)"), ("n", "inv(1 - A)*(1 - A^(n + 1))")])
def test_a_geometric_sum_of_matrices(upper, value):
    given = ["A: matrix", "n: integer", "n >= 0", "norm(A) < 1"]
    assert "Neumann series" in proof_of(f"sum(A^k, k, 0, {upper}) == {value}", *given).lemmas
    assert proof_of(f"sum(A^k, k, 1, {upper}) == {value}", *given) is None


def test_norms_in_an_exponent_do_not_commute():
    assert proof_of("C^(norm(A*B) - norm(B*A)) == 1", "A, B: matrix", "C: pd") is None


def test_a_huge_expansion_is_given_up():
    assert proof_of("(A + B + C)^8 == (A + B - C)^8", "A, B, C: matrix") is None


@pytest.mark.parametrize(
    ("claim", "given", "rule"),
    [
        ("trace(A*(log(A) - log(B))) >= trace(A - B)", "A, B: pd", "Klein"),
        ("log(det(A + B)/det(A)) <= trace(inv(A)*B)", "A: pd, B: psd", "Klein"),
        ("P*transpose(H)*inv(H*P*transpose(H) + R)*H*P <= P", "P: psd, R: pd, H: matrix", "Schur complement"),
        ("sum(A*(1 - A)^k, k, 0, n) <= 1", "A: psd, A <= 1, n: integer, n >= 0", "spectral theorem"),
        ("norm(A*(1 - h*A)^n) <= 1/(e*h*n)", "A: psd, h > 0, h*norm(A) <= 1, n >= 1", "spectral theorem"),
        ("sum(A^k, k, n, oo) == A^n*inv(1 - A)", "A: matrix, norm(A) < 1, n: integer, n >= 0", "Neumann series"),
    ],
)
def test_a_proof_names_its_rule(claim, given, rule):
    assert rule in proof_of(claim, given).lemmas


@pytest.mark.parametrize(("word", "is_proved"), [("A*B*A", True), ("A*B*A*B", False)])
def test_eigenvalues_are_paired_only_in_a_product_that_rotates_into_two_factors(word, is_proved):
    assert (
        proof_of(f"trace({word}) == trace({'*'.join(sorted(word.split('*')))})", "A, B: psd") is not None
    ) == is_proved


@pytest.mark.parametrize(("upper", "follows"), [("A < L", True), ("A <= L", False), ("B < L", False)])
def test_scalars_on_either_side_of_one_matrix_are_in_order(upper, follows):
    assert (proof_of("mu < L", "A, B: symmetric", "mu <= A", upper) is not None) == follows
