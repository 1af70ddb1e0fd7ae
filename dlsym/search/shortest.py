"""The shortest list that fits a sample: Rivest's learner settles the width, and then the engines compete.

Whatever they find goes through the kernel's ledger at once, so that a run can stop at any moment.
"""

from contextlib import suppress

import numpy as np

from dlsym.core.deadline import Deadline
from dlsym.core.decision_list import DecisionList
from dlsym.core.errors import LimitError
from dlsym.kernel.claims.shortest import Ledger
from dlsym.search.question import Engine, Listener, Outcome, Progress, Question, Status
from dlsym.search.rivest import learn
from dlsym.search.sat_strategy import close_gap, quick_try
from dlsym.search.schedule import Strategy, interleave, local_workers
from dlsym.search.state import Search

_GRACE = 0.3  # Seconds for the first list, however short the time limit.


def shortest_list(
    question: Question, engine: Engine, deadline: Deadline, jobs: int, listener: Listener
) -> Outcome:
    ledger = _with_first_list(question, deadline.at_least(_GRACE))
    if ledger.best is not None and engine is not Engine.GREEDY:
        _improve(Search(ledger, deadline), engine, jobs, listener)
    return outcome_of(ledger)


def outcome_of(ledger: Ledger) -> Outcome:
    if ledger.best is None:
        status = Status.INFEASIBLE if ledger.infeasible else Status.UNKNOWN
    else:
        status = Status.OPTIMAL if ledger.cost == ledger.lower_bound else Status.FEASIBLE
    first_rows = np.unique(ledger.group_of_row, return_index=True)[1]
    stuck = () if ledger.stuck is None else tuple(first_rows[ledger.stuck].tolist())
    facts = ledger.best, ledger.cost, ledger.lower_bound, ledger.width
    return Outcome(status, *facts, ledger.certificate(), ledger.statement(), stuck, ledger.stuck_width)


def _with_first_list(question: Question, deadline: Deadline) -> Ledger:
    ledger = Ledger(question.sample, question.bins, question.measure, question.width)
    while (learned := learn(ledger.groups, ledger.width, deadline)) is not None:
        if isinstance(learned, DecisionList):
            ledger.admit_list(learned)
            break
        with suppress(LimitError):  # Stuck rows with too many rules to check prove nothing.
            ledger.admit_stuck(learned.groups)
        if not question.widen or ledger.width is None:
            break
        ledger.ask_width(ledger.width + 1)
    return ledger


def _improve(search: Search, engine: Engine, jobs: int, listener: Listener) -> None:
    ledger, deadline = search.ledger, search.deadline

    def stop(work: int) -> bool:
        search.work = work
        listener(Progress(search.cost, ledger.lower_bound, ledger.width))
        return search.solved or deadline.passed

    if engine is Engine.AUTO and not stop(0):
        quick_try(search)
    if stop(0):
        return
    if engine is Engine.SAT:
        strategies, jobs = [Strategy(close_gap(search), lambda: 1.0)], 1
    else:
        listener(Progress(search.cost, ledger.lower_bound, ledger.width, loading=True))
        with deadline.paused():
            from dlsym.search import portfolio

            portfolio.load_compiled()
        strategies = portfolio.strategies(search, with_sat=engine is Engine.AUTO)
    with local_workers(jobs) as workers:
        interleave(strategies, workers, stop)
