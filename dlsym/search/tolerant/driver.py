"""Local search for good lists and a proof of the bound, taking turns until they meet or the time is up.

Whatever they find goes through the kernel's ledger at once, so that a run can stop at any moment.
"""

from fractions import Fraction
from functools import cache

import numpy as np
from numpy.typing import NDArray

from dlsym.core.deadline import Deadline
from dlsym.core.decision_list import Measure
from dlsym.core.errors import InputError
from dlsym.core.sample import Sample
from dlsym.kernel.claims.tolerant import Ledger
from dlsym.search.question import Engine, Listener, Outcome, Progress, Question, Status
from dlsym.search.schedule import SECOND, Strategy, interleave, local_workers
from dlsym.search.tolerant.ratios import exact_penalty, whole_weights

GREEDY_ROUNDS = 5


def tolerant_list(
    question: Question,
    *,
    penalty: float,
    max_rules: int | None,
    weights: NDArray[np.float64] | None,
    engine: Engine,
    deadline: Deadline,
    jobs: int,
    listener: Listener,
) -> Outcome:
    if engine not in (Engine.AUTO, Engine.GREEDY):
        raise InputError(f"the {engine} engine finds only lists without errors; use auto or greedy")
    sample, whole = question.sample, whole_weights(weights)
    ratio = exact_penalty(penalty, len(sample) if whole is None else int(whole.sum()))
    ledger = Ledger(sample, question.bins, whole, question.measure, ratio, question.width, max_rules)

    def progress() -> Progress:
        return Progress(
            ledger.objective.value(ledger.regret), ledger.objective.value(ledger.bound), ledger.width
        )

    def stop(_: int) -> bool:
        listener(progress())
        return ledger.bound == ledger.regret or deadline.passed

    if not stop(0):
        listener(progress()._replace(loading=True))
        with deadline.paused():
            load_compiled()
        with local_workers(jobs) as workers:
            interleave(_strategies(ledger, engine), workers, stop)
    status = Status.OPTIMAL if ledger.bound == ledger.regret else Status.FEASIBLE
    return Outcome(status, ledger.best, *progress()[:3], ledger.certificate(), ledger.statement())


def _strategies(ledger: Ledger, engine: Engine) -> list[Strategy]:
    from dlsym.search.tolerant.local_search import anneal_rounds

    return [Strategy(anneal_rounds(ledger, 0, GREEDY_ROUNDS if engine is Engine.GREEDY else 8), lambda: 1.0)]


@cache
def load_compiled() -> None:
    """Run each strategy on parity, so that numba compiles it or reads it from its cache."""
    points = np.arange(4)[:, None] >> np.arange(2) & 1
    sample = Sample.boolean(["x", "y"], points, points.sum(axis=1) % 2)
    ledger = Ledger(sample, None, None, Measure.RULES, Fraction(1, 100), 2, None)
    with local_workers(1) as workers:
        for strategy in _strategies(ledger, Engine.AUTO):
            interleave([strategy], workers, lambda work: work >= SECOND // 1000)
