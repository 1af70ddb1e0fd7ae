"""Weighted set cover by branch and bound on the linear relaxation, whose duals are the kernel's weights."""

import math
from collections.abc import Iterator

import highspy
import numpy as np
from numpy.typing import NDArray

from dlsym.core.data.bitsets import pack, unpack
from dlsym.core.deadline import Deadline
from dlsym.core.documents.certificate import Document
from dlsym.core.documents.fields import packed
from dlsym.core.errors import Undecided
from dlsym.kernel.lists.landmarks import BOUND, MAX_WEIGHT, Piece, ProofStep, afford
from dlsym.kernel.lists.rules import Rules
from dlsym.kernel.lists.tree import LandmarkProof

Floats = NDArray[np.float64]

_PRICE = 1 << 20
_TOLERANCE = 1e-6
_SECONDS_BETWEEN_POLLS = 0.5
_BITS_FOR_A_WEIGHT = 128


class Covering:
    """The rows are the witnesses. The columns are the rules `usable`, which dominate all the others."""

    def __init__(self, rules: Rules, usable: list[int], deadline: Deadline) -> None:
        self._rules, self._usable, self._deadline = rules, np.array(usable), deadline
        self._rows = rows = len(rules.groups) - 1
        afford(8 * rows * max(rows, len(rules.cost)))
        self.holds, self.cost = unpack(rules.good[usable], rows), rules.cost[usable]
        self._column = np.full(len(rules.cost), -1)
        self._column[usable] = np.arange(len(usable))
        # Each landmark is one witness, with the last group to make it mixed.
        sets = np.eye(rows, rows + 1, dtype=bool)
        sets[:, -1] = True
        self._sets = {"sets": packed(pack(sets), "<u8")}
        self._program = _program(self.holds, self.cost)

    def relaxed(self) -> tuple[int, Floats]:
        """A bound that `within` proves at once, and each column's share in a cheapest fractional cover."""
        shares, duals = self._relax(np.ones(self._rows, bool), np.ones(len(self.cost), bool))
        rounding = np.count_nonzero(duals) / _price(duals)
        return math.ceil(duals.sum() * (1 - _TOLERANCE) - rounding), shares

    def within(self, budget: int) -> Iterator[list[int] | Document | None]:
        """None after each node. At last, the columns of a cover within the budget, or a proof of none."""
        piece = Piece(self._rules, LandmarkProof(self._rules, budget).open[0, 0], self._sets)
        columns = self._column[piece.ids]
        steps: list[ProofStep] = []
        waiting, numbers, weights = [(0, piece.start)], 1, 0
        while waiting:
            number, node = waiting.pop()
            taken = columns[node.taken]
            if not (rows := ~self.holds[taken].any(axis=0)).any():
                yield taken.tolist()
                return
            live = self._mask(columns[node.live])
            if (bare := np.flatnonzero(rows & ~self.holds[live].any(axis=0))[:1]).size:
                steps.append(ProofStep(number, BOUND, 0, bare, np.ones(1, np.int64)))
                continue
            shares, duals = self._relax(rows, live)
            whole = np.flatnonzero(shares > 0.5)
            if self.cost[whole].sum() <= node.budget and (self.holds[whole].any(axis=0) >= rows).all():
                yield [*taken.tolist(), *whole.tolist()]
                return
            scaled = (duals * (price := _price(duals))).astype(np.int64)
            steps.append(ProofStep(number, BOUND, price, used := np.flatnonzero(scaled), scaled[used]))
            afford(_BITS_FOR_A_WEIGHT * (weights := weights + len(used)))
            if (narrowed := piece.bound(node, steps[-1], *piece.each_load(steps[-1:]))) is not None:
                rule = self._branching(shares, rows, self._mask(columns[narrowed.live]))
                if rule is None:
                    waiting.append((number, narrowed))
                    continue
                steps.append(ProofStep(number, rule, 0, used[:0], used[:0]))
                waiting += zip((number, numbers), piece.branch(narrowed, rule), strict=True)
                numbers += 1
            yield None
        yield self._piece(steps)

    def _mask(self, columns: NDArray[np.intp]) -> NDArray[np.bool_]:
        mask = np.zeros(len(self.cost), bool)
        mask[columns[columns >= 0]] = True
        return mask

    def _branching(self, shares: Floats, rows: NDArray[np.bool_], live: NDArray[np.bool_]) -> int | None:
        """The rule to branch on. A long column with a share near a half changes the relaxation most."""
        if not (candidates := np.flatnonzero(live & (shares > _TOLERANCE))).size:
            return None
        share, size = shares[candidates], (self.holds[candidates] & rows).sum(axis=1)
        return int(self._usable[candidates[np.argmax(share * (1 - share) * size)]])

    def _relax(self, rows: NDArray[np.bool_], live: NDArray[np.bool_]) -> tuple[Floats, Floats]:
        program, unbounded = self._program, np.full(len(rows), highspy.kHighsInf)
        ceilings = np.where(live, highspy.kHighsInf, 0)
        program.changeColsBounds(len(live), np.arange(len(live)), np.zeros(len(live)), ceilings)
        program.changeRowsBounds(len(rows), np.arange(len(rows)), np.where(rows, 1, -unbounded), unbounded)
        status = highspy.HighsModelStatus.kTimeLimit
        while status == highspy.HighsModelStatus.kTimeLimit and not self._deadline.passed:
            seconds = min(self._deadline.remaining, _SECONDS_BETWEEN_POLLS)
            program.setOptionValue("time_limit", program.getRunTime() + seconds)
            program.run()
            status = program.getModelStatus()
        if status != highspy.HighsModelStatus.kOptimal:
            raise Undecided("the linear program was not solved")
        solution = program.getSolution()
        return np.array(solution.col_value), np.maximum(solution.row_dual, 0) * rows

    def _piece(self, steps: list[ProofStep]) -> Document:
        nodes, rules, prices, landmarks, weights = zip(*steps, strict=True)
        return {
            "piece": 0,
            "node": 0,
            **self._sets,
            "nodes": np.array(nodes),
            "rules": np.array(rules),
            "prices": np.array(prices),
            "ends": np.cumsum(list(map(len, landmarks))),
            "landmarks": np.concatenate(landmarks),
            "weights": np.concatenate(weights),
        }


def _price(duals: Floats) -> int:
    return int(min(_PRICE, MAX_WEIGHT / (duals.sum() + 1)))


def _program(holds: NDArray[np.bool_], cost: NDArray[np.int64]) -> highspy.Highs:
    program = highspy.Highs()
    for option, value in ("output_flag", False), ("presolve", "off"), ("solver", "simplex"):
        program.setOptionValue(option, value)
    (count, rows), (columns, members) = holds.shape, np.nonzero(holds)
    program.addRows(rows, np.ones(rows), np.full(rows, highspy.kHighsInf), 0, [], [], [])
    starts, bounds = np.searchsorted(columns, np.arange(count)), np.zeros(count)
    program.addCols(count, cost, bounds, bounds, len(members), starts, members, np.ones(len(members)))
    return program
