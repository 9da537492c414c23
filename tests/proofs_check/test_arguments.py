"""Arguments that look valid and are not, and valid ones that look as if they had a gap."""

from dataclasses import replace

import pytest

from proofs_check import Audit, Best, Case, InputError, Model, Order, Rate, Repair, Step, Use

LEMMA = Step("lemma", "x <= x^2", given="x >= 1")
CITED = Step("cited", "risk <= 1", given="x >= 1", assumed="cited")
TAIL = Step("tail", "dev <= lam", assumed="cited", fails_with="delta")


def last(audit, *steps, **options):
    return audit(Audit("", steps, **options)).steps[-1]


@pytest.mark.parametrize(
    "options", [{"depends": {"D": ["t"]}}, {"let": {"D": "1/t"}}, {"let": {"D": "2*E"}, "depends": {"E": ["t"]}}]
)
def test_a_name_that_varies_with_the_index_is_not_summed_as_a_constant(audit, options):
    with pytest.raises(InputError, match="`D` varies with `t`"):
        last(audit, Step("s", "sum(D, t, 1, 3) == 3*D"), given="t >= 1", **options)
    assert last(audit, Step("s", "sum(D, k, 1, 3) == 3*D"), given="t >= 1", **options).verdict.passes


def test_a_step_cannot_move_the_abbreviation_that_a_name_depends_on(audit):
    at_one = Step("at-one", "N <= 1", let={"lam": "1"}, assumed="cited")
    with pytest.raises(InputError, match="`N` depends on the audit's abbreviation `lam`"):
        last(audit, at_one, Step("s", "N <= 1", follows_from=["at-one"]), let={"lam": "1/n"}, depends={"N": ["lam"]})


@pytest.mark.parametrize(("given", "verdict"), [("", "gap"), ("dim: integer", "proved"), ("A: psd", "proved")])
def test_that_dim_is_whole_is_a_condition(audit, given, verdict):
    whole = Step("whole", "risk <= dim", given="dim: integer", assumed="cited")
    assert last(audit, whole, Step("s", "risk <= dim", given=given, follows_from=["whole"])).verdict == verdict


def test_a_case_at_infinity_covers_no_finite_value(audit):
    small, infinite = replace(CITED, given="b < 2"), replace(CITED, id="infinite", given="b == oo")
    step = Step("s", "risk <= 1", given="b > 1", cases=[Case("b < 2", ["cited"]), Case("b == oo", ["infinite"])])
    assert last(audit, small, infinite, step).verdict == "gap"


def test_a_case_in_which_a_formula_is_finite_does_not_cover_the_rest(audit):
    step = Step("s", "risk <= 1", cases=[Case("log(x) < oo", ["cited"])])
    assert last(audit, replace(CITED, given="x > 0"), step).verdict == "gap"


def test_a_case_of_all_large_values_holds_infinity(audit):
    cases = [Case("b <= 2", ["cited"]), Case("b > 2", ["cited"])]
    step = Step("s", "risk <= 1", cases=cases)
    assert last(audit, CITED, step, given=["1 < b <= oo", "x >= 1"]).verdict == "proved"


def test_a_case_cannot_define_the_name_that_decides_it(audit):
    with pytest.raises(InputError, match="`b` decides"):
        last(audit, Step("s", "b <= 2", given="b > 1", cases=[Case("b == 2", let={"b": "2"})]))


def test_a_case_without_premises_does_not_refute_a_claim_about_opaque_names(audit):
    result = last(audit, CITED, Step("s", "risk <= 1", cases=[Case("x >= 1", ["cited"]), Case("x < 1")]))
    assert (result.verdict, result.fate) == ("gap", "unproved")


def test_a_premise_helps_to_cover_a_step_once_its_condition_is_shown(audit):
    sign = Step("sign", "V >= 0", given="n > 0", assumed="a variance")
    step = Step("s", "V^3 >= 0", given="n >= 1", follows_from=["sign"], cases=[Case("V == 0"), Case("V > 0")])
    assert last(audit, sign, step).verdict == "proved"


