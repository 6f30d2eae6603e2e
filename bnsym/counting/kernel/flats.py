"""The linear algebra of one flat: its points, its kernel, its covers, and the covers of those.

A flat is a set of points that is closed under linear dependence of their rows in the design matrix. It is
stored as a bit mask, 64 points a word.
"""

import math
from typing import NamedTuple

import numpy as np

from bnsym.counting.kernel.arithmetic import SPREAD, VALUE_LIMIT, mix, reciprocal, slot_of
from bnsym.counting.kernel.compiler import inlined, inner

_SLOT_BITS = 11
_SLOTS = np.uint64(2**_SLOT_BITS - 1)
_ONE = np.uint64(1)


class Covers(NamedTuple):
    """The covers of a flat, each by the points that it adds, and the room to find them."""

    first: np.ndarray  #: one added point of each cover
    sizes: np.ndarray  #: how many points each cover adds
    following: np.ndarray  #: for each point, the next one that its cover adds
    leads: np.ndarray
    keys: np.ndarray
    slots: np.ndarray

    @staticmethod
    def room(points: int) -> "Covers":
        first, sizes, following = np.zeros((3, points), np.uint32)
        leads, keys = np.zeros(points, np.int32), np.zeros(points, np.int64)
        return Covers(first, sizes, following, leads, keys, np.zeros(2**_SLOT_BITS, np.uint16))


class Pencil(NamedTuple):
    """The covers of a flat of corank 3, as points of a projective plane, and the room to join them."""

    plane: np.ndarray  #: 3 × covers
    lines: np.ndarray  #: the result of `count_lines`
    pairs: np.ndarray
    keys: np.ndarray
    loads: np.ndarray
    used: np.ndarray

    @staticmethod
    def room(points: int) -> "Pencil":
        plane, pairs = np.zeros((3, points), np.int32), np.zeros((2, points), np.int32)
        keys, loads = np.zeros(2**_SLOT_BITS, np.int64), np.zeros(2**_SLOT_BITS, np.uint16)
        return Pencil(plane, np.zeros(points + 1, np.int64), pairs, keys, loads, np.zeros(points, np.uint16))


@inner
def list_points(mask: np.ndarray, members: np.ndarray) -> int:
    """Write the points of `mask` into `members`, and return how many there are."""
    size = 0
    for word in range(len(mask)):
        bits, point = np.uint64(mask[word]), 64 * word
        while bits:
            members[size] = point
            size += np.int64(bits & _ONE)  # type: ignore[assignment]
            bits, point = bits >> _ONE, point + 1
    return size


@inlined
def _eliminate(row: np.ndarray, pivot: np.ndarray, point: int) -> bool:
    """Make `row` vanish at `point` by an integer combination with `pivot`; say if its values stay small."""
    scale, factor = pivot[point], row[point]
    bits = np.int32(0)
    for j in range(len(row)):
        value = np.int32(scale * row[j] - factor * pivot[j])
        row[j] = value
        bits = np.int32(bits | abs(value))
    if bits >= VALUE_LIMIT // 16:  # dividing is slow, so common factors stay until the values grow
        divisor, bits = 0, np.int32(0)
        for j in range(len(row)):
            divisor = math.gcd(divisor, np.int64(row[j]))
            if divisor == 1:
                break
        for j in range(len(row)):
            if divisor > 1:
                row[j] //= divisor
            bits = np.int32(bits | abs(row[j]))
    return bool(bits < VALUE_LIMIT)


@inner
def kernel_of_flat(design: np.ndarray, members: np.ndarray, kernel: np.ndarray) -> int:
    """Find a basis of the polynomials that vanish on `members`, by fraction-free elimination.

    `design` and `kernel` hold a polynomial a row, as its values at all the points. Returns the number of
    rows of the basis, which is the flat's corank, or −1 if a value would reach `VALUE_LIMIT`.
    """
    rows, points = design.shape
    for i in range(rows):
        for j in range(points):
            kernel[i, j] = design[i, j]
    for point in members:
        pivot, least = -1, VALUE_LIMIT
        for i in range(rows):
            if 0 < abs(kernel[i, point]) <= least:
                pivot, least = i, abs(kernel[i, point])
        if pivot < 0:
            continue
        for i in range(rows):
            if i != pivot and kernel[i, point] and not _eliminate(kernel[i], kernel[pivot], point):
                return -1
        rows -= 1
        if pivot < rows:
            for j in range(points):
                kernel[pivot, j] = kernel[rows, j]
    return rows


