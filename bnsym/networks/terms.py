"""A term: a factor of every class's score that depends on a few predictors, exactly and as logarithms."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np


def relative(scores: Sequence[Any]) -> tuple[Any, ...]:
    """Scores divided by the first that is not 0, which is all that a decision depends on."""
    first = next(filter(None, scores), 1)
    return tuple(scores) if first == 1 else tuple(score / first if score else 0 for score in scores)


@dataclass(frozen=True, eq=False)
class Term:
    """Arrays with an axis for each predictor of `scope`, which rises, and a last axis for the classes."""

    scope: tuple[int, ...]
    exact: np.ndarray
    #: Whole numbers held as floats, as `Scores` describes them; −∞ stands for an exact 0.
    logs: np.ndarray
    #: False if the term only rules classes out, and favours none of the rest.
    is_telling: bool = True

    @classmethod
    def of(cls, variables: Sequence[int], exact: np.ndarray, logs: np.ndarray, is_telling: bool) -> Term:
        """The term whose arrays are nested by `variables`, in any order."""
        axes = [*np.argsort(variables).tolist(), len(variables)]
        logs = np.ascontiguousarray(logs.transpose(axes))
        return cls(tuple(sorted(variables)), exact.transpose(axes), logs, is_telling)

    @cached_property
    def box(self) -> tuple[np.ndarray, np.ndarray]:
        """The least and the greatest logarithm for each class."""
        rows = self.logs.reshape(-1, self.logs.shape[-1])
        return rows.min(axis=0), rows.max(axis=0)

    def spread(self) -> float:
        """The greatest size of a finite logarithm."""
        return float(np.abs(self.logs[self.logs > -np.inf]).max(initial=0))

    def given(self, fixed: Mapping[int, int]) -> Term:
        """The term with some predictors fixed at these positions."""
        part = tuple(fixed.get(v, slice(None)) for v in self.scope)
        scope = tuple(v for v in self.scope if v not in fixed)
        return Term(scope, self.exact[part], self.logs[part], self.is_telling)


def combined(terms: Iterable[Term]) -> list[Term]:
    """The same product, with one term for each scope."""
    found: dict[tuple[int, ...], Term] = {}
    for term in terms:
        if other := found.get(term.scope):
            is_telling = term.is_telling or other.is_telling
            term = Term(term.scope, term.exact * other.exact, term.logs + other.logs, is_telling)
        found[term.scope] = term
    return list(found.values())
