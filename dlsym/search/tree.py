"""Refuting one budget: the tree is explored in pieces, and the kernel checks each as it arrives."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from dlsym.core.certificate import Document
from dlsym.core.decision_list import DecisionList
from dlsym.core.documents import packed
from dlsym.kernel.landmarks import Refutation
from dlsym.search.catalogue import Catalogue
from dlsym.search.compiled.branching import Node, explore
from dlsym.search.compiled.record import Record
from dlsym.search.compiled.separation import Problem
from dlsym.search.schedule import Steps, Task
from dlsym.search.state import Search

MAX_PROOF_BYTES = 900_000_000

_STEPS, _TERMS, _SETS = 1 << 12, 1 << 18, 2**15 - 1

Name = tuple[int, int]


class Explored(NamedTuple):
    """If `complete`, the taken rules of the last open node make a list."""

    piece: Document
    open: list[Node]
    complete: bool
    work: int


def explore_piece(problem: Problem, node: Node, quota: int, seed: int) -> Explored:
    record = Record(
        np.empty((_STEPS, 4), np.int64),
        np.empty((_TERMS, 2), np.int16),
        np.empty((_SETS, len(node.goal)), np.uint64),
        np.zeros(5, np.int64),
    )
    unnamed = node.pool._replace(name=np.full_like(node.pool.name, -1))
    left, complete = explore(problem, node._replace(number=0, pool=unnamed), record, quota, seed)
    steps, terms, sets, _, work = record.counts.tolist()
    piece = {
        **dict(zip(("nodes", "rules", "prices", "ends"), record.steps[:steps].T.copy(), strict=True)),
        "landmarks": packed(record.terms[:terms, 0], "<i2"),
        "weights": packed(record.terms[:terms, 1], "<i2"),
        "sets": packed(record.sets[:sets], "<u8"),
    }
    return Explored(piece, left, complete, work)


class Tree:
    """`found` is a list within the budget for the catalogue's groups, once one is met."""

    def __init__(
        self, search: Search, catalogue: Catalogue, refutation: Refutation, warm: Sequence[Node]
    ) -> None:
        """`warm` has, for each default, a root over all rules from which the relaxations start."""
        self.refutation, self.work, self.overgrown = refutation, 0, False
        self.found: DecisionList | None = None
        self._search, self._catalogue, self._bytes = search, catalogue, 0
        self._waiting: list[tuple[Name, int, Node]] = []
        for name, (default, budget, taken, live) in refutation.open.items():
            rules, root = np.concatenate([taken, live]), warm[default]
            node = root._replace(budget=budget, taken=len(taken), rules=rules, x=root.x[rules])
            self._waiting.append((name, default, node))
        # A list is likeliest under the default that is cheapest in the relaxation, so that goes on top.
        self._waiting.sort(key=lambda entry: -float(warm[entry[1]].x @ catalogue.rules.cost))

    @property
    def _wanted(self) -> bool:
        return self.found is None and not self.overgrown and self.refutation.budget < self._search.cost

    def grow(self) -> Steps[None]:
        """Until the tree is closed, or a list within its budget turns up here or elsewhere."""
        while self.refutation.open and self._wanted:
            if not self._waiting:
                yield None
                continue
            name, default, node = self._waiting.pop()
            run = partial(
                explore_piece, self._catalogue.problem, node, self._search.quota, self._search.seed()
            )
            yield Task(run, partial(self._finish, name, default))

    def _finish(self, name: Name, default: int, explored: Explored) -> int:
        piece, left, complete, work = explored
        self.work += work
        if complete and self._wanted:
            self.found = self._catalogue.ordered(left[-1].rules[: left[-1].taken], default)
        elif self._wanted:
            self.refutation.extend({"piece": name[0], "node": name[1], **piece})
            self._waiting += [((len(self.refutation.pieces), node.number), default, node) for node in left]
            self._bytes += sum(len(field) for field in piece.values())
            self.overgrown = self._bytes > MAX_PROOF_BYTES
            if not self.refutation.open:
                self._search.ledger.admit_landmarks(self.refutation)
        return work
