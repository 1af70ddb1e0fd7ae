"""Loading compiled code is start-up: the clock stops for it, but Ctrl-C still ends it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from dlsym.core.deadline import Deadline


@contextmanager
def loading(deadline: Deadline) -> Iterator[None]:
    """An interrupt leaves the block between two passes of the compiler, where that harms nothing."""
    with deadline.paused():
        from numba.core import event

        class Watch(event.Listener):  # type: ignore[misc]
            def on_start(self, _: object) -> None:
                if deadline.interrupted:
                    raise _Abandoned

            def on_end(self, _: object) -> None:
                pass

        with suppress(_Abandoned), event.install_listener("numba:run_pass", Watch()):
            yield


class _Abandoned(BaseException):
    """numba would take an ordinary exception for a typing error."""
