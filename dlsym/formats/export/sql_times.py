"""SQL that reads dates, times and durations. The databases share no functions for them, so it works on text.

It reads what typed columns print as, and dates in digits with the order and the separators of training.
"""

from collections.abc import Iterator
from datetime import timedelta
from itertools import product

from dlsym.core.data.times import DAY, EPOCH, HOUR, MINUTE, SECOND
from dlsym.core.formulas.literal import Atom
from dlsym.formats.export.sql_cells import DIGITS, SqlCell, among, compared
from dlsym.formats.samples.features import Feature

_AFTER_HOURS = [":00", ":00:00", *(f":00:00.{'0' * digits}" for digits in range(1, 10))]
_DATE_TIMES = [f"0000-00-00 00{rest}" for rest in _AFTER_HOURS]
_ZONES = ["z", *(sign + size for sign in "+-" for size in ("00", "0000", "00:00"))]
_BEFORE_CLOCK = ["".join(parts) for parts in product([" day", " days"], ["", ","], ["", " "], ["", "+"])]
_NO_DAYS = ["02-30", "02-31", "04-31", "06-31", "09-31", "11-31"]
_FOURS = [f"{number:02}" for number in range(0, 100, 4)]


class DateCell(SqlCell):
    """ISO dates sort as text, once trailing zeros have been trimmed."""

    def __init__(self, name: str, feature: Feature) -> None:
        super().__init__(name, feature)
        month = f"WHEN {self.text} LIKE '____-__' THEN {self.text} || '-01'"
        branches = "".join(_rearranged(self.text, feature))
        self.iso = f"REPLACE(CASE {month}{branches} ELSE {self.text} END, 'T', ' ')"

    def unreadable(self) -> Iterator[str]:
        yield self.unless(among(_shape(self.iso), ["0000-00-00", *_DATE_TIMES]), *_in_calendar(self.iso))

    def passes(self, atom: Atom) -> str:
        sign, bound = compared(atom)
        value = self.unless_gap(f"RTRIM(SUBSTR({self.iso}, 1, 26), '0:. ')")
        written = f"'{repr(bound).replace('T', ' ')}'"
        if sign in ("<", ">="):  # Otherwise an equal date, being trimmed, would sort before the bound.
            written = f"RTRIM({written}, '0:. ')"
        return f"{value} {sign} {written}"


class InstantCell(SqlCell):
    """An offset is less than a day, so only dates next to the threshold's need their times compared."""

    def __init__(self, name: str, feature: Feature) -> None:
        super().__init__(name, feature)
        self.iso = f"REPLACE({self.lower}, 't', ' ')"
        self.zone = f"LTRIM(SUBSTR({self.iso}, 12), '{DIGITS}:.')"
        self.local = f"SUBSTR({self.iso}, 1, LENGTH({self.iso}) - LENGTH({self.zone}))"

    def unreadable(self) -> Iterator[str]:
        shapes = among(_shape(self.local), _DATE_TIMES), among(_shape(self.zone), _ZONES)
        yield self.unless(*shapes, f"SUBSTR({self.zone}, 2, 2) < '24'", *_in_calendar(self.local))

    def passes(self, atom: Atom) -> str:
        sign, bound = compared(atom)
        day, clock = divmod(int(bound), DAY)
        before, same, after = ((EPOCH + timedelta(day + step)).date() for step in (-1, 0, 1))
        date = f"SUBSTR({self.iso}, 1, 10)"
        days = (
            f"CASE WHEN {date} < '{before}' THEN -2 WHEN {date} = '{before}' THEN -1 "
            f"WHEN {date} = '{same}' THEN 0 WHEN {date} = '{after}' THEN 1 ELSE 2 END"
        )
        zone = f"REPLACE({self.zone}, ':', '') || '0000'"
        offset = (
            f"({_number(f'SUBSTR({zone}, 2, 2)')} * {HOUR} + {_number(f'SUBSTR({zone}, 4, 2)')} * {MINUTE})"
        )
        local = _microseconds(f"SUBSTR({self.local}, 12, 2)", f"SUBSTR({self.local}, 14)")
        value = f"{days} * {DAY} + {local} - {_sign(self.zone)} * {offset}"
        return f"{self.unless_gap(value)} {sign} {clock} /* {bound!r} */"


