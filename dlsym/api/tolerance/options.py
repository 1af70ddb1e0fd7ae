"""From what a user asks of a list that may err, to what the search minimises."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np

from dlsym.api.options import at_least, choice
from dlsym.api.tolerance import constraints as given
from dlsym.api.tolerance.costs import Floats, class_factors, cost_matrix
from dlsym.api.tolerance.penalty import automatic_penalty, automatic_tests
from dlsym.core.deadline import Deadline
from dlsym.core.errors import InputError
from dlsym.core.text import Label, counted
from dlsym.formats.samples.reading import Reading
from dlsym.kernel.tolerant.constraints import Constraints
from dlsym.kernel.tolerant.losses import MAX_GRID, Brier, Loss
from dlsym.search.instance import Tolerance
from dlsym.search.tolerant.ratios import whole_costs
from dlsym.search.tolerant.selection import useful_tests

DEFAULT_GRID = 100


class LossName(StrEnum):
    ERROR = "error"
    BRIER = "brier"


class Tolerated(NamedTuple):
    """`costs[true, given]` turn probabilities into labels. With None, all mistakes cost the same."""

    tolerance: Tolerance
    costs: Floats | None


@dataclass(frozen=True, kw_only=True)
class ToleranceOptions:
    """As `dlsym.shortest` documents them. None is an option that was not given."""

    penalty: float | str | None = None
    max_rules: int | None = None
    loss: str | None = None
    grid: int | None = None
    costs: Any = None
    class_weight: Mapping[Any, float] | str | None = None
    tests: Any = None
    forbid: str | Sequence[str] | None = None
    monotonic_cst: Mapping[Any, int] | Sequence[int] | None = None
    min_support: float | None = None
    first_rules: Any = None

    @property
    def given(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value is not None}

    def on(self, reading: Reading, bins: int | None, positive: Label | None, deadline: Deadline) -> Tolerated:
        if self.tests is not None and not _is(self.tests, "all") and bins is not None:
            raise InputError("give tests or bins, not both")
        sample = reading.sample
        weights = np.ones(len(sample)) if reading.weights is None else reading.weights
        totals = np.bincount(sample.labels, weights, len(sample.classes)).astype(np.float64)
        costs = self._costs(sample.classes, totals)
        loss = self._loss(sample.classes, costs, weighted=bool(np.ptp(weights)))
        rows = int(np.count_nonzero(weights))
        constraints = Constraints(
            bans=given.bans(self.forbid, reading),
            monotone=given.monotone(self.monotonic_cst, positive, reading),
            min_support=given.least_support(self.min_support, rows),
            first=given.first_rules(self.first_rules, reading),
        )
        max_rules = None if self.max_rules is None else at_least("max_rules", self.max_rules, 0)
        if max_rules is not None and max_rules < len(constraints.first):
            fixed = counted(len(constraints.first), "first rule")
            raise InputError(f"no list meets the constraints: {fixed} cannot fit in max_rules = {max_rules}")
        tests = None if _is(self.tests, "all") else self.tests
        if self.tests is None and bins is None and self._automatic and loss.probabilistic:
            tests = automatic_tests(totals, rows)
        if isinstance(tests, Integral):
            count, stakes = at_least("tests", tests, 1), weights
            if costs is not None and not loss.probabilistic:
                stakes = weights * np.ptp(costs, axis=1)[sample.labels]
            picked = useful_tests(sample, stakes, constraints, count, deadline.share(0.3))
            constraints = replace(constraints, tests=picked)
        elif tests is not None:
            constraints = replace(constraints, tests=given.declared_tests(tests, reading))
        penalty = (
            automatic_penalty(loss, totals, rows, tests is not None) if self._automatic else self._penalty()
        )
        return Tolerated(Tolerance(penalty, max_rules, reading.weights, loss, constraints), costs)

    @property
    def _automatic(self) -> bool:
        return _is(self.penalty, "auto") or (self.penalty is None and self.max_rules is None)

    def _costs(self, classes: tuple[Label, ...], totals: Floats) -> Floats | None:
        """Class weights scale the costs of their classes, and have a mean of 1 over the rows."""
        factors = class_factors(self.class_weight, classes, totals)
        if not totals @ factors > 0:
            raise InputError("every weight is zero")
        if self.costs is None and not np.ptp(factors):
            return None
        matrix = 1 - np.eye(len(classes)) if self.costs is None else cost_matrix(self.costs, classes)
        return np.asarray(matrix * factors[:, None] * (totals.sum() / (totals @ factors)))

    def _loss(self, classes: tuple[Label, ...], costs: Floats | None, weighted: bool) -> Loss:
        if self.loss is not None and not isinstance(self.loss, str):
            raise InputError('loss is "error" or "brier"; give a matrix as costs')
        if choice("loss", self.loss or "error", LossName) is LossName.BRIER:
            if (grid := at_least("grid", DEFAULT_GRID if self.grid is None else self.grid, 1)) > MAX_GRID:
                raise InputError(f"grid must be at most {MAX_GRID}")
            return Brier(classes, grid)
        if self.grid is not None:
            raise InputError("grid applies to probabilities; add --loss brier")
        return Loss(classes) if costs is None or not costs.any() else whole_costs(classes, costs, weighted)

    def _penalty(self) -> float:
        if self.penalty is None:
            return 0.0
        if not (isinstance(self.penalty, Real) and 0 <= self.penalty < math.inf):
            raise InputError(
                f'the penalty must be a number that is not negative, or "auto", not {self.penalty!r}'
            )
        return float(self.penalty)


def _is(option: object, word: str) -> bool:
    return isinstance(option, str) and option.lower() == word
