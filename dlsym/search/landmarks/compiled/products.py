"""Products of a matrix of bits with a vector of shorts, from either side. Sums saturate.

A row of the matrix is a bitset. The loops are unrolled by hand, so that their sums stay in registers.
"""

from typing import Any

from numpy import int16

from dlsym.search.runtime.jit import in_place
from dlsym.search.simd.sets import Array
from dlsym.search.simd.vectors import SHORTS, load, mask, masked, maximum, pair_sums, splat, store

BATCH = 8
STRIP = 4 * SHORTS


@in_place
def whole_strips(count: int) -> int:
    return (count + STRIP - 1) // STRIP * STRIP


@in_place
def combine_rows(matrix: Array, rows: Array, factors: Array, count: int, result: Array) -> None:
    """result = Σ factors[i] · matrix[rows[i]], over i < count. Its length is in whole strips."""
    for strip in range(len(result) // STRIP):
        k = 4 * strip
        a = b = c = d = splat(int16(0))
        for i in range(count):
            row, factor = rows[i], splat(factors[i])
            a = a + masked(mask(matrix, row, k), factor)
            b = b + masked(mask(matrix, row, k + 1), factor)
            c = c + masked(mask(matrix, row, k + 2), factor)
            d = d + masked(mask(matrix, row, k + 3), factor)
        store(result, (SHORTS * k,), a)
        store(result, (SHORTS * (k + 1),), b)
        store(result, (SHORTS * (k + 2),), c)
        store(result, (SHORTS * (k + 3),), d)


@in_place
def add_batch(matrix: Array, first: int, factors: Array, source: Array, result: Array) -> None:
    """result = source + Σ factors[i] · matrix[first + i], over i < BATCH."""
    a, b, c, d = splat(factors[0]), splat(factors[1]), splat(factors[2]), splat(factors[3])
    e, f, g, h = splat(factors[4]), splat(factors[5]), splat(factors[6]), splat(factors[7])
    for k in range(len(source) // SHORTS):
        value = load(source, (SHORTS * k,))
        value = value + masked(mask(matrix, first, k), a) + masked(mask(matrix, first + 1, k), b)
        value = value + masked(mask(matrix, first + 2, k), c) + masked(mask(matrix, first + 3, k), d)
        value = value + masked(mask(matrix, first + 4, k), e) + masked(mask(matrix, first + 5, k), f)
        value = value + masked(mask(matrix, first + 6, k), g) + masked(mask(matrix, first + 7, k), h)
        store(result, (SHORTS * k,), value)


@in_place
def batch_sums(matrix: Array, first: int, values: Array) -> Any:
    """A vector whose lane i < BATCH is matrix[first + i] · max(values, 0)."""
    zero = a = b = c = d = e = f = g = h = splat(int16(0))
    for k in range(len(values) // SHORTS):
        value = maximum(load(values, (SHORTS * k,)), zero)
        a, b = a + masked(mask(matrix, first, k), value), b + masked(mask(matrix, first + 1, k), value)
        c, d = c + masked(mask(matrix, first + 2, k), value), d + masked(mask(matrix, first + 3, k), value)
        e, f = e + masked(mask(matrix, first + 4, k), value), f + masked(mask(matrix, first + 5, k), value)
        g, h = g + masked(mask(matrix, first + 6, k), value), h + masked(mask(matrix, first + 7, k), value)
    sums = pair_sums(pair_sums(pair_sums(a, b), pair_sums(c, d)), pair_sums(pair_sums(e, f), pair_sums(g, h)))
    return pair_sums(pair_sums(sums, zero), zero)
