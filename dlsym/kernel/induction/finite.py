"""With a fixed number of atoms: a statement is true for all values up to a size, or false at some."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from dlsym.core.deadline import Deadline
from dlsym.core.documents.certificate import Document
from dlsym.core.documents.fields import Malformed, entry, natural
from dlsym.core.errors import LimitError
from dlsym.core.recursion import deep_recursion
from dlsym.core.text import counted
from dlsym.kernel.claim import Claim
from dlsym.kernel.induction.ground import Clauses
from dlsym.kernel.induction.simplifier import MAX_STEPS, Simplifier
from dlsym.kernel.induction.sorts import ATOM, BOOL, INPUT, INT, Sort
from dlsym.kernel.induction.statement import FormulaClaim, UniversalFormula
from dlsym.kernel.induction.tables import Tables, pairs
from dlsym.kernel.induction.terms import (
    FALSE,
    Term,
    atom,
    choice,
    negation,
    new,
    number,
    substituted,
    variable,
)
from dlsym.kernel.refusal import require
from dlsym.kernel.sat.lrat import check_refutation

MAX_ATOMS = 10_000


@dataclass(frozen=True, eq=False)
class Bounded(Claim):
    """`bounds` has the greatest integer, the least being 0, and the depth of each recursive datatype.

    A value within those is a term in new truth values. The evidence is a `refutation` of the clauses which
    say that the statement is false at such terms.
    """

    kind = "bounded"
    statement: UniversalFormula
    atoms: int
    bounds: Mapping[Sort, int]

    @classmethod
    def read(cls, record: Document) -> Self:
        with deep_recursion():
            statement = UniversalFormula.read(record, tables := Tables())
        bounds = {
            tables.sort(sort): natural({"bound": most}, "bound")
            for sort, most in pairs(entry(record, "bounds"))
        }
        if bounds.keys() != set(unbounded_sorts(statement)):
            raise Malformed("the claim does not bound just the sorts of its variables")
        return cls(statement, natural(record, "atoms"), bounds)

    def record(self) -> Document:
        with deep_recursion():
            rows = self.statement.record(tables := Tables())
        bounds = [[tables.sorts.index(sort), most] for sort, most in self.bounds.items()]
        return {"atoms": self.atoms, "bounds": bounds, **rows}

    def verify(self, evidence: Document) -> str:
        with deep_recursion():
            check_refutation(Denial(self).clauses.encoding.clauses, entry(evidence, "refutation"))
            limits = [counted(self.atoms, "variable"), *map(self._limit, self.bounds)]
            return self.statement.worded("for all", f"with {', '.join(limits)}, this is true")

    def _limit(self, sort: Sort) -> str:
        if sort is INT:
            return f"integers from 0 to {self.bounds[sort]}"
        return f"each {sort} of {'length' if sort.item else 'depth'} at most {self.bounds[sort]}"


def unbounded_sorts(statement: UniversalFormula) -> list[Sort]:
    """Those within the statement's variables that have infinitely many values."""
    sorts = list(dict.fromkeys(v.sort for v in statement.variables))
    for sort in sorts:
        sorts += dict.fromkeys(s for made in sort.constructors for s in made.sorts if s not in sorts)
    return [sort for sort in sorts if sort is INT or any(made.is_recursive for made in sort.constructors)]


class Denial:
    """The clauses which say that a bounded claim fails. `choices` has the sort for which each bit chooses."""

    def __init__(self, claim: Bounded, deadline: Deadline | None = None, steps: int = MAX_STEPS) -> None:
        self._claim, self._simplified = claim, _simplifier(claim.statement, claim.atoms, deadline, steps)
        self.choices: dict[Term, Sort] = {}
        self.values = {v: self._any(v.sort, claim.bounds.get(v.sort, 0)) for v in claim.statement.variables}
        self.clauses = Clauses()
        self.clauses.assume(negation(self._simplified.at(claim.statement.term, dict(self.values))))

    def _any(self, sort: Sort, room: int) -> Term:
        bounds, options = self._claim.bounds, list[Term]()
        if sort is BOOL or sort is INPUT:
            return self._fresh(sort, sort)
        for index in range(room + 1 if sort is INT else self._claim.atoms if sort is ATOM else 0):
            self._simplified.spend()
            options.append(number(index) if sort is INT else atom(index + 1))
        for made in sort.constructors:
            if room > 0 or not made.is_recursive:
                options.append(
                    new(
                        made, *[self._any(s, room - 1 if s is sort else bounds.get(s, 0)) for s in made.sorts]
                    )
                )
        value = options.pop()
        while options:
            value = choice(self._fresh(BOOL, sort), value, options.pop())
        self._simplified.spend()
        return value

    def _fresh(self, sort: Sort, chosen: Sort) -> Term:
        self._simplified.spend()
        self.choices[fresh := variable(f"#{len(self.choices)}", sort)] = chosen
        return fresh


class Counterexample(FormulaClaim):
    """The evidence has a number of `atoms`, and the `values` at which the statement is false."""

    kind = "counterexample"

    def verify(self, evidence: Document) -> str:
        with deep_recursion():
            statement, tables = self.statement, self.tables_of(evidence)
            values, atoms = tables.several(entry(evidence, "values")), natural(evidence, "atoms")
            suitable = [v.sort for v in values] == [v.sort for v in statement.variables]
            require(suitable, "the variables do not each have a value of their sort")
            require(statement.least_atoms(*values) <= atoms, "a value names an atom that does not exist")
            at_values = substituted(statement.term, dict(zip(statement.variables, values, strict=True)))
            require(
                _simplifier(statement, atoms)(at_values) is FALSE, "the statement is not false at the values"
            )
            return statement.worded("for some", "this is false")


def _simplifier(
    statement: UniversalFormula, atoms: int, deadline: Deadline | None = None, steps: int = MAX_STEPS
) -> Simplifier:
    if atoms > MAX_ATOMS:
        raise LimitError(f"a statement may be evaluated with at most {MAX_ATOMS:,} variables")
    require(statement.least_atoms() <= atoms, "the statement names an atom that does not exist")
    return Simplifier((), atoms, deadline, steps)
