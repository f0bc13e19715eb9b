"""Further processes on this machine, for long jobs that hold the GIL."""

import atexit
import gc
import multiprocessing
import os
import pickle
import signal
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from importlib import import_module
from multiprocessing.connection import wait
from operator import call
from queue import SimpleQueue
from threading import Thread
from typing import Any

PROCESSES = multiprocessing.get_context("spawn")
"""A fork would inherit the locks of typst's and Arrow's threads, but not the threads."""


class ProcessPool:
    """This process and some helpers, with one task each at a time. Until they are ready, it does all."""

    def __init__(self, helpers: Executor, count: int, module: str) -> None:
        self.threads = count + 1
        self._waiters = ThreadPoolExecutor(self.threads)
        self._free = SimpleQueue[Callable[[Callable[[], Any]], Any]]()
        self._free.put(call)
        for _ in range(count):
            ready = helpers.submit(load, module)
            ready.add_done_callback(lambda _: self._free.put(lambda task: helpers.submit(task).result()))

    def submit(self, task: Callable[[], Any], /) -> Future[Any]:
        # This process gets a copy too: what it loaded into the original could not be sent to a helper.
        return self._waiters.submit(self._run, pickle.loads(pickle.dumps(task)))

    def close(self) -> None:
        self._waiters.shutdown(cancel_futures=True)

    def _run(self, task: Callable[[], Any]) -> Any:
        runner = self._free.get()
        try:
            return runner(task)
        finally:
            self._free.put(runner)


@contextmanager
def helper_processes(count: int, compiles: bool = True) -> Iterator[Executor]:
    """Without `compiles` they run kernels as plain Python, which is quicker for a few dozen rows."""
    executor = ProcessPoolExecutor(max(count, 1), PROCESSES, _begin, (compiles,))
    try:
        yield executor
    finally:
        executor.shutdown(cancel_futures=True)


def end_with_parent() -> None:
    """A process that outlived its parent would hold locks, and have no deadline."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            wait([parent.sentinel])
            os._exit(1)

    Thread(target=watch, daemon=True).start()


def _begin(compiles: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it without a traceback.
    end_with_parent()
    atexit.register(gc.freeze)  # The job waits for it to end, so it is spared a last sweep.
    if not compiles:
        os.environ["NUMBA_DISABLE_JIT"] = "1"


def load(module: str) -> None:
    """A helper's first task, while its work is being prepared."""
    gc.set_threshold(50_000)
    import_module(module)
    gc.freeze()  # The libraries need not be swept again.
