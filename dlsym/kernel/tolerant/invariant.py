"""A proof by an inductive invariant that every list has at least some excess loss.

A state (S, b, k) claims that every list of at most k rules has an excess of at least b on the set S of
groups. Either all states limit k, or none does. Bare defaults are checked directly. A list that starts with
the term t pays its price and at least the least loss of a class on S ∩ t. The rest of the list, which has at
most k − 1 rules, then needs to have the remainder of b on S ∖ t. It does so for one of three reasons.

Closed. Every default loses that much on S ∖ t, and a further rule is not allowed or costs that much.

Linked. Some state (S', b', k') with k' ≥ k − 1 has b' − maxloss(S' ∖ (S ∖ t)) ≥ the need. Here maxloss sums
each group's loss under its worst class, which is the most that a list gains from being spared those groups.

Useless. The rule pays at least maxloss(S ∩ t). This is a link from the state to itself, and is not recorded.

If any claim were false, take a counterexample with the fewest rules. Its tail would be one with fewer. So the
links may form cycles, and the states can be checked in any order, thousands at a time.

A state of at most two rules may instead be `tabled`, and is then checked by `two_rules`. Those of one rule
are checked by `last_rule` where that is faster.

A state cannot know how many rows a rule decides, as its set may have lost some of them. So it bounds the
lists that lack support too, unless the invariant is `supported`. Then the first state has all the groups, and
each link has S' ⊇ S ∖ t, so that a list with support on S ∖ t has it on S' too. A term is then also closed if
it takes or leaves too few rows.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cached_property, partial
from operator import call
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dlsym.core.data.bitsets import Bitsets, unpack
from dlsym.core.deadline import Deadline
from dlsym.core.documents.certificate import Document
from dlsym.core.documents.fields import Malformed, entry, typed, unpacked
from dlsym.core.errors import LimitError
from dlsym.kernel.refusal import require
from dlsym.kernel.tolerant.last_rule import LastRule, cells
from dlsym.kernel.tolerant.losses import Integers
from dlsym.kernel.tolerant.terms import CELLS, Terms, products, weigh
from dlsym.kernel.tolerant.two_rules import TwoRules

PRODUCTS_A_CELL = 100
"""A matrix product does about this many multiplications in the time of one entry of a cumulative sum."""


class Invariant(NamedTuple):
    """The links of state i are those from `starts[i]` to `starts[i + 1]`."""

    sets: Bitsets
    bounds: Integers
    rules: Integers | None
    starts: Integers
    terms: NDArray[np.int32]
    targets: NDArray[np.int32]
    supported: bool
    tabled: NDArray[np.int32]


class InvariantChecker:
    """For lists over these terms, of at most `max_rules` rules."""

    def __init__(self, terms: Terms, max_rules: int | None) -> None:
        self.terms, self.max_rules = terms, max_rules

    @cached_property
    def two_rules(self) -> TwoRules:
        return TwoRules(self.terms)

    def bound(self, proof: Document, deadline: Deadline, threads: int = 1) -> int:
        """That of the first state, which holds all the more for all the groups."""
        invariant = _read(self.terms, proof)
        if invariant.rules is not None:
            enough = self.max_rules is not None and invariant.rules[0] >= self.max_rules
            require(enough, "the proof is about fewer rules than the claim")
        if invariant.supported:
            lacking = weigh(~invariant.sets[:1], self.terms.objective.support)
            require(not lacking, "the first state lacks some rows")
        with ThreadPoolExecutor(threads) as pool:
            list((pool.map if threads > 1 else map)(call, self._checks(invariant, deadline)))
        return int(invariant.bounds[0])

    def _checks(self, invariant: Invariant, deadline: Deadline) -> Iterator[Callable[[], None]]:
        terms, left = self.terms, np.ones(len(invariant.sets), bool)

        def in_batches(check: _Check, states: NDArray[Any], size: int) -> Iterator[Callable[[], None]]:
            left[states] = False
            return (
                partial(check, invariant, states[i : i + size], deadline) for i in range(0, len(states), size)
            )

        if invariant.tabled.size:
            few = invariant.rules is not None and invariant.rules[invariant.tabled].max() <= 2
            require(few, "a tabled state allows more than two rules")
            yield from in_batches(
                partial(_check_tabled, self.two_rules), invariant.tabled, self.two_rules.batch
            )
        if (last_rule := _cheaper_last_rule(terms, invariant)) is not None:
            yield from in_batches(partial(_check_last, last_rule), np.flatnonzero(invariant.rules == 1), 32)
        # More states at once save unpacking the terms again, but fall out of the cache.
        row = len(terms.covers) + 1
        batch = max(CELLS // row, min(256, 64 * CELLS // (row * len(terms.objective.channels))), 1)
        yield from in_batches(partial(_check_states, terms), np.flatnonzero(left), batch)


_Check = Callable[[Invariant, Integers, Deadline], None]


def _check_tabled(two_rules: TwoRules, invariant: Invariant, states: Integers, deadline: Deadline) -> None:
    deadline.poll()
    least, _ = two_rules.least(invariant.sets[states])
    require((least >= invariant.bounds[states]).all(), "two rules beat the bound of a tabled state")


def _check_last(last_rule: LastRule, invariant: Invariant, states: Integers, deadline: Deadline) -> None:
    objective, bounds = last_rule.objective, invariant.bounds[states]
    members = unpack(invariant.sets[states], len(objective.groups))
    least, _ = last_rule.least(members, bounds, objective.constraints.min_support, deadline)
    require((least >= bounds).all(), "a last rule beats the bound of a state")


def _cheaper_last_rule(terms: Terms, invariant: Invariant) -> LastRule | None:
    """Cumulative sums, if they check the states of one rule faster than matrix products do."""
    objective = terms.objective
    applies = invariant.supported or not objective.constraints.min_support
    if invariant.rules is None or 1 not in invariant.rules or not applies or terms.width not in (1, 2):
        return None
    with suppress(LimitError):
        if PRODUCTS_A_CELL * cells(objective, terms.width) < objective.channels.size * len(terms.covers):
            return LastRule(objective, terms.width)
    return None


def _check_states(terms: Terms, invariant: Invariant, states: Integers, deadline: Deadline) -> None:
    objective, sets, bounds = terms.objective, invariant.sets[states], invariant.bounds[states]
    loss, channels, max_losses = objective.loss, objective.channels, objective.max_losses
    totals = np.array([weigh(sets, channel) for channel in channels])
    require((loss.least(totals) >= bounds).all(), "a bare default beats the bound of a state")

    # With two classes the maximum loss is the sum of the two, which saves a product.
    weights = [*channels] if loss.binary else [*channels, max_losses]
    if invariant.supported:
        weights.append(objective.support)
    # All numbers are whole and within three ceilings of zero.
    sums = products(sets, terms.covers, np.array(weights), 3 * objective.ceiling, deadline)
    covered, spared = sums[: len(channels)], sums[0] + sums[1] if loss.binary else sums[len(channels)]
    paid = objective.least_for_rule(covered, terms.senses) + terms.prices.astype(sums.dtype)
    needs = bounds[:, None].astype(sums.dtype) - paid
    another_rule = np.full((len(states), 1), objective.rule_price(1), sums.dtype)
    if invariant.rules is not None:
        another_rule[invariant.rules[states] == 1] = np.inf
    least = np.minimum(loss.least(totals[:, :, None].astype(sums.dtype) - covered), another_rule)
    settled = (least >= needs) | (spared <= paid)
    if invariant.supported:
        left = weigh(sets, objective.support)[:, None] - sums[-1]
        settled |= np.minimum(sums[-1], left) < objective.constraints.min_support

    counts = invariant.starts[states + 1] - invariant.starts[states]
    sources = np.repeat(np.arange(len(states)), counts)
    links = np.arange(len(sources)) + (invariant.starts[states] - np.cumsum(counts) + counts)[sources]
    step = 1 + CELLS // sets.shape[1]
    for i in range(0, len(sources), step):
        deadline.poll()
        source, link = sources[i : i + step], links[i : i + step]
        term, target = invariant.terms[link], invariant.targets[link]
        if (rules := invariant.rules) is not None:
            enough = rules[target] >= rules[states[source]] - 1
            require(enough.all(), "a link leads to a state of too few rules")
        rest = sets.take(source, axis=0) & ~terms.covers.take(term, axis=0)
        reached = invariant.sets.take(target, axis=0)
        if invariant.supported:
            require(not (rest & ~reached).any(), "a link leads to a state that lacks some of its rows")
        offered = invariant.bounds[target] - weigh(reached & ~rest, max_losses)
        strong = offered >= needs[source, term].astype(np.int64)
        require(strong.all(), "a link leads to a state whose bound is too weak")
        settled[source, term] = True
    require(settled.all(), "a first rule of a state is neither closed nor linked")


def _read(terms: Terms, proof: Document) -> Invariant:
    words, bounds = unpacked(proof, "sets", "<u8"), unpacked(proof, "bounds", "<i8")
    counts, linked, targets = (unpacked(proof, key, "<i4") for key in ("counts", "terms", "targets"))
    rules = None if entry(proof, "rules") is None else unpacked(proof, "rules", "<i4").astype(np.int64)
    states, starts = len(bounds), np.append(0, np.cumsum(counts, dtype=np.int64))
    if not states or len(words) != states * terms.covers.shape[1] or len(counts) != states:
        raise Malformed("the invariant has no state, or its states' columns differ in length")
    if rules is not None and (len(rules) != states or rules.min() < 1):
        raise Malformed("the invariant does not allow each state a positive number of rules")
    if counts.min() < 0 or not starts[-1] == len(linked) == len(targets):
        raise Malformed("the invariant's links are not as many as it says")
    if ((linked < 0) | (linked >= len(terms.covers)) | (targets < 0) | (targets >= states)).any():
        raise Malformed("a link names a term or a state that does not exist")
    if bounds.min() < 0 or bounds.max() > terms.objective.ceiling:
        raise Malformed("the bound of a state is not between 0 and the weight of the rows")
    tabled = unpacked(proof, "tabled", "<i4") if "tabled" in proof else linked[:0]
    if ((tabled < 0) | (tabled >= states)).any():
        raise Malformed("a tabled state does not exist")
    supported = "supported" in proof and typed(proof, "supported", bool)
    return Invariant(words.reshape(states, -1), bounds, rules, starts, linked, targets, supported, tabled)
