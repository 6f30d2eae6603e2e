"""Any discrete network as a classifier for one of its variables."""

from __future__ import annotations

import math
from collections.abc import Collection
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import numpy as np

from bnsym.exact.rationals import to_rational
from bnsym.model.classifier import SIGNS, Classifier
from bnsym.model.outcomes import IMPOSSIBLE, TIE, Undecided
from bnsym.model.polynomial import DecisionPolynomial
from bnsym.model.structure import Point, Structure, point_text
from bnsym.model.values import Value, value_text
from bnsym.networks.blanket import blanket_polynomial, impossible_point
from bnsym.networks.elimination import point_joints
from bnsym.networks.network import Network, rearranged
from bnsym.support.errors import InputError
from bnsym.support.text import listing, shown

if TYPE_CHECKING:
    from sympy import Rational


class NetworkClassifier:
    """A network with a chosen class. Every other variable is a predictor.

    Unlike the paper's `Classifier`, the class may have parents and any number of values, it need not be a
    parent of every predictor, and tables may hold zeros. A point may leave predictors out, or give them
    `None` or ``"?"``; they are then summed out.

    Parameters
    ----------
    threshold
        With two classes: decide for `positive` if its posterior is above this, in place of 1/2.
    positive
        With two classes, the one that stands for +1; by default the second. It comes last in `classes`.

    Examples
    --------
    >>> g = Structure({"a": 3, "C": ["no", "yes"], "b": 2}, [("a", "C"), ("C", "b")])
    >>> tables = {"a": [0.5, 0.5, 0], "C": [[0.5, 0.5], [0.2, 0.8], [1, 0]], "b": [[0.9, 0.1], [0.3, 0.7]]}
    >>> model = NetworkClassifier(Network(g, tables), "C")
    >>> model.posterior({"a": 1, "b": 0}), model.posterior({"b": 0})
    ({'no': 3/7, 'yes': 4/7}, {'no': 21/34, 'yes': 13/34})
    >>> model.decision({"a": 0}), model.decision({"a": 2, "b": 0})
    (TIE, IMPOSSIBLE)
    """

    def __init__(
        self, network: Network, class_variable: str, *, threshold: object = None, positive: object = None
    ) -> None:
        if not isinstance(network, Network):
            raise InputError(f"expected a Network, not {shown(network)}")
        g = network.structure
        self.class_name = value_text(class_variable)
        values = g.values(self.class_name)
        if len(g.names) == 1:
            raise InputError(f"the network has no variable but the class {self.class_name}")
        if len(values) != 2 and (threshold is not None or positive is not None):
            raise InputError(
                f"a threshold or a positive class needs two classes, but {self.class_name} has {len(values)}"
            )
        self.threshold = None if threshold is None else to_rational(threshold, "the threshold")
        if self.threshold is not None and not 0 < self.threshold < 1:
            raise InputError(f"the threshold must lie strictly between 0 and 1, but is {shown(threshold)}")
        if positive is not None and g.value_position(self.class_name, positive) == 0:
            network = network.with_values(self.class_name, values[::-1])
        self.network = network
        self.classes: tuple[Value, ...] = network.structure.values(self.class_name)
        #: The predictors, and the edges between them.
        self.structure = Structure(
            {name: g.values(name) for name in g.names if name != self.class_name},
            [edge for edge in g.edges if self.class_name not in edge],
        )

    @classmethod
    def from_classifier(
        cls, model: Classifier, *, threshold: object = None, positive: object = None
    ) -> NetworkClassifier:
        """The same model as a network. It must be unweighted, with rational tables."""
        if model.is_weighted() or not model.is_rational():
            fault = "weights" if model.is_weighted() else "symbols" if model.symbols else "irrational entries"
            raise InputError(f"this needs a network with rational tables, but the classifier has {fault}")
        g, name = model.structure, model.class_name
        tables = {v: np.stack([pair[sign] for sign in SIGNS]) for v, pair in model.tables.items()}
        tables[name] = np.array([model.priors[sign] for sign in SIGNS])
        return cls(
            Network(with_class(g, name, model.classes), tables), name, threshold=threshold, positive=positive
        )

    def _obstacle(self) -> str | None:
        g, name = self.network.structure, self.class_name
        if len(self.classes) != 2:
            return f"{name} has {len(self.classes)} values, not two"
        if g.parents(name):
            return f"{name} has parents ({listing(g.parents(name))})"
        if others := [v for v in self.structure.names if name not in g.parents(v)]:
            return f"{name} is not a parent of {listing(others)}"
        if zeros := [v for v, table in self.network.tables.items() if not table.all()]:
            return f"the table of {zeros[0]} has a zero"
        return None

    def is_ban(self) -> bool:
        """Whether the class is a root with two values and a parent of every predictor, and no entry is 0."""
        return self._obstacle() is None

    def to_classifier(self) -> Classifier:
        """The same model as the paper's BAN, if it is one. A threshold becomes class weights."""
        if obstacle := self._obstacle():
            raise InputError(f"this network is not a BAN: {obstacle}")
        tables = {}
        for name in self.structure.names:
            axes = self.network.structure.family(name), (self.class_name, *self.structure.family(name))
            tables[name] = dict(zip(SIGNS, rearranged(self.network.tables[name], *axes), strict=True))
        return Classifier(
            self.structure,
            self.network.tables[self.class_name][1],
            tables,
            class_weights=dict(zip(SIGNS, self.decision_weights, strict=True)),
            class_name=self.class_name,
            classes=self.classes,
        )

    @property
    def decision_weights(self) -> tuple[Fraction, ...]:
        """What each posterior is multiplied by before the greatest is chosen: all 1 without a threshold."""
        if self.threshold is None:
            return (Fraction(1),) * len(self.classes)
        return Fraction(1), (1 - self.threshold) / self.threshold

    def markov_blanket(self) -> tuple[str, ...]:
        """The class's parents, children, and children's parents: all that complete odds depend on."""
        g = self.network.structure
        near = {v for name in g.names if self.class_name in g.family(name) for v in g.family(name)}
        return tuple(name for name in self.structure.names if name in near)

    def _joints(self, point: Point) -> list[Fraction]:
        return point_joints(self.network, self.class_name, self.structure, point)

    def joint(self, point: Point, label: object) -> Rational:
        """P(point, class = label)."""
        from sympy import Rational

        return Rational(self._joints(point)[self.network.structure.value_position(self.class_name, label)])

    def posterior(self, point: Point) -> dict[Value, Rational]:
        """The exact probability of each class. An impossible point has none, which is an error."""
        from sympy import Rational

        joints = self._joints(point)
        if not any(joints):
            raise InputError(f"the input {shown(point, 200)} is impossible, so it has no posterior")
        return {c: Rational(joint / sum(joints)) for c, joint in zip(self.classes, joints, strict=True)}

    def decision(self, point: Point) -> Value | Undecided:
        """The most probable class (or the one that the threshold picks), `TIE` or `IMPOSSIBLE`."""
        scores = list(map(math.prod, zip(self._joints(point), self.decision_weights, strict=True)))
        best = max(scores)
        return IMPOSSIBLE if not best else TIE if scores.count(best) > 1 else self.classes[scores.index(best)]

    def decision_polynomial(self, *, positive: object = None, negative: object = None) -> DecisionPolynomial:
        """The log-odds of `positive` against `negative`, less those of any threshold, as a polynomial.

        It involves only the Markov blanket. With two classes, one or both may be left out. If the tables hold
        zeros, a note says that it still has the right sign, but is no longer the log-odds.
        """
        g = self.network.structure
        pair = [None if c is None else g.value_position(self.class_name, c) for c in (positive, negative)]
        if None in pair and len(self.classes) != 2:
            raise InputError(
                f"a polynomial compares two classes; choose a positive and a negative one among "
                f"{listing(map(value_text, self.classes))}"
            )
        plus = pair[0] if pair[0] is not None else 1 - (pair[1] or 0)
        minus = pair[1] if pair[1] is not None else 1 - plus
        if plus == minus:
            raise InputError(f"the positive and the negative class are both {value_text(self.classes[plus])}")
        weights = self.decision_weights
        return blanket_polynomial(self.network, self.class_name, plus, minus, weights[plus] / weights[minus])

    def decision_function(self, *, tie: int | None = None) -> tuple[int, ...]:
        """With two classes and no impossible point: −1 or +1 for each point in grid order, as for a BAN."""
        if len(self.classes) != 2:
            raise InputError(f"a decision function needs two classes, but there are {len(self.classes)}")
        if point := impossible_point(self.network, self.class_name):
            raise InputError(f"the input {point_text(point)} is impossible, so there is no decision function")
        weight = self.decision_weights[1]
        polynomial = blanket_polynomial(self.network, self.class_name, 1, 0, weight, is_quiet=True)
        return polynomial.decision_function(tie=tie)

    def _key(self) -> tuple[Any, ...]:
        return self.network, self.class_name, self.decision_weights

    def __eq__(self, other: object) -> bool:
        return self._key() == other._key() if isinstance(other, NetworkClassifier) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._key())

    def __repr__(self) -> str:
        threshold = "" if self.threshold is None else f", with threshold {shown(self.threshold)}"
        graph = shown(self.network.structure.model_string, 200)
        return f"<NetworkClassifier for {self.class_name} on {graph}{threshold}>"


