"""The `dlsym` command: it finds the subcommands, and turns each way of ending into an exit status."""

import io
import pkgutil
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

from dlsym.cli import commands
from dlsym.cli.console import Exit, say, write
from dlsym.core.errors import InputError, Undecided

app = typer.Typer(
    add_completion=False, rich_markup_mode=None, context_settings={"help_option_names": ["-h", "--help"]}
)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        write(f"dlsym {version('dlsym-logic')}")
        raise typer.Exit


@app.callback()
def _top(
    _: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Decision lists with proofs."""


for module in pkgutil.iter_modules(commands.__path__):
    app.command()(getattr(import_module(f"{commands.__name__}.{module.name}"), module.name))


def run(arguments: Sequence[str]) -> int:
    """Run one command, which returns its own exit status unless it raises."""
    try:
        return int(app(arguments, prog_name="dlsym", standalone_mode=False) or Exit.YES)
    except InputError as error:
        say(f"error: {error}")
        return Exit.BAD_INPUT
    except typer.TyperException as error:
        say(f"error: {error.format_message()}")
        return Exit.BAD_INPUT
    except Undecided as error:
        say(f"undecided: {error}")
        return Exit.UNDECIDED
    except (KeyboardInterrupt, typer.Abort):
        return Exit.INTERRUPTED
    except Exception as error:
        say(f"internal error, please report it: {error!r}")
        return Exit.FAULT


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    sys.exit(run(sys.argv[1:] or ["--help"]))
