"""The evidence for a shortest list or form, in the words that `project/Dlsym/Reading/Evidence.lean` reads.

The proof's steps are passed on unchecked. Lean decides, so nothing here is trusted.
"""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dlsym.core.data.bitsets import Bitsets, pack
from dlsym.core.data.sample import Sample
from dlsym.core.documents.certificate import Document
from dlsym.core.documents.fields import entry, indices, integers, natural, optional_natural, typed
from dlsym.core.documents.lines import documents
from dlsym.core.formulas.decision_list import Measure
from dlsym.kernel.lists.groups import Groups, grouped
from dlsym.kernel.lists.landmarks import BOUND, ProofStep, piece_sets, piece_steps
from dlsym.kernel.lists.rules import enumerate_rules
from dlsym.kernel.lists.shortest import Shortest
from dlsym.kernel.lists.symmetries import Symmetries
from dlsym.kernel.lists.vocabulary import vocabulary
from dlsym.kernel.normal_forms.bound import points_of
from dlsym.kernel.normal_forms.bound import pool as pool_of_leaves
from dlsym.kernel.normal_forms.claims import SmallestForm
from dlsym.kernel.normal_forms.terms import LEAF, leaves
from dlsym.kernel.refusal import require
from dlsym.lean.closure import Covers, closure

_UNFINISHED, _BOUND, _BRANCH, _SYMMETRIES = range(4)

_OF_RULES, _OF_IMPLICANTS = range(2)

Words = Iterator[ArrayLike]


class _Step(NamedTuple):
    """A step of the proof, and the steps of the node that it spawns, if it is a branch."""

    words: ArrayLike
    taking: "list[_Step] | None" = None


