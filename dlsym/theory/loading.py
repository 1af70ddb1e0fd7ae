"""Reading theory files. A theory is Python and runs as such, one top-level statement at a time."""

import ast
import contextlib
import linecache
import re
import sys
import traceback
from dataclasses import dataclass
from importlib.util import decode_source
from itertools import count
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from dlsym.core.errors import InputError
from dlsym.formats.files import FilePath, read_bytes
from dlsym.theory.claims import COLLECTED, Claim

MAX_BYTES = 1 << 22

_BLOCK_START = re.compile(r"(?!(?:else|elif|except|finally)\b)[\w@]")
_NUMBERS = count()


class Fault(NamedTuple):
    """An error in a theory."""

    path: str
    line: int
    message: str

    @classmethod
    def of(cls, error: BaseException, path: str, line: int) -> "Fault":
        """At the innermost line of the file that the error came through, or else at the given one."""
        lines = [n for frame, n in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == path]
        message = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        if place := re.search(rf" \({re.escape(path)}, line (\d+)\)$", message):
            message, lines = message[: place.start()], [int(place[1])]
        return cls(path, lines[-1] if lines else line, " ".join(message.split()))

    def __str__(self) -> str:
        return f"{self.path}, line {self.line}: {self.message}"


@dataclass(frozen=True, eq=False)
class Theory:
    """The title and the introduction are the first paragraph of the file's docstring, and the rest."""

    path: str
    title: str
    introduction: str
    claims: tuple[Claim, ...]
    faults: tuple[Fault, ...]


def bundled() -> list[Path]:
    """A wheel has them inside the package, and a checkout beside it."""
    package = Path(__file__).parents[1]
    folder = package / "theories" if (package / "theories").is_dir() else package.parent / "theories"
    return sorted(folder.glob("*.py"))


def load(file: FilePath) -> Theory:
    """A statement that fails is a fault, and the others still run."""
    path, faults = str(file), list[Fault]()
    try:
        text = decode_source(read_bytes(file, MAX_BYTES))
    except (SyntaxError, UnicodeDecodeError):
        raise InputError(f"{path} is not Python text in UTF-8") from None
    tree = _parsed(text, path, faults)
    # The translation of a statement must see the text that ran, even if the file changes or was a pipe.
    linecache.cache[path] = (len(text), None, [f"{line}\n" for line in text.split("\n")], path)
    module = ModuleType(f"theory{next(_NUMBERS)}")
    module.__file__, sys.modules[module.__name__] = path, module
    for statement in tree.body:
        try:
            with contextlib.redirect_stdout(sys.stderr):
                exec(compile(ast.Module([statement], []), path, "exec"), vars(module))
        except (Exception, SystemExit) as error:
            faults.append(Fault.of(error, path, statement.lineno))
    title, _, introduction = (ast.get_docstring(tree) or Path(path).stem).partition("\n\n")
    claims = tuple(vars(module).get(COLLECTED, ()))
    return Theory(path, " ".join(title.split()).rstrip("."), introduction, claims, tuple(sorted(faults)))


def _parsed(text: str, path: str, faults: list[Fault]) -> ast.Module:
    """Each top-level block with a syntax error is blanked out. After ten, the file is hardly Python."""
    lines = text.split("\n")
    for _ in range(10):
        try:
            return ast.parse("\n".join(lines), path)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            line = getattr(error, "lineno", None) or 1
            faults.append(Fault(path, line, f"{type(error).__name__}: {getattr(error, 'msg', error)}"))
            starts, decorated = [0], False
            for number, content in enumerate(lines):
                if _BLOCK_START.match(content):
                    starts += [number] * (not decorated)
                    decorated = content.startswith("@")
            start = max(number for number in starts if number < line)
            stop = min((number for number in starts if number >= line), default=len(lines))
            if not any(lines[start:stop]):
                break
            lines[start:stop] = [""] * (stop - start)
    return ast.Module([], [])
