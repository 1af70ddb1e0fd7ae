"""The terms from which some list of least excess loss can be built, one for each cover.

A group's maximum loss is its loss under the worst class, and groups for which that is 0 are left out.
Dropping a rule costs at most the maximum losses of the groups that it covers, less what it loses on them. A
term for which that is no more than its price is never needed, and nor is any term that extends it.

The vocabulary skips thresholds between values whose groups allow the same labels. That holds here too if
each group has its maximum loss under every class that it does not allow, as with two classes it must: a
rule that hands on such a group cannot make it worse. Otherwise every threshold is kept.

Dropping a rule breaks no constraint. Under a least support all groups count, and a term that covers too few
rows is never allowed. Terms of one cover are kept apart if their senses differ.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dlsym.core.data.bitsets import Bitsets, first_of_each, pack, unpack
from dlsym.core.data.column import MISSING, Column, Kind
from dlsym.core.data.times import on_scale
from dlsym.core.deadline import Deadline
from dlsym.core.errors import LimitError
from dlsym.core.formulas.literal import Literal, Relation, Test
from dlsym.kernel.lists.vocabulary import distinct, literals_on
from dlsym.kernel.tolerant.constraints import Sense
from dlsym.kernel.tolerant.losses import Integers
from dlsym.kernel.tolerant.objective import Objective

MAX_TERMS = 2**20
MAX_WORDS = 2**24
MAX_LEVELS = 2**19
CELLS = 2**18
"""About the size of the arrays that one step works on."""


@dataclass(frozen=True, eq=False)
class Terms:
    """Term i covers `covers[i]` of the objective's groups, and joins the `literals` at `spellings[i]`."""

    objective: Objective
    width: int | None
    covers: Bitsets
    prices: Integers
    senses: Integers
    literals: tuple[Literal, ...]
    spellings: list[list[int]]


def at_stake(whole: Objective) -> Objective:
    """The groups that matter. Like ones stand side by side, where they are summed faster."""
    order = np.lexsort((whole.max_losses, whole.losses.argmin(axis=1)))
    matter = whole.support if whole.constraints.min_support else whole.max_losses
    return whole.take(order[matter[order] > 0])


def allowed_literals(objective: Objective) -> Iterator[Literal]:
    constraints, groups, losses = objective.constraints, objective.groups, objective.losses
    if sum(len(column.levels) for column in groups.columns) > MAX_LEVELS:
        raise LimitError(f"the columns have over {MAX_LEVELS:,} values")
    graded = np.any((losses > 0) & (losses < objective.max_losses[:, None]))
    every_threshold = bool(graded or objective.loss.probabilistic or constraints.min_support)

    def on(column: Column) -> Iterator[Literal]:
        yield from literals_on(column, groups, every_threshold)
        if not constraints.sense(Literal(Test(column.name, Relation.MISSING), positive=False)):
            yield from _outermost(column, groups.binned)

    listed = (literal for column in groups.columns for literal in on(column))
    return filter(constraints.sense, listed if constraints.tests is None else constraints.declared)


