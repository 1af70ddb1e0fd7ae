"""The loops that are written in vector operations, against their definitions in numpy."""

import numpy as np
import pytest
from numba import njit

from dlsym.core.data.bitsets import pack, unpack
from dlsym.search.heuristics.compiled.successors import best_successors, incidence_of
from dlsym.search.landmarks.compiled import products
from dlsym.search.landmarks.compiled.archive import Archive, enter, find_held, masses
from dlsym.search.landmarks.compiled.dominance import name_dominators
from dlsym.search.landmarks.compiled.incidence import BAD, GOOD
from dlsym.search.landmarks.compiled.separation import Problem
from dlsym.search.simd.vectors import BLOCK, SHORTS, WORDS, store

RULES = 700  # More than one block, and not a whole number of words.


def random_rules(rows, density):
    random = np.random.default_rng(rows)
    labels, classes = random.integers(2, size=rows), random.integers(2, size=RULES).astype(np.int32)
    covers, right = random.random((RULES, rows)) < density, labels == classes[:, None]
    covers[np.arange(RULES), right.argmax(axis=1)] = True
    good, bad, outside = covers & right, covers & ~right, labels != np.arange(2)[:, None]
    problem = Problem(
        pack(good), pack(bad), np.ones(RULES, np.int64), pack(np.ones(rows, bool)), pack(outside), 1.0
    )
    return problem, good, bad, classes, outside


def test_the_incidence_is_the_transpose_of_the_rules():
    problem, good, bad, _, _ = random_rules(130, 0.5)
    incidence = incidence_of(problem, np.arange(RULES, dtype=np.int32))
    for side, expected in (GOOD, good), (BAD, bad):
        found = np.hstack([unpack(block[:130, side : side + WORDS], BLOCK) for block in incidence])
        assert (found[:, :RULES] == expected.T).all() and not found[:, RULES:].any()


@pytest.mark.parametrize(("rows", "density"), [(12, 0.5), (70, 0.05)])
def test_exactly_the_dominated_rules_get_a_dominator(rows, density):
    problem, good, bad, _, _ = random_rules(rows, density)
    dominates = np.tril(~((good[:, None] & ~good) | (bad & ~bad[:, None])).any(axis=2), -1)
    named = name_dominators(problem.good, problem.bad, 0, problem.everything)
    assert ((named >= 0) == dominates.any(axis=1)).all() and (named >= 0).any()
    assert dominates[named >= 0, named[named >= 0]].all()


def test_the_best_successors_are_applicable_and_part_most_pairs():
    problem, good, bad, classes, outside = random_rules(70, 0.1)
    states = np.random.default_rng(0).random((5, 70)) < 0.5
    others, moves = states.astype(np.int64) @ outside.T, np.zeros((5, 2, 3, 2), np.int64)
    incidence = incidence_of(problem, np.arange(RULES, dtype=np.int32))
    best_successors(problem, classes, incidence, pack(states), others, moves)
    for state, counts, found in zip(states, others, moves[:, 1], strict=True):
        parted = (good & state).sum(axis=1) * counts[classes] * ~(bad & state).any(axis=1)
        assert found[:, 0].tolist() == parted[found[:, 1]].tolist() == np.unique(parted)[::-1][:3].tolist()


def test_products_of_bits_and_shorts():
    @njit
    def multiply(matrix, rows, factors, values, combined, added, sums):
        products.combine_rows(matrix, rows, factors, len(rows), combined)
        products.add_batch(matrix, 2, factors, values, added)
        store(sums, (0,), products.batch_sums(matrix, 2, values))

    random, rows = np.random.default_rng(0), np.array([9, 0, 4, 4, 7])
    bits, values = random.random((10, 256)) < 0.4, random.integers(-300, 300, 256, np.int16)
    factors, (combined, added) = values[:8].copy(), np.ones((2, 256), np.int16)
    multiply(pack(bits), rows, factors, values, combined, added, sums := np.ones(SHORTS, np.int16))
    assert combined.tolist() == (factors[:5] @ bits[rows]).tolist()
    assert added.tolist() == (values + factors @ bits[2:]).tolist()
    assert sums[:8].tolist() == (bits[2:] @ values.clip(0)).tolist()


def test_the_archive_knows_which_landmarks_hold_which_rules():
    @njit
    def consult(archive, problem, incidence, sets, rules, x, held):
        for i in range(len(sets)):
            enter(archive, sets[i])
            mass = masses(archive, problem.good, problem.bad, rules, x)
        find_held(archive, incidence, np.arange(len(sets)), 0, len(sets), held)
        return mass

    (problem, good, bad, _, _), random = random_rules(130, 0.1), np.random.default_rng(0)
    sets, x = random.random((27, 130)) < 0.1, random.integers(-9, 9, RULES, np.int16).clip(0)
    rules, held = np.arange(RULES, dtype=np.int32), np.zeros((27, 2 * WORDS), np.uint64)
    archive = Archive.with_room(pack(sets), RULES)
    mass = consult(archive, problem, incidence_of(problem, rules), pack(sets), rules, x, held)
    holds = (sets @ good.T) & ~(sets @ bad.T)
    assert (unpack(held, RULES) == holds).all() and mass.tolist() == (holds @ x)[:24].tolist()
