"""The union bound over an index."""

from dataclasses import replace

import pytest

from proofs_check import Audit, Case, ForAll, InputError, Step, Use

OPTIONS = {
    "given": ["n: integer", "n >= 2", "0 < delta < 1"],
    "depends": {"dev": ["s"]},
    "random": ["dev", "pulls", "other"],
}
TAIL = Step("tail", "dev <= log(1/delta)/s", given="s >= 1", assumed="Hoeffding", fails_with="delta")
UNIFORM = Step("uniform", TAIL.claim, follows_from=["tail"], for_all=ForAll("s", "1", "n"))
STOPPED = Step(
    "stopped",
    "dev_at_pulls <= log(1/delta)/pulls",
    given=["pulls: integer", "1 <= pulls <= n"],
    follows_from=[Use("uniform", {"s": "pulls"})],
)


def last(audit, *steps, **options):
    return audit(Audit("", [TAIL, *steps], **OPTIONS | options)).steps[-1]


@pytest.mark.parametrize(
    ("first", "stated", "verdict"),
    [("1", "n*delta", "proved"), ("1", "(n - 1)*delta", "gap"), ("2", "(n - 1)*delta", "proved"), ("0", "1", "gap")],
)
def test_the_events_of_all_indices_add_up(audit, first, stated, verdict):
    assert last(audit, replace(UNIFORM, for_all=ForAll("s", first, "n"), fails_with=stated)).verdict == verdict


@pytest.mark.parametrize(("share", "passes"), [("delta/(2*s^2)", True), ("delta/s^2", False), ("delta/(2*s)", False)])
def test_infinitely_many_events_add_up_as_a_series(audit, share, passes):
    step = Step(
        "anytime",
        f"dev <= log(1/({share}))/s",
        given="delta < 1/2",
        follows_from=[Use("tail", {"delta": share})],
        for_all=ForAll("s", "1", "oo"),
        fails_with="delta",
    )
    assert last(audit, step).verdict.passes == passes


def test_the_index_may_then_be_random_within_its_range(audit):
    result = last(audit, UNIFORM, STOPPED)
    assert (result.verdict, result.as_json()["fails_with"]) == ("proved", "n*delta")
    assert last(audit, UNIFORM, replace(STOPPED, given=["pulls: integer", "pulls >= 1"])).verdict == "gap"
    with pytest.raises(InputError, match="random `pulls`"):
        last(audit, replace(UNIFORM, for_all=None), STOPPED)


def test_every_use_shares_the_one_event(audit):
    uses = [*STOPPED.follows_from, Use("uniform", {"s": "other"}), Use("uniform", {"s": "1"})]
    step = replace(STOPPED, given=[*STOPPED.given, "other: integer", "1 <= other <= n"], follows_from=uses)
    assert last(audit, UNIFORM, step).as_json()["fails_with"] == "n*delta"


def test_two_families_of_events_are_not_taken_for_one(audit):
    step = replace(UNIFORM, follows_from=["tail", Use("tail", {"s": "2*s"})])
    assert last(audit, step).as_json()["fails_with"] == "2*(n*delta)"


def test_an_event_that_does_not_vary_counts_once(audit):
    once = Step("once", "other <= 1", assumed="cited", fails_with="1/10")
    step = replace(UNIFORM, follows_from=["tail", "once"])
    assert last(audit, once, step).as_json()["fails_with"] == "n*delta + 1/10"


def test_the_events_of_all_cases_count(audit):
    cases = [Case("s <= 1", ["tail"]), Case("s > 1", ["second"])]
    step = replace(UNIFORM, follows_from=(), cases=cases)
    assert last(audit, replace(TAIL, id="second"), step).as_json()["fails_with"] == "2*(n*delta)"


def test_uniformity_is_lost_with_a_premise_that_lacks_it(audit):
    both = replace(UNIFORM, id="both", for_all=None, given=["s: integer", "1 <= s <= n"], follows_from=["uniform"])
    stopped = replace(STOPPED, follows_from=[Use("both", {"s": "pulls"})])
    assert last(audit, UNIFORM, both, stopped).verdict == "proved"
    for premises in (["uniform", "tail"], [Use("uniform", {"n": "s"})]):
        with pytest.raises(InputError, match="random `pulls`"):
            last(audit, UNIFORM, replace(both, follows_from=premises), stopped)


def test_a_cited_result_may_be_uniform_in_a_real_parameter(audit):
    cited = replace(TAIL, id="uniform", for_all=ForAll("s"))
    assert last(audit, cited, replace(STOPPED, given="pulls >= 1")).as_json()["fails_with"] == "delta"


def test_a_negative_term_cannot_lower_the_sum(audit):
    tail = replace(TAIL, id="late", given="s >= 3", fails_with="(s - 3)*delta")
    step = replace(UNIFORM, given="s >= 3", follows_from=["late"])
    assert "no probability" in last(audit, tail, step).judgement.reason


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"for_all": ForAll("j", "1", "n"), "given": "s >= 1"}, "no probabilistic premise varies with `j`"),
        ({"for_all": ForAll("s")}, "both `first` and `last`"),
        ({"for_all": ForAll("s", "1", "pulls")}, "cannot depend on `pulls`"),
        ({"for_all": ForAll("s", "-oo", "n")}, "`oo` may only be"),
        ({"fails_with": "s*delta"}, "cannot depend on `s`"),
        ({"let": {"s": "2"}}, "plain variable"),
    ],
)
def test_what_cannot_be_added_up_is_refused(audit, changes, cause):
    with pytest.raises(InputError, match=cause):
        last(audit, replace(UNIFORM, **changes))


CITED = Step("cited", "dev <= 1", assumed="cited", fails_with="delta", for_all=ForAll("s"))
TWO_ARGUMENTS = {"depends": {"dev": ["s", "lam"], "each": ["s"]}}


@pytest.mark.parametrize(
    ("changes", "total"),
    [
        ({"follows_from": [Use("cited", {"lam": "s"})]}, "n*delta"),
        ({"follows_from": ["cited"], "let": {"lam": "1/s"}}, "n*delta"),
        ({"follows_from": [Use("cited", {"lam": "each"})]}, "n*delta"),
        ({"follows_from": [Use("cited", {"lam": "2*lam"})]}, "delta"),
        ({"follows_from": [Use("hiding", {"other": "each"})]}, "n*delta"),
        ({"follows_from": ["cited", "once"]}, "delta + 1/10"),
    ],
)
def test_uniformity_is_lost_only_where_something_fixed_comes_to_vary(audit, changes, total):
    hiding = Step("hiding", "other <= 1", follows_from=["cited"])
    once = Step("once", "other <= 1", assumed="cited", fails_with="1/10")
    result = last(audit, CITED, hiding, once, replace(UNIFORM, claim="s >= 1", **changes), **TWO_ARGUMENTS)
    assert result.as_json()["fails_with"] == total


def test_a_parameter_defined_through_the_index_tells_events_apart(audit):
    uses = [Step(f"at-{s}", "dev <= 1", let={"s": s, "lam": "1/s"}, follows_from=["cited"]) for s in "12"]
    both = Step("both", "n >= 1", follows_from=["at-1", "at-2"])
    assert last(audit, CITED, *uses, both, **TWO_ARGUMENTS).as_json()["fails_with"] == "2*delta"


def test_an_argument_that_a_premise_does_not_spell_out_may_not_be_random(audit):
    step = Step("tuned", "dev <= 1", let={"lam": "other"}, follows_from=["cited"])
    with pytest.raises(InputError, match="each fixed `lam`"):
        last(audit, CITED, step, **TWO_ARGUMENTS)
