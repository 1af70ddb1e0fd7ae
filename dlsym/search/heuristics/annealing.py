"""Lists of small excess loss, by simulated annealing in rounds that grow longer and longer.

A large table is first annealed on a small sample of its rows. Ever larger samples then start from that list,
at ever lower temperatures, and at last the whole table does. `compiled.metropolis` has the moves.
"""

from collections.abc import Iterator
from functools import partial, reduce
from itertools import count, tee
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dlsym.core.data.column import Kind
from dlsym.core.formulas.decision_list import DecisionList, Measure, Rule
from dlsym.core.formulas.literal import Literal
from dlsym.kernel.lists.groups import Groups
from dlsym.kernel.tolerant.claim import TolerantLedger
from dlsym.kernel.tolerant.constraints import Constraints
from dlsym.search.heuristics.compiled import growing
from dlsym.search.heuristics.compiled.growing import CodedTable, RowGains
from dlsym.search.heuristics.compiled.metropolis import BEST, CURRENT, Lists, anneal
from dlsym.search.literals import ABOVE, AT_MOST, DIFFERS, EQUALS, CodedLiteral
from dlsym.search.runtime.schedule import Steps, compute
from dlsym.search.state import TolerantSearch, has_thresholds

MAX_RULES = 1000
MAX_WIDTH = 32
FIRST_SAMPLE, GROWTH = 2000, 8
FIRST_MOVES = 100
TEMPERATURES = 6
SLIDING = 0.5

_KINDS = {Kind.BOOLEAN: growing.BOOLEAN, Kind.TEXT: growing.TEXT, Kind.NUMBER: growing.NUMBER}

Floats = NDArray[np.float64]


class Goal(NamedTuple):
    """The least loss on `groups` + `price` × `measure`, among the lists within `width` and `max_rules`.

    `dearest` is that of Brier's loss, and otherwise 0.
    """

    groups: Groups
    measure: Measure
    price: float
    width: int | None
    max_rules: int | None
    constraints: Constraints = Constraints()
    dearest: int = 0


