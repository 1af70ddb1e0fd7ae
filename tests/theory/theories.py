import textwrap
from pathlib import Path

from dlsym.theory import prove

ROOT = Path(__file__).parents[2]
HEADER = """from functools import reduce; from typing import NamedTuple
from dlsym.logic.transforms import *; from dlsym.theory import *
"""


def written(folder, text, name="mine.py"):
    """A theory file whose own text starts at line 3."""
    path = folder / name
    path.write_text(HEADER + textwrap.dedent(text).lstrip("\n"), "utf-8")
    return path


def settled(folder, text, **options):
    (result,) = prove(written(folder, text), **options)
    return result


def stated(folder, parameters, expression, options=""):
    return settled(folder, f'@for_all("it"{options})\ndef it({parameters}):\n    return {expression}\n')


def claimed(folder, fact, options=""):
    names = ", ".join(part.split("=")[0] for part in options.split(";") if part)
    return settled(
        folder, f'@claim("it", {options.replace(";", ",")})\ndef it({names}):\n    return {fact}\n'
    )


def topic(name):
    (path,) = (ROOT / "theories").glob(f"*_{name}.py")
    return path
