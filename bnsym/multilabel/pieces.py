"""A chain in the predictors alone: once the earlier labels are fixed, p_k(x, y) is a polynomial in x."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from bnsym.exact.coefficients import ZERO
from bnsym.model.classifier import SIGNS
from bnsym.model.forms import spread
from bnsym.model.polynomial import DecisionPolynomial
from bnsym.model.structure import Point, Structure, point_text
from bnsym.model.values import Value
from bnsym.multilabel.display import ByLabel
from bnsym.support.limits import check_limit

if TYPE_CHECKING:
    from bnsym.multilabel.classifiers import Chain

#: Pieces of one label that are listed, empty ones included.
MAX_PIECES = 2**12


def restricted(
    polynomial: DecisionPolynomial, given: Mapping[str, Value], grid: Structure
) -> DecisionPolynomial:
    """The polynomial with the `given` variables fixed, over the others in the order of `grid`.

    What is left of each family moves into the table of its last member. So the graph keeps its edges
    between predictors, and gains those that join the parents of a fixed variable.

    >>> h = Structure({"a": 2, "b": 3, "y": 2}, [("a", "y"), ("b", "y")])
    >>> r = restricted(DecisionPolynomial.indicator(h, {"a": 1, "b": 2, "y": 0}), {"y": 0}, Structure({"a": 2, "b": 3}))
    >>> print(r, r.structure.edges)
    a*b^2/2 - a*b/2 (('a', 'b'),)
    """
    h = polynomial.structure
    if h.names == grid.names:
        return polynomial
    left = {name: [member for member in h.family(name) if member not in given] for name in h.names}
    homes = {name: max(members, key=h.order.index) for name, members in left.items() if members}
    g = grid.with_edges((s, home) for name, home in homes.items() for s in left[name] if s != home)
    g.check_table_size()
    tables = {name: np.full(g.shape(name), ZERO, dtype=object) for name in g.names}
    constant = polynomial.constant
    for name, table in polynomial.tables.items():
        part = table[
            tuple(h.value_position(s, given[s]) if s in given else slice(None) for s in h.family(name))
        ]
        if name in homes:
            tables[homes[name]] += spread(g, part, left[name], g.family(homes[name]))
        else:
            constant += part
    return DecisionPolynomial(g, tables, constant)


@dataclass(frozen=True, eq=False, repr=False)
class Piece:
    """One label of a chain on one region: the points where the chain predicts the `given` classes.

    ``point in piece`` tests membership without visiting the grid. A point at which a label in `given` is
    `TIE` lies in no region; every other point lies in exactly one region of each label.
    """

    label: str
    #: A class for each earlier label in this label's graph, in the order of the chain.
    given: dict[str, Value]
    #: The label's log-odds on the region, in the predictors alone.
    polynomial: DecisionPolynomial
    _chain: Chain
    _positions: Sequence[int] | None = None

    def __contains__(self, point: Point) -> bool:
        grid = self._chain.grid
        x = grid.point(grid.index(point))
        return not self.given or self.given.items() <= self._chain.decision(x).items()

    @cached_property
    def points(self) -> tuple[dict[str, Value], ...]:
        """The points of the region, in grid order."""
        if self._positions is None:
            return tuple(point for point in self._chain.grid.points() if point in self)
        return tuple(map(self._chain.grid.point_at, self._positions))

    def __repr__(self) -> str:
        return f"<Piece of {self.label} {f'where {point_text(self.given)}' if self.given else 'everywhere'}>"

    def __str__(self) -> str:
        return str(ByLabel({self.label: (self,)}))

    def _repr_latex_(self) -> str | None:
        return ByLabel({self.label: (self,)})._repr_latex_()


def _pieces(
    chain: Chain,
    label: str,
    earlier: Sequence[str],
    regions: Iterable[tuple[Sequence[int], list[int] | None]],
) -> tuple[Piece, ...]:
    polynomial, pieces = chain.models[label].decision_polynomial(), []
    for signs, positions in regions:
        given = {j: chain.models[j].classes[sign > 0] for j, sign in zip(earlier, signs, strict=True)}
        pieces.append(Piece(label, given, restricted(polynomial, given, chain.grid), chain, positions))
    return tuple(pieces)


def every_piece(chain: Chain, label: str, earlier: Sequence[str]) -> tuple[Piece, ...]:
    """A piece for each combination of classes of the `earlier` labels."""
    check_limit(2 ** len(earlier), MAX_PIECES, f"the number of pieces of {label}")
    return _pieces(chain, label, earlier, ((s, None) for s in itertools.product(SIGNS, repeat=len(earlier))))


def occupied_pieces(
    chain: Chain, label: str, earlier: Sequence[str], signs: Mapping[str, Sequence[int]]
) -> tuple[Piece, ...]:
    """A piece for each combination that occurs in `signs`, which gives every label on the whole grid."""
    regions = defaultdict(list)
    for position in range(chain.grid.grid_size):
        regions[tuple(signs[j][position] for j in earlier)].append(position)
    return _pieces(chain, label, earlier, sorted(item for item in regions.items() if 0 not in item[0]))
