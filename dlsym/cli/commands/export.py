import sys
from pathlib import Path
from typing import Annotated

import typer

from dlsym.cli.console import AsJson, Exit, answer, write
from dlsym.cli.outputs import require_writable
from dlsym.cli.tables import ModelArgument


def export(
    model: ModelArgument,
    to: Annotated[str, typer.Option(metavar="python|sql|latex|svg", help="The language to write.")],
    output: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write here, and not to stdout.")
    ] = None,
    as_json: AsJson = False,
) -> Exit:
    """Write a list as a Python function, an SQL expression, LaTeX or a diagram.

    \b
    Example:
      dlsym export model.json --to sql
    """
    from dlsym.api.export import export as exported
    from dlsym.formats.files import write_atomically

    require_writable([output], [model])
    text = exported(model, to)
    if output:
        write_atomically(output, text + "\n")
    if as_json or (not output and sys.stdout.isatty()):
        answer(text, {"text": text}, as_json)
    elif not output:
        write(text)  # Escaping a control character, as for a terminal, would change an SQL string.
    return Exit.YES
