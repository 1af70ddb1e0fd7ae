"""What all commands share: answers go to stdout, everything else to stderr, and the status sums them up."""

import json
import os
import sys
from collections.abc import Mapping
from enum import IntEnum
from pathlib import Path
from typing import Annotated

import typer

from dlsym.core.errors import InputError

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
TimeLimit = Annotated[float, typer.Option(metavar="SECONDS", help="For the whole run, checking included.")]
Jobs = Annotated[int | None, typer.Option(metavar="N", help="Cores to use.  [default: all]")]
FormulaArgument = Annotated[
    str, typer.Argument(metavar="F", help="Formula text, list text, or a file: .cnf, .pla or a saved list.")
]
CertificatePath = Annotated[
    Path | None, typer.Option("--certificate", metavar="FILE", help="Save the proof, for `dlsym check`.")
]


class Exit(IntEnum):
    YES = 0
    NO = 1
    BAD_INPUT = 2
    UNDECIDED = 3
    FAULT = 4
    INTERRUPTED = 130


def answer(text: object, record: Mapping[str, object], as_json: bool) -> None:
    write(json.dumps(record) if as_json else _inert(str(text)))


def write(text: str) -> None:
    """A reader such as `head` may leave early. The command still saves its files, and keeps its status."""
    try:
        print(text, flush=True)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes again as it exits.
        if not isinstance(error, BrokenPipeError):
            raise InputError(f"cannot write the answer: {error.strerror}") from None


def say(message: str) -> None:
    print(_inert(message), file=sys.stderr)


def _inert(text: str) -> str:
    """Users' text may hold control characters, on which a terminal would act."""
    lines = text.split("\n")
    return "\n".join(
        line if line.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in line)
        for line in lines
    )
