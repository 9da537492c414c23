import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from proofs_check import Audit, Model, Step, run_audit
from proofs_check.workers import Workers
from theory.language.parser import parse_problem


def on(simulate):
    return [Model("broken", simulate=simulate)]


def test_a_step_that_hangs_or_crashes_costs_only_itself(tmp_path):
    steps = [
        Step("hangs", "y <= 1", on=on(lambda *_: time.sleep(600))),
        Step("dies", "y <= 1", on=on(lambda *_: os._exit(9))),
        Step("raises", "y <= 1", on=on(lambda *_: 1 / 0)),
        Step("prints", "y <= 1", on=on(lambda *_: print("noise") or {"y": len(sys.stdin.read())})),
    ]
    result = run_audit(Audit("", steps), jobs=1, timeout=5, baseline=tmp_path / "b.json", update_baseline=True)
    assert [step.verdict for step in result.steps] == ["undecided", "undecided", "undecided", "tested"]
    assert [step.exit_code() for step in result.steps] == [3, 4, 4, 0]
    assert result.exit_code() == 4
    assert not list(tmp_path.iterdir())  # a fault is never recorded


def test_results_do_not_depend_on_the_number_of_workers():
    claims = ["x^3 <= x^2 + 7", "log(1 + x) <= x - x^2/3", "exp(x) >= 1 + x", "sqrt(x) <= x + 1/5"]
    audit = Audit("", [Step(str(index), claim) for index, claim in enumerate(claims)], given="x > 0")
    one, three = ([step.judgement for step in run_audit(audit, jobs=jobs, seed=7).steps] for jobs in (1, 3))
    assert one == three


def test_waiting_jobs_are_taken_in_order_of_priority():
    finished = []
    with Workers(jobs=1) as workers:
        # The first job holds the one worker, which has yet to start, while the others are queued.
        for priority in (9, 1, 3, 2):
            future = workers.submit("claims:examine", parse_problem("x^2 >= 0"), 0, priority=priority)
            future.add_done_callback(lambda _, priority=priority: finished.append(priority))
            if priority == 1:
                last = future
        last.result()
    assert finished == [9, 3, 2, 1]


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_leaves_no_worker_and_no_file(tmp_path, interruption):
    (tmp_path / "slow.py").write_text(
        "import os, pathlib, time\n"
        "from proofs_check import *\n"
        "def slow(*_):\n"
        "    pathlib.Path('pid.tmp').write_text(str(os.getpid()))\n"
        "    os.rename('pid.tmp', 'pid')\n"
        "    time.sleep(600)\n"
        "AUDIT = Audit('', [Step('s', 'y <= 1', on=[Model('slow', simulate=slow)])])\n"
    )
    program = [sys.executable, "-m", "proofs_check", "audit", "slow.py", "--update-baseline"]
    with subprocess.Popen(program, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as parent:
        while not (tmp_path / "pid").exists():
            assert parent.poll() is None
            time.sleep(0.05)
        parent.send_signal(interruption)
        # The worker shares this pipe, so it closes only when the worker has gone too.
        assert "Traceback" not in parent.communicate(timeout=60)[1]
    command_line = Path("/proc", (tmp_path / "pid").read_text(), "cmdline")
    assert not command_line.exists() or not command_line.read_bytes()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["pid", "slow.py"]
