"""A query asks for a witness: an input on which two formulas differ, on which one is true and a second false,
or on which one is true. Inputs where the don't-care formula is true do not count.
"""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import TypeVar

from dlsym.core.algebra import Algebra
from dlsym.core.decision_list import DecisionList
from dlsym.core.formula import NOWHERE, Formula, atoms_of, gives, meaning
from dlsym.core.literal import Atom
from dlsym.core.text import Label
from dlsym.kernel.encoding import Encoding
from dlsym.kernel.rows import constrain, explicit

T = TypeVar("T")


class Ask(StrEnum):
    EQUIVALENT = "equivalent"
    IMPLIES = "implies"
    SATISFIABLE = "satisfiable"


@dataclass(frozen=True, eq=False)
class Query:
    """SATISFIABLE has one formula and the others two. With `complete`, rows with gaps do not count either."""

    ask: Ask
    formulas: tuple[Formula, ...]
    dont_care: Formula = NOWHERE
    complete: bool = False

    @cached_property
    def atoms(self) -> tuple[Atom, ...]:
        return atoms_of((*self.formulas, self.dont_care))

    @cached_property
    def sides(self) -> tuple[Formula, ...]:
        """The formulas, in a form in which every literal is plainly its atom or the negation."""
        atoms = set(self.atoms)
        return tuple(explicit(f, atoms) if isinstance(f, DecisionList) else f for f in self.formulas)

    def witness(self, algebra: Algebra[T]) -> T:
        """True exactly on the witnesses."""
        if self.ask is Ask.EQUIVALENT:
            found = self._differ(algebra)
        else:
            first, *second = (meaning(side, algebra) for side in self.sides)
            found = algebra.all((first, *map(algebra.negate, second)))
        return algebra.all((found, algebra.negate(meaning(self.dont_care, algebra))))

    def encoding(self) -> Encoding:
        """Clauses that have a model if and only if there is a witness."""
        encoding = Encoding()
        for atom in self.atoms:
            encoding.atom(atom)
        encoding.add(self.witness(encoding))
        constrain(encoding, complete=self.complete)
        return encoding

    def _differ(self, algebra: Algebra[T]) -> T:
        """Labels are numbered, 0 and 1 as themselves. Two differ if some bit of their numbers does."""
        numbers: dict[Label, int] = {0: 0, 1: 1}
        for side in self.sides:
            for label in side.outputs if isinstance(side, DecisionList) else ():
                numbers.setdefault(label, len(numbers))

        def bit(side: Formula, place: int) -> T:
            if isinstance(side, DecisionList):
                return gives(side, lambda label: numbers[label] >> place & 1, algebra)
            return algebra.constant(0) if place else side.meaning(algebra)

        places = range((len(numbers) - 1).bit_length())
        return algebra.any([algebra.parity([bit(side, place) for side in self.sides]) for place in places])
