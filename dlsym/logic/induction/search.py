"""Proof by structural induction, with lemmas that are found on the way.

Each function first gets its laws: its sign, and how it distributes over a concatenation or a reversal. Then
each variable is tried for the induction. A case that the hypothesis does not close has a countermodel, from
which `conjectures` guesses a lemma, and that is proved in turn. The depth of such lemmas grows by iterative
deepening. Effort is counted in steps and not in time, so the same statement always has the same proof.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import tee
from typing import NamedTuple

from dlsym.core.deadline import Deadline
from dlsym.core.errors import LimitError
from dlsym.kernel.induction.claim import Case, cases
from dlsym.kernel.induction.functions import Function, Scheme, functions_in
from dlsym.kernel.induction.simplifier import Simplifier
from dlsym.kernel.induction.sorts import INT
from dlsym.kernel.induction.terms import (
    TRUE,
    Term,
    either,
    form,
    match,
    negation,
    substituted,
    subterms,
    unknown,
)
from dlsym.logic.induction import library
from dlsym.logic.induction.conjectures import Conjecture, Conjecturer
from dlsym.logic.induction.ground import Countermodel, Ground
from dlsym.logic.induction.laws import Law, laws, reversal
from dlsym.logic.induction.matching import Binding, bindings
from dlsym.logic.induction.proofs import Axiom, Closed, Hypothesis, Instantiation, ProvedLemma, Split
from dlsym.logic.induction.testing import FEW, Tests, canonical, variables

MAX_DEPTH = 5
MAX_EFFORT, MAX_LAW_EFFORT = 15_000_000, 200_000
MAX_ROUNDS = 20
"""Of adding lemmas to one case."""
MAX_SPLITS = 2
MAX_CASE_STEPS, MAX_CASE_CONFLICTS = 10_000, 300

# What a round of the ground solver and a step of the simplifier cost, in evaluations of a test.
_ROUND, _STEP = 1500, 40


class StuckCase(NamedTuple):
    """A case of an induction on `subject`, and what is true in its countermodel."""

    subject: Term | None
    case: Case
    literals: list[Term]


class Exhausted(Exception):
    """The search has made its greatest effort."""


class _Goal(NamedTuple):
    """`depth` is how deeply its lemmas may nest."""

    statement: Term
    subject: Term | None
    depth: int
    given: tuple[Instantiation, ...] = ()


class _Trigger(NamedTuple):
    """A true statement, to be used wherever the patterns match."""

    source: ProvedLemma | Axiom
    patterns: Sequence[Term]


class Prover:
    """It keeps all that it proves. After a failure, `stuck` is a case that it could not close."""

    def __init__(self, tests: Tests, deadline: Deadline) -> None:
        self.stuck: StuckCase | None = None
        self._tests, self._deadline, self._conjecturer = tests, deadline, Conjecturer(tests)
        self._rules: dict[Term, ProvedLemma] = {}
        self._triggers: dict[Function, list[_Trigger]] = {}
        self._reversed: set[Function] = set()
        self._given: list[_Trigger] = []
        self._proved: dict[Term, ProvedLemma] = {}
        self._failed: dict[Term, int] = {}
        self._open: list[Term] = []
        self._theorem: Term | None = None
        self._effort, self._limit, self._is_law = 0, 0, False

    def prove(
        self,
        statement: Term,
        using: Sequence[ProvedLemma] = (),
        subject: Term | None = None,
        effort: int = MAX_EFFORT,
    ) -> ProvedLemma | None:
        """The statement must have no variable that is a record. An induction is on `subject`, if given."""
        if statement is not self._theorem:
            self._failed.clear()
        self.stuck, self._limit, self._given, self._theorem = None, self._spent + effort, [], statement
        try:
            for function in functions_in([statement, *(lemma.statement for lemma in using)]):
                self._study(function)
            self._given = [_Trigger(lemma, _telling(self._patterns(lemma.statement))) for lemma in using]
            for depth in range(MAX_DEPTH + 1):
                if lemma := self._first(statement, self._attempts(statement, depth, subject)):
                    return lemma
        except Exhausted:
            pass
        return None

    @property
    def _spent(self) -> int:
        return self._effort + self._tests.work

    def _spend(self, effort: int) -> None:
        self._effort += effort
        self._deadline.poll()
        if self._spent > self._limit:
            raise Exhausted

    def _study(self, function: Function) -> None:
        if function in self._triggers:
            return
        axioms = [Axiom(function, number) for number in range(len(function.axioms()))]
        self._triggers[function] = [_Trigger(axiom, _axiom_patterns(axiom)) for axiom in axioms]
        for law in laws(function):
            self._establish(function, law)

    def _establish(self, function: Function, law: Law) -> None:
        """A true law is usually quicker to prove than to test, so the many tests come after a failure."""
        failures = 0
        for statement in (each for each in law.candidates if self._tests.passes(each, [FEW])):
            for used in functions_in([statement]):
                self._study(used)
            if lemma := self._law(statement):
                if not law.patterns:
                    self._rules[lemma.statement] = lemma
                else:
                    patterns = [substituted(pattern, _names(statement, lemma)) for pattern in law.patterns]
                    self._triggers[function].append(_Trigger(lemma, patterns))
                return
            failures += self._tests.passes(statement)
            if failures == 2:
                return

    def _law(self, statement: Term) -> ProvedLemma | None:
        """Each law has an effort of its own, so that a hard one does not hold up the theorem."""
        limit, is_law, before = self._limit, self._is_law, self._spent
        self._limit, self._is_law = self._spent + MAX_LAW_EFFORT, True
        try:
            return self._lemma(statement, 1)
        except Exhausted:
            return None
        finally:
            self._limit, self._is_law = limit + self._spent - before, is_law

    def _lemma(self, statement: Term, depth: int) -> ProvedLemma | None:
        statement = canonical(statement)
        if statement in self._proved or statement in self._open or self._failed.get(statement, -1) >= depth:
            return self._proved.get(statement)
        if lemma := self._first(statement, self._attempts(statement, depth)):
            self._proved[statement] = lemma
        else:
            self._failed[statement] = depth
        return lemma

    def _first(self, statement: Term, attempts: Iterable[ProvedLemma | None]) -> ProvedLemma | None:
        self._open.append(canonical(statement))
        try:
            return next(filter(None, attempts), None)
        except (LimitError, RecursionError):  # A term has grown too large, so this way leads nowhere.
            return None
        finally:
            self._open.pop()

    def _attempts(
        self, statement: Term, depth: int, first: Term | None = None
    ) -> Iterator[ProvedLemma | None]:
        if first is None:
            yield self._induction(_Goal(statement, None, 0))
            if statement is self._theorem and len(parts := _conjuncts(statement)) > 1:
                yield self._by_parts(statement, parts, depth)
        calls = [t for t in self._patterns(statement) if t.op == "call" and t.value.form is Scheme.RECURSIVE]
        subjects = _subjects(calls)
        for subject in subjects if first is None else [first]:
            if (
                subject.sort.item
                and not self._is_law
                and any(self._goes_backwards(call, subject) for call in calls)
            ):
                yield self._from_the_right(_Goal(statement, subject, depth))
            yield self._induction(_Goal(statement, subject, depth))
        if len(self._open) <= 2 and subjects:  # The theorem, and the lemmas that it needs itself.
            for wider, values in self._conjecturer.invariants(self._normal, statement, subjects[0]):
                if lemma := self._lemma(wider, depth):
                    yield self._induction(_Goal(statement, None, 0, (_instance(wider, lemma, values),)))
        if statement is self._theorem:
            for wider, values in self._conjecturer.generalisations(Conjecture(self._normal(statement), {})):
                if values and (lemma := self._lemma(wider, depth)):
                    yield self._induction(_Goal(statement, None, 0, (_instance(wider, lemma, values),)))
            if depth:
                yield self._induction(_Goal(statement, None, depth))

    def _by_parts(self, statement: Term, parts: Sequence[Term], depth: int) -> ProvedLemma | None:
        instances = []
        for part in parts:
            if (lemma := self._lemma(part, depth)) is None:
                return None
            instances.append(_instance(part, lemma, {}))
        return self._induction(_Goal(statement, None, 0, tuple(instances)))

    def _goes_backwards(self, call: Term, subject: Term) -> bool:
        """Whether the call is best understood by its last item: a reversal, or a fold from the left."""
        function = call.value
        accumulates = any(
            function.sorts[i] is function.sort for i in self._conjecturer.accumulators(function)
        )
        return subject in call.operands[function.position].variables and (
            accumulates or library.standard_name(call) == "reversed"
        )

    def _from_the_right(self, goal: _Goal) -> ProvedLemma | None:
        """Induction on the last item is induction on the reversed sequence."""
        assert goal.subject is not None
        turned = {goal.subject: library.reverse(goal.subject)}
        for function in functions_in([*turned.values(), goal.statement]):
            self._study(function)
            if function not in self._reversed:
                self._reversed.add(function)
                self._establish(function, reversal(function))
        if lemma := self._induction(goal._replace(statement=substituted(goal.statement, turned))):
            return self._induction(
                _Goal(goal.statement, None, 0, (Instantiation(lemma, tuple(turned.items())),))
            )
        return None

    def _induction(self, goal: _Goal) -> ProvedLemma | None:
        try:
            proofs = self._all(goal, cases(goal.statement, goal.subject))
        except LimitError:  # A case has grown too large.
            self._spend(_ROUND * MAX_CASE_CONFLICTS)
            return None
        return None if proofs is None else ProvedLemma(goal.statement, goal.subject, proofs)

    def _all(self, goal: _Goal, wanted: Sequence[Case]) -> tuple[Closed | Split, ...] | None:
        proofs = []
        for case in wanted:
            if (proof := self._case(goal, case)) is None:
                return None
            proofs.append(proof)
        return tuple(proofs)

    def _case(self, goal: _Goal, case: Case) -> Closed | Split | None:
        inspected = _inspected(self._normal(case.goal)) if len(case.choices) <= MAX_SPLITS else None
        if inspected is None:
            return self._closed(goal, case)
        if proof := self._closed(goal._replace(depth=0), case):
            return proof
        if proofs := self._all(goal, case.split(inspected)):
            return Split(inspected, proofs)
        return self._closed(goal, case) if goal.depth and len(case.choices) < 2 else None

    def _closed(self, goal: _Goal, case: Case) -> Closed | None:
        rules = dict(self._rules)
        simplified, instances = Simplifier(rules, steps=MAX_CASE_STEPS), dict[Term, Instantiation]()
        with Ground(self._deadline, MAX_CASE_CONFLICTS) as ground:

            def assume(more: Iterable[Instantiation]) -> None:
                for instance in list(more):
                    if (fact := simplified(instance.fact)) is not TRUE and fact not in instances:
                        instances[fact] = instance
                        ground.assume(fact)

            def triggering() -> list[Term]:
                """An unfolding on an integer is left out, since it would ask for the next without end."""
                facts = ground.clauses.facts
                return subterms(*(f for f in facts if f not in instances or not _is_unfolding(instances[f])))

            ground.assume(simplified(negation(case.goal)))
            assume(goal.given)
            assume(self._hypotheses(goal, case, subterms(*ground.clauses.facts)))
            as_written = [_Trigger(lemma, _telling(_calls(lemma.statement))) for lemma, _ in self._given]
            assume(self._uses(as_written, _calls(case.goal)))
            for _ in range(2):
                assume(self._uses(self._given, subterms(*ground.clauses.facts)))
            for _ in range(MAX_ROUNDS):
                terms, before = triggering(), ground.rounds
                called = dict.fromkeys(term.value for term in terms if term.op == "call")
                for _ in range(2 if any(f.form is Scheme.EVERY for f in called) else 1):
                    triggers = [t for f in called for t in self._triggers.get(f, ())]
                    assume(self._uses(triggers, triggering()))
                model = ground.countermodel()
                self._spend((_ROUND + _STEP * len(terms)) * (ground.rounds - before))
                if model is None:
                    return Closed(case, tuple(instances.values()), tuple(rules.values()))
                if (found := self._missing(model, goal.depth)) is None:
                    break
                assume([found])
            is_best = self.stuck is None or (goal.subject and self.stuck.subject in (None, goal.subject))
            if goal.statement is self._theorem and model and is_best:
                self.stuck = StuckCase(goal.subject, case, model.literals)
        return None

    def _missing(self, model: Countermodel, depth: int) -> Instantiation | None:
        """An instance of a new lemma, which rules out the model."""
        for shallower, conjectures in enumerate(tee(self._conjecturer.conjectures(model, self._open), depth)):
            for statement, values in conjectures:
                if lemma := self._lemma(statement, shallower):
                    return _instance(statement, lemma, values)
        return None

    def _normal(self, term: Term) -> Term:
        return Simplifier(self._rules, steps=MAX_CASE_STEPS)(term)

    def _patterns(self, statement: Term) -> list[Term]:
        return [term for term in subterms(self._normal(statement)) if term.op in ("call", "<=")]

    def _hypotheses(self, goal: _Goal, case: Case, terms: Sequence[Term]) -> Iterator[Instantiation]:
        """As it stands, and wherever one of its calls or inequalities on the subject matches the case."""
        if goal.subject is None or not case.smaller:
            return
        patterns = [
            pattern for pattern in self._patterns(goal.statement) if goal.subject in pattern.variables
        ]
        # A variable on which the case is split has a value there, and its tail is a second choice.
        values = _chosen(case)
        for smaller in case.smaller:
            for binding in bindings(patterns, terms, {goal.subject: smaller}):
                yield Instantiation(Hypothesis(goal.statement), tuple((values | binding).items()))
            parts = {
                v: t.operands[-1] for v, t in values.items() if t.operands and t.operands[-1].sort is v.sort
            }
            yield Instantiation(
                Hypothesis(goal.statement), tuple((values | parts | {goal.subject: smaller}).items())
            )

    def _uses(self, triggers: Iterable[_Trigger], terms: Sequence[Term]) -> Iterator[Instantiation]:
        for source, patterns in triggers:
            found = bindings(patterns, terms, {})
            needed = frozenset[Term]().union(*(p.variables for p in patterns if p.op != "<="))
            yield from (
                Instantiation(source, tuple(values.items())) for values in found if needed <= values.keys()
            )


def _conjuncts(statement: Term) -> list[Term]:
    """Statements that together say the same, each with the premises that it stands under."""
    if statement.op == "call" and statement.value.form is Scheme.PLAIN:
        values = dict(zip(statement.value.parameters, statement.operands, strict=True))
        parts = _conjuncts(substituted(statement.value.equations[0].body, values))
        return parts if len(parts) > 1 else [statement]
    if statement.op == "and":
        return [part for operand in statement.operands for part in _conjuncts(operand)]
    if statement.op == "or":
        return [either(statement.operands[0], part) for part in _conjuncts(statement.operands[1])]
    return [statement]


def _chosen(case: Case) -> Binding:
    values: Binding = {}
    for subject, value in case.choices:
        values = {v: substituted(t, {subject: value}) for v, t in values.items()} | {subject: value}
    return {
        v: t
        for v, t in values.items()
        if not any(v in other.variables and v is not w for w, other in case.choices)
    }


def _calls(term: Term) -> list[Term]:
    return [part for part in subterms(term) if part.op == "call"]


def _telling(patterns: Sequence[Term]) -> list[Term]:
    """The patterns that fix a variable which the larger ones do not. Calls come before inequalities."""
    chosen, fixed = [], set[Term]()
    for pattern in sorted(patterns, key=lambda p: (p.op != "call", -len(p.variables), -p.size)):
        if not pattern.variables <= fixed or (pattern.op == "call" and pattern.variables == fixed):
            chosen.append(pattern)
            fixed |= pattern.variables
    return chosen


def _is_unfolding(instance: Instantiation) -> bool:
    return isinstance(instance.source, Axiom) and instance.source.function.form is Scheme.RECURSIVE


def _axiom_patterns(axiom: Axiom) -> list[Term]:
    call = axiom.function(*axiom.function.parameters)
    if axiom.function.form is Scheme.EVERY and axiom.number == 0:
        (each,) = axiom.function.equations[0].bound
        return [
            call,
            *(t for t in subterms(Simplifier()(axiom.statement)) if t.op == "at" and t.operands[1] is each),
        ]
    return [call]


def _subjects(calls: Sequence[Term]) -> list[Term]:
    """The variables on which calls recurse. The best have many such calls, and are in few other arguments."""
    merits: dict[Term, int] = {}
    for call in calls:
        subject = call.operands[call.value.position]
        for part in form((1, subject))[0] if subject.sort is INT else [subject]:
            if part.op == "var":
                merits[part] = merits.get(part, 0) + 1
    for call in calls:
        for position, operand in enumerate(call.operands):
            for subject in merits.keys() & operand.variables if position != call.value.position else ():
                merits[subject] -= 2
    return sorted(merits, key=lambda subject: -merits[subject])


def _inspected(goal: Term) -> Term | None:
    """A variable whose constructor the goal asks for."""
    for term in subterms(goal):
        if term.op == "call" and library.is_selector(term.value) and term.operands[0].op == "var":
            return term.operands[0]
        if term.op == "=" and {operand.op for operand in term.operands} == {"var", "new"}:
            return next(operand for operand in term.operands if operand.op == "var")
    return None


def _names(statement: Term, lemma: ProvedLemma) -> Binding:
    """From the variables of a statement to those of the lemma that is a renaming of it."""
    return dict(zip(variables(statement), variables(lemma.statement), strict=True))


def _instance(statement: Term, lemma: ProvedLemma, values: Binding) -> Instantiation:
    return Instantiation(
        lemma, tuple((new, values.get(old, old)) for old, new in _names(statement, lemma).items())
    )


def by_fields(statement: Term) -> Binding:
    """Each variable that is a record as its constructor on variables, on which there can be an induction."""
    return {v: unknown(v.value, v.sort) for v in variables(statement) if v.sort.is_record}


def from_fields(statement: Term, lemma: ProvedLemma) -> ProvedLemma:
    """A statement about records, from the lemma that says the same of their fields."""
    if lemma.statement is statement:
        return lemma
    simplified, values = Simplifier(), dict[Term, Term]()
    for whole, parts in by_fields(statement).items():
        match(parts, simplified(whole), values)
    instance = Instantiation(lemma, tuple(values.items()))
    return ProvedLemma(statement, None, (Closed(Case(statement), (instance,)),), lemma.name)
