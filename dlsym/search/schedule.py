"""Sharing the cores among strategies, reproducibly.

A strategy is a generator. It yields a task when it has one, and None while it waits. Tasks run on an
executor, but their results are taken in the order of submission, and turns go by work counted rather than by
time. So the speed of the cores has no say in whose turn it is.
"""

from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")

SECOND = 1_500_000_000
"""About the work that one core does in a second."""


class Task(NamedTuple):
    """`run` may go to another thread. `finish` gets its result on the main one, and returns the work done."""

    run: Callable[[], Any]
    finish: Callable[[Any], int]


Steps = Generator[Task | None, None, T]


@dataclass(eq=False)
class Strategy:
    """`share` gives its present claim on the cores, relative to the others."""

    steps: Steps[None]
    share: Callable[[], float]
    debt: float = 0.0
    under_way: int = 0
    _last_charge: float = 0.0

    def charge(self, work: int) -> None:
        self._last_charge = work / self.share()
        self.debt += self._last_charge
        self.under_way -= 1

    def expected_debt(self) -> float:
        return self.debt + self.under_way * self._last_charge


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
    """Threads are enough, since the compiled loops release the interpreter's lock."""
    executor = ThreadPoolExecutor(jobs) if jobs > 1 else _AtOnce()
    try:
        yield Workers(executor, 4 * jobs if jobs > 1 else 1)
    finally:
        executor.shutdown(cancel_futures=True)


def quota_after(work: int) -> int:
    """The work for one task: little at first, so that an easy table is not kept waiting."""
    return min(SECOND // 1000 + work // 8, SECOND // 25)


def report(work: int) -> Task:
    """A task that stands for work which a strategy has done itself, so that the others get their turn."""
    return Task(lambda: work, int)


def together(*runs: Callable[[], tuple[T, int]]) -> Steps[list[T]]:
    """Run some functions that return a result and their work, and wait for all the results."""
    results: list[T] = []

    def finish(outcome: tuple[T, int]) -> int:
        results.append(outcome[0])
        return outcome[1]

    yield from map(partial(Task, finish=finish), runs)
    while len(results) < len(runs):
        yield None
    return results


def interleave(strategies: Sequence[Strategy], workers: Workers, stop: Callable[[int], bool]) -> None:
    """Run until `stop`, which is told the work done so far, says so, or no strategy has anything to do."""
    pending: deque[tuple[Strategy, Task, Future[Any]]] = deque()
    work = idle = 0
    while not stop(work) and idle < 3:
        if len(pending) < workers.window and (turn := _next_turn(strategies)):
            pending.append((*turn, workers.executor.submit(turn[1].run)))
            turn[0].under_way, idle = turn[0].under_way + 1, 0
        elif not pending:
            work, idle = work + SECOND, idle + 1  # Some may be waiting for work to pass.
        elif wait([pending[0][2]], timeout=0.05).done:
            strategy, task, future = pending.popleft()
            done = task.finish(future.result())
            strategy.charge(done)
            work += done


def _next_turn(strategies: Sequence[Strategy]) -> tuple[Strategy, Task] | None:
    for strategy in sorted(strategies, key=Strategy.expected_debt):
        if task := next(strategy.steps, None):
            return strategy, task
    return None
