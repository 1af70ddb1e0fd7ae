"""Dates, times of day and durations as people and programs write them.

Dates:      2024-01-31, 2024/1/31, 31.01.2024, 1/31/2024, 31 Jan 2024, January 31, 2024
with times: 2024-01-31 09:30, 2024-01-31T09:30:00.25+01:00, 1/31/2024 9:30 AM
Months:     2024-01, which is its first day
Times:      09:30, 9:30:15 pm
Durations:  26:00:00, 1 day, 2:00:00, -1 days +22:00:00, P1DT2H, 1d2h
"""

import re
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal

from dlsym.core.data.times import DAY, EPOCH, HOUR, MINUTE, SECOND, Scale, on_scale

ORDERS = ("dmy", "mdy", "ymd")
MONTH = re.compile(r"(?:1[89]|2[01])[0-9]{2}-[0-9]{2}")  # With another year it is more likely a code.

_UTC_EPOCH = EPOCH.replace(tzinfo=UTC)
_MONTHS = "january february march april may june july august september october november december"
_CLOCK = r"([0-9]{1,7}):([0-5][0-9])(?::([0-5][0-9](?:[.,][0-9]{1,9})?))?"
_ISO = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}(?:[T ][0-2][0-9]:[0-9:.]+(?:Z|[-+][0-9:]+)?)?")
_TIME = re.compile(rf"{_CLOCK}\s?(?:([ap])\.?m\.?)?")
_DATE = re.compile(
    r"([0-9]{1,4}|[a-z]{3,9})(?:\.? |[-/.])([0-9]{1,2}|[a-z]{3,9})(?:[.,]? |[-/.])([0-9]{1,4})"
    r"(?:(?:t|,? +)([0-9]{1,2}:[0-9:.,]+(?:\s?[ap]\.?m\.?)?) ?(z|utc|gmt|[-+][01][0-9](?::?[0-5][0-9])?)?)?"
)
_DAYS = re.compile(rf"(?:(-?[0-9]{{1,7}}) days?,? ?)?(?:([-+]?){_CLOCK})?")
_AMOUNT = r"([0-9]{1,12}(?:\.[0-9]{1,9})?)"
_UNITS = re.compile(rf"(-?)p?(?:{_AMOUNT}d)?(t?)(?:{_AMOUNT}h)?(?:{_AMOUNT}m)?(?:{_AMOUNT}s)?")


def time_in(text: str, order: str | None = None) -> tuple[Scale, int] | None:
    """The scale and the microseconds of the text, if it is a time.

    Without the `order` of day, month and year, a date counts only if it can be read in one way.
    """
    if MONTH.fullmatch(text):
        text += "-01"
    if _ISO.fullmatch(text):  # The commonest form is read much faster this way.
        try:
            return time_of(datetime.fromisoformat(text))
        except ValueError:
            return None
    if parts := _DATE.fullmatch(text := text.lower()):
        first, second, third, clock_text, zone = parts.groups()
        days = {_day(first, second, third, each) for each in ([order] if order else ORDERS)} - {None}
        short_year = (len(first) < 4 or first.isalpha()) and len(third) < 4
        day, clock = days.pop() if len(days) == 1 else None, _clock(clock_text or "0:00")
        if day is None or clock is None or (short_year and not order):
            return None
        return (Scale.INSTANT, day + clock - _offset(zone)) if zone else (Scale.DATE, day + clock)
    if (clock := _clock(text)) is not None:
        return Scale.CLOCK, clock
    return None if (duration := _duration(text)) is None else (Scale.DURATION, duration)


def time_of(value: object) -> tuple[Scale, int] | None:
    """The scale and the microseconds of one of Python's own dates, times and durations."""
    if isinstance(value, datetime):
        if value.utcoffset() is None:
            return Scale.DATE, _length(value - EPOCH)
        return Scale.INSTANT, _length(value - _UTC_EPOCH)
    if isinstance(value, date):
        return Scale.DATE, (value - EPOCH.date()).days * DAY
    if isinstance(value, time) and value.tzinfo is None:
        return Scale.CLOCK, _length(datetime.combine(EPOCH, value) - EPOCH)
    return (Scale.DURATION, _length(value)) if isinstance(value, timedelta) else None


def parse_time(text: str) -> float | None:
    """The threshold in a list's text, if it is a time.

    >>> parse_time("2024-01-31T09:30+01:00"), parse_time("90m"), parse_time("soon")
    (2024-01-31T08:30:00Z, 1h30m, None)
    """
    found = time_in(text)
    return found and on_scale(found[1], found[0])


def _length(span: timedelta) -> int:
    return span.days * DAY + span.seconds * SECOND + span.microseconds


def _day(first: str, second: str, third: str, order: str) -> int | None:
    """A full year in front or a month's name shows the order by itself."""
    if first.isalpha():
        order = "mdy"
    elif len(first) == 4:
        order = "ymd"
    elif second.isalpha() and (order == "mdy" or len(third) == 4):
        order = "dmy"
    year, month, day = ((first, second, third)[order.index(part)] for part in "ymd")
    names = [i for i, name in enumerate(_MONTHS.split(), 1) if name.startswith(month)]
    if len(year) not in (2, 4) or len(day) > 2:
        return None
    try:
        century = 0 if len(year) == 4 else 1900 if int(year) >= 69 else 2000  # As in POSIX.
        return (datetime(century + int(year), names[0] if names else int(month), int(day)) - EPOCH).days * DAY
    except ValueError:
        return None


def _clock(text: str) -> int | None:
    if not (parts := _TIME.fullmatch(text)):
        return None
    hour, half = int(parts[1]), parts[4]
    if hour > (12 if half else 23):
        return None
    if half:
        hour = hour % 12 + (12 if half == "p" else 0)
    return hour * HOUR + _microseconds(None, parts[2], parts[3])


def _offset(zone: str) -> int:
    if zone.isalpha():
        return 0
    size = _microseconds(zone[1:3], zone[3:].lstrip(":"), None)
    return -size if zone[0] == "-" else size


def _duration(text: str) -> int | None:
    if text and (parts := _DAYS.fullmatch(text)):
        clock = _microseconds(parts[3], parts[4], parts[5])
        return int(parts[1] or 0) * DAY + (-clock if parts[2] == "-" else clock)
    if not (parts := _UNITS.fullmatch(text)) or not any(parts.group(2, 4, 5, 6)):
        return None
    if any(parts.group(4, 5, 6)) and bool(parts[3]) != ("p" in text):  # P1M is a month, of no fixed length.
        return None
    size = int(Decimal(parts[2] or 0) * DAY) + _microseconds(parts[4], parts[5], parts[6])
    return -size if parts[1] else size


def _microseconds(hours: str | None, minutes: str | None, seconds: str | None) -> int:
    amounts = ((hours, HOUR), (minutes, MINUTE), (seconds, SECOND))
    return sum(int(Decimal(amount.replace(",", ".")) * unit) for amount, unit in amounts if amount)
