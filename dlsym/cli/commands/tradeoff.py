from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from dlsym.cli.console import AsJson, Exit, TimeLimit, answer
from dlsym.cli.outputs import require_writable
from dlsym.cli.tables import TABLE_HELP, Ignore, with_layout
from dlsym.core.deadline import DEFAULT_SECONDS
from dlsym.core.errors import InputError
from dlsym.formats.figures import Style

Text = str | None
Columns = list[str] | None


@with_layout
def tradeoff(
    table: Annotated[str, Argument(metavar="TABLE", help=TABLE_HELP)],
    max_rules: Annotated[int, Option(metavar="N", help="The greatest length to try.")] = 8,
    width: Annotated[Text, Option(metavar="K|any", help="Literals a rule.  [default: 2]")] = None,
    label: Annotated[Text, Option(metavar="COL", help="The column to predict.  [default: the last]")] = None,
    weights: Annotated[Text, Option(metavar="COL", help="How much an error on each row counts.")] = None,
    categorical: Annotated[Columns, Option(metavar="COL,..|all", help="Columns to read as text.")] = None,
    ignore: Ignore = None,
    keep: Annotated[Columns, Option(metavar="COL,..|all", help="Use these even if they name rows.")] = None,
    bins: Annotated[int | None, Option(metavar="N", help="Coarsen each number into N bins.")] = None,
    engine: Annotated[
        str, Option(metavar="auto|greedy", help="greedy is quick, but proves little.")
    ] = "auto",
    time_limit: TimeLimit = DEFAULT_SECONDS,
    jobs: Annotated[int | None, Option(metavar="N", help="Cores to use.  [default: all]")] = None,
    style: Annotated[Style, Option("--format", help="How to print the table.")] = Style.TEXT,
    plot: Annotated[Path | None, Option(metavar="FILE", help="Draw it: png, svg or pdf.")] = None,
    as_json: AsJson = False,
    **layout: Any,
) -> Exit:
    """Tabulate the fewest errors that a list of each length can make, with checked bounds.

    \b
    Examples:
      dlsym tradeoff examples/loans.csv --max-rules 4 --plot tradeoff.png
      dlsym tradeoff examples/monks1.csv --format csv
    """
    from dlsym.api.tradeoff import tradeoff as search
    from dlsym.cli.progress import progress_line
    from dlsym.formats.curves import SUFFIXES

    if plot and plot.suffix.lower() not in SUFFIXES:
        raise InputError(f"a plot's file name ends in one of {', '.join(SUFFIXES)}")
    require_writable([plot], [table])
    columns = {"label": label, "weights": weights, "categorical": categorical, "ignore": ignore, "keep": keep}
    with progress_line("error rate") as progress:
        result = search(
            table,
            max_rules=max_rules,
            width=width,
            bins=bins,
            engine=engine,
            time_limit=time_limit,
            jobs=jobs,
            progress=progress,
            **columns | layout,
        )
    answer(result.figures(6 if style is Style.CSV else 4).styled(style), result.record(), as_json)
    if plot:
        result.plot(plot)
    return Exit.INTERRUPTED if result.interrupted else Exit.YES
