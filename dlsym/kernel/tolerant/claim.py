"""The claim that a list has some mean loss + penalty × measure, and that none has less than some bound.

It ranges over the lists of some width that meet some constraints, and perhaps have at most some number of
rules. A `TolerantLedger` holds only what has been checked, whether a search fills it or a certificate does.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from dlsym.core.deadline import Deadline
from dlsym.core.documents.certificate import Certificate, Document
from dlsym.core.documents.fields import entry, integers, member, optional_natural, ratio, typed
from dlsym.core.documents.records import list_record, read_list, read_sample, sample_record
from dlsym.core.formulas.decision_list import DecisionList, Measure, Rule, width_text
from dlsym.core.formulas.literal import Term
from dlsym.core.text import counted
from dlsym.kernel.claim import TableClaim
from dlsym.kernel.lists.groups import read_bins, sample_text
from dlsym.kernel.lists.vocabulary import check_terms
from dlsym.kernel.refusal import require
from dlsym.kernel.tolerant.constraints import Constraints
from dlsym.kernel.tolerant.invariant import InvariantChecker
from dlsym.kernel.tolerant.last_rule import LastRule
from dlsym.kernel.tolerant.losses import read_loss
from dlsym.kernel.tolerant.objective import Minimisation, objective_of
from dlsym.kernel.tolerant.terms import Terms, at_stake, enumerate_terms


class TolerantLedger:
    """`excess` is the excess loss of the `best` list, and no list has less than `bound`.

    `max_rules` is how many rules may follow the first rules.
    """

    def __init__(self, problem: Minimisation) -> None:
        self.problem, self.sample, self.width = problem, problem.sample, problem.width
        objective, self.group_of_row = objective_of(problem)
        self.objective, self.groups = objective, objective.groups
        loss, first, totals = problem.loss, problem.constraints.first, objective.channels.sum(axis=1)
        self.max_rules = None if problem.max_rules is None else problem.max_rules - len(first)
        self.best = DecisionList(first, loss.best(totals))
        if loss.probabilistic:  # One output throughout is in order, whatever columns are monotone.
            output = loss.best(totals + objective.fixed.sum(axis=1))
            self.best = DecisionList(tuple(Rule(term, output) for term, _ in first), output)
        self.excess = self._excess_of(self.best)
        # A list is a bare default, or pays for a rule. That much takes no evidence.
        self.bound = int(loss.least(totals))
        if 0 not in (self.width, self.max_rules):
            self.bound = min(self.bound, objective.rule_price(1))
        self._evidence: Document = {"invariant": None}

    @cached_property
    def checker(self) -> InvariantChecker:
        return InvariantChecker(enumerate_terms(at_stake(self.objective), self.width), self.max_rules)

    @property
    def terms(self) -> Terms:
        return self.checker.terms

    def admit_invariant(self, proof: Document, deadline: Deadline, threads: int = 1) -> None:
        self._raise_bound(self.checker.bound(proof, deadline, threads), {"invariant": proof})

    def settle_one_rule(self, deadline: Deadline) -> Term | None:
        """Bound the lists by exhausting those of one rule. Return the best one's term, if it has one."""
        require(
            self.width in (1, 2) and self.max_rules == 1, "cumulative sums settle one rule of width 1 or 2"
        )
        objective = at_stake(self.objective)
        everything, ceiling = np.ones((1, len(objective.groups)), bool), np.array([objective.ceiling])
        last_rule = LastRule(objective, self.width or 0)
        least, term = last_rule.least(everything, ceiling, objective.constraints.min_support, deadline)
        self._raise_bound(int(least[0]), {"invariant": None, "one_rule": True})
        return term

    def admit_list(self, candidate: DecisionList) -> int:
        """Return its excess loss. Of two lists with the same, the smaller is kept."""
        excess = self._excess_of(candidate)
        if (excess, self._size(candidate)) < (self.excess, self._size(self.best)):
            self.best, self.excess = candidate, excess
        return excess

    def certificate(self) -> Certificate:
        return Tolerant(self.sample, self.problem, self.best, self.excess, self.bound).certificate(
            self._evidence
        )

    def statement(self) -> str:
        problem, objective = self.problem, self.objective
        lists = f"list of {width_text(self.width)}"
        lists += "" if problem.max_rules is None else f" and at most {counted(problem.max_rules, 'rule')}"
        scope = f"on {sample_text(self.sample, problem.bins)}"
        if clauses := "; ".join(problem.constraints.clauses(self.sample)):
            lists, clauses = f"admissible {lists}", f". An admissible list, such as the given one, {clauses}"
        if self.bound == self.excess:
            bound = f"no {lists} has less"
        else:
            millionths = (objective.unavoidable + self.bound) * 10**6 // objective.unit
            bound = f"every {lists} has at least {millionths / 10**6:.15g}"
        value = f"{problem.name(digits=12)} = {objective.value(self.excess):.6g}"
        return f"{scope}, the given list has {value}, and {bound}{problem.loss.definition()}{clauses}"

    def _excess_of(self, candidate: DecisionList) -> int:
        self.problem.constraints.check_rules(candidate, self.problem.loss)
        tail = self.objective.tail(candidate)
        check_terms([term for term, _ in tail.rules], self.groups.columns, self.groups.binned, self.width)
        require(self.max_rules is None or len(tail) <= self.max_rules, "the list has too many rules")
        return self.objective.excess(candidate)

    def _raise_bound(self, bound: int, evidence: Document) -> None:
        if bound > self.bound:
            self.bound, self._evidence = bound, evidence

    def _size(self, candidate: DecisionList) -> tuple[int, int]:
        return candidate.cost(self.problem.measure), candidate.cost(Measure.SIZE)


