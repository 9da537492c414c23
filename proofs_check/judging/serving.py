"""A worker's main loop: jobs arrive on standard input, and results leave on standard output."""

import faulthandler
import gc
import os
import pickle
import signal
import sys
import traceback
import warnings
from collections.abc import Callable
from importlib import import_module
from pkgutil import resolve_name
from queue import SimpleQueue
from threading import Thread
from typing import Any, BinaryIO

from theory.errors import InputError

MOST_MEMORY = 4 << 30
_GRACE_SECONDS = 5


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Windows, Ctrl-C reaches us as well as the parent that stops us
    orders, results = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # What a model reads or prints must not mix with these. And on Windows a library that looks at standard input as it
    # loads would wait for ever behind our read of it.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)

    def send(message: object) -> None:
        results.write(pickle.dumps(message))
        results.flush()

    jobs: SimpleQueue[tuple[bytes, float, list[str]]] = SimpleQueue()
    Thread(target=_listen, args=(orders, jobs), daemon=True).start()
    _prepare()
    send(True)
    with open(os.devnull, "w") as nowhere:
        while True:
            job, timeout, folders = jobs.get()
            sys.path += [folder for folder in folders if folder not in sys.path]
            # If the parent is gone while Arb holds the interpreter, this watchdog still ends the process.
            faulthandler.dump_traceback_later(timeout + _GRACE_SECONDS, exit=True, file=nowhere)
            send(("end", _run(job, send)))
            faulthandler.cancel_dump_traceback_later()


def _prepare() -> None:
    warnings.simplefilter("ignore")
    sys.setrecursionlimit(10_000)
    if sys.platform == "linux":
        import resource

        if resource.getrlimit(resource.RLIMIT_DATA)[0] == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, resource.RLIM_INFINITY))
    gc.set_threshold(200_000, 20, 20)  # imports and trees make many objects and few cycles
    import_module("proofs_check.judging.claims")  # while the parent reads the input, and outside any time limit
    gc.freeze()


def _listen(orders: BinaryIO, jobs: SimpleQueue[Any]) -> None:
    try:
        while True:
            jobs.put(pickle.load(orders))
    finally:
        os._exit(0)  # the parent has closed the pipe, or died


def _run(job: bytes, send: Callable[[object], None]) -> dict[str, object]:
    try:
        function, arguments = pickle.loads(job)
        for result in resolve_name(f"proofs_check.judging.{function}")(*arguments):
            send(("result", result))
    except InputError as error:
        return {"refusal": InputError(*error.args)}
    except MemoryError:
        return {"exhausted": f"the memory limit of {MOST_MEMORY >> 30} GB ran out"}
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        return {"fault": f"{type(error).__name__}: {error} ({os.path.basename(frame.filename)}, line {frame.lineno})"}
    return {}
