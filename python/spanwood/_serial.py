"""Running SciPy and scikit-learn so that results repeat and Ctrl-C answers."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

Result = TypeVar("Result")


@cache
def _pools(user_api: str) -> ThreadpoolController:
    # The controller sees only the libraries that are loaded when it is made.
    import sklearn.cluster  # noqa: F401

    return ThreadpoolController().select(user_api=user_api)


class _SerialBlas:
    """BLAS has one limit for the process: the first caller in sets it, the last out lifts it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._callers = 0
        self._limit = ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            if self._callers == 0:
                self._limit.enter_context(_pools("blas").limit(limits=1))
            self._callers += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._callers -= 1
            if self._callers == 0:
                self._limit.close()


_SERIAL_BLAS = _SerialBlas()


@contextmanager
def serial_libraries() -> Iterator[None]:
    """Hold BLAS and OpenMP to one thread.

    Their sums depend on the number of threads, and GNU OpenMP hangs in a forked child.
    """
    with _SERIAL_BLAS, _pools("openmp").limit(limits=1):
        yield


def interruptibly(work: Callable[[], Result]) -> Result:
    """Return ``work()``, one long native call that releases the GIL, but answer Ctrl-C at once.

    An interrupted call runs to its end in the background, and its result is dropped.
    """
    outcome: Future[Result] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:  # a panic in a Rust library is no Exception
            outcome.set_exception(error)

    worker = threading.Thread(target=run, daemon=True)
    worker.start()
    while worker.is_alive():
        worker.join(0.05)
    return outcome.result()
