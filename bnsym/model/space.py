"""P_G, the span of the products of Lagrange polynomials over the families of a graph."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from flint import fmpz_mat

from bnsym.exact import linear, orthants
from bnsym.exact.lagrange import monomial_coefficients
from bnsym.model.forms import Term, terms_over
from bnsym.model.polynomial import DecisionPolynomial
from bnsym.model.structure import Structure, check_structure
from bnsym.support.errors import InputError
from bnsym.support.limits import MAX_POINTS, MAX_TABLE_ENTRIES, check_limit
from bnsym.support.text import number_text

#: Entries of the matrix whose exact rank is taken, and coefficients in a list of generators.
MAX_RANK_ENTRIES = 2**22
#: Entries of a design matrix.
MAX_DESIGN_ENTRIES = 2**28


@dataclass(frozen=True, repr=False)
class Bounds:
    """Bounds on the number of decision functions that the BANs on a graph induce."""

    #: 2^d.
    lower: int
    #: C(M, D). Without V-structures D = d, and these are the bounds of the paper's Corollary 18.
    upper: int

    def __repr__(self) -> str:
        return f"Bounds(lower={number_text(self.lower)}, upper={number_text(self.upper)})"


class PolynomialSpace:
    """The space P_G of a structure.

    Its *generators* are the products ℓ_j(x_i) ∏_{s ∈ pa(i)} ℓ_{k_s}(x_s), one for each table entry. Its
    *contrasts*, the products over a subset of a family that avoid every first value, are a basis.

    Examples
    --------
    >>> space = PolynomialSpace(Structure.from_string([2, 3, 2], "[x3|x1:x2]"))
    >>> space.parameters, space.dimension, space.rank()
    (10, 12, 12)
    >>> PolynomialSpace(Structure([2, 3])).bounds()
    Bounds(lower=16, upper=52)
    """

    def __init__(self, structure: Structure) -> None:
        self.structure = check_structure(structure)

    def __repr__(self) -> str:
        return f"PolynomialSpace({self.structure})"

    @property
    def parameters(self) -> int:
        """d = 1 + Σ (m_i − 1) ∏_{s ∈ pa(i)} m_s, which is the dimension if the graph is V-free."""
        shapes = map(self.structure.shape, self.structure.names)
        return 1 + sum((shape[-1] - 1) * math.prod(shape[:-1]) for shape in shapes)

    def _families(self) -> list[list[int]]:
        """The positions in each family, without one-valued predictors, which add no monomial."""
        g = self.structure
        return [sorted(i for i in family if g.sizes[i] > 1) for family in g.family_positions]

    def _subsets(self) -> list[tuple[int, ...]]:
        families = self._families()
        check_limit(
            sum(2 ** len(f) for f in families), MAX_TABLE_ENTRIES, "the number of subsets of families"
        )
        found = {s for f in families for size in range(len(f) + 1) for s in itertools.combinations(f, size)}
        return sorted(found, key=lambda subset: (len(subset), subset))

    @property
    def dimension(self) -> int:
        """D = Σ ∏_{s ∈ S} (m_s − 1), over the distinct subsets S of the families, the empty one included."""
        if sum(2 ** len(f) for f in self._families()) > MAX_TABLE_ENTRIES and self.structure.is_v_free():
            return self.parameters
        return sum(math.prod(self.structure.sizes[i] - 1 for i in subset) for subset in self._subsets())

    def rank(self) -> int:
        """The dimension, computed without any formula: the exact rank of the generators.

        Each generator is a row of monomial coefficients, so the cost does not depend on M.
        """
        g = self.structure
        check_limit(
            g.table_size * self.dimension, MAX_RANK_ENTRIES, "the size of the matrix for an exact rank"
        )
        columns: dict[Term, int] = {}
        blocks = []
        for name in g.names:
            block = np.ones((1, 1), dtype=object)
            for member in g.family(name):
                rows = [linear.integer_row(row) for row in monomial_coefficients(g.nodes(member))]
                block = np.kron(block, np.array(rows, dtype=object))
            blocks.append((block, [columns.setdefault(term, len(columns)) for term in terms_over(g, name)]))
        matrix = []
        for block, places in blocks:
            rows_in_place = np.zeros((len(block), len(columns)), dtype=object)
            rows_in_place[:, places] = block
            matrix += rows_in_place.tolist()
        return int(fmpz_mat(matrix).rank())

    def contrasts(self) -> list[Term]:
        """The basis, each element as its pairs (predictor's position, value's position), the constant first."""
        check_limit(self.dimension, MAX_TABLE_ENTRIES, "the dimension of a basis to list")
        choices = [[(i, j) for j in range(1, size)] for i, size in enumerate(self.structure.sizes)]
        return [
            term for subset in self._subsets() for term in itertools.product(*(choices[i] for i in subset))
        ]

    def _products(self, count: int, terms: Iterable[Iterable[tuple[int, int]]]) -> list[DecisionPolynomial]:
        g = self.structure
        check_limit(
            count * g.table_size, MAX_RANK_ENTRIES, "the number of coefficients in a list of polynomials"
        )
        points = ({g.names[i]: g.values(g.names[i])[j] for i, j in term} for term in terms)
        return [DecisionPolynomial.indicator(g, point) for point in points]

    def generators(self) -> list[DecisionPolynomial]:
        """The products of Lagrange polynomials, one for each entry of each table."""
        g = self.structure
        terms = (
            zip(map(g.position, g.family(name)), index, strict=True)
            for name in g.names
            for index in np.ndindex(g.shape(name))
        )
        return self._products(g.table_size, terms)

    def basis(self) -> list[DecisionPolynomial]:
        """The contrasts as polynomials."""
        return self._products(self.dimension, self.contrasts())

    def design_matrix(self) -> np.ndarray:
        """The M × D matrix of the values of the basis on the grid, as 8-bit integers."""
        g = self.structure
        check_limit(g.grid_size, MAX_POINTS, "the number of points to list")
        check_limit(g.grid_size * self.dimension, MAX_DESIGN_ENTRIES, "the size of the design matrix")
        rows = np.arange(g.grid_size, dtype=np.int32)
        positions = {i: rows // math.prod(g.sizes[i + 1 :]) % m for i, m in enumerate(g.sizes) if m > 1}
        matrix = np.ones((self.dimension, g.grid_size), dtype=np.int8)
        for column, term in zip(matrix, self.contrasts(), strict=True):
            for i, j in term:
                column &= positions[i] == j
        return np.ascontiguousarray(matrix.T)

    def contains(self, other: PolynomialSpace) -> bool:
        """Whether `other`, a space over the same predictors, is a subspace of this one."""
        if list(other.structure.predictors.items()) != list(self.structure.predictors.items()):
            raise InputError("the two spaces must have the same predictors and values, in the same order")
        own = [set(family) for family in self._families()]
        return all(any(mine.issuperset(family) for mine in own) for family in other._families())

    def bounds(self) -> Bounds:
        """2^d and C(M, D), between which lies the number of functions that the BANs on the graph induce."""
        upper = orthants.orthant_bound(self.structure.grid_size, self.dimension)
        return Bounds(2**self.parameters, upper)

    def is_in_general_position(self) -> bool:
        """Whether only the zero polynomial vanishes on D points of the grid, whichever they are."""
        entries = self.structure.grid_size * self.dimension
        check_limit(entries, 2**16, "the size of the matrix for a test of general position")
        return orthants.is_in_general_position(self.design_matrix())

    def orthants(self) -> list[tuple[int, ...]]:
        """sgn(P_G): the decision functions that the space sign-represents, by a plain method for small grids."""
        check_limit(
            self.structure.grid_size, orthants.MAX_ORTHANT_ROWS, "the number of points for a plain list"
        )
        return orthants.orthants(self.design_matrix())


def span_dimension(polynomials: Sequence[DecisionPolynomial]) -> int:
    """The dimension of the span of polynomials with rational coefficients, by exact rank."""
    expansions = [polynomial.monomials() for polynomial in polynomials]
    columns = {monomial: j for j, monomial in enumerate({m for expansion in expansions for m in expansion})}
    check_limit(len(expansions) * len(columns), MAX_RANK_ENTRIES, "the size of the matrix for an exact rank")
    rows: list[list[object]] = [[0] * len(columns) for _ in expansions]
    for row, expansion in zip(rows, expansions, strict=True):
        for monomial, coefficient in expansion.items():
            if (number := coefficient.as_fraction()) is None:
                raise InputError(f"a rank needs rational coefficients, not {coefficient}")
            row[columns[monomial]] = number
    return linear.rank(rows)
