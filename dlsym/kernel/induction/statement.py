"""A statement is a truth value with variables, together with the definitions on which it rests."""

from dataclasses import dataclass
from typing import Self

from dlsym.core.documents.certificate import Document
from dlsym.core.documents.fields import Malformed, entry
from dlsym.core.recursion import deep_recursion
from dlsym.kernel.claim import Claim
from dlsym.kernel.induction.functions import functions_in
from dlsym.kernel.induction.sorts import ATOM, BOOL
from dlsym.kernel.induction.tables import Tables
from dlsym.kernel.induction.terms import Term, subterms
from dlsym.kernel.induction.wording import Wording, declared


@dataclass(frozen=True, eq=False)
class UniversalFormula:
    variables: tuple[Term, ...]
    term: Term

    @classmethod
    def read(cls, record: Document, tables: Tables) -> Self:
        tables.read(record)
        variables, term = tables.several(entry(record, "variables")), tables.term(entry(record, "statement"))
        if any(v.op != "var" for v in variables) or len({v.value for v in variables}) < len(variables):
            raise Malformed("a statement does not have distinct variables")
        if term.sort is not BOOL or not term.variables <= set(variables):
            raise Malformed("a statement is not a truth value in its variables")
        return cls(variables, term)

    def record(self, tables: Tables) -> Document:
        rows = tables.write([*self.variables, self.term])
        return {"variables": tables.numbers(self.variables), "statement": tables.number(self.term), **rows}

    def least_atoms(self, *others: Term) -> int:
        """How many atoms there are at least, given those that this and some other terms name."""
        bodies = [body for f in functions_in([self.term, *others]) for _, body in f.equations]
        constants = (part for part in subterms(self.term, *others, *bodies) if part.op == "const")
        return max([1, *(constant.value for constant in constants if constant.sort is ATOM)])

    def worded(self, quantifier: str, verdict: str) -> str:
        wording = Wording()
        text = wording.text(self.term)
        definitions = "; ".join(wording.definitions(self.variables))
        sentence = f"{quantifier} {declared(self.variables)}, {verdict}" if self.variables else verdict
        return f"{sentence}: {text}; where {definitions}" if definitions else f"{sentence}: {text}"


@dataclass(frozen=True, eq=False)
class FormulaClaim(Claim):
    statement: UniversalFormula

    @classmethod
    def read(cls, record: Document) -> Self:
        with deep_recursion():
            return cls(UniversalFormula.read(record, Tables()))

    def record(self) -> Document:
        with deep_recursion():
            return self.statement.record(Tables())

    def tables_of(self, evidence: Document) -> Tables:
        """The rows of the evidence follow those of the statement."""
        self.statement.record(tables := Tables())
        tables.read(evidence)
        return tables