class DurationCell(SqlCell):
    """Days, a clock or both, as in `2 days 03:04:05`. A time of day is the duration since midnight."""

    def __init__(self, name: str, feature: Feature) -> None:
        super().__init__(name, feature)
        text = self.lower
        self.has_days, self.after_number = f"{text} LIKE '% day%'", f"LTRIM({text}, '-{DIGITS}')"
        self.clock = f"CASE WHEN {self.has_days} THEN LTRIM({self.after_number}, ' days,+') ELSE {text} END"
        self.after_hours = f"LTRIM({self.clock}, '-{DIGITS}')"

    def unreadable(self) -> Iterator[str]:
        shape, rest = _shape(self.lower), self.after_hours
        unit = f"SUBSTR({self.after_number}, 1, LENGTH({self.after_number}) - LENGTH({self.clock}))"
        yield self.unless(
            f"SUBSTR(LTRIM({self.lower}, '-'), 1, 1) BETWEEN '0' AND '9'",
            f"{shape} NOT LIKE '%0-%' AND {self.lower} NOT LIKE '%--%'",
            f"CASE WHEN {self.has_days} THEN {among(unit, _BEFORE_CLOCK)} ELSE {rest} LIKE ':%' END",
            f"LTRIM({self.clock}, '-') NOT LIKE ':%'",
            f"({self.clock} = '' OR {among(_shape(rest), _AFTER_HOURS)})",
            f"SUBSTR({rest}, 2, 1) < '6' AND SUBSTR({rest}, 5, 1) < '6'",
        )

    def passes(self, atom: Atom) -> str:
        sign, bound = compared(atom)
        number = _number(f"SUBSTR({self.lower}, 1, LENGTH({self.lower}) - LENGTH({self.after_number}))")
        hours = (
            f"'0' || LTRIM(SUBSTR({self.clock}, 1, LENGTH({self.clock}) - LENGTH({self.after_hours})), '-')"
        )
        clock = f"{_sign(self.clock)} * ({_microseconds(hours, self.after_hours)})"
        value = f"CASE WHEN {self.has_days} THEN {number} ELSE 0 END * {DAY} + {clock}"
        return f"{self.unless_gap(value)} {sign} {int(bound)} /* {bound!r} */"


def _rearranged(text: str, feature: Feature) -> Iterator[str]:
    """Branches that turn dates such as 1/31/2024 into 2024-01-31."""
    order = feature.order or "ymd"
    for separator, day, month in product(feature.symbols, (2, 1), (2, 1)):
        if (order, separator) == ("ymd", "-"):
            continue
        widths, parts, start = {"y": 4, "m": month, "d": day}, {}, 1
        for part in order:
            digits = f"SUBSTR({text}, {start}, {widths[part]})"
            parts[part] = f"'0' || {digits}" if widths[part] == 1 else digits
            start += widths[part] + 1
        pattern = separator.join("_" * widths[part] for part in order)
        iso = " || '-' || ".join(parts[part] for part in "ymd")
        yield f"\n      WHEN {text} LIKE '{pattern}%' THEN {iso} || SUBSTR({text}, {start - 1})"


def _in_calendar(iso: str) -> list[str]:
    """A year leaps if 4 divides its last two digits, or its first two where those are 00."""
    digits = f"SUBSTR({iso}, CASE WHEN SUBSTR({iso}, 3, 2) = '00' THEN 1 ELSE 3 END, 2)"
    return [
        f"SUBSTR({iso}, 1, 4) <> '0000' AND (SUBSTR({iso}, 6, 5) <> '02-29' OR {among(digits, _FOURS)})",
        f"SUBSTR({iso}, 15, 1) < '6' AND SUBSTR({iso}, 18, 1) < '6'",
        f"SUBSTR({iso}, 6, 2) BETWEEN '01' AND '12' AND SUBSTR({iso}, 9, 2) BETWEEN '01' AND '31'",
        f"NOT {among(f'SUBSTR({iso}, 6, 5)', _NO_DAYS)} AND SUBSTR({iso}, 12, 2) < '24'",
    ]


def _shape(text: str) -> str:
    """The text with every digit as 0."""
    for digit in DIGITS[1:]:
        text = f"REPLACE({text}, '{digit}', '0')"
    return text


def _microseconds(hours: str, rest: str) -> str:
    """`rest` is as much of `:mm:ss.ffffff` as the cell has."""
    minutes, seconds = (_number(f"'0' || SUBSTR({rest}, {start}, 2)") for start in (2, 5))
    fraction = _number(f"SUBSTR(SUBSTR({rest}, 8) || '000000', 1, 6)")
    return f"{_number(hours)} * {HOUR} + {minutes} * {MINUTE} + {seconds} * {SECOND} + {fraction}"


def _sign(text: str) -> str:
    return f"CASE WHEN {text} LIKE '-%' THEN -1 ELSE 1 END"


def _number(digits: str) -> str:
    return f"CAST({digits} AS DOUBLE PRECISION)"
