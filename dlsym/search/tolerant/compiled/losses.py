"""The loss table: what every term loses on a set of groups, and how well a greedy list does there.

Losses are summed by binary digits: a plane is the groups within one word whose loss has a certain digit.
There are planes for each of the loss's channels, then for the groups' support, and last for their maximum
losses.

A sketch of a set has a bit for each `grain` of maximum loss. The maximum loss of the groups that one set has
and another lacks can then be estimated in a few instructions, however many groups there are.
"""

from typing import NamedTuple

import numpy as np

from dlsym.core.data.bitsets import pack
from dlsym.kernel.tolerant.losses import Brier
from dlsym.kernel.tolerant.terms import Terms
from dlsym.search.runtime.jit import in_place
from dlsym.search.simd.sets import NONE, Array, copy
from dlsym.search.simd.vectors import WORDS, load, ones, plus, popcount, splat, store

HALF = 4
"""A sketch has this many words, or twice as many."""
UNLIMITED = 2**31 - 1
BARRED = 2**55
"""What a rule pays if it breaks a constraint."""


class LossTable(NamedTuple):
    """`blocks` holds the covers of eight terms word by word. Bit i of a sketch stands for `sketched[i]`.

    A plane is a row (word, mask, digit). Those of channel c end at `ends[c + 1]`. Its digits count
    `quanta[c]`. `grid` is that of Brier's loss, and otherwise 0. Under monotone columns, a term pays
    `barred[class, term]` more. If `min_support` is not 0, the invariant is a supported one.
    """

    covers: Array
    blocks: Array
    prices: Array
    cheapest: int
    planes: Array
    ends: Array
    quanta: Array
    grid: int
    barred: Array
    min_support: int
    max_losses: Array
    sketches: Array
    sketched: Array
    grain: float


class TermLosses(NamedTuple):
    """What `sum_losses` finds: each channel's `sums` by term and its `totals`, and what each rule `pays`."""

    sums: Array
    totals: Array
    pays: Array
    planes: Array
    rest: Array
    votes: Array
    work: Array


