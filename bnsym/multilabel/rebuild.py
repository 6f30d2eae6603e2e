"""From a polynomial for each label back to a multi-label classifier, label by label."""

from collections.abc import Mapping, Sequence
from typing import Any

from bnsym.model.classifier import Classifier
from bnsym.model.polynomial import DecisionPolynomial
from bnsym.model.rebuild import rebuild
from bnsym.multilabel.classifiers import BinaryRelevance, Chain
from bnsym.multilabel.graphs import check_labels, classes_read
from bnsym.support.errors import InputError
from bnsym.support.text import shown, suggestion

Polynomials = Mapping[str, DecisionPolynomial]
Classes = Mapping[str, Sequence[Any]]


def _models(polynomials: Polynomials, classes: Classes | None, prior: object) -> list[Classifier]:
    if not isinstance(polynomials, Mapping):
        raise InputError(f"expected a DecisionPolynomial for each label, by name, not {shown(polynomials)}")
    for label in check_labels(polynomials):
        if not isinstance(polynomials[label], DecisionPolynomial):
            raise InputError(f"the label {label} needs a DecisionPolynomial, not {shown(polynomials[label])}")
    if not isinstance(classes := {} if classes is None else classes, Mapping):
        raise InputError(f"`classes` must map labels to their two classes, not be {shown(classes)}")
    for label in classes:
        if label not in polynomials:
            raise InputError(
                f"`classes` has the unknown label {shown(label)}; {suggestion(label, polynomials)}"
            )
    graphs, models = {label: polynomial.structure for label, polynomial in polynomials.items()}, []
    classes = {**(getattr(polynomials, "classes", None) or {}), **classes}
    for label, polynomial in polynomials.items():
        pair = classes[label] if label in classes else classes_read(label, graphs)
        try:
            models.append(rebuild(polynomial, prior=prior).replace(class_name=label, classes=pair))
        except InputError as error:
            raise InputError(f"the label {label}: {error}") from error
    return models


def rebuild_relevance(
    polynomials: Polynomials, *, classes: Classes | None = None, prior: object = None
) -> BinaryRelevance:
    """Binary relevance whose log-odds are exactly these polynomials, whose graphs must be V-free.

    `classes` gives what some labels call −1 and +1, and `prior` fixes P(+1) for all, as in `rebuild`.

    >>> from bnsym import Structure
    >>> r = {"a": DecisionPolynomial.symbolic(Structure([2, 3])), "b": DecisionPolynomial(Structure.path([2, 3]), {})}
    >>> rebuild_relevance(r).decision_polynomials() == r
    True
    """
    return BinaryRelevance(_models(polynomials, classes, prior))


def rebuild_chain(
    polynomials: Polynomials,
    *,
    order: Sequence[str] | None = None,
    classes: Classes | None = None,
    prior: object = None,
) -> Chain:
    """A chain whose log-odds are exactly these polynomials, whose graphs must be V-free.

    What `decision_polynomials` returns remembers its order and classes. Otherwise the order is that of the keys,
    and a label that `classes` leaves out has the two values that later graphs give it, with the smaller number
    or the first name for −1; or else −1 and +1.

    >>> from bnsym import Structure
    >>> g, h = Structure([2, 3]), Structure({"x1": 2, "x2": 3, "a": ["off", "on"]}, [("a", "x2")])
    >>> r = {"a": DecisionPolynomial(g, {"x1": [-1, 1]}), "b": DecisionPolynomial(h, {"x2": [[1, 1, -1], [-1, 1, 1]]})}
    >>> rebuild_chain(r).decision([1, 0])
    {'a': 'on', 'b': -1}
    """
    order = getattr(polynomials, "order", None) if order is None else order
    return Chain(_models(polynomials, classes, prior), order=order)
