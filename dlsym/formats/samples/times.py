"""A column of dates, times of day or durations. All its dates have one order of day, month and year."""

import re
from collections import Counter
from datetime import date, timedelta
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dlsym.core.data.times import Scale
from dlsym.formats.cells.times import MONTH, ORDERS, time_in, time_of
from dlsym.formats.cells.words import NUMERIC_GAPS, cell_text
from dlsym.formats.samples.columns import AS_TEXT, MANY_VALUES, ColumnReader

_PROBED = 20
_LIKE_A_TIME = re.compile(r"[0-9]+:[0-9]{2}|.*[0-9] days?\b|-?P[0-9T]|\w+[-/., ]+\w+[-/., ]+[0-9]")
_LIKE_A_VERSION = re.compile(r"[0-9]\.[0-9]+\.[0-9]{2}|[0-9]+\.[0-9]\.[0-9]{2}")
_SEPARATOR = re.compile(r"[0-9]+([-/.])[0-9]+\1")
_YEAR_LAST = re.compile(r"([0-9]{1,2})[-/. ]([0-9]{1,2})[-/. ][0-9]{4}")
_FULL_YEAR = re.compile(r"[0-9]{4}[-/. ]|\w+[-/., ]+\w+[-/., ]+[0-9]{4}")
_NOUNS = {
    Scale.DATE: "date without a time zone",
    Scale.INSTANT: "date with a time zone",
    Scale.CLOCK: "time of day",
    Scale.DURATION: "duration",
}


class Times(NamedTuple):
    """The microseconds of each value of a column, with NaN for a gap. `order` is None if none was needed."""

    floats: NDArray[np.float64]
    order: str | None


def guessed_scale(reader: ColumnReader) -> Scale | None:
    """The scale of the column, if it holds times. Text such as 5m or 1.2.10 is more often something else."""
    if (kind := reader.cells.values.dtype.kind) in "mM":
        return Scale.DATE if kind == "M" else Scale.DURATION
    if reader.cells.numeric:
        return None
    typed = [time_of(value) for value in reader.values if isinstance(value, date | timedelta)]
    if typed and len(typed) == len(reader.values) - reader.values.count(None) and typed[0]:
        return typed[0][0]
    if not any(map(_scale_in, reader.present[:_PROBED])):
        return None
    if all(map(_is_season, reader.present)):
        return None
    scales = {text: _scale_in(text) for text in reader.present}
    counts = Counter(scales.values())
    if stray := counts.pop(None, 0):
        if counts.total() >= max(MANY_VALUES, 4 * stray):
            wrong = [scales.get(text, True) is None for text in reader.texts]
            reader.refuse(wrong, f"stands among dates or times; correct it, or {AS_TEXT}")
        return None
    if Scale.DURATION in counts:
        # Next to 1:02:03, 59:30 is more likely minutes and seconds than hours and minutes.
        colons = {text.count(":") for text in reader.present}
        return None if {1, 2} <= colons else Scale.DURATION
    return counts.most_common(1)[0][0]


def read_times(reader: ColumnReader, scale: Scale, order: str | None = None) -> Times:
    """`order` is that of training. Without one, the cells must show theirs."""
    values = reader.cells.values
    if (values.dtype.kind, scale) in (("M", Scale.DATE), ("m", Scale.DURATION), ("m", Scale.CLOCK)):
        return Times(np.where(np.isnat(values), np.nan, values.astype(np.int64)), None)
    order = reader.table.dates or order
    floats, wrong = _microseconds(reader, scale, order)
    if wrong.any() and not order and scale in (Scale.DATE, Scale.INSTANT):
        return _in_shown_order(reader, scale, wrong)
    advice = f" in the order {order}; --dates names another order" if order else ""
    _refuse(reader, wrong, f"is no {_NOUNS[scale]}{advice}")
    return Times(floats, order or _order_of(reader, scale))


def separators(reader: ColumnReader) -> str:
    """What stands between the day, the month and the year, where these are text."""
    if reader.cells.values.dtype.kind in "mM":
        return ""
    found = (_SEPARATOR.match(value.strip()) for value in reader.values if isinstance(value, str))
    return "".join(sorted({match[1] for match in found if match}))


def _is_season(text: str) -> bool:
    """Such as 2010-11, for the school year that ends in 2011."""
    return bool(MONTH.fullmatch(text)) and int(text[5:]) == (int(text[:4]) + 1) % 100


def _scale_in(text: str) -> Scale | None:
    if not (_LIKE_A_TIME.match(text) or MONTH.fullmatch(text)) or _LIKE_A_VERSION.fullmatch(text):
        return None
    return next((found[0] for order in ORDERS if (found := time_in(text, order))), None)


def _microseconds(
    reader: ColumnReader, scale: Scale, order: str | None
) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """With the values that are neither such a time nor a gap."""
    fitting = (Scale.CLOCK, Scale.DURATION) if scale in (Scale.CLOCK, Scale.DURATION) else (scale,)
    found = (
        time_in(v.strip(), order) if isinstance(v, str) else time_of(v) or time_in(cell_text(v))
        for v in reader.values
    )
    floats = np.array([time[1] if time and time[0] in fitting else np.nan for time in found], np.float64)
    wrong = np.isnan(floats)
    wrong[wrong] = [
        cell_text(reader.values[i]).lower() not in NUMERIC_GAPS for i in np.flatnonzero(wrong).tolist()
    ]
    return floats, wrong


def _in_shown_order(reader: ColumnReader, scale: Scale, unread: NDArray[np.bool_]) -> Times:
    """Some dates, such as 01/02/2024, need an order. A single 31/01/2024 shows it."""
    readings = {order: _microseconds(reader, scale, order) for order in ORDERS}
    hopeless = np.logical_and.reduce([wrong for _, wrong in readings.values()])
    _refuse(reader, hopeless, f"is no {_NOUNS[scale]}")
    if (order := _order_of(reader, scale)) is None or readings[order][1].any() or _has_short_year(reader):
        advice = "say which with --dates dmy, mdy or ymd"
        _refuse(
            reader, unread, f"can be read in several orders of day, month and year; {advice}, or {AS_TEXT}"
        )
    assert order is not None
    return Times(readings[order][0], order)


def _order_of(reader: ColumnReader, scale: Scale) -> str | None:
    """The order that some dates show, if no other date contradicts it."""
    if scale not in (Scale.DATE, Scale.INSTANT):
        return None
    shown = set()
    for value in reader.values:
        if isinstance(value, str) and (start := _YEAR_LAST.match(value.strip())):
            shown |= {order for order, day in zip(ORDERS, start.groups(), strict=False) if int(day) > 12}
    if len(shown) > 1:
        wrong = [bool((start := _YEAR_LAST.match(text)) and int(start[2]) > 12) for text in reader.texts]
        _refuse(reader, np.array(wrong), "has the month first, and other dates have the day first")
    return shown.pop() if shown else None


def _has_short_year(reader: ColumnReader) -> bool:
    return not all(map(_FULL_YEAR.match, reader.present))


def _refuse(reader: ColumnReader, wrong: NDArray[np.bool_], problem: str) -> None:
    """`wrong` marks distinct values, which an array of numbers does not hold as such."""
    reader.refuse(wrong[reader.distinct.codes] if reader.cells.numeric else wrong, problem)
