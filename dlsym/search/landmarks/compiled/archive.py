"""The archive holds every landmark that a piece of the tree has met, and some from earlier pieces.

A landmark that one node needed often cuts off the solution of another, and looking through thousands takes
about as long as separating one. A landmark's name is its place here.
"""

from typing import NamedTuple

import numpy as np

from dlsym.search.landmarks.compiled.incidence import applicable
from dlsym.search.landmarks.compiled.products import STRIP, combine_rows, whole_strips
from dlsym.search.runtime.jit import allocating, in_place
from dlsym.search.simd.sets import NONE, Array, list_members
from dlsym.search.simd.vectors import WORDS, load, nonzero_words, splat, store

SIZE, LINES = range(2)
_NEW_LANDMARKS, _NEW_MEMBERS, _MOST_LINES = 4096, 1 << 18, 2048


class Archive(NamedTuple):
    """The rows of landmark i are the bitset `sets[:, i]`, and again `members[starts[i] : starts[i + 1]]`.

    A rule gets a `line` when x first uses it. That line of `holders` is the set of the landmarks that hold
    the rule, among the first `filled[line]`. `counts` says how many landmarks and lines there are.
    """

    sets: Array
    members: Array
    starts: Array
    line: Array
    holders: Array
    filled: Array
    counts: Array

    @classmethod
    def with_room(cls, known: Array, rules: int) -> "Archive":
        """An empty one, for the `known` landmarks and those of one piece."""
        room, words = (len(known) + _NEW_LANDMARKS) // STRIP * STRIP, known.shape[1]
        members = int(np.bitwise_count(known).sum()) + _NEW_MEMBERS + 128 * words
        lines = min(rules + 1, _MOST_LINES)
        return cls(
            np.zeros((words, room), np.uint64),
            np.empty(members, np.int32),
            np.zeros(room + 1, np.int64),
            np.full(rules, -1),
            np.empty((lines, room // 8), np.uint8),
            np.zeros(lines, np.int64),
            np.zeros(2, np.int64),
        )


@in_place
def has_space(archive: Archive) -> bool:
    """For two more landmarks: one from separation, and one that closes a node."""
    size, rows = archive.counts[SIZE], 64 * len(archive.sets)
    return bool(size + 2 < len(archive.starts) and archive.starts[size] + 2 * rows <= len(archive.members))


@in_place
def has_lines(archive: Archive) -> bool:
    return bool(archive.counts[LINES] < len(archive.filled))


@in_place
def enter(archive: Archive, rows: Array) -> int:
    """Add a landmark, and return its name."""
    name: int = archive.counts[SIZE]
    for w in range(len(rows)):
        archive.sets[w, name] = rows[w]
    start = archive.starts[name]
    archive.starts[name + 1] = start + list_members(rows, archive.members[start:])
    archive.counts[SIZE] = name + 1
    return name


@in_place
def find_held(archive: Archive, incidence: Array, names: Array, start: int, stop: int, held: Array) -> None:
    """For i from `start` to `stop`, let `held[i]` be the positions of the rules in landmark `names[i]`."""
    for i in range(start, stop):
        rows = archive.members[archive.starts[names[i]] : archive.starts[names[i] + 1]]
        for block in range(len(incidence)):
            store(held, (i, WORDS * block), applicable(incidence, block, rows, len(rows)))


@allocating
def masses(archive: Archive, good: Array, bad: Array, rules: Array, x: Array) -> Array:
    """Σx on each landmark, up to the last whole byte of them. Rules that get no line are left out of it."""
    sets, _, _, line_of, holders, filled, counts = archive
    lines, values, used = np.empty(len(rules), np.int32), np.empty(len(rules), np.int16), 0
    for k in range(len(rules)):
        rule = rules[k]
        if x[k] > 0 and line_of[rule] < 0 and counts[LINES] < len(filled):
            line_of[rule] = counts[LINES]
            counts[LINES] += 1
        line = line_of[rule]
        if x[k] > 0 and line >= 0:
            for byte in range(filled[line] >> 3, counts[SIZE] >> 3):
                touched = spoilt = splat(NONE)
                for w in range(len(sets)):
                    rows = load(sets, (w, WORDS * byte))
                    touched = touched | (rows & splat(good[rule, w]))
                    spoilt = spoilt | (rows & splat(bad[rule, w]))
                holders[line, byte] = nonzero_words(touched) & ~nonzero_words(spoilt)
            filled[line], lines[used], values[used] = counts[SIZE], line, x[k]
            used += 1
    result = np.empty(whole_strips(counts[SIZE]), np.int16)
    combine_rows(holders, lines, values, used, result)
    return result[: counts[SIZE] & ~7]
