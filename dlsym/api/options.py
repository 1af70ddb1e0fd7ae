"""Checking the options of the public functions."""

from enum import StrEnum
from numbers import Integral
from typing import TypeVar

from dlsym.core.errors import InputError

E = TypeVar("E", bound=StrEnum)


def choice(option: str, value: object, choices: type[E]) -> E:
    if not isinstance(value, str) or value.lower() not in list(choices):
        raise InputError(f"{option} must be one of {', '.join(choices)}, not {value!r}")
    return choices(value.lower())


def at_least(option: str, value: object, least: int) -> int:
    if not isinstance(value, Integral) or isinstance(value, bool) or int(value) < least:
        raise InputError(f"{option} must be a whole number, at least {least}, not {value!r}")
    if int(value) >= 2**31:
        raise InputError(f"{option} must be below {2**31:,}")
    return int(value)
