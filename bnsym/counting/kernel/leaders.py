"""The leaders of a flat: the points at which Weisner's identity is applied.

For any point a of a flat Y, |μ(Y)| is the sum of |μ(X)| over the flats X that Y covers and that miss a. The
walk averages this over the points that are least near to the rest of Y, a choice that symmetries preserve.
Few X miss such a point, and all other pairs (X, Y) are skipped.
"""

import numpy as np

from bnsym.counting.kernel.compiler import inlined, inner


@inner
def sum_nearness(nearness: np.ndarray, members: np.ndarray, sums: np.ndarray) -> None:
    """Write into `sums` the total nearness of each point of the grid to the flat `members`."""
    for point in range(len(sums)):
        sums[point] = 0
    for member in members:
        for point in range(len(sums)):
            sums[point] += nearness[member, point]


@inlined
def _nearness_to_cover(nearness: np.ndarray, sums: np.ndarray, added: np.ndarray, point: int) -> int:
    total = np.int64(sums[point])
    for other in added:
        total += nearness[point, other]
    return total  # type: ignore[return-value]


@inlined
def count_leaders(
    nearness: np.ndarray, sums: np.ndarray, old: np.ndarray, added: np.ndarray
) -> tuple[int, int]:
    """How many leaders a cover has among the points `added` to the flat `old`, and how many in all.

    `sums` is the flat's `sum_nearness`. If no leader is new, the second number is not worked out; and the
    point that showed it moves to the front of `old`, since it will probably show it for the next cover too.
    """
    least, new = 2**62, 0
    for point in added:
        total = _nearness_to_cover(nearness, sums, added, point)
        new = 1 if total < least else new + (total == least)
        least = min(least, total)
    leaders = new
    for place in range(len(old)):
        total = _nearness_to_cover(nearness, sums, added, old[place])
        if total < least:
            old[0], old[place] = old[place], old[0]
            return 0, 0
        leaders += total == least
    return new, leaders
