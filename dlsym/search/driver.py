"""The one way into the search, for lists that fit and for lists that may err.

A search starts with what is cheap, and on all but large numeric tables needs no compiler. If that leaves a
gap between the best list and the bound, the strategies of the portfolio take turns until it closes, or the
budget or the memory is spent.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

import numpy as np

from dlsym.core.data.sample import Sample
from dlsym.core.errors import InputError, LimitError, Undecided
from dlsym.core.formulas.decision_list import DecisionList
from dlsym.kernel.lists.shortest import ExactLedger
from dlsym.kernel.refusal import Refusal
from dlsym.kernel.tolerant.claim import TolerantLedger
from dlsym.kernel.tolerant.last_rule import cells
from dlsym.kernel.tolerant.losses import Loss
from dlsym.kernel.tolerant.objective import Minimisation
from dlsym.search.instance import Engine, Instance, Outcome, Settings, Tolerance
from dlsym.search.resume import resumed, resumed_tolerant
from dlsym.search.rivest import Stuck, learn
from dlsym.search.runtime.loading import loading
from dlsym.search.runtime.schedule import Strategy, interleave, local_workers
from dlsym.search.sat.strategy import close_gap, quick_try
from dlsym.search.state import ExactSearch, Search, TolerantSearch, has_thresholds
from dlsym.search.tolerant.outputs import with_best_outputs
from dlsym.search.tolerant.ratios import MAX_TOTAL, exact_penalty, whole_weights

_LARGE_TABLE = 15_000
_GRACE = 0.3  # Seconds for the first list, however short the time limit.
_SHORTENING_A_FIT, _SHORTENING_OTHERS = 1.0, 0.1  # Seconds of work for breaking ties in favour of brevity.


def solve(instance: Instance, settings: Settings) -> Outcome:
    """The best list found within the budget, which has no redundant rule, and a checked bound on any other.

    >>> xor = Sample.boolean(["p", "q"], np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 1, 1, 0]))
    >>> outcome = solve(Instance(xor), Settings())
    >>> print(outcome.status, outcome.cost)
    optimal 2
    """
    if instance.tolerance is None:
        return _exact(instance, settings).outcome()
    return _tolerant(instance, instance.tolerance, settings).outcome()


def _exact(instance: Instance, settings: Settings) -> Search:
    if settings.resume is None:
        ledger, tree = ExactLedger(instance.sample, instance.bins, instance.measure, instance.width), None
    else:
        ledger, tree = resumed(instance, settings)
    search = ExactSearch(ledger, settings, tree)
    with _anytime(search):
        if ledger.best is None and settings.engine in (Engine.AUTO, Engine.LANDMARK):
            _try_short_list(search)
        if ledger.best is None:
            _find_first_list(search, instance.widen)
        if ledger.best is not None and settings.engine is not Engine.GREEDY:
            if settings.engine is Engine.AUTO and _goes_on(search):
                quick_try(search)
            if settings.engine is Engine.SAT:
                _take_turns(search, [Strategy(close_gap(search), lambda: 1.0)], jobs=1)
            else:
                _run_portfolio(search)
    return search


def _tolerant(instance: Instance, tolerance: Tolerance, settings: Settings) -> Search:
    if settings.engine not in (Engine.AUTO, Engine.GREEDY):
        raise InputError(f"the {settings.engine} engine finds only lists without errors; use auto or greedy")
    problem = _minimisation(instance, tolerance)
    try:
        ledger = resumed_tolerant(instance, problem, settings) if settings.resume else TolerantLedger(problem)
    except Refusal as refusal:  # The shortest list that might meet them does not.
        raise InputError(f"no list meets the constraints: {refusal}") from None
    search = TolerantSearch(ledger, settings)
    # Free rules bring in the exact search, which knows neither constraints nor probabilities.
    free = not problem.penalty and not problem.constraints and not problem.loss.probabilistic
    with _anytime(search):
        if problem.constraints.first:
            search.offer(search.best)  # This gives the first rules their own probabilities.
        if free and problem.max_rules is None and _goes_on(search):
            _try_exact_fit(search)
        if ledger.max_rules == 1 and settings.engine is Engine.AUTO and _goes_on(search):
            _settle_one_rule(search)
        _run_portfolio(search)
        if free and search.solved and settings.engine is Engine.AUTO and settings.start is None:
            _shorten(search, instance)
    return search


def _minimisation(instance: Instance, tolerance: Tolerance) -> Minimisation:
    sample, loss = instance.sample, tolerance.loss or Loss(instance.sample.classes)
    weights = whole_weights(tolerance.weights, MAX_TOTAL // loss.dearest)
    return Minimisation(
        sample=sample,
        loss=loss,
        penalty=exact_penalty(
            tolerance.penalty, len(sample) if weights is None else int(weights.sum()), loss
        ),
        measure=instance.measure,
        width=instance.width,
        max_rules=tolerance.max_rules,
        bins=instance.bins,
        weights=weights,
        constraints=tolerance.constraints,
    )


@contextmanager
def _anytime(search: Search) -> Iterator[None]:
    """However the block ends, short of an error, the search is left with an irredundant list."""
    if search.settings.start is not None:
        search.offer(search.settings.start)
    budget = search.budget
    with budget.while_memory_lasts():
        yield
    search.budget.out_of_memory |= budget.out_of_memory
    search.drop_redundant_rules()


def _goes_on(search: Search) -> bool:
    search.notify()
    return not search.finished and not search.budget.passed


def _run_portfolio(search: Search) -> None:
    if not _goes_on(search):
        return
    # The order of the turns depends on the number of workers, so a repeatable run has one.
    jobs, strategies = 1 if search.budget.counts_work else search.settings.jobs, []
    with loading(search.deadline):
        from dlsym.search import portfolio, warm_up

        warm_up.for_search(search)
        strategies = portfolio.strategies(search, jobs)
    _take_turns(search, strategies, jobs)


def _take_turns(search: Search, strategies: list[Strategy], jobs: int) -> None:
    # The strategies time themselves by the work that they have done, so the count starts again for them.
    search.budget = search.budget.share(1)
    search.improved_at = 0
    with local_workers(jobs) as workers:
        interleave(strategies, workers, search.budget, lambda: not _goes_on(search))


def _try_short_list(search: ExactSearch) -> None:
    """On a large numeric table Rivest's learner may take long over thousands of rules, where ten would do."""
    if len(search.groups) < _LARGE_TABLE or not has_thresholds(search.groups) or not search.groups.mixed:
        return
    with search.budget.while_memory_lasts():
        with loading(search.deadline):
            from dlsym.search import warm_up
            from dlsym.search.heuristics.reweighting import first_fit

            warm_up.for_search(search)
        if not search.budget.passed and (found := first_fit(search, search.budget.share(0.3))) is not None:
            search.offer(found)


