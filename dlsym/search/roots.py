"""The relaxation at the root of each default's tree. The least of them is the first lower bound."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from dlsym.kernel.landmarks import Refutation
from dlsym.search.catalogue import Catalogue
from dlsym.search.compiled.branching import Node, relax
from dlsym.search.schedule import SECOND, Steps, together
from dlsym.search.state import Search
from dlsym.search.tree import Tree

_PATIENCE = 3


class _Root(NamedTuple):
    """`bounds` holds the best bound so far, after each call of `relax`."""

    node: Node
    bounds: tuple[float, ...] = (0.0,)

    def rising(self, gain: float, enough: int) -> bool:
        """It has stalled once the last quarter of the calls, and a few more, have gained less than `gain`."""
        back, bound = 3 * len(self.bounds) // 4 - _PATIENCE, self.bounds[-1]
        return bound <= enough and (back < 0 or bound > gain * self.bounds[back])


class Roots:
    def __init__(self, search: Search, catalogue: Catalogue) -> None:
        self._search, self._catalogue, self.rules = search, catalogue, catalogue.rules
        rules, defaults = np.arange(len(catalogue.rules.cost), dtype=np.int32), len(search.groups.classes)
        self._roots = [_Root(catalogue.node(default, 0, rules[:0], rules)) for default in range(defaults)]

    @property
    def value(self) -> float:
        return min(root.bounds[-1] for root in self._roots)

    def tree(self, refutation: Refutation) -> Tree:
        return Tree(self._search, self._catalogue, refutation, [root.node for root in self._roots])

    def climb(self) -> Steps[None]:
        """Improve the two weakest roots until the weakest stalls. The kernel checks the bound as it rises."""
        search, certify_at = self._search, self._search.work + SECOND // 5
        while self.rules.groups.mixed:
            hasty = len(self._catalogue.part) < len(search.groups) and 2 * self.value < search.cost
            aim = 1.2 if hasty else 1.01, search.cost - 1
            weakest = sorted(range(len(self._roots)), key=lambda default: self._roots[default].bounds[-1])[:2]
            if not self._roots[weakest[0]].rising(*aim):
                break
            runs = [partial(self._relaxed, self._warm(d), *aim, search.quota, search.seed()) for d in weakest]
            for default, root in zip(weakest, (yield from together(*runs)), strict=True):
                self._roots[default] = root
            if search.work > certify_at:
                yield from self._certify()
                certify_at = search.work + SECOND // 2
        yield from self._certify()

    def _warm(self, default: int) -> _Root:
        """Most landmarks hold for every default, so a new root starts from those of another."""
        root = self._roots[default]
        richest = max((other.node for other in self._roots), key=lambda node: len(node.pool.weight))
        return root if len(root.bounds) > 1 else _Root(richest._replace(goal=root.node.goal))

    def _relaxed(self, root: _Root, gain: float, enough: int, quota: int, seed: int) -> tuple[_Root, int]:
        problem, work = self._catalogue.problem, 0
        while work < quota and root.rising(gain, enough):
            budget = min(enough, int(1.1 * root.bounds[-1] + 2 * problem.unit))
            node, bound, done = relax(problem, root.node._replace(budget=budget), seed + len(root.bounds))
            root, work = _Root(node, (*root.bounds, max(bound, root.bounds[-1]))), work + done
        return root, work

    def _certify(self) -> Steps[None]:
        budget = min(math.ceil(self.value * 0.998), self._search.cost) - 1
        if budget >= self._search.ledger.lower_bound:
            yield from self.tree(Refutation(self.rules, budget)).grow()
