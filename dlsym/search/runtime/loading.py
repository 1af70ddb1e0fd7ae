"""Loading compiled code is start-up: the clock stops for it, but Ctrl-C still ends it."""

import mmap
import os
import pkgutil
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

from dlsym.core.deadline import Deadline
from dlsym.core.errors import InputError

_ROOM_TO_LOAD = 192 << 20
_ONE_AT_A_TIME = threading.RLock()  # numba's modules import one another, and two threads can deadlock there.

Load = Callable[[], None]
"""A function of a module that calls some entry points."""


@contextmanager
def loading(deadline: Deadline) -> Iterator[None]:
    """An interrupt leaves the block between two passes of the compiler, where that harms nothing."""

    def watch(_: object) -> None:
        if deadline.interrupted:
            raise _Abandoned

    with deadline.paused(), _ONE_AT_A_TIME:
        from numba.core import config

        if config.DISABLE_JIT:
            raise InputError("NUMBA_DISABLE_JIT is set, but this search runs only compiled; unset it")
        _require_room()
        with suppress(_Abandoned), _before_each("numba:run_pass", watch):
            yield


def load_in_parallel(
    own: Sequence[Load], others: Sequence[Load], jobs: int, deadline: Deadline, announce: Callable[[], None]
) -> None:
    """If `own` have to be compiled, another process meanwhile compiles the `others` into numba's cache.

    They are then loaded here in any case, so that a failure of that process costs only time.
    """
    assistant, compiling, start = None, False, time.monotonic()

    def on_compiling(to_share: Sequence[Load], event: Any) -> None:
        nonlocal assistant, compiling
        if not compiling:
            compiling = True
            announce()
            if jobs > 1 and to_share and event.data["dispatcher"].stats.cache_path is not None:
                assistant = stack.enter_context(_assistant(to_share))

    with ExitStack() as stack:
        with _before_each("numba:compile", partial(on_compiling, others)):
            for load in own:
                load()
        give_up = 2 * time.monotonic() - start  # The two halves take about equally long.
        while assistant and assistant.poll() is None and time.monotonic() < give_up:
            if deadline.interrupted:
                raise _Abandoned
            time.sleep(0.02)
    with _before_each("numba:compile", partial(on_compiling, [])):
        for load in others:
            load()


@contextmanager
def _assistant(loads: Sequence[Load]) -> Iterator["subprocess.Popen[bytes] | None"]:
    """A fresh interpreter, which unlike one of `multiprocessing` never runs the user's main module."""
    from numba.core import config

    process = None
    # In a frozen or an embedding program, the executable is that program.
    if Path(sys.executable or "").name.lower().startswith("python") and not hasattr(sys, "frozen"):
        names = [f"{load.__module__}:{load.__name__}" for load in loads]
        places = {"PYTHONPATH": os.pathsep.join(map(str, sys.path)), "NUMBA_CACHE_DIR": str(config.CACHE_DIR)}
        with suppress(OSError):
            process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, *names],
                env=os.environ | places,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
    try:
        yield process
    finally:
        if process is not None:
            process.kill()
            process.wait()


def _before_each(kind: str, callback: Callable[[Any], None]) -> AbstractContextManager[object]:
    """Listen to numba's events in this thread. Another may be compiling code that is not ours."""
    from numba.core import event

    thread = threading.current_thread()

    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, started: Any) -> None:
            if threading.current_thread() is thread:
                callback(started)

        def on_end(self, _: object) -> None:
            pass

    listening: AbstractContextManager[object] = event.install_listener(kind, Listener())
    return listening


@cache
def _require_room() -> None:
    """numba goes on to load scipy's OpenBLAS, which hangs if it is refused memory. So ask first."""
    mmap.mmap(-1, _ROOM_TO_LOAD, access=mmap.ACCESS_COPY).close()


class _Abandoned(BaseException):
    """numba would take an ordinary exception for a typing error."""


if __name__ == "__main__":
    with loading(Deadline()):
        for name in sys.argv[1:]:
            pkgutil.resolve_name(name)()
