"""A read-out turns the integer value of a polynomial with M-bit coefficients into a yes or a no."""

from enum import StrEnum
from typing import Any


class Readout(StrEnum):
    """POS and SIGN ask whether p > 0, THR whether p ≥ 2^(M-1), and TOP for the highest bit of p mod 2^M.

    Only SIGN has signed coefficients.
    """

    POS = "pos"
    THR = "thr"
    SIGN = "sign"
    TOP = "top"

    def of(self, value: Any, bits: int) -> Any:
        """For an integer, or for each of an array."""
        if self in (Readout.POS, Readout.SIGN):
            return value > 0
        return (value % 2**bits if self is Readout.TOP else value) >= 2 ** (bits - 1)


def coefficients(bits: int, signed: bool) -> range:
    """The integers that fit so many bits, in two's complement if they are signed."""
    return range(-(1 << bits - 1), 1 << bits - 1) if signed else range(1 << bits)
