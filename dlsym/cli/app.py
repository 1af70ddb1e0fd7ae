"""The `dlsym` command: its subcommands, its help, and how it starts and ends."""

import gc
import mmap
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from dlsym.cli import streams
from dlsym.cli.console import Exit, say, write
from dlsym.cli.endings import report
from dlsym.core import interrupts

COMMANDS = {
    "Learn a list from a table": {
        "shortest": "Find the shortest list, and prove it so.",
        "tradeoff": "Find the fewest errors for each length.",
    },
    "Use a list": {
        "predict": "Label each row of a table.",
        "score": "Measure the list on a labelled table.",
        "explain": "Show what forces a row's label, and what flips it.",
        "export": "Write the list as Python, SQL, LaTeX or SVG.",
    },
    "Work with formulas": {
        "equiv": "Prove two formulas equivalent, or show where they differ.",
        "convert": "Write a formula as a list, a DNF, a CNF or a polynomial.",
        "classify": "Find a formula's least widths and its degree.",
    },
    "Study the theory": {
        "prove": "Prove or refute claims about decision lists.",
        "bounds": "Bound the VC dimension of a family.",
        "compress": "Find the sparsest polynomial that fits a table.",
        "paper": "Work out the tables of Anafiev (2010).",
    },
    "Check a result": {
        "check": "Replay a certificate, and say what it establishes.",
    },
}
"""What `dlsym --help` lists. Each command is the function of that name in the module `commands.NAME`."""

_BYTES_TO_LOAD_NUMPY = 128 << 20
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


class _Commands(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for purpose, summaries in COMMANDS.items():
            with formatter.section(purpose):
                formatter.write_dl([(name.ljust(width), summary) for name, summary in summaries.items()])


app = typer.Typer(
    cls=_Commands,
    add_completion=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for summaries in COMMANDS.values():
    for name in summaries:
        app.command()(getattr(import_module(f"dlsym.cli.commands.{name}"), name))


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        write(f"dlsym {version('dlsym-logic')}")
        raise typer.Exit


@app.callback()
def _top(
    context: typer.Context,
    _: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Decision lists with proofs.

    Start with `dlsym shortest TABLE.csv`. `dlsym COMMAND --help` has each command's options and an example.
    """
    # Once a search has begun, an interrupt waits until its result is printed and saved. Only `prove` goes on
    # to other work after a search.
    context.obj.lasting = context.invoked_subcommand != "prove"
    # Short of memory, numpy's OpenBLAS exits with status 1, which would read as a "no". This raises first.
    mmap.mmap(-1, _BYTES_TO_LOAD_NUMPY).close()


def run(arguments: Sequence[str]) -> int:
    """Run one command in this process, and return its exit status."""
    with interrupts.handling(interrupts.SIGNALS) as handler, warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: say(f"warning: {message}")
        try:
            # Calling `app` would pass an EOFError off as an interrupt, and a broken pipe as a "no".
            group = typer.main.get_command(app)
            with group.make_context("dlsym", list(arguments), obj=handler) as context:
                status = int(group.invoke(context))
        except typer.Exit as ending:
            status = ending.exit_code
        except (ExceptionGroup, KeyboardInterrupt) as error:
            status = report(error)
        except Exception as error:
            # An interrupt can come out as another error, as an ImportError does while a library loads.
            status = report(KeyboardInterrupt() if handler.received else error)
    return 128 + handler.received if handler.received else status


def main() -> None:
    """The entry point of the `dlsym` program."""
    # OpenBLAS reserves memory for a thread on every core, and raises SIGINT if one cannot start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Libraries make many objects as they load, and all of them stay. Looking for garbage among those, then
    # and again at the exit, would take a third of a short command's time.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    stdout = streams.install()
    status = run(sys.argv[1:] or ["--help"])
    stdout.flush()
    if stdout.failure and not stdout.reader_left:
        say(f"error: cannot write to stdout: {stdout.failure.strerror}")
        if status in (Exit.YES, Exit.NO, Exit.UNDECIDED):
            status = Exit.BAD_INPUT
    gc.freeze()
    sys.exit(status)
