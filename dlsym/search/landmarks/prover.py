"""Raising the proved bound, budget by budget, until it meets the best list.

The prover works on a part of the groups, which is all of them if their rules are few. Otherwise it starts
from the hardest groups. It takes more while that raises the relaxation, and when a list that fits the part
errs on the whole. With numeric columns it first refutes the smallest budgets, each on a few counterexamples.
"""

import math

import numpy as np

from dlsym.core.formulas.decision_list import DecisionList, Measure
from dlsym.kernel.lists.tree import LandmarkProof
from dlsym.search.heuristics.counterexamples import Counterexamples
from dlsym.search.landmarks.root import RootRelaxation
from dlsym.search.landmarks.rule_pool import AFFORDABLE, CHEAP, RulePool, RulePools
from dlsym.search.runtime.budget import SECOND
from dlsym.search.runtime.schedule import Steps, report
from dlsym.search.state import FEW_RULES, ExactSearch, Part, has_thresholds

_FEW_GROUPS, _FIRST_PART = 640, 64
_FEW_TESTS = 256
_MOST_RULES = 150_000
_EASY_BUDGET, _WORK_A_RULE = 3, 10_000
_WORTH_GROWING = 1.04
_GROWTH = 5.0  # Each tree should take about this many times the work of the one before.


def prove_by_landmarks(search: ExactSearch, pools: RulePools) -> Steps[None]:
    """Ends early if the part that it needs has too many rules, or the proof outgrows its limit."""
    unfinished, previous, can_grow = search.tree, 0.0, search.tree is None
    if unfinished is None:
        yield from _refute_few_rules(search, pools)
        pool = None if search.solved else (yield from _first_pool(search, pools))
    else:
        pool = RulePool.of(search.ledger.evidence(unfinished)["groups"], unfinished.rules)
    while pool is not None and not search.solved:
        root = RootRelaxation(search, pool)
        yield from root.improve()
        if search.solved:
            return
        if can_grow:
            larger = _whole_if_alike(search, pools, pool)
            if larger is None and root.value > _WORTH_GROWING * previous:
                larger = _larger_pool(search, pools, pool.part, root.value)
                previous, can_grow = root.value, larger is not None
            if larger is not None:
                pool = larger
                continue
        spurious, unfinished = (yield from _deepen(search, root, unfinished)), None
        if spurious is None:
            return
        misfits = search.hardest(max(8, len(pool.part) // 4), search.groups.misfits(spurious))
        pool, previous = pools.of(np.union1d(pool.part, misfits), AFFORDABLE), math.inf


def _refute_few_rules(search: ExactSearch, pools: RulePools) -> Steps[None]:
    """Numeric columns have more thresholds the more groups there are, so each budget gets its own few."""
    if search.ledger.measure is not Measure.RULES or not has_thresholds(search.groups):
        return
    if search.most_tests(np.arange(len(search.groups))) <= _FEW_TESTS:
        return
    if len(search.groups) <= _FEW_GROUPS and pools.whole(CHEAP):
        return
    counterexamples = Counterexamples(search)
    # The trees soon get large, and pay only if they may finish the proof.
    while not search.solved and (search.ledger.lower_bound <= _EASY_BUDGET or search.cost <= FEW_RULES):
        budget = search.ledger.lower_bound
        part = yield from counterexamples.against(budget)
        if search.solved or part is None or (pool := pools.pruned(part)) is None:
            return
        yield report(_WORK_A_RULE * len(pool.rules.cost))
        root = RootRelaxation(search, pool)
        yield from root.improve()
        if search.ledger.lower_bound > budget or search.solved:
            continue
        tree = root.tree(LandmarkProof(root.rules, budget))
        search.tree = tree.proof
        yield from tree.grow()
        if tree.found is not None and search.offer(tree.found).size:
            if not counterexamples.add(tree.found):
                return
        elif search.ledger.lower_bound == budget:
            return


def _first_pool(search: ExactSearch, pools: RulePools) -> Steps[RulePool | None]:
    if len(search.groups) <= _FEW_GROUPS and (pool := pools.whole(CHEAP)):
        return pool
    while search.work < SECOND // 50:
        yield None  # Local search is finding out which groups are hard.
    for size in (_FIRST_PART, _FIRST_PART // 2, _FIRST_PART // 4):
        if pool := pools.of(search.hardest(size), CHEAP):
            return pool
    return None


def _whole_if_alike(search: ExactSearch, pools: RulePools, pool: RulePool) -> RulePool | None:
    """Once a part has most of the rules, the other groups cost little, and a few may raise the bound much."""
    if not len(pool.part) < len(search.groups) <= 16 * len(pool.part) or not (whole := pools.whole(CHEAP)):
        return None
    return whole if len(whole.rules.cost) <= 2 * len(pool.rules.cost) else None


def _larger_pool(search: ExactSearch, pools: RulePools, part: Part, bound: float) -> RulePool | None:
    """The further the bound is from the best list, the more groups are worth adding at once."""
    everything = np.arange(len(search.groups))
    others = np.setdiff1d(everything, part)
    factor = int(np.clip(search.cost / max(bound, 1) - 1, 1, 7))
    for more in sorted({factor * len(part), len(part)}, reverse=True):
        larger = everything if 2 * more > len(others) else np.union1d(part, search.hardest(more, others))
        pool = pools.of(larger, AFFORDABLE) if others.size else None
        if pool is not None and len(pool.rules.cost) <= _MOST_RULES:
            return pool
    return None


def _deepen(
    search: ExactSearch, root: RootRelaxation, unfinished: LandmarkProof | None
) -> Steps[DecisionList | None]:
    """Refute ever larger budgets. Return a list that fits only the part, if one stands in the way."""
    stride, last, growth = 1, 0, 10.0  # The work grows by about this factor with each unit of budget.
    while not search.solved:
        refuted = search.ledger.lower_bound - 1
        left = search.cost - 1 - refuted
        # The last tree but one is skipped, if the last may well be finished and the list has long stood.
        room = 4 * search.budget.remaining
        hopeful = left == 2 * stride and 0 < last * growth**left < room
        skipping = hopeful and 2 * search.improved_at < search.work
        budget = refuted + (left if left < 2 * stride or skipping else stride)
        tree = root.tree(unfinished or LandmarkProof(root.rules, budget, root.orbits.symmetries))
        search.tree, unfinished, budget = tree.proof, None, tree.proof.budget
        yield from tree.grow()
        if tree.found is not None and search.offer(tree.found).size:
            return tree.found
        if tree.overgrown:
            break
        if not tree.proof.open:
            if last:
                growth = max(tree.work / last, 1.01) ** (1 / max(1, budget - refuted))
                stride = max(1, min(2 * stride, round(math.log(_GROWTH, growth))))
            last = tree.work
    return None
