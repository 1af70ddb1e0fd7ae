"""The `dlsym` command: it finds the subcommands, and turns each way of ending into an exit status."""

import io
import pkgutil
import sys
from collections.abc import Sequence
from importlib import import_module

import typer

from dlsym.cli import commands
from dlsym.cli.console import Exit, say
from dlsym.core.errors import InputError, Undecided

app = typer.Typer(help="Decision lists with proofs.", add_completion=False, rich_markup_mode=None)
app.callback()(lambda: None)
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
