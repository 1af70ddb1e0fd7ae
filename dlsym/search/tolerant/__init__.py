"""Lists that may err: the least error rate + penalty × measure, within a width and a number of rules."""

from dlsym.search.tolerant.driver import tolerant_list

__all__ = ["tolerant_list"]