#: Either kind of classifier.
Model = Classifier | NetworkClassifier


def with_class(structure: Structure, name: str, classes: Any) -> Structure:
    """The structure with a first variable `name` that is a parent of all the others."""
    if name in structure.names:
        raise InputError(f"the class and a predictor are both named {name}; rename the class")
    edges = [*structure.edges, *((name, predictor) for predictor in structure.names)]
    return Structure({name: classes, **structure.predictors}, edges)


def unused_name(name: str, taken: Collection[str]) -> str:
    """`name`, with as many underscores after it as set it apart from those `taken`."""
    while name in taken:
        name += "_"
    return name


def check_model(model: object) -> Model:
    """A classifier in the form that the algorithms here work on: a network, if it can be one."""
    if isinstance(model, Network):
        raise InputError("this network has no class yet; choose one with NetworkClassifier(network, name)")
    if not isinstance(model, Model):
        raise InputError(f"expected a Classifier or a NetworkClassifier, not {shown(model)}")
    if isinstance(model, NetworkClassifier) or model.is_weighted() or not model.is_rational():
        return model
    if model.class_name in model.structure.names:
        model = model.replace(class_name=unused_name(model.class_name, model.structure.names))
    return NetworkClassifier.from_classifier(model)


def as_network(model: object) -> NetworkClassifier:
    """Either kind of classifier as a network, or an error that says why it is none."""
    model = check_model(model)
    return NetworkClassifier.from_classifier(model) if isinstance(model, Classifier) else model
