"""What the strategies of one search share: the kernel's ledger, the budget, and the best list so far.

`Search` is all that the driver needs. A subclass adds what is particular to one objective.
"""

from abc import ABC, abstractmethod
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from dlsym.core.data.column import Kind
from dlsym.core.formulas.decision_list import DecisionList
from dlsym.core.text import Label
from dlsym.kernel.lists.groups import Groups
from dlsym.kernel.lists.shortest import ExactLedger
from dlsym.kernel.lists.tree import LandmarkProof
from dlsym.kernel.tolerant.claim import TolerantLedger
from dlsym.search.instance import Outcome, Progress, Settings, Status
from dlsym.search.redundancy import irredundant
from dlsym.search.resume import suspended
from dlsym.search.runtime.budget import SECOND, Budget
from dlsym.search.tolerant.outputs import completed

PATIENCE = 5 * SECOND
NEAR = 0.7
FEW_RULES = 6
"""With numeric columns and many rows, a longer list is seldom proved shortest."""

Part = NDArray[np.intp]
"""Some of the groups of equal rows, by their positions."""


def has_thresholds(groups: Groups) -> bool:
    """Some column has several thresholds, so that one can slide."""
    return any(column.kind is Kind.NUMBER and len(column.levels) > 2 for column in groups.columns)


