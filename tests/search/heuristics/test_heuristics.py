"""Each heuristic runs alone, from a poor list, and must reach an optimum that is known without it."""

from fractions import Fraction

import numpy as np
import pytest

import dlsym
from dlsym.core.data.column import MISSING, Column, Kind
from dlsym.core.data.sample import Sample
from dlsym.core.formulas.decision_list import DecisionList, Measure, Rule
from dlsym.core.formulas.literal import Literal
from dlsym.kernel.lists.shortest import ExactLedger
from dlsym.search.driver import solve
from dlsym.search.heuristics import annealing, row_weighting
from dlsym.search.heuristics.beam import beam_search
from dlsym.search.heuristics.counterexamples import Counterexamples
from dlsym.search.heuristics.neighbourhoods import replace_subsets, replace_windows
from dlsym.search.heuristics.reweighting import Reweighting
from dlsym.search.instance import Engine, Instance, Settings
from dlsym.search.landmarks.rule_pool import RulePools
from dlsym.search.literals import ABOVE, AT_MOST, DIFFERS
from dlsym.search.rivest import learn
from dlsym.search.runtime.budget import SECOND
from dlsym.search.runtime.schedule import Strategy, interleave, local_workers
from dlsym.search.state import ExactSearch, TolerantSearch
from tests.search.oracle import fits, least_cost, truth_table
from tests.search.tolerant.oracle import least_objective, ledger_for, noisy_sample

