"""The relaxation: minimise Σ cost·x over x ≥ 0, with Σx ≥ 1 on every landmark.

Its dual gives each landmark a weight, and any weights at all yield a bound (see `kernel.lists.landmarks`).
A round improves them by `multipliers`, on the rules with the highest z only. In between it looks for
landmarks that x misses, first in the archive and then by separation.

The constants were tuned together, for the least time to close whole trees and check them.
"""

from typing import NamedTuple

import numpy as np
from numpy import float32, int16

from dlsym.search.landmarks.compiled.archive import Archive, enter, find_held, has_space, masses
from dlsym.search.landmarks.compiled.multipliers import GRAIN, LARGEST, UNIT, Multipliers, ascend
from dlsym.search.landmarks.compiled.products import combine_rows
from dlsym.search.landmarks.compiled.separation import Problem, Subproblem, new_subproblem, separate
from dlsym.search.runtime.jit import allocating, in_place
from dlsym.search.simd.sets import Array, clear, copy, overlap
from dlsym.search.simd.vectors import (
    LANES,
    SHORTS,
    at_most,
    exceeds,
    floats,
    load,
    lowest_bit,
    splat,
    total,
    without_lowest,
)

_RHO = 2.2
_SWEEPS_BEFORE, _SWEEPS_AFTER = 4, 8  # Before and after looking for landmarks.
_SWEEPS_STIFF, _STIFFER = 4, 6  # The last sweeps, and how many times greater their ρ is.
_LONGEST_STEP, _LONGEST_AT_ROOT = 0.05, 0.02  # A large relaxation that starts from nothing would oscillate.
_STALE = 1.35  # The root keeps a weightless landmark with less Σx than this. A node leaves it to the archive.
_RECALLED = 0.88  # One with less Σx than this comes back from there,
_MISSED = 0.95  # and separation looks for one with less than this.
_MOST_RECALLED, _CANDIDATES = 20, 512
_BLENDED = 0.25  # How often separation starts from the rows of two known landmarks.
_NEAR_SHARE, _NEAR_AT_LEAST = 0.025, 35
_BUCKETS = 256


class Relaxation(NamedTuple):
    """That of one node, whose taken rules leave the rows `rest`.

    Its cuts are the landmarks `names`. Cut i has the dual `weight[i]`, and holds the rules `held[i]`.
    `x`, `cost` and `loads` are by position in `sub`, and padded to whole strips.
    """

    sub: Subproblem
    rest: Array
    names: Array
    weight: Array
    held: Array
    x: Array
    cost: Array
    loads: Array


