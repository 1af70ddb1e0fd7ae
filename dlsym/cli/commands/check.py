from pathlib import Path
from typing import Annotated

import typer

from dlsym.cli.console import AsJson, Exit, answer
from dlsym.cli.tables import DecimalMark, Encoding, Header, Ignore, Separator, Sheet, SkipRows


def check(
    certificate: Annotated[Path, typer.Argument(metavar="CERTIFICATE", help="A file from --certificate.")],
    data: Annotated[
        str | None, typer.Option(metavar="TABLE", help="The claim must be about this table.")
    ] = None,
    ignore: Ignore = None,
    header: Header = None,
    skip_rows: SkipRows = None,
    separator: Separator = None,
    decimal: DecimalMark = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
    as_json: AsJson = False,
) -> Exit:
    """Replay a certificate in the kernel, and say what it establishes.

    \b
    Example:
      dlsym check proof.json --data examples/monks1.csv
    """
    from dlsym.api import certificates

    result = certificates.check(
        certificate,
        data,
        ignore=ignore or (),
        header=header,
        skip_rows=skip_rows,
        separator=separator,
        decimal=decimal,
        encoding=encoding,
        sheet=sheet,
    )
    answer(result, result.record(), as_json)
    return Exit.YES if result else Exit.NO
