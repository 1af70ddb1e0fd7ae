"""Rivest's learner (1987): while the groups left are mixed, append an applicable rule and drop its groups.

A rule is applicable if it covers some remaining group, and all that it covers allow its label. Whatever the
choices, this succeeds exactly when some list of the given width fits: the first rule of such a list that
covers a remaining group is applicable. We look for the rule that covers most, which is only a heuristic, and
turn to an exhaustive search when that finds none.
"""

from dlsym.search.rivest.learner import Stuck, learn

__all__ = ["Stuck", "learn"]
