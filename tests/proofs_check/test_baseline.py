from concurrent.futures import Future
from pathlib import Path

import pytest

from proofs_check import InputError
from proofs_check.auditing import audit_all
from proofs_check.files import write_all
from proofs_check.workers import Finished

AUDIT = """
given = ["x >= 1"]
step = [
  { id = "known", claim = "x^2 <= x" },
  { id = "variance", claim = "x <= x^2" },
  { id = "cited", claim = "V <= 8*x", assumed = "cited", given = "x <= 9" },
  { id = "theorem", claim = "V <= C*x^2", given = "x<=9", follows_from = ["variance", "cited"], best = { name = "C" } },
]
"""
EXTRA = "},\n]"


@pytest.mark.parametrize(
    ("old", "new", "code", "words"),
    [
        ("", "", 0, "no change"),
        ("x <= x^2", "x≤x²", 0, "no change"),
        ("x <= x^2", "x <= x^2/2", 1, "variance: proved -> refuted; its claim x <= x^2 -> x <= x^2/2"),
        ("x <= x^2", "x <= x^2/2", 1, "theorem now rests on it"),
        ("8*x", "16*x", 1, "its constant 8 -> 16"),
        ('{ id = "known", claim = "x^2 <= x" },', "", 1, "known: deleted"),
        ('"x <= x^2"', '"x <= x^2", given = "x < 50"', 1, "it now needs x < 50"),
        ('"x <= x^2"', '"x <= x^2", assumed = "obvious"', 1, "proved -> assumed"),
        ('"cited", given = "x <= 9"', '"cited"', 1, "it no longer needs x <= 9"),
        (EXTRA, '}, { id = "more", claim = "x > 0" }]', 0, "more: new, proved"),
        (EXTRA, '}, { id = "more", claim = "x > 1" }]', 1, "more: new, refuted"),
        (EXTRA, '}, { id = "more", claim = "x > 1", assumed = "cited" }]', 1, "more: new, assumed"),
        ("best =", 'uses = "known", best =', 1, "its support sound -> broken"),
        ('"x <= x^2"', '"x <= x^2", uses = "cited"', 1, "variance: it now assumes cited"),
    ],
)
def test_a_later_run_says_what_changed(audit, old, new, code, words):
    assert audit(AUDIT, update=True).exit_code() == 0
    result = audit(AUDIT.replace(old, new))
    assert result.exit_code() == code
    assert words in result.as_text()


def test_a_theorem_that_no_longer_stands_by_itself_is_weaker(audit):
    text = AUDIT.replace(EXTRA, '}, { id = "direct", claim = "x^3 >= 1", follows_from = "known", theorem = true }]')
    assert audit(text, update=True)["direct"].fate == "stands"
    result = audit('random = "x"' + text)
    assert ("direct", "its fate stands -> unproved", 1) in [(c.step, c.text, c.exit_code) for c in result.changes]


@pytest.mark.parametrize(("old", "new"), [('"bounded"', '"constant"'), ('"cited" }', '"cited", for_all.name = "x" }')])
def test_to_assume_more_is_a_change(audit, old, new):
    text = 'step = [{ id = "a", assumed = "bounded" }, { id = "b", claim = "V <= x", assumed = "cited" }]'
    audit(text, update=True)
    assert audit(text.replace(old, new)).exit_code() == 1


def test_a_partial_run_sees_a_change_beneath_the_step(audit):
    audit(AUDIT, update=True)
    result = audit(AUDIT.replace("x <= x^2", "x <= x^2 < 9^9^9^9*sin(9^9^9^9)"), only=["theorem"])
    assert result.exit_code() == 1
    assert "variance: proved -> undecided" in result.as_text()


def test_coming_to_rest_on_an_undecided_step_is_a_change_for_the_worse(audit):
    text = 'step = [{ id = "open", claim = "x < 0", draft = true }, { id = "s", claim = "x^2 >= 0" }]'
    audit(text, update=True)
    result = audit(text.replace('id = "s"', 'id = "s", uses = "open"'))
    assert (result.exit_code(), result.changes[0].text) == (1, "it now rests on open; its support sound -> open")


@pytest.mark.parametrize(("recorded", "code"), [("undefined", 0), ("gap", 1)])
def test_a_false_claim_that_is_also_undefined_may_get_either_verdict(audit, tmp_path, recorded, code):
    audit(AUDIT, update=True)
    path = tmp_path / "mine.audit.baseline.json"
    path.write_text(path.read_text().replace("refuted", recorded))
    assert audit(AUDIT).exit_code() == code


def test_an_expected_rate_is_a_claim(audit):
    text = 'step = [{ id = "r", rate = { bound = "h + 1/(n*h)", tune = "h", expect = "n^(-1/2)" } }]'
    audit(text, update=True)
    assert audit(text.replace("1/2", "1/3")).exit_code() == 1


def test_a_partial_update_keeps_the_other_records(audit):
    audit(AUDIT, update=True)
    edited = AUDIT.replace("x^2 <= x", "x^3 <= x")
    audit(edited, only=["known"], update=True)
    assert audit(edited).changes == ()


@pytest.mark.parametrize(
    "content", ["<<<<<<< HEAD", "[]", '{"version": 2, "steps": {}}', '{"version": 1, "steps": {"a": 1}}']
)
def test_a_damaged_baseline_is_refused_and_kept(audit, tmp_path, content):
    path = tmp_path / "mine.audit.baseline.json"
    path.write_text(content)
    with pytest.raises(InputError, match=r"mine\.audit\.baseline\.json"):
        audit(AUDIT, update=True)
    assert path.read_text() == content


def test_a_full_disk_leaves_earlier_files_whole(tmp_path, monkeypatch):
    write_all({tmp_path / "a": "old", tmp_path / "b": "old"})
    write = Path.write_bytes

    def until_full(path, content):
        write(path, content[:1])
        if ".b." in path.name:
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", until_full)
    with pytest.raises(InputError, match="No space left"):
        write_all({tmp_path / "a": "new", tmp_path / "b": "new"})
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a": "old", "b": "old"}


class Ending:
    """Real workers, except that every derivation ends as told."""

    def __init__(self, workers, **ending):
        self.workers, self.ending = workers, ending

    def submit(self, function, *arguments, priority):
        if not function.startswith("derivations"):
            return self.workers.submit(function, *arguments)
        future = Future()
        future.set_result(Finished(None, 0.0, **self.ending))
        return future


@pytest.mark.parametrize("only", [[], ["above"]])
@pytest.mark.parametrize(("ending", "code"), [({"exhausted": "time ran out"}, 3), ({"fault": "a crash"}, 4)])
def test_a_step_that_waits_on_a_lost_derivation_is_no_regression(audit, workers, tmp_path, only, ending, code):
    above = '}, { id = "above", claim = "C > 0", given = "x <= C", uses = "theorem" }]'
    audit(AUDIT.replace(EXTRA, above), update=True)
    (result,) = audit_all([tmp_path / "mine.audit.toml"], only, None, True, Ending(workers, **ending), 0, None)
    assert (result["above"].verdict, result.exit_code(), result.recorded_in) == ("undecided", code, "")
