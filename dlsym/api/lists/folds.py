"""Stratified cross-validation: each row is held out once, and each fold has its share of each class."""

import math
from collections.abc import Sequence
from statistics import fmean, stdev
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dlsym.api.lists.fit import tally
from dlsym.core.data.sample import Sample
from dlsym.core.errors import InputError
from dlsym.core.formulas.decision_list import DecisionList
from dlsym.core.text import counted

Weights = NDArray[np.float64] | None


class HeldOut(NamedTuple):
    """The mean of the folds' error rates, and its standard error. These are estimates, not proved.

    `training_error_rate` is the mean error of the same lists on the rows that they were fitted to.
    """

    error_rate: float
    standard_error: float
    by_fold: tuple[float, ...]
    training_error_rate: float

    @classmethod
    def of(cls, pairs: Sequence[tuple[float, float]]) -> "HeldOut":
        """Each fold has a pair of rates, on the rows held out and on the others."""
        rates, training = zip(*pairs, strict=True)
        return cls(fmean(rates), stdev(rates) / math.sqrt(len(rates)), rates, fmean(training))


class Part(NamedTuple):
    """Some rows of a table, with their weights."""

    sample: Sample
    weights: Weights

    def take(self, rows: NDArray[np.bool_]) -> "Part":
        return Part(self.sample.take(rows), None if self.weights is None else self.weights[rows])

    def error_rate(self, decision_list: DecisionList) -> float:
        decided, wrong = tally(decision_list, self.sample, self.weights)
        return sum(wrong) / sum(decided)


def fold_of_rows(whole: Part, folds: int, seed: int) -> NDArray[np.intp]:
    """The rows are shuffled, sorted by class and dealt out. Those without weight come last."""
    labels = whole.sample.labels
    weightless = np.zeros(len(labels), bool) if whole.weights is None else whole.weights == 0
    if (rows := int(np.count_nonzero(~weightless))) < folds:
        raise InputError(
            f"{folds:,} folds need as many rows that count, but the table has {counted(rows, 'row')}"
        )
    order = np.lexsort((np.random.default_rng(seed).permutation(len(labels)), labels, weightless))
    return order.argsort() % folds
