"""Reading files under a size limit, and writing them so that a failure loses nothing."""

import codecs
import gzip
import os
import shutil
import uuid
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from bnsym.support.errors import InputError, LimitError
from bnsym.support.limits import MAX_FILE_BYTES

FilePath = str | os.PathLike[str]

# UTF-32 comes first, because its little-endian mark begins with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)


def _reason(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)


def read_bytes(path: FilePath, limit: int = MAX_FILE_BYTES) -> bytes:
    """The content of a file, decompressed if it is gzipped, provided that it has at most `limit` bytes."""
    try:
        with Path(path).open("rb") as file:
            stream = gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == b"\x1f\x8b" else file
            data = stream.read(limit + 1)
    except (OSError, EOFError, ValueError, zlib.error) as error:
        raise InputError(f"cannot read {path}: {_reason(error)}") from error
    if len(data) > limit:
        raise LimitError(f"{path} holds more than the limit of {limit:,} bytes")
    return data


def marked_encoding(data: bytes) -> str | None:
    """The encoding that a byte order mark declares, if `data` begins with one."""
    return next((encoding for mark, encoding in _MARKS if data.startswith(mark)), None)


@contextmanager
def atomic_file(path: FilePath) -> Iterator[BinaryIO]:
    """A binary file that replaces `path` only once it is complete and on disk."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".bnsym-{uuid.uuid4().hex}.part"
    try:
        check_writable(path)
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise InputError(f"cannot write {path}: {_reason(error)}") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def write_text(path: FilePath, text: str) -> None:
    """Write UTF-8 text atomically."""
    with atomic_file(path) as file:
        file.write(text.encode("utf-8", "backslashreplace"))


def check_writable(path: FilePath, *inputs: FilePath) -> None:
    """Refuse, before any long work, an output that has no folder or would replace one of `inputs`."""
    folder = Path(path).parent
    if not os.path.isdir(folder):  # noqa: PTH112 - unlike Path's, these tests never raise
        raise InputError(f"cannot write {path}: the folder {folder} does not exist")
    if os.path.exists(path) and not os.path.isfile(path):  # noqa: PTH110, PTH113
        raise InputError(f"cannot write {path}: it is not a regular file")
    if any(os.path.realpath(path) == os.path.realpath(other) for other in inputs):
        raise InputError(f"cannot write {path}: this command also uses that file for something else")
