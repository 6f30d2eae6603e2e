"""One system under sign constraints, answered exactly: floating point proposes and integers confirm."""

from collections.abc import Collection

import numpy as np

from bnsym.exact.linear import kernel
from bnsym.represent.floating import FloatingProgram, Ray
from bnsym.represent.simplex import solve_exactly
from bnsym.represent.system import Sign, System, Weights
from bnsym.support.limits import Budget

#: Points of each class among which four that cancel are sought.
_NEIGHBOURS = 400


class Solver:
    """Solves one `System` again and again, under changing sign constraints."""

    def __init__(self, system: System, budget: Budget) -> None:
        self.system, self.budget = system, budget
        self._program = FloatingProgram(system, budget)

    def solve(self, signs: Collection[Sign] = ()) -> np.ndarray | Weights:
        """Small integer values that have these signs and fit every point, or weights that refute them."""
        proposal, pool = self._program.propose(signs), self._program.rows
        answer: np.ndarray | Weights | None = None
        if isinstance(proposal, Ray):
            answer, pool = self._confirm_ray(proposal, signs), np.array(proposal.rows)
        elif proposal is not None and np.abs(proposal).max() * (len(self.system.reads) + 1) ** 2 < 2**62:
            candidates = (np.rint(scale * proposal).astype(np.int64) for scale in self.system.scales())
            answer = next((values for values in candidates if self._fits(values, signs)), None)
        if answer is not None:
            return answer
        exact = solve_exactly(self.system, signs, pool, self.budget)
        if isinstance(exact, Weights):
            return exact
        margin = self.system.margins(exact).min()
        candidates = ((2 * scale * exact + margin) // (2 * margin) for scale in self.system.scales())
        return next(values for values in candidates if self._fits(values, signs))

    def _fits(self, values: np.ndarray, signs: Collection[Sign]) -> bool:
        rows = self._program.rows
        return (
            all(sign * values[unknown] >= 0 for unknown, sign in signs)
            and self.system.margins(values, rows).min() > 0
            and (len(rows) == len(self.system.labels) or self.system.margins(values).min() > 0)
        )

    def _confirm_ray(self, ray: Ray, signs: Collection[Sign]) -> Weights | None:
        """Exact weights on the ray's rows: its own, rounded, or else the kernel of the equations it meets.

        Rounded weights are taken only under sign constraints. Without any, the kernel must be a line, which
        proves that no row can be left out.
        """
        if signs and (rounded := self.system.refutation(ray.rows, [round(w) for w in ray.weights], signs)):
            return rounded
        unknowns, matrix = self.system.signed_rows(ray.rows)
        if signs:
            is_slack = np.abs(matrix @ ray.weights) > 1e-7 * ray.weights.max()
            matrix = matrix[~(is_slack & np.isin(unknowns, [unknown for unknown, _ in signs]))]
        basis = kernel(matrix)
        return self.system.refutation(ray.rows, list(map(abs, basis[0])), signs) if len(basis) == 1 else None


def shortened(system: System, found: Weights) -> Weights:
    """Four points that cancel, if some lie near those `found`; no obstruction but a conflict is smaller.

    Each point gets the sum of random keys of the entries that it reads. Two pairs of opposite classes with
    equal sums then very likely read the same entries, and an exact check decides.
    """
    if len(found.rows) <= 4:
        return found
    keys = np.random.default_rng(0).integers(2**64, size=system.size + 1, dtype=np.uint64)
    distances = sum(column != column[found.rows[0]] for column in system.data.indices.T)
    pairs, sums = [], []
    for label in (-1, 1):
        rows = np.flatnonzero(system.labels == label)
        rows = rows[np.argsort(np.asarray(distances)[rows], kind="stable")[:_NEIGHBOURS]]
        hashes = keys[system.reads[:, rows]].sum(axis=0)
        second, first = np.tril_indices(len(rows), -1)
        pairs.append((rows[first], rows[second]))
        sums.append(hashes[first] + hashes[second])
    _, left, right = np.intersect1d(*sums, return_indices=True)
    if not len(left):
        return found
    nearest = np.argmin(left + right)
    four = [int(side[k[nearest]]) for pair, k in zip(pairs, (left, right), strict=True) for side in pair]
    return system.refutation(four, [1] * 4, ()) or found
