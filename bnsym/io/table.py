"""A data file's cells as text, stored a column at a time as small integers."""

from __future__ import annotations

import itertools
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal

import numpy as np

from bnsym.support.errors import InputError
from bnsym.support.text import shown, suggestion

#: The text of a missing cell. An empty cell reads as this too.
MISSING = "?"

# A leading zero marks a code, such as 007, and not a number.
_NUMBER = re.compile(r"[+-]?(?:(?:0|[1-9][0-9]*)(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]{1,4})?")
_INVISIBLE = re.compile("[\ufeff\u200b\x00\x1a]")


def clean_text(text: str) -> str:
    """A cell without surrounding spaces or invisible marks, and with its accents composed."""
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).strip()


def numbers_of(texts: Iterable[str]) -> dict[str, Decimal] | None:
    """The number that each text spells, missing cells apart, or `None` if some text spells none."""
    present = [text for text in texts if text != MISSING]
    return {text: Decimal(text) for text in present} if all(map(_NUMBER.fullmatch, present)) else None


@dataclass(frozen=True, eq=False, repr=False)
class DataTable:
    """The rows of a data file. Every cell is text, and a missing one is `MISSING`.

    The cell in row i and column j is ``texts[j][codes[i, j]]``, so a million rows cost little, and
    whatever depends on a cell's text alone need be done only once for each of `texts`.
    """

    #: The file, for messages.
    path: str
    #: The names of the columns.
    names: tuple[str, ...]
    #: For each column, the distinct texts that occur in it.
    texts: tuple[tuple[str, ...], ...]
    #: Positions in `texts`, as an array of rows by columns.
    codes: np.ndarray
    #: The line of the file, counted from 1, on which each row begins.
    lines: np.ndarray
    #: The values that an ARFF file declares for its nominal columns, in its order.
    declared: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.lines)

    def __repr__(self) -> str:
        return f"<DataTable {self.path}: {len(self):,} rows of {len(self.names):,} columns>"

    def find(self, name: str) -> int | None:
        """Where the column `name` stands, if anywhere. Letter case matters only if it tells two apart."""
        if name in self.names:
            return self.names.index(name)
        key = clean_text(str(name)).casefold()
        matches = [j for j, other in enumerate(self.names) if other.casefold() == key]
        return matches[0] if len(matches) == 1 else None

    def position(self, name: str) -> int:
        """Where the column `name`, which must exist, stands."""
        position = self.find(name)
        if position is None:
            raise InputError(f"{self.path} has no column {shown(name)}; {suggestion(name, self.names)}")
        return position

    def column(self, name: str) -> list[str]:
        """The cells of one column."""
        j = self.position(name)
        return np.array(self.texts[j], dtype=object)[self.codes[:, j]].tolist()

    def rows(self) -> Iterator[tuple[str, ...]]:
        """The cells of each row."""
        return zip(*map(self.column, self.names), strict=True)

    def first_line(self, name: str, text: str) -> int:
        """The first line on which the column `name` holds `text`, which must be one of its `texts`."""
        j = self.position(name)
        return int(self.lines[np.argmax(self.codes[:, j] == self.texts[j].index(text))])

    def missing_rows(self, names: Iterable[str]) -> np.ndarray:
        """For each row, whether it has a missing cell in one of these columns."""
        found = np.zeros(len(self), dtype=bool)
        for j in map(self.position, names):
            if MISSING in self.texts[j]:
                found |= self.codes[:, j] == self.texts[j].index(MISSING)
        return found

    def select(self, keep: np.ndarray) -> DataTable:
        """The rows at which `keep` is true."""
        texts, codes = by_column(self.codes[keep], self.texts)
        return replace(self, texts=texts, codes=codes, lines=self.lines[keep])

    def respelt(self, spellings: Mapping[str, Mapping[str, str]]) -> DataTable:
        """The table with some texts replaced: ``spellings[column][old]`` is the new one."""
        words = [
            [spellings.get(name, {}).get(text, text) for text in texts]
            for name, texts in zip(self.names, self.texts, strict=True)
        ]
        texts, codes = by_column(self.codes, words)
        return replace(self, texts=texts, codes=codes)


def by_column(
    codes: np.ndarray, words: Sequence[Sequence[str]]
) -> tuple[tuple[tuple[str, ...], ...], np.ndarray]:
    """Recode the cells ``words[j][codes[i, j]]``, so that each column lists just its own texts, once."""
    texts, result = [], np.array(codes, dtype=np.int32, order="F")
    for j, column in enumerate(result.T):
        if len(words[j]) > len(column):  # far more words than this column uses: do not visit them all
            used, column[:] = np.unique(column, return_inverse=True)
            slots = np.arange(len(used))
        else:
            used = slots = np.flatnonzero(np.bincount(column))
        distinct: dict[str, int] = {}
        recode = np.zeros(slots.max(initial=0) + 1, dtype=np.int32)
        recode[slots] = [distinct.setdefault(words[j][k], len(distinct)) for k in used.tolist()]
        column[:] = recode[column]
        texts.append(tuple(distinct))
    result.flags.writeable = False
    return tuple(texts), result


def encode(
    rows: Iterable[Sequence[str]], width: int, clean: Callable[[str], str]
) -> tuple[list[str], np.ndarray]:
    """Words and codes for rows of `width` raw cells. `clean` runs once for each distinct cell."""
    seen: dict[str, int] = defaultdict(itertools.count().__next__)
    codes = np.fromiter(map(seen.__getitem__, itertools.chain.from_iterable(rows)), dtype=np.int32)
    return [clean(raw) for raw in seen], codes.reshape(-1, width)
