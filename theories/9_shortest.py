"""Shortest lists.

We found no published value for the size of $2-DL(4)$, the distributions of lengths, or the shortest lists of
parity and majority.
"""

from itertools import accumulate, combinations

from dlsym.theory import *


def parity(n):
    return " ^ ".join(variables(n))


def majority(n):
    return " | ".join(map(" & ".join, combinations(variables(n), n // 2 + 1)))


@claim("T10.count")
def two_lists():
    """$|2-DL(4)| = 54622$, and $|2-DL(3)| = 254$."""
    yield size(lists(4, 2)) == 54622
    yield size(lists(3, 2)) == 254


LENGTHS = {
    1: (2, 8, 48, 256, 736),
    2: (2, 56, 652, 4544, 13848, 16160, 12832, 4544, 1984),
    3: (2, 120, 2412, 15920, 26328, 14640, 4416, 1232, 368, 64, 32),
    4: (2, 152, 3260, 20992, 30504, 9232, 1296, 96, 2),
}


@claim("T10.lengths", k=range(1, 5))
def distribution(k):
    """On four variables, the longest shortest list has 4, 8, 10 and 8 rules at the widths 1 to 4. The number
    of functions of each length is as the source lists it."""
    for length, count in enumerate(accumulate(LENGTHS[k])):
        yield size(lists(4, k, length)) == count
    yield lists(4, k, len(LENGTHS[k]) - 1) == lists(4, k)


def paired(f, g):
    """A rule for each two of theirs, defaults included, in lexicographic order. The last is idle."""
    ours, theirs = (*f.rules, Rule((), f.default)), (*g.rules, Rule((), g.default))
    return DecisionList(
        tuple(Rule((*s, *t), a ^ b) for s, a in ours for t, b in theirs), f.default ^ g.default
    )


@for_all("T10.pairing", up_to=Size(variables=6, length=3, width=2))
def exclusive_or(f: DecisionList, g: DecisionList, x: Input):
    """Pairing the rules of two lists computes their exclusive or."""
    return paired(f, g).value(x) == f.value(x) ^ g.value(x)


@claim("T10.parity-six")
def parity_of_six():
    """Pairing two lists of 4 rules gives one of 24 for parity of 6 variables."""
    odd = "if a & b & c then 1 elif a & ~b & ~c then 1 elif ~a & b & ~c then 1 elif ~a & ~b & c then 1 else 0"
    f = paired(DecisionList.parse(odd), DecisionList.parse(odd.translate(str.maketrans("abc", "uvw"))))
    return equivalent(DecisionList(f.rules[:24], f.default), "a ^ b ^ c ^ u ^ v ^ w")


@claim("T10.multiplexer")
def multiplexer():
    """With one and two address bits, a multiplexer has width 2 and 3, and needs 2 and 4 rules."""
    for f, width, length in [("ITE(s, a, b)", 2, 2), ("ITE(s, ITE(t, a, b), ITE(t, c, d))", 3, 4)]:
        yield list_width(f) == width
        yield shortest_length(f) == length


@claim("T10.majority")
def majorities():
    """Majority of 3 and of 5 variables has width 2 and 3, and needs 3 and 7 rules at any width."""
    for n, width, length in [(3, 2, 3), (5, 3, 7)]:
        yield list_width(majority(n)) == width
        yield shortest_length(majority(n)) == length


PARITY = {n: shortest_length(parity(n)) for n in range(1, 6)}


@claim("T10.parity-doubles", n=range(1, 6), expect="refuted")
def parity_doubles(n):
    """Parity of $n$ variables needs $2^{n−1}$ rules."""
    return PARITY[n] == 2 ** (n - 1)


@claim("T10.parity", n=range(1, 6))
def parities(n):
    """Parity of 1 to 5 variables needs 1, 2, 4, 8 and 14 rules, at any width."""
    return PARITY[n] == (1, 2, 4, 8, 14)[n - 1]
