"""How the rows of a sample fare: which of them conflict, and which rule decides each."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dlsym.core.data.sample import Sample
from dlsym.core.formulas.decision_list import DecisionList


class Conflicts(NamedTuple):
    """The groups of equal rows whose labels differ, and the errors that they force on every list."""

    groups: tuple[tuple[int, ...], ...] = ()
    unavoidable: int = 0

    def typical(self, firsts: tuple[int, ...], sample: Sample) -> tuple[int, ...]:
        """The first row of a group may be outvoted. In its place comes one with a most frequent label."""
        conflicting = {group[0]: group for group in self.groups} if firsts else {}
        rows = []
        for group in (conflicting.get(first, (first,)) for first in firsts):
            labels = sample.labels[list(group)]
            rows.append(group[np.bincount(labels)[labels].argmax()])
        return tuple(sorted(rows))


class Tally(NamedTuple):
    """For each rule and then the default, the rows that it decides and those that it gets wrong."""

    decided: tuple[int, ...] = ()
    wrong: tuple[int, ...] = ()


def conflicts_in(sample: Sample, group: NDArray[np.intp]) -> Conflicts:
    """`group` is that of each row."""
    classes = len(sample.classes)
    votes = np.bincount(group * classes + sample.labels, minlength=(group.max() + 1) * classes)
    outvoted = sample.labels != votes.reshape(-1, classes).argmax(axis=1)[group]
    rows = np.flatnonzero(np.isin(group, group[outvoted], kind="table"))
    rows = rows[np.argsort(group[rows], kind="stable")]
    ends = np.flatnonzero(np.diff(group[rows], prepend=-1, append=-1)).tolist()
    members = tuple(rows.tolist())
    return Conflicts(tuple(members[start:stop] for start, stop in pairwise(ends)), int(outvoted.sum()))


def tally(decision_list: DecisionList, sample: Sample, weights: NDArray[np.float64] | None = None) -> Tally:
    """With `weights`, it has the rows' weight in place of their number."""
    fired = decision_list.fired(sample.columns, len(sample))
    given = np.array([sample.classes.index(label) for label in decision_list.outputs])
    decided, wrong = (
        tuple(np.bincount(fired[rows], None if weights is None else weights[rows], len(given)).tolist())
        for rows in (slice(None), given[fired] != sample.labels)
    )
    return Tally(decided, wrong)
