"""From a decision polynomial back to a classifier whose log-odds it is."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from bnsym.exact.coefficients import ZERO, Coefficient, Positive, exp, total
from bnsym.exact.normalisers import log_sum
from bnsym.exact.tables import Table, map_table, table_of
from bnsym.model.classifier import Classifier
from bnsym.model.distributions import read_prior
from bnsym.model.fixed_prior import recentred
from bnsym.model.naming import FreshNames
from bnsym.model.polynomial import DecisionPolynomial
from bnsym.model.shifting import one_sided_column, shift_columns
from bnsym.model.steps import RebuildStep, RebuildSteps
from bnsym.support.errors import InputError
from bnsym.support.text import shown

_log = Coefficient.log


def _fresh_names(polynomial: object) -> FreshNames:
    if not isinstance(polynomial, DecisionPolynomial):
        raise InputError(f"expected a DecisionPolynomial, not {shown(polynomial)}")
    return FreshNames(polynomial.structure, polynomial.entries())


def _prior_with(log_odds: Coefficient, fresh: FreshNames) -> list[Positive]:
    whole = log_sum([(1, ZERO), (1, log_odds)], fresh("Z"))
    return [exp(-whole), exp(log_odds - whole)]


def rebuild_steps(polynomial: DecisionPolynomial) -> RebuildSteps:
    """`rebuild` with a free prior, one step for each predictor, for a reader who follows the proof."""
    fresh, g = _fresh_names(polynomial), polynomial.structure
    g.check_v_free("rebuilding from arbitrary coefficients")

    def log_mean(name: str, index: tuple[int, ...], column: Sequence[Coefficient]) -> Coefficient:
        return log_sum([(Fraction(1, len(column)), entry) for entry in column], fresh("Z", name, index))

    shifts, constant = shift_columns(polynomial, log_mean)
    steps, tables = [], {}
    for shift in shifts:
        uniform = Fraction(1, g.size(shift.predictor))
        plus = map_table(exp, shift.shifted + _log(uniform))
        tables[shift.predictor] = {-1: table_of([uniform] * plus.size, plus.shape), +1: plus}
        steps.append(RebuildStep(g, shift.predictor, shift.before, shift.amounts, plus, shift.receiver))
    return RebuildSteps(tuple(steps), constant, Classifier(g, _prior_with(constant, fresh), tables))


def rebuild(polynomial: DecisionPolynomial, *, prior: object = None) -> Classifier:
    """A BAN on the polynomial's V-free graph whose log-odds are exactly the polynomial (Theorem 10).

    One pass takes children before parents. With Z(k) the mean of exp β(· | k), a predictor with m values
    gets P(j | k, −1) = 1/m and P(j | k, +1) = exp β(j | k) / (m Z(k)), and log Z moves into the table of its
    last parent, whose family holds all its parents. A Z that is not rational keeps a name, and the
    classifier lists its `definitions`. The cost is linear in the size of the tables.

    Parameters
    ----------
    polynomial
        With a free prior, its coefficients may be symbolic.
    prior
        A fixed P(C = +1). Then the coefficients must be numbers, and the polynomial must either lie on both
        sides of the prior log-odds somewhere on the grid, or equal them everywhere.

    Examples
    --------
    >>> from bnsym import Structure
    >>> g = Structure({"a": [0, 1], "b": [0, 2, 4]}, edges=[("a", "b")])
    >>> r = DecisionPolynomial(g, {"b": [["log(2)", 0, 0], [0, "-log(3)", 0]]})
    >>> model = rebuild(r)
    >>> model.table("b", +1), model.decision_polynomial() == r
    ([[1/2, 1/4, 1/4], [3/7, 1/7, 3/7]], True)
    >>> rebuild(r, prior="1/2").prior
    Fraction(1, 2)
    """
    if prior is None:
        return rebuild_steps(polynomial).classifier
    fresh, priors = _fresh_names(polynomial), read_prior(prior)
    centred = recentred(polynomial, _log(priors[+1]) - _log(priors[-1]))
    return Classifier(centred.structure, list(priors.values()), _tables_by_columns(centred, fresh))


def _balancing_distribution(column: Sequence[Coefficient], names: Sequence[str]) -> list[Coefficient]:
    """log q for a positive distribution with Σ q_j exp(β_j) = 1.

    Entries above 0 get the total shortfall Σ (1 − t_j) of those below, and the others the total excess.
    """
    signs = [entry.sign() for entry in column]
    if not any(signs):
        return [-_log(len(column))] * len(column)
    gaps = {
        side: log_sum(
            [
                s
                for c, sign in zip(column, signs, strict=True)
                if sign == side
                for s in ((side, c), (-side, ZERO))
            ],
            name,
        )
        for side, name in zip((-1, +1), names, strict=False)
    }
    weights = [gaps[-1] if sign > 0 else gaps[+1] for sign in signs]
    whole = log_sum([(1, weight) for weight in weights], names[2])
    return [total((weight, -whole)) for weight in weights]


def _tables_by_columns(polynomial: DecisionPolynomial, fresh: FreshNames) -> dict[str, dict[int, Table]]:
    tables = {}
    for name, table in polynomial.tables.items():
        logs = []
        for index in np.ndindex(table.shape[:-1]):
            logs += _balancing_distribution(
                list(table[index]), [fresh(letter, name, index) for letter in "LUZ"]
            )
        minus = table_of(logs, table.shape)
        tables[name] = {-1: map_table(exp, minus), +1: map_table(exp, minus + table)}
    return tables


def rebuild_by_columns(polynomial: DecisionPolynomial) -> Classifier:
    """The BAN, on any graph, whose log-ratios are the coefficients as they stand (Corollary 4).

    The constant becomes the prior log-odds, so without one the prior is uniform. The coefficients must be
    numbers, and each column must have both signs or be all zero; otherwise an error names the column.

    >>> from bnsym import Structure
    >>> r = DecisionPolynomial(Structure([2, 3]), {"x1": ["log(3)", "-log(2)"]})
    >>> model = rebuild_by_columns(r)
    >>> model.prior, model.table("x1", -1), model.table("x1", +1)
    (Fraction(1, 2), [1/5, 4/5], [3/5, 2/5])
    """
    fresh = _fresh_names(polynomial)
    polynomial.check_numeric("rebuilding column by column")
    if fault := one_sided_column(polynomial):
        raise InputError(f"{fault}, but a column of log-ratios has both signs or is all zero")
    prior = _prior_with(polynomial.constant, fresh)
    return Classifier(polynomial.structure, prior, _tables_by_columns(polynomial, fresh))