def _find_first_list(search: ExactSearch, widen: bool) -> None:
    """If raising the width step by step takes half the budget, settle for that of a list of any width."""
    ledger, budget = search.ledger, search.budget.at_least(_GRACE)
    patience = budget.share(0.5)
    learned = learn(ledger.groups, ledger.width, budget)
    while isinstance(learned, Stuck):
        with suppress(LimitError):  # Stuck rows with too many rules to check prove nothing.
            ledger.admit_stuck(learned.groups)
        if not widen or ledger.width is None:
            return
        ledger.ask_width(width := ledger.width + 1)
        learned = learn(ledger.groups, width, patience)
        if learned is None and isinstance(wide := learn(ledger.groups, None, budget), DecisionList):
            ledger.ask_width(max(width, wide.width))
            learned = wide
    if learned is not None:
        ledger.admit_list(learned)
        search.drop_redundant_rules()


def _settle_one_rule(search: TolerantSearch) -> None:
    """This yields nothing until it ends, so it starts only with time to spare."""
    ledger, budget = search.ledger, search.budget.share(0.8)
    if ledger.width not in (1, 2):
        return
    columns = ledger.groups.columns
    work = 10 * cells(ledger.objective, ledger.width) + 150_000 * (2 * len(columns)) ** ledger.width
    work += 50_000 * sum(len(column.levels) for column in columns)  # For spelling the tests.
    if work < budget.remaining:
        budget.charge(work)
        with suppress(LimitError, Undecided):
            if (term := ledger.settle_one_rule(budget.deadline)) is not None:
                search.offer(with_best_outputs([term], ledger.objective))


def _try_exact_fit(search: TolerantSearch) -> None:
    """When rules are free, Rivest's learner settles whether any errors are needed."""
    groups = search.ledger.groups.take(np.flatnonzero(search.ledger.objective.losses.any(axis=1)))
    if isinstance(fit := learn(groups, search.ledger.width, search.budget.share(0.25)), DecisionList):
        search.offer(fit)


def _shorten(search: TolerantSearch, instance: Instance) -> None:
    """When rules are free, many lists are optimal. Look briefly for a shorter one with the same labels."""
    search.drop_redundant_rules()
    ledger, best = search.ledger, search.best
    if len(best) < 2 or search.budget.passed:
        return
    groups = ledger.groups.take(np.flatnonzero(ledger.objective.losses.any(axis=1)))
    relabelled = Sample(groups.columns, groups.classes, groups.classes_given(best))
    engine, work = (Engine.SAT, _SHORTENING_OTHERS) if ledger.excess else (Engine.AUTO, _SHORTENING_A_FIT)
    settings = Settings(engine=engine, deadline=search.deadline, work_limit=work, start=best)
    shorter = _exact(replace(instance, sample=relabelled, tolerance=None), settings).best
    if ledger.max_rules is None or len(shorter) <= ledger.max_rules:
        search.offer(shorter)