def test_what_is_asked_of_a_chosen_object_does_not_help_cases_to_cover(audit):
    step = Step("s", "K <= x", given="K >= 1", choose={"K": "x"}, cases=[Case("x >= 1")])
    assert last(audit, step).verdict == "gap"


@pytest.mark.parametrize(("chosen", "verdict"), [("2", "gap"), ("2/n", "proved")])
def test_what_is_asked_of_a_chosen_object_is_not_up_to_a_constant(audit, chosen, verdict):
    step = Step("s", "lam/n <= 1/n", given=["n >= 1", "lam <= 1"], choose={"lam": chosen}, order=Order())
    assert last(audit, step).verdict == verdict


def test_what_was_shown_of_a_chosen_object_is_no_condition_for_later_steps(audit):
    large = Step("large", "V >= 2", assumed="hypothesis")
    exists = Step("exists", "K <= V", given="K >= 1", choose={"K": "V/2"}, follows_from=["large"])
    assert last(audit, large, exists, Step("s", "1 <= K <= V", follows_from=["exists"])).verdict == "proved"


def test_a_model_does_not_refute_that_an_object_exists(audit):
    step = Step("s", "risk <= K", choose={"K": "1"}, on=[Model("two", let={"risk": "2"})])
    assert last(audit, step).verdict == "gap"


def test_a_model_must_give_the_opaque_names_of_the_conditions(audit):
    model = Model("mine", let={"risk": "1/(n*lam)"})
    step = Step("s", "risk <= 1", given=["n >= N/lam", "lam > 0"], assumed="cited", on=[model])
    with pytest.raises(InputError, match="no value or range for `N`"):
        last(audit, step, depends={"N": ["lam"]})


def test_a_forgotten_premise_about_a_quantity_with_a_sign_is_a_gap(audit):
    forgotten = Step("forgotten", "risk <= x", assumed="cited")
    step = Step("s", "risk <= x^2", follows_from=["lemma"])
    assert last(audit, LEMMA, forgotten, step, given=["x >= 1", "risk >= 0"]).verdict == "gap"


def test_a_step_about_a_quantity_that_it_takes_from_uses_is_not_refuted(audit):
    result = last(audit, CITED, Step("s", "risk <= 2", given="x >= 1", uses=["cited"]))
    assert result.verdict == "gap"
    assert "follows_from" in result.judgement.reason


@pytest.mark.parametrize("order", [["defined", "tail"], ["tail", "defined"]])
def test_a_parameter_takes_no_random_value_from_a_premise(audit, order):
    defined = Step("defined", "lam == mu, mu == V", assumed="definition")
    with pytest.raises(InputError, match="random `V`"):
        last(audit, TAIL, defined, Step("s", "dev <= V", follows_from=order), random=["dev", "V"])


@pytest.mark.parametrize(("split", "total"), [(("U >= V", "U < V"), "2*delta"), (("n >= 9", "n < 9"), "delta")])
def test_cases_on_bounded_quantities_add_their_events_though_none_is_declared_random(audit, split, total):
    tails = [replace(TAIL, id=name, claim=f"{name} <= 1/n") for name in "UV"]
    step = Step("s", "min(U, V) <= 1/n", cases=[Case(split[0], ["U"]), Case(split[1], ["V"])])
    assert last(audit, *tails, step, given=["U, V >= 0", "n >= 1"]).as_json()["union_bound"] == total


@pytest.mark.parametrize(("fails_with", "verdict"), [("", "proved"), ("0", "gap")])
def test_a_sure_premise_helps_the_union_bound(audit, fails_with, verdict):
    level = Step("level", "delta == eta/2", given="eta > 0", assumed="definition", fails_with=fails_with)
    step = Step("s", "dev <= lam", follows_from=["level", "tail"], fails_with="eta")
    assert last(audit, TAIL, level, step, given="1/2 > eta > 1/100").verdict == verdict


@pytest.mark.parametrize(("stated", "verdict"), [("min(1, delta)", "proved"), ("min(1/2, delta)", "gap")])
def test_a_failure_probability_of_one_needs_no_union_bound(audit, stated, verdict):
    step = Step("s", "dev <= lam", follows_from=["tail"], fails_with=stated)
    assert last(audit, TAIL, step, given="delta > 0").verdict == verdict


