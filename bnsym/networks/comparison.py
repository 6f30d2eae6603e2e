"""Do two classifiers make the same decision on every input?"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from flint import fmpq

from bnsym.model.outcomes import Undecided
from bnsym.model.structure import Index
from bnsym.model.values import Value, Values, value_text
from bnsym.networks.classifier import Model
from bnsym.networks.margins import Closeness
from bnsym.networks.scores import UNKNOWN, Scores, best_code
from bnsym.networks.search import DEFAULT_SECONDS, Search
from bnsym.networks.terms import Term, combined
from bnsym.support.errors import InputError
from bnsym.support.limits import Budget, check_budget
from bnsym.support.progress import Progress, silent
from bnsym.support.text import listing


@dataclass(frozen=True)
class Equivalent:
    """The two classifiers make the same decision on every complete input."""

    #: What shows it: equal odds everywhere, or a search that ruled out every input.
    evidence: str


@dataclass(frozen=True)
class Different:
    """At the input `witness`, the first classifier decides `first` and the other `second`."""

    witness: dict[str, Value]
    first: Value | Undecided
    second: Value | Undecided

    def __bool__(self) -> Literal[False]:
        return False


def _matching(what: str, first: Sequence[Value], second: Sequence[Value]) -> list[int]:
    """For each of the `first` values, its position among the `second`, which must be the same by name."""
    theirs, ours = Values(what, second), Values(what, first)
    positions = [theirs.find(value) for value in first]
    if None in positions:  # one list holds numbers, and the other spells them differently, as in "+1"
        back = {ours.find(value): k for k, value in enumerate(second)}
        positions = [back.get(k) for k in range(len(first))]
    if len(first) != len(second) or set(positions) != set(range(len(second))):
        raise InputError(
            f"the models disagree on {what}: the first has {listing(map(value_text, first))}, "
            f"and the second {listing(map(value_text, second))}"
        )
    return positions  # type: ignore[return-value]


def _beside(term: Term, side: int) -> Term:
    """The term as one of two models side by side, neutral for the other."""
    exact, logs = [np.full(term.logs.shape, fmpq(1))] * 2, [np.zeros(term.logs.shape)] * 2
    exact[side], logs[side] = term.exact, term.logs
    return Term(term.scope, np.concatenate(exact, axis=-1), np.concatenate(logs, axis=-1), term.is_telling)


class _Disagreement:
    """The `Question` in which an input counts, at cost 1, if the two decisions differ."""

    task = "comparing the classifiers"
    models = 2

    def __init__(self, first: Scores, second: Scores) -> None:
        g, h = first.structure, second.structure
        for mine, theirs, which in ((g, h, "first"), (h, g, "second")):
            if extra := [name for name in mine.names if name not in theirs.names]:
                raise InputError(
                    f"the models have different predictors: only the {which} has {listing(extra)}"
                )
        self._first, self._second = first, second
        self._classes = _matching("the classes", first.classes, second.classes)
        # For each predictor of the second model: its position in the first, and how its values correspond.
        self._places = [
            (g.position(name), _matching(f"the states of {name}", g.values(name), h.values(name)))
            for name in h.names
        ]
        self.sizes = g.sizes
        moved = map(self._moved, second.terms)
        self.terms = combined([*(_beside(t, 0) for t in first.terms), *(_beside(t, 1) for t in moved)])

    def _moved(self, term: Term) -> Term:
        part = np.ix_(*(self._places[v][1] for v in term.scope), self._classes)
        variables = [self._places[v][0] for v in term.scope]
        return Term.of(variables, term.exact[part], term.logs[part], term.is_telling)

    def codes(self, index: Index) -> tuple[int, int]:
        """The two exact decisions, both as codes of the first model."""
        theirs = self._second.exact(tuple(positions[index[v]] for v, positions in self._places))
        return best_code(self._first.exact(index)), best_code([theirs[c] for c in self._classes])

    def cost(self, index: Index) -> int | None:
        first, second = self.codes(index)
        return None if first == second else 1

    def ceiling(self, cost: Any) -> float:
        return 0

    def bound(self, low: np.ndarray, high: np.ndarray) -> np.ndarray:
        k = len(self._classes)
        first = self._first.certain_codes(low[:, :k], high[:, :k])
        second = self._second.certain_codes(low[:, k:], high[:, k:])
        return np.where((first == second) & (first != UNKNOWN), np.inf, 0)


def _has_equal_odds(question: _Disagreement, budget: Budget) -> bool:
    """Whether the two models have their zeros in the same places, and otherwise the same odds everywhere.

    The logarithm of the quotient of their odds is a sum of functions of the terms' scopes. Such a sum is 0
    everywhere if it is 0 wherever all predictors outside one scope have their first value.
    """
    quotients, at_origin = {}, 1
    for term in question.terms:
        is_zero, its_zero = np.split(term.logs == -np.inf, 2, axis=-1)
        if (is_zero != its_zero).any():
            return False
        first, second = (np.where(is_zero, fmpq(1), half) for half in np.split(term.exact, 2, axis=-1))
        quotient = first * second[..., :1] / (second * first[..., :1])
        origin = quotient[(0,) * len(term.scope)]
        quotients[term.scope], at_origin = quotient / origin, at_origin * origin
    if not np.all(at_origin == 1):
        return False
    for scope, product in quotients.items():
        budget.check(question.task)
        members = set(scope)
        for other, quotient in quotients.items():
            if other != scope and not members.isdisjoint(other):
                part = quotient[tuple(slice(None) if v in scope else 0 for v in other)]
                product = product * part[tuple(slice(None) if v in other else None for v in scope)]
        if not (product == 1).all():
            return False
    return True


def compare(
    first: Model, second: Model, *, budget: Budget | None = None, progress: Progress = silent
) -> Equivalent | Different:
    """Whether two classifiers decide alike on every complete input; if not, an input on which they differ.

    Predictors, states and classes are matched by name, in any order. `TIE` and `IMPOSSIBLE` are decisions
    like any other. Models with equal odds are recognised at any size. Otherwise, with two classes and few
    edges, the work is about √M. Without a `budget`, it gives up after 60 seconds.

    >>> from bnsym import Classifier, Structure
    >>> tables = {"x1": {-1: [0.8, 0.2], 1: [0.4, 0.6]}, "x2": {-1: [0.1, 0.1, 0.8], 1: [0.2, 0.7, 0.1]}}
    >>> low, middle, high = (Classifier(Structure([2, 3]), prior, tables) for prior in (0.6, 0.7, 0.8))
    >>> compare(low, middle)
    Equivalent(evidence='exhaustive search')
    >>> compare(low, high)
    Different(witness={'x1': 1, 'x2': 2}, first=-1, second=1)
    """
    budget = check_budget(budget, seconds=DEFAULT_SECONDS)
    scores = Scores(first)
    question = _Disagreement(scores, Scores(second))
    if _has_equal_odds(question, budget):
        return Equivalent("equal odds")
    search = Search(question, budget, progress)
    if search.is_large({}):  # if the models differ at all, they are likely to near the boundary
        near = Search(Closeness(scores), budget, silent)
        near.probe({})
        search.probe({}, near.index)
    search.exhaust({})
    if search.index is None:
        return Equivalent("exhaustive search")
    return Different(
        scores.structure.point(search.index), *map(scores.decision, question.codes(search.index))
    )
