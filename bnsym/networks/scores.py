"""What a classifier's decisions depend on: for each class a score, which is a product of terms.

Each entry of a term is held twice: exactly, and as its logarithm in fixed point. The logarithm is enclosed by
interval arithmetic, multiplied by a power of two (`unit`) and rounded, so it is off by less than 1. The
power is chosen so that no sum of them passes 2^53. Floating point therefore adds them without any rounding,
and the difference of two classes' sums is off by less than `slack`, twice the number of terms. Decisions
that are closer than that are made with the exact entries.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq

from bnsym.exact.coefficients import ZERO, exp, to_fmpq
from bnsym.exact.tables import map_table, table_of
from bnsym.model.classifier import Classifier
from bnsym.model.outcomes import IMPOSSIBLE, TIE, Undecided
from bnsym.model.structure import Index, Structure
from bnsym.model.values import Value
from bnsym.networks.arrays import centred
from bnsym.networks.classifier import Model, NetworkClassifier, check_model
from bnsym.networks.network import rearranged
from bnsym.networks.powers import Power, logarithm
from bnsym.networks.terms import Term

#: The codes of decisions that are no class. The code of a class is its position.
TIED, RULED_OUT, UNKNOWN = -1, -2, -3


class _Source(NamedTuple):
    """A table of exact scores, nested by `names` and then by the class."""

    owner: str | None
    names: Sequence[str]
    table: np.ndarray
    is_telling: bool = True


def _network_sources(model: NetworkClassifier) -> list[_Source]:
    sources = []
    for name, table in model.network.tables.items():
        family = model.network.structure.family(name)
        names = [member for member in family if member != model.class_name]
        if name == model.class_name:
            sources.append(_Source(None, names, map_table(to_fmpq, table * np.array(model.decision_weights))))
        elif model.class_name in family:
            table = rearranged(table, family, [*names, model.class_name])
            sources.append(_Source(name, names, map_table(to_fmpq, table)))
        elif not table.all():  # it cannot favour a class, but it can make an input impossible
            is_possible = map_table(lambda entry: fmpq(bool(entry)), table)[..., None]
            sources.append(_Source(name, names, is_possible.repeat(len(model.classes), axis=-1), False))
    return sources


def _polynomial_sources(model: Classifier) -> list[_Source]:
    """Scores 1 and e^r. They are rational if they can be, which is much faster."""
    r = model.decision_polynomial()
    r.check_numeric("the decision")
    is_rational = all(isinstance(exp(entry), Fraction) for entry in r.entries())

    def scores(table: np.ndarray) -> np.ndarray:
        exponents = (exponent for entry in table.flat for exponent in (ZERO, entry))
        entries = (to_fmpq(exp(e)) if is_rational else Power(e) for e in exponents)
        return table_of(entries, (*table.shape, 2))

    sources = [_Source(name, r.structure.family(name), scores(table)) for name, table in r.tables.items()]
    return [_Source(None, (), scores(table_of([r.constant], ()))), *sources]


def best_code(scores: Sequence[Any]) -> int:
    """The code of the decision that exact scores give."""
    best = max(scores)
    winners = [c for c, score in enumerate(scores) if score == best]
    return RULED_OUT if not best else winners[0] if len(winners) == 1 else TIED


def lead(low: np.ndarray, high: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For boxes by classes: the class with the greatest `low`, and its lead over every other `high`.

    The lead is +∞ if no other class is possible, and NaN if none is, or none is certain to be.
    """
    rows, leader = np.arange(len(low)), low.argmax(axis=1)
    rivals = np.full(len(low), -np.inf)
    for c, column in enumerate(high.T):
        np.maximum(rivals, np.where(leader == c, -np.inf, column), out=rivals)
    with np.errstate(invalid="ignore"):
        return leader, low[rows, leader] - rivals


class Scores:
    """The terms of a model over its predictors, whose positions are those in `structure`."""

    def __init__(self, model: Model) -> None:
        model = check_model(model)
        self.structure: Structure = model.structure
        self.classes: tuple[Value, ...] = model.classes
        sources = _polynomial_sources(model) if isinstance(model, Classifier) else _network_sources(model)
        logs = [np.vectorize(logarithm, otypes=[float])(source.table) for source in sources]
        greatest = sum(np.abs(table[table > -np.inf]).max(initial=0) for table in logs)
        #: What a logarithm is multiplied by. The three spare bits allow for centring and for differences.
        self.unit = 2.0 ** (49 - math.frexp(greatest + 1)[1])
        self.slack = 2.0 * len(sources)
        #: For each term, the predictor whose table it is, or `None` for that of the class.
        self.owners = [None if s.owner is None else self.structure.position(s.owner) for s in sources]
        self.terms = [
            Term.of(
                [self.structure.position(name) for name in source.names],
                source.table,
                centred(np.rint(table * self.unit)),
                source.is_telling,
            )
            for source, table in zip(sources, logs, strict=True)
        ]

    def exact(self, index: Index) -> list[Any]:
        """The score of each class at a point: its posterior, times its weight and a common factor."""
        rows = (term.exact[tuple(index[v] for v in term.scope)] for term in self.terms)
        return reduce(np.multiply, rows).tolist()

    def decision(self, code: int) -> Value | Undecided:
        """The decision that a code stands for."""
        return TIE if code == TIED else IMPOSSIBLE if code == RULED_OUT else self.classes[code]

    def certain_codes(self, low: np.ndarray, high: np.ndarray) -> np.ndarray:
        """For boxes of summed logarithms, the code of the decision that holds throughout, or `UNKNOWN`."""
        leader, gap = lead(low, high)
        codes = np.where(gap >= self.slack, leader, UNKNOWN)
        unsure = np.flatnonzero(np.isnan(gap))
        codes[unsure[(high[unsure] == -np.inf).all(axis=1)]] = RULED_OUT
        return codes

    def ceiling(self, ratio: Any) -> float:
        """An upper bound on the logarithm of a ratio of two scores, times `unit`."""
        return logarithm(ratio) * self.unit + 1
