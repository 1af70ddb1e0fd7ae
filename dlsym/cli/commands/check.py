import os
from pathlib import Path
from typing import Annotated, Any

import typer

from dlsym.cli.console import AsJson, Exit, TimeLimit, answer
from dlsym.cli.tables import Ignore, Weights, with_layout
from dlsym.cli.watchdog import limited
from dlsym.core.deadline import DEFAULT_SECONDS, Deadline

MEMORY, MEMORY_PER_BYTE = 3 << 30, 40


@with_layout
def check(
    certificate: Annotated[Path, typer.Argument(metavar="CERTIFICATE", help="A file from --certificate.")],
    data: Annotated[
        str | None, typer.Option(metavar="TABLE", help="The claim must be about this table.")
    ] = None,
    weights: Weights = None,
    ignore: Ignore = None,
    time_limit: TimeLimit = DEFAULT_SECONDS,
    as_json: AsJson = False,
    **layout: Any,
) -> Exit:
    """Replay a certificate in the kernel, and say what it establishes.

    \b
    Example:
      dlsym check proof.json --data examples/monks1.csv
    """
    from dlsym.api import certificates

    size = os.path.getsize(certificate) if os.path.isfile(certificate) else 0  # noqa: PTH113, PTH202
    with limited(Deadline(time_limit), MEMORY + MEMORY_PER_BYTE * size):
        result = certificates.check(certificate, data, weights=weights, ignore=ignore or (), **layout)
    answer(result, result.record(), as_json)
    return Exit.YES if result else Exit.NO
