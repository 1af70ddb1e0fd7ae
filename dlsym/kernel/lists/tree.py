"""A proof by landmarks is a tree, which comes in pieces. It is complete when no node is left open.

A piece works on one node and those that it spawns. If it states that node, it can be checked by itself, on
any core. What remains is to link it: the node that it states must be the open one whose name it gives.

A node's name is (piece, number). The root is (0, 0), and pieces count from 1. Within a piece, the node it
starts from has number 0, and each branch gives out the next number.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from dlsym.core.documents.certificate import Document
from dlsym.core.documents.fields import Malformed, entry, indices, natural, packed, unpacked
from dlsym.core.documents.lines import Lines, Spool
from dlsym.core.processes import mapped
from dlsym.kernel.lists.landmarks import BOUND, Node, Piece, afford, piece_steps
from dlsym.kernel.lists.rules import Rules
from dlsym.kernel.lists.symmetries import Symmetries
from dlsym.kernel.refusal import require

Name = tuple[int, int]


class Checked(NamedTuple):
    """A piece has reduced the node `start`, which it calls `name`, to the nodes `left`, by their numbers."""

    name: Name
    start: Node
    left: dict[int, Node]


def check_piece(symmetries: Symmetries, document: Document, start: Node | None = None) -> Checked:
    """From the node that the piece states, unless one is given. Symmetries may first narrow it."""
    start = start or _stated_start(document, len(symmetries.rules.cost))
    piece = Piece(symmetries.rules, symmetries.narrowed(start, symmetries.words(document)), document)
    nodes, numbers = {0: piece.start}, 1
    steps = list(piece_steps(document, len(piece.landmarks)))
    loads = piece.each_load([step for step in steps if step.rule == BOUND])
    for step in steps:
        require(step.node in nodes, "a step acts on a node that is not open")
        node = nodes.pop(step.node)
        if step.rule != BOUND:
            afford(32 * (len(nodes) + 2) * len(piece.start.live))
            nodes[step.node], nodes[numbers] = piece.branch(node, step.rule)
            numbers += 1
        elif (narrowed := piece.bound(node, step, next(loads))) is not None:
            nodes[step.node] = narrowed
    left = {
        number: node._replace(taken=piece.ids[node.taken], live=piece.ids[node.live])
        for number, node in nodes.items()
    }
    return Checked(_name(document), start, left)


class LandmarkProof:
    """The proof so far: its `pieces`, and the nodes that they leave `open`."""

    def __init__(self, rules: Rules, budget: int, symmetries: Symmetries | None = None) -> None:
        self.rules, self.budget, self.symmetries = rules, budget, symmetries or Symmetries(rules)
        require(self.symmetries.rules is rules, "the symmetries are those of other rules")
        self.pieces = Spool()
        live = np.flatnonzero(rules.cost <= budget).astype(np.int32)
        self.open = {(0, 0): Node(budget, live[:0], live)}

    def heading(self, name: Name) -> Document:
        """The fields by which a piece names and states the open node from which it starts."""
        node, live = self.open[name], np.zeros(len(self.rules.cost), bool)
        live[node.live] = True
        start = {"budget": node.budget, "taken": node.taken, "live": packed(np.packbits(live), "u1")}
        return {"piece": name[0], "node": name[1], "start": start}

    def extend(self, document: Document, checked: Checked | None = None) -> None:
        """Add a piece, which may have been through `check_piece`. On any error the proof stays as it was."""
        checked = self._linked(document, checked)
        self.pieces.append(document)
        self._advance(checked, len(self.pieces))

    def replay(self, pieces: list[Document] | Lines) -> None:
        """Check all the pieces of a proof, from its root."""
        count = 0
        with mapped(partial(_check_if_stated, self.symmetries), pieces) as results:
            for count, (document, checked) in enumerate(results, 1):
                self._advance(self._linked(document, checked), count)
        self.pieces = Spool(pieces, count)

    def _linked(self, document: Document, checked: Checked | None) -> Checked:
        name = _name(document) if checked is None else checked.name
        require(name in self.open, "a piece of the proof starts from a node that is not open")
        checked = checked or check_piece(self.symmetries, document, self.open[name])
        same = _same(checked.start, self.open[name])
        require(same, "a piece of the proof states another node than the one that it names")
        afford(32 * sum(len(node.live) for nodes in (self.open, checked.left) for node in nodes.values()))
        return checked

    def _advance(self, checked: Checked, piece: int) -> None:
        del self.open[checked.name]
        self.open.update({(piece, number): node for number, node in checked.left.items()})


def _check_if_stated(symmetries: Symmetries, document: Document) -> Checked | None:
    _name(document)
    return check_piece(symmetries, document) if "start" in document else None


def _same(a: Node, b: Node) -> bool:
    return a.budget == b.budget and np.array_equal(a.taken, b.taken) and np.array_equal(a.live, b.live)


def _name(document: Document) -> Name:
    return natural(document, "piece"), natural(document, "node")


def _stated_start(document: Document, rules: int) -> Node:
    start = entry(document, "start")
    taken, live = indices(start, "taken", rules), unpacked(start, "live", "u1")
    if len(taken) > rules or len(live) != (rules + 7) // 8:
        raise Malformed("a piece of the proof states a node over other rules")
    live = np.flatnonzero(np.unpackbits(live, count=rules))
    return Node(natural(start, "budget"), taken.astype(np.int32), live.astype(np.int32))
