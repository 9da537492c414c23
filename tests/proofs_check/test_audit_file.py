from dataclasses import fields

import pytest
import tomli_w
from hypothesis import given, settings
from hypothesis import strategies as st

from proofs_check import Audit, Best, InputError, Rate, Step, Use
from proofs_check.audit_file import read_audit_file
from proofs_check.planning.validation import validated

CLEAN = """
given = ["lambda > 0"]
[let]
t = "lambda^2"
[[step]]
id = "s"
claim = "2*t - lambda^(-1) <= t*2"
"""


def test_a_file_as_windows_and_a_pdf_leave_it_reads_like_a_clean_one(audit):
    pasted = '\ufeffgiven = "λ > 0"\r\n[let]\r\nt = "λ²"\r\n[[step]]\r\nid = "s"\r\nclaim = "2×t − λ⁻¹ ≤ t·2"\r\n'
    assert audit(pasted)["s"].printed.plan.statement == audit(CLEAN)["s"].printed.plan.statement


def test_a_formula_may_run_over_lines(audit):
    assert audit('[[step]]\nid = "s"\nclaim = """0 <=\nu^2"""')["s"].verdict == "proved"


def test_all_mistakes_come_in_one_run(audit):
    with pytest.raises(InputError) as refusal:
        audit(
            """
            tilte = "x"
            given = ["sigma > 0"]
            symbols = { sigma = '\\input{x}' }
            step = [
              { id = "a", claim = "x <= ", folows_from = ["b"] },
              { id = "b", claim = "x <= 1", follows_from = ["lemma_1"] },
              { id = "lemma-1", claim = "sigam^2 >= 0" },
              { id = "c", claim = "x <= 2", follows_from = ["d"] },
              { id = "d", claim = "x <= 3", uses = ["c"], fails_with = 0.05 },
              { claim = "x <= 4" },
            ]
            """
        )
    text = str(refusal.value)
    for expected in (
        "unknown key `tilte`; did you mean `title`?",
        "symbols: ",
        "step `a`: unknown key `folows_from`; did you mean `follows_from`?",
        "step `a`: claim: the text ends",
        "step `b`: there is no step `lemma_1`; did you mean `lemma-1`?",
        "`sigam` appears nowhere else; did you mean `sigma`?",
        "cycle",
        "step `d`: fails_with: expected text in quotes",
        "step number 6: it needs `id`",
    ):
        assert expected in text
    assert all(line.startswith(("mine.audit.toml: ", "    ")) for line in text.splitlines())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no steps"),
        (CLEAN.replace('"lambda > 0"', '"f(lambda + 1) > 0"'), "two readings"),
        ('depends = { N = "lambda" }' + CLEAN.replace("t*2", "N + N(lambda + 1)"), "two readings"),
        (CLEAN.replace("[[step]]", 'random = "V"\n[[step]]'), "`random` stands in the table `let`; move it above"),
        (CLEAN + '[step.let]\nu = "1"\nfails_with = "eta"', "step `s`: `fails_with` stands in the table `let`"),
        ('random = "lamda"' + CLEAN, "random: `lamda` appears nowhere else; did you mean `lambda`"),
        ('depends = { N = "lamda" }' + CLEAN, "depends: `lamda` appears nowhere else; did you mean `lambda`"),
        (CLEAN + 'given = "n > 1"\norder = { constants = "lamda" }', "order: `lamda` appears nowhere else"),
        ("version = 2" + CLEAN, "format version 1, not 2"),
        ("title = “x”", "line 1.*the left double quotation mark there"),
        ('\ntitle =\xa0"x"', "line 2.*the no-break space there"),
        (CLEAN.replace("t*2", r"t*\theta"), r"the start of `\\theta` for an escape"),
        (CLEAN.replace("t*2", r"t*\nu"), r"the start of `\\nu` for an escape"),
        (CLEAN.replace('"lambda^2"', '"t + 1"'), "defined by each other"),
        (CLEAN + CLEAN[CLEAN.index("[[step]]") :], "id of its own"),
        (CLEAN + 'on = [{ name = "m", simulate = "os.system" }]', "unknown key `simulate`"),
        (CLEAN.replace("[let]", "[let]\n" + "".join(f'a{k} = "a{k + 1}*a{k + 1}"\n' for k in range(60))), "operations"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(audit, text, cause):
    with pytest.raises(InputError, match=cause):
        audit(text)


def test_prose_and_likely_names_are_not_taken_for_mistakes(audit):
    text = r"""
title = "A bound on \theta"
symbols = { sample_size = 'n' }
let = { credit = "sample_size^2" }
step = [{ id = "s", claim = "credit >= 0", note = "Any square,\ne.g. this one." }]
"""
    assert audit(text)["s"].verdict == "proved"


def _chain(cited, claim, given="lam > 0", fails_with=""):
    steps = [Step("cited", cited, assumed="cited"), Step("s", claim, follows_from=["cited"], fails_with=fails_with)]
    return Audit("", steps, given=given)


@pytest.mark.parametrize(
    ("source", "typo", "meant"),
    [
        (_chain("V <= lam", "v <= 2*lam"), "v", "V"),
        (_chain("risk <= lam", "rsik <= 2*lam"), "rsik", "risk"),
        (_chain("risk <= lam", "risk <= 2*lamda"), "lamda", "lam"),
        (_chain("risk <= lam", "risk <= 2*λ"), "lambda", "lam"),
        (_chain("risk <= lambda", "risk <= 2*lambda", given="lamda > 0"), "lamda", "lambda"),
        (_chain("risk <= C_eta", "risk <= C_eat"), "C_eat", "C_eta"),
        (_chain("risk <= eta", "risk <= eta", fails_with="eat"), "eat", "eta"),
    ],
)
def test_a_plain_typo_is_named(source, typo, meant):
    with pytest.raises(InputError, match=f"`{typo}` appears nowhere else; did you mean `{meant}`"):
        validated(source, "mine")


@pytest.mark.parametrize(
    ("one", "other"),
    [("eta", "beta"), ("delta", "Delta"), ("lhs", "rhs"), ("xbar", "ybar"), ("eta", "C_eta"), ("sigma", "sigmahat"),
     ("a", "A"), ("x_max", "y_max"), ("S_12", "S_21")],
)  # fmt: skip
def test_near_names_that_authors_use_side_by_side_are_no_typo(one, other):
    steps = [Step("s", f"{one}*{other}^2 >= 0", given=f"{one} > 0")]
    assert validated(Audit("", steps), "mine")[0].plans["s"].statement.names == {one, other}


def test_a_letter_of_one_step_is_no_typo_for_a_capital_of_the_audit():
    steps = [Step("a", "R > 0"), Step("b", "r^2 + T^2 >= 0")]
    assert len(validated(Audit("", steps, given="R > 0", let={"t": "2*R"}), "mine")[0].plans) == 2


_KEYS = sorted({part.name for kind in (Step, Use, Best, Rate) for part in fields(kind)} | {"x"})
_VALUES = st.recursive(
    st.sampled_from(["a", "b", "x", "x <= 1", "x: psd", "x == oo", "x <= oo", "", "1/x", 1, 0.5, True]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(_KEYS), inner, max_size=3),
    max_leaves=5,
)
_STEPS = st.dictionaries(st.sampled_from(_KEYS), _VALUES, max_size=2)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(_STEPS, _STEPS)
def test_any_file_is_read_or_refused(tmp_path_factory, first, second):
    path = tmp_path_factory.getbasetemp() / "fuzz.toml"
    path.write_text(
        tomli_w.dumps({"step": [{"id": "a", "claim": "x <= 1"} | first, {"id": "b", "claim": "x <= 2"} | second]})
    )
    try:
        planners = validated(read_audit_file(path), path.name)
    except InputError as refusal:
        assert str(refusal).startswith("fuzz.toml: ")
    else:
        assert len(planners[0].plans) == 2
