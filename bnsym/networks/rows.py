"""Rows of data, in any of the forms that users have, as positions of values."""

import unicodedata
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from bnsym.exact.rationals import as_rational
from bnsym.model.structure import Structure
from bnsym.model.values import Values, value_text
from bnsym.support.errors import BnsymWarning, InputError
from bnsym.support.text import listing, shown

#: The position of a missing value.
MISSING = -1
_UNKNOWN = -2

#: A column: its distinct cells, and for each row a position among them.
_Column = tuple[Sequence[Any], np.ndarray]


def _plain(value: object) -> object:
    """A state without what programs add to it: Weka's quotes, the ``.0`` of a column with gaps, or TRUE for 1."""
    text = unicodedata.normalize("NFC", value_text(value)).replace("\\", "").strip("'\" ")
    number = as_rational(text) if len(text) < 100 and "e" not in text.lower() else None
    return {"false": 0, "true": 1}.get(text.lower(), text) if number is None else number


class StateMatcher:
    """Finds the value of the predictor `name` that a cell stands for."""

    def __init__(self, structure: Structure, name: str) -> None:
        self._values = Values(name, structure.values(name))

    @cached_property
    def _plain_positions(self) -> dict[object, int]:
        found: dict[object, int] = {}
        for position, key in enumerate(map(_plain, self._values)):
            found[key] = _UNKNOWN if key in found else position
        return found

    def find(self, cell: object) -> int:
        """A position, `MISSING` or less. ``?`` is missing unless it is a value itself."""
        if cell is None or (not isinstance(cell, str) and str(cell) in ("nan", "<NA>", "NaT")):
            cell = "?"
        if (position := self._values.find(cell)) is not None:
            return position
        if isinstance(cell, str) and cell.strip() in ("", "?"):
            return MISSING if (position := self._values.find("?")) is None else position
        return self._plain_positions.get(_plain(cell), _UNKNOWN)

    def position(self, cell: object) -> int:
        """`find`, with an error for a cell that is no value."""
        position = self.find(cell)
        return position if position >= MISSING else self._values.position(cell)


def _column(cells: Any, name: str) -> _Column:
    if isinstance(cells, str) or not hasattr(cells, "__len__") or getattr(cells, "ndim", 1) != 1:
        raise InputError(f"the column {name} must be a list of cells, not {shown(cells)}")
    if isinstance(getattr(cells, "dtype", None), np.dtype) and cells.dtype.kind in "iubf" and len(cells):
        array = np.ascontiguousarray(cells)
        if array.dtype.kind in "iu" and array.min() >= 0 and (top := int(array.max())) < 256:
            return range(top + 1), array
        distinct, codes = np.unique(array, return_inverse=True)
        return list(distinct), codes
    seen: dict[Any, int] = {}
    try:
        codes = np.array([seen.setdefault((type(cell), cell), len(seen)) for cell in cells], dtype=np.intp)
    except TypeError:
        raise InputError(f"the column {name} has a cell that is not a single value") from None
    return [cell for _, cell in seen], codes


def _named_columns(data: Any, names: Sequence[str]) -> Mapping[str, Any]:
    """Each column's cells by name, from anything but a data file."""
    if hasattr(data, "keys"):
        columns = {str(key): data[key] for key in data.keys()}  # noqa: SIM118
        is_numbered = hasattr(data, "columns") and list(data.columns) == list(range(len(names)))
        return dict(zip(names, columns.values(), strict=True)) if is_numbered else columns
    if isinstance(data, str | bytes) or not isinstance(data, Iterable):
        raise InputError(f"the data must be rows, columns or what read_data gives, not {shown(data)}")
    if hasattr(data, "toarray"):
        data = data.toarray()
    if isinstance(data, np.ndarray) and data.shape[1:] == (len(names),):
        turned = np.empty(data.shape[::-1], dtype=data.dtype)
        for k in range(0, len(data), 2048):  # a block stays in the cache while it is turned
            turned[:, k : k + 2048] = data[k : k + 2048].T
        return dict(zip(names, turned, strict=True))
    rows = list(data)
    if rows and all(isinstance(row, Mapping) for row in rows):
        return {str(key): [row.get(key) for row in rows] for key in {key: 0 for row in rows for key in row}}
    for number, row in enumerate(rows, 1):
        if isinstance(row, str | Mapping) or not hasattr(row, "__len__") or len(row) != len(names):
            raise InputError(f"row {number} needs one cell for each of {listing(names)}, but is {shown(row)}")
    return {name: [list(row)[j] for row in rows] for j, name in enumerate(names)}


def _columns(data: Any, names: Sequence[str]) -> tuple[dict[str, _Column], list[str], Callable[[int], str]]:
    """The predictors' columns, the names of the others, and how to name a row."""
    if type(data).__name__ == "DataTable":  # which belongs to a layer above this one
        found = {name: j for name in names if (j := data.find(name)) is not None}
        found = {name: j for name, j in found.items() if data.names[j] == name or data.names[j] not in names}
        return (
            {name: (data.texts[j], data.codes[:, j]) for name, j in found.items()},
            [name for j, name in enumerate(data.names) if j not in found.values()],
            lambda row: f"{data.path}, row {row + 1} (line {data.lines[row]})",
        )
    given = _named_columns(data, names)
    columns = {name: _column(given[name], name) for name in names if name in given}
    return columns, [name for name in given if name not in columns], lambda row: f"row {row + 1}"


def encode_rows(data: Any, structure: Structure, ignored: Sequence[str] = ()) -> np.ndarray:
    """An array of rows by predictors that holds positions, and `MISSING` for gaps and absent columns.

    Other columns are passed over; a note names them, but for the `ignored` ones, if a predictor has none.

    >>> g = Structure({"a": 2, "b": ["low", "mid", "high"]})
    >>> encode_rows([{"a": 1, "b": "high"}, {"a": "0"}], g).tolist()
    [[1, 2], [0, -1]]
    """
    columns, others, row_name = _columns(data, structure.names)
    if not columns:
        raise InputError(
            f"the data has no column for any of the predictors {listing(structure.names)}; "
            f"its columns are {listing(others) or 'none'}"
        )
    lengths = {len(codes) for _, codes in columns.values()}
    if len(lengths) > 1:
        raise InputError(f"the columns have different lengths: {listing(sorted(lengths))}")
    kind = np.min_scalar_type(-max(structure.sizes) - 1)
    result = np.full((lengths.pop(), len(structure.names)), MISSING, dtype=kind, order="F")
    for name, (cells, codes) in columns.items():
        positions = np.array(list(map(StateMatcher(structure, name).find, cells)), dtype=kind).take(codes)
        if positions.min(initial=0) < MISSING:
            row = int(np.argmax(positions < MISSING))
            raise InputError(
                f"{row_name(row)}, column {name}: {shown(cells[codes[row]])} is not a state of {name}; "
                f"its states are {listing(map(value_text, structure.values(name)), 30)}"
            )
        result[:, structure.position(name)] = positions
    if absent := [name for name in structure.names if name not in columns]:
        unused = [name for name in others if name not in ignored]
        note = f"the data has no column for {listing(absent)}, which is taken as missing in every row"
        warnings.warn(note + (f"; not used: {listing(unused)}" if unused else ""), BnsymWarning, stacklevel=3)
    return result
