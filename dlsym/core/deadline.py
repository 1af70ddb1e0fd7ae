"""A deadline is the moment by which a job must have its answer ready."""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from dlsym.core import interrupts
from dlsym.core.errors import InputError, Undecided

DEFAULT_SECONDS = 60.0


class Deadline:
    """Long loops poll `passed`, and wind up with what they have.

    >>> whole = Deadline(60)
    >>> part = whole.share(0.5)
    >>> whole.interrupt()
    >>> part.passed
    True
    """

    def __init__(self, seconds: float = math.inf) -> None:
        if not seconds > 0:
            raise InputError(f"the time limit must be a positive number of seconds, not {seconds}")
        self._start = time.monotonic()
        self._seconds = seconds
        self._interrupt = threading.Event()
        self._ancestors: tuple[Deadline, ...] = ()

    @property
    def elapsed(self) -> float:
        """Seconds since the start, without the pauses."""
        return time.monotonic() - self._start

    @property
    def remaining(self) -> float:
        """Seconds until the deadline, and 0 after it or after an interrupt."""
        return 0.0 if self.interrupted else max(0.0, self._seconds - self.elapsed)

    @property
    def passed(self) -> bool:
        """The time has run out, or the job was interrupted."""
        return self.remaining == 0

    @property
    def interrupted(self) -> bool:
        """`interrupt` was called on this deadline, or on another of the same job."""
        return self._interrupt.is_set()

    def poll(self) -> None:
        """For a loop that has nothing to show until it ends."""
        if self.passed:
            raise Undecided("the time ran out")

    def interrupt(self) -> None:
        """Bring every deadline of the job forward to now. Any thread may call this."""
        self._interrupt.set()

    def share(self, fraction: float = 1.0, at_most: float = math.inf) -> "Deadline":
        """An earlier deadline for one part of the job. An interrupt ends both, and a pause stops both."""
        return self._part(min(self.remaining * fraction, at_most))

    def at_least(self, seconds: float) -> "Deadline":
        """This deadline, or a little later, for a part without which there is no answer at all."""
        return self._part(max(self.remaining, seconds))

    def _part(self, seconds: float) -> "Deadline":
        part = Deadline()
        part._seconds, part._interrupt, part._ancestors = seconds, self._interrupt, (self, *self._ancestors)
        return part

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Stop the clock for start-up costs, which are imports and compiling."""
        before = time.monotonic()
        try:
            yield
        finally:
            pause = time.monotonic() - before
            for deadline in (self, *self._ancestors):
                deadline._start += pause

    def catching_interrupts(self) -> AbstractContextManager[None]:
        """In this block an interrupt, such as Ctrl-C, brings the deadline forward and does not raise."""
        return interrupts.deferred(self.interrupt)
