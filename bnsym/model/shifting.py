"""Moving amounts between tables without changing the polynomial.

The Lagrange polynomials of a predictor add up to 1. So an amount that is taken from every entry of one
column can be added to any table that is indexed by all the predictor's parents. In a V-free graph the
table of the last parent is one.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from bnsym.exact.coefficients import Coefficient
from bnsym.exact.tables import Table, place_text, table_of
from bnsym.model.forms import family_axes, spread
from bnsym.model.polynomial import DecisionPolynomial

#: Gives the amount to take from a column, from the predictor, the parents' positions and the column.
Amount = Callable[[str, tuple[int, ...], Sequence[Coefficient]], Coefficient]


class Shift(NamedTuple):
    """What happened to one predictor's table."""

    predictor: str
    #: The table, with what the children passed up.
    before: Table
    #: What was taken from each column.
    amounts: Table
    #: The parent that got the amounts, or `None` if the constant did.
    receiver: str | None

    @property
    def shifted(self) -> Table:
        """The table with the amounts taken away."""
        return self.before - self.amounts[..., np.newaxis]


def shift_columns(polynomial: DecisionPolynomial, amount: Amount) -> tuple[list[Shift], Coefficient]:
    """Shift every column of a polynomial on a V-free graph, children first; also return the new constant."""
    g = polynomial.structure
    ranks = {name: rank for rank, name in enumerate(g.order)}
    tables, constant, shifts = dict(polynomial.tables), polynomial.constant, []
    for name in reversed(g.order):
        table = tables[name]
        configurations = table.shape[:-1]
        amounts = table_of(
            (amount(name, k, table[k].tolist()) for k in np.ndindex(configurations)), configurations
        )
        receiver = max(g.parents(name), key=ranks.__getitem__, default=None)
        if receiver is None:
            constant += amounts.item()
        else:
            tables[receiver] = tables[receiver] + spread(g, amounts, g.parents(name), g.family(receiver))
        shifts.append(Shift(name, table, amounts, receiver))
    return shifts, constant


def one_sided_column(polynomial: DecisionPolynomial) -> str | None:
    """A description of the first column that has entries of one sign and none of the other, if any."""
    for name, table in polynomial.tables.items():
        for index in np.ndindex(table.shape[:-1]):
            if side := sum({entry.sign() for entry in table[index]}):
                given = f" at {place_text(family_axes(polynomial.structure, name), index)}" if index else ""
                return f"the column of {name}{given} has no {'negative' if side > 0 else 'positive'} entry"
    return None
