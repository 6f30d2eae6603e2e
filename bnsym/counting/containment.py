"""What one structure gains over another: containment, the size of the difference, and witnesses."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from bnsym.counting.chambers import signs
from bnsym.counting.count import count_functions, listable_count
from bnsym.counting.layout import Layout
from bnsym.counting.listing import function_masks
from bnsym.counting.orbits import MAX_SORTED_FUNCTIONS
from bnsym.model.structure import Structure, check_structure
from bnsym.support.errors import BnsymWarning, InputError, LimitError
from bnsym.support.limits import MAX_POINTS, Budget, check_budget
from bnsym.support.progress import Progress, silent

Function = tuple[int, ...]


Relation = Literal["equal", "subset", "superset", "incomparable"]


def _relation(first_has_more: bool, second_has_more: bool) -> Relation:
    if first_has_more:
        return "incomparable" if second_has_more else "superset"
    return "subset" if second_has_more else "equal"


@dataclass(frozen=True)
class StructureComparison:
    """The decision functions of two structures, side by side. A count or a witness that is out of reach is `None`."""

    first: Structure
    second: Structure
    span: bool
    #: How the first set of functions stands to the second. Subset and superset are strict.
    relation: Relation
    first_count: int | None
    second_count: int | None
    #: The number of functions that both have.
    shared: int | None
    #: A function, as ±1 in grid order, that the first has and the second lacks, if there is one.
    first_witness: Function | None
    #: A function that the second has and the first lacks, if there is one.
    second_witness: Function | None

    def _only(self, count: int | None, having: str) -> int | None:
        if self.relation not in (having, "incomparable"):
            return 0
        return None if count is None or self.shared is None else count - self.shared

    @property
    def only_first(self) -> int | None:
        """The number of functions that the first has and the second lacks."""
        return self._only(self.first_count, "superset")

    @property
    def only_second(self) -> int | None:
        """The number of functions that the second has and the first lacks."""
        return self._only(self.second_count, "subset")


def _extra_facet(having: Layout, lacking: Layout) -> Sequence[int] | None:
    """A facet that lies in no facet of the other layout; there is none if the spans are nested."""
    return next((f for f in having.facets if not any(set(f) <= set(other) for other in lacking.facets)), None)


def _parity_witness(layout: Layout, facet: Sequence[int] | None) -> Function | None:
    """The parity of the facet's variables that are not at their first value.

    Being a function of the facet, it is in this layout's span. On the points whose values are all first or
    second it is orthogonal to any span that lacks the facet, so nothing there has its signs.
    """
    if facet is None:
        return None
    if layout.grid_size > MAX_POINTS:
        warnings.warn(
            f"no witness is written out, as there are over {MAX_POINTS:,} points", BnsymWarning, stacklevel=4
        )
        return None
    parity = np.ones(layout.sizes, np.int8)
    for v in facet:
        np.moveaxis(parity, v, 0)[1:] *= -1
    return tuple(parity.ravel().tolist())


def _compare_spans(
    first: Structure, second: Structure, span: bool, jobs: int | None, budget: Budget, progress: Progress
) -> StructureComparison:
    def counted(structure: Structure, name: str) -> int | None:
        try:
            return count_functions(structure, span=True, jobs=jobs, budget=budget, progress=progress).count
        except LimitError as error:
            warnings.warn(f"for the {name} structure {error}", BnsymWarning, stacklevel=4)
            return None

    one, two = Layout.of(first), Layout.of(second)
    facets = _extra_facet(one, two), _extra_facet(two, one)
    relation = _relation(facets[0] is not None, facets[1] is not None)
    witnesses = _parity_witness(one, facets[0]), _parity_witness(two, facets[1])
    first_count = counted(first, "first")
    second_count = first_count if one == two else counted(second, "second")
    shared = first_count if facets[0] is None else second_count if facets[1] is None else None
    if relation == "incomparable" and first_count and second_count:
        if max(first_count, second_count) <= MAX_SORTED_FUNCTIONS:
            progress("listing functions", 0, None)
            masks = set(function_masks(first, True, budget))
            shared = sum(mask in masks for mask in function_masks(second, True, budget))
        else:
            message = (
                f"the shared functions are not counted, as there are over {MAX_SORTED_FUNCTIONS:,} to list"
            )
            warnings.warn(message, BnsymWarning, stacklevel=3)
    return StructureComparison(first, second, span, relation, first_count, second_count, shared, *witnesses)


def _compare_lists(
    first: Structure, second: Structure, budget: Budget, progress: Progress
) -> StructureComparison:
    for structure in (first, second):
        listable_count(structure, budget)
    progress("listing functions", 0, None)
    one, two = (set(function_masks(structure, False, budget)) for structure in (first, second))
    witnesses = (signs(min(only), first.grid_size) if only else None for only in (one - two, two - one))
    relation = _relation(not one <= two, not two <= one)
    return StructureComparison(first, second, False, relation, len(one), len(two), len(one & two), *witnesses)


def compare_structures(
    first: Structure,
    second: Structure,
    *,
    span: bool = False,
    jobs: int | None = None,
    budget: Budget | None = None,
    progress: Progress = silent,
) -> StructureComparison:
    """Compare the decision functions that the BANs on two structures over the same predictors induce.

    Without V-structures, or with `span`, one set contains the other exactly when its P_G does, so the
    relation and the witnesses need no counting. With V-structures both sets are listed.

    Examples
    --------
    >>> gain = compare_structures(Structure([2, 3]), Structure.path([2, 3]))
    >>> gain.relation, gain.only_second, gain.second_witness
    ('subset', 18, (1, -1, -1, -1, 1, 1))
    """
    if list(check_structure(first).predictors.items()) != list(check_structure(second).predictors.items()):
        raise InputError("the two structures must have the same predictors and values, in the same order")
    if span or (first.is_v_free() and second.is_v_free()):
        return _compare_spans(first, second, span, jobs, check_budget(budget), progress)
    return _compare_lists(first, second, check_budget(budget), progress)
