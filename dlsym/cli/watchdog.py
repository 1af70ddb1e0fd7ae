"""Limits on the whole of a job that does not watch the clock itself, as the kernel does not."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from dlsym.core.deadline import Deadline
from dlsym.core.errors import LimitError, Undecided

_PERIOD = 0.1


@contextmanager
def limited(deadline: Deadline, memory: int) -> Iterator[None]:
    """Raise in the main thread at the deadline, or once the block has taken so many bytes. Not on Windows."""
    if sys.platform == "win32":
        yield
        return
    from resource import RUSAGE_SELF, getrusage

    before, unit = getrusage(RUSAGE_SELF).ru_maxrss, 1 if sys.platform == "darwin" else 1024

    def look(*_: object) -> None:
        if deadline.passed:
            raise Undecided("the time ran out; --time-limit gives more")
        if (getrusage(RUSAGE_SELF).ru_maxrss - before) * unit > memory:
            raise LimitError(f"this takes more than the limit of {memory >> 20:,} MB of memory")

    handler = signal.signal(signal.SIGALRM, look)
    signal.setitimer(signal.ITIMER_REAL, _PERIOD, _PERIOD)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, handler)
