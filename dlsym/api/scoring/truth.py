"""The true labels of a test table: which column has them, and which of a list's classes each one is."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dlsym.core.errors import InputError, LimitError
from dlsym.core.text import Label, label_text, name_text
from dlsym.formats.cells.words import NUMERIC_GAPS, cell_text, folded
from dlsym.formats.samples.classes import classes_text, matched
from dlsym.formats.samples.columns import ColumnReader
from dlsym.formats.samples.labels import ascending, read_labels
from dlsym.formats.samples.reading import Names, chosen, given_column, left_out
from dlsym.formats.saved.models import Model
from dlsym.formats.tables.table import Table

MAX_NEW_CLASSES = 1000


class Truth(NamedTuple):
    """Row i has the label `classes[labels[i]]`. The classes are the list's and the table's, in order.

    `doubts` say where the table seems to spell a label otherwise than the list.
    """

    name: str
    classes: tuple[Label, ...]
    labels: NDArray[np.intp]
    notes: tuple[str, ...]
    doubts: tuple[str, ...]


def label_column(model: Model, table: Table, y: Any, label: object, weights: Any) -> ColumnReader:
    """The given one, or the label of training, or else the last column if that is no input of the list."""
    if y is not None and label is not None:
        raise InputError("give the labels as y or name their column with label, not both")
    if y is not None or label is not None:
        return given_column(table, str(label) if y is None else y, "y")
    schema = model.schema
    # Labels that came as a vector have a name that may also be a column's.
    trained = schema.label_name if schema and schema.label_name not in schema.features else None
    if trained is not None and folded(trained) in map(folded, table.names):
        return given_column(table, trained, "y")
    unused = left_out(table, (), weights)
    last = next((name for name in reversed(table.names) if name not in unused), None)
    if last is None or folded(last) in map(folded, schema.header if schema else model.features):
        lacks = "a column of labels" if trained is None else f"the label {name_text(trained)}"
        raise InputError(f"the table seems to lack {lacks}; name the column with --label")
    return given_column(table, last, "y")


def read_truth(model: Model, column: ColumnReader, categorical: Names) -> Truth:
    known = ascending({*(model.probabilities.classes if model.probabilities else model.outputs)})
    verbatim = any(cell_text(each).lower() in NUMERIC_GAPS for each in known)
    written, codes = read_labels(column, verbatim or column.name in chosen(column.table, categorical))
    name = name_text(column.name)
    if len(written) > len(known) + MAX_NEW_CLASSES:
        raise LimitError(f"{name} has {len(written):,} different values; name the label with --label")
    labels = matched(written, known)
    if set(labels).isdisjoint(known):
        raise InputError(
            f"the list has the labels {classes_text(known)}, but the column {name} has none of them, only "
            f"{classes_text(written)}; spell them alike, or name another column with --label"
        )
    classes, new = ascending({*known, *labels}), ascending(set(labels).difference(known))
    notes = [f"{name} has labels that the list never gives: {classes_text(new)}"] if new else []
    spelled = {folded(cell_text(each)): each for each in known}
    doubts = [
        f"the list has the label {label_text(spelled[key])}, which the table's {label_text(each)} is not"
        for each in new
        if (key := folded(cell_text(each))) in spelled
    ]
    positions = np.array([classes.index(label) for label in labels], np.intp)
    return Truth(column.name, classes, positions[codes], tuple(notes), tuple(doubts))
