"""The least excess loss of a list with at most one rule of at most two literals, by cumulative sums.

The literals of one column and sign form a family. Thresholds are nested, and categories are disjoint. For two
families, one pass over the groups fills a histogram, and summing it along both axes gives the channels of
every term at once. No term is listed.

Of many thresholds only some are taken at first. A term between two neighbours covers what the inner one does,
and nothing outside the outer one. No loss is negative, so the least losses on those two sets bound every
such term, and only the boxes with a low bound are looked into.
"""

from itertools import combinations_with_replacement
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dlsym.core.data.column import Column, Kind
from dlsym.core.deadline import Deadline
from dlsym.core.errors import LimitError
from dlsym.core.formulas.literal import Literal, Term, Test
from dlsym.kernel.tolerant.constraints import Sense, Sign
from dlsym.kernel.tolerant.losses import Integers
from dlsym.kernel.tolerant.objective import Objective
from dlsym.kernel.tolerant.terms import allowed_literals

SIDE = 48
"""So many thresholds of a family are taken at once."""
MAX_CATEGORIES = 2048


class LiteralFamily(NamedTuple):
    """Term i has one literal, or none. It covers the groups whose rank is i, or as the sign has it."""

    sign: Sign
    sense: Sense
    terms: list[Term]
    ranks: Integers

    @property
    def nested(self) -> bool:
        return self.sign in (Sign.AT_MOST, Sign.ABOVE)

    def among(self, chosen: Integers) -> "LiteralFamily":
        """Some of its thresholds, in order."""
        ranks = np.searchsorted(chosen, np.arange(len(self.terms) + 1))[self.ranks]
        return self._replace(terms=[self.terms[i] for i in chosen.tolist()], ranks=ranks)

    def summed(self, histogram: NDArray[Any]) -> NDArray[Any]:
        """From sums by rank along the last axis, to sums by term."""
        if self.nested:
            return histogram[..., :-1].cumsum(axis=-1)
        if self.sign is Sign.DIFFERS:
            return np.asarray(histogram.sum(axis=-1, keepdims=True) - histogram[..., :-1])
        return histogram[..., :-1]


