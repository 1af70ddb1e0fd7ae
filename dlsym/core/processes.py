"""Running a function on several cores, where the interpreter's lock would keep threads to one."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, wait
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from multiprocessing import resource_tracker
from typing import Any, Generic, Protocol, TypeVar

import psutil

from dlsym.core.interrupts import SIGNALS

S = TypeVar("S")
T = TypeVar("T")

SECONDS_ALONE = 2.0
"""A job that takes less CPU time would not repay the start of a process."""
_SECONDS_BETWEEN_LOOKS = 0.1
_ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e18",  # loky would take a large job for a leak, and warn the user of it.
}


class Pool(Protocol):
    """Workers that each hold one function. It keeps them busy to have `window` calls under way."""

    window: int

    def submit(self, argument: Any) -> Future[Any]: ...

    def close(self) -> None: ...


PoolFactory = Callable[[Callable[[Any], Any]], Pool]

_pools: ContextVar[PoolFactory | None] = ContextVar("pools", default=None)
_function: Callable[[Any], Any]  # In a worker, the function that it serves.


class Processes:
    """A pool on this machine. Its processes ignore interrupts, and end with this one even if it is killed."""

    def __init__(self, function: Callable[[Any], Any], jobs: int) -> None:
        from loky import ProcessPoolExecutor  # Unlike Python's own, it does not run the user's script again.

        self.window = 4 * jobs
        self._executor = ProcessPoolExecutor(
            jobs, initializer=_serve, initargs=(function, os.getpid()), env=_ENVIRONMENT
        )
        self._started = threading.Event()
        threading.Thread(target=self._start).start()  # No interrupt can stop that thread halfway.

    def submit(self, argument: Any) -> Future[Any]:
        self._started.wait()
        future: Future[Any] = self._executor.submit(_call, argument)
        return future

    def close(self) -> None:
        self._started.wait()
        self._executor.shutdown(kill_workers=True)

    def _start(self) -> None:
        with suppress(Exception):  # Then `submit` fails too.
            if sys.platform != "win32":
                # The processes inherit the mask, so Ctrl-C cannot catch them while they load.
                resource_tracker.ensure_running()  # Starting this later would undo the mask.
                signal.pthread_sigmask(signal.SIG_BLOCK, SIGNALS)
            self._executor.submit(int)
        self._started.set()


class Delegated(Generic[S, T]):
    """A function that runs in a pool. If that fails in any way it runs here, and raises its errors here."""

    def __init__(self, function: Callable[[S], T], pools: PoolFactory) -> None:
        self._function, self._pool = function, None
        with suppress(Exception):
            self._pool = pools(function)
        self.window = 1 if self._pool is None else self._pool.window

    def __call__(self, argument: S) -> T:
        return self.start(argument)()

    def start(self, argument: S) -> Callable[[], T]:
        """Return the function that waits for the result."""
        if (pool := self._pool) is not None:
            with suppress(Exception):
                return partial(self._result, pool.submit(argument), argument)
        return partial(self._function, argument)

    def close(self) -> None:
        pool, self._pool = self._pool, None
        if pool is not None:
            pool.close()

    def _result(self, future: Future[T], argument: S) -> T:
        while self._pool is not None and not future.done():
            wait([future], _SECONDS_BETWEEN_LOOKS)  # A limit of time cannot break into an endless wait.
        if future.done() and not future.cancelled() and future.exception() is None:
            return future.result()
        return self._function(argument)


def processes(jobs: int) -> PoolFactory | None:
    """None where processes would gain nothing, or may not be started."""
    return None if jobs == 1 or multiprocessing.current_process().daemon else partial(Processes, jobs=jobs)


@contextmanager
def using(pools: PoolFactory | None) -> Iterator[None]:
    """In this block, `mapped` may use a pool."""
    token = _pools.set(pools)
    try:
        yield
    finally:
        _pools.reset(token)


def mapped(
    function: Callable[[S], T], arguments: Iterable[S]
) -> AbstractContextManager[Iterator[tuple[S, T]]]:
    """Each argument with its result, in order. Only a few are held at a time.

    >>> with using(processes(2)), mapped(abs, [-1, 2]) as results:
    ...     list(results)
    [(-1, 1), (2, 2)]
    """
    return closing(_mapped(function, iter(arguments), _pools.get()))


def _mapped(
    function: Callable[[S], T], arguments: Iterator[S], pools: PoolFactory | None
) -> Generator[tuple[S, T], None, None]:
    start = time.thread_time()
    for argument in arguments:
        yield argument, function(argument)
        if pools is not None and time.thread_time() - start > SECONDS_ALONE:
            break
    else:
        return
    sent: deque[tuple[S, Callable[[], T]]] = deque()
    with closing(Delegated(function, pools)) as delegated:
        for argument in arguments:
            sent.append((argument, delegated.start(argument)))
            if len(sent) >= delegated.window:
                argument, result = sent.popleft()
                yield argument, result()
        for argument, result in sent:
            yield argument, result()


def _serve(function: Callable[[Any], Any], parent: int) -> None:
    global _function
    _function = function
    for number in SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()


def _end_with(parent: int) -> None:
    try:
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    finally:
        os._exit(1)


def _call(argument: Any) -> Any:
    return _function(argument)
