"""Counting in the eight words of a vector at once."""

from typing import Any

from llvmlite import ir
from numba import types

from dlsym.search.compiled.vectors import WORDS, _call, _instruction, _same


def _at_most(builder: Any, a: Any, b: Any) -> Any:
    return builder.zext(builder.bitcast(builder.icmp_unsigned("<=", a, b), ir.IntType(WORDS)), ir.IntType(64))


ones = _instruction(_same, lambda builder, words: _call(builder, "llvm.ctpop.v8i64", words.type, words), 1)
"""The number of 1s in each word."""
plus = _instruction(_same, lambda builder, a, b: builder.add(a, b), 2)
at_most = _instruction(lambda *_: types.int64, _at_most, 2)
"""The lanes in which a <= b, as bits."""