class Search(ABC):
    """`improved_at` is the work that had been done when the best list was found."""

    ledger: ExactLedger | TolerantLedger

    def __init__(self, settings: Settings) -> None:
        self.settings, self.deadline = settings, settings.deadline
        self.budget = Budget(settings.deadline, settings.work_limit * SECOND)
        self.random = np.random.default_rng(0)
        self.improved_at = 0
        self._irredundant: DecisionList | None = None

    @property
    def best(self) -> DecisionList:
        assert self.ledger.best is not None
        return self.ledger.best

    @property
    def work(self) -> int:
        return self.budget.spent

    @property
    def quota(self) -> int:
        """The work for one task: little at first, so that an easy table is not kept waiting."""
        return min(SECOND // 1000 + self.work // 8, SECOND // 25)

    @property
    def long_quota(self) -> int:
        """For a strategy with a large share and one task at a time, which queues behind all the others."""
        return 3 * self.quota

    @property
    def finished(self) -> bool:
        """There is no point in going on, whatever the budget."""
        return self.solved

    def seed(self) -> int:
        return int(self.random.integers(2**31))

    def notify(self, loading: bool = False) -> None:
        if self.settings.listener is not None:
            self.settings.listener(self.progress()._replace(loading=loading, best=self.ledger.best))
        if self.settings.checkpoint is not None:
            self.settings.checkpoint(self.outcome)

    def drop_redundant_rules(self) -> None:
        if self.ledger.best is not self._irredundant:
            best, (outputs, losses) = self.best, self.losses()
            if (
                shorter := irredundant(best, replace(self.ledger.groups, classes=outputs), losses)
            ) is not best:
                self.offer(shorter)
            self._irredundant = self.ledger.best

    @abstractmethod
    def losses(self) -> tuple[tuple[Label, ...], NDArray[np.int64]]:
        """Some outputs, among them the best list's, and what each group loses under each."""

    @property
    @abstractmethod
    def solved(self) -> bool:
        """The checked bound meets the best list."""

    @abstractmethod
    def offer(self, candidate: DecisionList) -> object:
        """Have the kernel evaluate a list, and keep it if it is the best so far."""

    @abstractmethod
    def progress(self) -> Progress: ...

    @abstractmethod
    def outcome(self) -> Outcome: ...


class ExactSearch(Search):
    """For the cheapest list that fits. No strategy starts before there is some list that does.

    `hardness` says how often local search erred on each group. `tree` is the proof under way, and `cluster`
    takes pieces of it off the local cores.
    """

    ledger: ExactLedger

    def __init__(self, ledger: ExactLedger, settings: Settings, tree: LandmarkProof | None = None) -> None:
        super().__init__(settings)
        self.ledger, self.groups, self.tree, self.cluster = ledger, ledger.groups, tree, settings.cluster
        self.hardness = self.random.random(len(self.groups)) / 2

    @property
    def cost(self) -> int:
        assert self.ledger.cost is not None
        return self.ledger.cost

    def losses(self) -> tuple[tuple[Label, ...], NDArray[np.int64]]:
        return self.groups.classes, (~self.groups.allowed).astype(np.int64)

    @property
    def solved(self) -> bool:
        return self.ledger.lower_bound == self.ledger.cost

    @property
    def within_reach(self) -> bool:
        """A proof may well be finished. Until then, the lists matter more."""
        return self.ledger.lower_bound >= NEAR * self.cost or self.cost <= FEW_RULES

    def offer(self, candidate: DecisionList) -> Part:
        """Return the groups that the list does not fit."""
        misfits = self.ledger.try_list(candidate)
        if self.ledger.best is candidate:
            self.improved_at = self.work
        return misfits

    def progress(self) -> Progress:
        return Progress(self.ledger.cost, self.ledger.lower_bound, self.ledger.width)

    def outcome(self) -> Outcome:
        ledger, stuck = self.ledger, []
        if ledger.best is None:
            status = Status.INFEASIBLE if ledger.infeasible else Status.UNKNOWN
        else:
            status = Status.OPTIMAL if self.solved else Status.FEASIBLE
        if ledger.stuck is not None:
            stuck = np.unique(ledger.group_of_row, return_index=True)[1][ledger.stuck].tolist()
        found = status, ledger.best, ledger.cost, ledger.lower_bound, ledger.width
        proof = suspended(ledger, self.tree), ledger.statement(), ledger
        return Outcome(*found, *proof, tuple(stuck), ledger.stuck_width, self.budget.out_of_memory)

    def most_tests(self, part: Part) -> int:
        """About the largest that the vocabulary of a part can be, without listing it."""
        return sum(2 * min(len(column.levels), len(part)) for column in self.groups.columns)

    def hardest(self, count: int, among: Part | None = None) -> Part:
        among = np.arange(len(self.groups)) if among is None else among
        return np.sort(among[np.argsort(-self.hardness[among])[:count]])


class TolerantSearch(Search):
    """For the list of least excess loss. `proving` says that a strategy is still raising the bound.

    Its lists, `best` and those offered, are what follows the first rules that the user has fixed.
    """

    ledger: TolerantLedger

    def __init__(self, ledger: TolerantLedger, settings: Settings) -> None:
        super().__init__(settings)
        self.ledger, self.proving = ledger, False

    @property
    def best(self) -> DecisionList:
        return self.ledger.objective.tail(self.ledger.best)

    def losses(self) -> tuple[tuple[Label, ...], NDArray[np.int64]]:
        objective = self.ledger.objective
        if not objective.loss.probabilistic:
            return objective.groups.classes, objective.losses
        outputs = tuple(dict.fromkeys(self.best.outputs))
        return outputs, np.column_stack([objective.loss.under(each, objective.channels) for each in outputs])

    @property
    def solved(self) -> bool:
        return self.ledger.bound == self.ledger.excess

    @property
    def finished(self) -> bool:
        """Also if no proof is under way, and better lists have long stopped turning up."""
        idle = not self.proving and self.work > 4 * self.improved_at + PATIENCE
        return self.solved or idle or 0 in (self.ledger.width, self.ledger.max_rules)

    def offer(self, candidate: DecisionList) -> None:
        before = self.ledger.excess
        if self.ledger.admit_list(completed(candidate, self.ledger.objective)) < before:
            self.improved_at = self.work

    def progress(self) -> Progress:
        value = self.ledger.objective.value
        return Progress(value(self.ledger.excess), value(self.ledger.bound), self.ledger.width)

    def outcome(self) -> Outcome:
        ledger, status = self.ledger, Status.OPTIMAL if self.solved else Status.FEASIBLE
        proof = ledger.certificate(), ledger.statement(), ledger
        return Outcome(
            status, ledger.best, *self.progress()[:3], *proof, out_of_memory=self.budget.out_of_memory
        )
