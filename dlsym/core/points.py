"""Evaluating a formula at many points. A point is a row of bits, one for each of some atoms.

In a truth table, atom i has the value of bit i of the point's number.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from dlsym.core.algebra import Bits
from dlsym.core.circuit import Circuit
from dlsym.core.formula import Formula, meaning
from dlsym.core.literal import Atom

Bools = NDArray[np.bool_]

MAX_TABLE_ATOMS = 20

_BITS_AT_ONCE = 1 << 29


def every_point(atoms: int) -> Bools:
    numbers = np.arange(1 << atoms, dtype=np.uint32)
    return np.array([numbers & 1 << i != 0 for i in range(atoms)], bool).reshape(atoms, 1 << atoms).T


def values_at(formula: Formula, atoms: Sequence[Atom], points: Bools) -> Bools:
    """Any atom of the formula that is not among `atoms` is false."""
    values = np.zeros(len(points), bool)
    others = dict.fromkeys(formula.atoms, 0)
    # A circuit keeps the value of every node.
    step = max(64, _BITS_AT_ONCE // (len(formula.nodes) if isinstance(formula, Circuit) else 256))
    for start in range(0, len(points), step):
        block = points[start : start + step]
        columns = [int.from_bytes(column, "little") for column in np.packbits(block.T, 1, bitorder="little")]
        bits = meaning(formula, Bits(others | dict(zip(atoms, columns, strict=True)), len(block)))
        octets = np.frombuffer(bits.to_bytes(len(block) // 8 + 1, "little"), np.uint8)
        values[start : start + step] = np.unpackbits(octets, count=len(block), bitorder="little")
    return values


def truth_table(formula: Formula, atoms: Sequence[Atom]) -> Bools:
    return values_at(formula, atoms, every_point(len(atoms)))