EXACT = {
    "beam": lambda search: beam_search(search, RulePools(search)),
    "windows": lambda search: replace_windows(search, RulePools(search)),
    "subsets": lambda search: (
        search.budget.charge(SECOND // 10) or replace_subsets(search, RulePools(search))
    ),
    "polish": row_weighting.polish,
    "restart": row_weighting.restart,
}


def run(search, steps, until):
    with local_workers(1) as workers:
        interleave([Strategy(steps, lambda: 1.0)], workers, search.budget, until)


def from_minterms(sample, measure):
    """A search whose list has one rule for each row with the label 1."""
    rows = np.flatnonzero(sample.labels)
    terms = (tuple(Literal(c.name, bool(c.codes[row])) for c in sample.columns) for row in rows)
    search = ExactSearch(ExactLedger(sample, None, measure, None), Settings(work_limit=1))
    assert not search.offer(DecisionList(tuple(Rule(term, 1) for term in terms), 0)).size
    return search


@pytest.mark.parametrize("name", EXACT)
@pytest.mark.parametrize("measure", [Measure.RULES, Measure.SIZE])
@pytest.mark.parametrize("function", [lambda x: sum(x) >= 3, lambda x: x[0] ^ x[1] | x[2] & x[3]])
def test_a_heuristic_for_lists_that_fit_reaches_the_optimum(name, measure, function):
    """Polishing keeps the default, so these functions have a shortest list whose default is 0."""
    sample = truth_table(4, function)
    search, least = from_minterms(sample, measure), least_cost(sample, None, measure)
    assert search.cost > least
    run(search, EXACT[name](search), lambda: search.cost == least)
    assert search.cost == least and fits(search.best, sample)


def test_the_beam_builds_a_long_list_in_fewer_turns_than_it_has_rules():
    """It gets one turn in each round of the strategies, however little that turn does."""
    search = from_minterms(truth_table(8, lambda x: sum(x) >= 4), Measure.RULES)
    search.budget.charge(SECOND // 2)
    first, steps, turns = search.best, beam_search(search, RulePools(search)), 0
    while search.best is first:
        task = next(steps)
        task.finish(task.run())
        turns += 1
    assert turns < 5 and len(search.best) > 10


def test_subsets_leave_a_long_list_alone():
    search = from_minterms(truth_table(7, lambda x: sum(x) % 2), Measure.RULES)
    assert next(EXACT["subsets"](search)) is None


def test_polishing_a_part_of_the_rows_takes_in_those_that_its_lists_miss(monkeypatch):
    monkeypatch.setattr(row_weighting, "_FIRST_PART", 6)
    sample = truth_table(6, lambda x: x[0] & x[1] | x[2] & x[3] | x[4] & x[5])
    search = from_minterms(sample, Measure.RULES)
    run(search, row_weighting.polish(search), lambda: search.cost == 3)
    assert search.cost == 3 and fits(search.best, sample)


def planted(rows, gaps=0.0):
    """Three classes, given by five rules on seven numbers and a text."""
    random = np.random.default_rng(1)
    codes = random.integers(1000, size=(8, rows), dtype=np.int32)
    codes[7] %= 3
    codes[0, random.random(rows) < gaps] = MISSING
    a, b, c, d, e, f, g, text = codes
    terms = [(a > 600) & (b <= 450), (c <= 400) & (d > 550), (e > 500) & (text == 1), (f <= 480) & (g <= 520)]
    labels = np.select([*terms, (b > 600) & (e <= 400)], [0, 1, 2, 0, 1], 2).astype(np.int32)
    numbers = (Column(f"x{i}", Kind.NUMBER, np.arange(1000.0), codes[i]) for i in range(7))
    return Sample((*numbers, Column("t", Kind.TEXT, np.array(list("pqr"), object), text)), (0, 1, 2), labels)


@pytest.mark.parametrize(("measure", "cost"), [(Measure.RULES, 5), (Measure.SIZE, 15)])
@pytest.mark.parametrize("gaps", [0.0, 0.1])
def test_reweighting_recovers_a_planted_list_on_more_rows_than_it_sees(measure, cost, gaps):
    sample = planted(5000, gaps)
    search = ExactSearch(ExactLedger(sample, None, measure, 2), Settings(work_limit=2))
    first = learn(search.groups, 2, search.deadline)
    search.offer(DecisionList(first.rules * 3, first.default))
    run(search, Reweighting(search).steps(), lambda: search.cost <= cost)
    assert search.cost <= cost and not search.groups.misfits(search.best).size


def test_no_list_of_the_budget_fits_the_counterexamples():
    sample = planted(1000)
    search = ExactSearch(ExactLedger(sample, None, Measure.RULES, 2), Settings(work_limit=1))
    search.offer(learn(search.groups, 2, search.deadline))
    parts = []

    def choose():
        parts.append((yield from Counterexamples(search).against(2)))

    run(search, choose(), lambda: bool(parts))
    on_part = solve(Instance(sample.take(parts[0])), Settings(engine=Engine.SAT))
    assert len(parts[0]) < 20 and on_part.lower_bound > 2


def test_a_short_list_on_numeric_columns_is_proved_on_counterexamples():
    sample = planted(3000)
    past_first_rule = sample.take((sample.columns[0].codes <= 600) | (sample.columns[1].codes > 450))
    outcome = solve(Instance(past_first_rule), Settings(work_limit=3))
    assert (outcome.cost, outcome.lower_bound) == (4, 4) and dlsym.check(outcome.certificate)


def test_an_annealed_term_keeps_only_its_tightest_thresholds():
    term = [[0, AT_MOST, 9], [0, ABOVE, 2], [1, DIFFERS, 1], [0, AT_MOST, 7], [0, ABOVE, 3], [1, DIFFERS, 2]]
    assert annealing._tightest(term * 2) == [(0, AT_MOST, 7), (0, ABOVE, 3), (1, DIFFERS, 1), (1, DIFFERS, 2)]


def annealed(sample, penalty, max_rules=None):
    search = TolerantSearch(ledger_for(sample, penalty, 2, max_rules), Settings())
    run(search, annealing.anneal_rounds(search, 0, rounds=5), lambda: False)
    return search


@pytest.mark.parametrize(("penalty", "max_rules"), [(Fraction(1, 30), None), (Fraction(0), 2)])
@pytest.mark.parametrize("classes", [2, 3])
def test_annealing_reaches_the_optimum(penalty, max_rules, classes):
    sample = noisy_sample(classes, 20, 5, noise=0.5, classes=classes)
    least = least_objective(sample, penalty, max_rules=max_rules)
    assert annealed(sample, penalty, max_rules).progress().cost == float(least)


def test_annealing_carries_a_threshold_from_samples_to_the_whole(monkeypatch):
    monkeypatch.setattr(annealing, "FIRST_SAMPLE", 20)
    codes = np.random.default_rng(0).permutation(1000).astype(np.int32)
    column = Column("x", Kind.NUMBER, np.arange(1000.0), codes)
    search = annealed(Sample((column,), (0, 1), (codes > 617).astype(np.int32)), Fraction(1, 100))
    assert str(search.best) in ("if x > 617 then 1 else 0", "if x <= 617 then 0 else 1")