@inlined
def _is_parallel(kernel: np.ndarray, leads: np.ndarray, first: int, second: int) -> bool:
    difference = 0
    for i in range(len(kernel)):
        difference |= kernel[i, first] * leads[second] - kernel[i, second] * leads[first]
    return difference == 0


@inner
def find_covers(kernel: np.ndarray, covers: Covers) -> int:
    """Group the points outside a flat by its covers, and return the number of covers.

    Two points lie in the same cover exactly when their columns of the flat's `kernel` are parallel. A hash
    of the column over its leading entry proposes that, and cross-multiplication confirms it.
    """
    first, sizes, following, leads, keys, slots = covers
    points = kernel.shape[1]
    for point in range(points):
        leads[point], keys[point] = 0, 0
    for place in range(len(slots)):
        slots[place] = 0
    for i in range(len(kernel)):
        factor = np.int32(mix(SPREAD + i))
        for point in range(points):
            value = kernel[i, point]
            leads[point] = value if value else leads[point]
            keys[point] += factor * value
    count = 0
    for point in range(points):
        if leads[point] == 0:
            continue
        keys[point] *= reciprocal(leads[point])
        slot = slot_of(keys[point], _SLOT_BITS)
        while slots[slot]:
            other = first[slots[slot] - 1]
            if keys[other] == keys[point] and _is_parallel(kernel, leads, other, point):
                break
            slot = (slot + _ONE) & _SLOTS
        if slots[slot] == 0:
            sizes[count] = 0
            count += 1
            slots[slot] = count
        cover = slots[slot] - 1
        following[point], first[cover] = first[cover], point
        sizes[cover] += 1
    return count


@inlined
def append_cover(covers: Covers, cover: int, members: np.ndarray, size: int) -> int:
    """Write the points that a cover adds after the first `size` of `members`; return the new size."""
    point = covers.first[cover]
    for place in range(covers.sizes[cover]):
        members[size + place] = point
        point = covers.following[point]
    return size + covers.sizes[cover]


@inner
def count_lines(pencil: Pencil, sizes: np.ndarray, centre: int) -> int:
    """Join the point `centre` of the plane to every other one: these lines are the covers of that cover.

    Adds 1 to ``pencil.lines[s]`` for each line whose other points have `sizes` that sum to s > 0, and
    returns the largest s. A line is named by its slope, whose key from `reciprocal` is exact.
    """
    plane, lines, pairs, keys, loads, used = pencil
    count = len(sizes)
    axis = 0 if plane[0, centre] else 1 if plane[1, centre] else 2
    for side in range(2):
        along, across = plane[axis], plane[(axis + 1 + side) % 3]
        scale, factor = along[centre], across[centre]
        for j in range(count):
            pairs[side, j] = scale * across[j] - factor * along[j]
    for j in range(count):
        key = pairs[1, j] * reciprocal(pairs[0, j]) + (pairs[0, j] == 0)  # only the upright line's is odd
        slot = slot_of(key, _SLOT_BITS)
        while min(np.uint64(loads[slot]), np.uint64(keys[slot] ^ key)):  # taken, and by another line
            slot = (slot + _ONE) & _SLOTS
        keys[slot], used[j] = key, slot
        loads[slot] += sizes[j]
    loads[used[centre]] -= sizes[centre]
    largest = 0
    for j in range(count):
        load = loads[used[j]]
        loads[used[j]] = 0
        lines[load] += 1
        largest = max(largest, np.int64(load))  # type: ignore[assignment]
    return largest
