"""Clause sets whose answers are known."""

from itertools import combinations, product

from hypothesis import strategies as st

literals = st.integers(1, 6).flatmap(lambda v: st.sampled_from([v, -v]))
small_formulas = st.lists(st.lists(literals, min_size=1, max_size=3), max_size=40)


def pigeonhole(holes):
    """One pigeon too many: unsatisfiable, and hopeless for a solver from about 13 holes."""
    pigeons = [[p * holes + h + 1 for h in range(holes)] for p in range(holes + 1)]
    return pigeons + [[-p[h], -q[h]] for h in range(holes) for p, q in combinations(pigeons, 2)]


def has_model(clauses):
    points = product([False, True], repeat=7)
    return any(all(any(point[abs(x)] == (x > 0) for x in clause) for clause in clauses) for point in points)
