"""Plain evaluation of the kernel's language, with no normal form and with logarithms as floats."""

import ast
import math
import operator
from itertools import pairwise, product

from hypothesis import strategies as st

_SLACK = 1e-9
_OPERATORS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul}
_FUNCTIONS = {
    "C": math.comb,
    "factorial": math.factorial,
    "log": lambda a: math.log2(max(a, 1)),
    "ceil": lambda a: math.ceil(a - _SLACK),
}
_HOLDS = {
    ast.LtE: lambda gap: gap >= -_SLACK,
    ast.GtE: lambda gap: gap <= _SLACK,
    ast.Lt: lambda gap: gap > _SLACK,
    ast.Gt: lambda gap: gap < -_SLACK,
    ast.Eq: lambda gap: abs(gap) <= _SLACK,
}


def value(text, point):
    return _value(ast.parse(text.strip(), mode="eval").body, point)


def _value(tree, point):
    match tree:
        case ast.Constant(number):
            return number
        case ast.Name(name):
            return point[name]
        case ast.UnaryOp(_, a):
            return -_value(a, point)
        case ast.BinOp(a, ast.Pow(), ast.Constant(number)):
            return _value(a, point) ** number
        case ast.BinOp(a, ast.Pow(), b):
            return max(_value(a, point), 0) ** max(_value(b, point), 0)
        case ast.BinOp(a, sign, b):
            return _OPERATORS[type(sign)](_value(a, point), _value(b, point))
        case ast.Call(ast.Name("sum"), [ast.GeneratorExp(summand, [loop])]):
            indices = range(_value(loop.iter.args[0], point))
            return sum(max(_value(summand, {**point, loop.target.id: i}), 0) for i in indices)
        case ast.Call(ast.Name(function), arguments):
            return _FUNCTIONS[function](*(max(_value(a, point), 0) for a in arguments))
    sides = [_value(side, point) for side in (tree.left, *tree.comparators)]
    return all(_HOLDS[type(sign)](b - a) for sign, (a, b) in zip(tree.ops, pairwise(sides), strict=True))


def fails_somewhere(statement, below):
    """A point with small values at which the conditions hold and a conclusion does not."""
    trees = [ast.parse(text.strip()) for text in (*statement.given, *statement.then)]
    found = {node.id for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Name)}
    names = sorted(found - {*_FUNCTIONS, "sum", "range", "i", "j"})
    given, then = (
        [tree.body[0].value for tree in trees[: len(statement.given)]],
        trees[len(statement.given) :],
    )
    for values in product(range(below), repeat=len(names)):
        point = dict(zip(names, values, strict=True))
        if all(_value(tree, point) for tree in given) and not all(
            _value(t.body[0].value, point) for t in then
        ):
            return point
    return None


_LINEAR = st.sampled_from(["a", "b", "0", "1", "2", "(a + 1)", "(a + b)", "(2 * b)", "(a - 1)", "(b - a)"])
_FORMS = ["{}**{}", "C({}, {})", "factorial({})", "ceil(log({}))", "sum(C({}, i) for i in range({}))"]
_FORMS += ["sum(i - {} for i in range({}))", "sum(sum({} for j in range(i)) for i in range({}))"]
expressions = st.recursive(
    _LINEAR | st.builds(str.format, st.sampled_from(_FORMS), _LINEAR, _LINEAR),
    lambda parts: st.builds("({} {} {})".format, parts, st.sampled_from("++*-"), parts),
    max_leaves=3,
)
"""Whole-valued expressions in a and b."""
