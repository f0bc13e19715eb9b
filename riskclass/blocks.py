"""Items taken a few at a time."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")

MAX_THREADS = 4
"""In a container, `cpu_count` is the host's."""


def cores() -> int:
    return min(os.cpu_count() or 1, MAX_THREADS)


def blocks_of(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    rest = iter(items)
    while block := list(islice(rest, size)):
        yield block


def in_blocks(run: Callable[[slice], None], count: int, size: int) -> None:
    """Run blocks of rows on all cores. Numba's own `parallel` is not safe beside other threads."""
    blocks = [slice(first, first + size) for first in range(0, count, size)]
    if len(blocks) == 1:
        run(blocks[0])
    else:
        with ThreadPoolExecutor(cores()) as pool:
            list(pool.map(run, blocks))
