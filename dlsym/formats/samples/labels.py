"""The label column. Classes are the user's own values, in ascending order."""

import math
import re

import numpy as np
from numpy.typing import NDArray

from dlsym.core.errors import InputError
from dlsym.core.text import Label
from dlsym.formats.cells.numerals import PLAIN, is_numeral
from dlsym.formats.cells.words import GAPS, NUMERIC_GAPS, TRUTHS, cell_text, says_yes_or_no
from dlsym.formats.samples.columns import ColumnReader

_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,99}")
_NO_VALUE = re.compile(r"NA|<NA>|NULL|(?i:n/a|nan)|#N/A|#[A-Z/0]+[!?]")


def read_labels(field: ColumnReader, verbatim: bool = False) -> tuple[tuple[Label, ...], NDArray[np.int32]]:
    """The classes, and the position among them of each row's label.

    A word that may stand for a gap, such as NA, is a class only if the labels are taken `verbatim`.
    """
    gaps = np.array([text in GAPS for text in field.texts])
    if gaps.any():
        place = field.table.place(field.distinct.first_row(gaps), field.name)
        raise InputError(f"{place}: the label is missing; fill it in, or remove the row")
    if field.table.textual and not verbatim and not field.cells.categorical:
        field.refuse(
            np.array(_may_be_gaps(field.texts)),
            "looks like a missing label; fill it in or remove the row, "
            "or name the column with --categorical if it is a class",
        )
    values = _typed(field.texts) if field.table.textual else list(map(_own, field.distinct.values.tolist()))
    classes = ascending(set(values))
    index = {label: position for position, label in enumerate(classes)}
    return classes, np.array([index[value] for value in values], np.int32)[field.distinct.codes]


def ascending(labels: set[Label]) -> tuple[Label, ...]:
    return tuple(sorted(labels, key=lambda label: (isinstance(label, str), label)))


def _may_be_gaps(texts: list[str]) -> list[bool]:
    """`none` and `-` are likely classes, except beside numbers, or yeses and noes."""
    others = [text for text in texts if text.lower() not in NUMERIC_GAPS]
    if others and (says_yes_or_no(others) or all(map(is_numeral, others))):
        return [text.lower() in NUMERIC_GAPS for text in texts]
    return [_NO_VALUE.fullmatch(text) is not None for text in texts]


def _own(value: object) -> Label:
    if isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value)):
        return value
    return cell_text(value)


def _typed(texts: list[str]) -> list[Label]:
    """A file holds only text. It stands for numbers if they would print as that text."""
    if all(map(_INTEGER.fullmatch, texts)):
        return [int(text) for text in texts]
    if all(PLAIN.fullmatch(text) and repr(float(text)) in (text, f"{text}.0") for text in texts):
        return [float(text) for text in texts]
    if says_yes_or_no(texts):
        first = {TRUTHS[text.lower()]: text for text in reversed(texts)}
        return [first[TRUTHS[text.lower()]] for text in texts]
    return list(texts)
