"""A statement of arithmetic holds for all values of its variables.

The evidence is a sequence of lemmas, the last of which is the claim, and perhaps an example at which its
conditions hold. A lemma has one branch, or two if it is proved by induction or by cases. A branch collects
facts. It starts from the lemma's conditions, must reach its conclusions, and has these kinds of step:

- use: a law, an earlier lemma or the induction hypothesis, with expressions in place of variables;
- show: a positive multiple of the new fact exceeds a sum of non-negative multiples of products of facts;
- cases: the new fact is reached both where an expression is negative and where it is not;
- replace: equal arguments give an expression equal values;
- rising: a function is no smaller at the end of an interval, as its derivative is not negative inside.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from dlsym.core.documents.certificate import Document
from dlsym.core.documents.fields import Malformed, entry, indices, typed
from dlsym.kernel.arithmetic.calculus import derivative
from dlsym.kernel.arithmetic.language import Fact, Names, evident, expression, truth
from dlsym.kernel.arithmetic.laws import LAWS, Statement, sum_law
from dlsym.kernel.arithmetic.polynomials import ONE, ZERO, Polynomial, Variable
from dlsym.kernel.claim import Claim
from dlsym.kernel.refusal import Refusal, require


@dataclass(frozen=True, eq=False)
class ArithmeticClaim(Claim):
    statement: Statement

    @classmethod
    def read(cls, record: Document) -> Self:
        return cls(Statement.read(record))

    def record(self) -> Document:
        return self.statement.record()


class InequalityFails(ArithmeticClaim):
    """The statement is false: `at` some numbers its conditions hold and a conclusion does not."""

    kind = "inequality_fails"

    def verify(self, evidence: Document) -> str:
        values, place = self.statement.point(typed(evidence, "at", dict))
        require(False in map(truth, self.statement.conclusions(values)), "no conclusion fails there")
        return f"it is false{f' at {place}' if place else ''} that {self.statement.worded()}"


class Inequality(ArithmeticClaim):
    kind = "inequality"

    def verify(self, evidence: Document) -> str:
        proved: list[Statement] = []
        for number, lemma in enumerate(typed(evidence, "lemmas", list), 1):
            try:
                proved.append(_lemma(lemma, proved))
            except Refusal as refusal:
                raise Refusal(f"lemma {number}: {refusal}") from None
        require(proved[-1:] == [self.statement], "the last lemma is not the claim")
        words = f"for {self.statement.scope()}: {self.statement.worded()}"
        if "example" in evidence and (place := self.statement.point(typed(evidence, "example", dict))[1]):
            return f"{words}; the conditions hold at {place}"
        return words


class Branch(NamedTuple):
    """What may be supposed, and what must be reached. The hypothesis may be used if `inductive` is set."""

    conditions: list[Fact]
    goals: list[Fact]
    inductive: str | None = None


def branches(statement: Statement, induction: str | None, cases: str | None) -> list[Branch]:
    """Branches that together cover all values of the variables."""
    if induction is not None:
        require(induction.isidentifier(), "the induction is not on a variable")
        require(induction not in statement.reals, "the induction is on a real variable")
        base, step = {induction: ZERO}, {induction: Polynomial.of(Variable(induction)) + ONE}
        return [
            Branch(statement.conditions(base), statement.conclusions(base)),
            Branch(statement.conditions(step), statement.conclusions(step), induction),
        ]
    conditions, goals = statement.conditions({}), statement.conclusions({})
    if cases is None:
        return [Branch(conditions, goals)]
    split = Fact(expression(cases, {}, statement.reals))
    return [Branch([*conditions, case], goals) for case in (split, split.negation)]


def instance(
    source: Statement, values: Mapping[str, Polynomial], reals: Names
) -> tuple[list[Fact], list[Fact]]:
    """What it needs and what it gives. A variable without a value stands for its namesake among `reals`."""
    values = {name: Polynomial.of(Variable(name, name in reals)) for name in source.variables} | dict(values)
    naturals = [value for name, value in values.items() if name not in source.reals]
    require(all(value.whole for value in naturals), "a variable is given a value that is not whole")
    return [*map(Fact, naturals), *source.conditions(values)], source.conclusions(values)


def replacement(text: str, pairs: Mapping[str, Sequence[Polynomial]], reals: Names) -> Polynomial:
    """The expression at the first value of each pair, less the same at the second."""
    typed_reals = {*reals, *(name for name, pair in pairs.items() if not all(value.whole for value in pair))}
    first, second = ({name: pair[side] for name, pair in pairs.items()} for side in (0, 1))
    return expression(text, first, typed_reals) - expression(text, second, typed_reals)


def _lemma(record: Document, proved: list[Statement]) -> Statement:
    statement = Statement.read(record)
    induction, cases = (typed(record, key, str) if key in record else None for key in ("induction", "cases"))
    _Replay(proved, statement, statement.reals, []).branches(record, branches(statement, induction, cases))
    return statement


@dataclass
class _Replay:
    """The state of a branch. A step names earlier `facts` by their positions."""

    proved: list[Statement]
    own: Statement
    reals: Names
    facts: list[Fact]
    inductive: str | None = None

    def branches(self, record: Document, needed: list[Branch]) -> None:
        proofs = typed(record, "branches", list)
        require(len(proofs) == len(needed), "a branch is absent or superfluous")
        for branch, proof in zip(needed, proofs, strict=True):
            facts = [*self.facts, *(fact.rounded for fact in branch.conditions)]
            inner = replace(self, facts=facts, inductive=branch.inductive or self.inductive)
            for step in typed(proof, "steps", list):
                facts += inner.step(step)
            require(inner.knows(branch.goals), "a conclusion is not reached")

    def step(self, step: Document) -> list[Fact]:
        if not isinstance(step, dict):
            raise Malformed("a step is not an object")
        strict = "strict" in step and typed(step, "strict", bool)
        if "rising" in step:
            return [self.risen(step, strict)]
        if "replace" in step:
            return self.replaced(step)
        if "show" not in step:
            return self.used(step)
        fact = Fact(self.read(step, "show"), strict)
        if "cases" in step:
            split = Fact(self.read(step, "cases"))
            self.branches(step, [Branch([case], [fact]) for case in (split, split.negation)])
        else:
            require(
                self.follows(fact, step) or self.knows([fact]),
                "a step does not follow from the facts that it names",
            )
        return [fact]

    def follows(self, fact: Fact, step: Document) -> bool:
        scale = self.read(step, "scale")
        require(self.knows([Fact(scale, strict=True)]), "the scale may not be positive")
        rest, strict = scale * fact.gap, fact.strict
        for summand in typed(step, "from", list):
            product = self.read(summand, "times")
            factors = [self.facts[position] for position in indices(summand, "facts", len(self.facts))]
            vanishes = any(Fact(-factor.gap) in self.facts for factor in factors)
            require(product.nonnegative or vanishes, "a multiplier may be negative")
            if product.positive and all(factor.strict for factor in factors):
                strict = False
            for factor in factors:
                product *= factor.gap
            rest -= product
        return evident(Fact(rest, strict))

    def used(self, step: Document) -> list[Fact]:
        source, texts = self.source(step), typed(step, "with", dict)
        needs, gives = instance(source, {name: self.read(texts, name) for name in texts}, self.reals)
        require(
            self.knows(needs), "a condition of the statement used is not known, or a value may be negative"
        )
        return [fact.rounded for fact in gives]

    def source(self, step: Document) -> Statement:
        name = entry(step, "use")
        if name == "hypothesis":
            require(self.inductive is not None, "there is no induction hypothesis here")
            require(
                self.inductive not in typed(step, "with", dict), "the hypothesis is used at another stage"
            )
            return self.own
        if name in ("sum", "fsum"):
            return sum_law(name, typed(step, "summand", str), self.reals)
        if type(name) is int:
            require(0 <= name < len(self.proved), "a lemma is used before it is proved")
            return self.proved[name]
        if not isinstance(name, str) or name not in LAWS:
            raise Malformed("a step uses an unknown law")
        return LAWS[name]

    def replaced(self, step: Document) -> list[Fact]:
        old, new = typed(step, "replace", dict), typed(step, "by", dict)
        pairs = {name: (self.read(old, name), self.read(new, name)) for name in old}
        equal = all(self.knows([Fact(a - b), Fact(b - a)]) for a, b in pairs.values())
        require(equal, "a value is replaced by one that is not known to be equal")
        difference = replacement(typed(step, "in", str), pairs, self.reals)
        return [Fact(difference), Fact(-difference)]

    def risen(self, step: Document, strict: bool) -> Fact:
        text, name = typed(step, "rising", str), typed(step, "of", str)
        fresh = name.isidentifier() and name not in self.reals and name not in self.own.variables
        require(fresh, "the variable of a derivative is not new")
        low, high, reals = self.read(step, "from"), self.read(step, "to"), {*self.reals, name}
        require(
            self.knows([Fact(high - low, strict)]), "the ends of an interval are not known to be in order"
        )
        slope, smooth = derivative(expression(text, {}, reals), Variable(name, real=True))
        point = Polynomial.of(Variable(name, real=True))
        closed, inside = ([Fact(point - low, s), Fact(high - point, s)] for s in (False, True))
        replace(self, reals=reals).branches(
            step, [Branch(closed, smooth), Branch(inside, [Fact(slope, strict)])]
        )
        return Fact(expression(text, {name: high}, reals) - expression(text, {name: low}, reals), strict)

    def read(self, record: Document, key: str) -> Polynomial:
        return expression(typed(record, key, str), {}, self.reals)

    def knows(self, wanted: Iterable[Fact]) -> bool:
        """Each is evident or at hand, or a fact is false, so that the branch covers no values at all."""
        known = {form for fact in self.facts for form in (fact.rounded, Fact(fact.gap))}
        if all(fact.rounded in known or evident(fact) for fact in wanted):
            return True
        return any(truth(fact) is False for fact in self.facts)
