"""A deadline is the moment by which a job must have its answer ready."""

import math
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from dlsym.core.errors import InputError

DEFAULT_SECONDS = 60.0


class Deadline:
    """Long loops poll `passed`, and wind up with what they have."""

    def __init__(self, seconds: float = math.inf) -> None:
        if not seconds > 0:
            raise InputError(f"the time limit must be a positive number of seconds, not {seconds}")
        self._start = time.monotonic()
        self._seconds = seconds
        self._interrupt = threading.Event()
        self._wholes: tuple[Deadline, ...] = ()

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._start

    @property
    def remaining(self) -> float:
        return 0.0 if self.interrupted else max(0.0, self._seconds - self.elapsed)

    @property
    def passed(self) -> bool:
        return self.remaining == 0

    @property
    def interrupted(self) -> bool:
        return self._interrupt.is_set()

    def interrupt(self) -> None:
        self._interrupt.set()

    def share(self, fraction: float = 1.0, at_most: float = math.inf) -> "Deadline":
        """An earlier deadline for one part of the job. An interrupt ends both, and a pause stops both."""
        return self._part(min(self.remaining * fraction, at_most))

    def at_least(self, seconds: float) -> "Deadline":
        """This deadline, or a little later, for a part without which there is no answer at all."""
        return self._part(max(self.remaining, seconds))

    def _part(self, seconds: float) -> "Deadline":
        part = Deadline()
        part._seconds, part._interrupt, part._wholes = seconds, self._interrupt, (self, *self._wholes)
        return part

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Stop the clock for start-up costs, which are imports and compiling."""
        before = time.monotonic()
        try:
            yield
        finally:
            pause = time.monotonic() - before
            for deadline in (self, *self._wholes):
                deadline._start += pause

    @contextmanager
    def catching_interrupts(self) -> Iterator[None]:
        """Let a first Ctrl-C bring the deadline forward to now. A second one raises as usual."""
        main = threading.current_thread() is threading.main_thread()
        if not main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
            yield
            return

        def wind_up(*_: object) -> None:
            self.interrupt()
            signal.signal(signal.SIGINT, signal.default_int_handler)

        signal.signal(signal.SIGINT, wind_up)
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, signal.default_int_handler)
