"""Rule r dominates rule s if every good row of s is good for r, and every bad row of r is bad for s."""

import numpy as np

from dlsym.search.compiled.incidence import BAD, GOOD, blank_incidence, clear_block, fill_incidence
from dlsym.search.compiled.jit import entry_point, in_place
from dlsym.search.compiled.sets import ALL, NONE, Array, bit, list_members
from dlsym.search.compiled.vectors import BLOCK, load, lowest_bit, nonzero_words, splat, word


@in_place
def dominates(good: Array, bad: Array, r: int, s: int, rows: Array) -> bool:
    """Whether r dominates s as far as these rows go."""
    beyond = NONE
    for w in range(len(rows)):
        beyond |= rows[w] & ((good[s, w] & ~good[r, w]) | (bad[r, w] & ~bad[s, w]))
    return not beyond


@entry_point
def name_dominators(good: Array, bad: Array, start: int, everything: Array) -> Array:
    """For each rule from `start` on, an earlier rule that dominates it, or -1."""
    words = good.shape[1]
    incidence, kept = blank_incidence(len(good), words), np.empty(len(good), np.int32)
    named, spared = np.empty(len(good) - start, np.int64), np.empty(words, np.uint64)
    rows = np.empty((2, 64 * words), np.int32)
    for rule in range(start):
        kept[rule] = rule
    fill_incidence(incidence, good, bad, kept[:start])
    count = start
    for rule in range(start, len(good)):
        for w in range(words):
            spared[w] = everything[w] & ~bad[rule, w]
        sizes = list_members(good[rule], rows[0]), list_members(spared, rows[1])
        found = _dominator(incidence, count, rows, *sizes)
        named[rule - start] = kept[found] if found >= 0 else -1
        if found < 0:
            _append(incidence, count, good[rule], bad[rule], rows[0])
            kept[count] = rule
            count += 1
    return named


@in_place
def _dominator(incidence: Array, rules: int, rows: Array, covered: int, spared: int) -> int:
    """A rule for which the `covered` rows[0] are good, and none of the `spared` rows[1] is bad."""
    for block in range((rules + BLOCK - 1) // BLOCK):
        left = splat(ALL)
        for i in range(0, max(covered, spared), 4):
            for k in range(i, i + 4):
                left = left & load(incidence, (block, rows[0, min(k, covered - 1)], GOOD))
                left = left & ~load(incidence, (block, rows[1, min(k, spared - 1)], BAD))
            if not nonzero_words(left):
                break
        if nonzero_words(left):
            w = lowest_bit(nonzero_words(left))
            return int(BLOCK * block + 64 * w + lowest_bit(word(left, w)))
    return -1


@in_place
def _append(incidence: Array, position: int, good: Array, bad: Array, rows: Array) -> None:
    block, j = divmod(position, BLOCK)
    if j == 0:
        clear_block(incidence, block)
    for i in range(list_members(good, rows)):
        incidence[block, rows[i], GOOD + (j >> 6)] |= bit(j)
    for i in range(list_members(bad, rows)):
        incidence[block, rows[i], BAD + (j >> 6)] |= bit(j)
