"""The ways in which a job ends without an answer through no fault of ours."""


class InputError(ValueError):
    """The input is bad or unreadable. The message is one line that names the cause and its place."""


class LimitError(InputError):
    """The input, or the result it asks for, is past a stated limit of size."""


class Undecided(Exception):
    """A yes or no was needed, and the time ran out first."""
