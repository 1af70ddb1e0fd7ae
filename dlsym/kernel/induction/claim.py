"""A statement is true for all values of its variables, however many atoms there are.

The evidence is a sequence of `lemmas`, the last of which is the statement. A lemma has one case, or goes by
`induction` on a variable, with a case for each constructor; an integer n has the cases n ≤ 0 and n + 1 > 0.
A case may be `split` in the same way on a further variable, which gives no new hypothesis. Otherwise it
refutes its goal's negation. It names the earlier equations by which it `rewrites`, and the `instances`
that it assumes: of earlier lemmas, of the axioms of a function, and of the lemma itself at a smaller value.
Those facts are simplified and become clauses, its `conflicts` add more, and its `refutation` is of them all.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from dlsym.core.documents.certificate import Document
from dlsym.core.documents.fields import Malformed, entry, typed
from dlsym.core.recursion import deep_recursion
from dlsym.kernel.induction.ground import Clauses, Conflict
from dlsym.kernel.induction.simplifier import Simplifier
from dlsym.kernel.induction.sorts import BOOL, INT
from dlsym.kernel.induction.statement import FormulaClaim
from dlsym.kernel.induction.tables import Tables, pairs, row_of
from dlsym.kernel.induction.terms import (
    ZERO,
    Term,
    at_most,
    both,
    either,
    implication,
    linear,
    negation,
    new,
    substituted,
    unknown,
)
from dlsym.kernel.refusal import Refusal, require
from dlsym.kernel.sat.lrat import check_refutation


class Case(NamedTuple):
    """The lemma may be assumed at the `smaller` values. `choices` has what was put for which variable."""

    goal: Term
    smaller: tuple[Term, ...] = ()
    choices: tuple[tuple[Term, Term], ...] = ()

    def split(self, subject: Term) -> list["Case"]:
        require(subject.sort is not INT, "a case is split on an integer")
        parts = []
        for goal, _, choices in cases(self.goal, subject, *self.smaller):
            smaller = tuple(substituted(value, dict(choices)) for value in self.smaller)
            parts.append(Case(goal, smaller, self.choices + choices))
        return parts


def cases(lemma: Term, subject: Term | None, *others: Term) -> list[Case]:
    if subject is None:
        return [Case(lemma)]
    require(subject.op == "var", "the induction is not on a variable")
    if subject.sort is INT:
        successor = linear((1, subject), constant=1)
        step = implication(at_most(ZERO, subject), substituted(lemma, {subject: successor}))
        base = both(substituted(lemma, {subject: ZERO}), either(at_most(ZERO, subject), lemma))
        return [Case(base, (), ((subject, subject),)), Case(step, (subject,), ((subject, successor),))]
    require(subject.sort.constructors, "the induction is not on an integer or a datatype")
    found = []
    for made in subject.sort.constructors:
        fields = [unknown(f"{subject.value}.{f}", s) for f, s in zip(made.fields, made.sorts, strict=True)]
        value = new(made, *fields)
        is_new = all(value.variables.isdisjoint(term.variables) for term in (lemma, *others))
        require(is_new, "the variables of a case are not new")
        smaller = tuple(part for part in fields if part.sort is subject.sort)
        found.append(Case(substituted(lemma, {subject: value}), smaller, ((subject, value),)))
    return found


class Induction(FormulaClaim):
    kind = "induction"

    def verify(self, evidence: Document) -> str:
        with deep_recursion():
            replay = _LemmaReplay(self.tables_of(evidence))
            for number, lemma in enumerate(typed(evidence, "lemmas", list), 1):
                try:
                    replay.lemma(lemma)
                except Refusal as refusal:
                    raise Refusal(f"lemma {number}: {refusal}") from None
            require(replay.proved[-1:] == [self.statement.term], "the last lemma is not the claim")
            # Different constants are different atoms, so a proof holds only where all of its own exist.
            named = self.statement.least_atoms(*replay.tables.terms)
            require(named == self.statement.least_atoms(), "the proof names an atom that may not exist")
            return self.statement.worded("for all", "this is true")


@dataclass
class _LemmaReplay:
    tables: Tables
    proved: list[Term] = field(default_factory=list)

    def lemma(self, record: object) -> None:
        lemma, index = self.tables.term(entry(record, "statement")), entry(record, "induction")
        require(lemma.sort is BOOL, "it is not a truth value")
        subject = None if index is None else self.tables.term(index)
        self._cases(cases(lemma, subject), record, lemma, subject)
        self.proved.append(lemma)

    def _cases(self, wanted: list[Case], record: object, lemma: Term, subject: Term | None) -> None:
        proofs = typed(record, "cases", list)
        require(len(proofs) == len(wanted), "a case is absent or superfluous")
        for case, proof in zip(wanted, proofs, strict=True):
            if isinstance(proof, dict) and "split" in proof:
                self._cases(case.split(self.tables.term(proof["split"])), proof, lemma, subject)
                continue
            rules = [self._earlier(number) for number in typed(proof, "rewrites", list)]
            require(all(rule.op == "=" for rule in rules), "it rewrites by a lemma that is no equation")
            facts = [self._instance(each, lemma, subject, case) for each in typed(proof, "instances", list)]
            clauses = case_clauses(case, rules, facts)
            for conflict in map(self._conflict, typed(proof, "conflicts", list)):
                conflict.verify()
                clauses.exclude(conflict)
            check_refutation(clauses.encoding.clauses, entry(proof, "refutation"))

    def _earlier(self, number: object) -> Term:
        if type(number) is not int or not 0 <= number < len(self.proved):
            raise Refusal("a lemma is used before it is proved")
        return self.proved[number]

    def _instance(self, record: object, lemma: Term, subject: Term | None, case: Case) -> Term:
        values = {self.tables.term(v): self.tables.term(t) for v, t in pairs(entry(record, "with"))}
        suitable = all(v.op == "var" and v.sort is t.sort for v, t in values.items())
        require(suitable, "an instance does not give variables values of their sorts")
        match entry(record, "use"):
            case "hypothesis":
                at_smaller = subject is not None and values.get(subject) in case.smaller
                require(at_smaller, "the hypothesis is used at a value that is not smaller")
                return substituted(lemma, values)
            case [function, axiom]:
                return substituted(row_of(row_of(self.tables.functions, function).axioms(), axiom), values)
            case number:
                return substituted(self._earlier(number), values)

    def _conflict(self, record: object) -> Conflict:
        literals, weights = self.tables.several(entry(record, "literals")), entry(record, "weights")
        if weights is None:
            return Conflict(literals)
        if not isinstance(weights, list) or any(type(weight) is not int for weight in weights):
            raise Malformed("the weights of a conflict are not integers")
        return Conflict(literals, tuple(weights))


def case_clauses(case: Case, rules: Sequence[Term], facts: Sequence[Term]) -> Clauses:
    simplified, clauses = Simplifier(rules), Clauses()
    for fact in (negation(case.goal), *facts):
        clauses.assume(simplified(fact))
    return clauses
