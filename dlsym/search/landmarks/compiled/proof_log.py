"""The log of a piece of proof, step by step as `kernel.lists.landmarks` will replay it."""

from typing import NamedTuple

from dlsym.search.landmarks.compiled.relaxation import integral
from dlsym.search.runtime.jit import in_place
from dlsym.search.simd.sets import Array

STEPS, TERMS, NODES, WORK = range(4)


class ProofLog(NamedTuple):
    """A step is (node, rule or -1, price, end of its terms), and a term is (a landmark's name, its weight).

    `counts` says how many of each there are, how many nodes were spawned, and how much work was done.
    """

    steps: Array
    terms: Array
    counts: Array


@in_place
def has_room(log: ProofLog, terms: int) -> bool:
    """For two more steps, with that many terms."""
    return bool(log.counts[STEPS] + 2 <= len(log.steps) and log.counts[TERMS] + terms <= len(log.terms))


@in_place
def note_bound(log: ProofLog, node: int, names: Array, weight: Array, size: int, price: int) -> None:
    terms = log.counts[TERMS]
    for i in range(size):
        log.terms[terms, 0], log.terms[terms, 1] = names[i], integral(weight[i])
        terms += log.terms[terms, 1] > 0
    log.counts[TERMS] = terms
    _note(log, node, -1, price)


@in_place
def note_branch(log: ProofLog, node: int, rule: int) -> int:
    """Return the number of the node that takes the rule."""
    _note(log, node, rule, 0)
    log.counts[NODES] += 1
    return int(log.counts[NODES])


@in_place
def _note(log: ProofLog, node: int, rule: int, price: int) -> None:
    step = log.steps[log.counts[STEPS]]
    step[0], step[1], step[2], step[3] = node, rule, price, log.counts[TERMS]
    log.counts[STEPS] += 1
