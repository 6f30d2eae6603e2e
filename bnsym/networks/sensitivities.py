"""How far can one table entry move before any decision changes?

Let the entry be θ, and let the rest of its column keep its proportions and sum to 1 − θ. An input meets that
column, if at all, in the score of one class c, whose ratio to the other classes is then multiplied by θ, by
1 − θ or (in the table of the class itself) by θ/(1 − θ). So for each value of the variable it is enough to
find the input at which c loses most narrowly, and that at which it wins most narrowly.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from math import prod
from typing import Any

import numpy as np

from bnsym.exact.coefficients import to_fraction
from bnsym.model.structure import Index
from bnsym.model.values import Value
from bnsym.networks.classifier import Model, NetworkClassifier, as_network
from bnsym.networks.comparison import Different, compare
from bnsym.networks.network import Network
from bnsym.networks.scores import Scores
from bnsym.networks.search import DEFAULT_SECONDS, Search
from bnsym.support.errors import InputError
from bnsym.support.limits import Budget, check_budget
from bnsym.support.progress import Progress, silent
from bnsym.support.text import listing, number_text, shown

_Witness = dict[str, Value] | None


@dataclass(frozen=True)
class Sensitivity:
    """The values of an entry, now `value`, at which every decision is what it is now: from `low` to `high`.

    An end is closed if it belongs to the interval. Its witness is an input whose decision changes at that
    end, or just past it if the end is closed; it is `None` where nothing changes all the way to 0 or 1.
    """

    value: Fraction
    low: Fraction
    high: Fraction
    is_low_closed: bool
    is_high_closed: bool
    low_witness: _Witness
    high_witness: _Witness

    def __str__(self) -> str:
        ends = f"{number_text(self.low)}, {number_text(self.high)}"
        return f"{'[' if self.is_low_closed else '('}{ends}{']' if self.is_high_closed else ')'}"


class _Crossing:
    """The `Question` whose cost is the factor by which one score must rise, or fall, to meet the rest."""

    task = "looking for the first decision to change"
    models = 1

    def __init__(self, scores: Scores, moving: int, is_rising: bool) -> None:
        self._scores, self._moving, self._is_rising = scores, moving, is_rising
        self.sizes, self.terms, self.ceiling = scores.structure.sizes, scores.terms, scores.ceiling

    def cost(self, index: Index) -> Any:
        others = self._scores.exact(index)
        own, best = others.pop(self._moving), max(others, default=0)
        if not own or not best or (own > best if self._is_rising else own < best):
            return None
        if own == best and not self._is_rising and others.count(best) > 1:
            return None  # the others go on tying without it
        return best / own if self._is_rising else own / best

    def bound(self, low: np.ndarray, high: np.ndarray) -> np.ndarray:
        own = low[:, self._moving], high[:, self._moving]
        best = [np.delete(end, self._moving, axis=1).max(axis=1, initial=-np.inf) for end in (low, high)]
        above, below = (best, own) if self._is_rising else (own, best)
        with np.errstate(invalid="ignore"):
            can_count = (below[1] > -np.inf) & (above[1] - below[0] > -self._scores.slack)
            return np.where(can_count, np.fmax(above[0] - below[1] - self._scores.slack, 0), np.inf)


class _Entry:
    """One entry of a model's tables, as the parameter θ."""

    def __init__(
        self, model: NetworkClassifier, name: str, value: object, given: Mapping[str, object]
    ) -> None:
        g = model.network.structure
        parents = g.parents(name)
        if not isinstance(given, Mapping) or set(given) != set(parents):
            wanted = f"a value for each of its parents, {listing(parents)}" if parents else "no parents"
            found = shown(given, 100) if given else "none"
            raise InputError(f"an entry in the table of {name} needs {wanted}, but was given {found}")
        if g.size(name) == 1:
            raise InputError(f"{name} has a single value, so its probability cannot move")
        self._model, self._name = model, name
        self._given = {parent: g.value_position(parent, given[parent]) for parent in parents}
        self._position = g.value_position(name, value)
        column = model.network.tables[name][tuple(self._given.values())]
        self.value: Fraction = column[self._position]
        rest = 1 - self.value
        self._shares = [entry / rest if rest else Fraction(1, len(column) - 1) for entry in column]
        self._scores: Callable[[Fraction], Scores] = cache(lambda theta: Scores(self.model_at(theta)))

    def model_at(self, theta: Fraction) -> NetworkClassifier:
        model = self._model
        column = [theta if k == self._position else (1 - theta) * s for k, s in enumerate(self._shares)]
        table = model.network.tables[self._name].copy()
        table[tuple(self._given.values())] = column
        network = Network(model.network.structure, {**model.network.tables, self._name: table})
        return NetworkClassifier(network, model.class_name, threshold=model.threshold)

    def _tiny(self) -> Fraction:
        """A factor so small that a class with it loses to any other possible class."""
        tables = self.model_at(Fraction(1, 2)).network.tables.values()
        weights = self._model.decision_weights
        return prod(min(filter(None, t.flat)) for t in tables) * min(weights) / max(weights) / 4

    def _slices(self) -> Iterator[tuple[dict[int, int], int, bool, bool]]:
        """The inputs that meet the column, their moving class, and whether θ and 1/(1 − θ) multiply it."""
        g, class_name = self._model.structure, self._model.class_name
        fixed = {g.position(parent): k for parent, k in self._given.items() if parent != class_name}
        if self._name == class_name:
            yield fixed, self._position, True, True
        elif class_name in self._given:
            for k in range(g.size(self._name)):
                is_own = k == self._position
                yield {**fixed, g.position(self._name): k}, self._given[class_name], is_own, not is_own

    def end(self, is_upward: bool, budget: Budget, progress: Progress) -> tuple[Fraction, _Witness]:
        """The nearest θ on one side at which two scores meet, and the input; or else 0 or 1, and `None`."""
        best: tuple[Fraction, _Witness] = Fraction(is_upward), None
        for fixed, moving, has_theta, has_rest in self._slices() if self.value != is_upward else ():
            start = self.value
            if (start == 0 and has_theta) or (
                start == 1 and has_rest
            ):  # no factor leads away from a score of 0
                start = abs(start - self._tiny())
            is_rising = is_upward == has_theta
            search = Search(_Crossing(self._scores(start), moving, is_rising), budget, progress)
            search.run(fixed)
            if search.index is None:
                continue
            factor = to_fraction(search.cost) ** (1 if is_rising else -1)
            if has_theta and has_rest:
                theta = start * factor / (start * factor + 1 - start)
            else:
                theta = start * factor if has_theta else 1 - (1 - start) * factor
            if theta < best[0] if is_upward else theta > best[0]:
                best = theta, self._model.structure.point(search.index)
        return best