def enumerate_terms(objective: Objective, width: int | None) -> Terms:
    """The first spelling of a cover, by width and then by literals, extends the first spelling of another.

    The last word of a cover is its sense here, so that joining two covers joins their senses too.
    """
    losses, constraints = objective.losses, objective.constraints
    # What a rule can save on each group, under each class. Probabilities can save at most all of it.
    gains = objective.max_losses - (np.zeros((1, 1), int) if objective.loss.probabilistic else losses.T)
    words = distinct(objective.groups, allowed_literals(objective), constraints.sense)
    covers, prices, spellings = words.covers[:0], [], []
    level = np.append(pack(np.ones(len(losses), bool)), np.uint64(Sense.EITHER))[None]
    spelled = np.zeros((1, 0), np.int64)
    while len(level) and spelled.shape[1] != width:
        later = len(words.covers) - 1 - spelled.max(axis=1, initial=-1)
        if not affordable(count := len(covers) + int(later.sum()), *losses.shape):
            raise LimitError(f"{count:,} terms on {len(losses):,} distinct rows are too many to enumerate")
        stem = np.repeat(np.arange(len(level)), later)
        last = np.arange(len(stem)) - np.cumsum(later)[stem] + len(words.covers)
        level, spelled = level[stem] & words.covers[last], np.column_stack([spelled[stem], last])
        price = objective.rule_price(spelled.shape[1])
        kept = first_of_each(np.concatenate([covers, level]))[len(covers) :] - len(covers)
        kept = kept[level[kept, -1] > 0]
        kept = kept[np.max([weigh(level[kept, :-1], gain) for gain in gains], axis=0) > price]
        if constraints.min_support:
            kept = kept[weigh(level[kept, :-1], objective.support) >= constraints.min_support]
        level, spelled = level[kept], spelled[kept]
        covers = np.concatenate([covers, level])
        prices += [price] * len(level)
        spellings += spelled.tolist()
    senses, covers = covers[:, -1].astype(np.int64), covers[:, :-1].copy()
    return Terms(objective, width, covers, np.array(prices, np.int64), senses, words.literals, spellings)


def _outermost(column: Column, binned: bool) -> Iterator[Literal]:
    """The thresholds that cover the most values. One that moves outwards stops there, if it may not turn into
    `is not missing`. No edge of a bin lies below the first bin, so `>` then stops at that bin's own edge.
    """
    present = column.codes[column.codes != MISSING]
    if column.kind is Kind.NUMBER and 0 < len(present) < len(column):
        below, high = column.levels[[max(present.min() - 1, 0), present.max()]]
        if not (binned or present.min()):
            below = min(below - 1, np.nextafter(below, np.finfo(float).min))
        yield Literal(Test(column.name, Relation.AT_MOST, on_scale(high, column.scale)))
        yield Literal(Test(column.name, Relation.ABOVE, on_scale(below, column.scale)))


def affordable(terms: int, groups: int, classes: int) -> bool:
    return terms <= MAX_TERMS and terms * (groups // 64 + classes) <= MAX_WORDS


def weigh(sets: Bitsets, weights: Integers) -> Integers:
    """The sum of natural weights over each set, taken one binary digit at a time."""
    divisor = max(int(np.gcd.reduce(weights)), 1)
    weights, by_word = weights // divisor, np.ascontiguousarray(sets.T)
    sums = np.zeros(len(sets), np.int64)
    for digit in range(int(weights.max(initial=0)).bit_length()):
        plane = pack(weights >> digit & 1)
        used = np.flatnonzero(plane)
        sums += np.bitwise_count(by_word[used] & plane[used, None]).sum(axis=0, dtype=np.int64) << digit
    return sums * divisor


def products(
    sets: Bitsets, covers: Bitsets, weights: Integers, most: int, deadline: Deadline
) -> NDArray[Any]:
    """At [c, s, t], the sum of row c of the weights over set s ∩ cover t, in floats exact up to `most`."""
    real, batch = np.float32 if most < 2**24 else np.float64, 2**11
    sums = np.zeros((len(weights), len(sets), len(covers)), real)
    step = 1 + CELLS // (4 * (len(sets) + min(len(covers), batch)))
    for word, first in product(range(0, sets.shape[1], step), range(0, len(covers), batch)):
        deadline.poll()
        part, some = weights[:, 64 * word : 64 * (word + step)].astype(real), slice(first, first + batch)
        members, covered = (unpack(x[:, word : word + step], part.shape[1]) for x in (sets, covers[some]))
        for total, row in zip(sums, part, strict=True):
            if (used := np.flatnonzero(row)).size:
                span = slice(used[0], used[-1] + 1)
                total[:, some] += (members[:, span] * row[span]) @ covered[:, span].astype(real).T
    return sums
