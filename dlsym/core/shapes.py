"""Recognising a term, a DNF, a CNF or a Zhegalkin polynomial in a circuit, by how it is written."""

from collections.abc import Sequence

from dlsym.core.circuit import Circuit, Connective, Gate
from dlsym.core.literal import Atom, Literal, Term
from dlsym.core.normal_forms import CNF, DNF
from dlsym.core.zhegalkin import Zhegalkin

Nodes = Sequence[Atom | Gate]

_DUAL = {Connective.AND: Connective.OR, Connective.OR: Connective.AND}


def shaped(circuit: Circuit) -> DNF | CNF | Zhegalkin | Circuit:
    """The most specific reading. A lone term or clause counts as a DNF."""
    for reading in (as_dnf, as_cnf, as_zhegalkin):
        if (formula := reading(circuit)) is not None:
            return formula
    return circuit


def as_term(nodes: Nodes, wire: int) -> Term | None:
    return _literals(nodes, wire, Connective.AND)


def as_dnf(circuit: Circuit) -> DNF | None:
    terms = _two_levels(circuit, Connective.OR, Connective.AND)
    return None if terms is None else DNF(terms)


def as_cnf(circuit: Circuit) -> CNF | None:
    clauses = _two_levels(circuit, Connective.AND, Connective.OR)
    return None if clauses is None else CNF(clauses)


def as_zhegalkin(circuit: Circuit) -> Zhegalkin | None:
    terms = _two_levels(circuit, Connective.XOR, Connective.AND)
    if terms is None or not all(literal.positive for term in terms for literal in term):
        return None
    return Zhegalkin.of([literal.atom for literal in term] for term in terms)


def _two_levels(circuit: Circuit, outer: Connective, inner: Connective) -> tuple[Term, ...] | None:
    wires = _operands(circuit.nodes, circuit.output, outer)
    if wires is None:
        return None
    groups = []
    for wire in wires:
        if (group := _literals(circuit.nodes, wire, inner)) is None:
            return None
        groups.append(group)
    return tuple(groups)


def _literals(nodes: Nodes, wire: int, connective: Connective) -> Term | None:
    wires = _operands(nodes, wire, connective)
    if wires is None:
        return None
    literals = []
    for operand in wires:
        if isinstance(node := nodes[abs(operand) - 1], Gate):
            return None
        literals.append(Literal(node, operand > 0))
    return tuple(literals)


def _operands(nodes: Nodes, wire: int, connective: Connective) -> list[int] | None:
    """What a nest of one connective joins, negations pushed inwards. None if sharing makes that too long."""
    found, pending, revisits = [], [wire], 1_000 + len(nodes)
    seen: set[int] = set()
    while pending:
        wire = pending.pop()
        node = nodes[abs(wire) - 1]
        if isinstance(node, Gate) and node.connective is (connective if wire > 0 else _DUAL.get(connective)):
            if wire in seen and (revisits := revisits - len(node.operands)) < 0:
                return None
            seen.add(wire)
            pending += (operand if wire > 0 else -operand for operand in reversed(node.operands))
        else:
            found.append(wire)
    return found
