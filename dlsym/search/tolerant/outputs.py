"""Given the terms of a list, the outputs that lose least.

Each rule is on its own, unless probabilities must keep to monotone columns. That is isotonic regression on
a grid: a rule that raises the probability caps all later ones, and one that lowers it is their floor.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from dlsym.core.formulas.decision_list import DecisionList, Rule
from dlsym.core.formulas.literal import Term
from dlsym.core.text import Label
from dlsym.kernel.tolerant.constraints import Sense
from dlsym.kernel.tolerant.losses import Brier, Integers, Loss
from dlsym.kernel.tolerant.objective import Objective


def sums_by_rule(channels: Integers, fired: NDArray[np.intp], rules: int) -> Integers:
    """At [c, i], the sum of channel c over the groups that rule i decides. The default comes last."""
    return np.array([np.bincount(fired, channel, rules + 1) for channel in channels], np.int64)


def best_outputs(loss: Loss, sums: Integers, senses: Sequence[int]) -> list[Label]:
    """Each rule's class, as far as its sense leaves a choice. Or its probabilities, in or out of order."""
    return [
        loss.best(own) if sense == Sense.EITHER or loss.probabilistic else loss.classes[sense >> 1]
        for own, sense in zip(sums.T, [*senses, Sense.EITHER], strict=True)
    ]


def with_best_outputs(terms: list[Term], objective: Objective) -> DecisionList:
    """For terms that follow the first rules."""
    first = [term for term, _ in objective.constraints.first]
    senses = objective.constraints.senses(first + terms)[len(first) :]
    sums = sums_by_rule(objective.channels, _fired(terms, objective), len(terms))
    return _joined(terms, best_outputs(objective.loss, sums, senses))


def completed(tail: DecisionList, objective: Objective) -> DecisionList:
    """The first rules and then these, less any that lack support, and with the best probabilities."""
    constraints, loss, terms = objective.constraints, objective.loss, [term for term, _ in tail.rules]
    while constraints.min_support and terms:
        support = np.bincount(_fired(terms, objective), objective.support, len(terms) + 1)
        if (enough := support >= constraints.min_support).all():
            break
        del terms[min(int(enough.argmin()), len(terms) - 1)]
    if not isinstance(loss, Brier):
        tail = tail if len(terms) == len(tail) else with_best_outputs(terms, objective)
        return DecisionList(constraints.first + tail.rules, tail.default)
    sums = np.hstack(
        [objective.fixed, sums_by_rule(objective.channels, _fired(terms, objective), len(terms))]
    )
    terms = [term for term, _ in constraints.first] + terms
    if not constraints.monotone:
        return _joined(terms, list(map(loss.best, sums.T)))
    second = isotonic(sums[:2], constraints.senses(terms), loss.grid)
    return _joined(terms, [f"{loss.grid - odds}:{odds}" for odds in second])


def in_order(shares: Sequence[float], senses: Sequence[int]) -> bool:
    """The shares of the second class, for each rule and the default, keep to the rules' senses."""
    return all(
        (sense != Sense.RAISES or shares[i] >= max(shares[i + 1 :]))
        and (sense != Sense.LOWERS or shares[i] <= min(shares[i + 1 :]))
        for i, sense in enumerate(senses)
    )


def isotonic(votes: NDArray[np.float64] | Integers, senses: Sequence[int], grid: int) -> list[int]:
    """The multiples of 1/grid that are in order and have the least Brier loss, by dynamic programming."""
    points = np.arange(grid + 1.0)
    costs = np.outer(votes[0], points**2) + np.outer(votes[1], (grid - points) ** 2)
    if in_order(chosen := costs.argmin(axis=1).tolist(), senses):
        return list(chosen)
    rules = list(zip(costs, [*senses, Sense.EITHER], strict=True))
    # after[i][low, high] is the least loss of the last i rules, with probabilities from low to high.
    after, empty = [np.zeros((grid + 1, grid + 1))], points[:, None] > points
    for cost, sense in reversed(rules):
        if sense == Sense.LOWERS:
            after.append(
                np.minimum.accumulate(np.where(empty, np.inf, cost[:, None] + after[-1])[::-1])[::-1]
            )
        elif sense == Sense.RAISES:
            after.append(np.minimum.accumulate(np.where(empty, np.inf, cost + after[-1]), axis=1))
        else:
            after.append(after[-1] + np.minimum.accumulate(np.where(empty, np.inf, cost), axis=1))
    low, high, chosen = 0, grid, []
    for (cost, sense), later in zip(rules, reversed(after[:-1]), strict=True):
        total = cost + (
            later[low] if sense == Sense.RAISES else later[:, high] if sense == Sense.LOWERS else 0
        )
        chosen.append(point := low + int(total[low : high + 1].argmin()))
        low, high = (point if sense == Sense.LOWERS else low), (point if sense == Sense.RAISES else high)
    return chosen


def _fired(terms: list[Term], objective: Objective) -> NDArray[np.intp]:
    return _joined(terms, [0] * (len(terms) + 1)).fired(objective.groups.columns, len(objective.groups))


def _joined(terms: list[Term], outputs: Sequence[Label]) -> DecisionList:
    return DecisionList(tuple(map(Rule, terms, outputs)), outputs[-1])
