"""The linear relaxation at the root, which gives the first lower bound and a warm start to every tree."""

import math
from functools import partial

import numpy as np

from dlsym.kernel.lists.tree import LandmarkProof
from dlsym.search.landmarks.compiled.branching import SearchNode
from dlsym.search.landmarks.compiled.separation import Problem
from dlsym.search.landmarks.orbits import Orbits
from dlsym.search.landmarks.pieces import relax
from dlsym.search.landmarks.rule_pool import RulePool
from dlsym.search.landmarks.tree import SearchTree
from dlsym.search.runtime.budget import SECOND
from dlsym.search.runtime.schedule import Steps, compute
from dlsym.search.state import ExactSearch

_PATIENCE = 4


class RootRelaxation:
    def __init__(self, search: ExactSearch, pool: RulePool) -> None:
        self._search, self._pool, self.rules = search, pool, pool.rules
        self.orbits = Orbits(self.rules)
        everything = np.arange(len(self.rules.cost), dtype=np.int32)
        self._node = pool.node(0, everything[:0], everything)
        self._bounds = [0.0]  # The best so far, after each call of `relax`.
        self._overgrown = False

    @property
    def value(self) -> float:
        return self._bounds[-1]

    def tree(self, proof: LandmarkProof) -> SearchTree:
        return SearchTree(self._search, self._pool, proof, self._node, self.orbits)

    def improve(self) -> Steps[None]:
        """Improve the relaxation until it stalls. The kernel checks the bound as it rises."""
        search, certify_at = self._search, self._search.work + SECOND // 5
        while self.rules.groups.mixed:
            # A bound far below the best list calls for more groups, rather than for more precision.
            hasty = len(self._pool.part) < len(search.groups) and 2 * self.value < search.cost
            aim = 1.2 if hasty else 1.01, search.cost - 1
            if not _rising(self._bounds, *aim):
                break
            state = self._pool.problem, self._node, self._bounds
            self._node = yield from compute(partial(_relaxed, *state, *aim, search.quota, search.seed()))
            if search.work > certify_at:
                yield from self._certify()
                certify_at = search.work + SECOND // 2
        yield from self._certify()

    def _certify(self) -> Steps[None]:
        budget = min(math.ceil(self.value * 0.998), self._search.cost) - 1
        if budget >= self._search.ledger.lower_bound and not self._overgrown:
            tree = self.tree(LandmarkProof(self.rules, budget))
            yield from tree.grow()
            self._overgrown = tree.overgrown


def _rising(bounds: list[float], gain: float, enough: int) -> bool:
    """A bound has stalled once the last quarter of the calls, and a few more, gained less than `gain`."""
    back = 3 * len(bounds) // 4 - _PATIENCE
    return bounds[-1] <= enough and (back < 0 or bounds[-1] > gain * bounds[back])


def _relaxed(
    problem: Problem, node: SearchNode, bounds: list[float], gain: float, enough: int, quota: int, seed: int
) -> tuple[SearchNode, int]:
    work = 0
    while work < quota and _rising(bounds, gain, enough):
        budget = min(enough, int(1.1 * bounds[-1] + 2 * problem.unit))
        node, bound, done = relax(problem, node._replace(budget=budget), seed + len(bounds))
        bounds.append(max(bound, bounds[-1]))
        work += done
    return node, work
