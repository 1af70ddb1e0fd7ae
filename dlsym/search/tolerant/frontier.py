"""The fewest errors within each number of rules, from none upwards."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from dlsym.core.deadline import Deadline
from dlsym.search.question import Engine, Listener, Outcome, Progress, Question
from dlsym.search.tolerant.driver import load_compiled, tolerant_list


def frontier(
    question: Question,
    longest: int,
    weights: NDArray[np.float64] | None,
    engine: Engine,
    deadline: Deadline,
    jobs: int,
    listener: Listener,
) -> Iterator[Outcome]:
    """Each length starts from the list before, and has an equal share of the time that is left.

    It ends early at the deadline, and at a list whose only errors are unavoidable.
    """
    start = None
    for rules in range(longest + 1):
        outcome = tolerant_list(
            question,
            penalty=0.0,
            max_rules=rules,
            weights=weights,
            engine=engine,
            deadline=deadline.share(1 / (longest + 1 - rules)),
            jobs=jobs,
            listener=listener,
            start=start,
        )
        yield outcome
        if deadline.passed or outcome.certificate.claim["regret"] == 0:
            return
        start = outcome.decision_list
        if rules == 0:
            listener(Progress(outcome.cost, outcome.lower_bound, outcome.width, loading=True))
            with deadline.paused():
                load_compiled(engine)
