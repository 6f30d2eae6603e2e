"""The state of a walk on disk: a ZIP archive of a JSON header and three arrays (see docs/counting.md)."""

import hashlib
import json
import time
import zipfile
import zlib
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from bnsym.counting.geometry import Geometry
from bnsym.counting.layout import Layout
from bnsym.support.documents import check_format, check_keys
from bnsym.support.errors import InputError
from bnsym.support.files import FilePath, atomic_file

FORMAT, VERSION = "bnsym-count-checkpoint", 1
#: Seconds between saves, unless saving is so slow that it would take more than a twentieth of the time.
INTERVAL = 5.0

_ARRAYS = ("pending", "found", "totals")
_HEADER_BYTES = 2**20


class Snapshot(NamedTuple):
    """All that a walk needs to go on."""

    whitney: tuple[int, ...]  #: the Whitney numbers so far; the last is that of the rank in hand
    pending: np.ndarray  #: the flats of that rank that are still to do
    found: np.ndarray  #: the flats of the next rank so far
    totals: np.ndarray  #: the sums so far for the last ranks, which are not stored


class Checkpoint:
    """The file at `path`, for the walk on one layout. It is only ever replaced whole."""

    def __init__(self, path: FilePath, layout: Layout, geometry: Geometry) -> None:
        self._path, self._geometry = path, geometry
        # Half a rank's weights fit the other half only if both chose the same leaders.
        self._problem = {
            "sizes": list(layout.sizes),
            "facets": list(map(list, layout.facets)),
            "primes": geometry.primes.tolist(),
            "leaders": hashlib.sha256(geometry.nearness.astype("<u2").tobytes()).hexdigest(),
        }
        self._due = time.monotonic() + INTERVAL

    def is_due(self) -> bool:
        """Whether it is time to save again."""
        return time.monotonic() >= self._due

    def save(self, snapshot: Snapshot) -> None:
        """Replace the file by this state."""
        start = time.monotonic()
        header = {
            "format": FORMAT,
            "version": VERSION,
            **self._problem,
            "whitney": list(map(str, snapshot.whitney)),
        }
        with atomic_file(self._path) as file, zipfile.ZipFile(file, "w") as archive:
            archive.writestr("header.json", json.dumps(header))
            for name in _ARRAYS:
                with archive.open(name, "w", force_zip64=True) as member:
                    member.write(np.ascontiguousarray(getattr(snapshot, name), "<i8").reshape(-1).data)
        end = time.monotonic()
        self._due = end + max(INTERVAL, 20 * (end - start))

    def load(self) -> Snapshot | None:
        """The saved state, or `None` if the file is absent or empty. Any other file is refused."""
        path = Path(self._path)
        try:
            if not path.exists() or (path.is_file() and not path.stat().st_size):
                return None
            if not path.is_file():
                raise InputError("it is not a regular file")
            with zipfile.ZipFile(path) as archive:
                if any(member.compress_type != zipfile.ZIP_STORED for member in archive.infolist()):
                    raise InputError("it is not a checkpoint, whose members are never compressed")
                with archive.open("header.json") as member:
                    whitney = self._read_header(json.loads(member.read(_HEADER_BYTES)))
                return self._checked(whitney, *(np.frombuffer(archive.read(name), "<i8") for name in _ARRAYS))
        except InputError as error:
            raise InputError(f"cannot resume from {path}: {error}") from error
        except OSError as error:
            raise InputError(f"cannot resume from {path}: {error.strerror or error}") from error
        except (
            zipfile.BadZipFile,
            zlib.error,
            EOFError,
            KeyError,
            ValueError,
            TypeError,
            RuntimeError,
        ) as error:
            raise InputError(f"cannot resume from {path}: it is damaged, or not a checkpoint") from error

    def _read_header(self, header: Any) -> tuple[int, ...]:
        check_format(dict(header), {FORMAT: VERSION})
        check_keys(header, ["format", "version", *self._problem, "whitney"], [], "its header")
        for key, value in self._problem.items():
            if header[key] != value:
                raise InputError(f"it belongs to another count, as its {key} differ")
        whitney, rank = tuple(int(str(text)) for text in header["whitney"]), len(self._geometry.design)
        if not (1 <= len(whitney) <= rank - 2 or len(whitney) == rank + 1) or min(whitney) < 1:
            raise InputError("its Whitney numbers are not those of any stage of this count")
        return whitney

    def _checked(self, whitney: tuple[int, ...], *arrays: np.ndarray) -> Snapshot:
        """The kernel does not check its indices, so a mask must not reach it with a point off the grid."""
        words, primes = self._geometry.words, self._geometry.primes
        pending, found = (array.astype(np.int64).reshape(-1, words + len(primes)) for array in arrays[:2])
        totals = arrays[2].astype(np.int64).reshape(self._geometry.inverses.shape)
        last_bits = len(self._geometry.cells) % 64
        if last_bits and any((rows[:, words - 1] >> last_bits).any() for rows in (pending, found)):
            raise InputError("one of its flats has a point outside the grid")
        if any(
            ((part < 0) | (part >= primes)).any() for part in (pending[:, words:], found[:, words:], totals)
        ):
            raise InputError("one of its weights is not a residue")
        return Snapshot(whitney, pending, found, totals)