@in_place
def attempts(cuts: int, at_root: bool) -> int:
    """How many times a round tries to separate a landmark. The root has no archive to draw on."""
    return max(11, cuts // 16) if at_root else max(3, cuts // 52)


@in_place
def most_new_cuts(cuts: int, at_root: bool) -> int:
    return attempts(cuts, at_root) + _MOST_RECALLED


@in_place
def integral(weight: float) -> int:
    return min(int(weight * GRAIN + 0.5), LARGEST)


@in_place
def without_met_cuts(sub: Subproblem, names: Array, weight: Array, held: Array, start: int, size: int) -> int:
    """Remove those from `start` on that hold a taken rule, and return the new number of cuts."""
    taken = sub.admitted[: (sub.taken + 63) // 64]
    for i in range(size - 1, start - 1, -1):
        if overlap(taken, held[i]):
            size = _remove_cut(names, weight, held, i, size)
    return size


@in_place
def _remove_cut(names: Array, weight: Array, held: Array, i: int, size: int) -> int:
    """The last cut takes its place."""
    names[i], weight[i] = names[size - 1], weight[size - 1]
    copy(held[size - 1], held[i])
    return size - 1


@allocating
def compute_loads(held: Array, weight: Array, size: int, loads: Array) -> int:
    """Find each rule's load under the integer weights, and return the sum of those."""
    cuts, factors, count, weights = np.empty(size, np.int32), np.empty(size, int16), 0, 0
    for i in range(size):
        cuts[count], factors[count] = i, integral(weight[i])
        weights += factors[count]
        count += factors[count] > 0
    combine_rows(held, cuts, factors, count, loads)
    return weights


@in_place
def price_and_slack(weights: int, loads: Array, cost: Array, budget: int) -> tuple[int, int]:
    """The slack is least at the lowest price at which the overloaded rules fit in the budget."""
    price, high = 0, 0
    for j in range(len(loads)):
        high = max(high, int(loads[j]))
    if high == LARGEST:  # The load may be greater still, so these weights show nothing.
        return 1, 2**40
    while price < high:
        middle, overloaded = (price + high) // 2, splat(float32(0))
        for j in range(0, len(cost), LANES):
            each = load(cost, (j,))
            overloaded = overloaded + each * exceeds(floats(load(loads, (j,))), each * splat(float32(middle)))
        price, high = (middle + 1, high) if total(overloaded) > budget else (price, middle)
    slack = price * budget - weights
    for j in range(len(cost)):
        slack += max(0, int(loads[j]) - price * int(cost[j]))
    return price, slack


@allocating
def improve(
    problem: Problem, archive: Archive, relaxation: Relaxation, size: int, at_root: bool
) -> tuple[int, int]:
    """One round. Update `x` and the cuts, and return the new number of cuts and the work done."""
    sub, rest, names, weight, held, x, cost, loads = relaxation
    taken, count, room, inherited = sub.taken, len(sub.rules), len(names), size
    keys, order = np.empty(count, float32), np.empty(count, np.int32)
    used = overloaded = 0
    for j in range(count):
        keys[j] = x[j] + float32(_RHO / GRAIN) * loads[j] - float32(_RHO / problem.unit) * cost[j]
        used += x[j] > 0
        overloaded += keys[j] > 0
    _rank(keys, taken, order)
    busy = max(used, overloaded)
    per_busy = min(1.55 + busy / 350, 3.0)  # A large relaxation oscillates unless it sees more of the rules.
    wanted = int(per_busy * busy + _NEAR_SHARE * count) + _NEAR_AT_LEAST
    lanes = (min(count, taken + wanted) + SHORTS - 1) // SHORTS * SHORTS
    width = min(count, lanes)

    rules, near_x, z = np.empty(width, np.int32), np.empty(lanes, int16), np.empty(lanes, int16)
    for k in range(lanes):
        near_x[k], z[k] = 0, -UNIT
    for k in range(width):
        rules[k], near_x[k] = sub.rules[order[k]], x[order[k]] * UNIT
        z[k] = min(max(int(keys[order[k]] * UNIT), -LARGEST), LARGEST)
    near = new_subproblem(problem, rules, taken)
    near_held, mass = np.empty((len(weight), len(near.ready)), np.uint64), np.empty(len(weight), float32)
    # Long steps overload the rules left out.
    longest = float32((_LONGEST_AT_ROOT if at_root else _LONGEST_STEP) / _RHO * (width / count) ** 0.3)
    pace, amounts = np.empty(2 * len(weight), float32), np.empty(SHORTS, int16)
    active, crowding = np.empty(lanes, int16), np.empty(lanes, int16)
    state = Multipliers(near_held, weight, mass, pace, near_x, z, longest, amounts, active, crowding)
    find_held(archive, near.incidence, names, 0, size, near_held)
    ascend(state, 0, size, _SWEEPS_BEFORE, _RHO)

    near_x[:taken] = LARGEST  # A landmark that holds a taken rule is met.
    size += _recall(masses(archive, problem.good, problem.bad, rules, near_x), names, size)
    near_x[:taken] = 0
    weight[inherited:size] = 0
    find_held(archive, near.incidence, names, inherited, size, near_held)
    size = without_met_cuts(near, names, weight, near_held, inherited, size)
    ascend(state, inherited, size, 1, _RHO)

    turn, tries = np.empty(width, np.int32), min(attempts(size, at_root), room - size)
    rows, trial = np.empty(len(rest), np.uint64), np.empty(len(rest), np.uint64)
    for _ in range(tries):
        _shuffle(near_x, z, keys[:width])
        _rank(keys[:width], taken, turn)
        _starting_rows(archive.sets, names, weight, size, rest, rows)
        if has_space(archive) and separate(
            near, turn[taken:], near_x, _MISSED * UNIT, rows, trial, near_held[size]
        ):
            names[size], weight[size] = enter(archive, rows), 0
            size += 1
            ascend(state, size - 1, size, 1, _RHO)
    ascend(state, 0, size, _SWEEPS_AFTER, _RHO)

    clear(x)
    for k in range(taken, width):
        x[order[k]] = near_x[k] / UNIT
    if not at_root:  # A greater ρ leaves the rules less overloaded. It comes last, as it makes x jump about.
        for k in range(width):
            z[k] = min(max(near_x[k] + _STIFFER * (z[k] - near_x[k]), -LARGEST), LARGEST)
        ascend(state, 0, size, _SWEEPS_STIFF, _STIFFER * _RHO)
    work = size * (width + count // 12) + 16 * tries * width + 3 * near.visits[0] // 2 + 4 * count * len(rest)
    find_held(archive, sub.incidence, names, inherited, size, held)
    for i in range(size - 1, -1, -1):
        if weight[i] == 0 and (mass[i] > _STALE or not at_root):
            size = _remove_cut(names, weight, held, i, size)
    return size, work


@allocating
def _recall(mass: Array, names: Array, size: int) -> int:
    """Add to the `size` names those of the landmarks with the least mass, and return how many."""
    for i in range(size):
        if names[i] < len(mass):
            mass[names[i]] = LARGEST
    missed, keys, found = np.empty(_CANDIDATES, np.int32), np.empty(_CANDIDATES, float32), 0
    for first in range((len(mass) - 1) // SHORTS * SHORTS, -1, -SHORTS):
        bits = at_most(load(mass, (first,)), splat(int16(_RECALLED * UNIT)))
        while bits and found < _CANDIDATES:
            name = first + lowest_bit(bits)
            missed[found], keys[found] = name, 1 - mass[min(name, len(mass) - 1)] / UNIT
            found += name < len(mass)
            bits = without_lowest(bits)
    order = np.empty(found, np.int32)
    _rank(keys[:found], 0, order)
    found = min(min(found, _MOST_RECALLED), len(names) - size)
    for k in range(found):
        names[size + k] = missed[order[k]]
    return found


@in_place
def _shuffle(x: Array, z: Array, keys: Array) -> None:
    """Noisy priorities. Much noise finds better landmarks than little does."""
    salt = np.uint32(np.random.random() * 2**32)
    for j in range(len(keys)):
        # A hash of the position, since the steps of a generator could not run side by side.
        mixed = np.uint32(np.uint32(np.uint32(j) ^ salt) * np.uint32(0x9E3779B1))
        mixed = np.uint32(np.uint32(mixed ^ (mixed >> np.uint32(15))) * np.uint32(0x2C1B3C6D))
        noise = float32(np.int32(mixed >> np.uint32(1))) * float32(2.0**-31)
        if_used = float32(x[j]) * noise * (float32(0.25) + float32(0.75) * noise)
        if_unused = float32(z[j]) * (float32(1) + float32(2) * noise)
        keys[j] = (if_used if x[j] > 0 else if_unused) * float32(1 / UNIT)


@in_place
def _starting_rows(sets: Array, names: Array, weight: Array, size: int, rest: Array, rows: Array) -> None:
    if size == 0 or np.random.random() > _BLENDED:
        copy(rest, rows)
        return
    first, second = int(np.random.random() * size), int(np.random.random() * size)
    for _ in range(4):
        if weight[first] == 0:
            first = int(np.random.random() * size)
    for w in range(len(rows)):
        rows[w] = sets[w, names[first]] | sets[w, names[second]]


@allocating
def _rank(keys: Array, fixed: int, order: Array) -> None:
    """Leave the first `fixed` positions alone, and sort the others by falling key, finely near 0."""
    buckets, starts = np.empty(len(keys), np.uint32), np.empty(_BUCKETS, np.uint32)
    for j in range(len(keys)):
        root = np.copysign(np.sqrt(np.abs(keys[j])), keys[j])
        place = float32(_BUCKETS // 2) - root * float32(_BUCKETS // 3)
        buckets[j] = np.int32(min(max(place, float32(1)), float32(_BUCKETS - 1)))
    clear(buckets[:fixed])
    clear(starts)
    for j in range(len(keys)):
        starts[buckets[j]] += 1
    before = 0
    for bucket in range(_BUCKETS):
        starts[bucket], before = before, before + starts[bucket]
    for j in range(len(keys)):
        order[starts[buckets[j]]] = j
        starts[buckets[j]] += 1
