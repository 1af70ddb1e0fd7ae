"""A rule matters if the list without it gives another label on some input. Pruning drops the others."""

from collections.abc import Iterable

from dlsym.core.deadline import Deadline
from dlsym.core.decision_list import DecisionList
from dlsym.core.errors import Undecided
from dlsym.core.literal import Atom, Relation, Test
from dlsym.kernel.encoding import Encoding
from dlsym.kernel.rows import constrain, explicit
from dlsym.sat import Core, Solver, Unfinished


def prune(decision_list: DecisionList, deadline: Deadline, gaps: Iterable[str] = ()) -> DecisionList:
    """The same function by some of the same rules, each of which matters. The `gaps` may be missing."""
    atoms = {*decision_list.atoms, *(Test(name, Relation.MISSING) for name in gaps)}
    while len(shorter := _pruned_once(decision_list, atoms, deadline)) < len(decision_list):
        decision_list = shorter  # Dropping a rule can leave one that was kept with nothing to do.
    return shorter


def _pruned_once(decision_list: DecisionList, atoms: set[Atom], deadline: Deadline) -> DecisionList:
    """From the last rule to the first, so that each is judged against the rules after it that stay."""
    encoding = Encoding()
    rules = explicit(decision_list, atoms).rules
    terms = [encoding.term(rule.term) for rule in rules]
    constrain(encoding)
    reached = [encoding.constant(1)]
    for term in terms:
        reached.append(encoding.all((reached[-1], -term)))
    numbers = {label: number for number, label in enumerate(dict.fromkeys(decision_list.outputs))}
    places = range((len(numbers) - 1).bit_length())
    bits = {label: [encoding.constant(n >> place & 1) for place in places] for label, n in numbers.items()}
    rest, kept = bits[decision_list.default], []
    with Solver() as solver:
        for rule, term, reach in reversed(list(zip(decision_list.rules, terms, reached, strict=False))):
            pairs = list(zip(bits[rule.label], rest, strict=True))
            differs = encoding.any(map(encoding.parity, pairs))
            solver.add(encoding.clauses)
            encoding.clauses.clear()
            result = solver.solve(deadline, [term, reach, differs])
            if isinstance(result, Unfinished):
                raise Undecided(f"{result.reason} while pruning")
            if not isinstance(result, Core):
                kept.append(rule)
                rest = [encoding.choose(term, own, later) for own, later in pairs]
    return DecisionList(tuple(reversed(kept)), decision_list.default)
