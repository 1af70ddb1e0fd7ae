"""The strategies of each kind of search, and their shares of the cores. Importing this loads numba.

To add a strategy, write a generator that takes the search, and list it below with a share:

    def shuffle(search: ExactSearch) -> Steps[None]:
        while True:
            candidate = yield from compute(partial(shuffled, search.best, search.seed(), search.quota))
            search.offer(candidate)

`compute` calls the function on a worker. It does about `search.quota` work, touches nothing that is shared,
and returns its result and the work done. `search.offer` has the kernel evaluate the list, so a faulty
strategy can waste time but cannot make a result false. Draw random numbers from `search.seed()`, and plan by
`search.budget`, never by the clock. If it has compiled code of its own, give that a run in `warm_up`.
"""

from functools import partial

import numpy as np

from dlsym.search.heuristics.annealing import anneal_rounds
from dlsym.search.heuristics.beam import beam_search
from dlsym.search.heuristics.neighbourhoods import replace_subsets, replace_windows
from dlsym.search.heuristics.reweighting import Reweighting
from dlsym.search.heuristics.row_weighting import polish, restart
from dlsym.search.instance import Engine
from dlsym.search.landmarks.prover import prove_by_landmarks
from dlsym.search.landmarks.rule_pool import RulePools
from dlsym.search.runtime.budget import SECOND
from dlsym.search.runtime.schedule import Steps, Strategy
from dlsym.search.sat.strategy import close_gap
from dlsym.search.state import FEW_RULES, ExactSearch, Search, TolerantSearch, has_thresholds
from dlsym.search.tolerant.prover import enumeration_work, prove_by_invariant

GREEDY_ROUNDS = 5


def strategies(search: Search, jobs: int) -> list[Strategy]:
    """A prover has a share of 1, and the heuristics' shares are relative to that."""
    if isinstance(search, ExactSearch):
        return _for_exact(search)
    assert isinstance(search, TolerantSearch)
    return _for_tolerant(search, jobs)


def _for_exact(search: ExactSearch) -> list[Strategy]:
    def share(if_short: float, if_long: float) -> float:
        """Better lists are sought little once the last tree is under way, and none has turned up lately."""
        gap = 1 - search.ledger.lower_bound / search.cost
        recent = (search.improved_at + SECOND // 10) / (search.work + SECOND // 10)
        closing = search.tree is not None and search.tree.budget == search.cost - 1
        fraction = float(np.interp(len(search.best), [15, 50], [if_short, if_long]))
        if numeric and search.cost <= FEW_RULES:  # The bound lags here, however good the list is.
            closing = True
        return fraction * min(1.5, max(0.08 if closing else max(0.8, 14 * gap**2), 0.7 * recent))

    def prove() -> Steps[None]:
        """Landmarks are faster wherever the rules can be enumerated, so SAT starts only when they give up."""
        yield from prove_by_landmarks(search, pools)
        if search.settings.engine is Engine.AUTO:
            yield from close_gap(search)

    def promising() -> Strategy | None:
        return prover if search.within_reach else None

    def heuristic(steps: Steps[None], if_short: float, if_long: float) -> Strategy:
        return Strategy(steps, partial(share, if_short, if_long), defers_to=promising)

    pools, numeric, sliding = RulePools(search), has_thresholds(search.groups), []
    prover = Strategy(prove(), lambda: 1.0)
    if numeric:
        walks = Reweighting(search)
        sliding.append(Strategy(walks.steps(), lambda: walks.promise * share(2.0, 4.0), defers_to=promising))
    return [
        *sliding,
        heuristic(polish(search), if_short=0.25, if_long=0.15),
        heuristic(beam_search(search, pools), if_short=0.05, if_long=0.15),
        heuristic(replace_windows(search, pools), if_short=0.1, if_long=0.6),
        heuristic(replace_subsets(search, pools), if_short=0.4, if_long=0.15),
        heuristic(restart(search), if_short=0.25, if_long=0.05),
        prover,
    ]


def _for_tolerant(search: TolerantSearch, jobs: int) -> list[Strategy]:
    def share() -> float:
        """Better lists are sought the less, the longer none has turned up."""
        return max(0.05, 2 * (search.improved_at + SECOND // 200) / (search.work + SECOND // 200))

    if search.settings.engine is Engine.GREEDY:
        return [Strategy(anneal_rounds(search, 0, GREEDY_ROUNDS), share)]
    prover = None
    if (work := enumeration_work(search)) is not None:
        search.proving, prover = True, Strategy(prove_by_invariant(search, work, jobs), lambda: 1.0)
    # The prover works in rounds on all cores, and would wait for whatever came between.
    annealers = [
        Strategy(anneal_rounds(search, seed), lambda: share() / jobs, lambda: prover) for seed in range(jobs)
    ]
    return annealers if prover is None else [*annealers, prover]
