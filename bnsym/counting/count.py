"""The exact number of decision functions of a structure, which Varando, Bielza and Larrañaga left open."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from bnsym.counting import closed_forms
from bnsym.counting.chambers import count_chambers
from bnsym.counting.engine import Settings, whitney_of
from bnsym.counting.layout import Layout
from bnsym.counting.orbits import MAX_SORTED_FUNCTIONS
from bnsym.counting.powers import BoundTexts
from bnsym.exact.orthants import orthant_bound
from bnsym.model.space import Bounds, PolynomialSpace
from bnsym.model.structure import Structure, check_structure
from bnsym.support.errors import InternalError, LimitError
from bnsym.support.files import FilePath, check_writable
from bnsym.support.limits import MAX_DIGITS, Budget, check_budget, check_limit
from bnsym.support.progress import Progress, silent
from bnsym.support.text import number_text, plural
from bnsym.support.workers import worker_count

#: The degree up to which the characteristic polynomial is expanded.
MAX_POLYNOMIAL_DEGREE = 512
#: Values of the smaller of two predictors, for the closed form.
MAX_CLOSED_FORM = 2048
#: Points of a structure with V-structures whose inducible functions are counted.
MAX_DECIDED_POINTS = 32


@dataclass(frozen=True, repr=False)
class FunctionCount:
    """How many decision functions a structure has, and how that was found."""

    structure: Structure
    #: Whether `count` is of the functions that P_G sign-represents, and not of those that a BAN induces.
    span: bool
    count: int
    #: The number of functions that P_G sign-represents. Without V-structures it equals `count`.
    span_count: int
    #: The coefficients of χ(t) for the arrangement of P_G, from t^D down; |χ(−1)| is `span_count`.
    #: It is `None` if D is above `MAX_POLYNOMIAL_DEGREE`.
    characteristic_polynomial: tuple[int, ...] | None
    #: d, the number of free parameters.
    parameters: int
    #: D, the dimension of P_G.
    dimension: int
    #: The steps that gave the count, in order.
    methods: tuple[str, ...]

    @property
    def points(self) -> int:
        """M. There are 2^M decision functions in all."""
        return self.structure.grid_size

    @cached_property
    def bounds(self) -> Bounds:
        """2^d and C(M, D)."""
        return Bounds(2**self.parameters, orthant_bound(self.points, self.dimension))

    def __repr__(self) -> str:
        return f"FunctionCount(count={number_text(self.count)}, span={self.span}, methods={self.methods})"


def _bound_texts(structure: Structure) -> BoundTexts:
    """The bounds on a structure's count, as text that is short however large they are."""
    space = PolynomialSpace(structure)
    dimension = space.parameters if structure.is_v_free() else space.dimension
    return BoundTexts(structure.sizes, structure.grid_size, space.parameters, dimension)


def _check_digits(copies: int, digits_each: float) -> None:
    digits = copies * math.ceil(1000 * digits_each) // 1000
    check_limit(digits, MAX_DIGITS, "the estimate of its digits")


def _closed_form(layout: Layout, copies: int) -> tuple[int, int, tuple[int, ...] | None]:
    """The count, dimension and Whitney numbers of a layout with no variable, or with two in two facets."""
    m, n = sorted(layout.sizes) or (1, 1)
    check_limit(m, MAX_CLOSED_FORM, "the size of the smaller of two predictors")
    _check_digits(copies * n, math.log10(m + 1))
    is_short = (m + n - 1) * copies <= MAX_POLYNOMIAL_DEGREE
    whitney = closed_forms.bipartite_whitney_numbers(m, n) if is_short else None
    return closed_forms.poly_bernoulli(m, n), m + n - 1, whitney


def _count_span(structure: Structure, settings: Settings, shortcuts: bool) -> FunctionCount:
    layout, copies, methods = Layout.of(structure), 1, []
    if shortcuts:
        layout, copies = layout.merged().factored()
    if shortcuts and len(layout.facets) <= 2:
        count, dimension, whitney = _closed_form(layout, copies)
        methods.append(
            "closed form for two predictors" if layout.sizes else "every function is representable"
        )
    else:
        _check_digits(copies, 1)
        whitney, method = whitney_of(layout, settings)
        count, dimension = sum(whitney), len(whitney) - 1
        _check_digits(copies, math.log10(count))
        methods.append(method)
    if whitney and not sum(whitney[::2]) == sum(whitney[1::2]) == count // 2:
        raise InternalError("the characteristic polynomial fails χ(1) = 0 or |χ(−1)| = count")
    if copies > 1 and layout.sizes:
        methods.append(f"product rule over {plural(copies, 'slice')}")
    polynomial = None
    if whitney and dimension * copies <= MAX_POLYNOMIAL_DEGREE:
        polynomial = tuple((-1) ** k * w for k, w in enumerate(closed_forms.power(whitney, copies)))
    count, parameters = count**copies, PolynomialSpace(structure).parameters
    return FunctionCount(
        structure, True, count, count, polynomial, parameters, dimension * copies, tuple(methods)
    )


