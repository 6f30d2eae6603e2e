"""The leaders of a flat: the points at which Weisner's identity is applied.

For any point a of a flat Y, |μ(Y)| is the sum of |μ(X)| over the flats X that Y covers and that miss a. The
walk averages this over the points of Y with the highest *score*, which symmetries preserve. A point scores
high when its cells hold few points of Y, for then few X miss it, and all other pairs (X, Y) are skipped.
"""

import numpy as np

from bnsym.counting.geometry import Geometry
from bnsym.counting.kernel.compiler import inlined
from bnsym.counting.kernel.flats import Covers


@inlined
def tally_cells(cells: np.ndarray, members: np.ndarray, counts: np.ndarray, step: int) -> None:
    """Add `step` to the count of each cell, once for each of `members` that it holds."""
    for point in members:
        for facet in range(cells.shape[1]):
            counts[cells[point, facet]] += step


@inlined
def append_cover(covers: Covers, cover: int, members: np.ndarray, size: int) -> int:
    """Write the points that a cover adds after the first `size` of `members`; return the new size."""
    point = covers.first[cover]
    for place in range(size, size + covers.sizes[cover]):
        members[place] = point
        point = covers.following[point]
    return size + covers.sizes[cover]


@inlined
def _score(geometry: Geometry, counts: np.ndarray, point: int) -> int:
    score = 0
    for facet in range(geometry.cells.shape[1]):
        cell = geometry.cells[point, facet]
        score += geometry.rarity[counts[cell]] * geometry.tints[cell]
    return score


@inlined
def count_leaders(geometry: Geometry, members: np.ndarray, old: int, counts: np.ndarray) -> tuple[int, int]:
    """How many leaders of the flat `members` lie past its first `old` points, and how many it has in all.

    `counts` holds its points in each cell. If no leader is new, the second number is not worked out.
    """
    best, new = -1, 0
    for point in members[old:]:
        score = _score(geometry, counts, point)
        new = 1 if score > best else new + (score == best)
        best = max(best, score)
    leaders = new
    for point in members[:old]:
        score = _score(geometry, counts, point)
        if score > best:
            return 0, 0
        leaders += score == best
    return new, leaders
