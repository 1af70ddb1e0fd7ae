"""A loss says what a row of each class costs under each output of a list.

Costs are whole numbers, which `scale` turns into the user's. A group of equal rows costs at least what its
best output does, which is unavoidable, and *loses* the rest. That loss is linear in a few natural numbers,
the group's *channels*. So the loss of a set of groups, under any output, follows from its channels' sums.
In arrays of channels or sums, the first axis is the channel.
"""

import re
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from dlsym.core.documents.certificate import Document
from dlsym.core.documents.fields import Malformed, integers, natural, ratio, typed
from dlsym.core.text import Label, label_text
from dlsym.kernel.refusal import require

MAX_GRID = 1000

Integers = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Loss:
    """The zero-one loss: the outputs are the classes, and a wrong one costs 1. Each class has a channel."""

    classes: tuple[Label, ...]
    probabilistic: ClassVar[bool] = False
    """The outputs are probabilities."""

    @property
    def binary(self) -> bool:
        """There are just two outputs, so a group loses under one of them at most."""
        return len(self.classes) == 2 and not self.probabilistic

    @property
    def scale(self) -> Fraction:
        return Fraction(1)

    @property
    def dearest(self) -> int:
        """No row costs more."""
        return 1

    def name(self, weighted: bool) -> str:
        return "weighted error rate" if weighted else "error rate"

    def definition(self) -> str:
        """What the name leaves unsaid, as the end of a sentence."""
        return ""

    def record(self) -> Document | None:
        return None

    def channels(self, votes: Integers) -> tuple[Integers, Integers]:
        """The channels and the unavoidable cost of groups in which class c weighs `votes[c]`."""
        costs = self._costs(votes)
        unavoidable = costs.min(axis=0)
        return costs - unavoidable, unavoidable

    def under(self, output: Label, sums: Integers) -> Integers:
        require(output in self.classes, "the list gives a label that is not a class")
        return np.asarray(sums[self.classes.index(output)])

    def by_class(self, sums: Integers) -> Integers:
        """The losses under the outputs that are certain of a class. No output loses more than all these."""
        return sums

    def least(self, sums: NDArray[Any]) -> NDArray[Any]:
        return np.asarray(sums.min(axis=0))

    def best(self, sums: Integers) -> Label:
        """An output with the least loss on one set."""
        return self.classes[sums.argmin()]

    def _costs(self, votes: Integers) -> Integers:
        return np.asarray(votes.sum(axis=0) - votes)


@dataclass(frozen=True, eq=False)
class Costs(Loss):
    """A row of class c costs `matrix[c, d]` × `unit` if it is given class d."""

    matrix: Integers
    unit: Fraction

    @property
    def scale(self) -> Fraction:
        return self.unit

    @property
    def dearest(self) -> int:
        return int(self.matrix.max())

    def name(self, weighted: bool) -> str:
        return "weighted mean cost" if weighted else "mean cost"

    def definition(self) -> str:
        names, costs = list(map(label_text, self.classes)), []
        for true, row in enumerate(self.matrix):
            alike = len(names) > 2 and not row[true] and not np.ptp(np.delete(row, true))
            given = {"another class": row[true - 1]} if alike else dict(zip(names, row, strict=True))
            costs += [
                f"{float(int(n) * self.unit):.6g} for {names[true]} as {to}" for to, n in given.items() if n
            ]
        return f"; the costs are {', '.join(costs)}"

    def record(self) -> Document:
        return {"costs": self.matrix.ravel(), "unit": list(self.unit.as_integer_ratio())}

    def _costs(self, votes: Integers) -> Integers:
        return self.matrix.T @ votes


@dataclass(frozen=True, eq=False)
class Brier(Loss):
    """Brier's loss: the squared distance from the probabilities given to those certain of the class.

    It is halved for two classes, which gives (p − y)², and for more if it is `halved`. An output is written
    as odds that sum to `grid`, such as "35:65". The channels are the weight of each class, and last the
    unavoidable cost.
    """

    grid: int
    halved: bool = False
    probabilistic = True

    @property
    def scale(self) -> Fraction:
        return Fraction(1 if self.halved or len(self.classes) <= 2 else 2, self.grid**2)

    @property
    def dearest(self) -> int:
        return self.grid**2

    def name(self, weighted: bool) -> str:
        name = "weighted Brier score" if weighted else "Brier score"
        return f"half the {name}" if self.halved else name

    def definition(self) -> str:
        return f"; the probabilities are multiples of 1/{self.grid}"

    def record(self) -> Document:
        return {"grid": self.grid, "halved": self.halved}

    def odds(self, output: Label) -> Integers:
        written = isinstance(output, str) and re.fullmatch("[0-9]{1,4}(:[0-9]{1,4})*", output)
        odds = np.array(str(output).split(":") if written else [], np.int64)
        on_grid = len(odds) == len(self.classes) and odds.sum() == self.grid
        require(on_grid, "the list gives probabilities that are not on the grid")
        return odds

    def channels(self, votes: Integers) -> tuple[Integers, Integers]:
        unavoidable = self._cost(self._nearest(votes), votes)
        return np.vstack([votes, unavoidable]), unavoidable

    def under(self, output: Label, sums: Integers) -> Integers:
        odds = self.odds(output).reshape(-1, *[1] * (sums.ndim - 1))
        return np.asarray(self._cost(odds, sums[:-1]) - sums[-1])

    def by_class(self, sums: Integers) -> Integers:
        return np.asarray(self.dearest * (sums[:-1].sum(axis=0) - sums[:-1]) - sums[-1])

    def least(self, sums: NDArray[Any]) -> NDArray[Any]:
        votes = sums[:-1].astype(np.int64)
        return np.asarray(self._cost(self._nearest(votes), votes) - sums[-1].astype(np.int64), sums.dtype)

    def best(self, sums: Integers) -> Label:
        return ":".join(map(str, self._nearest(sums[:-1])))

    def _cost(self, odds: Integers, votes: Integers) -> Integers:
        """The squares of the odds sum to a number of the same parity as the grid, so the half is whole."""
        half = ((odds**2).sum(axis=0) + self.dearest) // 2
        return np.asarray(half * votes.sum(axis=0) - self.grid * (odds * votes).sum(axis=0))

    def _nearest(self, votes: Integers) -> Integers:
        """The point of the grid nearest to the shares: round down, and then up where most was lost."""
        odds, lost = np.divmod(self.grid * votes, np.maximum(votes.sum(axis=0), 1))
        odds[0] += self.grid * ~votes.any(axis=0)
        if len(votes) == 2:  # Sorting so short an axis is slow.
            places = np.array([lost[0] < lost[1], lost[0] >= lost[1]])
        else:
            places = np.argsort(np.argsort(-lost, axis=0, kind="stable"), axis=0)
        return np.asarray(odds + (places < self.grid - odds.sum(axis=0)))


def read_loss(record: Any, classes: tuple[Label, ...]) -> Loss:
    if record is None:
        return Loss(classes)
    if isinstance(record, dict) and "grid" in record:
        if not 1 <= (grid := natural(record, "grid")) <= MAX_GRID:
            raise Malformed(f"the grid is not between 1 and {MAX_GRID}")
        halved = "halved" not in record or typed(record, "halved", bool)
        return Brier(classes, grid, halved and len(classes) > 2)
    costs, unit = integers(record, "costs"), ratio(record, "unit")
    if len(costs) != len(classes) ** 2 or costs.min() < 0 or not costs.any() or not unit:
        raise Malformed("the costs are not a natural number for each pair of classes, or are all 0")
    return Costs(classes, costs.reshape(len(classes), -1), unit)
