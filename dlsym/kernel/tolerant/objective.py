"""The objective of a list that may err is its mean cost under some loss, plus a penalty times its measure.

Here it is counted in integers, of which `unit` make 1. No list can do anything about the unavoidable cost of
each group of equal rows, or about the first rules that the claim fixes. A list's excess loss, or excess, is
the rest: the sum of its groups' losses and its other rules' prices. So

    objective = (unavoidable + excess) / unit.
"""

from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dlsym.core.data.sample import Sample
from dlsym.core.errors import LimitError
from dlsym.core.formulas.decision_list import DecisionList, Measure
from dlsym.kernel.lists.groups import Groups, grouped
from dlsym.kernel.refusal import require
from dlsym.kernel.tolerant.constraints import Constraints, Sense
from dlsym.kernel.tolerant.losses import Integers, Loss

MAX_CEILING = 2**49
"""Sums of a few losses then stay below 2^53, where doubles count exactly."""
MAX_LOSSES = 50_000_000


@dataclass(frozen=True, eq=False)
class Minimisation:
    """What is minimised, and over which lists. `max_rules` counts the first rules too."""

    sample: Sample
    loss: Loss
    penalty: Fraction
    measure: Measure = Measure.RULES
    width: int | None = 2
    max_rules: int | None = None
    bins: int | None = None
    weights: Integers | None = None
    constraints: Constraints = field(default_factory=Constraints)

    def name(self, digits: int) -> str:
        """The objective in words, with so many digits of the penalty."""
        name = self.loss.name(weighted=self.weights is not None)
        return f"{name} + {float(self.penalty):.{digits}g} × {self.measure}" if self.penalty else name


@dataclass(frozen=True, eq=False)
class Objective:
    """The groups hold the rows that the first rules leave: `support` counts them, and `channels` weighs them.

    `fixed` has the channels of the rows that each first rule decides. No list has a loss above `ceiling`.
    """

    groups: Groups
    loss: Loss
    constraints: Constraints
    channels: Integers
    support: Integers
    fixed: Integers
    measure: Measure
    price: int
    unavoidable: int
    unit: Fraction
    ceiling: int

    @cached_property
    def losses(self) -> Integers:
        """At [g, c], what group g loses under class c. A group allows the classes that lose nothing."""
        return self.loss.by_class(self.channels).T

    @cached_property
    def max_losses(self) -> Integers:
        """What each group loses under its worst class."""
        return np.asarray(self.losses.max(axis=1))

    def tail(self, candidate: DecisionList) -> DecisionList:
        """What follows the first rules."""
        return DecisionList(candidate.rules[len(self.constraints.first) :], candidate.default)

    def excess(self, candidate: DecisionList) -> int:
        tail = self.tail(candidate)
        fired = tail.fired(self.groups.columns, len(self.groups))
        enough = np.bincount(fired, self.support, len(tail) + 1) >= self.constraints.min_support
        require(enough.all(), "a rule or the default decides too few rows")
        outputs = {output: position for position, output in enumerate(dict.fromkeys(tail.outputs))}
        given = np.array([outputs[output] for output in tail.outputs])[fired]
        loss = sum(int(self.loss.under(o, self.channels) @ (given == i)) for o, i in outputs.items())
        if self.loss.probabilistic:  # The probabilities of the first rules are free.
            for output, sums in zip(candidate.outputs, self.fixed.T, strict=False):
                loss += int(self.loss.under(output, sums) - self.loss.least(sums))
        return loss + self.price * tail.cost(self.measure)

    def least_for_rule(self, sums: NDArray[Any], senses: Any) -> NDArray[Any]:
        """The least loss of rules with these senses. It is a bound only, where they order probabilities."""
        least = self.loss.least(sums)
        if not self.constraints.monotone or self.loss.probabilistic:
            return least
        return np.where(senses == Sense.EITHER, least, np.where(senses == Sense.RAISES, sums[1], sums[0]))

    def value(self, excess: int) -> float:
        return float((self.unavoidable + excess) / self.unit)

    def rule_price(self, width: int) -> int:
        """No rule that costs the ceiling beats the default, so dearer ones need not be told apart."""
        return min(self.price * (self.measure.per_rule + self.measure.per_literal * width), self.ceiling)

    def take(self, part: NDArray[Any]) -> "Objective":
        groups, channels = self.groups.take(part), self.channels.take(part, axis=1)
        return replace(self, groups=groups, channels=channels, support=self.support[part])


def objective_of(problem: Minimisation) -> tuple[Objective, NDArray[np.intp]]:
    """The objective on the groups of a sample, and the group of each row."""
    sample, loss, constraints = problem.sample, problem.loss, problem.constraints
    weights = np.ones(len(sample), np.int64) if problem.weights is None else problem.weights
    require(len(weights) == len(sample), "the weights do not match the rows in number")
    require((weights >= 0).all(), "a weight is negative")
    total = len(sample) if problem.weights is None else sum(weights.tolist())
    require(total > 0, "the rows weigh nothing")
    price, scale = (problem.penalty * total / loss.scale).as_integer_ratio()
    require(total * scale * loss.dearest <= MAX_CEILING, "the weights and the penalty could overflow")

    constraints.check_against(sample)
    require(constraints.tests is None or problem.bins is None, "the claim has both bins and declared tests")
    groups, group = grouped(
        sample if constraints.tests is None else constraints.coarsened(sample), problem.bins
    )
    if groups.allowed.size > MAX_LOSSES:
        raise LimitError(f"the distinct rows times the classes are over {MAX_LOSSES:,}")

    # The rows of each first rule count as a group of their own, ahead of the others.
    first, count = DecisionList(constraints.first, sample.classes[0]), len(constraints.first)
    fired = first.fired(sample.columns, len(sample))
    place, places = np.where(fired < count, fired, count + group), count + len(groups)
    votes = np.bincount(sample.labels * np.int64(places) + place, weights, len(sample.classes) * places)
    channels, unavoidable = loss.channels(scale * votes.astype(np.int64).reshape(-1, places))
    support = np.bincount(place[weights > 0], minlength=places)
    require((support[:count] >= constraints.min_support).all(), "a first rule decides too few rows")
    settled = price * first.cost(problem.measure) + int(unavoidable.sum())
    for (_, label), sums in zip(first.rules, channels.T, strict=False):
        settled += int(loss.least(sums) if loss.probabilistic else loss.under(label, sums))

    binned = groups.binned or constraints.tests is not None
    objective = Objective(
        groups=replace(groups, allowed=loss.by_class(channels[:, count:]).T == 0, binned=binned),
        loss=loss,
        constraints=constraints,
        channels=channels[:, count:],
        support=support[count:],
        fixed=channels[:, :count],
        measure=problem.measure,
        price=price,
        unavoidable=settled,
        unit=total * scale / loss.scale,
        ceiling=total * scale * loss.dearest,
    )
    return objective, group
