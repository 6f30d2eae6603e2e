"""The decision functions of a small structure, one by one."""

import itertools
from collections.abc import Iterator

from bnsym.counting.chambers import signs
from bnsym.counting.orbits import orbits, span_masks
from bnsym.counting.symmetry import symmetries
from bnsym.model.structure import Structure, check_structure
from bnsym.support.limits import Budget, check_budget


def function_orbits(structure: Structure, span: bool, budget: Budget) -> Iterator[list[int]]:
    """The orbits of the functions that a BAN induces, or with `span` of those in sgn(P_G), as masks."""
    found = orbits(span_masks(structure, budget), symmetries(structure, span=span), structure.grid_size)
    if span or structure.is_v_free():
        return found
    from bnsym.counting.inducible import is_inducible

    return (orbit for orbit in found if is_inducible(structure, orbit[0], budget))


def function_masks(structure: Structure, span: bool, budget: Budget) -> Iterator[int]:
    """The functions that a BAN induces, or with `span` those in sgn(P_G), as masks."""
    if span or structure.is_v_free():
        return span_masks(structure, budget)
    return itertools.chain.from_iterable(function_orbits(structure, span, budget))


def list_functions(
    structure: Structure, *, span: bool = False, up_to_symmetry: bool = False, budget: Budget | None = None
) -> Iterator[tuple[int, ...]]:
    """The decision functions that the BANs on a structure induce, lazily, each as ±1 in grid order.

    Time and memory grow with the number of functions visited so far. The order is fixed, but arbitrary.

    Parameters
    ----------
    span
        List the functions that P_G sign-represents, whether or not a BAN induces them.
    up_to_symmetry
        Give one function of each orbit, under the structure's symmetries and the exchange of the classes.

    Examples
    --------
    >>> len(list(list_functions(Structure([2, 3]))))
    46
    >>> sorted(list_functions(Structure([2, 2]), up_to_symmetry=True))
    [(-1, -1, -1, -1), (1, -1, -1, -1), (1, 1, -1, -1)]
    """
    check_structure(structure)
    budget = check_budget(budget)
    if up_to_symmetry:
        masks = (orbit[0] for orbit in function_orbits(structure, span, budget))
        return (signs(mask, structure.grid_size) for mask in masks)
    return (signs(mask, structure.grid_size) for mask in function_masks(structure, span, budget))
