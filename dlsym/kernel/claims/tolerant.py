"""The claim that a list has some error rate + penalty × measure, and that none has less than some bound.

It ranges over the lists of some width, and perhaps of at most some number of rules. As for exact lists, a
`Ledger` holds only what has been checked, whether a search fills it or a certificate does.
"""

from fractions import Fraction
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from dlsym.core.certificate import Certificate, Document
from dlsym.core.deadline import Deadline
from dlsym.core.decision_list import DecisionList, Measure, width_text
from dlsym.core.documents import Malformed, entry, integers, member, optional_natural, typed
from dlsym.core.records import list_record, read_list, read_sample, sample_record
from dlsym.core.sample import Sample
from dlsym.core.text import counted
from dlsym.kernel.groups import sample_text
from dlsym.kernel.invariant import check_invariant
from dlsym.kernel.objective import objective_of
from dlsym.kernel.refusal import require
from dlsym.kernel.terms import Terms, enumerate_terms
from dlsym.kernel.vocabulary import check_spelling


class Ledger:
    """`regret` is that of the `best` list, and no list has less than `bound`."""

    def __init__(
        self,
        sample: Sample,
        bins: int | None,
        weights: NDArray[np.int64] | None,
        measure: Measure,
        penalty: Fraction,
        width: int | None,
        max_rules: int | None,
    ) -> None:
        self.sample, self.bins, self.weights = sample, bins, weights
        self.penalty, self.width, self.max_rules = penalty, width, max_rules
        self.objective = objective = objective_of(sample, bins, weights, measure, penalty)
        defaults = objective.losses.sum(axis=0)
        self.best = DecisionList((), sample.classes[defaults.argmin()])
        self.regret = int(defaults.min())
        # A list is a bare default, or pays for a rule. That much takes no evidence.
        self.bound = self.regret if 0 in (width, max_rules) else min(self.regret, objective.rule_price(1))
        self._proof: Document | None = None

    @cached_property
    def terms(self) -> Terms:
        return enumerate_terms(self.objective, self.width)

    def admit_invariant(self, proof: Document, deadline: Deadline) -> None:
        if (bound := check_invariant(self.terms, self.max_rules, proof, deadline)) > self.bound:
            self.bound, self._proof = bound, proof

    def admit_list(self, candidate: DecisionList) -> int:
        """Return its regret. Of two lists with the same, the smaller is kept."""
        check_spelling(candidate, self.objective.groups, self.width)
        require(self.max_rules is None or len(candidate) <= self.max_rules, "the list has too many rules")
        regret = self.objective.regret(candidate)
        if (regret, candidate.cost(Measure.SIZE)) < (self.regret, self.best.cost(Measure.SIZE)):
            self.best, self.regret = candidate, regret
        return regret

    def certificate(self) -> Certificate:
        claim = {
            "sample": sample_record(self.sample),
            "bins": self.bins,
            "weights": self.weights,
            "measure": self.objective.measure,
            "penalty": list(self.penalty.as_integer_ratio()),
            "width": self.width,
            "max_rules": self.max_rules,
            "list": list_record(self.best),
            "regret": self.regret,
            "bound": self.bound,
        }
        return Certificate("tolerant", claim, {"invariant": self._proof})

    def statement(self) -> str:
        objective = "error rate" if self.weights is None else "weighted error rate"
        objective += f" + {float(self.penalty):.12g} × {self.objective.measure}" if self.penalty else ""
        lists = f"list of {width_text(self.width)}"
        lists += "" if self.max_rules is None else f" and at most {counted(self.max_rules, 'rule')}"
        scope = f"on {sample_text(self.sample, self.bins)}"
        text = f"{scope}, the given list has {objective} = {self.objective.value(self.regret):.6g}"
        if self.bound == self.regret:
            return f"{text}, and no {lists} has less"
        millionths = (self.objective.unavoidable + self.bound) * 10**6 // self.objective.unit
        return f"{text}, and every {lists} has at least {millionths / 10**6:g}"


def check(claim: Document, evidence: Document) -> str:
    bins, penalty = optional_natural(claim, "bins"), integers(claim, "penalty").tolist()
    if bins == 0:
        raise Malformed("the number of bins is 0")
    if len(penalty) != 2 or penalty[0] < 0 or penalty[1] <= 0:
        raise Malformed("the penalty is not a natural number over a positive one")
    ledger = Ledger(
        read_sample(entry(claim, "sample")),
        bins,
        None if entry(claim, "weights") is None else integers(claim, "weights"),
        member(claim, "measure", Measure),
        Fraction(*penalty),
        optional_natural(claim, "width"),
        optional_natural(claim, "max_rules"),
    )
    regret = ledger.admit_list(read_list(entry(claim, "list")))
    require(regret == ledger.regret, "the list is worse than a bare default")
    require(regret == typed(claim, "regret", int), "the list's objective is not the one claimed")
    if (proof := entry(evidence, "invariant")) is not None:
        ledger.admit_invariant(proof, Deadline())
    require(ledger.bound == typed(claim, "bound", int), "the lower bound is not the one proved")
    return ledger.statement()