def list_evidence(claim: Shortest, evidence: Document) -> bytes:
    """The refutation of a lower cost, and then that of a narrower width."""
    groups, first_rows = _grouped(claim.sample)
    bound, stuck = entry(evidence, "bound"), entry(evidence, "stuck")

    def on(part: NDArray[Any]) -> Words:
        yield from (*_sequence(first_rows[part]), (len(part) + 63) // 64, _OF_RULES)

    if bound is None:
        part = np.unique(groups.allowed.argmin(axis=0))
        words = [*on(part), *_one_rule(groups.take(part), claim.measure)]
    else:
        part = _part(bound, groups)
        words = [*on(part), *_landmarks(groups.take(part), claim, bound)]
    if stuck is None:
        return _packed([*words, *_sequence([])])
    part = _part(stuck, groups)
    return _packed([*words, *on(part), *_stuck(groups.take(part), optional_natural(stuck, "width"))])


def form_evidence(claim: SmallestForm, evidence: Document) -> bytes:
    bound = entry(evidence, "bound")
    absent = list(_sequence([]))
    words = absent if bound is None else list(_covering(claim, bound))
    return _packed([*absent, *words] if claim.lower_bound is None else [*words, *absent])


def _packed(words: Iterable[ArrayLike]) -> bytes:
    return b"".join(np.asarray(each).astype("<u4").tobytes() for each in words)


def _grouped(sample: Sample) -> tuple[Groups, NDArray[np.intp]]:
    """The groups, and the first row of each."""
    groups, group_of_row = grouped(sample)
    return groups, np.unique(group_of_row, return_index=True)[1]


def _covering(claim: SmallestForm, bound: Document) -> Words:
    groups, first_rows = _grouped(claim.sample)
    witnesses, negatives = (indices(bound, key, len(groups)) for key in ("witnesses", "negatives"))
    require(witnesses.size, "there is no witness")
    part = np.concatenate([witnesses, negatives])
    points = points_of(groups.take(part))
    points = points[:, np.ptp(points, axis=0) > 0]
    splits = indices(bound, "splits", len(points), start=LEAF)
    rules = pool_of_leaves(claim.groups, claim.goal.measure, claim.goal.width, bound)
    # The pool lists the covers of the leaves in the order in which they first appear.
    places, is_leaf = dict[int, int](), splits == LEAF
    found = leaves(points, len(witnesses), splits.tolist(), claim.goal.width)
    named = splits.copy()
    named[is_leaf] = [places.setdefault(leaf.cover, len(places)) for leaf in found]
    yield from (*_sequence(first_rows[part]), rules.good.shape[1], _OF_IMPLICANTS, len(points))
    yield np.column_stack([np.full(len(points), points.shape[1]), points])
    yield from (len(witnesses), *_covers(Covers(rules.good, rules.bad, rules.cost)))
    yield from (len(splits), np.column_stack([is_leaf, named]), 0)
    pieces = documents(bound, "pieces") if places else []
    yield from _tree(pieces, Symmetries(rules), pack(np.ones(len(rules.groups), bool)))


def _part(evidence: Document, groups: Groups) -> NDArray[np.int64]:
    part = indices(evidence, "groups", len(groups))
    require(part.size, "a part of the rows is empty")
    return part


def _landmarks(groups: Groups, claim: Shortest, bound: Document) -> Words:
    # A tree's steps name rules by their place in the kernel's enumeration, so that is the pool.
    passes = iter(typed(bound, "passes", list))
    rules = enumerate_rules(
        groups, claim.width, claim.measure, lambda *_: integers(next(passes, None), "dominators")
    )
    pool = Covers(rules.good, rules.bad, rules.cost)
    yield _halves(pack(np.zeros(len(groups), bool)))
    yield from _covers(pool)
    yield from _closures(groups, claim.width, pool, claim.measure)
    symmetries = Symmetries.read(rules, bound)
    yield len(symmetries.generators)
    for generator, images in zip(symmetries.generators, symmetries.images, strict=True):
        yield from (*_sequence(generator), *_sequence(np.argsort(generator)), *_sequence(images))
    yield from _tree(documents(bound, "pieces"), symmetries, pack(np.ones(len(groups), bool)))


def _one_rule(groups: Groups, measure: Measure) -> Words:
    """Mixed rows need a rule. One that decides them all without an error dominates every other."""
    everything, nothing = pack(np.array([[True], [False]]).repeat(len(groups), axis=1))
    pool = Covers(everything[None], nothing[None], np.array([measure.per_rule + measure.per_literal]))
    yield _halves(nothing)
    yield from _covers(pool)
    yield len(groups.classes)
    for empty in _empty_terms(groups):
        yield from _covers(empty.extended(pool._replace(cost=np.array([1]))))
        yield from _covers(pool)
        for table in [0, 0], [1], [0, 0]:
            yield from _sequence(table)
    yield from (0, 1, _halves(everything), 1, [_BOUND, 0, 1, 0, 1])


def _stuck(groups: Groups, width: int | None) -> Words:
    """Every rule has a bad row, so one whose only bad row is that one dominates it. None can be applied."""
    everything = pack(np.ones(len(groups), bool))
    each = pack(np.eye(len(groups), dtype=bool))
    blocked = Covers(each | everything, each, np.zeros(len(groups), np.int64))
    yield from (_halves(everything), 0)
    yield from _closures(groups, width, blocked, Measure.RULES)
    yield from (0, 0, 0)


def _closures(groups: Groups, width: int | None, pool: Covers, measure: Measure) -> Words:
    literals = vocabulary(groups).covers
    yield len(groups.classes)
    for empty in _empty_terms(groups):
        terms, factors, *tables = closure(empty, literals, width, pool, measure)
        yield from (*_covers(terms), *_covers(factors))
        for table in tables:
            yield from _sequence(table)


def _empty_terms(groups: Groups) -> Iterator[Covers]:
    for allows in groups.allowed.T:
        yield Covers(pack(allows)[None], pack(~allows)[None], np.zeros(1, np.int64))


def _tree(pieces: Iterable[Document], symmetries: Symmetries, everything: Bitsets) -> Words:
    root: list[_Step] = []
    nodes, sets, earlier_sets = {(0, 0): root}, [everything[:0]], 0
    for number, piece in enumerate(pieces, 1):
        start = natural(piece, "piece"), natural(piece, "node")
        require(start in nodes, "a piece of the proof starts from a node that is not open")
        nodes[number, 0], spawned = nodes.pop(start), 0
        if words := symmetries.words(piece):
            spelled = [np.append(len(word), word) for word in words]
            nodes[number, 0].append(_Step(np.concatenate([[_SYMMETRIES, len(words)], *spelled])))
        sets.append(own := piece_sets(piece, everything))
        for step in piece_steps(piece, len(own)):
            require((number, step.node) in nodes, "a step acts on a node that is not open")
            if step.rule == BOUND:
                nodes[number, step.node].append(_Step(_bound(step, earlier_sets)))
            else:
                spawned += 1
                nodes[number, spawned] = []
                nodes[number, step.node].append(_Step([_BRANCH, step.rule], nodes[number, spawned]))
        earlier_sets += len(own)
    steps = list(_children_first(root))
    yield from (earlier_sets, *map(_halves, sets), len(steps), *steps)


def _bound(step: ProofStep, earlier_sets: int) -> ArrayLike:
    weighted = np.column_stack([step.landmarks + earlier_sets, step.weights])[step.weights > 0]
    return np.append([_BOUND, step.price, len(weighted)], weighted)


def _children_first(node: list[_Step]) -> Words:
    yield _UNFINISHED
    for step in reversed(node):
        if step.taking is not None:
            yield from _children_first(step.taking)
        yield step.words


def _covers(covers: Covers) -> Words:
    yield len(covers.cost)
    yield np.column_stack([_halves(covers.good), _halves(covers.bad), covers.cost])


def _sequence(numbers: Any) -> Words:
    yield from (len(numbers), numbers)


def _halves(bitsets: Bitsets) -> NDArray[np.uint32]:
    return np.ascontiguousarray(bitsets, "<u8").view("<u4")
