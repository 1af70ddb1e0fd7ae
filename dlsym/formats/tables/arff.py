"""Weka's ARFF: lines `@attribute NAME TYPE` declare the columns, and dense or sparse rows follow `@data`."""

import io
import re
from collections.abc import Iterator

from dlsym.core.errors import InputError
from dlsym.core.text import quoted
from dlsym.formats.tables.grid import Request, declared_table
from dlsym.formats.tables.header import Line
from dlsym.formats.tables.table import Table

_START = re.compile(r"(?>(?:\s++|%[^\r\n]*+)*)@relation\b", re.IGNORECASE)
_QUOTED = r"""'(?>(?:[^'\\]++|\\.)*)'|"(?>(?:[^"\\]++|\\.)*)\""""
_WORD = rf"""(?:{_QUOTED}|[^\s,{{}}'"]++)"""
_UNCOMMENTED = re.compile(rf"""(?>(?:{_QUOTED}|[^%'"]++|(?<=[^\s}}'"])%)*)(?=%)""")
_ATTRIBUTE = re.compile(
    rf"@attribute\s+({_WORD})\s*(?:(\{{\s*+{_WORD}(?>(?:\s*+,\s*+{_WORD})*)\s*+\}})|(string)"
    r"|(?:numeric|real|integer|date)\b.*)",
    re.IGNORECASE,
)


def is_arff(text: str) -> bool:
    return _START.match(text) is not None


def arff_table(text: str, request: Request) -> Table:
    """Nominal and string attributes are categorical, whatever their values look like."""
    import arff

    source = _Source(text)
    try:
        relation = arff.load(source, return_type=arff.DENSE_GEN)
        rows: Iterator[Line] = ((source.number, [cell or "" for cell in row]) for row in relation["data"])
        return declared_table(source.names, source.categorical, rows, request)
    except arff.ArffException as error:
        problem = {
            arff.BadNominalValue: "has a value that its @attribute does not list",
            arff.BadDataFormat: "does not have one value for each @attribute",
        }.get(type(error), "is not ARFF; there, a value with spaces goes in quotes, and rows follow @data")
        raise InputError(f"line {source.number} {problem}") from None
    except InputError:
        raise
    except ValueError as error:
        raise InputError(f"line {source.number} is not ARFF: {error}") from None


class _Source:
    """The lines as the library needs them. It trips on dates, tabs, and comments at the end of a line.

    Numbers are declared to it as strings, so that they are read exactly, as those of any other file are.
    """

    def __init__(self, text: str) -> None:
        self._text = text
        self.number = 0
        self.names: list[str] = []
        self.categorical: list[bool] = []

    def __iter__(self) -> Iterator[str]:
        in_header = True
        for whole in io.StringIO(self._text, newline=None):
            self.number += 1
            before_comment = "%" in whole and _UNCOMMENTED.match(whole)
            line = (before_comment[0] if before_comment else whole).strip()
            if in_header and line.lower().startswith("@data"):
                in_header = False
            elif in_header and line:
                line = self._declaration(line)
            elif "," not in line and not line.startswith("{"):  # Weka takes spaces and tabs for commas.
                line = ",".join(re.findall(rf"{_QUOTED}|\S+", line))
            yield line.removesuffix(",")

    def _declaration(self, line: str) -> str:
        if line.lower().startswith("@relation"):
            return "@relation table"
        if not (attribute := _ATTRIBUTE.fullmatch(line)):
            raise InputError(
                f"line {self.number}: expected @data, or @attribute with a name and then numeric, string, "
                f"date or {{values}}, not {quoted(line[:60])}"
            )
        name, values, string = attribute.groups()
        self.categorical.append(bool(values or string))
        self.names.append(re.sub(r"\\(.)", r"\1", name[1:-1]) if name[0] in "'\"" else name)
        return f"@attribute a{len(self.names)} {values or 'string'}"
