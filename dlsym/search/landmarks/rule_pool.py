"""A rule pool holds the undominated rules on a part of the groups: the columns of the hitting-set problem.

The kernel enumerates them. The search only names a dominator for each rule that can go, which is quick to
check and slow to find.
"""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dlsym.core.data.bitsets import Bitsets, pack, sizes
from dlsym.core.deadline import Deadline
from dlsym.core.errors import LimitError, Undecided
from dlsym.core.formulas.decision_list import DecisionList
from dlsym.kernel.lists.rules import MAX_WORDS, Rules
from dlsym.search.landmarks.compiled.branching import SearchNode
from dlsym.search.landmarks.compiled.dominance import name_dominators
from dlsym.search.landmarks.compiled.separation import Problem
from dlsym.search.runtime.budget import SECOND
from dlsym.search.runtime.schedule import Steps
from dlsym.search.state import ExactSearch, Part

CHEAP, AFFORDABLE = 1_500_000, 12_000_000
"""Limits on the words of memory that the rules of one width may take before they are pruned."""

_WORK_A_WORD = 45
_MOST_TESTS = 20_000
_CHUNK = 8192
_MOST_COMPARISONS = 4 * 10**9

Chosen = NDArray[np.int32]


class RulePool(NamedTuple):
    """`problem` holds the same `rules` in the form that compiled code reads."""

    part: Part
    rules: Rules
    problem: Problem

    @classmethod
    def of(cls, part: Part, rules: Rules) -> "RulePool":
        unit = float(np.median(rules.cost)) if len(rules.cost) else 1.0
        everything, outside = pack(np.ones(len(part), bool)), pack(~rules.groups.allowed.T)
        return cls(part, rules, Problem(rules.good, rules.bad, rules.cost, everything, outside, unit))

    def node(self, budget: int, taken: Chosen, live: NDArray[Any]) -> SearchNode:
        """A node whose relaxation starts from nothing."""
        rules = np.concatenate([taken, live], dtype=np.int32)
        x = np.zeros(len(rules), np.float32)
        return SearchNode(0, budget, len(taken), rules, x, self.rules.good[:0], x[:0])

    def sequence(self, chosen: Chosen, random: np.random.Generator | None = None) -> tuple[Chosen, Bitsets]:
        """Rivest's learner on rules that make a list: those it uses, and the rows of each and of the default.

        It takes the rule that decides most rows, or with `random` any that is applicable.
        """
        good, bad, rest = self.rules.good[chosen], self.rules.bad[chosen], self.problem.everything
        order, decided = [], []
        while (rest & self.problem.outside).any(axis=1).all():
            ready = np.flatnonzero((good & rest).any(axis=1) & ~(bad & rest).any(axis=1))
            order.append(ready[random.integers(len(ready)) if random else sizes(good[ready] & rest).argmax()])
            decided.append(good[order[-1]] & rest)
            rest = rest ^ decided[-1]
        return chosen[order], np.array([*decided, rest])

    def ordered(self, chosen: Chosen) -> DecisionList:
        """The list that some rules make."""
        rules, decided = self.sequence(chosen)
        default = sizes(decided[-1] & self.problem.outside).argmin()
        return DecisionList(tuple(map(self.rules.spell, rules.tolist())), self.rules.groups.classes[default])

    def matching(self, decision_list: DecisionList) -> Chosen | None:
        """For each rule of a list that fits, the cheapest one here that can replace it, if any can."""
        groups, chosen = self.rules.groups, []
        fired = decision_list.fired(groups.columns, len(groups))
        rest = self.problem.everything
        for position in range(len(decision_list)):
            if (rows := pack(fired == position) & rest).any():
                fullest = np.bitwise_count(rows).argmax()
                able = np.flatnonzero(rows[fullest] & ~self.rules.good[:, fullest] == 0)
                for word in range(len(rows)):
                    missed, spoilt = (
                        rows[word] & ~self.rules.good[able, word],
                        rest[word] & self.rules.bad[able, word],
                    )
                    able = able[missed | spoilt == 0]
                if not able.size:
                    return None
                chosen.append(able[0])
                rest = rest & ~self.rules.good[able[0]]
        return np.array(chosen, np.int32)


class RulePools:
    """The pool of all groups is made at most once, as several strategies want it."""

    def __init__(self, search: ExactSearch) -> None:
        self._search = search
        self._whole: RulePool | None = None
        self._whole_exceeds = 0

    def whole(self, limit: int) -> RulePool | None:
        if self._whole is None and limit > self._whole_exceeds:
            self._whole, self._whole_exceeds = self._made(np.arange(len(self._search.groups)), limit), limit
        return self._whole

    def whole_when_due(self) -> Steps[RulePool | None]:
        """For finding lists. A large pool must wait, so that an easy table or a proof in reach does not."""
        search = self._search
        for limit, due, if_within_reach in (CHEAP, 0, 0), (AFFORDABLE, 0.5, 0.5), (MAX_WORDS, 2, 30):
            while self._whole is None and search.work < SECOND * (
                if_within_reach if search.within_reach else due
            ):
                yield None
            self.whole(limit)
        return self._whole

    def of(self, part: Part, limit: int) -> RulePool | None:
        """None if the rules are too many, or the time ran out."""
        return self.whole(limit) if len(part) == len(self._search.groups) else self._made(part, limit)

    def pruned(self, part: Part) -> RulePool | None:
        """A pool for a long tree, which repays a longer search for dominators."""
        return self._made(part, AFFORDABLE, 10 * _MOST_COMPARISONS)

    def _made(self, part: Part, limit: int, comparisons: int = _MOST_COMPARISONS) -> RulePool | None:
        if self._search.budget.remaining < limit * _WORK_A_WORD:
            return None  # Joining rules cannot be interrupted.
        everything, tests = pack(np.ones(len(part), bool)), self._search.most_tests(part)
        if tests * len(everything) > limit or (tests > _MOST_TESTS and self._search.ledger.width != 1):
            return None
        dominators = partial(_dominators, everything, self._search.deadline, comparisons)
        try:
            rules = self._search.ledger.rules(part, dominators, limit)
        except (LimitError, Undecided):
            return None
        return RulePool.of(part, rules)


def _dominators(
    everything: Bitsets, deadline: Deadline, comparisons: int, good: Bitsets, bad: Bitsets, start: int
) -> NDArray[np.int64]:
    """The time is quadratic in the rules kept. Once they are many, the later ones are kept unexamined."""
    named, kept = np.full(len(good), -1), np.arange(start)
    for begin in range(start, len(good), _CHUNK):
        if deadline.passed:
            raise Undecided
        if len(kept) * (begin - start) > comparisons:
            break
        chunk = np.arange(begin, min(begin + _CHUNK, len(good)))
        both = np.concatenate([kept, chunk])
        found = name_dominators(good.take(both, axis=0), bad.take(both, axis=0), len(kept), everything)
        named[chunk] = np.where(found < 0, -1, both[found])
        kept = np.concatenate([kept, chunk[found < 0]])
    return named[start:]
