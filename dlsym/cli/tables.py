"""The arguments and options that the commands on tables and models share."""

from typing import Annotated

import typer

TABLE_HELP = "A CSV, xlsx or Parquet file, or - for standard input."

ModelArgument = Annotated[
    str, typer.Argument(metavar="MODEL", help="A saved list, a list's text, or a file of it.")
]
Header = Annotated[
    bool | None,
    typer.Option("--header/--no-header", help="Whether the first row names the columns.", show_default=False),
]
SkipRows = Annotated[int | None, typer.Option(metavar="N", help="Lines above the header.")]
Separator = Annotated[str | None, typer.Option(metavar="CHAR", help="What stands between the cells.")]
DecimalMark = Annotated[
    str | None, typer.Option(metavar=".|,", help="The decimal mark, where it is unclear.")
]
Encoding = Annotated[str | None, typer.Option(metavar="NAME", help="Such as cp1252.  [default: utf-8]")]
Sheet = Annotated[str | None, typer.Option(metavar="NAME", help="The worksheet.  [default: the first]")]
Ignore = Annotated[list[str] | None, typer.Option(metavar="COL,..", help="Columns to leave out.")]
