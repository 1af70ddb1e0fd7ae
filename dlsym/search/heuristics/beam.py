"""Short lists that fit, by beam search over the rule pool.

A state is the set of rows that some first rules leave. For each cost, the beam keeps the states with the
fewest pairs of differently labelled rows. It builds lists from the front, and so does better on long ones
than local search, which then polishes them. The search is repeated with ever wider beams.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dlsym.core.data.bitsets import Bitsets, first_of_each, pack, sizes
from dlsym.core.formulas.decision_list import DecisionList
from dlsym.search.heuristics.compiled.successors import best_successors, incidence_of
from dlsym.search.landmarks.rule_pool import RulePool, RulePools
from dlsym.search.runtime.schedule import Steps, compute
from dlsym.search.state import ExactSearch

_WIDTHS = (4, 32, 128, 512, 2048, 8192, 32768)
_MOVES = 6
_LONG_LIST = 50
_MOST_WORDS = 1 << 26
_WORDS_A_STEP = 1 << 26


class _Layer(NamedTuple):
    """Each state is reached by `rule` from the state numbered `parent` among all those expanded."""

    rows: Bitsets
    parent: NDArray[np.intp]
    rule: NDArray[np.int64]


def beam_search(search: ExactSearch, pools: RulePools) -> Steps[None]:
    pool = yield from pools.whole_when_due()
    if pool is None:
        return
    incidence = incidence_of(pool.problem, np.arange(len(pool.rules.cost), dtype=np.int32))
    for width in _WIDTHS:
        size = width * _MOVES * len(pool.problem.everything) * len(search.groups.classes)
        if size * int(pool.rules.cost.max()) <= _MOST_WORDS:
            beam = _Beam(pool, incidence, width)
            steps = beam.expansions()
            while beam.spent < search.cost:
                quota = search.long_quota if len(search.best) > _LONG_LIST else search.quota
                found = yield from compute(partial(beam.advance, steps, search.cost, quota))
                if found is not None:
                    search.offer(found)


class _Beam:
    """`spent` is the cost of the states that are being expanded, and infinite once the beam has ended."""

    def __init__(self, pool: RulePool, incidence: Bitsets, width: int) -> None:
        self._pool, self._incidence, self._width = pool, incidence, width
        self._outside, allowed = pool.problem.outside, pool.rules.groups.allowed
        self._majority = pack(allowed.argmax(axis=1) == np.arange(len(self._outside))[:, None])
        self._parents: list[int] = []
        self._rules: list[int] = []
        self._found: DecisionList | None = None
        self.spent = 0.0

    def advance(self, steps: Iterator[int], to_beat: int, quota: int) -> tuple[DecisionList | None, int]:
        """Take some of its `expansions`. Return the list, if it has reached one, and the work done."""
        work = 0
        while work < quota and self.spent < to_beat:
            work += next(steps, 0)
        return self._found, work

    def expansions(self) -> Iterator[int]:
        """Yield the work of each step."""
        start = _Layer(self._pool.problem.everything[None], np.array([-1]), np.array([-1]))
        frontier: dict[int, list[_Layer]] = defaultdict(list, {0: [start]})
        batch = max(1, _WORDS_A_STEP // self._incidence.size)
        while frontier:
            self.spent = spent = min(frontier)
            states, others, work = self._best_of(frontier.pop(spent))
            yield work
            first = len(self._parents)
            self._parents += states.parent.tolist()
            self._rules += states.rule.tolist()
            if not others.all():
                self._found = self._pool.ordered(self._path(first + int(others.min(axis=1).argmin())))
                break
            for i in range(0, len(others), batch):
                children, work = self._children(states.rows[i : i + batch], others[i : i + batch], first + i)
                for cost, reached in children.items():
                    frontier[spent + cost].append(reached)
                yield work
        self.spent = math.inf

    def _best_of(self, candidates: list[_Layer]) -> tuple[_Layer, NDArray[np.int64], int]:
        """The best distinct states, how many rows of each do not allow each class, and the work done."""
        rows, parent, rule = map(np.concatenate, zip(*candidates, strict=True))
        counts = np.array([sizes(rows & members) for members in self._majority])
        kept = np.argsort(counts.sum(axis=0) ** 2 - (counts**2).sum(axis=0), kind="stable")[: 4 * self._width]
        kept = kept[first_of_each(rows[kept])[: self._width]]
        others = np.column_stack([sizes(rows[kept] & members) for members in self._outside])
        best = _Layer(rows[kept], parent[kept], rule[kept])
        return best, others, 200_000 + 30 * counts.size * rows.shape[1]

    def _children(
        self, rows: Bitsets, others: NDArray[np.int64], first: int
    ) -> tuple[dict[int, _Layer], int]:
        _, rules, problem = self._pool
        moves = np.zeros((len(rows), rules.cost.max() + 1, _MOVES, 2), np.int64)
        work = best_successors(problem, rules.labels, self._incidence, rows, others, moves)
        children = {}
        for cost in np.flatnonzero(moves[:, :, 0, 0].any(axis=0)).tolist():
            state, slot = np.nonzero(moves[:, cost, :, 0])
            rule = moves[state, cost, slot, 1]
            children[cost] = _Layer(rows[state] & ~rules.good[rule], first + state, rule)
        return children, 200_000 + work

    def _path(self, state: int) -> NDArray[np.int32]:
        path = []
        while self._parents[state] >= 0:
            path.append(self._rules[state])
            state = self._parents[state]
        return np.array(path, np.int32)
