"""Does a classifier have a tie anywhere, and which input is closest to its boundary?"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from bnsym.exact.coefficients import Positive
from bnsym.model.structure import Index
from bnsym.model.values import Value
from bnsym.networks.classifier import Model
from bnsym.networks.powers import public_number
from bnsym.networks.scores import Scores, lead
from bnsym.networks.search import DEFAULT_SECONDS, Search
from bnsym.support.limits import Budget, check_budget
from bnsym.support.progress import Progress, silent


@dataclass(frozen=True)
class Tie:
    """At `point`, these `classes` are exactly level, and ahead of any others."""

    point: dict[str, Value]
    classes: tuple[Value, ...]


@dataclass(frozen=True)
class NoTie:
    """No input is a tie, and none is closer to one than `point`.

    There `decision` beats `runner_up` by the factor `odds`: the ratio of their posteriors, divided by that at
    the threshold if there is one. All four are `None` if no input leaves two classes possible.
    """

    point: dict[str, Value] | None
    decision: Value | None
    runner_up: Value | None
    odds: Positive | None


class Closeness:
    """The `Question` whose cost is the best score over the second best."""

    task = "looking for the input closest to the boundary"
    models = 1

    def __init__(self, scores: Scores) -> None:
        self._scores = scores
        self.sizes, self.terms, self.ceiling = scores.structure.sizes, scores.terms, scores.ceiling

    def cost(self, index: Index) -> Any:
        *_, second, best = 0, *sorted(self._scores.exact(index))
        return best / second if second else None

    def bound(self, low: np.ndarray, high: np.ndarray) -> np.ndarray:
        gap = np.fmax(lead(low, high)[1] - self._scores.slack, 0)
        return np.where((high > -np.inf) @ np.ones(high.shape[1]) < 2, np.inf, gap)


def margin(model: Model, *, budget: Budget | None = None, progress: Progress = silent) -> Tie | NoTie:
    """A tie if any complete input is one; otherwise the input at which the two best classes are closest.

    This contains the subset-sum problem. With two classes and few edges the work is about √M. Without a
    `budget`, it gives up after 60 seconds.

    >>> from bnsym import Classifier, Structure
    >>> tables = {"x1": {-1: [0.8, 0.2], 1: [0.4, 0.6]}, "x2": {-1: [0.1, 0.1, 0.8], 1: [0.2, 0.7, 0.1]}}
    >>> margin(Classifier(Structure([2, 3]), "1/2", tables))
    Tie(point={'x1': 0, 'x2': 0}, classes=(-1, 1))
    >>> margin(Classifier(Structure([2, 3]), "3/4", tables))
    NoTie(point={'x1': 1, 'x2': 2}, decision=1, runner_up=-1, odds=Fraction(9, 8))
    """
    budget = check_budget(budget, seconds=DEFAULT_SECONDS)
    scores = Scores(model)
    search = Search(Closeness(scores), budget, progress)
    search.run({})
    if search.index is None:
        return NoTie(None, None, None, None)
    point, exact = scores.structure.point(search.index), scores.exact(search.index)
    if search.is_settled:
        return Tie(point, tuple(c for c, s in zip(scores.classes, exact, strict=True) if s == max(exact)))
    best, second, *_ = sorted(range(len(exact)), key=exact.__getitem__, reverse=True)
    return NoTie(point, scores.classes[best], scores.classes[second], public_number(search.cost))
