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

_TOGETHER, _STRIP = 24, 8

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
        self._merits = np.hstack([self.good, ~self.bad]).T.copy()
        self._rests: dict[bytes, Bitsets] = {}
        sets = piece_sets(document, self.everything)
        for outside in pack(~rules.groups.allowed.T):
            require((sets & outside).any(axis=1).all(), "all the rows of a landmark allow one label")
        afford(len(sets) * len(self.ids))
        self.landmarks = self._applicable(sets, len(rules.groups))

    def each_load(self, steps: Sequence[ProofStep]) -> Iterator[Integers]:
        """For each step, the loads of all rules. Neighbouring steps share most of their landmarks."""
        for first in range(0, len(steps), _TOGETHER):
            yield from self._loads(steps[first : first + _TOGETHER])

    def _loads(self, steps: Sequence[ProofStep]) -> Integers:
        weights = np.concatenate([step.weights for step in steps])
        require(weights.min(initial=0) >= 0, "a weight or a price is negative")
        require(weights.max(initial=0) <= MAX_WEIGHT, "a weight or a price could overflow")
        named = np.concatenate([step.landmarks for step in steps])
        used = np.flatnonzero(np.bincount(named))
        afford(64 * len(used) * (len(steps) + 64 * _STRIP))
        column = np.zeros(len(self.landmarks), np.intp)
        column[used] = np.arange(len(used))
        row = np.repeat(np.arange(len(steps)), [len(step.weights) for step in steps])
        table = np.bincount(row * len(used) + column[named], weights, len(steps) * len(used))
        table = table.reshape(len(steps), len(used))
        heaviest = table.sum(axis=1).max()
        require(heaviest <= MAX_WEIGHT, "a weight or a price could overflow")
        exact = np.float32 if heaviest <= 2**24 else np.float64  # Every partial sum is a whole number there.
        table, holds = table.astype(exact), self.landmarks[used]
        loads = np.empty((len(steps), 64 * holds.shape[1]), exact)
        for word in range(0, holds.shape[1], _STRIP):  # A strip of the rules fits in the processor's cache.
            strip = holds[:, word : word + _STRIP]
            np.matmul(
                table,
                unpack(strip, 64 * strip.shape[1]).astype(exact),
                out=loads[:, 64 * word : 64 * (word + _STRIP)],
            )
        return loads[:, : len(self.ids)].astype(np.int64)

    def bound(self, node: Node, step: ProofStep, load: Integers) -> Node | None:
        require(step.price >= 0, "a weight or a price is negative")
        require(step.price <= MAX_WEIGHT, "a weight or a price could overflow")
        require(
            not np.count_nonzero(load.take(node.taken)), "a taken rule is applicable on a landmark's rows"
        )
        reduced = (step.price * self.cost - load).take(node.live)
        slack = step.price * node.budget - int(np.minimum(reduced, 0).sum()) - int(step.weights.sum())
        return None if slack < 0 else Node(node.budget, node.taken, node.live[reduced <= slack])

    def branch(self, node: Node, rule_id: int) -> tuple[Node, Node]:
        """The node that forbids the rule, and the node that takes it."""
        others = self.ids.take(node.live) != rule_id
        found = node.live[~others]
        require(found.size, "a branch takes a rule that is not live")
        rule, rest, cost = found[0], self._rest(node.taken), self.cost.take(node.live)
        # Another rule is spared if it has a good group that this one lacks, or lacks one of its bad groups.
        beyond = (self._merits & (rest & ~self._merits[:, rule])[:, None]).any(axis=0)
        spared = beyond.take(node.live) | (cost < self.cost[rule])
        budget = node.budget - int(self.cost[rule])
        taking = Node(budget, np.concatenate([node.taken, found[:1]]), node.live[(cost <= budget) & others])
        return Node(node.budget, node.taken, node.live[spared]), taking

    def _rest(self, taken: Positions) -> Bitsets:
        """What Rivest's learner leaves when it has only the taken rules, twice over."""
        if (key := taken.tobytes()) not in self._rests:
            rules = [(_integer(self.good[rule]), _integer(self.bad[rule])) for rule in taken.tolist()]
            rest, before = _integer(self.everything), None
            while rest != before:
                before = rest
                for good, bad in rules:
                    if not bad & rest:
                        rest &= ~good
            self._rests[key] = np.frombuffer(2 * rest.to_bytes(self.everything.nbytes), np.uint64)
        return self._rests[key]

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


def _integer(bitset: Bitsets) -> int:
    """For operations too small to be worth a call of numpy."""
    return int.from_bytes(bitset.tobytes())


def afford(cells: int) -> None:
    if cells > MAX_CELLS:
        raise LimitError("a piece of the proof is too large to check")