def sensitivity(
    model: Model,
    variable: str,
    value: object,
    *,
    given: Mapping[str, object] | None = None,
    budget: Budget | None = None,
    progress: Progress = silent,
) -> Sensitivity:
    """The exact interval in which P(`variable` = `value` | `given`) can move with no change of decision.

    `given` has a value for each parent of the variable, the class included. The rest of the column keeps its
    proportions (or shares equally, if it is all 0). Every complete input counts, and `TIE` and `IMPOSSIBLE`
    are decisions like any other. The tables must be rational. The cost is that of a few calls of `margin` for
    each value of the variable; without a `budget`, it gives up after 60 seconds.

    >>> from bnsym import Classifier, Structure
    >>> tables = {"x1": {-1: [0.8, 0.2], 1: [0.4, 0.6]}, "x2": {-1: [0.1, 0.1, 0.8], 1: [0.2, 0.7, 0.1]}}
    >>> print(sensitivity(Classifier(Structure([2, 3]), 0.6, tables), "x2", 1, given={"C": +1}))
    (7/15, 4/5)
    """
    budget = check_budget(budget, seconds=DEFAULT_SECONDS)
    model = as_network(model)
    entry = _Entry(model, variable, value, {} if given is None else given)

    def change_at(theta: Fraction) -> _Witness:
        answer = compare(model, entry.model_at(theta), budget=budget, progress=progress)
        return answer.witness if isinstance(answer, Different) else None

    ends = []
    for is_upward in (False, True):
        theta, witness = entry.end(is_upward, budget, progress)
        is_closed = theta == entry.value
        if not is_closed and entry.value in (0, 1) and (revived := change_at((theta + entry.value) / 2)):
            theta, is_closed, witness = entry.value, True, revived  # an impossible input becomes possible
        elif not is_closed and (witness is None or len(model.classes) > 2):  # else the witness ties at theta
            changed = change_at(theta)
            is_closed, witness = changed is None, changed or witness
        ends.append((theta, is_closed, witness))
    (low, is_low_closed, low_witness), (high, is_high_closed, high_witness) = ends
    return Sensitivity(entry.value, low, high, is_low_closed, is_high_closed, low_witness, high_witness)
