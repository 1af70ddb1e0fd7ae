"""The rounds of the search. Each covers the witnesses, and adds points that the cover misses.

A bound on the witnesses holds for the function. So a cheapest cover that misses nothing is a smallest DNF.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, reduce
from itertools import islice
from operator import and_
from typing import NamedTuple

import numpy as np

from dlsym.core.documents.certificate import Document
from dlsym.core.errors import LimitError, Undecided
from dlsym.kernel.normal_forms.bound import as_rules
from dlsym.kernel.normal_forms.claims import Criterion
from dlsym.kernel.normal_forms.terms import LEAF
from dlsym.search.instance import Progress, Settings
from dlsym.search.normal_forms.covering import Covering, Floats
from dlsym.search.normal_forms.function import Cube, PartialFunction
from dlsym.search.normal_forms.local import LocalSearch
from dlsym.search.normal_forms.table import TabulatedFunction
from dlsym.search.normal_forms.trees import Forest, Trees

MAX_TERMS = 40_000
MAX_WITNESSES = 10_000

_NODES_FOR_A_ROUND = 30_000  # In the trees of new witnesses, until the older ones have more.
_SMALL_TABLE = 2_500
_LOCAL_STEPS_FOR_A_NODE = 20


class Bound(NamedTuple):
    """A lower bound, which is None if there is no DNF, with the trees and the pieces that prove it."""

    value: int | None
    witnesses: Sequence[int] = ()
    splits: Sequence[int] = ()
    pieces: Sequence[Document] = ()

    @property
    def points(self) -> list[int]:
        """The witnesses, and then the negative points."""
        return list(dict.fromkeys(point for point in (*self.witnesses, *self.splits) if point != LEAF))

    def evidence(self, groups: Sequence[int]) -> Document:
        """Given the group of each of the `points` in the sample of the claim."""
        if not (count := len(self.witnesses)):
            return {"bound": None}
        places = {point: place for place, point in enumerate(self.points)} | {LEAF: LEAF}
        splits = np.array([places[split] for split in self.splits])
        trees = {"witnesses": list(groups[:count]), "negatives": list(groups[count:]), "splits": splits}
        proof = {} if self.value is None else {"budget": self.value - 1, "pieces": list(self.pieces)}
        return {"bound": trees | proof}


class Minimiser:
    """`best` is the cheapest DNF so far. `limit` says what was too large, if that ended the search."""

    def __init__(self, function: PartialFunction, goal: Criterion, settings: Settings) -> None:
        self._function, self._goal, self._settings = function, goal, settings
        self._trees = Trees(function, goal, settings.deadline)
        self._prime: Callable[[Cube], Cube] = cache(function.prime)
        self._witnesses: dict[int, None] = {}
        self._nodes = 0
        self.best: list[Cube] | None = None
        self.bound = Bound(0)
        self.limit: str | None = None

    def run(self) -> None:
        try:
            with suppress(Undecided):
                self._start()
                while not self._settled:
                    self._round(self._trees.forest(list(self._witnesses)))
        except LimitError as error:
            self.limit = str(error)

    @property
    def _settled(self) -> bool:
        return self.bound.value is None or (
            self.best is not None and self._cost(self.best) == self.bound.value
        )

    def _start(self) -> None:
        """A first bound, a first DNF, and the first witnesses. Those of a small table settle it at once."""
        for point, _ in islice(self._function.missed([]), 1):
            if not (stump := self._trees.stump(point)).literals:
                self.bound = Bound(None, [point], stump.splits)
                return
            self._relaxed(stump)
        missed = self._offer([])
        if not self._settled:
            if (
                isinstance(table := self._function, TabulatedFunction)
                and len(table.positives.numbers) <= _SMALL_TABLE
            ):
                self._add_witnesses(self._undominated(table))
            else:
                self._add_witnesses(missed)

    def _undominated(self, table: TabulatedFunction) -> Iterator[int]:
        """Positive points, without each that any term through an earlier one holds too."""
        left = table.positives.all
        while left:
            yield (witness := table.positives.first(left))
            if (tree := self._trees.whole(witness)) is None:
                return
            left &= ~reduce(and_, map(table.positives.within, tree.leaves))

    def _round(self, forest: Forest) -> None:
        """Until the matter is settled, or there are new witnesses."""
        covering, shares = self._relaxed(forest)
        terms = list(forest.usable(self._goal.measure).values())
        covers = self._covers(forest, covering, shares)
        while not self._settled:
            if (columns := next(covers)) is not None:
                cover = [self._prime(terms[column]) for column in columns]
                if self._improves(cover) and (missed := self._offer(cover)):
                    self._add_witnesses(missed)
                    return

    def _covers(self, forest: Forest, covering: Covering, shares: Floats) -> Iterator[list[int] | None]:
        """Local search lowers the cost, in turns with a search for a cover or a proof at the lower bound."""
        local = LocalSearch(covering.holds, covering.cost)
        yield local.start(shares)
        improving = local.covers(_LOCAL_STEPS_FOR_A_NODE)
        while True:
            for result in covering.within(budget := self.bound.value or 0):
                if isinstance(result, Mapping):
                    self._raise_bound(forest, budget + 1, result)
                else:
                    yield result
                yield next(improving)

    def _relaxed(self, forest: Forest) -> tuple[Covering, Floats]:
        """Take the bound of the linear relaxation. A stump has no implicants, so all its leaves are used."""
        rules = as_rules(forest.literals, len(forest.witnesses), self._goal.measure)
        usable = list(forest.usable(self._goal.measure) or range(len(rules.cost)))
        covering = Covering(rules, usable, self._settings.deadline)
        value, shares = covering.relaxed()
        if value > (self.bound.value or 0):
            *_, proof = covering.within(value - 1)
            assert isinstance(proof, Mapping)
            self._raise_bound(forest, value, proof)
        return covering, shares

    def _offer(self, cover: list[Cube]) -> list[int]:
        """Complete some implicants to a DNF, and keep it if it is the best.

        Return points that the implicants miss: the first, and one that needs each term that was added.
        """
        terms, missed, width = cover.copy(), [], self._goal.width
        for point, prime in self._function.missed(terms):
            self._settings.deadline.poll()
            if len(terms) == MAX_TERMS:
                raise LimitError(f"the first form to be found has more than {MAX_TERMS:,} terms or clauses")
            missed.append(point)
            if width is None or len(prime) <= width:
                terms.append(prime)
            elif (narrow := self._trees.narrow_implicant(point)) is not None:
                terms.append(self._prime(narrow))
            else:
                self.bound = Bound(None, [point], self._trees.forest([point]).splits)
                return []
        self._keep(terms)
        private = self._function.irredundant(terms)
        self._keep(list(private))
        return [*missed[:1], *(private[term] for term in terms[len(cover) :] if term in private)]

    def _add_witnesses(self, points: Iterable[int]) -> None:
        """Not too many at once, so that the bound rises early. A crowded one makes other trees grow too."""
        if (count := len(self._witnesses)) == MAX_WITNESSES:
            raise LimitError(f"the proof would need more than {MAX_WITNESSES:,} positive points")
        crowded, nodes = 2 + count // 4, self._nodes + max(self._nodes, _NODES_FOR_A_ROUND)
        for point in islice(points, MAX_WITNESSES - count):
            self._witnesses[point] = None
            if (tree := self._trees.whole(point)) is None:
                crowded -= 1
            else:
                self._nodes += len(tree.splits)
            if not crowded or self._nodes > nodes:
                return

    def _cost(self, terms: list[Cube]) -> int:
        return self._goal.measure.per_rule * len(terms) + self._goal.measure.per_literal * sum(
            map(len, terms)
        )

    def _improves(self, terms: list[Cube]) -> bool:
        return self.best is None or self._cost(terms) < self._cost(self.best)

    def _keep(self, terms: list[Cube]) -> None:
        if self._improves(terms):
            self.best = terms
            self._report()

    def _raise_bound(self, forest: Forest, value: int, piece: Document) -> None:
        self.bound = Bound(value, forest.witnesses, forest.splits, [piece])
        self._report()

    def _report(self) -> None:
        if listener := self._settings.listener:
            cost = None if self.best is None else self._cost(self.best)
            listener(Progress(cost, self.bound.value or 0, self._goal.width))
