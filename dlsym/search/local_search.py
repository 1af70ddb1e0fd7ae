"""Two walks of `compiled.exchange`: one polishes the best list, and one starts afresh with each default.

On a large table a walk sees a part of the groups, which grows whenever a list for it misses the whole.
"""

from functools import partial
from itertools import count

import numpy as np

from dlsym.core.bitsets import pack, sizes, transposed
from dlsym.core.decision_list import DecisionList, Rule
from dlsym.core.errors import LimitError
from dlsym.kernel.vocabulary import vocabulary
from dlsym.search.compiled.exchange import DEFAULT, LENGTH, Walk, wander
from dlsym.search.compiled.insertion import LITERALS, Terrain
from dlsym.search.compiled.vectors import LANES
from dlsym.search.schedule import SECOND, Steps, together
from dlsym.search.state import Part, Search

_FIRST_PART = 1024
_MOST_CELLS = 1 << 27
_MOST_RULES = 2000
_WIDEST = 12


def polish(search: Search) -> Steps[None]:
    """Walk on from the best list, whoever found it."""
    ground = _Ground.of(search, search.hardest(_FIRST_PART + _FIRST_PART // 2))
    start = best = search.best
    while ground is not None and len(start) <= _MOST_RULES:
        walk, found = ground.walk_from(start), None
        while found is None or not (misfits := search.offer(found)).size:
            if search.best is not best and search.best is not found:
                start = best = search.best
                break
            best = search.best
            found = yield from ground.advance(walk)
            search.hardness[ground.part] = walk.weight + search.hardness[ground.part] % 1e-3
        else:
            start = found
            ground = _Ground.of(
                search, np.union1d(ground.part, search.hardest(len(ground.part) // 2, misfits))
            )


def restart(search: Search) -> Steps[None]:
    """Walk from the empty list, for lengths of time that follow the ruler sequence 1, 2, 1, 4, ..."""
    whole = len(search.groups) <= 4 * _FIRST_PART and len(search.best) <= _MOST_RULES
    ground = _Ground.of(search, np.arange(len(search.groups))) if whole else None
    if ground is None:
        return
    odds = np.sqrt(search.groups.allowed.sum(axis=0))  # A frequent class is the likelier default.
    for attempt in count(1):
        default = search.random.choice(len(odds), p=odds / odds.sum())
        walk = ground.walk_from(DecisionList((), search.groups.classes[default]))
        left = (attempt & -attempt) * len(search.best) * SECOND // 1000
        while left > 0:
            left -= search.quota
            if (found := (yield from ground.advance(walk))) is not None:
                search.offer(found)
                left = max(left, len(found) * SECOND // 1000)


class _Ground:
    """The vocabulary of a part, in the form that the compiled walk reads."""

    @classmethod
    def of(cls, search: Search, part: Part) -> "_Ground | None":
        groups = search.groups.take(part)
        tests = sum(2 * min(len(column.levels), len(part)) for column in groups.columns)
        try:
            ground = cls(search, part) if tests * len(part) <= _MOST_CELLS else None
        except LimitError:
            return None
        return ground if ground is not None and ground._words.literals else None

    def __init__(self, search: Search, part: Part) -> None:
        self._search, self.part, self._groups = search, part, search.groups.take(part)
        self._words, measure = vocabulary(self._groups), search.ledger.measure
        covers = self._words.covers
        self._terrain = Terrain(
            covers,
            transposed(covers, len(part)).view(np.uint16)[:, : -(-len(covers) // LANES)].copy(),
            self._groups.allowed.T.astype(np.int8, order="C"),
            pack(np.ones(len(part), bool)),
            measure.per_rule,
            measure.per_literal,
        )

    def walk_from(self, start: DecisionList) -> Walk:
        """A literal that the vocabulary lacks gives way to the one with the nearest cover."""
        width, classes = self._search.ledger.width, self._groups.classes
        widest = max(start.width, _WIDEST if width is None else min(width, _WIDEST))
        room = 2 * max(len(start), len(self._search.best)) + 8
        spelling = np.zeros((room, LITERALS + widest), np.int32)
        columns = {column.name: column for column in self._groups.columns}
        nearest = {
            literal: sizes(self._words.covers ^ pack(columns[literal.column].satisfies(literal))).argmin()
            for literal in {literal for term, _ in start.rules for literal in term}
        }
        for row, (term, label) in zip(spelling, start.rules, strict=False):
            row[:LITERALS] = classes.index(label), len(term)
            row[LITERALS : LITERALS + len(term)] = [nearest[literal] for literal in term]
        state = np.zeros(3, np.int64)
        state[LENGTH], state[DEFAULT] = len(start), classes.index(start.default)
        covers = np.zeros((room, len(self._terrain.everything)), np.uint64)
        return Walk(spelling, covers, np.full(room, -1), np.ones(len(self.part), np.float32), state)

    def advance(self, walk: Walk) -> Steps[DecisionList | None]:
        """Take one task's worth of steps. Return the cheapest list met, if it beats the best one."""
        search = self._search
        [found] = yield from together(
            partial(self._wander, walk, search.cost - 1, search.quota, search.seed())
        )
        return found

    def _wander(self, walk: Walk, budget: int, quota: int, seed: int) -> tuple[DecisionList | None, int]:
        spelling, classes = np.zeros_like(walk.spelling), self._groups.classes
        length = wander(self._terrain, walk, budget, quota, seed, spelling)
        rules = tuple(
            Rule(tuple(self._words.literals[i] for i in sorted(set(literals[:width]))), classes[label])
            for label, width, *literals in spelling[: max(length, 0)].tolist()
        )
        return (DecisionList(rules, classes[walk.state[DEFAULT]]) if length >= 0 else None), quota
