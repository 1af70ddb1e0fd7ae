"""A context is what may be supposed at one place of a proof, and what has been derived from that so far.

`show` works backwards. It brings a goal to its normal form, tries a linear program, and then tries the
moves that reduce it to other goals. Each move takes some of the effort allowed, and a goal that fails at
a sample point is dropped at once.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from dlsym.bounds.proving.argument import Argument, Combination, Reason, Use
from dlsym.bounds.proving.lemma import Lemma
from dlsym.bounds.proving.sampling import Points, Sampler
from dlsym.bounds.proving.search import moves
from dlsym.bounds.proving.search.algebra import coefficients, number, primitive
from dlsym.bounds.proving.search.cases import Move, necessary_cases
from dlsym.bounds.proving.search.combination import LinearProgram, Signs
from dlsym.bounds.proving.search.estimates import Estimates, bounds_of_constants, weight
from dlsym.bounds.proving.search.induction import InductionGoal
from dlsym.bounds.proving.search.normal_form import Normaliser
from dlsym.bounds.proving.spelling import atoms, is_a, outer_atoms
from dlsym.core.deadline import Deadline
from dlsym.core.errors import LimitError
from dlsym.kernel.arithmetic.functions import reciprocal
from dlsym.kernel.arithmetic.inequality import Branch
from dlsym.kernel.arithmetic.intervals import content
from dlsym.kernel.arithmetic.language import Fact, evident, truth
from dlsym.kernel.arithmetic.polynomials import ONE, UNIT, Atom, Polynomial, Variable, is_nonnegative

SIDE_EFFORT = 2
"""For side conditions, such as that a denominator is positive."""

MAX_COLUMNS = 150
CHAINED = 3

FALSE = Fact(-ONE)


@dataclass
class _Sides:
    """The effort for side conditions. It falls within the search for one, or they would nest for ever."""

    effort: int = SIDE_EFFORT
    inside: bool = False


@dataclass(frozen=True)
class Setting:
    """What the contexts of one branch share. `lemma` is the one being proved."""

    lemma: Lemma
    deadline: Deadline
    reals: frozenset[str]
    hypothesis: Lemma | None = None
    inductions: int = 0
    """How many inductions enclose this place."""
    sides: _Sides = field(default_factory=_Sides)


@dataclass(eq=False)
class Context:
    """`suppositions` are all that hold here, and `conditions` those that are new.

    `hints` are instances of lemmas, which count as soon as their needs are shown.
    """

    setting: Setting
    conditions: Sequence[Fact]
    suppositions: Sequence[Fact]
    variables: Sequence[Variable]
    hints: list[Use] = field(default_factory=list)
    parent: "Context | None" = None
    seeds: Points | None = None
    reasons: dict[Fact, Reason | None] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.reasons.update(dict.fromkeys(fact.rounded for fact in self.conditions))
        self.premises: list[Fact] = []
        self.solved: dict[Atom, Polynomial] = {}
        self.signs: dict[Atom, Fact] = {}
        self.falsehood = next((fact.rounded for fact in self.suppositions if truth(fact) is False), None)
        self.nearest: Fact | None = None
        self.inner: dict[object, Context] = {}
        self.inductions: dict[tuple[Fact, Variable], InductionGoal] = {}
        self._open: set[Fact] = set()
        self._aimed: set[Fact] = set()
        self._learned = False
        self._forget()

    @classmethod
    def of(cls, lemma: Lemma, branch: Branch, deadline: Deadline, inductions: int = 0) -> "Context":
        statement, hypothesis, hints = lemma.statement, None, []
        if branch.inductive is not None:
            hypothesis = Lemma("the induction hypothesis", statement, citation={"use": "hypothesis"})
            hints.append(Use.of(hypothesis, {}, statement.reals))
        hints += [Use.read(hint, statement.reals) for hint in lemma.using if not isinstance(hint, Lemma)]
        setting = Setting(
            lemma, deadline, frozenset(statement.reals), hypothesis, inductions + bool(lemma.induction)
        )
        variables = [Variable(name, name in statement.reals) for name in statement.variables]
        return cls(setting, branch.conditions, branch.conditions, variables, hints)

    def supposing(self, conditions: Sequence[Fact], seeds: Points | None = None) -> "Context":
        """The context inside this one where more conditions hold. `seeds` may bring a new variable."""
        if (key := tuple(conditions)) not in self.inner:
            variables = list(seeds.columns if seeds else self.variables)
            setting = replace(self.setting, reals=self.setting.reals | {v.name for v in variables if v.real})
            suppositions = [*self.suppositions, *conditions]
            self.inner[key] = Context(
                setting, conditions, suppositions, variables, self.hints, self, seeds or self.points
            )
        return self.inner[key]

    def argument(self, goals: Sequence[Fact]) -> Argument:
        return Argument.of([fact.rounded for fact in self.conditions], goals, self.reasons)

    # Facts

    def has(self, fact: Fact) -> bool:
        return fact in self.reasons or (self.parent is not None and self.parent.has(fact))

    def record(self, fact: Fact, reason: Reason) -> bool:
        if not self.has(fact):
            self.reasons[fact] = reason
        return True

    def known(self, fact: Fact) -> bool:
        """It needs no search. If so, it is recorded."""
        if self.has(fact):
            return True
        if evident(fact):
            return self.record(fact, Combination())
        same = [fact.rounded, Fact(fact.gap, strict=True), self.falsehood]
        if fact.gap.whole and not fact.strict:
            same.append(Fact(fact.gap + ONE, strict=True))
        other = next((other for other in same if other is not None and self.has(other)), None)
        return other is not None and self.record(fact, Combination(besides=[other]))

    def product(self, facts: Sequence[Fact]) -> Fact:
        """Of facts that are known."""
        gap = ONE
        for fact in facts:
            self.known(fact)
            gap *= fact.gap
        found = Fact(gap, all(fact.strict for fact in facts))
        if not self.known(found):
            self.record(found, Combination([(ONE, tuple(facts))]))
        return found

    def allows(self, lemma: Lemma) -> bool:
        return (
            lemma.citation is not None
            or lemma.inline
            or lemma.rank < self.setting.lemma.rank
            or lemma.rank == math.inf
        )

    def apply(self, use: Use, effort: int | None = None) -> bool:
        """Record what the instance gives, if what it needs can be shown."""
        if not self.allows(use.lemma) or not all(map(self.plausible, use.premises)):
            return False
        shown = all(self.side(need) if effort is None else self.show(need, effort) for need in use.premises)
        return shown and all(self.record(fact, use) for fact in use.gives)

    def use(self, lemma: Lemma, **values: Polynomial) -> Use | None:
        found = Use.of(lemma, values)
        return found if self.apply(found) else None

    def signed(self, value: Polynomial, strict: bool = True, effort: int = SIDE_EFFORT) -> Fact | None:
        """The fact that the value or its negative is positive, or else at least 0 unless `strict`."""
        kinds = (True,) if strict else (True, False)
        candidates = (Fact(gap, kind) for kind in kinds for gap in (value, -value))
        return next((fact for fact in candidates if self.side(fact, effort)), None)

    # Points

    @cached_property
    def sampler(self) -> Sampler:
        return Sampler(self.suppositions, self.variables)

    @cached_property
    def points(self) -> Points:
        return self.sampler.sample(self.seeds)

    def plausible(self, fact: Fact) -> bool:
        return self.has(fact) or self.points.plausible(fact)

    # The search

    def establish(self, goal: Fact, effort: int) -> bool:
        """Show a goal of the context as a whole, for which more moves are worth trying."""
        if self.known(goal):
            return True
        if self.points.size and goal not in self._aimed:
            self._aimed.add(goal)
            self.points = self.points + self.sampler.tightest(
                self.points, goal, rounds=3 if self.parent else 10
            )
        if not self.plausible(goal):
            return False
        if not self.points.size:
            return self._refuted(goal, effort) and self.known(goal)
        self._learn()
        if (split := necessary_cases(self, goal)) is not None:
            return self.show(goal, min(effort, 1), main=True) or split.make(effort, False)
        return self.show(goal, effort, main=True) or self._tried(
            goal, moves.large(self, goal), effort, main=False
        )

    def show(self, goal: Fact, effort: int, main: bool = False) -> bool:
        """A `main` goal is one that would complete the proof."""
        if self.known(goal):
            return True
        self.setting.deadline.poll()
        if self._failed.get(goal, -1) >= effort or goal in self._open or not self.points.plausible(goal):
            return False
        self._open.add(goal)
        try:
            found = self._searched(goal, effort, main)
        except LimitError:
            found = False
        finally:
            self._open.discard(goal)
        if not found:
            self._failed[goal] = effort
        return found

    def side(self, condition: Fact, effort: int = SIDE_EFFORT) -> bool:
        sides = self.setting.sides
        inside, sides.inside = sides.inside, True
        try:
            return self.show(condition, min(effort, sides.effort))
        finally:
            sides.inside = inside

    def _searched(self, goal: Fact, effort: int, main: bool) -> bool:
        if stages := self.normaliser.stages(goal):
            if self.show(stages[-1].after, effort, main):
                return all(stage.backward(self) for stage in reversed(stages))
            return False
        if goal not in self._failed and self._combined(goal):
            return True
        if main and (self.nearest is None or weight(goal.gap) < weight(self.nearest.gap)):
            self.nearest = goal
        if not self.points.size:
            return False
        if self._tried(goal, moves.free(self, goal), effort, main):
            return True
        sides = self.setting.sides
        allowed = sides.effort
        try:
            sides.effort = min(allowed, effort - 1) if sides.inside else allowed
            return effort > 0 and self._tried(goal, self._moves(goal), effort, main)
        finally:
            sides.effort = allowed

    def _moves(self, goal: Fact) -> list[Move]:
        if goal not in self._options:
            self._options[goal] = sorted(moves.small(self, goal), key=lambda move: move.cost)
        return self._options[goal]

    def _tried(self, goal: Fact, options: Iterable[Move], effort: int, main: bool) -> bool:
        return any(
            move.cost <= effort and move.make(effort - move.cost, main) and self.known(goal)
            for move in options
        )

    def _combined(self, goal: Fact) -> bool:
        self.find_signs([goal])
        forms = dict.fromkeys([goal, goal.rounded])
        constants = [atom for fact in (goal, *self.premises) for atom in outer_atoms(fact.gap)]
        for bounds in bounds_of_constants(constants):
            facts = [*self.premises, *filter(self.known, bounds)]
            if any(self.combine(form, facts, CHAINED, MAX_COLUMNS) for form in forms):
                return self.known(goal)
        return False

    def combine(
        self, goal: Fact, facts: Sequence[Fact], rounds: int, columns: int, scaled: bool = False
    ) -> bool:
        found = LinearProgram(goal, facts, Signs(self.signs), columns).solved(rounds, scaled)
        return found is not None and self.record(goal, found)

    def find_signs(self, facts: Iterable[Fact]) -> None:
        for fact in facts:
            for atom in outer_atoms(fact.gap):
                if (
                    atom not in self.signs
                    and (fact.strict or not is_nonnegative(atom))
                    and fact.gap.atom != atom
                ) and (sign := self.signed(Polynomial.of(atom), strict=False, effort=1)) is not None:
                    self.signs[atom] = sign

    # Premises

    def _forget(self) -> None:
        """What was worked out with fewer premises may now go further."""
        self._failed: dict[Fact, int] = {}
        self._options: dict[Fact, list[Move]] = {}
        self.normaliser, self.estimates = Normaliser(self), Estimates(self)

    def _learn(self) -> None:
        """Bring the suppositions and the hints to their normal forms, simplest first, and solve equations."""
        if self._learned:
            return
        self._learned = True
        facts = sorted(self.suppositions, key=lambda fact: weight(fact.gap))
        self.premises = [fact.rounded for fact in facts if weight(fact.gap)[0] == 0 and not evident(fact)]
        for _ in range(len(facts) + len(self.hints) + 1):
            self.signs.clear()
            for fact in facts:
                self._adopt(fact)
            for hint in self.hints:
                if self.apply(hint):
                    for fact in hint.gives:
                        self._adopt(fact)
            self._forget()
            if (remembered := self._solve_equation()) is None:
                break
            self._forget()
            earlier, self.premises = [*self.premises, remembered], []
            self.premises = [self.forward(known) for known in earlier if weight(known.gap)[0] == 0]
            self.premises = [known for known in dict.fromkeys(self.premises) if not evident(known)]
            facts = [*facts, remembered]
        for premise in list(self.premises):
            for use in moves.consequences(self, premise):
                if self.apply(use):
                    self._adopt(use.gives[0])
        self.find_signs(self.premises)
        self._forget()

    def forward(self, fact: Fact) -> Fact:
        """The normal form of a fact that is known."""
        self.known(fact)
        for stage in self.normaliser.stages(fact, thorough=True):
            stage.forward(self)
            fact = stage.after
        return fact

    def _adopt(self, fact: Fact) -> None:
        fact = self._tightened(self.forward(fact))
        if truth(fact) is False:
            self.falsehood = fact
        if fact not in self.premises and not evident(fact):
            self.premises.append(fact)
            self._failed.clear()

    def _tightened(self, fact: Fact) -> Fact:
        """A whole number that is at least a fraction is at least the next whole number."""
        constant = fact.gap.terms.get(UNIT, 0)
        if not (part := fact.gap - number(constant)).terms or not primitive(part).whole:
            return fact
        least = -constant / content(part)
        below = least // 1 if fact.strict else -(-least // 1) - 1
        above = Fact(primitive(part) - number(below), strict=True)
        self.record(above, Combination([(number(1 / content(part)), (fact,))]))
        return above.rounded if self.known(above.rounded) else fact

    def _solve_equation(self) -> Fact | None:
        """Solve one equation for an atom. Return what must be remembered of that atom, if one is found."""
        for gap in self._vanishing():
            for atom in sorted(
                outer_atoms(gap), key=lambda a: (not isinstance(a, Variable), Polynomial.of(a).whole)
            ):
                rest, slope, *higher = coefficients(gap, atom)
                if (
                    higher
                    or atom in (*atoms(rest), *atoms(slope), *rest.variables, *slope.variables, *self.solved)
                    or is_a(atom, "exp")
                ):
                    continue
                itself, value = Polynomial.of(atom), -rest * reciprocal(slope)
                if not itself.variables or (slope.constant is None and itself.whole):
                    continue
                if self.side(Fact(itself - value), 0) and self.side(Fact(value - itself), 0):
                    self.solved[atom] = value
                    return Fact(itself if is_nonnegative(atom) else ONE)
        return None

    def _vanishing(self) -> Iterator[Polynomial]:
        for fact in self.premises:
            if not fact.strict and self.points.plausible(Fact(-fact.gap)):
                yield fact.gap
        for variable, column in self.points.columns.items():
            if variable not in self.solved and column.min() == column.max() == int(column[0]):
                yield Polynomial.of(variable) - number(int(column[0]))

    def _refuted(self, goal: Fact, effort: int) -> bool:
        """No point meets the suppositions, so try to derive the opposite of one from the others."""
        facts = [fact.rounded for fact in self.suppositions]
        if self.combine(FALSE, facts, CHAINED, MAX_COLUMNS):
            self.falsehood = FALSE
            return True
        for denied in sorted(self.suppositions, key=lambda fact: weight(fact.gap), reverse=True):
            if denied == goal.negation:
                continue
            if denied not in self.inner:
                others = [fact for fact in self.suppositions if fact != denied]
                self.inner[denied] = Context(
                    self.setting, [], others, self.variables, self.hints, self.parent, None, self.reasons
                )
            others_hold = self.inner[denied]
            if (
                others_hold.points.size
                and others_hold.establish(denied.negation, effort)
                and self.known(denied)
            ):
                self.falsehood = Fact(Polynomial(), strict=True)
                return self.record(self.falsehood, Combination([(ONE, (denied,)), (ONE, (denied.negation,))]))
        return False
