"""The rules on a part of the groups, enumerated by the kernel with the dominators that we name for it."""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dlsym.core.bitsets import Bitsets, pack
from dlsym.core.deadline import Deadline
from dlsym.core.decision_list import DecisionList
from dlsym.core.errors import LimitError, Undecided
from dlsym.kernel.rules import Rules
from dlsym.search.compiled.dominance import name_dominators
from dlsym.search.compiled.separation import Problem
from dlsym.search.state import Part, Search

CHEAP, AFFORDABLE = 1_500_000, 16_000_000
"""Limits on the words of memory that the rules of one width may take before they are pruned."""

_CHUNK = 8192


class Catalogue(NamedTuple):
    part: Part
    rules: Rules
    problem: Problem

    def ordered(self, chosen: NDArray[np.int32], default: int) -> DecisionList:
        """Rivest's learner on some rules that complete a list with this default."""
        good, bad, rest = self.rules.good[chosen], self.rules.bad[chosen], self.problem.everything
        goal, order = pack(~self.rules.groups.allowed[:, default]), []
        while (rest & goal).any():
            gains = np.bitwise_count(good & rest).sum(axis=1) * ~(bad & rest).any(axis=1)
            order.append(int(gains.argmax()))
            assert gains[order[-1]]
            rest = rest & ~good[order[-1]]
        rules = tuple(self.rules.spell(rule) for rule in chosen[order].tolist())
        return DecisionList(rules, self.rules.groups.classes[default])


class Catalogues:
    """The catalogue of all groups is made at most once, as two strategies want it."""

    def __init__(self, search: Search) -> None:
        self._search = search
        self._whole: Catalogue | None = None
        self._whole_exceeds = 0

    def whole(self, limit: int) -> Catalogue | None:
        if self._whole is None and limit > self._whole_exceeds:
            self._whole, self._whole_exceeds = self._made(np.arange(len(self._search.groups)), limit), limit
        return self._whole

    def of(self, part: Part, limit: int) -> Catalogue | None:
        """None if the rules are too many, or the time ran out."""
        return self.whole(limit) if len(part) == len(self._search.groups) else self._made(part, limit)

    def _made(self, part: Part, limit: int) -> Catalogue | None:
        everything = pack(np.ones(len(part), bool))
        dominators = partial(_dominators, everything, limit, self._search.deadline)
        try:
            rules = self._search.ledger.rules(part, dominators, limit)
        except (LimitError, Undecided):
            return None
        unit = float(np.median(rules.cost)) if len(rules.cost) else 1.0
        return Catalogue(part, rules, Problem(rules.good, rules.bad, rules.cost, everything, unit))


def _dominators(
    everything: Bitsets, limit: int, deadline: Deadline, good: Bitsets, bad: Bitsets, start: int
) -> NDArray[np.int64]:
    """The time is quadratic in the rules kept, so work in chunks and stop when they are too many."""
    named, kept = np.full(len(good), -1), np.arange(start)
    for begin in range(start, len(good), _CHUNK):
        if deadline.passed:
            raise Undecided
        if len(kept) > limit // 100:
            raise LimitError
        chunk = np.arange(begin, min(begin + _CHUNK, len(good)))
        both = np.concatenate([kept, chunk])
        found = name_dominators(good.take(both, axis=0), bad.take(both, axis=0), len(kept), everything)
        named[chunk] = np.where(found < 0, -1, both[found])
        kept = np.concatenate([kept, chunk[found < 0]])
    return named[start:]