@dataclass(frozen=True, eq=False)
class Tolerant(TableClaim):
    """`best` has this excess loss, which a certificate calls "regret", and no list has less than `bound`."""

    kind = "tolerant"
    problem: Minimisation
    best: DecisionList
    excess: int
    bound: int

    @property
    def row_weights(self) -> NDArray[Any]:
        return super().row_weights if self.problem.weights is None else self.problem.weights

    @classmethod
    def read(cls, record: Document) -> Self:
        problem = Minimisation(
            sample=(sample := read_sample(entry(record, "sample"))),
            loss=read_loss(record.get("loss"), sample.classes),
            penalty=ratio(record, "penalty"),
            measure=member(record, "measure", Measure),
            width=optional_natural(record, "width"),
            max_rules=optional_natural(record, "max_rules"),
            bins=read_bins(record),
            weights=None if entry(record, "weights") is None else integers(record, "weights"),
            constraints=Constraints.read(record.get("constraints")),
        )
        best = read_list(entry(record, "list"))
        return cls(sample, problem, best, typed(record, "regret", int), typed(record, "bound", int))

    def record(self) -> Document:
        problem = self.problem
        return {
            "sample": sample_record(self.sample),
            "loss": problem.loss.record(),
            "penalty": list(problem.penalty.as_integer_ratio()),
            "measure": problem.measure,
            "width": problem.width,
            "max_rules": problem.max_rules,
            "bins": problem.bins,
            "weights": problem.weights,
            "constraints": problem.constraints.record(),
            "list": list_record(self.best),
            "regret": self.excess,
            "bound": self.bound,
        }

    def verify(self, evidence: Document) -> str:
        return self.replay(evidence).statement()

    def replay(self, evidence: Document) -> TolerantLedger:
        ledger = TolerantLedger(self.problem)
        excess = ledger.admit_list(self.best)
        require(excess == ledger.excess, "the list is worse than a bare default")
        require(excess == self.excess, "the list's objective is not the one claimed")
        if (proof := entry(evidence, "invariant")) is not None:
            ledger.admit_invariant(proof, Deadline())
        if evidence.get("one_rule"):
            ledger.settle_one_rule(Deadline())
        require(ledger.bound == self.bound, "the lower bound is not the one proved")
        return ledger
