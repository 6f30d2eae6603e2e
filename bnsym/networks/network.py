"""Any discrete Bayesian network, with exact rational tables."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from types import MappingProxyType
from typing import Any

import numpy as np

from bnsym.exact.rationals import to_rational
from bnsym.exact.tables import read_table
from bnsym.model.forms import family_axes
from bnsym.model.structure import Point, Structure, check_structure, point_text
from bnsym.support.errors import InputError
from bnsym.support.text import plural, shown


def column_name(structure: Structure, name: str, parents: Sequence[str], index: Sequence[int]) -> str:
    """A column of a table, for a message: ``P(b | a=0)``."""
    given = {parent: structure.values(parent)[k] for parent, k in zip(parents, index, strict=True)}
    return f"P({name} | {point_text(given)})" if given else f"P({name})"


def rearranged(table: np.ndarray, axes: Sequence[str], wanted: Sequence[str]) -> np.ndarray:
    """A table that is nested by the variables `axes`, nested by the same ones in the order `wanted`."""
    return table.transpose([list(axes).index(name) for name in wanted])


def _checked_table(structure: Structure, name: str, given: Any) -> np.ndarray:
    shape = structure.shape(name)
    table = read_table(given, family_axes(structure, name), f"the table of {name}", to_rational)
    entries = table.ravel().tolist()
    for number, index in enumerate(np.ndindex(shape[:-1])):
        column = entries[number * shape[-1] : (number + 1) * shape[-1]]
        if any(entry.numerator < 0 for entry in column):
            problem = f"has the negative entry {shown(min(column))}"
        elif sum(column) != 1:
            problem = f"sums to {shown(sum(column))}, not to 1"
        else:
            continue
        raise InputError(
            f"the column {column_name(structure, name, structure.parents(name), index)} {problem}"
        )
    return table


class Network:
    """A distribution P(x) = ∏ P(x_i | pa(i)) over the variables of a structure. Immutable.

    No variable is a class yet, and entries may be 0. `NetworkClassifier` chooses a class.

    Parameters
    ----------
    structure
        All the variables, and the graph.
    tables
        Each variable's probabilities, nested by its parents in order of declaration and then by its own
        value. Every column must sum to exactly 1.

    Examples
    --------
    >>> g = Structure({"a": 2, "b": ["low", "mid", "high"]}, [("a", "b")])
    >>> network = Network(g, {"a": [0.25, 0.75], "b": [["1/3", "2/3", 0], [0.1, 0.2, 0.7]]})
    >>> network.probability({"a": 1, "b": "mid"})
    Fraction(3, 20)
    """

    def __init__(self, structure: Structure, tables: Mapping[str, Any]) -> None:
        self.structure = check_structure(structure)
        if not isinstance(tables, Mapping):
            raise InputError(f"the tables must map each variable to its table, not {shown(tables)}")
        structure.check_table_size()
        for name in tables:
            structure.position(name)
        for name in structure.names:
            if name not in tables:
                raise InputError(f"{name} has no table")
        #: Object arrays of `Fraction`, each shaped ``structure.shape(name)``.
        self.tables: Mapping[str, np.ndarray] = MappingProxyType(
            {name: _checked_table(structure, name, tables[name]) for name in structure.names}
        )

    def probability(self, point: Point) -> Fraction:
        """The probability of a point, which gives every variable a value."""
        index = dict(zip(self.structure.names, self.structure.index(point), strict=True))
        entries = (t[tuple(index[v] for v in self.structure.family(name))] for name, t in self.tables.items())
        return math.prod(entries, start=Fraction(1))

    def with_values(self, name: str, values: Sequence[Any]) -> Network:
        """The same distribution, with the values of one variable listed in another order."""
        g = self.structure
        order = [g.value_position(name, value) for value in values]
        if sorted(order) != list(range(g.size(name))):
            raise InputError(f"each value of {name} must be listed once")
        tables = {
            v: table.take(order, axis=g.family(v).index(name)) if name in g.family(v) else table
            for v, table in self.tables.items()
        }
        return Network(Structure(g.predictors | {name: [g.values(name)[k] for k in order]}, g.edges), tables)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Network):
            return NotImplemented
        return self.structure == other.structure and all(
            np.array_equal(table, other.tables[name]) for name, table in self.tables.items()
        )

    def __hash__(self) -> int:
        return hash(self.structure)

    def __reduce__(self) -> tuple[Any, ...]:
        return Network, (self.structure, dict(self.tables))

    def __repr__(self) -> str:
        sizes = plural(len(self.structure.names), "variable"), plural(len(self.structure.edges), "edge")
        return f"<Network of {sizes[0]} and {sizes[1]}>"