class Annealer:
    """Some of the groups, with losses scaled up to stand for all, in the arrays that annealing works on.

    `present[column]` lists MISSING and then the codes that occur here. The arrays hold ranks in that list.
    """

    def __init__(
        self, goal: Goal, part: NDArray[np.intp], losses: Floats, support: Floats | None = None
    ) -> None:
        self.groups, size = goal.groups, len(part)
        codes = np.empty((len(self.groups.columns), size), np.int32)
        self.present = []
        for column, recoded in zip(self.groups.columns, codes, strict=True):
            taken = column.codes[part] + 1
            seen = np.bincount(taken, minlength=1) > 0
            seen[0] = True
            recoded[:] = (np.cumsum(seen) - 1)[taken]
            self.present.append(np.flatnonzero(seen).astype(np.int32) - 1)
        levels = np.array([len(present) for present in self.present])
        kinds = np.array([_KINDS[column.kind] for column in self.groups.columns])
        self.row_loss = float(losses.max(axis=1).mean()) * (goal.dearest or 1)
        tie = self.row_loss * 1e-6  # Among lists of one objective, the smaller is better.
        prices = goal.price * goal.measure.per_rule + tie, goal.price * goal.measure.per_literal + tie
        sliding = SLIDING if has_thresholds(self.groups) else 0.0
        self.table = CodedTable(
            codes=codes,
            levels=levels,
            kinds=kinds,
            losses=np.ascontiguousarray(losses),
            max_losses=losses.max(axis=1),
            rule_price=prices[0],
            literal_price=prices[1],
            sliding=sliding,
            dearest=float(goal.dearest),
            senses=self._senses(goal.constraints),
            support=np.zeros(0) if support is None else support,
            min_support=float(goal.constraints.min_support),
        )
        rows, numbers = partial(np.zeros, size, np.int32), partial(np.zeros, size)
        by_code, counters = np.zeros((2, levels.max())), np.zeros((2, 1), int)
        self.scratch = RowGains(rows(), numbers(), rows(), numbers(), *by_code, *counters)
        self.max_rules = min(goal.max_rules or MAX_RULES, MAX_RULES)
        slots, width = self.max_rules + 2, min(goal.width or MAX_WIDTH, MAX_WIDTH)
        self.lists = Lists(
            terms=np.zeros((3, slots, width, 3), np.int32),
            widths=np.zeros((3, slots), np.int32),
            labels=np.zeros((3, slots), np.int32),
            chances=np.zeros((3, slots, losses.shape[1] if goal.dearest else 0)),
            lengths=np.zeros(3, int),
            costs=np.zeros(3),
            fired=rows(),
            tally=np.zeros((slots, losses.shape[1])),
        )
        self.move_work = 6 * codes.size + 1000

    def load(self, start: DecisionList) -> None:
        """A list that the arrays cannot hold is cut down to one that they can."""
        lists, rules = self.lists, start.rules[: self.max_rules]
        lists.lengths[:], lists.costs[:] = len(rules), np.inf
        if not self.table.dearest:  # Probabilities follow from the terms.
            labels = (*start.outputs[: len(rules)], start.default)
            lists.labels[:, : len(labels)] = list(map(self.groups.classes.index, labels))
        for i, (term, _) in enumerate(rules):
            literals = [self._encoded(literal) for literal in term[: lists.terms.shape[2]]]
            lists.terms[:, i, : len(literals)], lists.widths[:, i] = literals, len(literals)

    def run(self, temperature: float, quota: int, seed: int) -> tuple[None, int]:
        return None, anneal(self.table, self.scratch, self.lists, self.max_rules, temperature, quota, seed)

    def wrong(self) -> NDArray[np.bool_]:
        """The rows on which the current list loses."""
        self.lists.costs[CURRENT] = np.inf
        self.run(0.0, 0, 0)  # This only evaluates it.
        given = self.lists.labels[CURRENT].take(self.lists.fired)
        return np.asarray(self.table.losses[np.arange(len(given)), given] > 0)

    def limit_rules(self, max_rules: int) -> None:
        """The current list loses its last rules, if it has too many."""
        self.max_rules = max(1, min(max_rules, self.max_rules))
        if self.lists.lengths[CURRENT] > self.max_rules:
            self.load(self.spelled(CURRENT))

    def reweigh(self, losses: Floats) -> None:
        self.table.losses[:], self.table.max_losses[:] = losses, reduce(np.maximum, losses.T)
        self.lists.costs[:] = np.inf

    def spelled(self, which: int) -> DecisionList:
        lists, length = self.lists, self.lists.lengths[which]
        labels = [self.groups.classes[label] for label in lists.labels[which, : length + 1]]
        spelled = (_tightest(lists.terms[which, i, : lists.widths[which, i]].tolist()) for i in range(length))
        found = (tuple(self._decoded(*literal) for literal in term) for term in spelled)
        return DecisionList(tuple(map(Rule, found, labels)), labels[-1])

    def _senses(self, constraints: Constraints) -> NDArray[np.uint8]:
        """All the thresholds of a column have the senses of its first."""
        columns = self.groups.columns if constraints else ()
        senses = np.zeros((len(columns), max(map(len, self.present)), 2), np.uint8)
        for i, (column, present) in enumerate(zip(columns, self.present, strict=False)):
            numeric = column.kind is Kind.NUMBER
            for rank in range(min(len(present) - 1, 2) if numeric and len(present) > 1 else len(present)):
                cut = numeric and rank > 0
                sides = (AT_MOST, ABOVE) if cut else (EQUALS, DIFFERS)
                both = [constraints.sense(self._decoded(i, side, rank)) for side in sides]
                senses[i, rank : None if cut else rank + 1] = both
        return senses

    def _encoded(self, literal: Literal) -> tuple[int, int, int]:
        """The nearest literal on the values present here, with the rank of its code among theirs."""
        coded = CodedLiteral.of(literal, self.groups)
        present = self.present[coded.column]
        rank = int(np.searchsorted(present, coded.code))
        if not coded.is_threshold:
            return coded.column, coded.relation, min(rank, len(present) - 1)
        if len(present) <= 2:  # No threshold parts the values here, so only `is not missing` is left of it.
            return coded.column, DIFFERS, 0
        rank = int(np.searchsorted(present, coded.code, "right")) - 1
        return coded.column, coded.relation, min(max(rank, 1), len(present) - 2)

    def _decoded(self, column: int, relation: int, rank: int) -> Literal:
        code, *following = self.present[column][rank : rank + 2].tolist()
        return CodedLiteral(column, relation, code).decoded(self.groups, *following)


