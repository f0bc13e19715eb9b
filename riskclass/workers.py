"""Where independent pieces of a job run: on this machine's threads or processes, or on a Dask cluster."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from contextvars import ContextVar
from functools import partial
from operator import length_hint
from pathlib import Path
from typing import Any, Protocol, TypeVar

from riskclass.blocks import blocks_of, cores
from riskclass.errors import InputError
from riskclass.i18n import Language, language, speaking
from riskclass.progress import track

Item = TypeVar("Item")
Result = TypeVar("Result")

TASKS_PER_THREAD = 4
"""How far work runs ahead of the results that have been taken, which bounds memory."""
LARGEST_BLOCK = 16


class Pool(Protocol):
    @property
    def threads(self) -> int: ...

    def submit(self, task: Callable[[], Any], /) -> Any:
        """Start the task, and return a future with `result` and `cancel`."""


_cluster: ContextVar[Pool | None] = ContextVar("cluster", default=None)


@contextmanager
def on_cluster(address: str, shared: Sequence[Path]) -> Iterator[None]:
    """Within this block, `spread` uses this scheduler's workers, which must all see the shared folders."""
    try:
        from riskclass.dask_cluster import connected
    except ModuleNotFoundError as error:
        raise InputError(
            f"--scheduler needs Dask ({error}). In riskclass's folder, run: pip install '.[dask]'"
        ) from error
    with connected(address, shared) as cluster, _working_on(cluster):
        yield


@contextmanager
def on_processes(module: str) -> Iterator[None]:
    """Within this block, `spread` has a process for each core. Drawing holds the GIL, so threads take turns.

    The others import `module` and the main script, which takes a second: this is for long commands alone.
    """
    from riskclass.processes import ProcessPool, helper_processes

    count = cores() - 1
    with (
        helper_processes(count) as helpers,
        closing(ProcessPool(helpers, count, module)) as pool,
        _working_on(pool),
    ):
        yield


@contextmanager
def _working_on(pool: Pool) -> Iterator[None]:
    token = _cluster.set(pool)
    try:
        yield
    finally:
        _cluster.reset(token)


def capacity() -> int:
    """How many pieces of work can be under way at once."""
    return cluster.threads if (cluster := _cluster.get()) else cores()


def spread(
    work: Callable[[Item], Result],
    items: Iterable[Item],
    description: str,
    total: int | None = None,
    waits_for_disk: bool = False,
    holds_the_gil: bool = False,
) -> Iterator[Result]:
    """Yield `work(item)` for each item, in order. It is done in the current language.

    The work must pickle, be safe to repeat, touch no other item's station, and not write to the run log.
    Items that are made as they are needed come with their `total`.
    Work that `waits_for_disk` gets more threads than there are cores, so that those stay busy.
    Work that `holds_the_gil`, as many small NumPy calls do, gets one: more would only fight over it.
    """
    count = total or length_hint(items)
    threads = 1 if holds_the_gil else cores() * (2 if waits_for_disk else 1)
    return track(_results(work, items, count, threads), description, count)


def _results(
    work: Callable[[Item], Result], items: Iterable[Item], count: int, threads: int
) -> Iterator[Result]:
    with ExitStack() as stack:
        if cluster := _cluster.get():
            submit, ahead = cluster.submit, TASKS_PER_THREAD * cluster.threads
            size = min(count // (2 * ahead) + 1, LARGEST_BLOCK)
        else:
            submit = stack.enter_context(ThreadPoolExecutor(threads)).submit
            ahead, size = TASKS_PER_THREAD * threads, 1
        started: deque[Any] = deque()
        try:
            for block in blocks_of(items, size):
                started.append(submit(partial(_do_block, work, block, language())))
                if len(started) > ahead:
                    yield from started.popleft().result()
            while started:
                yield from started.popleft().result()
        finally:
            for future in started:
                future.cancel()


def _do_block(work: Callable[[Item], Result], block: Sequence[Item], spoken: Language) -> list[Result]:
    with speaking(spoken):
        return [work(item) for item in block]
