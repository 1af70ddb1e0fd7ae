"""Sharing the cores among strategies, reproducibly.

A strategy is a generator. It yields a task when it has one, and None while it waits. The next turn goes to
the strategy that has done least work for its share. Tasks run on an executor, but their results are taken in
the order of submission, and work is counted rather than timed. So the speed of the cores has no say in whose
turn it is.
"""

from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from threading import Lock
from typing import Any, NamedTuple, TypeVar

from threadpoolctl import ThreadpoolController

from dlsym.search.runtime.budget import SECOND, Budget

T = TypeVar("T")

_limits: list[Any] = []
_limiting = Lock()


class Task(NamedTuple):
    """`run` may go to another thread. `finish` gets its result on the main one, and returns the work done."""

    run: Callable[[], Any]
    finish: Callable[[Any], int]


Steps = Generator[Task | None, None, T]


@dataclass(eq=False)
class Strategy:
    """`share` gives its present claim on the cores. Its virtual time advances by work done over share.

    A strategy that is ahead of its share fills idle cores. But results are taken in order, so its long tasks
    would hold up the one that it now `defers_to`, if any, and it waits while that has tasks under way.
    """

    steps: Steps[None]
    share: Callable[[], float]
    defers_to: "Callable[[], Strategy | None]" = lambda: None
    virtual_time: float = 0.0
    under_way: int = 0
    _last_charge: float = 0.0

    def charge(self, work: int) -> None:
        self._last_charge = work / self.share()
        self.virtual_time += self._last_charge

    @property
    def deferring(self) -> bool:
        other = self.defers_to()
        return other is not None and other.under_way > 0 and self.virtual_time > other.virtual_time

    def expected_virtual_time(self) -> float:
        return self.virtual_time + self.under_way * self._last_charge


class Workers(NamedTuple):
    """`window` tasks may be under way at once, so that no core waits for the main thread."""

    executor: Executor
    window: int


class _AtOnce(Executor):
    def submit(self, function: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        future: Future[T] = Future()
        future.set_result(function(*args, **kwargs))
        return future


@contextmanager
def local_workers(jobs: int) -> Iterator[Workers]:
    """Threads are enough, since the compiled loops release the interpreter's lock.

    The tasks fill the cores already, so a matrix product must not start threads of its own.
    """
    executor = ThreadPoolExecutor(jobs) if jobs > 1 else _AtOnce()
    try:
        with _one_blas_thread():
            yield Workers(executor, 4 * jobs if jobs > 1 else 1)
    finally:
        executor.shutdown(cancel_futures=True)


@contextmanager
def _one_blas_thread() -> Iterator[None]:
    """A limit holds for the whole process, so the latest is lifted first, whichever search ends."""
    with _limiting:
        _limits.append(_libraries().limit(limits=1, user_api="blas"))
    try:
        yield
    finally:
        with _limiting:
            _limits.pop().restore_original_limits()


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()


def report(work: int) -> Task:
    """A task that stands for work which a strategy has done itself, so that the others get their turn."""
    return Task(lambda: work, int)


def compute(run: Callable[[], tuple[T, int]]) -> Steps[T]:
    """Have a worker call a function that returns a result and its work, and wait for the result."""
    return (yield from compute_all([run]))[0]


def compute_all(runs: Sequence[Callable[[], tuple[T, int]]]) -> Steps[list[T]]:
    """The same for several functions side by side."""
    results: list[T] = []

    def finish(outcome: tuple[T, int]) -> int:
        results.append(outcome[0])
        return outcome[1]

    for run in runs:
        yield Task(run, finish)
    while len(results) < len(runs):
        yield None
    return results


def interleave(
    strategies: Sequence[Strategy], workers: Workers, budget: Budget, stop: Callable[[], bool]
) -> None:
    """Give out turns until `stop` says so, the budget is spent, or no strategy has anything to do.

    A strategy that runs out of memory gets no further, and the others go on.
    """
    pending: deque[tuple[Strategy, Task, Future[Any]]] = deque()
    idle = 0
    while not stop() and not budget.passed and idle < 3:
        with budget.while_memory_lasts():
            if len(pending) < workers.window and (turn := _next_turn(strategies)):
                pending.append((*turn, workers.executor.submit(turn[1].run)))
                turn[0].under_way, idle = turn[0].under_way + 1, 0
            elif not pending:
                budget.charge(SECOND)  # A strategy may be waiting for others to have done some work.
                idle += 1
            elif wait([pending[0][2]], timeout=0.05).done:
                strategy, task, future = pending.popleft()
                strategy.under_way -= 1
                work = task.finish(future.result())
                strategy.charge(work)
                budget.charge(work)


def _next_turn(strategies: Sequence[Strategy]) -> tuple[Strategy, Task] | None:
    for strategy in sorted(strategies, key=Strategy.expected_virtual_time):
        if not strategy.deferring and (task := next(strategy.steps, None)):
            return strategy, task
    return None
