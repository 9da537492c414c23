"""Induction on a step count."""

from dataclasses import replace

import pytest

from proofs_check import Audit, ForAll, Induction, InputError, Order, Repair, Step, Use
from proofs_check.reports import report_files, table_files

OPTIONS = {"given": ["0 < q < 1", "s > 0", "D >= 0"], "depends": {"D": ["t"]}}
START = Step("start", "D_at_0 <= s", assumed="the first iterate")
RECURSION = Step("recursion", "D_at_t_plus_1 <= q*D", given=["t: integer", "t >= 0"], assumed="one step")
LINEAR = Step("linear", "D <= q^t*s", follows_from=["recursion"], induction=Induction("t", "0", ["start"]))


def last(audit, *steps, recursion=RECURSION, **options):
    return audit(Audit("", [START, recursion, *steps], **OPTIONS | options)).steps[-1]


def test_a_recursion_and_its_start_give_the_bound_at_every_step(audit):
    end = Step("end", "D_at_T <= s", given=["T: integer", "T >= 0"], follows_from=[Use("linear", {"t": "T"})])
    result = last(audit, LINEAR, end)
    assert (result.verdict, result.fate, result.assumes) == ("proved", "stands", ("start", "recursion"))
    assert last(audit, LINEAR, replace(end, given="T >= 0")).verdict == "gap"


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"claim": "D <= q^(t + 1)*s"}, "does not follow in the base case, t = 0"),
        ({"induction": Induction("t", "0")}, "does not follow in the base case"),
        ({"claim": "D <= q^(2*t)*s"}, "does not follow in the step from t to t + 1"),
        ({"follows_from": ()}, "does not follow in the step"),
        ({"induction": Induction("t", "-1"), "given": "D_at_minus_1 == 0"}, "a condition of recursion is not met"),
        # In each of these the base case is empty, or a condition on the last iterate is taken for one on all.
        ({"claim": "D <= 0", "given": "t >= 3"}, "do not give those at t"),
        ({"claim": "D <= 0", "induction": Induction("t", "1/2")}, "must start at an integer"),
        ({"given": "D <= 1"}, "do not give those at t"),
        ({"given": "D: integer"}, "do not give those at t"),
    ],
)
def test_a_broken_induction_is_a_gap_that_names_the_part(audit, changes, reason):
    result = last(audit, replace(LINEAR, **changes))
    assert result.verdict == "gap" and reason in result.judgement.reason


def test_a_schedule_and_a_late_start(audit):
    one_step = replace(RECURSION, claim="D_at_t_plus_1 <= (1 - eta)*D + eta^2*s", given="0 < eta <= 1")
    given = ["k: integer", "k >= 2", "Q >= 4*s", "D_at_k <= Q/k"]
    step = replace(LINEAR, claim="D <= Q/t", given=given, let={"eta": "2/t"}, induction=Induction("t", "k"))
    assert last(audit, step, recursion=one_step).verdict == "proved"
    assert last(audit, replace(step, given=[*given[:2], "Q >= 2*s", given[3]]), recursion=one_step).verdict == "gap"


def test_a_finite_horizon_and_other_ways_to_count(audit):
    backwards = replace(RECURSION, claim="D <= q*D_at_t_minus_1", given="1 <= t <= T")
    step = replace(LINEAR, given="t <= T", follows_from=[Use("recursion", {"t": "t + 1"})])
    assert last(audit, step, recursion=backwards).verdict == "proved"
    ahead = replace(step, claim="D_at_t_plus_1 <= q^t*D_at_1", given=(), induction=Induction("t", "0"))
    assert last(audit, ahead).verdict == "proved"


def test_a_closed_statement_is_refuted_by_itself(audit):
    step = Step("power", "2^t >= t^2", induction=Induction("t", "1"), repair=Repair(induction=Induction("t", "4")))
    result = last(audit, step)
    assert (result.verdict, result.witness["t"], result.after_repairs) == ("refuted", 3, "proved")


def test_a_recursion_that_may_fail_must_hold_at_all_steps_at_once(audit):
    likely = replace(RECURSION, fails_with="q")
    with pytest.raises(InputError, match="show it `for_all` `t` first"):
        last(audit, LINEAR, recursion=likely)
    always = Step("always", RECURSION.claim, follows_from=["recursion"], for_all=ForAll("t", "0", "T - 1"))
    step = replace(LINEAR, given=["t <= T", "T >= 1"], follows_from=["always"], fails_with="T*q")
    assert last(audit, always, step, recursion=likely).verdict == "proved"
    assert last(audit, always, replace(step, fails_with="q"), recursion=likely).verdict == "gap"


def test_a_repair_may_derive_what_was_taken_as_a_rule(audit):
    repair = Repair(follows_from=LINEAR.follows_from, induction=LINEAR.induction)
    result = last(audit, Step("s", LINEAR.claim, rule="induction", repair=repair))
    assert (result.verdict, result.after_repairs) == ("assumed", "proved")


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"claim": "risk <= s"}, "does not vary with `t`"),
        ({"induction": Induction("t", "D")}, "cannot depend on `t`"),
        ({"induction": Induction("t", "")}, "needs `first`"),
        ({"induction": Induction("t", "0", ["begin"])}, "there is no step `begin`"),
        ({"order": Order("t")}, "has no `order`"),
        ({"let": {"t": "2"}}, "plain variable"),
    ],
)
def test_what_is_no_induction_is_refused(audit, changes, cause):
    with pytest.raises(InputError, match=cause):
        last(audit, replace(LINEAR, **changes))


def test_the_reports_say_how_a_step_is_argued(audit):
    steps = [
        replace(LINEAR, claim="D <= q^(2*t)*s", repair=LINEAR.claim),
        Step("always", "D <= 2*s", assumed="cited", fails_with="q", for_all=ForAll("t"), uses="linear"),
        Step("limit", rule="a limit", uses="linear", still_follows="Any ratio below 1 will do."),
    ]
    result = audit(Audit("", [START, RECURSION, *steps], **OPTIONS))
    assert (result["linear"].as_json()["induction"], result["always"].as_json()["for_all"]) == ("t", "t")
    assert "induction on t, from 0" in result.as_text()
    tables = table_files(result)
    assert "{D}_{t + 1} \\le" in tables["steps.tex"] and "for all $t$ at once" in tables["steps.tex"]
    report = report_files(result)["report.md"]
    assert "always. Check that it still follows" in report and "Any ratio below 1 will do." in report
