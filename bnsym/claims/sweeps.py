"""Exhaustive sweeps: every structure up to a bound, with just one of those that differ only by relabelling."""

import functools
import itertools
import math
from collections.abc import Iterable, Iterator

from bnsym.claims.cases import Cases
from bnsym.model.structure import Structure
from bnsym.support.limits import check_limit

#: Predictors in a sweep. Seven would bring 243,668 graphs.
MAX_SWEPT_PREDICTORS = 6

_Graph = tuple[list[tuple[int, int]], list[list[int]]]


@functools.cache
def unlabelled_dags(nodes: int) -> list[_Graph]:
    """One DAG of each isomorphism class, as its edges (i, j) with i < j and its automorphisms.

    >>> [len(unlabelled_dags(n)) for n in (1, 2, 3, 4)]
    [1, 2, 6, 31]
    """
    import numpy as np  # pytest imports this package at every start, through the plugin

    check_limit(nodes, MAX_SWEPT_PREDICTORS, "the number of predictors in a sweep")
    pairs = list(itertools.combinations(range(nodes), 2))
    relabellings = np.array(list(itertools.permutations(range(nodes))))
    # Row p holds the bit that each pair becomes under relabelling p; row 0 is the identity.
    bits = 1 << (relabellings[:, [i for i, _ in pairs]] * nodes + relabellings[:, [j for _, j in pairs]])
    seen: set[int] = set()
    found = []
    for count in range(len(pairs) + 1):
        for chosen in map(list, itertools.combinations(range(len(pairs)), count)):
            if int(bits[0, chosen].sum()) not in seen:
                images = bits[:, chosen].sum(axis=1)
                seen.update(images[images & ~bits[0].sum() == 0].tolist())
                found.append(([pairs[k] for k in chosen], relabellings[images == images[0]].tolist()))
    return found


@functools.cache
def _on_sizes(sizes: tuple[int, ...]) -> list[Structure]:
    """Every structure whose sizes are these in some order, up to relabelling."""
    orders = sorted(set(itertools.permutations(sizes)))
    return [
        Structure(order, [(f"x{i + 1}", f"x{j + 1}") for i, j in edges])
        for edges, automorphisms in unlabelled_dags(len(sizes))
        for order in orders
        if all(order <= tuple(order[i] for i in automorphism) for automorphism in automorphisms)
    ]


def _sweep(grids: Iterable[tuple[int, ...]]) -> list[Structure]:
    found = [structure for sizes in set(grids) for structure in _on_sizes(sizes)]
    return sorted(found, key=lambda g: (g.grid_size, len(g.names), len(g.edges), g.sizes, g.edges))


def _grids(most: int, sizes: Iterable[int]) -> Iterator[tuple[int, ...]]:
    choices = list(sizes)
    return (grid for n in range(1, most + 1) for grid in itertools.combinations_with_replacement(choices, n))


def _restricted(cases: Cases, v_free: bool | None) -> Cases:
    if v_free is None:
        return cases
    return cases.where("V-free" if v_free else "with a V-structure", lambda g: g.is_v_free() == v_free)


def _one_valued_text(most: int, included: bool) -> str:
    return f", and on up to {most} with one-valued ones too" if included else ""


def structures(
    *, v_free: bool | None = None, one_valued: bool = True, max_predictors: int | None = None
) -> Cases:
    """Every DAG on up to 4 predictors of 2 or 3 values; in a thorough run on 5, and on 6 binary ones.

    Parameters
    ----------
    v_free
        Keep only the graphs without a V-structure, or for `False` only those with one.
    one_valued
        Add every DAG on up to 3 predictors (4 in a thorough run) of which some have a single value.
    max_predictors
        Stop at fewer predictors, for a slow verifier.
    """
    most = MAX_SWEPT_PREDICTORS if max_predictors is None else max_predictors

    def generate(thorough: bool) -> list[Structure]:
        grids = list(_grids(min(most, 4 + thorough), (2, 3)))
        grids += _grids(min(most, 6), [2]) if thorough else []
        grids += _grids(min(most, 3 + thorough), (1, 2, 3)) if one_valued else []
        return _sweep(grids)

    ordinary, thorough = (
        f"every DAG on up to {min(most, 4 + deep)} predictors of 2 or 3 values"
        + (", on 6 binary ones" if deep and most >= 6 else "")
        + _one_valued_text(min(most, 3 + deep), one_valued)
        for deep in (False, True)
    )
    return _restricted(Cases((ordinary, thorough), generate), v_free)


def small_structures(
    *, v_free: bool | None = None, one_valued: bool = True, max_points: tuple[int, int] = (12, 16)
) -> Cases:
    """Every DAG on every grid of up to 12 points, or 16 in a thorough run; for counts and searches.

    `max_points` sets those two bounds. The other parameters are those of `structures`.
    """

    def generate(thorough: bool) -> list[Structure]:
        most = max_points[thorough]
        check_limit(most, 32, "the number of points in a sweep of small grids")
        grids = list(_grids(most.bit_length() - 1, range(2, most + 1)))
        grids += _grids(3, (1, 2, 3)) if one_valued else []
        return _sweep(grid for grid in grids if math.prod(grid) <= most)

    extra = ", with one-valued predictors among up to 3" if one_valued else ""
    ordinary, thorough = (f"every DAG on every grid of up to {most} points{extra}" for most in max_points)
    return _restricted(Cases((ordinary, thorough), generate), v_free)