def loss_table(terms: Terms, supported: bool = False) -> tuple[LossTable, TermLosses]:
    objective, covers, max_losses = terms.objective, terms.covers, terms.objective.max_losses
    grid = objective.loss.grid if isinstance(objective.loss, Brier) else 0
    weights = [*objective.channels, objective.support * supported, max_losses]
    quanta = np.maximum([np.gcd.reduce(each) for each in weights], 1)
    channels = [_planes(each // quantum) for each, quantum in zip(weights, quanta, strict=True)]
    classes = np.arange(2 if objective.constraints.monotone and not grid else 0)
    padded = np.pad(covers, ((0, -len(covers) % WORDS), (0, 0)))
    bits = min(2 * 64 * HALF, int(max_losses.sum() // quanta[-1]))
    grain = float(max_losses.sum() / bits)
    sketched = np.searchsorted(np.cumsum(max_losses), (np.arange(bits) + 0.5) * grain)
    octets = covers.view(np.uint8)
    chunks = np.array_split(octets, 1 + len(covers) // 2**14)
    sketches = np.concatenate(
        [pack(chunk[:, sketched >> 3] & (1 << (sketched & 7)).astype(np.uint8)) for chunk in chunks]
    )
    sketches = np.pad(sketches, ((0, 0), (0, -sketches.shape[1] % HALF)))
    table = LossTable(
        covers=covers,
        blocks=np.ascontiguousarray(padded.reshape(-1, WORDS, covers.shape[1]).transpose(0, 2, 1)),
        prices=terms.prices,
        cheapest=terms.objective.rule_price(1),
        planes=np.concatenate(channels),
        ends=np.cumsum([0, *map(len, channels)]),
        quanta=quanta,
        grid=grid,
        barred=BARRED * (1 - (terms.senses >> classes[:, None] & 1)),
        min_support=objective.constraints.min_support * supported,
        max_losses=max_losses,
        sketches=sketches,
        sketched=sketched,
        grain=grain,
    )
    sums, totals = np.zeros((len(channels), len(padded)), np.uint64), np.zeros(len(channels), np.int64)
    pays, rest = np.zeros((3, len(covers)), np.int64), np.zeros(covers.shape[1], np.uint64)
    votes, work = np.zeros((2, len(objective.groups.classes)), np.int64), np.zeros(1, np.int64)
    return table, TermLosses(sums, totals, pays, table.planes.copy(), rest, votes, work)


def _planes(weights: Array) -> Array:
    digits = np.arange(max(int(weights.max()).bit_length(), 1))
    masks = np.array([pack(weights >> digit & 1) for digit in digits])
    digit, word = np.nonzero(masks)
    return np.column_stack([word.astype(np.uint64), masks[digit, word], digit.astype(np.uint64)])


PAID, FINISH, COVERED = range(3)


@in_place
def sum_losses(table: LossTable, scratch: TermLosses, groups: Array) -> int:
    """Return the loss of the best default, and fill `pays` for each term as a first rule.

    PAID is its price and least loss, FINISH the loss of the best default after it, and COVERED the maximum
    loss of the groups that it covers.
    """
    sums, totals, pays, terms = scratch.sums, scratch.totals, scratch.pays, len(table.prices)
    support, worst = len(totals) - 2, len(totals) - 1
    for channel in range(len(totals)):
        if channel != support or table.min_support:
            _sum_channel(table, scratch, groups, channel)
    default = _pay_by_probabilities(table, scratch) if table.grid else _pay_by_classes(table, scratch)
    for term in range(terms):
        pays[PAID, term] += table.prices[term]
        pays[COVERED, term] = np.int64(sums[worst, term]) * table.quanta[worst]
    for term in range(terms if table.min_support else 0):
        taken = np.int64(sums[support, term]) * table.quanta[support]
        if min(taken, totals[support] - taken) < table.min_support:
            pays[PAID, term] = BARRED
    return default


@in_place
def _sum_channel(table: LossTable, scratch: TermLosses, groups: Array, channel: int) -> None:
    """The sums are left in quanta, and the total is not."""
    active, count, total = scratch.planes, 0, 0
    for plane in range(table.ends[channel], table.ends[channel + 1]):
        word, digit = table.planes[plane, 0], table.planes[plane, 2]
        mask = table.planes[plane, 1] & groups[word]
        active[count, 0], active[count, 1], active[count, 2] = word, mask, digit
        count += mask != 0
        total += popcount(mask) << np.int64(digit)
    scratch.totals[channel] = total * table.quanta[channel]
    for block in range(len(table.blocks)):
        vector = splat(NONE)
        for i in range(count):
            counts = ones(load(table.blocks, (block, active[i, 0], 0)) & splat(active[i, 1]))
            vector = plus(vector, counts << splat(active[i, 2]))
        store(scratch.sums, (channel, WORDS * block), vector)
    scratch.work[0] += (count + WORDS) * len(table.blocks) + 3 * len(table.prices)


@in_place
def _pay_by_classes(table: LossTable, scratch: TermLosses) -> int:
    sums, pays, default = scratch.sums, scratch.pays, BARRED
    for term in range(len(table.prices)):
        pays[PAID, term] = pays[FINISH, term] = BARRED
    for label in range(len(scratch.totals) - 2):
        total, quantum, monotone = scratch.totals[label], table.quanta[label], len(table.barred) > 0
        default = min(default, total)
        for term in range(len(table.prices)):
            loss = np.int64(sums[label, term]) * quantum
            pays[PAID, term] = min(pays[PAID, term], loss + table.barred[label, term] if monotone else loss)
            pays[FINISH, term] = min(pays[FINISH, term], total - loss)
    return int(default)


@in_place
def _pay_by_probabilities(table: LossTable, scratch: TermLosses) -> int:
    inside, outside, totals = scratch.votes[0], scratch.votes[1], scratch.totals
    classes = len(inside)
    for term in range(len(table.prices)):
        for label in range(classes):
            inside[label] = np.int64(scratch.sums[label, term]) * table.quanta[label]
            outside[label] = totals[label] - inside[label]
        unavoidable = np.int64(scratch.sums[classes, term]) * table.quanta[classes]
        scratch.pays[PAID, term] = _least_brier(inside, table.grid) - unavoidable
        scratch.pays[FINISH, term] = _least_brier(outside, table.grid) - (totals[classes] - unavoidable)
    scratch.work[0] += 15 * classes * len(table.prices)
    copy(totals[:classes], inside)
    return int(_least_brier(inside, table.grid) - totals[classes])


@in_place
def _least_brier(votes: Array, grid: int) -> int:
    """The least cost of probabilities on the grid. `votes` is left with what rounding down has lost."""
    total, missing = 0, grid
    for weight in votes:
        total += weight
    twice = total * grid * grid
    for label in range(len(votes) if total else 0):
        odds = grid * votes[label] // total
        twice += odds * (total * odds - 2 * grid * votes[label])
        votes[label], missing = grid * votes[label] - odds * total, missing - odds
    for _ in range(missing if total else 0):
        most = 0
        for label in range(len(votes)):
            most = label if votes[label] > votes[most] else most
        twice, votes[most] = twice + total - 2 * votes[most], -1
    return twice // 2


@in_place
def max_loss_beyond(table: LossTable, groups: Array, others: Array) -> int:
    """The maximum loss of the groups that are not among the others."""
    total = 0
    for plane in range(table.ends[len(table.ends) - 2], len(table.planes)):
        word = table.planes[plane, 0]
        beyond = groups[word] & ~others[word] & table.planes[plane, 1]
        total += popcount(beyond) << np.int64(table.planes[plane, 2])
    return int(total * table.quanta[len(table.quanta) - 1])


@in_place
def greedy_excess(table: LossTable, scratch: TermLosses, groups: Array, bound: int, rules: int) -> int:
    """The excess loss of a greedy list on some groups. It stops once more rules could not beat the bound."""
    rest, pays, best, spent = scratch.rest, scratch.pays, 2**62, 0
    copy(groups, rest)
    while True:
        best = min(best, spent + sum_losses(table, scratch, rest))
        # Under a limit on the rules, each is charged its share of the bound, if that is above its price.
        scarcity = max(bound / (rules + 1) - table.cheapest, 0.0) + 1e-3
        chosen, rate = -1, 0.0
        for term in range(len(table.prices)):
            best = min(best, spent + pays[PAID, term] + pays[FINISH, term])
        for term in range(len(table.prices)):
            if pays[COVERED, term] > rate * (pays[PAID, term] + scarcity):
                chosen, rate = term, pays[COVERED, term] / (pays[PAID, term] + scarcity)
        rules -= 1
        if chosen < 0 or rules == 0 or best < bound:
            return int(best)
        spent += pays[PAID, chosen]
        if spent + table.cheapest >= bound:
            return int(best)
        for word in range(len(rest)):
            rest[word] &= ~table.covers[chosen, word]
