import pytest

from dlsym import kernel


def rejects(cases, error):
    """A test for each of `cases`, which maps a message to the function that makes its certificate."""

    @pytest.mark.parametrize("message", cases)
    def test(message):
        with pytest.raises(error, match=message):
            kernel.check(cases[message]())

    return test
