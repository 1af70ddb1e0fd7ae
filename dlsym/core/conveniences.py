"""Methods that values offer for convenience, and that higher layers implement.

This is the one module that imports upwards, always inside a function. The kernel calls none of it.
"""


class ListConveniences:
    """The shortcuts of `DecisionList`."""