def _without_common_roots(structure: Structure) -> tuple[Structure, int]:
    """The structure without predictors that are parents of all the others, and their number of joint values.

    Such a root gives each slice of the grid its own prior and tables, so the slices are independent.
    """
    copies = 1
    while len(structure.children(root := structure.order[0])) == len(structure.names) - 1 > 0:
        copies *= structure.size(root)
        rest = {name: values for name, values in structure.predictors.items() if name != root}
        structure = Structure(rest, [edge for edge in structure.edges if edge[0] != root])
    return structure, copies


def listable_count(structure: Structure, budget: Budget) -> int:
    """The number of functions in sgn(P_G), provided that they are few enough to decide orbit by orbit."""
    check_limit(
        structure.grid_size, MAX_DECIDED_POINTS, "with V-structures, and without --span, the number of points"
    )
    space = PolynomialSpace(structure)
    check_limit(2**space.dimension, MAX_SORTED_FUNCTIONS, "with V-structures 2^D")
    count = count_chambers(space.design_matrix(), budget=budget)
    check_limit(count, MAX_SORTED_FUNCTIONS, "with V-structures the number of functions in sgn(P_G)")
    return count


def _count_inducible(structure: Structure, settings: Settings, shortcuts: bool) -> FunctionCount:
    part, copies = _without_common_roots(structure) if shortcuts else (structure, 1)
    candidates = listable_count(part, settings.budget)
    plain = Settings(budget=settings.budget, plain_reach=2**MAX_DECIDED_POINTS)
    span = _count_span(structure, plain, shortcuts)

    from bnsym.counting.inducible import count_inducible

    count, orbits = count_inducible(part, candidates, settings)
    methods = [f"one decision for each of {plural(orbits, 'orbit')}"]
    methods += [f"product rule over {plural(copies, 'slice')}"] * (copies > 1)
    return replace(span, span=False, count=count**copies, methods=tuple(methods))


def count_with(
    structure: Structure, settings: Settings, *, span: bool, shortcuts: bool = True
) -> FunctionCount:
    """`count_functions`, for a caller that has `Settings` of its own."""
    worker_count(settings.jobs)
    if settings.checkpoint is not None:
        check_writable(settings.checkpoint)
    try:
        if span or structure.is_v_free():
            return replace(_count_span(structure, settings, shortcuts), span=span)
        return _count_inducible(structure, settings, shortcuts)
    except LimitError as error:
        known = _bound_texts(structure).known
        raise LimitError(f"this count is out of reach, since {error}; {known}") from error


def count_functions(
    structure: Structure,
    *,
    span: bool = False,
    jobs: int | None = None,
    budget: Budget | None = None,
    progress: Progress = silent,
    checkpoint: FilePath | None = None,
    scheduler: Any = None,
    shortcuts: bool = True,
    symmetry: bool = True,
) -> FunctionCount:
    """Count the decision functions, without ties, that the BANs on a structure induce.

    Without V-structures these are the functions that P_G sign-represents (Theorem 10), and so the chambers
    of a hyperplane arrangement. With V-structures, one function of each symmetry orbit of those is decided.
    The cost grows about as the count over the order of the symmetry group; docs/counting.md has the method.

    Parameters
    ----------
    span
        Count the functions that P_G sign-represents, whether or not a BAN induces them.
    jobs
        Cores to use; by default all.
    checkpoint
        A file in which the state is kept as the count goes, and from which it resumes if the file exists.
    scheduler
        The address of a Dask scheduler, or a `distributed.Client`, to run the work on.
    shortcuts, symmetry
        Turn off the closed forms and the product rule, or the use of the group, to check them.

    Raises
    ------
    LimitError
        At once, with the known bounds, if the count is out of reach.
    GaveUpError
        If the budget ends first.

    Examples
    --------
    >>> found = count_functions(Structure([2, 2, 3]))
    >>> found.count, found.bounds, found.characteristic_polynomial
    (644, Bounds(lower=32, upper=1124), (1, -12, 66, -187, 255, -123))
    """
    settings = Settings(jobs, check_budget(budget), progress, checkpoint, scheduler, symmetry)
    return count_with(check_structure(structure), settings, span=span, shortcuts=shortcuts)
