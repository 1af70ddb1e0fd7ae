"""Files are written whole or not at all. Saved values are JSON objects that name their format and version."""

import json
import os
import secrets
import shutil
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

from dlsym.core.certificate import Certificate, Document
from dlsym.core.documents import Malformed, entry, typed
from dlsym.core.errors import InputError, LimitError
from dlsym.core.text import quoted

FilePath = str | os.PathLike[str]

VERSION = 1
MAX_BYTES = 1 << 30
MAX_DOCUMENT_BYTES = 1 << 31


def read_bytes(path: FilePath, limit: int = MAX_BYTES) -> bytes:
    chunks, size = [], 0
    try:
        with Path(path).open("rb") as file:
            while size <= limit and (chunk := file.read(1 << 24)):
                chunks.append(chunk)
                size += len(chunk)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if size > limit:
        raise LimitError(f"{path} is larger than the limit of {limit >> 20:,} MB")
    return b"".join(chunks)


def write_atomically(path: FilePath, content: str | bytes) -> None:
    """A failure or an interrupt leaves whatever was at `path` as it was."""
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    try:
        if Path(path).exists() and not Path(path).is_file():
            Path(path).write_bytes(data)  # A pipe or a device must not be replaced.
        else:
            _replace(Path(os.path.realpath(path)), data)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def write_document(path: FilePath, form: str, body: Document) -> None:
    document = {"format": f"dlsym-{form}", "version": VERSION, **body}
    write_atomically(path, json.dumps(document, separators=(",", ":"), default=_plain) + "\n")


def parse_document(data: bytes, path: FilePath, form: str) -> Document:
    try:
        document = json.loads(data, object_pairs_hook=_distinct)
    except json.JSONDecodeError as error:
        raise Malformed(f"{path} is not JSON at line {error.lineno}, column {error.colno}") from None
    except KeyError as error:
        raise Malformed(f"{path} gives the field {quoted(error.args[0][:40])} twice") from None
    except (ValueError, RecursionError):
        raise Malformed(f"{path} is not JSON") from None
    except MemoryError:
        raise LimitError(f"there is not enough memory to read {path}") from None
    if not isinstance(document, dict) or document.get("format") != f"dlsym-{form}":
        raise InputError(f"{path} is not a dlsym {form}")
    if (version := typed(document, "version", int)) != VERSION:
        raise InputError(f"{path} has format version {version}; this dlsym reads version {VERSION}")
    return document


def write_certificate(path: FilePath, certificate: Certificate) -> None:
    body = {"kind": certificate.kind, "claim": certificate.claim, "evidence": certificate.evidence}
    write_document(path, "certificate", body)


def read_certificate(path: FilePath) -> Certificate:
    document = parse_document(read_bytes(path, MAX_DOCUMENT_BYTES), path, "certificate")
    return Certificate(typed(document, "kind", str), entry(document, "claim"), entry(document, "evidence"))


def _replace(target: Path, data: bytes) -> None:
    draft = target.with_name(f".dlsym-{secrets.token_hex(8)}")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _distinct(fields: list[tuple[str, Any]]) -> Document:
    """Of two fields with one name, a person would read the first and the kernel check the last."""
    if len(document := dict(fields)) < len(fields):
        raise KeyError(Counter(name for name, _ in fields).most_common(1)[0][0])
    return document


def _plain(value: object) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    raise TypeError(f"{type(value).__name__} has no JSON form")
