"""Cases that no search happens to reach."""

import inspect
import sys

import pytest

from dlsym import kernel
from dlsym.core.documents.certificate import Certificate
from dlsym.core.errors import LimitError
from dlsym.kernel.arithmetic.language import relation, truth


def test_a_tie_too_large_to_settle_by_powers_is_left_open():
    assert truth(*relation("10**7 * log(3) + log(5) <= log(15) + (10**7 - 1) * log(9) / 2", {})) is None


def test_towers_too_high_for_the_stack():
    """Python's versions count frames differently, so the stack is made too small for all of them."""
    tower = "**".join("x" * 190)
    claim = {"given": [f"{tower} == {tower}"], "then": ["0 <= x"]}
    certificate = Certificate("inequality", claim, {"lemmas": [{**claim, "branches": [{"steps": []}]}]})
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(len(inspect.stack()) + 150)
    try:
        with pytest.raises(LimitError, match="nested too deeply"):
            kernel.check(certificate)
    finally:
        sys.setrecursionlimit(limit)