def cells(objective: Objective, width: int) -> int:
    """About the work for one set of groups, in entries of an array. Finding that lists no literal."""
    columns = [column for column in objective.groups.columns if len(column.levels) > 1]
    sides = sum(len(c.levels) if c.kind is Kind.TEXT else min(len(c.levels), SIDE) for c in columns)
    pairs, terms = ((2 * size) ** width // width for size in (len(columns), sides))
    return len(objective.channels) * int(pairs * len(objective.groups) + 4 * terms)


class LastRule:
    def __init__(self, objective: Objective, width: int) -> None:
        self.objective, groups = objective, objective.groups
        columns, members = {column.name: column for column in groups.columns}, dict[Any, list[Literal]]()
        for literal in allowed_literals(objective):
            members.setdefault((literal.column, Sign.of(literal)), []).append(literal)
        families = [
            _family(columns[name], sign, objective.constraints.sense(literals[0]), literals)
            for (name, sign), literals in members.items()
        ]
        true = LiteralFamily(Sign.YES, Sense.EITHER, [()], np.zeros(len(groups), np.int64))
        pairs = [(true, family) for family in families] if width >= 1 else []
        pairs += combinations_with_replacement(families, 2) if width >= 2 else []
        self._pairs = [(a, b) for a, b in pairs if a.sense & b.sense and not (a is b and a.nested)]

    def least(
        self, members: NDArray[np.bool_], bounds: Integers, min_support: int, deadline: Deadline
    ) -> tuple[Integers, Term | None]:
        """For each set of groups, its least excess or else its bound. Also the first set's best term."""
        objective = self.objective
        channels = np.vstack([objective.channels, objective.support]) if min_support else objective.channels
        weights = (channels[:, None] * members).astype(np.float64)
        totals, count = weights.sum(axis=2)[..., None, None], len(objective.channels)
        least, best = np.minimum(bounds, objective.loss.least(totals[:count]).ravel()), None
        waiting = [(a, b, np.zeros(len(bounds))) for a, b in reversed(self._pairs)]
        while waiting:
            deadline.poll()
            first, second, floor = waiting.pop()
            if (floor >= least).all():
                continue
            (a, rows), (b, columns) = _thinned(first), _thinned(second)
            inside = _sums(weights, a, b)
            price = objective.rule_price(len(a.terms[0] + b.terms[0]))
            paid = price + objective.least_for_rule(inside[:count], a.sense & b.sense)
            rest = objective.loss.least(totals[:count] - inside[:count])
            excess = paid + rest
            if min_support:
                excess[np.minimum(inside[-1], totals[-1] - inside[-1]) < min_support] = np.inf
            if excess[0].min() < least[0]:
                i, j = np.unravel_index(excess[0].argmin(), excess[0].shape)
                best = tuple(dict.fromkeys(a.terms[i] + b.terms[j]))
            least = np.minimum(least, excess.min(axis=(1, 2)))
            if rows is not None or columns is not None:
                floors = _boxes(_boxes(paid, 1, rows, 0), 2, columns, 0)
                floors = floors + _boxes(_boxes(rest, 1, rows, 1), 2, columns, 1)
                floors = floors.min(axis=1 if rows is None else 2 if columns is None else (), keepdims=True)
                for i, j in np.argwhere((floors < least[:, None, None]).any(axis=0)).tolist():
                    waiting.append((_between(first, rows, i), _between(second, columns, j), floors[:, i, j]))
        return least.astype(np.int64), best


def _family(column: Column, sign: Sign, sense: Sense, literals: list[Literal]) -> LiteralFamily:
    values: list[Any] = [each.atom.value for each in literals if isinstance(each.atom, Test)]
    if sign in (Sign.AT_MOST, Sign.ABOVE):
        order, cuts = np.argsort(values), np.sort(values)
        by_level = np.searchsorted(cuts, column.levels)  # The first threshold that a level does not exceed.
        if sign is Sign.ABOVE:
            order, by_level = order[::-1], len(cuts) - by_level
        literals, ranks = [literals[i] for i in order], np.append(by_level, len(cuts))[column.codes]
    elif sign in (Sign.EQUALS, Sign.DIFFERS):
        if len(values) > MAX_CATEGORIES:
            raise LimitError(f"a column has over {MAX_CATEGORIES:,} categories")
        place = {value: i for i, value in enumerate(values)}
        ranks = np.array([place.get(level, len(values)) for level in (*column.levels, None)])[column.codes]
    else:
        ranks = 1 - column.satisfies(literals[0]).astype(np.int64)
    return LiteralFamily(sign, sense, [(literal,) for literal in literals], ranks)


def _thinned(family: LiteralFamily) -> tuple[LiteralFamily, Integers | None]:
    """If it has many thresholds, some that include the first and the last, and their positions."""
    if not family.nested or len(family.terms) <= SIDE:
        return family, None
    chosen = np.arange(SIDE) * (len(family.terms) - 1) // (SIDE - 1)
    return family.among(chosen), chosen


def _between(family: LiteralFamily, chosen: Integers | None, box: int) -> LiteralFamily:
    return family if chosen is None else family.among(np.arange(chosen[box], chosen[box + 1] + 1))


def _boxes(values: NDArray[Any], axis: int, chosen: Integers | None, corner: int) -> NDArray[Any]:
    """Along a thinned axis, the value at the inner (0) or the outer (1) end of each box."""
    return values if chosen is None else values.take(np.arange(len(chosen) - 1) + corner, axis)


def _sums(weights: NDArray[np.float64], a: LiteralFamily, b: LiteralFamily) -> NDArray[np.float64]:
    """At [c, s, i, j], the sum of channel c over the groups of set s that terms i of a and j of b cover."""
    shape = len(a.terms) + 1, len(b.terms) + 1
    cell, size = a.ranks * shape[1] + b.ranks, shape[0] * shape[1]
    histogram = np.array([np.bincount(cell, row, size) for channel in weights for row in channel], np.float64)
    return a.summed(b.summed(histogram.reshape(*weights.shape[:2], *shape)).swapaxes(2, 3)).swapaxes(2, 3)
