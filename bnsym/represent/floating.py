"""Floating-point proposals, from HiGHS. Nothing here is trusted."""

from collections.abc import Collection
from dataclasses import dataclass

import highspy
import numpy as np

from bnsym.represent.system import CONSTANT, Sign, System
from bnsym.support.limits import Budget

#: Points with which the program starts, and the least that a round may add.
_BATCH = 128
#: Points in the sample that is searched for violations before all are.
_SAMPLE = 2**13
#: Seconds for which HiGHS runs before the budget and the keyboard are heard.
_SLICE = 0.5

TASK = "deciding representability"


@dataclass(frozen=True)
class Ray:
    """Rows that seem to contradict each other, with their approximate weights."""

    rows: list[int]
    weights: np.ndarray


class FloatingProgram:
    """Minimises Σ |β| subject to label·r(x) ≥ 1, on few rows at first, adding those that are violated.

    Each unknown is the difference of two non-negative variables, so a sign constraint is a bound, and the
    dual simplex method restarts from its last basis. The objective keeps coefficients small, and makes many
    of them zero, which balances their columns.
    """

    def __init__(self, system: System, budget: Budget) -> None:
        self._system, self._budget = system, budget
        self._signs: frozenset[Sign] = frozenset()
        #: The points that are rows of the program.
        self.rows = np.zeros(0, dtype=np.intp)
        self._highs = highspy.Highs()
        self._highs.setOptionValue("output_flag", False)
        self._highs.setOptionValue("presolve", "off")
        count = 2 * system.size
        costs = np.ones(count)
        costs[2 * CONSTANT : 2 * CONSTANT + 2] = 0
        self._highs.addVars(count, np.zeros(count), np.full(count, np.inf))
        self._highs.changeColsCost(count, np.arange(count, dtype=np.int32), costs)
        points = len(system.labels)
        self._sample = np.arange(points)
        if points > _BATCH:
            self._sample = np.random.default_rng(0).choice(points, min(points, _SAMPLE), replace=False)
        self._add(self._sample[:_BATCH])

    def _add(self, rows: np.ndarray) -> None:
        slots = self._system.reads[:, rows].T
        is_unknown = slots >= 0
        lengths = is_unknown.sum(axis=1)
        variables = (2 * slots[is_unknown][:, None] + np.array([0, 1], dtype=np.int32)).ravel()
        values = (np.repeat(self._system.labels[rows], lengths)[:, None] * np.array([1.0, -1.0])).ravel()
        starts = 2 * (lengths.cumsum() - lengths)
        count = len(rows)
        self._highs.addRows(
            count, np.ones(count), np.full(count, np.inf), len(values), starts, variables, values
        )
        self.rows = np.concatenate([self.rows, rows])

    def _run(self) -> highspy.HighsModelStatus:
        while True:
            self._budget.check(TASK)
            # The limit applies to the time of all runs together.
            limit = self._highs.getRunTime() + min(
                _SLICE + self._highs.getRunTime() / 4, self._budget.remaining()
            )
            self._highs.setOptionValue("time_limit", limit)
            self._highs.run()
            if (status := self._highs.getModelStatus()) != highspy.HighsModelStatus.kTimeLimit:
                return status

    def _violated(self, values: np.ndarray) -> np.ndarray:
        """The points, a batch at most, whose margins are the furthest below 1/2."""
        points = len(self._system.labels)
        if len(self.rows) == points:
            return self.rows[:0]
        rows, margins = self._sample, self._system.margins(values, self._sample)
        if len(rows) < points and np.count_nonzero(margins < 0.5) < _BATCH // 8:
            margins = self._system.margins(values)
            rows = np.flatnonzero(margins < 0.5)
            margins = margins[rows]
        batch = max(_BATCH, len(self.rows) // 4)
        worst = np.argpartition(margins, batch)[:batch] if len(rows) > batch else slice(None)
        return np.setdiff1d(rows[worst][margins[worst] < 0.5], self.rows)

    def propose(self, signs: Collection[Sign]) -> np.ndarray | Ray | None:
        """Values that seem to solve the system with these signs, a ray, or `None` if HiGHS fails."""
        for unknown, sign in self._signs.symmetric_difference(signs):
            self._highs.changeColBounds(
                2 * unknown + (sign > 0), 0, 0 if (unknown, sign) in signs else np.inf
            )
        self._signs = frozenset(signs)
        while (status := self._run()) == highspy.HighsModelStatus.kOptimal:
            parts = np.array([*self._highs.getSolution().col_value, 0, 0])
            values = parts[::2] - parts[1::2]
            if not len(rows := self._violated(values)):
                return values
            self._add(rows)
        if status != highspy.HighsModelStatus.kInfeasible:
            return None
        _, exists, ray = self._highs.getDualRay()
        weights = np.abs(ray)
        if not exists or not 0 < weights.max() < np.inf:
            return None
        support = weights > 1e-9 * weights.max()
        return Ray(self.rows[support].tolist(), weights[support] / weights[support].min())
