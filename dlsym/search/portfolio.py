"""The strategies that need numba, and their shares of the cores."""

from functools import cache

import numpy as np

from dlsym.core.deadline import Deadline
from dlsym.core.decision_list import DecisionList, Measure
from dlsym.core.sample import Sample
from dlsym.kernel.claims.shortest import Ledger
from dlsym.search.beam import widen_beam
from dlsym.search.catalogue import Catalogues
from dlsym.search.landmark_engine import prove
from dlsym.search.local_search import polish, restart
from dlsym.search.rivest import learn
from dlsym.search.sat_strategy import close_gap
from dlsym.search.schedule import SECOND, Steps, Strategy, interleave, local_workers
from dlsym.search.state import Search


def strategies(search: Search, with_sat: bool) -> list[Strategy]:
    def for_lists() -> float:
        """Better lists are sought the less, the nearer the bound and the longer none has turned up."""
        gap = 1 - search.ledger.lower_bound / search.cost
        recent = (search.improved_at + SECOND // 10) / (search.work + SECOND // 10)
        return min(0.5, max(0.03, 5 * gap**2, recent / 4))

    catalogues = Catalogues(search)
    heuristics = polish(search), widen_beam(search, catalogues), restart(search)
    proofs = _then_sat(search, prove(search, catalogues)) if with_sat else prove(search, catalogues)
    return [*(Strategy(steps, for_lists) for steps in heuristics), Strategy(proofs, lambda: 1.0)]


def _then_sat(search: Search, landmarks: Steps[None]) -> Steps[None]:
    """Landmarks are faster wherever the rules can be enumerated, so SAT starts only when they give up."""
    yield from landmarks
    yield from close_gap(search)


@cache
def load_compiled() -> None:
    """Run each strategy on parity, so that numba compiles it or reads it from its cache."""
    points = np.arange(8)[:, None] >> np.arange(3) & 1
    sample = Sample.boolean(["x", "y", "z"], points, points.sum(axis=1) % 2)
    ledger = Ledger(sample, None, Measure.RULES, None)
    first = learn(ledger.groups, None, Deadline())
    assert isinstance(first, DecisionList)
    ledger.admit_list(first)
    with local_workers(1) as workers:
        for strategy in strategies(Search(ledger, Deadline()), with_sat=False):
            interleave([strategy], workers, lambda work: work >= SECOND // 1000)
