"""Each vector operation against numpy or Python's integers."""

import operator

import numpy as np
import pytest
from numba import njit

from dlsym.search.simd import sets, vectors
from dlsym.search.simd.vectors import LANES, SHORTS, WORDS, load, masked, splat, store, word

RANDOM = np.random.default_rng(0)
A, B = RANDOM.integers(2**64, size=(2, WORDS), dtype=np.uint64)
A[[1, 2, 5]], B[[2, 3]] = (0, 2**64 - 1, B[5]), (2**63, 0)
SHIFTS = np.array([0, 1, 7, 31, 32, 33, 62, 63], np.uint64)
X, Y = RANDOM.integers(-40, 40, size=(2, LANES)).astype(np.float32) / 4
X[3] = Y[3]
S, T = RANDOM.integers(-(2**15), 2**15, size=(2, SHORTS), dtype=np.int16)


def bits(flags):
    return sum(int(flag) << i for i, flag in enumerate(flags))


def applied(operation, *arrays):
    """A vector result comes back as an array."""
    result = np.zeros_like(arrays[0])
    if len(arrays) == 1:
        njit(lambda out, a: store(out, (0,), operation(load(a, (0,)))))(result, *arrays)
    else:
        njit(lambda out, a, b: store(out, (0,), operation(load(a, (0,)), load(b, (0,)))))(result, *arrays)
    return result.tolist()


@pytest.mark.parametrize(
    ("operation", "arguments"),
    [
        *((operation, (A, B)) for operation in (operator.and_, operator.or_, operator.xor)),
        *((operation, (A, SHIFTS)) for operation in (operator.lshift, operator.rshift)),
        *((operation, (X, Y)) for operation in (operator.add, operator.sub, operator.mul)),
        (operator.invert, (A,)),
    ],
)
def test_an_operator_works_lane_by_lane(operation, arguments):
    assert applied(operation, *arguments) == operation(*arguments).tolist()


def test_division():
    assert applied(operator.truediv, X, Y + 20) == (X / (Y + 20)).tolist()


def test_pair_sums_saturate():
    sums = np.append(S, T).reshape(-1, 2).sum(axis=1)
    assert applied(vectors.pair_sums, S, T) == sums.clip(-(2**15), 2**15 - 1).tolist()


def test_shorts_to_floats_and_back():
    wide, narrow = np.ones(LANES, np.float32), np.ones(SHORTS, np.int16)
    njit(lambda out, a: store(out, (0,), vectors.floats(load(a, (0,)))))(wide, S)
    njit(lambda out, a: store(out, (0,), vectors.shorts(load(a, (0,)))))(narrow, X)
    assert wide.tolist() == S[:LANES].tolist() and narrow.tolist() == [*np.rint(X), *[0] * LANES]


def test_mask():
    assert njit(lambda a: vectors.mask(a, 1, 5))(np.array([A, B])) == B.view(np.uint32)[5]


def test_plus_wraps_around():
    assert applied(vectors.plus, A, B) == (A + B).tolist()


def test_ones():
    assert applied(vectors.ones, A) == np.bitwise_count(A).tolist()


@pytest.mark.parametrize("operation", [operator.add, operator.sub])
def test_shorts_saturate(operation):
    assert applied(operation, S, T) == operation(S.astype(int), T).clip(-(2**15), 2**15 - 1).tolist()


@pytest.mark.parametrize(("a", "b"), [(X, Y), (S, T)])
def test_comparisons(a, b):
    assert applied(vectors.maximum, a, b) == np.maximum(a, b).tolist()
    assert applied(vectors.minimum, a, b) == np.minimum(a, b).tolist()
    assert applied(vectors.exceeds, a, b) == (a > b).tolist()


def test_load_and_store_take_unaligned_places_and_touch_nothing_else():
    source, target = np.arange(60, dtype=np.float32).reshape(3, 20), np.zeros((2, 20), np.float32)
    njit(lambda a, b: store(b, (1, 3), load(a, (2, 1))))(source, target)
    assert target.ravel().tolist() == [0] * 23 + list(range(41, 57)) + [0]


@pytest.mark.parametrize(
    ("value", "count"), [(np.uint64(2**63 + 5), WORDS), (np.float32(-1.5), LANES), (np.int16(-3), SHORTS)]
)
def test_splat(value, count):
    result = np.zeros(count, value.dtype)
    njit(lambda out, value: store(out, (0,), splat(value)))(result, value)
    assert (result == value).all()


@pytest.mark.parametrize("registers", [False, True])
@pytest.mark.parametrize(("mask", "x", "y"), [(np.uint16, X, Y), (np.uint32, S, T)])
def test_masked(mask, x, y, registers, monkeypatch):
    monkeypatch.setattr(vectors, "_HAS_MASK_REGISTERS", registers)
    result = np.ones_like(x)
    njit(lambda out, mask, x: store(out, (0,), masked(mask, load(x, (0,)))))(result, mask(bits(y > 0)), x)
    assert result.tolist() == np.where(y > 0, x, 0).tolist()


def test_word():
    assert njit(lambda a: [word(load(a, (0,)), i) for i in range(WORDS)])(A) == A.tolist()


@pytest.mark.parametrize(
    ("operation", "argument", "expected"),
    [(vectors.total, X, X.sum()), (vectors.nonzero_words, A, bits(A != 0))],
    ids=["total", "nonzero_words"],
)
def test_a_reduction(operation, argument, expected):
    assert njit(lambda a: operation(load(a, (0,))))(argument) == expected


@pytest.mark.parametrize(("x", "y"), [(A, B), (S, T)])
def test_at_most_gives_a_bit_for_each_lane(x, y):
    assert njit(lambda a, b: vectors.at_most(load(a, (0,)), load(b, (0,))))(x, y) == bits(x <= y)


@pytest.mark.parametrize(
    ("operation", "reference"),
    [
        (vectors.popcount, int.bit_count),
        (vectors.lowest_bit, lambda n: (n & -n).bit_length() - 1),
        (vectors.without_lowest, lambda n: n & (n - 1)),
    ],
    ids=["popcount", "lowest_bit", "without_lowest"],
)
def test_an_operation_on_one_word(operation, reference):
    compiled, words = njit(lambda n: operation(n)), B[B != 0]
    assert [compiled(n) for n in words] == [reference(n) for n in words.tolist()]


def test_the_members_and_overlap_of_bitsets():
    members, list_members, overlap = np.zeros(64 * WORDS, np.int32), sets.list_members, sets.overlap
    count, shared = njit(lambda a, b, out: (list_members(a, out), overlap(a, b)))(A, B, members)
    assert members[:count].tolist() == [i for i in range(64 * WORDS) if int(A[i // 64]) >> i % 64 & 1]
    assert shared == np.bitwise_count(A & B).sum()
