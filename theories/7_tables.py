"""The paper's tables, and compression.

Each printed cell is compared with its formula in exact arithmetic, by raising both sides to whole powers.
"""

from fractions import Fraction
from itertools import product
from math import ceil

from dlsym.bounds import MPolynomial, Polynomials, lemmas, paper_tables
from dlsym.theory import *

TABLE1, TABLE2, TABLE3 = paper_tables()


def row_of(table, r, k):
    """That each cell in a row of Table 1 or 2 is right, with 133.164 for the misprint."""
    columns = {"a": f"{k} * {r} * log(101)", "b": f"{k} * 100 * log({r} + 1)", "P": f"C(100 + {r}, {r})"}
    least = columns["P" if (r, k) == (1, 16) else "a"]
    for name, formula in {**columns, "min": least}.items():
        yield rounds_to(formula, table.rows[k][name].printed.replace("113.164", "133.164"))
        yield exactly(f"{least} <= {formula}")


@claim("A10.table1")
def table1():
    """Table 1 is right as arithmetic: $kr log 101$, $100k log(r + 1)$, $P$ and their least, at $r = 1$."""
    for k in TABLE1.rows:
        yield from row_of(TABLE1, 1, k)


@claim("E7.printed", k=list(TABLE2.rows), expect="refuted")
def table2_as_printed(k):
    """The first column of Table 2 is $2k log 101$."""
    return rounds_to(f"{k} * 2 * log(101)", TABLE2.rows[k]["a"].printed)


@claim("E7.repaired")
def table2():
    """With 133.164 for both cells 113.164, all of Table 2 is right as arithmetic."""
    for k in TABLE2.rows:
        yield from row_of(TABLE2, 2, k)


@claim("E8.top", expect="refuted")
def first_row_by_top_bit():
    """Row 1 of Table 1 bounds the VC dimension by 6.658, so one linear term shatters no 7 points. Here
    $M = 7$ and the read-out is the top bit."""
    points = [[2**j] + [0] * 99 for j in range(7)]
    members = [MPolynomial([(["x1"], coefficient)], M=7) for coefficient in range(2**7)]
    return ~shatters(Polynomials(100, 1, 1, 7, readout="top"), points, members)


def chains(size):
    """All subsets of so many points, split into symmetric chains."""
    found = [[frozenset()]]
    for point in range(size):
        longer = [[*chain, chain[-1] | {point}] for chain in found]
        found = longer + [[subset | {point} for subset in chain[:-1]] for chain in found if len(chain) > 1]
    return found


@claim("E8.threshold", expect="refuted")
def first_row_by_threshold():
    """At least with the read-out $p ≥ 2^{M−1}$ and $M = 8$, one linear term shatters no 8 points."""
    # A variable for each of the 70 chains counts, at each point, the sets of its chain that hold the point.
    counts = [[sum(point in subset for subset in chain) for chain in chains(8)] for point in range(8)]
    members = [
        MPolynomial([([f"x{j}"], ceil(128 / least))], M=8)
        for j, chain in enumerate(chains(8), 1)
        for least in range(1, len(chain) + 1)
    ]
    return ~shatters(Polynomials(100, 1, 1, 8, readout="thr"), [row + [0] * 30 for row in counts], members)


@claim("E8.repaired", k=(1, 2), M=(1, 2, 3))
def m_is_needed(k, M):
    """The term $kM$ that the tables drop is needed: under the top bit, $k$ linear terms shatter $kM$
    points."""
    points = [[2**j * (i == place) for i in range(k)] for place in range(k) for j in range(M)]
    members = [
        MPolynomial([([x], c) for x, c in zip(variables(k), coefficients, strict=True)], M)
        for coefficients in product(range(2**M), repeat=k)
    ]
    return shatters(Polynomials(k, k, 1, M, readout="top"), points, members)


@claim("A11.theorem3")
def second_column():
    """The second column of Table 3 is Theorem 3's $k(64 + ⌈log 66⌉) = 71k$."""
    for k, row in TABLE3.rows.items():
        yield exactly(f"{k} * (64 + ceil(log(C(12, 2)))) == {row['theorem3'].printed}")


@claim("E9.first-heading", k=list(TABLE3.rows), expect="refuted")
def first_heading(k):
    """The first column of Table 3 follows its heading, $kr(log(n + 1) + M)$."""
    return rounds_to(f"{k} * 2 * (log(11) + 64)", TABLE3.rows[k]["heading1"].printed)


@claim("E9.second-heading", k=list(TABLE3.rows), expect="refuted")
def second_heading(k):
    """The second column follows its heading, $kM⌈log P⌉$."""
    return rounds_to(f"{k} * 64 * ceil(log(66))", TABLE3.rows[k]["theorem3"].printed)


@claim("E9.gain", expect="refuted")
def gain():
    """In the table's setting, Theorem 3 improves on Theorem 1."""
    return inequality("k * (64 + ceil(log(66))) <= k * (2 * log(11) + 64)")


@claim("E9.repaired")
def no_gain():
    """Theorem 1 is the better one there, at $70.92k$ against $71k$. Only in whole bits does it lose, at
    $72k$."""
    yield inequality(
        "k * (2 * log(11) + 64) <= 71 * k",
        using=[lemmas.log_grows.at(a=121, b=128), lemmas.log_of_product.at(a=11, b=11)],
    )
    yield inequality("k * (2 * ceil(log(11)) + 64) == 72 * k")


@claim("E9.decimal-comma")
def decimal_comma():
    """All ten numbers of the first column are $2k(log_10 11.2 + 64)$, as if LOG(11,2) had been misread."""
    for k, row in TABLE3.rows.items():
        printed = Fraction(row["heading1"].printed)
        for sign, edge in (("<=", printed - Fraction(1, 200)), (">=", printed + Fraction(1, 200))):
            x = edge / (2 * k) - 64
            yield exactly(f"{x.numerator} * log(10) {sign} {x.denominator} * (log(112) - log(10))")


@claim("A12.nine-terms")
def nine_terms():
    """For $ℓ = n = 10$, $r = 2$ and $M = 64$, Theorem 3's code is shorter than the labels just for
    $k ≤ 9$."""
    yield inequality("k * (64 + ceil(log(66))) < 10 * 64", "k <= 9")
    yield inequality("k * (64 + ceil(log(66))) >= 10 * 64", "k >= 10")


@claim("E14.sizes")
def what_is_counted():
    """The 640 bits are the labels alone, of a sample of 7040. In whole bits p1 allows only 8 terms."""
    yield exactly("10 * (10 + 1) * 64 == 7040")
    yield exactly("8 * (2 * ceil(log(11)) + 64) < 640 <= 9 * (2 * ceil(log(11)) + 64)")


@claim("A13.complexity")
def complexity():
    """The labels $3ab + c^2 + 7$ on a grid of 48 points need three terms, whose 36 bits in p4 save 348 of
    384."""
    points = list(product(range(4), range(4), range(3)))
    yield fewest_terms(points, [3 * a * b + c * c + 7 for a, b, c in points], r=2, M=8) == 3
    yield exactly("48 * 8 - 3 * (8 + ceil(log(C(3 + 2, 2)))) == 348")


@claim("E15.never")
def nothing_compresses():
    """As defined, nothing compresses: a coded sample holds its objects, and $φ + kM + ℓnM ≥ ℓM$."""
    return inequality("phi + k * M + ell * n * M >= ell * M", "n >= 1")
