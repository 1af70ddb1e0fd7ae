"""A refusal is the kernel's verdict that some evidence does not establish its claim."""


class Refusal(Exception):
    """The message names the first step that fails."""


def require(condition: object, failure: str) -> None:
    if not condition:
        raise Refusal(failure)
