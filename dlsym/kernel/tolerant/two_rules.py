"""The least excess loss of a list with at most two rules, for two classes and few terms, by a table.

Let d be a group's loss under the second class less that under the first. What a last rule u gains or loses
after a rule t on the set S is d(S ∩ u) − d(S ∩ u ∩ t), so all such lists follow from the sums of d over the
conjunctions of two terms. Few of those sums need the groups: if x̄ is the complement of x, then
d(c ∩ x̄) = d(c) − d(c ∩ x). The rest are one matrix product for many sets at once.
"""

from functools import reduce

import numpy as np
from numpy.typing import NDArray

from dlsym.core.data.bitsets import Bitsets, pack
from dlsym.core.deadline import Deadline
from dlsym.core.errors import LimitError
from dlsym.kernel.tolerant.constraints import Sense
from dlsym.kernel.tolerant.losses import Integers
from dlsym.kernel.tolerant.terms import Terms, products, weigh

MAX_LITERALS = 64
MAX_WORDS = 2**22

_DIGITS = 128 ** np.arange(4)


class TwoRules:
    """A conjunction is four literals, counted from 1 and padded with 0, as the ascending digits of a key.

    `batch` sets at once keep the arrays in the cache. `work` is about the operations for one set.
    """

    def __init__(self, terms: Terms) -> None:
        self.terms, objective = terms, terms.objective
        few = terms.width in (1, 2) and len(terms.literals) <= MAX_LITERALS
        if not (objective.loss.binary and few and terms.spellings):
            raise LimitError(
                f"a table needs two classes, a width of 1 or 2, and up to {MAX_LITERALS} literals"
            )
        groups = objective.groups
        columns = {column.name: column for column in groups.columns}
        truths = [np.ones(len(groups), bool), *(columns[x.column].satisfies(x) for x in terms.literals)]
        covers = pack(np.array(truths))
        # For each literal, an earlier one of which it is the complement, or 0.
        complement = np.tril((covers[:, None] ^ covers == covers[0]).all(axis=2)).argmax(axis=1)
        complement[complement[complement] > 0] = 0

        spelled = np.array([[0, *(i + 1 for i in each)][-2:] for each in terms.spellings])
        pairs = _keys(np.concatenate(np.broadcast_arrays(spelled[:, None], spelled), axis=2))
        layers, self._steps = [np.unique(pairs)], []
        while (negated := layers[-1][complement[_literals(layers[-1])].any(axis=1)]).size:
            layers.append(np.unique(_halves(negated, complement)))
        keys = np.unique(np.concatenate(layers))
        negations = np.count_nonzero(complement[_literals(keys)], axis=1)
        for count in range(1, 5):
            rows = np.flatnonzero(negations == count)
            self._steps.append((rows, *np.searchsorted(keys, _halves(keys[rows], complement))))
        self._size, self._pairs = len(keys), np.searchsorted(keys, pairs)
        self._plain = np.flatnonzero(negations == 0)
        if len(self._plain) * covers.shape[1] > MAX_WORDS:
            raise LimitError("the conjunctions of two terms are too many for a table")
        self._covers = reduce(np.bitwise_and, covers[_literals(keys[self._plain]).T])
        self._whole = np.min_scalar_type(-objective.ceiling - 1)  # No sum is larger than the ceiling.
        self.batch = min(256, 2**26 // (self._size * self._whole.itemsize))
        self.work = self._pairs.size + 3 * self._covers.size
        self._known: dict[bytes, tuple[int, int]] = {}

    def least(self, sets: Bitsets) -> Integers:
        """For each set, its least excess and then the first term of a list that has it, or -1 for none.

        A set is worked out only once, though both a search and its ledger ask.
        """
        keys = [each.tobytes() for each in sets]
        if new := [i for i, key in enumerate(keys) if key not in self._known]:
            excess = self._by_first_rule(sets[new])
            found = zip(excess.min(axis=0).tolist(), (excess.argmin(axis=0) - 1).tolist(), strict=True)
            self._known.update(zip((keys[i] for i in new), found, strict=True))
        return np.array([self._known[key] for key in keys], np.int64).T

    def _by_first_rule(self, sets: Bitsets) -> Integers:
        """For each set, the least excess of the bare defaults, and then of the lists with each first term."""
        terms, objective = self.terms, self.terms.objective
        sums = self._sums(sets)
        totals = np.array([weigh(sets, channel) for channel in objective.channels])
        alone = sums[self._pairs.diagonal()]
        first = self._product(terms.covers, sets, objective.channels[0]).astype(np.int64)
        covered = np.array([first, first + alone])
        paid = objective.least_for_rule(covered, terms.senses[:, None]) + terms.prices[:, None]
        left = totals[:, None] - covered
        rest = left.min(axis=0)
        for price, sense in np.unique([terms.prices, terms.senses], axis=1).T:
            last = np.flatnonzero((terms.prices == price) & (terms.senses == sense))
            own, (low, high) = alone[last], np.empty((2, *alone.shape), sums.dtype)
            for t, both in enumerate(self._pairs[:, last]):
                change = sums.take(both, axis=0)
                np.subtract(own, change, out=change)
                change.min(axis=0, out=low[t])
                change.max(axis=0, out=high[t])
            if sense & Sense.RAISES:
                rest = np.minimum(rest, price + left[0] + low)
            if sense & Sense.LOWERS:
                rest = np.minimum(rest, price + left[1] - high)
        return np.vstack([totals.min(axis=0), paid + rest])

    def _sums(self, sets: Bitsets) -> NDArray[np.signedinteger]:
        """At [c, s], the sum of d over conjunction c within set s."""
        objective = self.terms.objective
        sums = np.empty((self._size, len(sets)), self._whole)
        sums[self._plain] = self._product(self._covers, sets, objective.channels[1] - objective.channels[0])
        for rows, without, opposite in self._steps:
            sums[rows] = sums.take(without, axis=0) - sums.take(opposite, axis=0)
        return sums

    def _product(self, covers: Bitsets, sets: Bitsets, weights: Integers) -> NDArray[np.floating]:
        return np.asarray(
            products(sets, covers, weights[None], self.terms.objective.ceiling, Deadline())[0].T
        )


def _keys(literals: Integers) -> Integers:
    """A literal that is there twice counts once."""
    ordered = np.sort(literals, axis=-1)
    ordered[..., :-1] *= ordered[..., :-1] != ordered[..., 1:]
    return np.asarray(np.sort(ordered, axis=-1) @ _DIGITS)


def _literals(keys: Integers) -> Integers:
    return keys[:, None] // _DIGITS % 128


def _halves(keys: Integers, complement: Integers) -> Integers:
    """The conjunctions without their first negated literal, and with its complement in its place."""
    literals = _literals(keys)
    negated = np.arange(4) == (complement[literals] > 0).argmax(axis=1)[:, None]
    return _keys(
        np.array([np.where(negated, 0, literals), np.where(negated, complement[literals], literals)])
    )
