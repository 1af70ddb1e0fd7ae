"""Three ways to compile a function. Only entry points can be called from Python, and only they are cached."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit

F = TypeVar("F", bound=Callable[..., Any])

_INTERNAL = {"error_model": "numpy", "no_cpython_wrapper": True, "no_cfunc_wrapper": True}


def entry_point(function: F) -> F:
    # numba notices edits only in the function's own file, so the cache is named after its neighbours too.
    folders = sorted({Path(__file__).parent, Path(function.__code__.co_filename).parent})
    sources = b"".join(path.read_bytes() for folder in folders for path in sorted(folder.glob("*.py")))
    function.__qualname__ += "_" + hashlib.sha256(sources).hexdigest()[:8]
    dispatcher = njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function)
    with suppress(RuntimeError):  # No folder is writable, so each process compiles for itself.
        dispatcher.enable_caching()
    return cast(F, dispatcher)


def allocating(function: F) -> F:
    return cast(F, njit(**_INTERNAL)(function))


def in_place(function: F) -> F:
    """For loops that create no array. They skip reference counting, which is atomic and slow."""
    return cast(F, njit(_nrt=False, **_INTERNAL)(function))
