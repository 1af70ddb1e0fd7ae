"""From the lines of a text file or a worksheet to a table: title lines, then a header, then the rows."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice

import numpy as np

from dlsym.core.deadline import Deadline
from dlsym.core.errors import InputError, Undecided
from dlsym.core.text import counted, name_text
from dlsym.formats.numerals import is_numeral
from dlsym.formats.table import Cells, Layout, Table, made_up_names, require_size

Line = tuple[int, list[str]]
"""The number of a line, and its cells."""

HEAD_LINES = 200
BATCH_CELLS = 200_000


def grid_table(lines: Iterable[Line], layout: Layout, decimal: str | None, deadline: Deadline) -> Table:
    skipped, header = layout.get("skip_rows") or 0, layout.get("header")
    if skipped < 0:
        raise InputError(f"--skip-rows cannot be negative, and {skipped} is")
    filled = (line for line in lines if any(line[1]) and line[0] > skipped)
    head = [(number, [cell.strip() for cell in cells]) for number, cells in islice(filled, HEAD_LINES)]
    if not head:
        raise InputError("the table is empty")
    titles = 0 if header is not None and skipped else _titles(head, header)
    notes = tuple(f"Line {number} was skipped as a title." for number, _ in head[:titles])
    (start, first), *rest = head[titles:]
    body: Iterator[Line] = chain(rest, filled)
    if header is False:
        body = chain([(start, first)], body)
    elif header is None:
        if _looks_like_data(first, [cells for _, cells in rest if cells != first]):
            raise InputError(
                f"line {start} looks like data, not column names; pass --no-header, or --header if it is one"
            )
        body = (line for line in body if line[1] != first)  # Files joined end to end repeat their header.

    batches, numbers = _batches(body, (start, first), deadline)
    used = [i for i, name in enumerate(first) if name or any(any(b[i].values) for b in batches)]
    names = made_up_names(len(used)) if header is False else _names([first[i] for i in used], start)

    def load(position: int) -> Cells:
        return _joined([batch[used[position]] for batch in batches])

    return Table(names, len(numbers), load, header is not False, np.array(numbers), decimal, notes)


def _titles(head: list[Line], header: bool | None) -> int:
    """How many of the first lines are too empty to be a header, or too short to be a row."""
    width = Counter(len(cells) for _, cells in reversed(head)).most_common(1)[0][0]
    used = len({i for _, cells in head for i, cell in enumerate(cells) if cell})
    for position, (_, cells) in enumerate(head[:-1]):
        filled = sum(map(bool, cells))
        if header is False:
            title = filled == 1 and len(cells) < width
        else:
            title = 2 * filled <= min(width, used) and (used > 2 or bool(cells[0]))
        if not title and not (cells[0].startswith("#") and len(cells) != width):
            return position
    return 0


def _looks_like_data(first: list[str], rest: list[list[str]]) -> bool:
    """Most of the cells, the last among them, are numbers or come again further down their column."""
    if len(first) > 2 and first == [str(i) for i in range(len(first))]:  # What pandas calls unnamed columns.
        return False
    alike = [
        is_numeral(cell) or any(cells[i : i + 1] == [cell] for cells in rest)
        for i, cell in enumerate(first)
        if cell
    ]
    return bool(alike) and alike[-1] and 2 * sum(alike) > len(alike)


def _names(header: list[str], line: int) -> tuple[str, ...]:
    """Only the first column may go without a name, as the row names that pandas and R write do."""
    advice = "if the header is further down, pass --skip-rows"
    if "" in header[1:]:
        raise InputError(f"line {line} gives column {header.index('', 1) + 1} no name; {advice}")
    for name, times in Counter(header).most_common(1):
        if times > 1:
            raise InputError(f"line {line} calls two columns {name_text(name)}; rename one, or {advice}")
    return tuple(header)


def _batches(body: Iterator[Line], first: Line, deadline: Deadline) -> tuple[list[list[Cells]], list[int]]:
    """The columns of one batch of rows after another, as compact strings, and the line of each row."""
    width = len(first[1])
    require_size(0, width)
    batches: list[list[Cells]] = []
    numbers: list[int] = []
    while batch := list(islice(body, max(HEAD_LINES, BATCH_CELLS // width))):
        if batches and deadline.passed:
            raise Undecided(f"the time ran out while reading line {batch[0][0]:,}; raise --time-limit")
        numbers += (number for number, _ in batch)
        require_size(len(numbers), width)
        rows = [line[1] if len(line[1]) == width else _fitted(line, first) for line in batch]
        columns = map(Cells.of, zip(*rows, strict=True))
        batches.append([Cells(c.values.astype(np.dtypes.StringDType()), c.codes) for c in columns])
    return batches, numbers


def _fitted(line: Line, first: Line) -> list[str]:
    """A stray separator at the end of either line is harmless. Any other difference in length is not."""
    (number, cells), (start, header) = line, first
    if any(cells[len(header) :]) or any(header[len(cells) :]):
        advice = "; if the header is further down, pass --skip-rows" if number <= start + 2 else ""
        raise InputError(
            f"line {number} has {counted(len(cells), 'cell')}, but line {start} has {len(header)}{advice}"
        )
    return (cells + [""] * len(header))[: len(header)]


def _joined(parts: list[Cells]) -> Cells:
    merged = Cells.of(list(map(str.strip, chain.from_iterable(part.values.tolist() for part in parts))))
    own = np.split(np.asarray(merged.codes), np.cumsum([len(part.values) for part in parts], dtype=int))
    return Cells(merged.values, np.concatenate([*(own[i][p.codes] for i, p in enumerate(parts)), own[-1]]))
