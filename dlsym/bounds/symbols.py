"""The parameters as sympy symbols, and the counts that are built from them.

n counts variables, r bounds the degree, and M is the width of a number in bits. For polynomials k counts
terms; for lists it bounds the width of a rule, and s counts rules. h is a VC dimension and ell the length
of a sample. Logarithms have base 2.
"""

from typing import Any

import sympy
from sympy.codegen.cfunctions import log2

__all__ = ["M", "P", "Q", "ball", "delta", "ell", "epsilon", "h", "k", "log2", "n", "phi", "r", "s"]

Expression = Any
"""A sympy expression."""

n, k, r, M, s, h, ell, phi, _i = sympy.symbols("n k r M s h ell phi i", integer=True, nonnegative=True)
epsilon, delta = sympy.symbols("epsilon delta", positive=True)


def ball(size: Expression, radius: Expression, colours: Expression = 1) -> Expression:
    """The ways to choose at most `radius` of `size` things, and give each one of `colours` colours."""
    index = sympy.Symbol("j", integer=True, nonnegative=True) if sympy.S(size).has(sympy.Sum) else _i
    return sympy.Sum(sympy.binomial(size, index) * colours**index, (index, 0, radius))


P = sympy.binomial(n + r, r)
"""The number of monomials of degree at most r."""

Q = ball(n, r)
"""The number of square-free monomials of degree at most r."""

sign_bound = sympy.Function("sign_bound")
"""sign_bound(P, k) is the largest d ≤ P with 2^d ≤ C(P, k)·ball(d, k), where k counts as at most P."""
