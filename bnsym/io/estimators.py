"""Fitted naive Bayes estimators of scikit-learn, exactly: from their counts, not their logarithms."""

import warnings
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from bnsym.exact.rationals import to_rational
from bnsym.exact.tables import map_table
from bnsym.model.structure import Structure
from bnsym.networks.classifier import Model, NetworkClassifier, with_class
from bnsym.networks.network import Network
from bnsym.support.errors import BnsymWarning, InputError
from bnsym.support.extras import import_extra
from bnsym.support.text import plural, shown

#: What scikit-learn raises a smaller alpha to, unless `force_alpha` is set.
_LEAST_ALPHA = Fraction(1, 10**10)


def _exact(numbers: Any, what: str) -> np.ndarray:
    return map_table(lambda number: to_rational(number, what), np.asarray(numbers))


def _check_fitted(estimator: Any) -> None:
    if not hasattr(estimator, "n_features_in_"):
        raise InputError(f"this {type(estimator).__name__} is not fitted; call its fit method first")


def _prior(estimator: Any) -> np.ndarray:
    if estimator.class_prior is not None:
        weights = _exact(estimator.class_prior, "an entry of class_prior")
    else:
        weights = _exact(
            estimator.class_count_ if estimator.fit_prior else [1] * len(estimator.classes_), "a count"
        )
    if len(weights) != len(estimator.classes_) or min(weights) < 0 or not weights.any():
        raise InputError(
            "the prior of the estimator needs a weight from 0 up for each class, not all of them 0"
        )
    return weights / weights.sum()


def _counts(estimator: Any) -> list[np.ndarray]:
    """For each feature, an array of classes by values."""
    if hasattr(estimator, "category_count_"):
        return [_exact(counts, "a count") for counts in estimator.category_count_]
    totals = _exact(estimator.class_count_, "a count")
    counts = []
    for ones in _exact(estimator.feature_count_, "a count").T:
        # With sample weights, two float sums of the same rows can differ in their last digits.
        zeros = np.where(abs(totals - ones) * 10**14 <= totals, totals * 0, totals - ones)
        counts.append(np.stack([zeros, ones], axis=1))
    return counts


def _tables(estimator: Any, names: Sequence[str], prior: np.ndarray) -> list[np.ndarray]:
    alphas = _exact(np.broadcast_to(estimator.alpha, len(names)), "alpha")
    tables = []
    for name, counts, alpha in zip(names, _counts(estimator), alphas, strict=True):
        weights = counts + (alpha if estimator.force_alpha else max(alpha, _LEAST_ALPHA))
        if weights.min() < 0:
            raise InputError(
                f"the estimator has a negative count for {name}; were its data other than 0 and 1?"
            )
        for c in np.flatnonzero(weights.sum(axis=1) == 0):
            if prior[c]:
                raise InputError(
                    f"with alpha=0 and no rows of class {estimator.classes_[c]}, {name} has no table"
                )
            weights[c] = Fraction(1)  # the class is impossible, so its column does not matter
        tables.append(weights / weights.sum(axis=1, keepdims=True))
    return tables


def _check_current(estimator: Any, prior: np.ndarray, tables: Sequence[np.ndarray]) -> None:
    """Refuse an estimator that does not predict with these tables, as after `set_params`."""
    fitted = [np.exp(logs) for logs in estimator.feature_log_prob_]
    ours = [table.astype(float) for table in tables]
    if not hasattr(estimator, "category_count_"):
        fitted, ours = list(np.transpose(fitted)), [table[:, 1] for table in ours]
    weights = np.exp(estimator.class_log_prior_)
    for theirs, mine in zip([weights / weights.sum(), *fitted], [prior.astype(float), *ours], strict=True):
        if not (np.isclose(theirs, mine, rtol=1e-5, atol=1e-12) | np.isnan(theirs)).all():
            raise InputError(
                "the estimator's settings or probabilities changed after it was fitted; fit it again"
            )


def _naive_bayes(estimator: Any, names: Sequence[str], class_name: str) -> NetworkClassifier:
    kinds = import_extra("sklearn.naive_bayes", "sklearn")
    if not isinstance(estimator, kinds.CategoricalNB | kinds.BernoulliNB):
        raise InputError(
            "bnsym imports CategoricalNB and BernoulliNB, alone or in a ClassifierChain or "
            f"MultiOutputClassifier, but not {type(estimator).__name__}"
        )
    _check_fitted(estimator)
    prior = _prior(estimator)
    tables = _tables(estimator, names, prior)
    _check_current(estimator, prior, tables)
    predictors = Structure({name: table.shape[1] for name, table in zip(names, tables, strict=True)})
    structure = with_class(predictors, class_name, estimator.classes_.tolist())
    network = Network(structure, {class_name: prior, **dict(zip(names, tables, strict=True))})
    return NetworkClassifier(network, class_name)


def _names(given: Any, count: int, stem: str, what: str) -> list[str]:
    if given is None:
        return [f"{stem}{i}" for i in range(1, count + 1)]
    if isinstance(given, str) or not hasattr(given, "__len__") or len(set(map(str, given))) != len(given):
        raise InputError(f"{what} must be a list of distinct names, not {shown(given)}")
    if len(given) != count:
        raise InputError(f"{what} has {plural(len(given), 'name')}, but the estimator needs {count}")
    return list(map(str, given))


def _note_binarising(estimator: Any) -> None:
    if cut := getattr(estimator, "binarize", None):
        note = f"the model takes binarised inputs: 1 stands for a feature above {cut}, and 0 for the rest"
        warnings.warn(note, BnsymWarning, stacklevel=3)


def from_sklearn(
    estimator: Any, *, feature_names: Sequence[str] | None = None, class_name: str | None = None
) -> Model:
    """A fitted ``CategoricalNB`` or ``BernoulliNB``, with the exact tables of its counts and smoothing.

    The result is the paper's `Classifier` if it has two classes and no zeros, and else a `NetworkClassifier`.
    Predictors have the estimator's feature names, else ``x1``, ``x2``, …, and the values 0, 1, …. The class
    is ``C`` unless a feature is. A float, such as `alpha`, is read as the shortest decimal that gives it.
    """
    given = getattr(estimator, "feature_names_in_", None) if feature_names is None else feature_names
    count = getattr(estimator, "n_features_in_", 0)
    names = _names(given, count, "x", "feature_names") if count else []
    if class_name is None:
        class_name = next(name for k in range(count + 1) if (name := "C" + "_" * k) not in names)
    model = _naive_bayes(estimator, names, class_name)
    _note_binarising(estimator)
    return model.to_classifier() if model.is_ban() else model
