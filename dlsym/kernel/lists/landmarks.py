"""A proof by landmarks that no list within a budget fits.

A rule is applicable on a set R of groups if it has a good group in R and no bad one. If R is mixed, no
default suits all of it. So a list that fits has a first rule that touches R, which is applicable on R.
The rules applicable on a mixed set are therefore a landmark: every solution, whatever its default, holds one.

A node claims that no live rules within its budget complete its taken rules to a list. The proof starts with
the node that has taken nothing, and ends when its steps have closed every node. A third step, which uses
symmetry, is in `symmetries`.

Bound. Give landmarks weights u ≥ 0, and the budget a price μ ≥ 0. A rule's load is the weight of the
landmarks that hold it. A completion S has Σu ≤ Σ_S load, and so

    slack = μ·budget + Σ_live max(0, load − μ·cost) − Σu ≥ Σ_S max(0, μ·cost − load).

Negative slack closes the node. Otherwise each rule with μ·cost − load > slack is dropped.

Branch. A new node takes a live rule. The old one drops it, along with every rule that it dominates at no
greater cost on the groups that the taken rules leave: a completion could swap any of those for it.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dlsym.core.data.bitsets import Bitsets, pack, sizes, transposed, unpack
from dlsym.core.documents.certificate import Document
from dlsym.core.documents.fields import Malformed, indices, integers, unpacked
from dlsym.core.errors import LimitError
from dlsym.kernel.lists.rules import Rules
from dlsym.kernel.refusal import require

BOUND = -1
MAX_WEIGHT = 2**31 - 1  # For the price, and for the weights of one step together. No sum can then overflow.
MAX_CELLS = 2**32  # Bits of memory: for a piece's landmarks, for one step, and for the open nodes.
_STEPS_AT_ONCE, _LOADS_AT_ONCE = 24, 2**22  # Loads are found for several steps in one matrix product,
_STRIP = 512  # and for this many rules at a time, which then fit in the processor's cache.

Integers = NDArray[np.int64]
Positions = NDArray[np.int32]


class Node(NamedTuple):
    budget: int
    taken: Positions
    live: Positions


class ProofStep(NamedTuple):
    node: int
    rule: int
    price: int
    landmarks: Integers
    weights: Integers


def piece_sets(document: Document, everything: Bitsets) -> Bitsets:
    words = unpacked(document, "sets", "<u8")
    if len(words) % len(everything):
        raise Malformed("the row sets of a piece of the proof are cut short")
    sets: Bitsets = words.reshape(-1, len(everything)) & everything
    return sets


def piece_steps(document: Document, sets: int) -> Iterator[ProofStep]:
    nodes, rules, prices, weights = (
        integers(document, key) for key in ("nodes", "rules", "prices", "weights")
    )
    used = indices(document, "landmarks", sets)
    ends = indices(document, "ends", len(used) + 1).tolist()
    if not (len(nodes) == len(rules) == len(prices) == len(ends) and len(used) == len(weights)):
        raise Malformed("the columns of a piece of the proof differ in length")
    if ends != sorted(ends):
        raise Malformed("the steps of a piece of the proof overlap")
    columns = zip(nodes.tolist(), rules.tolist(), prices.tolist(), [0, *ends], ends, strict=False)
    return (ProofStep(node, rule, price, used[i:j], weights[i:j]) for node, rule, price, i, j in columns)


class Piece:
    """The rules of one node, by their position in `ids`, and the landmarks that a piece uses on them."""

    def __init__(self, rules: Rules, node: Node, document: Document) -> None:
        self.ids = np.concatenate([node.taken, node.live])
        taken, live = np.split(np.arange(len(self.ids), dtype=np.int32), [len(node.taken)])
        self.start = node._replace(taken=taken, live=live)
        self.good, self.bad, self.cost = rules.good[self.ids], rules.bad[self.ids], rules.cost[self.ids]
        self.everything = pack(np.ones(len(rules.groups), bool))
        # A rule's merits are its good groups, and then the groups that are not bad for it.
        self._merits = np.hstack([self.good, ~self.bad]).T.copy()
        self._rest = lru_cache(64)(partial(_rest, self.good, self.bad, self.everything))
        sets = piece_sets(document, self.everything)
        for outside in pack(~rules.groups.allowed.T):
            require((sets & outside).any(axis=1).all(), "all the rows of a landmark allow one label")
        afford(len(sets) * len(self.ids))
        self.landmarks = self._applicable(sets, len(rules.groups))

    def each_load(self, steps: Sequence[ProofStep]) -> Iterator[Integers]:
        """For each step, the loads of all rules. Neighbouring steps share most of their landmarks."""
        together = min(_STEPS_AT_ONCE, 1 + _LOADS_AT_ONCE // (1 + len(self.ids)))
        for first in range(0, len(steps), together):
            yield from self._loads(steps[first : first + together])

    def _loads(self, steps: Sequence[ProofStep]) -> Integers:
        weights = np.concatenate([step.weights for step in steps])
        require(weights.min(initial=0) >= 0, "a weight or a price is negative")
        require(weights.max(initial=0) <= MAX_WEIGHT, "a weight or a price could overflow")
        named = np.concatenate([step.landmarks for step in steps])
        used = np.flatnonzero(np.bincount(named))
        afford(64 * len(used) * (len(steps) + min(_STRIP, len(self.ids))))
        column = np.zeros(len(self.landmarks), np.intp)
        column[used] = np.arange(len(used))
        row = np.repeat(np.arange(len(steps)), [len(step.weights) for step in steps])
        table = np.bincount(row * len(used) + column[named], weights, len(steps) * len(used))
        table = table.reshape(len(steps), len(used))
        heaviest = table.sum(axis=1).max()
        require(heaviest <= MAX_WEIGHT, "a weight or a price could overflow")
        exact = np.float32 if heaviest <= 2**24 else np.float64  # Every partial sum is a whole number there.
        table, holds = table.astype(exact), self.landmarks[used]
        loads = np.empty((len(steps), len(self.ids)), exact)
        for first in range(0, len(self.ids), _STRIP):
            strip = loads[:, first : first + _STRIP]
            held = unpack(holds[:, first // 64 : (first + _STRIP) // 64], strip.shape[1])
            np.matmul(table, held.astype(exact), out=strip)
        return loads.astype(np.int64)

    def bound(self, node: Node, step: ProofStep, load: Integers) -> Node | None:
        require(step.price >= 0, "a weight or a price is negative")
        require(step.price <= MAX_WEIGHT, "a weight or a price could overflow")
        require(not load.take(node.taken).any(), "a taken rule is applicable on a landmark's rows")
        reduced = (step.price * self.cost - load).take(node.live)
        slack = step.price * node.budget - int(np.minimum(reduced, 0).sum()) - int(step.weights.sum())
        return None if slack < 0 else Node(node.budget, node.taken, node.live[reduced <= slack])

    def branch(self, node: Node, rule_id: int) -> tuple[Node, Node]:
        """The node that forbids the rule, and the node that takes it."""
        others = self.ids.take(node.live) != rule_id
        found = node.live[~others]
        require(found.size, "a branch takes a rule that is not live")
        rule, rest, cost = found[0], self._rest(tuple(node.taken.tolist())), self.cost.take(node.live)
        lacking = np.concatenate([rest, rest]) & ~self._merits[:, rule]
        beyond = (self._merits & lacking[:, None]).any(axis=0)  # The rules that this one does not dominate.
        spared = beyond.take(node.live) | (cost < self.cost[rule])
        budget = node.budget - int(self.cost[rule])
        taking = Node(budget, np.concatenate([node.taken, found[:1]]), node.live[(cost <= budget) & others])
        return Node(node.budget, node.taken, node.live[spared]), taking

    def _applicable(self, sets: Bitsets, groups: int) -> Bitsets:
        """For each set of groups, the set of the rules that are applicable on it."""
        good_for, bad_for = transposed(self.good, groups), transposed(self.bad, groups)
        incidence = np.stack([good_for, bad_for], axis=1)
        applicable = np.zeros((len(sets), good_for.shape[1]), np.uint64)
        counts = sizes(sets)
        words = int(counts.sum()) * incidence[0].size
        # Sets of like size go together, each padded by repeating its last member.
        for batch in np.array_split(np.argsort(counts), 1 + min(len(sets), words // 2**16)):
            members = np.flatnonzero(unpack(sets[batch], groups)) % groups
            ends = np.cumsum(counts[batch])
            places = np.minimum(
                ends - counts[batch] + np.arange(counts[batch].max(initial=0))[:, None], ends - 1
            )
            touched = np.bitwise_or.reduce(incidence.take(members[places], axis=0))
            applicable[batch] = touched[:, 0] & ~touched[:, 1]
        return applicable


def _rest(good: Bitsets, bad: Bitsets, everything: Bitsets, taken: tuple[int, ...]) -> Bitsets:
    """What Rivest's learner leaves when it has only the taken rules."""
    rules = [(_integer(good[rule]), _integer(bad[rule])) for rule in taken]
    rest, before = _integer(everything), None
    while rest != before:
        before = rest
        for its_good, its_bad in rules:
            if not its_bad & rest:
                rest &= ~its_good
    return np.frombuffer(rest.to_bytes(everything.nbytes), np.uint64)


def _integer(bitset: Bitsets) -> int:
    """For operations too small to be worth a call of numpy."""
    return int.from_bytes(bitset.tobytes())


def afford(cells: int) -> None:
    if cells > MAX_CELLS:
        raise LimitError("a piece of the proof is too large to check")