@pytest.mark.parametrize(("stated", "verdict"), [("log(delta)", "gap"), ("delta", "proved")])
def test_nothing_fails_with_a_negative_probability(audit, stated, verdict):
    assert last(audit, Step("s", "x^2 >= 0", fails_with=stated), given="0 < delta < 1").verdict == verdict


def test_an_order_premise_passes_on_the_constants_of_its_conditions(audit):
    bounded = Step("bounded", "x/n <= 1/n", order=Order("n", ["K"]))
    step = Step("s", "x/n <= 1/n", follows_from=["bounded"], order=Order())
    with pytest.raises(InputError, match="depends on `K`"):
        last(audit, bounded, step, given=["0 < x <= K", "n >= 1"])


def test_an_abbreviation_is_not_lost_as_a_constant_of_an_order(audit):
    step = Step("s", "kappa/n <= 1/n", let={"kappa": "L/mu"}, order=Order("n", ["kappa"]))
    with pytest.raises(InputError, match="`kappa` stands for a formula"):
        last(audit, step, given="L, mu, n > 0")


def test_a_rate_takes_the_larger_end_of_a_descending_chain(audit):
    bound = Step("bound", "lam + 1/(n*lam) >= lam + 1/n >= risk", assumed="cited")
    rate = Step("rate", rate=Rate("lam", of="bound", expect="1/n"))
    assert last(audit, bound, rate, given="lam, n > 0").verdict == "gap"


@pytest.mark.parametrize(
    ("given", "subject_to", "verdict"),
    [
        ("lam >= n^(-1/4)", "lam <= 1", "gap"),
        ("n <= d", (), "gap"),
        ("n >= d", (), "proved"),
        ("n <= horizon", (), "proved"),
    ],
)
def test_a_rate_keeps_to_all_the_conditions_of_its_bound(audit, given, subject_to, verdict):
    bound = Step("bound", "risk <= lam + d/(n*lam)", given=given, assumed="cited")
    rate = Step("rate", rate=Rate("lam", of="bound", subject_to=subject_to, expect="n^(-1/2)"))
    assert last(audit, bound, rate, given="lam, n, d > 0").verdict == verdict


@pytest.mark.parametrize(("claim", "given"), [("risk <= lam + N/n", ""), ("risk <= lam + 1/n", "n >= N")])
def test_a_rate_does_not_take_a_function_of_the_tuned_name_for_a_constant(audit, claim, given):
    bound = Step("bound", claim, given=given, assumed="cited")
    rate = Step("rate", rate=Rate("lam", of="bound", expect="1/n"))
    with pytest.raises(InputError, match="`N` varies with `lam`"):
        last(audit, bound, rate, given="lam, n, N > 0", depends={"N": ["lam"]})


@pytest.mark.parametrize(
    ("repair", "remark"),
    [(Repair(assumed="hypothesis"), "the repairs also assume s"), ("risk <= 2", "its statement changes")],
)
def test_a_repaired_theorem_says_what_it_cost(audit, repair, remark):
    repair = replace(repair, follows_from=()) if isinstance(repair, Repair) else repair
    step = Step("s", "risk <= 1/2", given="x >= 1", follows_from=["cited"], repair=repair, theorem=True)
    assert f"stands after repairs to its own step; {remark}\n" in audit(Audit("", [CITED, step])).as_text()


@pytest.mark.parametrize(("repair", "outdated"), [("risk <= 2", ("s",)), (Repair(follows_from=["cited"]), ())])
def test_an_assumed_step_is_flagged_when_a_repair_changes_what_it_uses(audit, repair, outdated):
    steps = [CITED, Step("s", "risk <= 1", given="x >= 1", repair=repair), Step("r", rule="induction", uses=["s"])]
    assert last(audit, *steps).outdated_by == outdated
    assert last(audit, *steps[:-1], replace(steps[-1], still_follows="any bound will do")).outdated_by == ()


