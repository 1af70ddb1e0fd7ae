"""Growing the trees of `kernel.normal_forms.terms`.

A witness that lies in few primes gets a tree whose leaves are all implicants, which serves for good. For a
crowded one, a branch ends once a known implicant dominates it on the witnesses, so its tree is grown anew
whenever they change.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from dlsym.core.deadline import Deadline
from dlsym.core.formulas.decision_list import Measure
from dlsym.kernel.lists.landmarks import afford
from dlsym.kernel.normal_forms.claims import Criterion
from dlsym.kernel.normal_forms.terms import LEAF, Region, Splitter
from dlsym.search.normal_forms.function import Cube, PartialFunction, cube_of

_MOST_NODES = 600  # In the tree of a witness that is not crowded.
_BITS_FOR_A_NODE = 512


@dataclass
class Tree:
    """`splits` are numbers of points, or LEAF."""

    splits: list[int]
    leaves: list[Cube]


@dataclass
class Forest:
    """The trees of some witnesses. Both dictionaries are keyed by covers, in which bit i is witness i.

    `literals` has the least width of a leaf, in the kernel's order. Each leaf is dominated by one of the
    `implicants`, and each of those has the cover of a leaf.
    """

    witnesses: list[int]
    splits: list[int] = field(default_factory=list)
    literals: dict[int, int] = field(default_factory=dict)
    implicants: dict[int, Cube] = field(default_factory=dict)

    def add_leaf(self, cover: int, width: int) -> None:
        self.splits.append(LEAF)
        self.literals[cover] = min(width, self.literals.get(cover, width))

    def add_implicant(self, cover: int, implicant: Cube) -> None:
        if len(implicant) < len(self.implicants.setdefault(cover, implicant)):
            self.implicants[cover] = implicant

    def usable(self, measure: Measure) -> dict[int, Cube]:
        """The implicants that cost no more than their leaves, by the position of those in the pool."""
        found = ((self.implicants.get(cover), width) for cover, width in self.literals.items())
        return {
            place: term
            for place, (term, width) in enumerate(found)
            if term is not None and (len(term) <= width or not measure.per_literal)
        }


class Trees:
    def __init__(self, function: PartialFunction, goal: Criterion, deadline: Deadline) -> None:
        self._function, self._goal, self._deadline = function, goal, deadline
        self._whole: dict[int, Tree | None] = {}

    def whole(self, witness: int) -> Tree | None:
        """The tree whose leaves are implicants, or None if the witness is crowded."""
        if witness not in self._whole:
            nodes = list(islice(self._walk(witness), _MOST_NODES + 1))
            self._whole[witness] = _tree(nodes) if len(nodes) <= _MOST_NODES else None
        return self._whole[witness]

    def narrow_implicant(self, witness: int) -> Cube | None:
        """Some implicant through the witness that is not too wide. If there is none, the tree is `whole`."""
        nodes = []
        for split, node in self._walk(witness):
            if split == LEAF:
                return cube_of(node.outer)
            nodes.append((split, node))
        self._whole[witness] = _tree(nodes)
        return None

    def stump(self, witness: int) -> Forest:
        """A tree of at most one split, for a first bound."""
        forest, splitter = Forest([witness]), self._splitter([witness])
        nodes = [splitter.root(0)]
        for negative in self._function.near(nodes[0])[:1]:
            forest.splits.append(negative)
            nodes = splitter.on_negative(nodes[0], self._function.point(negative))
        for node in nodes:
            forest.add_leaf(node.cover, len(node.outer))
        return forest

    def forest(self, witnesses: list[int]) -> Forest:
        forest, splitter = Forest(witnesses), self._splitter(witnesses)
        covers: dict[Cube, int] = {}
        for place, witness in enumerate(witnesses):
            if (tree := self.whole(witness)) is None:
                self._grow_crowded(forest, splitter, place)
                continue
            forest.splits += tree.splits
            for leaf in tree.leaves:
                if leaf not in covers:
                    cover = covers[leaf] = _cover(splitter, leaf)
                    forest.literals[cover] = min(len(leaf), forest.literals.get(cover, len(leaf)))
                    forest.add_implicant(cover, leaf)
        return forest

    def _walk(self, witness: int) -> Iterator[tuple[int, Region]]:
        function, splitter = self._function, self._splitter([witness])
        waiting = [splitter.root(0)]
        while waiting:
            self._deadline.poll()
            children = [node := waiting.pop()]
            if not (negatives := function.near(node)):
                yield LEAF, node
                continue
            for negative in negatives:
                if children:
                    yield negative, children[0]
                    children = splitter.on_negative(children[0], function.point(negative))
            waiting += reversed(children)

    def _grow_crowded(self, forest: Forest, splitter: Splitter, place: int) -> None:
        function, per_literal = self._function, self._goal.measure.per_literal
        # Where only covers count, it is enough to decide which witnesses a term holds.
        by_witnesses = not per_literal and self._goal.width is None
        known = [(cover, len(term)) for cover, term in forest.implicants.items() if cover >> place & 1]
        waiting = [splitter.root(place)]
        while waiting:
            self._deadline.poll()
            afford(_BITS_FOR_A_NODE * len(forest.splits))
            _, outer, cover = node = waiting.pop()
            allowed = len(outer) if per_literal else len(node.inner)
            if any(cover | other == other and width <= allowed for other, width in reversed(known)):
                forest.add_leaf(cover, len(outer))
                continue
            implicant = cube_of(outer)
            if negatives := function.near(node):
                split, children = negatives[0], splitter.on_negative(node, function.point(negatives[0]))
                if by_witnesses and len(children) > 1:
                    if (undecided := _undecided(splitter, node)) is None:
                        implicant, negatives = function.prime_over(node.inner), []
                    else:
                        split, children = forest.witnesses[undecided], splitter.on_witness(node, undecided)
            if negatives:
                forest.splits.append(split)
                waiting += reversed(children)
            else:
                forest.add_leaf(cover, len(outer))
                forest.add_implicant(cover, implicant)
                known.append((cover, len(implicant)))

    def _splitter(self, witnesses: list[int]) -> Splitter:
        return Splitter(np.array(list(map(self._function.point, witnesses)), np.int32), self._goal.width)


def _tree(nodes: list[tuple[int, Region]]) -> Tree:
    return Tree(
        [split for split, _ in nodes], [cube_of(node.outer) for split, node in nodes if split == LEAF]
    )


def _cover(splitter: Splitter, term: Cube) -> int:
    cover = splitter.root(0).cover
    for coordinate, bound in term:
        cover &= splitter.at_most(coordinate, bound)
    return cover


def _undecided(splitter: Splitter, node: Region) -> int | None:
    """A witness of the cover that the inner box does not hold."""
    left = node.cover
    for coordinate, bound in enumerate(node.inner):
        left &= splitter.at_most(coordinate, bound)
    return (left ^ node.cover).bit_length() - 1 if left != node.cover else None
