"""From an inequality to a checked derivation, or to a checked counterexample."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from dlsym import kernel
from dlsym.bounds.lemmas import COUNTING
from dlsym.bounds.proving import examples
from dlsym.bounds.proving.derivation import Derivation
from dlsym.bounds.proving.domain import with_side_conditions
from dlsym.bounds.proving.lemma import Lemma, LemmaInstance
from dlsym.bounds.proving.notation import variable_name
from dlsym.bounds.proving.prover import MAX_EFFORT, NoDerivation, proof
from dlsym.bounds.proving.spelling import applications, is_a, substituted, variables
from dlsym.bounds.proving.stating import Stated, several, stated
from dlsym.core.deadline import Deadline
from dlsym.core.errors import InputError, Undecided
from dlsym.formats.render.mathematics import markdown_text, plain
from dlsym.kernel.arithmetic.functions import Unreadable
from dlsym.kernel.arithmetic.inequality import InequalityFails
from dlsym.result import Result


class Verdict(StrEnum):
    PROVED = "proved"
    REFUTED = "refuted"
    UNKNOWN = "unknown"


@dataclass(frozen=True, eq=False, repr=False)
class Judgement(Result):
    """True in an `if` when proved and false when refuted. `statement` is then the kernel's wording.

    When unknown, `nearest` may hold a step that would suffice, and that held at every point tried.
    """

    verdict: Verdict
    statement: str
    derivation: Derivation | None = None
    counterexample: Mapping[str, Any] | None = None
    nearest: str | None = None

    @property
    def conditional(self) -> bool:
        """It is proved only from named assumptions."""
        return self.derivation is not None and self.derivation.conditional

    def __bool__(self) -> bool:
        if self.verdict is Verdict.UNKNOWN:
            raise Undecided(self.statement)
        return self.verdict is Verdict.PROVED

    def __str__(self) -> str:
        return str(self.derivation or f"{self.verdict}: {self.statement}")

    def _repr_markdown_(self) -> str:
        return self.derivation._repr_markdown_() if self.derivation else markdown_text(str(self))

    def _repr_html_(self) -> None:  # type: ignore[override]
        """A notebook would prefer HTML to the Markdown, in which it sets the formulas."""


def prove(
    claim: Any,
    given: Any = (),
    *,
    reals: str | Iterable[str] = (),
    using: Iterable[Judgement | Derivation | Lemma | LemmaInstance] = (),
    induction: Any = None,
    name: str = "The claim",
    time_limit: float = 10.0,
) -> Judgement:
    """Decide whether the claim holds wherever `given` does.

    A claim or condition is a sympy relation, text, or a list of those. To name the assumptions, let `given`
    map each to its reason. A sympy symbol means what it declares. One that declares nothing, or a name in
    text, is a natural number unless it is among `reals`. `using` adds earlier results to the library of
    lemmas, and `induction` names a variable on which to prove it by induction.

    >>> prove("ln(1 + x) <= x", "x > -1", reals="x").verdict
    <Verdict.PROVED: 'proved'>
    >>> prove("x**2 >= x", "x > 0", reals="x").counterexample
    {'x': Fraction(1, 2)}
    """
    deadline = Deadline(time_limit)
    try:
        asked = stated(claim, given, reals)
        asked.statement.conclusions({})  # Bad text is to be reported now.
        statement, side_conditions = with_side_conditions(asked.statement, deadline)
    except Unreadable as error:
        raise InputError(error.problem) from None
    on = None if induction is None else variable_name(str(induction))
    if on is not None and (on not in statement.variables or on in statement.reals):
        raise InputError(f"the claim has no natural number {on} for the induction")
    helpers, asked = list(map(_as_lemma, several(using))), replace(asked, statement=statement)
    if (refutation := _refutation(asked, side_conditions, deadline, thorough=False)) is not None:
        return refutation
    point = _example(asked, deadline)
    whole = replace(statement, then=tuple(dict.fromkeys((*side_conditions, *statement.then))))
    nearest = None
    for lemma, effort, share in _plans(Lemma(name, whole, helpers, on, assumed=asked.assumed)):
        try:
            proof(lemma, deadline.share(share), effort)
        except NoDerivation as stuck:
            nearest = stuck.nearest
            continue
        found = Derivation(lemma, point)
        return Judgement(Verdict.PROVED, found.claim, found, claim=found.claim, certificate=found.certificate)
    if (
        refutation := _refutation(asked, side_conditions, deadline.at_least(time_limit / 10), thorough=True)
    ) is not None:
        return refutation
    words = f"neither a derivation nor a counterexample was found for: {whole}"
    if nearest is not None:
        nearest = substituted(nearest, {})
        words += f"; the nearest step that could not be proved is {plain(nearest)}"
    return Judgement(Verdict.UNKNOWN, words, nearest=nearest)


def _refutation(
    asked: Stated, side_conditions: tuple[str, ...], deadline: Deadline, thorough: bool
) -> Judgement | None:
    """At a point where every part of the claim is defined."""
    statement = asked.statement
    defined = replace(statement, given=(*statement.given, *side_conditions))
    if (point := examples.counterexample(defined, deadline, asked.admits, thorough)) is None:
        return None
    certificate = InequalityFails(statement).certificate({"at": examples.record(point)})
    words = kernel.check(certificate)
    return Judgement(Verdict.REFUTED, words, counterexample=point, claim=words, certificate=certificate)


def _example(asked: Stated, deadline: Deadline) -> examples.Point:
    """Conditions that nothing meets would make any claim true."""
    statement = asked.statement
    if (point := examples.example(statement, deadline.at_least(5), asked.admits)) is not None:
        return point
    verdict = "no point was found that meets"
    with suppress(NoDerivation):
        proof(Lemma("absurdity", replace(statement, then=("1 <= 0",))), deadline.share(0.3), effort=3)
        verdict = "nothing meets"
    raise InputError(f"{verdict} the conditions {' and '.join(statement.given)}, among {statement.scope()}")


def _as_lemma(known: Judgement | Derivation | Lemma | LemmaInstance) -> Lemma | LemmaInstance:
    if isinstance(known, Judgement):
        if known.derivation is None:
            raise InputError(f"only a proved claim can be used, and this one is {known.verdict}")
        known = known.derivation
    if not isinstance(known, Derivation | Lemma | LemmaInstance):
        raise InputError(f"`using` takes proved claims and lemmas, and not a {type(known).__name__}")
    return known.lemma if isinstance(known, Derivation) else known


def _plans(lemma: Lemma) -> Iterator[tuple[Lemma, int, float]]:
    """Each with its effort and its share of the time. For counting, the library gives shorter proofs."""
    if lemma.using:
        yield lemma, 0, 0.5
    gaps = [fact.gap for fact in (*lemma.statement.conditions({}), *lemma.statement.conclusions({}))]
    counting = all(is_a(a, "**", "C", "factorial", "sum", "log", "ceil log") for a in applications(gaps))
    if counting and not lemma.statement.reals:
        # Whoever asks for an induction wants to see one, rather than a lemma that says the same.
        if lemma.induction is None:
            yield replace(lemma, using=[*lemma.using, *COUNTING]), 0, 0.05
        laws = [*lemma.using, *(known for known in COUNTING if known.citation)]
        counted = variables(
            atom.arguments[-1] for atom in applications(gaps) if not is_a(atom, "log", "ceil log")
        )
        for name in [lemma.induction] if lemma.induction else [variable.name for variable in counted[:2]]:
            yield replace(lemma, using=laws, induction=name), 0, 0.05
    yield lemma, MAX_EFFORT, 0.9
