"""The work unit: some flats of one rank go in, and their weighted covers come out."""

from typing import NamedTuple

import numpy as np

from bnsym.counting.geometry import Geometry
from bnsym.counting.kernel.arithmetic import VALUE_LIMIT
from bnsym.counting.kernel.canonical import Palette, canonical_form
from bnsym.counting.kernel.compiler import entry, inlined
from bnsym.counting.kernel.flats import (
    Covers,
    Pencil,
    append_cover,
    count_lines,
    find_covers,
    kernel_of_flat,
    list_points,
)
from bnsym.counting.kernel.leaders import count_leaders, sum_nearness
from bnsym.support.errors import InternalError, LimitError

_TOO_LARGE, _WRONG_RANK = -1, -2


class _Flat(NamedTuple):
    """Room for the flat in hand."""

    members: np.ndarray
    sums: np.ndarray
    kernel: np.ndarray
    weight: np.ndarray


@inlined
def _share(geometry: Geometry, whole: np.ndarray, new: int, leaders: int, part: np.ndarray) -> None:
    """Set `part` to `whole` · `new` / `leaders`, modulo each prime."""
    for p in range(len(part)):
        part[p] = whole[p]
        if new < leaders:
            part[p] = whole[p] * geometry.inverses[leaders, p] % geometry.primes[p] * new % geometry.primes[p]


@inlined
def _tally_lines(lines: np.ndarray, largest: int, size: int, weight: np.ndarray, totals: np.ndarray) -> None:
    """Credit the covers of a flat of `size` points with `weight` for each point that they add."""
    for added in range(1, largest + 1):
        if lines[added]:
            for p in range(len(weight)):
                totals[size + added, p] += weight[p] * (lines[added] * added)
            lines[added] = 0


@entry
def _expand(
    geometry: Geometry,
    rows: np.ndarray,
    corank: int,
    flat: _Flat,
    covers: Covers,
    palette: Palette,
    pencil: Pencil,
    found: np.ndarray,
    totals: np.ndarray,
) -> int:
    members, sums, kernel, weight = flat
    words, length = rows.shape[1] - len(weight), 0
    for row in range(len(rows)):
        old = list_points(rows[row, :words], members)
        dimension = kernel_of_flat(geometry.design, members[:old], kernel)
        if dimension != corank:
            return _TOO_LARGE if dimension < 0 else _WRONG_RANK
        count = find_covers(kernel[:corank], covers)
        for axis in range(3):
            for cover in range(count):
                pencil.plane[axis, cover] = kernel[axis, covers.first[cover]]
        sum_nearness(geometry.nearness, members[:old], sums)
        for cover in range(count):
            size = append_cover(covers, cover, members, old)
            new, leaders = count_leaders(geometry.nearness, sums, members[:old], members[old:size])
            if new:
                _share(geometry, rows[row, words:], new, leaders, weight)
                if corank > 3:
                    canonical_form(geometry, members[:size], palette, found[length, :words])
                    for p in range(len(weight)):
                        found[length, words + p] = weight[p]
                    length += 1
                else:
                    largest = count_lines(pencil, covers.sizes[:count], cover)
                    _tally_lines(pencil.lines, largest, size, weight, totals)
                    for p in range(len(weight)):
                        totals[0, p] += weight[p]
    return length


def expand(geometry: Geometry, rows: np.ndarray, corank: int) -> tuple[np.ndarray, np.ndarray]:
    """Do one unit of work on weighted flats of one `corank`, given as rows of a table of orbits.

    Above corank 3, the first result holds the canonical forms of their covers, with repeats, each with its
    share of the weight. At corank 3 nothing more is stored, and the second result holds sums of weights
    modulo the primes: in row 0 that of the covers, and in row s > 0, s times that of the flats of corank 1
    that have s points.
    """
    points, cells, primes = len(geometry.cells), len(geometry.tints), len(geometry.primes)
    # A flat adds less than points² residues of 31 bits to an entry of `totals`.
    if len(rows) * points**2 > 2**32:
        raise InternalError("a unit of work is so large that its sums could overflow")
    flat = _Flat(
        np.zeros(points + 1, np.uint32),
        np.zeros(points, np.int32),
        np.zeros_like(geometry.design),
        np.zeros(primes, np.int64),
    )
    found = np.empty((len(rows) * points if corank > 3 else 0, rows.shape[1]), np.int64)
    totals = np.zeros((points + 1, primes), np.int64)
    rooms = Covers.room(points), Palette.room(cells), Pencil.room(points)
    # Arrays that crossed a network may be read-only, and that would compile the kernel a second time.
    geometry = Geometry(*(np.require(array, requirements=("C", "W", "A")) for array in geometry))
    length = _expand(
        geometry, np.require(rows, requirements=("C", "W", "A")), corank, flat, *rooms, found, totals
    )
    if length == _TOO_LARGE:
        raise LimitError(
            f"a minor of the design matrix reaches the counting kernel's limit of {VALUE_LIMIT:,}"
        )
    if length == _WRONG_RANK:
        raise InternalError("a stored flat does not have the rank at which it was stored")
    return found[:length].copy(), totals % geometry.primes
