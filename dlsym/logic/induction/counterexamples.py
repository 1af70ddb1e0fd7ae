"""Values at which a statement is false: by one SAT query for all values up to a size, or by random tests."""

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import Any, NamedTuple

from dlsym.core.deadline import Deadline
from dlsym.core.documents.certificate import Certificate
from dlsym.core.errors import Undecided
from dlsym.core.formulas.threshold import positive
from dlsym.kernel.induction.finite import Bounded, Counterexample, Denial
from dlsym.kernel.induction.functions import Equation, Function, Scheme
from dlsym.kernel.induction.simplifier import MAX_STEPS
from dlsym.kernel.induction.sorts import ATOM, BOOL, INPUT, INT, Sort
from dlsym.kernel.induction.statement import UniversalFormula
from dlsym.kernel.induction.tables import Tables
from dlsym.kernel.induction.terms import FALSE, Term, atom, either, equal, make, new, number, truth, variable
from dlsym.logic.induction.library import listed, nil
from dlsym.logic.induction.testing import Interpreter, Magnitude
from dlsym.sat import Core, Refutation, SatModel, Solver, Unfinished, solve

SCALES = (
    *(
        Magnitude(size, inner, 3, bias)
        for size in (1, 2, 3, 5)
        for inner in (1, 2, 4)
        for bias in (0.5, 0.85)
    ),
    *(
        Magnitude(*sizes, 8, bias)
        for sizes in ((8, 3), (3, 8), (25, 2), (2, 25), (120, 1), (1, 120))
        for bias in (0.5, 0.97)
    ),
)
TRIALS = 60
"""At each scale."""
MAX_SHRINKS = 5_000


class Valuation(NamedTuple):
    """Values as `testing` holds them. `least` is the solver's word that none of its size is smaller."""

    values: tuple[Any, ...]
    atoms: int
    least: bool = False

    def certificate(self, statement: UniversalFormula) -> Certificate:
        inputs: dict[tuple[bool, ...], Term] = {}
        terms = [
            as_term(value, v.sort, inputs) for v, value in zip(statement.variables, self.values, strict=True)
        ]
        statement.record(tables := Tables())
        rows = tables.write(terms)
        return Counterexample(statement).certificate(
            {**rows, "atoms": self.atoms, "values": tables.numbers(terms)}
        )


def as_term(value: Any, sort: Sort, inputs: dict[tuple[bool, ...], Term]) -> Term:
    """`inputs` gathers the definitions of the inputs."""
    if sort in (BOOL, INT, ATOM):
        return truth(value) if sort is BOOL else number(value) if sort is INT else atom(value + 1)
    if sort is INPUT:
        if value not in inputs:
            each, body = variable("v", ATOM), FALSE
            for index in (index for index, bit in enumerate(value, 1) if bit):
                body = either(body, equal(each, atom(index)))
            function = Function(f"Input.point{len(inputs)}", [], INPUT)
            inputs[value] = function.define(Scheme.INPUT, [Equation((each,), body)])()
        return inputs[value]
    if sort.item:
        return listed([as_term(item, sort.item, inputs) for item in value], nil(sort))
    made, fields = (
        (sort.constructors[0], value) if sort.is_record else (sort.constructors[value[0]], value[1:])
    )
    return new(made, *[as_term(part, s, inputs) for part, s in zip(fields, made.sorts, strict=True)])


def decided(
    claim: Bounded,
    deadline: Deadline,
    steps: int = MAX_STEPS,
    conflicts: int | None = None,
    smallest: bool = True,
) -> Certificate | Valuation:
    """The claim's certificate, or else a counterexample with the fewest items, and then the least numbers."""
    denial = Denial(claim, deadline, steps)
    encoding, literal = denial.clauses.encoding, denial.clauses.literal
    result = solve(encoding.clauses, deadline, conflicts)
    if isinstance(result, Unfinished):
        raise Undecided(result.reason)
    if isinstance(result, Refutation):
        return claim.certificate({"refutation": result.proof})
    bits = {bit: sort for bit, sort in denial.choices.items() if bit.sort is BOOL}
    places = [
        make("at", None, (x, atom(i + 1)), BOOL)
        for x in denial.choices
        if x.sort is INPUT
        for i in range(claim.atoms)
    ]
    groups = (
        [bit for bit, sort in bits.items() if sort.constructors],
        [bit for bit, sort in bits.items() if sort in (INT, ATOM)],
        [*(bit for bit, sort in bits.items() if sort is BOOL), *places],
    )
    model, least = result, smallest
    with Solver() as solver:
        sent = 0
        for group in groups if smallest else ():
            flags = [literal(bit) for bit in group if bit in denial.clauses.literals]
            # Small counterexamples are the rule, and a tight bound is the easier query.
            for most in range(len(flags) + 1):
                within = -positive(encoding, [*((1, flag) for flag in flags), (-most, encoding.constant(1))])
                solver.add(encoding.clauses[sent:])
                sent = len(encoding.clauses)
                answer = (
                    model
                    if sum(model[flag] for flag in flags) <= most
                    else solver.solve(deadline, [within], conflicts)
                )
                if not isinstance(answer, Core):
                    break
            if not isinstance(answer, SatModel):
                least = group is not groups[0]
                break
            model = answer
            encoding.add(within)

    def is_true(bit: Term) -> bool:
        return bit in denial.clauses.literals and model[literal(bit)]

    return Valuation(
        tuple(_value(term, is_true, claim.atoms) for term in denial.values.values()), claim.atoms, least
    )


