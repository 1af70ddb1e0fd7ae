"""Delimited text: CSV, with a comma, semicolon, tab, bar or spaces between the cells."""

import csv
import io
import re
from collections.abc import Iterator

from dlsym.core.errors import InputError
from dlsym.core.text import quoted
from dlsym.formats.tables.grid import Request, grid_table
from dlsym.formats.tables.header import Line
from dlsym.formats.tables.table import Table, noted

SEPARATORS = [",", ";", "\t", "|"]
SNIFFED_LINES = 30
SNIFFED_CHARACTERS = 20_000

_QUOTED_CELL = re.compile(r'(?<![^\s,;|])"(?>(?:[^"\\]++|\\.|"")*)"')
_WRITE_TABLE = re.compile(r'"[^"]*+"(?: "|\r?\n"[^"]*+" [^\s,;|])')
_HALF_QUOTED_CELL = re.compile(r'(?<![^\t\r\n]) *+"(?!(?>(?:[^"\t\r\n]++|"")*)"(?![^\t\r\n]))')


def delimited_table(text: str, request: Request) -> Table:
    """The separator, and whether quotes enclose cells, are worked out unless the layout gives them."""
    layout = request.layout
    text = text.removesuffix("\x1a")  # Windows' `copy` ends a joined file with Ctrl-Z.
    separator = layout.get("separator") or _separator(text, layout.get("skip_rows") or 0)
    separator = separator.replace("\\t", "\t")
    if len(separator) != 1 or separator in '"\r\n':
        raise InputError(f"the separator must be one character other than a quote, not {quoted(separator)}")
    if separator == " " and not layout.get("separator"):  # Then a space at the end of a line is no cell.
        text = "".join(f"{line.rstrip()}\n" for line in io.StringIO(text, newline=""))
    decimal = "." if separator == "," else None
    quotes = layout.get("quotes")
    if quotes is None and separator == "\t" and _has_plain_quotes(text):
        table = grid_table(_lines(text, separator, False), decimal, request)
        return noted(table, "Quotes are read as part of their cells, since they do not pair up within them.")
    untitled = separator == " " and _WRITE_TABLE.match(text) is not None
    return grid_table(_lines(text, separator, quotes), decimal, request, untitled)


def _has_plain_quotes(text: str) -> bool:
    """Many programs write tabs between cells and quote nothing, so that a cell may start with a quote."""
    if '"' not in text or not _HALF_QUOTED_CELL.search(text):
        return False
    return len({line.count("\t") for line in io.StringIO(text, newline="") if line.strip()}) == 1


def _separator(text: str, skipped: int) -> str:
    if _WRITE_TABLE.match(text):  # Any commas in it are decimal marks.
        return " "
    start = text[: 50 * SNIFFED_CHARACTERS]
    lines = [line for line in start.splitlines()[skipped:] if line.strip()][:SNIFFED_LINES]
    if len(start) < len(text) and 1 < len(lines) < SNIFFED_LINES:
        lines.pop()  # It is cut short.
    head = "\n".join(line[: SNIFFED_CHARACTERS // SNIFFED_LINES] for line in lines)
    bare = [_QUOTED_CELL.sub("cell", line) for line in lines]
    present = [separator for separator in SEPARATORS if any(separator in line for line in bare)]
    if not present:
        first, *below = [len(line.split()) for line in bare] or [1]
        return " " if first > 1 and set(below) in ({first}, {first + 1}, set()) else ","
    if len(present) == 1:
        return present[0]
    from clevercsv import Detector

    dialect = Detector().detect(head, delimiters=present)
    if dialect is None or dialect.delimiter not in present:
        choices = " or ".join(map(quoted, present))
        raise InputError(f"the cells could be separated by {choices}; choose with --separator")
    return str(dialect.delimiter)


def _lines(text: str, separator: str, quotes: bool | None) -> Iterator[Line]:
    reader = csv.reader(
        io.StringIO(text, newline=""),
        delimiter=separator,
        quoting=csv.QUOTE_NONE if quotes is False else csv.QUOTE_MINIMAL,
        # R's `write.table` escapes a quote where CSV doubles it.
        escapechar="\\" if separator == " " and '\\"' in text else None,
        skipinitialspace=True,
        strict=True,
    )
    start = 1
    try:
        for cells in reader:
            if reader.line_num > start and quotes is None and _fuses_rows(cells, separator):
                raise InputError(
                    f"quotes make one row of lines {start} to {reader.line_num}, which look like rows; "
                    "pass --quotes if that is meant, and otherwise --no-quotes"
                )
            yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"line {start} has a stray or unclosed quote, or a huge cell ({error}); "
            "--no-quotes reads quotes as text"
        ) from None


def _fuses_rows(cells: list[str], separator: str) -> bool:
    """A cell may hold line breaks. But here the first and the last line are each as long as a row."""
    first, *_, last = re.split(r"\r\n?|\n", separator.join(cells))
    return 0 < first.count(separator) == last.count(separator) >= len(cells) - 1
