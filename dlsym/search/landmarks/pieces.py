"""Calls of the compiled branch and cut: one piece of a tree, or a few rounds at its root."""

from typing import NamedTuple

import numpy as np

from dlsym.core.data.bitsets import Bitsets
from dlsym.core.documents.certificate import Document
from dlsym.core.documents.fields import packed
from dlsym.search.landmarks.compiled.archive import Archive
from dlsym.search.landmarks.compiled.branching import SearchNode, visit
from dlsym.search.landmarks.compiled.proof_log import WORK, ProofLog
from dlsym.search.landmarks.compiled.separation import Problem

_STEPS, _TERMS = 1 << 12, 1 << 18


class Explored(NamedTuple):
    """If `complete`, the taken rules of the only open node make a list."""

    piece: Document
    open: list[SearchNode]
    complete: bool
    work: int


def explore(
    problem: Problem, node: SearchNode, quota: int, seed: int, known: Bitsets | None = None, narrow: int = 0
) -> Explored:
    """Do about `quota` work. `known` are landmarks that have served elsewhere in the tree.

    A node with fewer than `narrow` rules is left open.
    """
    log = _log(_STEPS, _TERMS)
    known = node.cuts if known is None else np.concatenate([known, node.cuts])
    sets, left, complete, _ = _visited(problem, known, node, log, quota, seed, narrow, at_root=False)
    steps, terms, _, work = log.counts.tolist()
    names, weights = log.terms[:terms].T
    used = np.bincount(names) > 0
    piece = {
        **dict(zip(("nodes", "rules", "prices", "ends"), log.steps[:steps].T.copy(), strict=True)),
        "landmarks": packed((np.cumsum(used) - 1)[names], "<i2"),
        "weights": packed(weights, "<i2"),
        "sets": packed(sets[np.flatnonzero(used)], "<u8"),
    }
    return Explored(piece, left, complete, work)


def relax(problem: Problem, node: SearchNode, seed: int) -> tuple[SearchNode, float, int]:
    """Improve the relaxation of the root. Return the root, an estimate of its bound, and the work done."""
    log = _log(0, 0)
    _, [root], _, estimate = _visited(problem, node.cuts, node, log, 1, seed, 0, at_root=True)
    return root, estimate, int(log.counts[WORK])


def _log(steps: int, terms: int) -> ProofLog:
    return ProofLog(np.empty((steps, 4), np.int64), np.empty((terms, 2), np.int16), np.zeros(4, np.int64))


def _visited(
    problem: Problem,
    known: Bitsets,
    node: SearchNode,
    log: ProofLog,
    quota: int,
    seed: int,
    narrow: int,
    at_root: bool,
) -> tuple[Bitsets, list[SearchNode], bool, float]:
    """The node's cuts are the last of the `known` landmarks. Also return the rows of all that were met."""
    archive = Archive.with_room(known, len(problem.cost))
    start = node._replace(number=0, cuts=np.arange(len(known) - len(node.cuts), len(known)))
    left, complete, estimate = visit(problem, archive, known, start, log, quota, seed, narrow, at_root)
    sets = archive.sets.T
    return (
        sets,
        [each._replace(cuts=np.ascontiguousarray(sets[each.cuts])) for each in left],
        complete,
        estimate,
    )
