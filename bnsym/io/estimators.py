"""Fitted naive Bayes estimators of scikit-learn, exactly: from their counts, not their logarithms."""

import warnings
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from bnsym.exact.rationals import to_rational
from bnsym.exact.tables import map_table
from bnsym.model.classifier import Classifier
from bnsym.model.structure import Structure
from bnsym.multilabel.classifiers import BinaryRelevance, Chain
from bnsym.networks.classifier import Model, NetworkClassifier, unused_name, with_class
from bnsym.networks.network import Network
from bnsym.support.errors import BnsymWarning, InputError
from bnsym.support.extras import import_extra
from bnsym.support.text import plural, shown

#: What scikit-learn raises a smaller alpha to, unless `force_alpha` is set.
_LEAST_ALPHA = Fraction(1, 10**10)


def _exact(numbers: Any, what: str) -> np.ndarray:
    return map_table(lambda number: to_rational(number, what), np.asarray(numbers))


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


def _check_kind(estimator: Any) -> None:
    kinds = import_extra("sklearn.naive_bayes", "sklearn")
    if not isinstance(estimator, kinds.CategoricalNB | kinds.BernoulliNB):
        raise InputError(
            "bnsym imports CategoricalNB and BernoulliNB, alone or in a ClassifierChain or MultiOutputClassifier, "
            f"but not {type(estimator).__name__}"
        )


def _label_columns(estimator: Any, label: str, classes: Sequence[Any], count: int) -> list[int]:
    """The values that an earlier label's classes become, as a feature of `estimator` with `count` values."""
    cut = getattr(estimator, "binarize", None)
    columns = [c if cut is None else int(c > cut) for c in classes]
    if not all(column in range(count) for column in columns):
        raise InputError(
            f"a later link of the chain has no probability for some class of {label}; "
            "use the classes 0 and 1, and min_categories=2"
        )
    return list(map(int, columns))


def _naive_bayes(
    estimator: Any, features: Sequence[str], class_name: str, earlier: Mapping[str, Sequence[Any]]
) -> NetworkClassifier:
    """One estimator, whose inputs are the `features` and then the `earlier` labels, given with their classes."""
    names, prior = [*features, *earlier], _prior(estimator)
    tables = dict(zip(names, _tables(estimator, names, prior), strict=True))
    _check_current(estimator, prior, list(tables.values()))
    for label, classes in earlier.items():
        # The values that a label never takes are left out. Their share goes to the prior: no posterior changes.
        kept = tables[label][:, _label_columns(estimator, label, classes, tables[label].shape[1])]
        shares = kept.sum(axis=1)
        if not shares.all():
            raise InputError(f"the model of {class_name} gives probability 0 to both classes of {label}")
        tables[label], prior = kept / shares[:, None], prior * shares / (prior * shares).sum()
    predictors = Structure({name: earlier.get(name, table.shape[1]) for name, table in tables.items()})
    structure = with_class(predictors, class_name, estimator.classes_.tolist())
    return NetworkClassifier(Network(structure, {class_name: prior, **tables}), class_name)


def _multilabel(estimator: Any, features: Sequence[str], labels: Sequence[str]) -> BinaryRelevance | Chain:
    is_chain = hasattr(estimator, "order_")
    if getattr(estimator, "chain_method_", "predict") != "predict":
        raise InputError(f"the chain passes on {estimator.chain_method_}, but bnsym's chains pass on classes")
    if shared := [label for label in labels if label in features]:
        raise InputError(f"{shared[0]} names both a feature and a label; give other label_names")
    order = [labels[k] for k in estimator.order_] if is_chain else labels
    models: dict[str, Classifier] = {}
    for label, base in zip(order, estimator.estimators_, strict=True):
        earlier = {name: model.classes for name, model in models.items()} if is_chain else {}
        model = _naive_bayes(base, features, label, earlier)
        if not model.is_ban():
            raise InputError(
                f"each label needs two classes and no zero probability, which {label} does not have; "
                "pass from_sklearn its own one of estimators_ instead"
            )
        models[label] = model.to_classifier()
    listed = [models[label] for label in labels]
    return Chain(listed, order=order) if is_chain else BinaryRelevance(listed)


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
    estimator: Any,
    *,
    feature_names: Sequence[str] | None = None,
    class_name: str | None = None,
    label_names: Sequence[str] | None = None,
) -> Model | BinaryRelevance | Chain:
    """A fitted ``CategoricalNB`` or ``BernoulliNB``, with the exact tables of its counts and smoothing.

    The result is the paper's `Classifier` if it has two classes and no zeros, and else a `NetworkClassifier`. A
    ``MultiOutputClassifier`` of them gives a `BinaryRelevance`, and a ``ClassifierChain`` a `Chain`. Predictors have
    the values 0, 1, …. A float, such as `alpha`, is read as the shortest decimal that gives it.

    Parameters
    ----------
    feature_names
        By default the estimator's, else ``x1``, ``x2``, ….
    class_name
        By default ``C``, with underscores after it if that names a feature.
    label_names
        For several labels, in the order of the columns of Y; by default ``y1``, ``y2``, ….
    """
    wrappers = import_extra("sklearn.multioutput", "sklearn")
    is_multilabel = isinstance(estimator, wrappers.ClassifierChain | wrappers.MultiOutputClassifier)
    if not is_multilabel:
        _check_kind(estimator)
    if not hasattr(estimator, "estimators_" if is_multilabel else "class_count_"):
        raise InputError(f"this {type(estimator).__name__} is not fitted; call its fit method first")
    if (class_name if is_multilabel else label_names) is not None:
        raise InputError(
            "class_name is for an estimator with one class, and label_names for one with several labels"
        )
    bases = estimator.estimators_ if is_multilabel else [estimator]
    for base in bases:
        _check_kind(base)
    given = getattr(estimator, "feature_names_in_", None) if feature_names is None else feature_names
    names = _names(given, bases[0].n_features_in_, "x", "feature_names")
    _note_binarising(bases[0])
    if is_multilabel:
        return _multilabel(estimator, names, _names(label_names, len(bases), "y", "label_names"))
    model = _naive_bayes(estimator, names, unused_name("C", names) if class_name is None else class_name, {})
    return model.to_classifier() if model.is_ban() else model
