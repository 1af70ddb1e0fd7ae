"""The least k for which a formula is a k-list.

Rivest's learner either fits some points with width k, or is left with points that are stuck for it. It runs
on more and more points, until they are stuck or its list is right everywhere.
"""

from collections.abc import Iterator
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dlsym.core.deadline import Deadline
from dlsym.core.formulas.decision_list import DecisionList, Rule
from dlsym.core.formulas.literal import Atom, Literal
from dlsym.core.formulas.points import Bools
from dlsym.kernel.formulas.obstructions import tallies, variable_choices
from dlsym.logic.widths.teacher import Teacher

_FIRST_POINTS = 256
_FEW_CHOICES = 300


class Obstruction(NamedTuple):
    """The points show that the width is at least `least`."""

    least: int
    points: Bools


def list_findings(teacher: Teacher, deadline: Deadline) -> Iterator[Obstruction | DecisionList]:
    """An obstruction for each width that fails, and then a list of the next."""
    points, width = teacher.pool[:_FIRST_POINTS], 0
    while True:
        learned = _learn(points, teacher.values(points), teacher.names, width, deadline)
        if not isinstance(learned, DecisionList):
            yield Obstruction(width := width + 1, learned)
            # Stuck points double with the width, and learning from fewer only wastes a round.
            points = np.unique(np.concatenate([points, teacher.pool[: 8 << width]]), axis=0)
        elif len(lesson := teacher.lesson(learned, len(points), deadline)):
            points = np.concatenate([points, lesson])
        else:
            yield learned
            return


def _learn(
    points: Bools, values: Bools, names: tuple[Atom, ...], width: int, deadline: Deadline
) -> DecisionList | Bools:
    """A list, or the stuck points. Terms are tallied by their variables: wide ones are too many to list."""
    rules: list[Rule] = []
    # Narrower terms are never needed, but they make a shorter list.
    sizes = [size for size in range(1, width + 1) if size == width or comb(len(names), size) <= _FEW_CHOICES]
    while _mixed(values):
        length = len(rules)
        for choices in (c for size in sizes for c in variable_choices(len(names), size, len(points))):
            deadline.poll()
            left = np.ones(len(points), bool)
            for variables, signs, label in _applicable(tallies(points, values, choices), choices):
                covered = left & (points[:, variables] == signs).all(axis=1)
                if covered.any() and _mixed(values[left]):
                    rules.append(Rule(tuple(map(Literal, (names[v] for v in variables), signs)), label))
                    left &= ~covered
            points, values = points[left], values[left]
            if not _mixed(values) or (len(rules) > length and choices.shape[1] < width):
                break
        if len(rules) == length:
            return points
    return DecisionList(tuple(rules), int(values[0]))


def _mixed(values: Bools) -> bool:
    return bool(values.any() and not values.all())


def _applicable(
    counts: NDArray[np.intp], choices: NDArray[np.intp]
) -> Iterator[tuple[list[int], list[bool], int]]:
    """The variables, signs and label of each term that covers points of one value only, the most first."""
    choice, spelled, label = np.nonzero((counts > 0) & (counts[..., ::-1] == 0))
    for i in np.argsort(-counts[choice, spelled, label], kind="stable"):
        signs = [bit == "1" for bit in f"{spelled[i]:0{choices.shape[1]}b}"]
        yield choices[choice[i]].tolist(), signs, int(label[i])