def _tightest(term: list[list[int]]) -> list[tuple[int, int, int]]:
    """The coded literals in order, without repeats, or thresholds that another one implies."""
    kept: dict[tuple[int, ...], tuple[int, int, int]] = {}
    for column, relation, rank in sorted(term):
        key = (column, relation) if relation in (AT_MOST, ABOVE) else (column, relation, rank)
        if relation == ABOVE or key not in kept:
            kept[key] = column, relation, rank
    return list(kept.values())


def anneal_rounds(search: TolerantSearch, seed: int, rounds: int | None = None) -> Steps[None]:
    """A round cools from a temperature near the price of a rule down to 0, on each sample in turn."""
    ledger, random = search.ledger, np.random.default_rng(seed)
    annealers = _growing_samples(ledger, random)
    for turn in count() if rounds is None else range(rounds):
        moves = FIRST_MOVES * 2 ** min(turn, 4 + turn // 3)
        # Every other round forgets the best list, which may be a poor local minimum.
        found = search.best if turn % 2 == 0 else DecisionList((), ledger.best.default)
        stages, annealers = tee(annealers)
        for stage, annealer in enumerate(stages):
            annealer.load(found)
            price = annealer.table.rule_price + annealer.table.literal_price
            hottest = max(price, annealer.row_loss, 0 if ledger.problem.penalty else ledger.excess / 30)
            hottest *= random.uniform(0.15, 0.8) / GROWTH**stage
            for temperature in hottest * np.linspace(1, 0, TEMPERATURES):
                quota = moves * annealer.move_work // (TEMPERATURES * (GROWTH // 2) ** stage)
                before = annealer.lists.costs[BEST]
                while quota > 0:
                    run = partial(
                        annealer.run, temperature, min(quota, search.quota), int(random.integers(2**31))
                    )
                    yield from compute(run)
                    quota -= annealer.scratch.work[0]
                if annealer.lists.costs[BEST] < before:
                    search.offer(found := annealer.spelled(BEST))


def _growing_samples(ledger: TolerantLedger, random: np.random.Generator) -> Iterator[Annealer]:
    """Nested samples, and then all groups. A group is drawn in proportion to its maximum loss."""
    objective, constraints = ledger.objective, ledger.problem.constraints
    dearest = objective.loss.dearest if objective.loss.probabilistic else 0
    limits = objective.measure, objective.price, ledger.width, ledger.max_rules
    goal, losses = Goal(objective.groups, *limits, constraints, dearest), objective.losses
    worst, draws = objective.max_losses.astype(np.float64), random.random(len(losses))
    if constraints.min_support:
        worst = np.maximum(worst, objective.support * (worst.sum() / objective.support.sum() / 2))
    if dearest:
        losses = objective.channels[:-1].T

    def annealer(chance: Floats) -> Annealer:
        part = np.flatnonzero(draws < chance)
        return Annealer(goal, part, losses[part] / chance[part, None], objective.support[part] / chance[part])

    size = FIRST_SAMPLE
    while 2 * size < np.count_nonzero(worst):
        yield annealer(np.minimum(worst * (size / worst.sum()), 1))
        size *= GROWTH
    yield annealer(np.sign(worst))
