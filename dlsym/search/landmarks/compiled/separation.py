"""Separation: finding a landmark that a fractional solution x misses: one whose rules have Σx < 1.

Start from some rows, and admit rules in order of falling x, letting each remove its good rows as soon as it
is applicable. Refuse a rule if admitting it would complete a list. The refused rules are exactly those
applicable on the rows that are left, so they form a landmark, and no proper subset of them does. Minimal
landmarks give a simpler hitting-set problem (Haslum, Slaney and Thiébaux, 2012).
"""

from typing import NamedTuple

import numpy as np

from dlsym.search.landmarks.compiled.incidence import applicable, blank_incidence, fill_incidence
from dlsym.search.runtime.jit import allocating, in_place
from dlsym.search.simd.sets import NONE, Array, bit, clear, copy, list_members
from dlsym.search.simd.vectors import (
    BLOCK,
    WORDS,
    load,
    lowest_bit,
    nonzero_words,
    popcount,
    store,
    without_lowest,
    word,
)


class Problem(NamedTuple):
    """The rules as bitsets of rows. `unit` is the cost of a typical rule, and sets the scale of weights.

    `outside[c]` is the rows that do not allow class c. A complete list removes one of these sets.
    """

    good: Array
    bad: Array
    cost: Array
    everything: Array
    outside: Array
    unit: float


class Subproblem(NamedTuple):
    """Some rules, by position, of which the first `taken` are in the list.

    `visits[0]` counts how often `propagate` has looked a row up in a block. The rest is scratch space.
    """

    good: Array
    outside: Array
    rules: Array
    taken: int
    incidence: Array
    visits: Array
    admitted: Array
    ready: Array
    members: Array
    essential: Array


@allocating
def new_subproblem(problem: Problem, rules: Array, taken: int) -> Subproblem:
    words = len(problem.everything)
    incidence = blank_incidence(len(rules), words)
    fill_incidence(incidence, problem.good, problem.bad, rules)
    admitted, ready = np.empty(WORDS * len(incidence), np.uint64), np.empty(WORDS * len(incidence), np.uint64)
    members, essential = np.empty(64 * words, np.int32), np.empty(words, np.uint64)
    visits = np.empty(1, np.int64)
    clear(visits)
    sub = Subproblem(
        problem.good, problem.outside, rules, taken, incidence, visits, admitted, ready, members, essential
    )
    _admit_only_taken(sub)
    return sub


@in_place
def propagate(sub: Subproblem, rows: Array, blocks: int) -> bool:
    """Run Rivest's learner on `rows`, with the admitted rules among the first `blocks` blocks.

    Return whether it gets stuck on mixed rows. If so, `sub.ready` holds the rules applicable there.
    """
    moved = True
    while moved:
        for w in range(len(rows)):
            if sub.essential[w] & ~rows[w]:
                return False
        for label in range(len(sub.outside)):
            left = NONE
            for w in range(len(rows)):
                left |= rows[w] & sub.outside[label, w]
            if not left:
                return False
        count, moved = list_members(rows, sub.members), False
        sub.visits[0] += count * (blocks + 1)
        for block in range(blocks):
            ready = applicable(sub.incidence, block, sub.members, count)
            store(sub.ready, (WORDS * block,), ready)
            firing = ready & load(sub.admitted, (WORDS * block,))
            words = nonzero_words(firing)
            while words:
                bits = word(firing, lowest_bit(words))
                while bits:
                    rule = sub.rules[BLOCK * block + 64 * lowest_bit(words) + lowest_bit(bits)]
                    for w in range(len(rows)):
                        rows[w] &= ~sub.good[rule, w]
                    bits = without_lowest(bits)
                words, moved = without_lowest(words), True
    return True


@in_place
def separate(
    sub: Subproblem, order: Array, x: Array, limit: float, rows: Array, trial: Array, held: Array
) -> bool:
    """Shrink `rows` to those of a landmark, which `held` then holds. Give up once it has Σx ≥ `limit`."""
    _admit_only_taken(sub)
    if not propagate(sub, rows, len(sub.incidence)):
        return False
    copy(sub.ready, held)
    mass = 0.0
    for j in order:
        if held[j >> 6] & bit(j):
            good, removed = sub.good[sub.rules[j]], 0
            for w in range(len(rows)):
                trial[w] = rows[w] & ~good[w]
                removed += popcount(rows[w] & good[w])
            if not propagate(sub, trial, len(sub.incidence)):
                mass += x[j]
                if mass >= limit:
                    return False
                if removed == 1:  # Losing this row completes a list, so later trials can stop there.
                    for w in range(len(rows)):
                        sub.essential[w] |= rows[w] & good[w]
                continue
            copy(trial, rows)
            copy(sub.ready, held)
        sub.admitted[j >> 6] |= bit(j)
    return True


@in_place
def _admit_only_taken(sub: Subproblem) -> None:
    clear(sub.essential)
    clear(sub.admitted)
    for j in range(sub.taken):
        sub.admitted[j >> 6] |= bit(j)
