"""Moving amounts between the constant and the tables, so that the constant suits a fixed prior."""

import math
from collections.abc import Callable

import numpy as np

from bnsym.model.forms import spread
from bnsym.model.structure import Structure
from bnsym.represent.evidence import Coefficients
from bnsym.represent.system import free_predictors


def _levelled(structure: Structure, r: Coefficients, level: Callable[..., np.ndarray]) -> Coefficients:
    """The same polynomial, with the `level` (least or greatest entry) of every free column made 0.

    Children come first. What a column gives up goes to the last parent, whose family holds the other
    parents, or from a root to the constant.
    """
    constant = r.constant
    tables = {
        name: np.array(r.tables[name], dtype=object).reshape(structure.shape(name)) for name in r.tables
    }
    for name in reversed(free_predictors(structure)):
        amounts = level(tables[name], axis=-1, keepdims=True)
        tables[name] -= amounts
        if parents := structure.parents(name):
            heir = max(parents, key=structure.order.index)
            tables[heir] += spread(structure, amounts[..., 0], parents, structure.family(heir))
        else:
            constant += amounts.item()
    return Coefficients(constant, {name: t.reshape(-1, t.shape[-1]).tolist() for name, t in tables.items()})


def leaning(structure: Structure, r: Coefficients, lean: int) -> Coefficients | None:
    """Balanced tables for a multiple of the balanced `r`, with a constant of sign `lean`, if shifts suffice.

    Levelling at the least entries makes the constant as low as it can be, and at the greatest as high; a
    mixture of the two is still balanced. On a V-free graph those constants are the least and greatest
    values of r, so this fails only if r has one sign on the whole grid.
    """
    low, high = _levelled(structure, r, np.min), _levelled(structure, r, np.max)
    if lean:
        extreme = high if lean > 0 else low
        return extreme if lean * extreme.constant > 0 else None
    if not low.constant <= 0 <= high.constant:
        return None
    if low.constant == 0:
        return low
    divisor = math.gcd(low.constant, high.constant)
    a, b = high.constant // divisor, -low.constant // divisor
    mixed = {
        n: a * np.array(low.tables[n], dtype=object) + b * np.array(high.tables[n], dtype=object)
        for n in r.tables
    }
    return Coefficients(0, {name: table.tolist() for name, table in mixed.items()})


def nudged(r: Coefficients, lean: int) -> Coefficients:
    """`r`, whose constant is 0 or has the sign `lean`, with the same signs and a constant of sign `lean`."""
    if r.constant or not lean:
        return r
    return Coefficients(lean, {n: [[2 * e for e in column] for column in t] for n, t in r.tables.items()})
