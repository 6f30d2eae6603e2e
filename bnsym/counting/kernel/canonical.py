"""A nearly canonical image of a flat under the group, by colour refinement without backtracking.

The result is always a true image of the flat. Two flats of one orbit almost always get the same one; when
they do not, the orbit is walked twice with its weight shared out, which costs time and nothing else.
"""

from typing import NamedTuple

import numpy as np

from bnsym.counting.geometry import Geometry
from bnsym.counting.kernel.arithmetic import mix
from bnsym.counting.kernel.compiler import inlined, inner

# A colour is the cell's number of points, above a hash of this many bits.
_HASH_BITS = 48
_HASH = 2**_HASH_BITS - 1


class Palette(NamedTuple):
    """Room for the colours of the cells, and for the permutation that is being built."""

    colours: np.ndarray
    sums: np.ndarray
    source: np.ndarray  #: for each place, the cell that moves there
    spare: np.ndarray

    @staticmethod
    def room(cells: int) -> "Palette":
        return Palette(*np.zeros((2, cells), np.int64), *np.zeros((2, cells), np.uint8))


@inlined
def _recoloured(colour: int, news: int) -> int:
    return (colour & ~_HASH) | (mix(colour + news) & _HASH)


@inner
def refine(cells: np.ndarray, members: np.ndarray, colours: np.ndarray, sums: np.ndarray) -> None:
    """Colour each point of the flat by its cells, and then each cell by its points."""
    for cell in range(len(sums)):
        sums[cell] = 0
    for point in members:
        colour = 0
        for facet in range(cells.shape[1]):
            colour += colours[cells[point, facet]]
        colour = mix(colour)
        for facet in range(cells.shape[1]):
            sums[cells[point, facet]] += colour
    for cell in range(len(colours)):
        colours[cell] = _recoloured(colours[cell], sums[cell])


@inlined
def _best_move(geometry: Geometry, level: int, palette: Palette) -> tuple[int, int, bool]:
    """The move of this level that brings the highest colour to its base, that colour, and if it is tied."""
    best, highest, is_tied = 0, -1, False
    for move in range(geometry.levels[level], geometry.levels[level + 1]):
        colour = palette.colours[palette.source[geometry.targets[move]]]
        is_tied = colour == highest or (is_tied and colour < highest)
        best = move if colour > highest else best
        highest = max(highest, colour)
    return best, highest, is_tied


@inner
def canonical_form(geometry: Geometry, members: np.ndarray, palette: Palette, image: np.ndarray) -> None:
    """Write into `image` the mask of an image of the flat `members`.

    The group element is chosen down the stabiliser chain: each level brings the cell of the highest colour
    to its base. Colours are refined only to break a tie, and a chosen cell gets a colour of its own.
    """
    colours, sums, source, spare = palette
    for cell in range(len(colours)):
        colours[cell], source[cell] = geometry.tints[cell], cell
    for point in members:
        for facet in range(geometry.cells.shape[1]):
            colours[geometry.cells[point, facet]] += 1 << _HASH_BITS
    for level in range(len(geometry.levels) - 1):
        refinements = 0
        while True:
            move, colour, is_tied = _best_move(geometry, level, palette)
            if not is_tied or refinements == 2 or not 0 < colour >> _HASH_BITS < len(members):
                break
            refine(geometry.cells, members, colours, sums)
            refinements += 1
        colours[source[geometry.targets[move]]] = _recoloured(colour, level + 1)
        for place in range(len(source)):
            spare[place] = source[geometry.moves[move, place]]
        for place in range(len(source)):
            source[place] = spare[place]
    for place in range(len(source)):
        sums[source[place]] = geometry.offsets[place]
    image[:] = 0
    for point in members:
        moved = 0
        for facet in range(geometry.cells.shape[1]):
            moved += sums[geometry.cells[point, facet]]
        image[moved >> 6] |= 1 << (moved & 63)
