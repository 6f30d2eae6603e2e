"""Exact decisions and posteriors for many rows."""

from __future__ import annotations

from typing import Any

import numpy as np

from bnsym.exact.coefficients import to_fmpq, to_fraction
from bnsym.model.classifier import Classifier
from bnsym.model.outcomes import Undecided
from bnsym.model.values import Value
from bnsym.networks.arrays import group_numbers
from bnsym.networks.classifier import Model, check_model
from bnsym.networks.elimination import Elimination
from bnsym.networks.powers import Power
from bnsym.networks.rows import MISSING, encode_rows
from bnsym.networks.scores import RULED_OUT, TIED, UNKNOWN, Scores, best_code
from bnsym.support.errors import InputError
from bnsym.support.limits import Budget, check_budget
from bnsym.support.progress import Progress, silent
from bnsym.support.text import plural

_BLOCK = 2**14


def _distinct(codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct rows, and for each row its position among them."""
    numbers = group_numbers(codes.T + 1, len(codes))
    _, first, inverse = np.unique(numbers, return_index=True, return_inverse=True)
    return codes[first], inverse


class Classification:
    """The answers for rows of data. `classify` makes it."""

    def __init__(self, model: Model, codes: np.ndarray, budget: Budget, progress: Progress) -> None:
        self._model = model
        self._codes = codes
        self._scores = Scores(model)
        self.classes = model.classes
        is_missing = codes == MISSING
        if isinstance(model, Classifier) and is_missing.any():
            row, column = np.argwhere(is_missing)[0]
            fault = "weights, which give no distribution" if model.is_weighted() else "irrational tables"
            raise InputError(
                f"row {row + 1} has no value for {model.structure.names[column]}, and it cannot be summed "
                f"out of a classifier with {fault}; fill it in, or convert the classifier to BIF first"
            )
        found = np.empty(len(codes), dtype=np.intp)
        for start in range(0, len(codes), _BLOCK):
            budget.check("classifying")
            found[start : start + _BLOCK] = self._quick_codes(codes[start : start + _BLOCK])
        if len(close := np.flatnonzero(found == UNKNOWN)):
            rows, inverse = _distinct(codes[close])
            weights = (
                1 if isinstance(model, Classifier) else np.array(list(map(to_fmpq, model.decision_weights)))
            )
            exact = self._exact(rows, budget, progress) * weights
            found[close] = np.array(list(map(best_code, exact.tolist())))[inverse]
        decisions = [self._scores.decision(code) for code in (*range(len(self.classes)), RULED_OUT, TIED)]
        #: For each row a class, `TIE` or `IMPOSSIBLE`.
        self.decisions: list[Value | Undecided] = np.array(decisions, dtype=object)[found].tolist()

    def _quick_codes(self, codes: np.ndarray) -> np.ndarray:
        """The decisions that the logarithms settle. A missing value with nothing observed below drops out."""
        g, is_missing = self._model.structure, codes == MISSING
        has_gaps = is_missing.any(axis=0)
        logs = np.zeros((len(codes), len(self.classes)))
        for term, owner in zip(self._scores.terms, self._scores.owners, strict=True):
            flat = codes[:, term.scope[0]].astype(np.intp) if term.scope else 0
            for v in term.scope[1:]:
                flat = flat * g.sizes[v] + codes[:, v]
            part = term.logs.reshape(-1, len(self.classes)).take(flat, axis=0, mode="clip")
            if owner is not None and has_gaps[owner]:
                part[is_missing[:, owner]] = 0
            logs += part
        found = self._scores.certain_codes(logs, logs)
        if has_gaps.any() and not isinstance(self._model, Classifier):
            for parent, child in self._model.network.structure.edges:
                if parent != self._model.class_name:
                    is_seen = child == self._model.class_name or ~is_missing[:, g.position(child)]
                    found[is_missing[:, g.position(parent)] & is_seen] = UNKNOWN
        return found

    def _exact(self, codes: np.ndarray, budget: Budget, progress: Progress) -> np.ndarray:
        """For each row, numbers in proportion to the posteriors."""
        if isinstance(self._model, Classifier):
            scores = []
            for index in codes.tolist():
                budget.check("classifying")
                scores.append(self._scores.exact(index))
            return np.array(scores, dtype=object).reshape(len(codes), len(self.classes))
        network, name = self._model.network, self._model.class_name
        codes = np.insert(codes, network.structure.position(name), MISSING, axis=1)
        return Elimination(network, name).joints(codes, budget, progress)

    def posteriors(
        self, *, budget: Budget | None = None, progress: Progress = silent
    ) -> list[dict[Value, Any] | None]:
        """For each row, each class's exact probability as a `Fraction`; `None` for an impossible row.

        A classifier with irrational odds gives SymPy expressions instead. Equal rows share one dictionary.
        """
        if not len(self):
            return []
        rows, inverse = _distinct(self._codes)
        found: list[dict[Value, Any] | None] = []
        for index, scores in zip(
            rows, self._exact(rows, check_budget(budget), progress).tolist(), strict=True
        ):
            if isinstance(scores[0], Power):
                found.append(self._model.posterior(self._model.structure.point(index)))
            elif total := sum(scores):
                found.append({c: to_fraction(s / total) for c, s in zip(self.classes, scores, strict=True)})
            else:
                found.append(None)
        return [found[k] for k in inverse.tolist()]

    def __len__(self) -> int:
        return len(self.decisions)

    def __repr__(self) -> str:
        return f"<Classification of {plural(len(self), 'row')}>"


def classify(
    model: Model, data: Any, *, budget: Budget | None = None, progress: Progress = silent
) -> Classification:
    """The exact decision for each row of `data`, and on request its posterior.

    Sums of logarithms with a rigorous error bound settle most complete rows, in time linear in the data;
    close calls are settled in rationals. Missing values are summed out exactly, by variable elimination.

    Parameters
    ----------
    data
        What `read_data` gives, a data frame, a mapping of columns, a list of dictionaries, or an array or
        list of rows in the order of ``model.structure.names``. `None`, NaN, an empty cell, ``"?"`` and an
        absent column are missing; but where ``?`` is one of a predictor's states, a missing cell is that.

    Examples
    --------
    >>> from bnsym import Structure
    >>> tables = {"x1": {-1: [0.8, 0.2], 1: [0.4, 0.6]}, "x2": {-1: [0.1, 0.1, 0.8], 1: [0.2, 0.7, 0.1]}}
    >>> result = classify(Classifier(Structure([2, 3]), "1/2", tables), [[0, 0], [1, 2], [1, None]])
    >>> result.decisions, result.posteriors()[2]
    ([TIE, -1, 1], {-1: Fraction(1, 4), 1: Fraction(3, 4)})
    """
    model = check_model(model)
    codes = encode_rows(data, model.structure, ignored=[model.class_name])
    return Classification(model, codes, check_budget(budget), progress)