def _value(term: Term, is_true: Callable[[Term], bool], atoms: int) -> Any:
    while term.op == "if":
        term = term.operands[1 if is_true(term.operands[0]) else 2]
    if term.sort is INPUT:
        return tuple(is_true(make("at", None, (term, atom(i + 1)), BOOL)) for i in range(atoms))
    if term.op != "new":
        return is_true(term) if term.sort is BOOL else term.value - (term.sort is ATOM)
    fields = [_value(operand, is_true, atoms) for operand in term.operands]
    if term.sort.item:
        return (fields[0], *fields[1]) if fields else ()
    return tuple(fields) if term.sort.is_record else (term.sort.constructors.index(term.value), *fields)


def samples(statement: UniversalFormula, scales: Sequence[Magnitude], trials: int) -> Iterator[Valuation]:
    chance, least = Random(0).random, statement.least_atoms()
    for scale in scales:
        interpreter = Interpreter(max(scale.atoms, least))
        for _ in range(trials):
            yield Valuation(
                tuple(interpreter.draw(v.sort, scale, chance) for v in statement.variables), interpreter.atoms
            )


class Falsifier:
    """Runs a statement on values, to find and to shrink counterexamples. Each is first made `admissible`."""

    def __init__(
        self,
        statement: UniversalFormula,
        deadline: Deadline,
        admissible: Callable[[Valuation], Valuation] = lambda point: point,
    ) -> None:
        self._statement, self._deadline, self._admissible = statement, deadline, admissible
        self._runs: dict[int, Callable[..., Any]] = {}

    def value(self, point: Valuation) -> Any:
        """None if the point is too large to run."""
        self._deadline.poll()
        try:
            if point.atoms not in self._runs:
                interpreter = Interpreter(point.atoms)
                self._runs[point.atoms] = interpreter.function(
                    self._statement.variables, self._statement.term
                )
            return self._runs[point.atoms](*self._admissible(point).values)
        except (OverflowError, RecursionError):
            return None

    def failure(self, scales: Sequence[Magnitude] = SCALES) -> Valuation | None:
        return next((p for p in samples(self._statement, scales, TRIALS) if self.value(p) is False), None)

    def shrunk(self, point: Valuation) -> Valuation:
        sorts, left = [v.sort for v in self._statement.variables], MAX_SHRINKS
        while left > 0:
            for values in _one_smaller(point.values, sorts):
                left -= 1
                if self.value(Valuation(values, point.atoms)) is False:
                    point = Valuation(values, point.atoms)
                    break
            else:
                break
        return point


def _one_smaller(values: tuple[Any, ...], sorts: Sequence[Sort]) -> Iterator[tuple[Any, ...]]:
    for index, (value, sort) in enumerate(zip(values, sorts, strict=True)):
        for smaller in _smaller(value, sort):
            yield (*values[:index], smaller, *values[index + 1 :])


def _smaller(value: Any, sort: Sort) -> Iterator[Any]:
    if sort in (BOOL, INT, ATOM):
        yield from (type(value)(n) for n in dict.fromkeys((0, value // 2, value - 1)) if 0 <= n < value)
    elif sort is INPUT or sort.item:
        span = len(value) if sort.item else 0
        while span:
            yield from (value[:start] + value[start + span :] for start in range(0, len(value), span))
            span //= 2
        yield from _one_smaller(value, [sort.item or BOOL] * len(value))
    elif sort.is_record:
        yield from _one_smaller(value, sort.constructors[0].sorts)
    else:
        sorts = sort.constructors[value[0]].sorts
        yield from (part for part, s in zip(value[1:], sorts, strict=True) if s is sort)
        yield from ((value[0], *fields) for fields in _one_smaller(value[1:], sorts))
