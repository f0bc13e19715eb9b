"""Further processes on this machine, for long jobs that hold the GIL."""

import atexit
import ctypes
import gc
import multiprocessing
import os
import pickle
import signal
import sys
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
_M_TOP_PAD, _M_MMAP_THRESHOLD = -2, -3


class ProcessPool:
    """This process and some helpers, with one task each at a time. Until they are ready, it does all."""

    def __init__(self, helpers: Executor, count: int, module: str) -> None:
        _reuse_memory()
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


def _reuse_memory() -> None:
    """Glibc would hand each finished picture's memory back, for the system to clear again for the next."""
    if sys.platform == "linux" and (set_option := getattr(ctypes.CDLL(None), "mallopt", None)):
        set_option(_M_TOP_PAD, 64 * 2**20)
        set_option(_M_MMAP_THRESHOLD, 32 * 2**20)


def _begin(compiles: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it without a traceback.
    end_with_parent()
    _reuse_memory()
    atexit.register(gc.freeze)  # The job waits for it to end, so it is spared a last sweep.
    if not compiles:
        os.environ["NUMBA_DISABLE_JIT"] = "1"


def load(module: str) -> None:
    """A helper's first task, while its work is being prepared."""
    gc.set_threshold(50_000)
    import_module(module)
    gc.freeze()  # The libraries need not be swept again.
