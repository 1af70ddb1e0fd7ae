"""Shorter lists that fit, by large-neighbourhood search.

The method is Shaw's ("Using Constraint Programming and Local Search Methods to Solve Vehicle Routing
Problems", CP 1998): remove parts of a solution, and let a tree search put it together again. Here the tree
search is the branch and cut of `landmarks`. The parts are a window of consecutive rules, which suits long
lists, or rules from all over the list, which suits short ones.

A replacement of equal cost is accepted too, so the list keeps changing until a cheaper one comes within
reach. A neighbourhood grows while its trees close in time, and shrinks when they do not.
"""

from abc import ABC, abstractmethod
from functools import partial

import numpy as np

from dlsym.core.data.bitsets import Bitsets, sizes
from dlsym.search.landmarks.compiled.branching import SearchNode
from dlsym.search.landmarks.pieces import explore, relax
from dlsym.search.landmarks.rule_pool import Chosen, RulePool, RulePools
from dlsym.search.runtime.budget import SECOND
from dlsym.search.runtime.schedule import Steps, compute
from dlsym.search.state import ExactSearch

_NARROWEST = 3
_MOST_RULES, _LONGEST_FOR_SUBSETS = 30_000, 60
_ROOT_ROUNDS = 25


def replace_windows(search: ExactSearch, pools: RulePools) -> Steps[None]:
    if (pool := (yield from pools.whole_when_due())) is not None:
        yield from _walk_on(search, pool, Windows(pool, search.seed()))


def replace_subsets(search: ExactSearch, pools: RulePools) -> Steps[None]:
    """Each tree has the whole pool live and runs most of the list at every step, so both must be small."""
    # Most tables are solved before the first tree would be.
    while search.work < SECOND // 10 or len(search.best) > _LONGEST_FOR_SUBSETS:
        yield None
    if (pool := (yield from pools.whole_when_due())) is not None and len(pool.rules.cost) <= _MOST_RULES:
        yield from _walk_on(search, pool, Subsets(pool, search.seed()))


def _walk_on(search: ExactSearch, pool: RulePool, neighbourhoods: "Neighbourhoods") -> Steps[None]:
    """Start again from the best list whenever that changes."""
    while True:
        origin = search.best
        neighbourhoods.rules = pool.matching(origin)
        while search.best is origin:
            if neighbourhoods.rules is None:
                yield None
                continue
            rules = yield from compute(partial(neighbourhoods.walk, search.cost, search.long_quota))
            if pool.rules.cost[rules].sum() < search.cost:
                search.offer(origin := pool.ordered(rules))


class Neighbourhoods(ABC):
    """`rules` are the present list, or None if the pool has no match for it. A tree gets `quota` work."""

    rules: Chosen | None
    quota: int

    def __init__(self, pool: RulePool, seed: int) -> None:
        self._pool, self._random, self._span = pool, np.random.default_rng(seed), 6.0

    def walk(self, to_beat: int, quota: int) -> tuple[Chosen, int]:
        """Replace rules until they cost less than `to_beat`, or the quota is spent."""
        rules, work = self._step()
        while work < quota and self._pool.rules.cost[rules].sum() >= to_beat:
            rules, more = self._step()
            work += more
        return rules, work

    def _step(self) -> tuple[Chosen, int]:
        """Return the rules after one replacement, and the work done."""
        assert self.rules is not None
        pool, random = self._pool, self._random
        rules, decided = pool.sequence(self.rules, random)
        node, work = self._opened(rules, decided, min(int(self._span), len(rules)))
        _, left, complete, more = explore(pool.problem, node, self.quota, int(random.integers(2**31)))
        if complete:
            rules, _ = pool.sequence(left[-1].rules[: left[-1].taken])
        timed_out = left and not complete
        self._span = max(self._span - 1, _NARROWEST) if timed_out else min(self._span + 0.5, len(rules))
        self.rules = rules
        return rules, work + more + 8 * pool.rules.good.size + 80_000 * len(rules)

    @abstractmethod
    def _opened(self, rules: Chosen, decided: Bitsets, span: int) -> tuple[SearchNode, int]:
        """The node in which all but `span` of the rules are taken, and the work that it took to make.

        One of the others is forbidden, or the same list would come back.
        """


class Windows(Neighbourhoods):
    quota = SECOND // 60

    def _opened(self, rules: Chosen, decided: Bitsets, span: int) -> tuple[SearchNode, int]:
        table, random = self._pool.rules, self._random
        start = int(np.clip(random.integers(len(rules)) - span // 2, 0, len(rules) - span))
        window = slice(start, start + span)
        budget = int(table.cost[rules[window]].sum())

        stop = window.stop + (window.stop == len(rules))  # The last window takes in the default.
        later = np.bitwise_or.reduce(decided[stop:])
        live = np.flatnonzero(sizes(table.good & np.bitwise_or.reduce(decided[start:stop])))
        # A rule that errs on a few later rows can still serve, if the rules for those can move up.
        live = live[sizes(table.bad[live] & later) <= random.choice([0, 0, 0, 1, 2])]
        live = live[(table.cost[live] <= budget) & (live != random.choice(rules[window]))]
        return self._pool.node(budget, np.delete(rules, window), live), 0


class Subsets(Neighbourhoods):
    """Each tree starts from the relaxation of the whole pool, whose landmarks mostly still hold."""

    quota = SECOND // 30

    def __init__(self, pool: RulePool, seed: int) -> None:
        super().__init__(pool, seed)
        everything = np.arange(len(pool.rules.cost), dtype=np.int32)
        self._root, self._rounds, self._span = pool.node(0, everything[:0], everything), 0, 12.0

    def _opened(self, rules: Chosen, decided: Bitsets, span: int) -> tuple[SearchNode, int]:
        pool, cost, work = self._pool, self._pool.rules.cost, 0
        while self._rounds < _ROOT_ROUNDS and work < self.quota:
            root = self._root._replace(budget=int(cost[rules].sum()))
            self._root, _, done = relax(pool.problem, root, self._rounds)
            self._rounds, work = self._rounds + 1, work + done
        freed, taken = np.split(self._random.permutation(rules), [span])
        live = np.delete(self._root.rules, [freed[0], *taken])
        node = pool.node(int(cost[freed].sum()), taken, live)
        return node._replace(x=self._root.x[node.rules], cuts=self._root.cuts, weight=self._root.weight), work