@pytest.mark.parametrize("argument", [{"follows_from": ["square"]}, {"uses": ["small"]}])
@pytest.mark.parametrize(("claim", "verdict"), [("(x + 1)^2 == x^2 + 1", "refuted"), ("x <= 20", "gap")])
def test_a_hypothesis_elsewhere_does_not_shield_false_algebra(audit, argument, claim, verdict):
    steps = [Step("small", "x <= 10", assumed="hypothesis"), Step("square", "x^2 >= 0"), Step("s", claim, **argument)]
    assert audit(Audit("", steps, given="x > 0"))["s"].verdict == verdict


def test_a_hypothesis_on_a_parameter_does_not_make_its_cases_random(audit):
    sides = {"low": "lam <= 1", "high": "lam > 1"}
    tails = [Step(key, "X <= lam", given=side, assumed="cited", fails_with="1/10") for key, side in sides.items()]
    step = Step("s", "X <= lam", fails_with="1/10", cases=[Case(side, [key]) for key, side in sides.items()])
    steps = [Step("small", "lam <= K", assumed="hypothesis"), *tails, step]
    assert audit(Audit("", steps, given="lam > 0"))["s"].verdict == "proved"


def test_the_constant_of_an_order_premise_may_be_small(audit):
    fast = Step("fast", "L <= -n", assumed="cited", order=Order())
    step = Step("s", "exp(L) <= exp(-n)", follows_from=["fast"], order=Order())
    assert not last(audit, fast, step, given="n >= 1").verdict.passes


def test_cases_that_are_not_argued_must_cover_their_step_too(audit):
    modelled = Step("modelled", "risk <= 1", cases=[Case("x >= 1", on=[Model("zero", let={"risk": "0"})])])
    assert last(audit, modelled).verdict == "gap"
    partly = Step("partly", "risk <= 1", assumed="cited", cases=[Case("x >= 1")])
    with pytest.raises(InputError, match="no single claim"):
        last(audit, partly, Step("s", "risk <= 1", follows_from=["partly"]))


def test_a_simulation_against_a_proved_inference_is_not_a_clean_run(audit):
    model = Model("large", given=["x >= 1"], simulate=lambda parameters, rng: {"risk": 5.0}, instances=1)
    result = audit(Audit("", [CITED, Step("s", "risk <= 2", given="x >= 1", follows_from=["cited"], on=[model])]))
    assert (result["s"].verdict, result.exit_code()) == ("proved", 3)


def test_a_premise_that_comes_too_late_is_named(audit):
    step = Step("s", "risk <= 1", follows_from=["cited", "large"])
    result = last(audit, CITED, Step("large", "x >= 1", assumed="hypothesis"), step)
    assert result.judgement.reason == "large is listed too late, so a condition of cited is not met: x >= 1"


def test_a_step_shows_the_values_that_it_takes_from_steps_beneath(audit):
    threshold = Step("threshold", "8/n <= 1", best=Best("n"))
    result = audit(Audit("", [threshold, Step("s", "n <= 10", uses=["threshold"])], given="n >= 1"))
    assert "s          proved; with n = 8" in result.as_text()
    assert result["s"].as_json()["with"] == {"n": "8"}


def test_equal_arguments_give_one_value(audit):
    step = Step("step", "D_at_t_plus_1 <= D/2", assumed="a contraction")
    back = Step("back", "D <= D_at_t_minus_1/2", follows_from=[Use("step", {"t": "t - 1"})])
    assert last(audit, step, back, depends={"D": ["t"]}).verdict == "proved"
    far = replace(back, follows_from=[Use("step", {"t": "t - 2"})])
    assert last(audit, step, far, depends={"D": ["t"]}).verdict == "gap"


def test_one_event_in_two_spellings_is_counted_once(audit):
    uses = [Use("tail", {"delta": text}) for text in ("eta/4", "(eta/2)/2", "0.25*eta")]
    step = Step("s", "dev <= lam", follows_from=uses, fails_with="eta/4")
    assert last(audit, TAIL, step, given="0 < eta < 1").verdict == "proved"
