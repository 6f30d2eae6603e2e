"""The search for a solution whose columns are all balanced: each has an entry ≥ 0 and an entry ≤ 0."""

from collections import Counter
from collections.abc import Collection

import numpy as np

from bnsym.represent.evidence import Sign, Split, Weights
from bnsym.represent.solver import Solver
from bnsym.support.progress import Progress


class _Columns:
    """The columns that need watching. One with an entry that is no unknown holds a 0, and so is balanced."""

    def __init__(self, solver: Solver) -> None:
        self.slots = {
            (name, int(k)): table[k].tolist()
            for name, table in solver.system.slots.items()
            for k in np.flatnonzero(table.min(axis=1) >= 0)
        }
        #: How much each unknown has lately figured in refutations.
        self.activity: Counter[int] = Counter()

    def split(self, values: list[int]) -> Split | None:
        """A split on the unbalanced column that figured most in refutations, or else is furthest off."""
        best, split = (0, 0), None
        for (name, k), slots in self.slots.items():
            entries = [values[slot] for slot in slots]
            if (gap := max(min(entries), -max(entries))) > 0:
                score = (sum(self.activity[slot] for slot in slots), gap)
                if score > best:
                    best, split = score, Split(name, k, -1 if entries[0] > 0 else 1)
        return split

    def current_case(self, split: Split) -> Sign:
        return self.slots[split.name, split.column][len(split.cases)], split.sign


def balance(
    solver: Solver, given: Collection[Sign], progress: Progress, start: np.ndarray | None = None
) -> np.ndarray | Split | Weights:
    """Balanced integer values with the `given` signs, or the tree that rules them out.

    The search is depth first, from the solution `start` if one is known, and splits only on a column that
    the current solution leaves unbalanced. A refutation that does not need the latest case replaces that
    whole split. The worst case is exponential in the number of columns.
    """
    columns = _Columns(solver)
    path: list[Split] = []
    closed = 0
    outcome: np.ndarray | Split | Weights = solver.solve(given) if start is None else start
    while True:
        if isinstance(outcome, np.ndarray):
            if (split := columns.split(outcome.tolist())) is None:
                return outcome
            path.append(split)
        else:
            closed += 1
            progress("cases refuted", closed, None)
            columns.activity.update({unknown: closed for unknown, _ in outcome.needs})
            while path:
                split, case = path[-1], columns.current_case(path[-1])
                if case in outcome.needs:
                    split.cases.append(outcome)
                    split.needs |= outcome.needs - {case}
                    if len(split.cases) < len(columns.slots[split.name, split.column]):
                        break
                    outcome = split
                path.pop()
            else:
                return outcome
        outcome = solver.solve({*given, *map(columns.current_case, path)})
