"""Nested tables of exact numbers, held as read-only NumPy arrays of objects."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from typing import Any

import numpy as np

from bnsym.exact.rationals import as_rational
from bnsym.support.errors import BnsymError, InputError
from bnsym.support.text import listing, shown

Table = np.ndarray
#: For each level of nesting, the variable's name and its values.
Axes = Sequence[tuple[str, Sequence[Any]]]


def table_of(entries: Iterable[Any], shape: Sequence[int]) -> Table:
    """The table with these entries, the last axis running fastest."""
    table = np.fromiter(entries, dtype=object).reshape(shape)
    table.flags.writeable = False
    return table


def map_table(function: Callable[[Any], Any], table: Table) -> Table:
    """The table of `function` of each entry."""
    return table_of(map(function, table.ravel()), table.shape)


def place_text(axes: Axes, index: Sequence[Any]) -> str:
    """Where an index leads, for a message: ``a=0, b=low``. It may stop short of the last axis."""
    return ", ".join(f"{name}={values[j]}" for (name, values), j in zip(axes, index, strict=False))


def _by_label(labels: Iterable[Any], items: list[Any], values: Sequence[Any]) -> list[Any] | None:
    """The items in the order of `values`, if their labels are just those values."""

    def key(label: object) -> object:
        number = as_rational(label)
        return str(label) if number is None else number

    found = dict(zip(map(key, labels), items, strict=True))
    wanted = list(map(key, values))
    return (
        [found[k] for k in wanted]
        if len(items) == len(found) == len(wanted) and found.keys() == set(wanted)
        else None
    )


def _items(thing: Any, values: Sequence[Any] = ()) -> list[Any] | None:
    """One level of a table in the order of `values`, or `None` if `thing` is no such level."""
    if isinstance(thing, list):
        return thing
    if isinstance(thing, Mapping):
        return _by_label(thing, list(thing.values()), values)
    if hasattr(
        thing, "iloc"
    ):  # a series or a data frame, whose labels count unless they are the default ones
        items = [thing.iloc[i] for i in range(len(thing))]
        is_unlabelled = type(thing.index).__name__ == "RangeIndex"
        return _by_label(thing.index, items, values) or (items if is_unlabelled else None)
    if getattr(thing, "is_Matrix", False):
        return thing.tolist() if thing.cols > 1 else list(thing)
    if isinstance(thing, str | bytes | Set) or getattr(thing, "ndim", 1) == 0:
        return None
    return list(thing) if isinstance(thing, Iterable) and hasattr(thing, "__len__") else None


def read_table(given: object, axes: Axes, what: str, convert: Callable[[Any, str], Any]) -> Table:
    """Check the nesting of a user's table, and pass each entry and its description through `convert`.

    >>> read_table([[1, 2, 3], [4, 5]], [("a", "xy"), ("b", range(3))], "the table", lambda entry, _: entry)
    Traceback (most recent call last):
    bnsym.support.errors.InputError: the table at a=y needs 3 entries, one for each value of b, but has 2
    """
    shape = [len(values) for _, values in axes]

    def describe(position: int, depth: int) -> str:
        return f"{what} at {place_text(axes, np.unravel_index(position, shape[:depth]))}" if depth else what

    level: list[Any] = [given]
    for depth, (name, values) in enumerate(axes):
        below: list[Any] = []
        for position, thing in enumerate(level):
            items = _items(thing, values)
            if items is None or len(items) != len(values):
                found = f"is {shown(thing)}" if items is None else f"has {len(items)}"
                if items is None and hasattr(thing, "keys"):
                    found = f"is labelled {listing(getattr(thing, 'index', thing))}"
                needs = f"needs {len(values)} entries, one for each value of {name}"
                raise InputError(f"{describe(position, depth)} {needs}, but {found}")
            below += items
        level = below
    entries = []
    for position, entry in enumerate(level):
        try:
            entries.append(convert(entry, what))
        except BnsymError:  # describing every place would cost more than reading the numbers
            where = describe(position, len(axes))
            if _items(entry) is not None:
                raise InputError(f"{where} must be one number, but is nested further") from None
            try:
                convert(entry, where)
            except BnsymError as error:
                raise error from None
            raise
    return table_of(entries, shape)
