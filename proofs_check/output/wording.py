"""What a result means, in plain words. Every report takes its sentences from here, and escapes them as it needs."""

from collections import Counter
from collections.abc import Iterator, Sequence

from proofs_check.results import Checked, Fate, StepResult, Support
from proofs_check.verdicts import Judgement, Verdict
from theory.language.problem import point_as_text

Row = tuple[str, str]  # a label and its text


def standing(result: StepResult) -> str:
    """The verdict, which is never plain `proved` or `tested` over a failed step."""
    if not (result.verdict.passes and result.failed_beneath):
        return "assumed (logic)" if result.step.rule and result.verdict is Verdict.ASSUMED else result.verdict
    return f"follows from a failed step{' (repaired)' if result.support is Support.REPAIRED else ''}"


def evidence(judgement: Judgement, *, details: bool = True) -> Iterator[Row]:
    certificate = judgement.certificate
    if judgement.reason:
        yield "because" if judgement.verdict is not Verdict.ASSUMED else "as", judgement.reason
    if judgement.conflict:
        yield "conflict", ", ".join(map(str, judgement.conflict))
    if judgement.method:
        yield "method", judgement.method + (f", with {', '.join(judgement.lemmas)}" if judgement.lemmas else "")
    if details:
        yield from (("", line) for line in judgement.lines)
    if judgement.witness is not None:
        yield "witness", point_as_text(judgement.witness) or "(it has no variables)"
    elif certificate and judgement.verdict.passes:
        yield (
            "searched",
            f"{judgement.instances:,} admissible instance{'s' * (judgement.instances != 1)}, seed {judgement.seed}",
        )
    if certificate and judgement.witness is None and certificate.point:
        yield "tightest" if certificate.link else "admissible", point_as_text(certificate.point)
    if not certificate:
        return
    if certificate.culprit:
        yield "no value", ": ".join(filter(None, [str(certificate.culprit), certificate.detail]))
        return
    if certificate.link and judgement.witness is not None:
        yield "fails", str(certificate.link)
    rows = {"left": certificate.left, "right": certificate.right, "": certificate.detail}
    yield from ((label, text) for label, text in rows.items() if text and certificate.link)
    if certificate.ratio is not None and judgement.witness is None:
        yield "ratio", f"{certificate.ratio:.4g} (1 is tight)"


def derivations(checked: Checked) -> Iterator[Row]:
    step, plan = checked.plan.step, checked.plan
    if plan.taken:
        yield "with", ", ".join(f"{name} = {value}" for name, value in plan.taken.items())
    if plan.failure and not step.fails_with:
        yield "fails with", f"{plan.failure}, by the union bound"
    if checked.best and step.best:
        printed = f"; printed as {step.best.printed}" if step.best.printed else ""
        value = str(checked.best.value or "not found")
        value += f", just past the limit {checked.best.limit}" if checked.best.is_excluded else ""
        yield (
            "derived",
            f"{step.best.name} = {value}{'' if checked.best.sharp else ' (not shown to be the best)'}{printed}",
        )
    if checked.rate:
        yield from (("", line) for line in checked.rate.as_text().splitlines() if line)


def fate_in_words(result: StepResult) -> str:
    words, failed = fate_and_failures(result)
    named = ["its own step" if each == result.id else each for each in failed]
    if result.fate is Fate.UNPROVED and failed == [result.id]:
        return "unproved: its own step fails"
    remarks = [f"{words} {listing(named)}".rstrip()]
    if result.fate is Fate.REPAIRED and not result.printed.plan.says_the_same(result.repaired.plan):
        remarks.append("its statement changes")
    if result.support is Support.REPAIRED and result.fate is not Fate.STANDS and result.newly_assumes:
        remarks.append(f"the repairs also assume {listing(result.newly_assumes)}")
    return "; ".join(remarks)


def fate_and_failures(result: StepResult) -> tuple[str, Sequence[str]]:
    """A theorem's fate in words, and the ids of the failed steps that end the sentence."""
    failed = [*result.failed_beneath, *([result.id] if result.verdict.is_finding else [])]
    if result.fate is Fate.FALSE:
        mended = result.step.repair is not None and result.support is Support.REPAIRED
        return "false as printed; its repaired form holds" if mended else "false as printed", ()
    if result.fate is Fate.REPAIRED:
        return "stands after repairs to", failed
    if result.fate is Fate.UNPROVED:
        return "unproved: it rests on" if failed else "unproved: a step beneath it is undecided", failed
    if failed:
        return "stands: it is proved directly, though its printed proof fails at", failed
    return f"stands; the weakest verdict beneath it is {result.weakest}", ()


def impracticality(result: StepResult) -> str:
    return f"it holds, but applies only from about {result.needs_samples:.1e} samples" if result.needs_samples else ""


def outdating(result: StepResult) -> str:
    return f"check that it still follows, as repairs change {listing(result.outdated_by)}" if result.outdated_by else ""


def caution(result: StepResult) -> str:
    return "; ".join(filter(None, [impracticality(result), outdating(result)]))


def tally(steps: Sequence[StepResult]) -> dict[str, int]:
    """Steps by verdict, strongest first, with rules of logic and steps over a failed one counted apart."""
    ordered = sorted(steps, key=lambda step: (step.verdict.weakness, standing(step) != step.verdict))
    return Counter(standing(step).removesuffix(" (repaired)") for step in ordered)


def listing(ids: Sequence[str], most: int = 6) -> str:
    return ", ".join(ids[:most]) + (f" and {len(ids) - most} more" if len(ids) > most else "")
