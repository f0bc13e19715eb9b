"""A limit on the whole of a call. A socket's own timeout starts anew with every byte, and spares DNS."""

from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread
from typing import TypeVar

Result = TypeVar("Result")


def with_deadline(
    seconds: float, call: Callable[[], Result], extra: Callable[[], float] = lambda: 0
) -> Result:
    """What the call returns, or TimeoutError. It is left to end by itself, and must then do no harm.

    `extra` gives the further seconds that the call has earned so far.
    """
    outcome: Future[Result] = Future()

    def work() -> None:
        try:
            outcome.set_result(call())
        except BaseException as error:
            outcome.set_exception(error)

    thread = Thread(target=work, daemon=True)
    thread.start()
    thread.join(seconds)
    granted = 0.0
    while thread.is_alive() and (more := extra() - granted) > 0:
        thread.join(more)
        granted += more
    return outcome.result(timeout=0)
