"""Files are read within a limit of size, and written whole or not at all."""

import hashlib
import io
import os
import re
import secrets
import shutil
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import IO, NamedTuple

from dlsym.core.errors import InputError, LimitError
from dlsym.core.text import counted, quoted

FilePath = str | os.PathLike[str]

MAX_BYTES = 1 << 30
ZIP_SIGNATURE = b"PK\x03\x04"
COMPRESSED_SUFFIX = r"(?:\.(?:gz|bz2|xz|zst|zip))?"
"""A pattern for what may follow the suffix of a file's own format."""

# Unicode shows itself. The code pages cannot be told apart on a few words, so only the commonest is tried.
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_TRIED = (*_UNICODE, "cp1252")
_FOREIGN_WORD = re.compile(r"(?<![0-9A-Za-z])[0-9A-Za-z]*+[^\0-\x7f][\w\x80-\U0010ffff]*+")


class Decoded(NamedTuple):
    """`guess` tells the user, with some words as they were read, if the encoding could only be guessed."""

    text: str
    guess: str | None


def read_bytes(path: FilePath, limit: int = MAX_BYTES) -> bytes:
    """The contents of a file, decompressed if it is compressed."""
    try:
        with Path(path).open("rb") as file:
            return read_stream(file, str(path), limit)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def read_stream(stream: IO[bytes], name: str, limit: int = MAX_BYTES) -> bytes:
    """The contents decide how they are compressed, not the name. `limit` holds before and after."""
    data = _within(stream, name, limit)
    with _decompressing(name):
        with _decompressed(io.BytesIO(data)) as file:
            data = _within(file, f"{name}, decompressed,", limit)
        return _unzipped(data, name, limit)


def decompressed_chunks(path: FilePath, size: int = 1 << 20) -> Iterator[bytes]:
    """The contents of a file of any length, `size` bytes at a time."""
    # Given a name, or a file that has one, the library would go by the suffix.
    with (
        Path(path).open("rb") as named,
        open(named.fileno(), "rb", closefd=False) as stream,
        _decompressing(str(path)),
        _decompressed(stream) as file,
    ):
        while chunk := file.read(size):
            yield chunk


def _decompressed(stream: IO[bytes]) -> IO[bytes]:
    """The decompressors are slow to load, and none of their formats begins with much ASCII."""
    start = stream.read(1024)
    stream.seek(0)
    if start.isascii():
        return stream
    from xopen import xopen

    return xopen(stream, "rb", threads=0)


@contextmanager
def _decompressing(name: str) -> Iterator[None]:
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:  # Each decompressor has exceptions of its own.
        raise InputError(f"{name} is compressed, but damaged or cut short: {error}") from None


def read_text(path: FilePath, limit: int = MAX_BYTES) -> str:
    """The text of a formula or a list. A guessed encoding gives a warning, if more than comments need it."""
    data = read_bytes(path, limit)
    try:
        text, guess = decoded(data, errors="replace")
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    comment = r'^c[^"\n]*$' if "p cnf" in text else r'^[ \t]*#.*|#[^"#\n]*$'
    if guess and not re.sub(comment, "", text, flags=re.MULTILINE).isascii():
        warnings.warn(f"{path}: {guess}; if that is wrong, save it as UTF-8", UnicodeWarning, stacklevel=2)
    return text


def decoded(data: bytes, encoding: str | None = None, errors: str = "strict") -> Decoded:
    """Text in the given encoding, or else in the form of Unicode that it has, or else in Windows-1252.

    >>> decoded(b"K\\xf6ln")
    Decoded(text='Köln', guess='Read as Windows-1252, in which line 1 has "Köln"')
    """
    if not encoding and data.isascii() and b"\0" not in data:
        return Decoded(data.decode(), None)
    import chardet

    found = encoding or chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_TRIED)["encoding"]
    found = found or "utf-8"  # The library takes text with control characters for binary data.
    try:
        text = data.decode(found, errors).removeprefix("\ufeff")
    except LookupError:
        raise InputError(f"there is no text encoding called {quoted(found)}") from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(f"line {line} is not {encoding or 'Unicode or Windows-1252'} text") from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"line {line} holds a NUL character, so the file is damaged, or not {found} text")
    if encoding or found.lower() in _UNICODE:
        return Decoded(text, None)
    return Decoded(text, f"Read as {found}, in which {_foreign_words(text)}")


def _foreign_words(text: str, at_most: int = 3) -> str:
    """The first few different words that are not ASCII, with their lines."""
    places: dict[str, int] = {}
    for word in islice(_FOREIGN_WORD.finditer(text), 1000):
        places.setdefault(word[0][:30], word.start())
    lines = {word: text.count("\n", 0, place) + 1 for word, place in islice(places.items(), at_most)}
    return ", ".join(f"line {line} has {quoted(word)}" for word, line in lines.items())


def _within(stream: IO[bytes], name: str, limit: int) -> bytes:
    chunks, size = [], 0
    while size <= limit and (chunk := stream.read(1 << 24)):
        chunks.append(chunk)
        size += len(chunk)
    _require_size(size, name, limit)
    return b"".join(chunks)


def _unzipped(data: bytes, name: str, limit: int, inner: bool = False) -> bytes:
    """The one file in a zip archive, if the data is one. A workbook is an archive too, and stays whole."""
    if not data.startswith(ZIP_SIGNATURE):
        return data
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = [m for m in archive.infolist() if not m.is_dir() and not m.filename.startswith("__MACOSX/")]
        _require_size(sum(member.file_size for member in members), f"{name}, decompressed,", limit)
        if "[Content_Types].xml" in archive.namelist():
            return data
        if len(members) != 1 or inner:
            kind = "an OpenDocument file; save it as xlsx or CSV"
            if "mimetype" not in archive.namelist():
                kind = f"an archive of {counted(len(members), 'file')}; unpack the one that you mean"
            raise InputError(f"{name} is {kind}")
        with archive.open(members[0]) as file:
            return _unzipped(_within(file, name, limit), name, limit, inner=True)


def _require_size(size: int, name: str, limit: int) -> None:
    if size > limit:
        raise LimitError(f"{name} is larger than the limit of {limit >> 20:,} MB")


def write_atomically(path: FilePath, content: str | bytes) -> None:
    """A failure or an interrupt leaves whatever was at `path` as it was."""
    with replacing(path) as file:
        file.write(content.encode(errors="backslashreplace") if isinstance(content, str) else content)


@contextmanager
def replacing(path: FilePath) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` if the block ends well."""
    try:
        if Path(path).exists() and not Path(path).is_file():
            with Path(path).open("wb") as file:  # A pipe or a device must not be replaced.
                yield file
        else:
            yield from _draft_of(Path(os.path.realpath(path)))
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def remove_drafts(path: FilePath) -> None:
    """Remove what a process left behind if it was killed while it was replacing `path`."""
    target = Path(os.path.realpath(path))
    for draft in target.parent.glob(_draft_prefix(target) + "*"):
        with suppress(OSError):
            draft.unlink()


def _draft_prefix(target: Path) -> str:
    return f".dlsym-{hashlib.sha256(os.fsencode(target.name)).hexdigest()[:16]}-"


def _draft_of(target: Path) -> Iterator[IO[bytes]]:
    draft = target.with_name(_draft_prefix(target) + secrets.token_hex(8))
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
