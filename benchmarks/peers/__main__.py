"""python -m benchmarks.peers [PART ...]: who proves and refutes what. Exits 1 if proofs-check is ever wrong."""

import json
import multiprocessing
import signal
import sys
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import click

from benchmarks.peers.answers import Answer
from benchmarks.peers.sampling import ask_hypothesis
from benchmarks.peers.solvers import ask_cvc5, ask_z3
from benchmarks.peers.symbolic import ask_sympy
from benchmarks.tables import print_table
from proofs_check.workers import Workers
from tests.cases import load
from theory.language.parser import parse_problem
from theory.language.problem import Problem

FORK = multiprocessing.get_context("fork")  # so that no peer is charged for its imports
PEERS = {"Z3": ask_z3, "cvc5": ask_cvc5, "SymPy": ask_sympy, "Hypothesis": ask_hypothesis}
_SHARED = ("claims", "operators", "series", "traps", "errata")
FILES = (*_SHARED, "fresh_scalars", "fresh_operators", "fresh_series", "applied_operators_and_series")
RIGHT = {"true": "proved", "false": "refuted", "undefined": "undefined", "vacuous": "vacuous"}
SILENT = ("tested", "undecided", "unknown")

Cases = Sequence[Mapping]


def our_verdicts(cases: Cases, seconds: float) -> list[str]:
    with Workers(1, seconds) as workers:
        jobs = [workers.submit("claims:examine", parse_problem(each["claim"], each["given"]), 0) for each in cases]
        judgements = [job.result().judgement(job.result().result) for job in jobs]
    return ["crashed" if each.fault else each.verdict for each in judgements]


def peer_answer(ask: Callable[[Problem], Answer], seconds: float, case: Mapping) -> Answer:
    """The limit is on processor time, so a busy machine does not count against a peer."""
    if ask is ask_hypothesis and case["truth"] == "true":
        return Answer.UNKNOWN  # it cannot prove, and no counterexample to a true claim can be certified
    receiver, sender = FORK.Pipe(duplex=False)
    problem = parse_problem(case["claim"], case["given"])

    def answer() -> None:
        signal.setitimer(signal.ITIMER_PROF, seconds)  # the signal ends the process, even inside a solver
        sender.send(ask(problem))

    process = FORK.Process(target=answer)
    process.start()
    process.join()
    if process.exitcode not in (0, -signal.SIGPROF):
        print(f"{ask.__name__} crashed on {case['id']}", file=sys.stderr)
    return receiver.recv() if receiver.poll() else Answer.UNKNOWN


def wrong(cases: Cases, answers: Sequence[str]) -> list[str]:
    return [
        case["id"]
        for case, answer in zip(cases, answers, strict=True)
        if answer not in (RIGHT[case["truth"]], *SILENT) and (answer, case["truth"]) != (Answer.DENIED, "false")
    ]


def score(cases: Cases, *columns: Sequence[str]) -> list[str]:
    """True claims proved, false ones refuted, others found, and wrong answers, by any of the columns."""
    cells = []
    for truths in (("true",), ("false",), ("undefined", "vacuous")):
        right = [
            RIGHT[case["truth"]] in answers
            for case, *answers in zip(cases, *columns, strict=True)
            if case["truth"] in truths
        ]
        cells.append(f"{sum(right)} of {len(right)}" if right else "")
    mistaken = sorted({name for answers in columns for name in wrong(cases, answers)})
    return [*cells, f"{len(mistaken)}: {', '.join(mistaken)}" if mistaken else "0"]


def compare(cases: Cases, seconds: float) -> bool:
    ours = our_verdicts(cases, seconds)
    with ProcessPoolExecutor(mp_context=FORK) as pool:
        theirs = {name: [*pool.map(partial(peer_answer, ask, seconds), cases)] for name, ask in PEERS.items()}
    scores = {name: score(cases, answers) for name, answers in theirs.items()}
    scores |= {"all four together": score(cases, *theirs.values()), "proofs-check": score(cases, ours)}
    print_table(
        ("tool", "true claims proved", "false claims refuted", "wrong"),
        ((name, proved, refuted, mistaken) for name, (proved, refuted, _, mistaken) in scores.items()),
    )
    return not wrong(cases, ours)


def score_alone(groups: Mapping[str, Cases], seconds: float) -> bool:
    verdicts = {name: our_verdicts(cases, seconds) for name, cases in groups.items()}
    print_table(
        ("cases", "true claims proved", "false claims refuted", "undefined or vacuous, and found so", "wrong"),
        ((name, *score(cases, verdicts[name])) for name, cases in groups.items()),
    )
    return not any(wrong(cases, verdicts[name]) for name, cases in groups.items())


def held_out() -> dict[str, Cases]:
    """The held-out claims, grouped as the files of their families are."""
    lines = Path(__file__).parents[1].joinpath("held_out.jsonl").read_text("utf-8").splitlines()
    cases = [json.loads(line) for line in lines]
    families = {name: {case["family"] for case in load(name)} for name in FILES[:3]}
    return {f"held-out {name}": [case for case in cases if case["family"] in families[name]] for name in families}


PARTS = {
    "peers": lambda seconds: compare(load("claims"), seconds),
    "files": lambda seconds: score_alone({f"{name}.jsonl": load(name) for name in FILES[1:]}, seconds),
    "held-out": lambda seconds: score_alone(held_out(), seconds),
}


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice([*PARTS]))
@click.option("--seconds", default=10.0, show_default=True, help="The limit for one claim, for every tool.")
def main(parts: tuple[str, ...], seconds: float) -> None:
    never_wrong = [PARTS[part](seconds) for part in parts or PARTS]
    sys.exit(not all(never_wrong))


if __name__ == "__main__":
    main()
