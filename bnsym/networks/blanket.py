"""The decision polynomial of any network.

Given all other variables, a table whose family lacks the class cancels from the odds of two classes. Each of
the others adds the logarithm of a ratio of two entries, which is a sum of Lagrange products over its family.
"""

import math
import warnings
from fractions import Fraction

import numpy as np

from bnsym.exact.coefficients import Coefficient
from bnsym.exact.tables import map_table
from bnsym.model.forms import spread
from bnsym.model.polynomial import DecisionPolynomial
from bnsym.model.structure import Structure
from bnsym.model.values import Value
from bnsym.networks.network import Network, rearranged
from bnsym.support.errors import BnsymWarning
from bnsym.support.limits import MAX_POINTS, check_limit


def _zero_exponent(tables: list[np.ndarray], weight: Fraction) -> int:
    """A k such that ε = 10^−k is below the product of the tables' least positive entries, with the weight.

    A class that is possible scores at least that product, and one with an ε among its factors scores less.
    """
    least = math.prod(
        (min(filter(None, table.flat), default=1) for table in tables), start=min(weight, 1 / weight)
    )
    exponent = max(0, (least.denominator.bit_length() - least.numerator.bit_length() - 1) * 3 // 10)
    while least * 10**exponent <= 1:
        exponent += 1
    return exponent


def blanket_polynomial(
    network: Network, name: str, plus: int, minus: int, weight: Fraction, *, is_quiet: bool = False
) -> DecisionPolynomial:
    """log(weight · P(x, plus) / P(x, minus)) for two positions of the class `name`, with each 0 made an ε."""
    g = network.structure
    families = {v: [u for u in g.family(v) if u != name] for v in g.names if name in g.family(v)}
    pairs = {
        v: rearranged(network.tables[v], g.family(v), [name, *f])[[plus, minus]] for v, f in families.items()
    }
    exponent = 0
    if not all(pair.all() for pair in pairs.values()):
        exponent = _zero_exponent(list(pairs.values()), weight)
        if not is_quiet:
            warnings.warn(
                f"each zero in the tables was replaced by 1e-{exponent}: the polynomial has the right sign "
                "wherever one of its two classes is possible, but it is no longer the log-odds",
                BnsymWarning,
                stacklevel=3,
            )
    small = Coefficient.log(10) * -exponent
    tables, constant = {}, Coefficient.log(weight)
    for v, pair in pairs.items():
        logs = map_table(lambda entry: Coefficient.log(entry) if entry else small, pair)
        tables[v] = logs[0] - logs[1]
    # The table of the class goes to its last parent, which is no child of the class and so has no other.
    own, parents = tables.pop(name), families.pop(name)
    if parents:
        tables[parents[-1]], families[parents[-1]] = own, parents
    else:
        constant += own
    edges = [(parent, v) for v, family in families.items() for parent in family[:-1]]
    structure = Structure({v: g.values(v) for v in g.names if v != name}, edges)
    return DecisionPolynomial(structure, tables, constant)


def impossible_point(network: Network, name: str) -> dict[str, Value] | None:
    """The first point, of the variables other than `name`, that has probability 0; by trying them all."""
    g = network.structure
    if all(table.all() for table in network.tables.values()):
        return None
    predictors = Structure({v: g.values(v) for v in g.names if v != name})
    check_limit(predictors.grid_size, MAX_POINTS, "the number of points to list")
    axes = [*(v for v in predictors.names if g.size(v) > 1), name]
    is_possible = np.ones([g.size(v) for v in axes], dtype=bool)
    for v, table in network.tables.items():
        is_possible &= spread(g, table.astype(bool), g.family(v), axes)
    positions = np.flatnonzero(~is_possible.any(axis=-1))
    return predictors.point_at(int(positions[0])) if len(positions) else None
