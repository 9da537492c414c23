"""Worker processes that can be killed at a time limit.

A worker is a fresh interpreter: nothing is forked, and the caller's main module is not run again, so a notebook or a
script without a main guard can use one. A job is a generator function, and the last result that it yields stands, so a
job that is killed still gives what it had.
"""

from __future__ import annotations

import os
import pickle
import signal
import subprocess
import sys
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from queue import LifoQueue, PriorityQueue
from threading import Event, Timer
from typing import Any

import cloudpickle

from proofs_check import DEFAULT_TIMEOUT, verdicts
from proofs_check.interpreter import command
from theory.errors import InputError

# One thread each, so that workers do not fight; one hash seed, so that no result depends on the process.
_ENVIRONMENT = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1")
_ENVIRONMENT["PYTHONHASHSEED"] = "0"
# By default glibc hands every large block back to the system, and each Z3 context or batch pays for its pages anew.
_ENVIRONMENT |= {"MALLOC_TRIM_THRESHOLD_": str(128 << 20), "MALLOC_MMAP_THRESHOLD_": str(32 << 20)}


@dataclass(frozen=True)
class Finished:
    result: Any  # the last one yielded, or None
    seconds: float
    exhausted: str = ""  # the limit that it ran into
    fault: str = ""
    refusal: InputError | None = None

    def judgement(self, so_far: verdicts.Judgement | None) -> verdicts.Judgement:
        """What the job's ending makes of its last judgement."""
        if self.refusal:
            raise self.refusal
        if self.fault:
            return verdicts.our_fault(self.fault)
        if self.exhausted:
            return verdicts.cut_short(so_far, self.exhausted)
        assert so_far
        return so_far


class _Worker:
    def __init__(self) -> None:
        self.process: subprocess.Popen[bytes] | None = None
        self.ready = self.dismissed = False

    def start(self) -> subprocess.Popen[bytes]:
        if self.process is None or self.process.poll() is not None:
            self.stop()
            self.ready = False
            self.process = subprocess.Popen(
                command("proofs_check.judging.serving", "serve"),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=os.environ | _ENVIRONMENT,
                start_new_session=True,  # Ctrl-C reaches only the parent, which stops its workers
            )
        if self.dismissed:  # it was started just as the run was being interrupted
            self.process.kill()
        return self.process

    def run(self, job: bytes, timeout: float) -> Finished:
        process = self.start()
        assert process.stdin and process.stdout
        expired, result, started = Event(), None, time.perf_counter()

        def expire() -> None:
            expired.set()
            process.kill()

        timer = Timer(timeout, expire)
        try:
            if not self.ready:
                self.ready = pickle.load(process.stdout)  # start-up is not charged to the job
            started = time.perf_counter()
            timer.start()
            pickle.dump((job, timeout, sys.path), process.stdin)
            process.stdin.flush()
            while (message := pickle.load(process.stdout))[0] == "result":
                result = message[1]
            ending = message[1]
        except (EOFError, OSError, pickle.UnpicklingError):
            process.kill()
            code = process.wait()
            ending = {"fault": f"the worker stopped with code {code}"}
            if expired.is_set():
                ending = {"exhausted": f"the time limit of {timeout:g} s ran out"}
        finally:
            timer.cancel()
        if expired.is_set():
            process.wait()
        return Finished(result, time.perf_counter() - started, **ending)

    def stop(self) -> None:
        if self.process:
            self.process.kill()
            with suppress(OSError), self.process:
                pass  # leaving closes the pipes and reaps the process


class Workers:
    """Runs up to `jobs` jobs at once. The first worker starts now, the rest when they are needed."""

    def __init__(self, jobs: int | None = None, timeout: float = DEFAULT_TIMEOUT) -> None:
        if (jobs is not None and jobs < 1) or not 0 < timeout <= 1e6:
            raise InputError("`jobs` must be at least 1, and `timeout` a positive number of seconds up to 1e6")
        self.timeout = timeout
        self._all = [_Worker() for _ in range(min(jobs, 256) if jobs else min(os.cpu_count() or 1, 8))]
        self._idle: LifoQueue[_Worker] = LifoQueue()
        for worker in self._all:
            self._idle.put(worker)
        self._all[-1].start()
        self._waiting: PriorityQueue[tuple[float, int, bytes, Future[Finished]]] = PriorityQueue()
        self._order = count()
        self._threads = ThreadPoolExecutor(len(self._all))

    def submit(self, function: str, *arguments: object, priority: float = 0) -> Future[Finished]:
        """`function` is `module:name` within `proofs_check.judging`, so that this process need not import it."""
        future: Future[Finished] = Future()
        self._waiting.put((-priority, next(self._order), cloudpickle.dumps((function, arguments)), future))
        self._threads.submit(self._run_next)
        return future

    def _run_next(self) -> None:
        *_, job, future = self._waiting.get()
        try:
            future.set_result(self._run(job))
        except Exception as error:
            future.set_exception(error)

    def _run(self, job: bytes) -> Finished:
        worker = self._idle.get()
        try:
            finished = worker.run(job, self.timeout)
            # Z3 can crash when its work limit falls at an unlucky moment, which depends on the state of the heap.
            crashed = finished.fault and worker.process and worker.process.returncode == -signal.SIGSEGV
            return worker.run(job, self.timeout) if crashed else finished
        finally:
            self._idle.put(worker)

    def __enter__(self) -> Workers:
        return self

    def __exit__(self, *exception: object) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._all:
            worker.dismissed = True
            if worker.process:
                worker.process.kill()
        self._threads.shutdown()
        for worker in self._all:
            worker.stop()
