"""Distribution.

Pick one literal from each term of a DNF, in every way, and the picks are the clauses of an equal CNF. The
proof follows the code outwards: one pick, one term, all picks, all terms.
"""

from functools import reduce

from dlsym.logic.transforms import distribute, distribution_step, embed, pick_step
from dlsym.theory import *


def extended(picked, group, others):
    return (*(pick_step(picked, literal) for literal in group), *others)


@lemma()
def one_pick(picked: Clause, literal: Literal, x: Input):
    return clause_value(pick_step(picked, literal), x) == (clause_value(picked, x) or holds(literal, x))


@lemma(one_pick, induction="term")
def one_clause(picked: Clause, term: Term, others: Groups, x: Input):
    either = clause_value(picked, x) or term_value(term, x)
    return CNF(extended(picked, term, others)).value(x) == (either and CNF(others).value(x))


@lemma(one_clause, induction="picks")
def one_term(picks: Groups, term: Term, x: Input):
    return CNF(distribution_step(picks, term)).value(x) == (CNF(picks).value(x) or term_value(term, x))


@lemma(one_term)
def all_terms(terms: Groups, picks: Groups, x: Input):
    return CNF(reduce(distribution_step, terms, picks)).value(x) == (
        CNF(picks).value(x) or DNF(terms).value(x)
    )


@for_all("N5.distribute", using=[all_terms])
def dnf_as_cnf(f: DNF, x: Input):
    """A DNF equals the CNF with a clause for each way to pick a literal from every term."""
    return distribute(f).value(x) == f.value(x)


@lemma()
def one_dual_pick(picked: Term, literal: Literal, x: Input):
    return term_value(pick_step(picked, literal), x) == (term_value(picked, x) and holds(literal, x))


@lemma(one_dual_pick, induction="clause")
def one_dual_term(picked: Term, clause: Clause, others: Groups, x: Input):
    both = term_value(picked, x) and clause_value(clause, x)
    return DNF(extended(picked, clause, others)).value(x) == (both or DNF(others).value(x))


@lemma(one_dual_term, induction="picks")
def one_dual_clause(picks: Groups, clause: Clause, x: Input):
    return DNF(distribution_step(picks, clause)).value(x) == (DNF(picks).value(x) and clause_value(clause, x))


@lemma(one_dual_clause)
def all_clauses(clauses: Groups, picks: Groups, x: Input):
    both = DNF(picks).value(x) and CNF(clauses).value(x)
    return DNF(reduce(distribution_step, clauses, picks)).value(x) == both


@for_all("N5.dual", using=[all_clauses])
def cnf_as_dnf(f: CNF, x: Input):
    """A CNF equals the DNF with a term for each way to pick a literal from every clause."""
    return distribute(f).value(x) == f.value(x)


def room(picks, more, k):
    """Each pick can take so many more literals, and have at most k."""
    return all(more + len(picked) <= k for picked in picks)


@lemma()
def one_longer(picked: Term, literal: Literal, k: int):
    return (len(pick_step(picked, literal)) <= k) == (len(picked) < k)


@lemma(one_longer, induction="more")
def one_less_room(more: int, picked: Term, literal: Literal, k: int):
    return (more + len(pick_step(picked, literal)) <= k) == (more + len(picked) < k)


@lemma(one_less_room, induction="group")
def room_for_one(picked: Term, group: Term, others: Groups, more: int, k: int):
    return implies(
        more + len(picked) < k and room(others, more, k), room(extended(picked, group, others), more, k)
    )


@lemma(room_for_one, induction="picks")
def room_for_a_step(picks: Groups, group: Term, more: int, k: int):
    return implies(room(picks, more + 1, k), room(distribution_step(picks, group), more, k))


@lemma(room_for_a_step)
def room_for_all(groups: Groups, picks: Groups, k: int):
    return implies(room(picks, len(groups), k), room(reduce(distribution_step, groups, picks), 0, k))


@lemma()
def plus_nothing(a: int, k: int):
    return (a + len(()) <= k) == (a <= k)


@for_all("N5.width", using=[room_for_all, plus_nothing])
def width_is_length(f: DNF, g: CNF, k: int):
    """A $k$-term DNF becomes a $k-CNF$, and a $k$-clause CNF a $k-DNF$."""
    return implies(len(f) <= k, room(distribute(f).clauses, 0, k)) and implies(
        len(g) <= k, room(distribute(g).terms, 0, k)
    )


@for_all("N5.by-sat", up_to=Size(variables=20, length=3, width=6))
def by_sat(f: DNF, x: Input):
    """Without induction: all 3-term DNFs of width 6 on 20 variables equal the 3-list made through their
    CNF."""
    return embed(distribute(f)).value(x) == f.value(x)


@claim("N5.example")
def example():
    """$x_1 x_2 ∨ x_3 ¬x_4 ∨ ¬x_5$ distributes into the note's four clauses."""
    clauses = "(x1 | x3 | ~x5) & (x1 | ~x4 | ~x5) & (x2 | x3 | ~x5) & (x2 | ~x4 | ~x5)"
    return equivalent(distribute(DNF.parse("x1 & x2 | x3 & ~x4 | ~x5")), clauses)


@claim("E2.strict", n=range(1, 5), k=range(9))
def strictness(n, k):
    """The $k$-term DNFs are a strict subset of $k-CNF$ just when $k = 0$ or $2 ≤ k < 2^{n−1}$."""
    yield dnfs(n, length=k) <= cnfs(n, k)
    yield (dnfs(n, length=k) < cnfs(n, k)).iff(k == 0 or 2 <= k < 2 ** (n - 1))
