from dlsym.theory import *


@for_all("swap.any")
def swap(a: Rule, b: Rule, rest: DecisionList, x: Input):
    """The first two rules of a list may change places."""
    before = DecisionList((a, b, *rest.rules), rest.default)
    after = DecisionList((b, a, *rest.rules), rest.default)
    return before.value(x) == after.value(x)
