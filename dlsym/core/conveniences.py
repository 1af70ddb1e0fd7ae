"""Methods that values offer for convenience, and that higher layers implement.

This is the one module that imports upwards, always inside a function. The kernel calls none of it.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from dlsym.core.decision_list import DecisionList


class FormulaConveniences:
    """The shortcuts of every kind of formula."""

    def __repr__(self) -> str:
        return f"{type(self).__name__}.parse({str(self)!r})"


class ListConveniences:
    """The shortcuts of `DecisionList`."""

    @staticmethod
    def parse(text: str) -> "DecisionList":
        """Read a list as it prints: `if x1 & ~x3 then 0 elif x2 then 1 else 0`."""
        from dlsym.formats.syntax import parse_list

        return parse_list(text)
