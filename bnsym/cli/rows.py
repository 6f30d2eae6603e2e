"""The rows that ``bnsym classify`` answers for."""

import re
import warnings
from dataclasses import replace
from typing import Any

import numpy as np

from bnsym.io.data import _read_text, read_data
from bnsym.io.table import MISSING, DataTable, by_column
from bnsym.support.errors import BnsymWarning
from bnsym.support.text import listing

_EMPTY_ROW = re.compile(r'^[ "]*+(?:[,;|\t][ "]*+)++$|^""$', re.MULTILINE)


def _empty_lines(table: DataTable, text: str) -> list[int]:
    """The lines below the header that hold a row of empty cells."""
    found, line, seen = set(), 1, 0
    for match in _EMPTY_ROW.finditer(text):
        line, seen = line + text.count("\n", seen, match.start()), match.start()
        if sum(map(match[0].count, ",;|\t")) >= len(table.names) - 1:
            found.add(line)
    first = int(table.lines[0])
    while first - 1 in found:
        first -= 1
    return sorted(line for line in found if line >= first)


def read_rows(path: str, **reading: Any) -> DataTable:
    """`read_data`, but a row of empty cells stays: it is an input too, and later rows keep their numbers."""
    table = read_data(path, **reading)
    lines = _empty_lines(table, _read_text(path, reading.get("encoding")))
    if not lines:
        return table
    note = f"{path}: every cell on line {listing(lines)} is empty, so every value there is taken as missing"
    warnings.warn(note, BnsymWarning, stacklevel=2)
    places = np.searchsorted(table.lines, lines)
    codes = np.insert(table.codes, places, list(map(len, table.texts)), axis=0)
    texts, codes = by_column(codes, [(*own, MISSING) for own in table.texts])
    return replace(table, texts=texts, codes=codes, lines=np.insert(table.lines, places, lines))
