"""Tiny searches on parity, which make numba compile each kind of strategy, or read it from its cache.

On first use two processes share the compiling, each with about half of it.
"""

from fractions import Fraction
from functools import cache, partial

import numpy as np

from dlsym.core.data.sample import Sample
from dlsym.core.formulas.decision_list import DecisionList, Measure
from dlsym.kernel.lists.shortest import ExactLedger
from dlsym.kernel.tolerant.claim import TolerantLedger
from dlsym.kernel.tolerant.losses import Loss
from dlsym.kernel.tolerant.objective import Minimisation
from dlsym.search.heuristics.annealing import anneal_rounds
from dlsym.search.heuristics.beam import beam_search
from dlsym.search.heuristics.row_weighting import polish
from dlsym.search.instance import Engine, Settings
from dlsym.search.landmarks.root import RootRelaxation
from dlsym.search.landmarks.rule_pool import RulePool, RulePools
from dlsym.search.rivest import learn
from dlsym.search.runtime.budget import SECOND, Budget
from dlsym.search.runtime.loading import Load, load_in_parallel
from dlsym.search.runtime.schedule import Steps, Strategy, interleave, local_workers
from dlsym.search.state import ExactSearch, Search, TolerantSearch, has_thresholds
from dlsym.search.tolerant.prover import enumeration_work, prove_by_invariant


def for_search(search: Search) -> None:
    """Call this while `loading`. The listener hears of it if anything has to be compiled."""
    own: list[Load]
    others: list[Load]
    if isinstance(search, ExactSearch) and has_thresholds(search.groups):
        own, others = [landmarks, beam], [row_weighting, annealing]
    elif isinstance(search, ExactSearch):
        own, others = [landmarks], [beam, row_weighting]
    elif search.settings.engine is Engine.GREEDY:
        own, others = [annealing], []
    else:
        own, others = [invariants], [annealing]
    load_in_parallel(own, others, search.settings.jobs, search.deadline, partial(search.notify, loading=True))


@cache
def landmarks() -> None:
    search = _exact_search()
    part = np.arange(len(search.groups))
    # Naming no dominators leaves their compiling to `beam`.
    rules = search.ledger.rules(part, lambda good, _, start: np.full(len(good) - start, -1))
    _run(search, RootRelaxation(search, RulePool.of(part, rules)).improve(), SECOND)


@cache
def beam() -> None:
    search = _exact_search()
    _run(search, beam_search(search, RulePools(search)), SECOND // 1000)


@cache
def row_weighting() -> None:
    search = _exact_search()
    _run(search, polish(search), 1)


@cache
def invariants() -> None:
    search = _tolerant_search()
    search.budget.charge(SECOND // 1000)  # The prover waits until some work has been done.
    work = enumeration_work(search)
    assert work is not None
    _run(search, prove_by_invariant(search, work, 1), SECOND // 1000)


@cache
def annealing() -> None:
    search = _tolerant_search()
    _run(search, anneal_rounds(search, 0), 1)


def _parity() -> Sample:
    points = np.arange(8)[:, None] >> np.arange(3) & 1
    return Sample.boolean(["x", "y", "z"], points, points.sum(axis=1) % 2)


def _exact_search() -> ExactSearch:
    search = ExactSearch(ExactLedger(_parity(), None, Measure.RULES, None), Settings())
    first = learn(search.groups, None, search.deadline)
    assert isinstance(first, DecisionList)
    search.offer(first)
    return search


def _tolerant_search() -> TolerantSearch:
    problem = Minimisation(_parity(), Loss(_parity().classes), Fraction(1, 16), width=None)
    return TolerantSearch(TolerantLedger(problem), Settings())


def _run(search: Search, steps: Steps[None], work: int) -> None:
    with local_workers(1) as workers:
        interleave([Strategy(steps, lambda: 1.0)], workers, Budget(search.deadline, work), lambda: False)
