"""Every route by which a model reaches a label, and made-up tables with every kind of column."""

import csv
import sqlite3
from collections.abc import Callable
from contextlib import closing
from datetime import UTC, date, datetime, time, timedelta, timezone
from decimal import Decimal
from typing import NamedTuple

import duckdb
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
from pyarrow import parquet

import dlsym


class Sort(NamedTuple):
    """A kind of column: its i-th value, and its text. Values ascend with i, if they are ordered at all."""

    value: Callable
    write: Callable = str
    gap: str = ""
    only_text: bool = False


def german(number):
    return f"{number:,.2f}".translate(str.maketrans(",.", ".,")).removesuffix(",00")


def day(i):
    return date(2023, 12, 13) + timedelta(9 * i)


def moment(i):
    return datetime(2024, 2, 27, 22) + i * timedelta(hours=5, minutes=7, microseconds=250_000)


def instant(i):
    return moment(i).replace(tzinfo=UTC)


def in_some_zone(value):
    return value.astimezone(timezone(timedelta(minutes=(value.minute % 5 - 2) * 330))).isoformat()


def words(*texts):
    return lambda i: texts[i % len(texts)]


SORTS = {
    "integer": Sort(lambda i: 7 * i - 20, gap="NA"),
    "real": Sort(lambda i: (i - 4) / 7, gap="?"),
    "tiny": Sort(lambda i: 1.5 * 10.0 ** (i - 120)),
    "decimal": Sort(lambda i: Decimal(125 * i - 300).scaleb(-2)),
    "german": Sort(lambda i: 400.25 * i, german, "-", only_text=True),
    "money": Sort(lambda i: 333 * i - 999, lambda x: f"{'-' * (x < 0)}${abs(x):,}", "n/a", only_text=True),
    "euros": Sort(lambda i: 400.25 * i, lambda x: german(x).replace(".", " ") + " €", only_text=True),
    "percent": Sort(lambda i: i / 16, lambda x: f"{100 * x:g}%", only_text=True),
    "bit": Sort(lambda i: i % 2),
    "truth": Sort(lambda i: i % 2 == 0),
    "yes": Sort(words("Yes", "no", "YES", "No"), gap="NA"),
    "job": Sort(words("cook", "it's", "Łódź", 'a "b"', "50%_", "vet", "pilot"), gap="?"),
    "padded": Sort(words(" Married", " Single ", "Widowed", "  other")),
    "zip": Sort(words("01234", "02139", "90210", "00501", "10001")),
    "date": Sort(day, gap="NA"),
    "dmy": Sort(day, lambda d: d.strftime("%d.%m.%Y"), only_text=True),
    "mdy": Sort(day, lambda d: f"{d.month}/{d.day}/{d.year}", only_text=True),
    "month": Sort(lambda i: day(4 * i).replace(day=1), lambda d: d.strftime("%Y-%m"), only_text=True),
    "moment": Sort(moment),
    "instant": Sort(instant, in_some_zone),
    "clock": Sort(lambda i: time(2 * i, 5 * i, i)),
    "duration": Sort(lambda i: (i - 2) * timedelta(hours=7, seconds=1.5)),
}
SEEN, ALL = 8, 12
"""Training draws from the first values of each sort, and new rows from all."""


def texts(sorts, rows):
    """The table as it would be written. A row has a position for each column, or None for a gap."""
    return {
        name: [SORTS[name].gap if i is None else SORTS[name].write(SORTS[name].value(i)) for i in column]
        for name, column in zip(sorts, zip(*rows, strict=True), strict=True)
    }


def values(sorts, rows, typed=False):
    """The table as a frame would hold it. Unless `typed`, what only text can spell stays text."""
    written = texts(sorts, rows)
    return {
        name: written[name]
        if SORTS[name].only_text and not typed
        else [None if i is None else SORTS[name].value(i) for i in column]
        for name, column in zip(sorts, zip(*rows, strict=True), strict=True)
    }


def as_csv(columns, path, separator=","):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=separator).writerows([columns, *zip(*columns.values(), strict=True)])
    return path


def as_xlsx(columns, path):
    book = openpyxl.Workbook()
    for row in [list(columns), *zip(*columns.values(), strict=True)]:
        book.active.append([str(cell) if getattr(cell, "tzinfo", None) else cell for cell in row])
    book.save(path)
    return path


def as_parquet(columns, path):
    parquet.write_table(pa.table(columns), path)
    return path


FRAMES = {
    "dict": dict,
    "pandas": pd.DataFrame,
    "nullable": lambda columns: pd.DataFrame(columns).convert_dtypes(),
    "pandas on arrow": lambda columns: pa.table(columns).to_pandas(types_mapper=pd.ArrowDtype),
    "polars": pl.DataFrame,
    "lazy": pl.LazyFrame,
    "arrow": pa.table,
    "batch": pa.record_batch,
    "views": lambda columns: pl.DataFrame(columns).to_arrow(compat_level=pl.CompatLevel.newest()),
}


def by_python(model, columns):
    """None where the exported function refuses a row."""
    functions, labels = {}, []
    exec(dlsym.export(model, "python"), functions)
    for row in zip(*columns.values(), strict=True):
        try:
            labels.append(functions["predict"](dict(zip(columns, row, strict=True))))
        except ValueError:
            labels.append(None)
    return labels


def by_sqlite(model, columns):
    def stored(cell):
        return cell if cell is None or isinstance(cell, int | float | str) else str(cell)

    names = ", ".join('"{}"'.format(name.replace('"', '""')) for name in columns)
    rows = [list(map(stored, row)) for row in zip(*columns.values(), strict=True)]
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(f"CREATE TABLE t ({names})")
        database.executemany(f"INSERT INTO t VALUES ({', '.join('?' * len(columns))})", rows)
        return [label for (label,) in database.execute(f"SELECT {dlsym.export(model, 'sql')} FROM t")]


def by_duckdb(model, table):
    """`table` is columns, or a CSV file whose types DuckDB is to guess."""
    with duckdb.cursor() as database:
        rows = (
            database.from_arrow(pa.table(table)) if isinstance(table, dict) else database.read_csv(str(table))
        )
        rows.to_table("t")
        try:
            return [
                label for (label,) in database.sql(f"SELECT {dlsym.export(model, 'sql')} FROM t").fetchall()
            ]
        finally:
            database.execute("DROP TABLE t")


def magnitude(value):
    """A number as a float, and a date, time or duration in microseconds."""
    if isinstance(value, time):
        value = datetime.combine(date(1970, 1, 1), value)
    if isinstance(value, date):
        value = pd.Timestamp(value) - pd.Timestamp(0, tz="UTC" if getattr(value, "tzinfo", None) else None)
    return value // timedelta(microseconds=1) if isinstance(value, timedelta) else float(value)
