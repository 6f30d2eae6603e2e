"""Decision polynomials: r(x) = c + Σ_i Σ_{j,k} β_i(j | k) ℓ_j(x_i) ∏_{s ∈ pa(i)} ℓ_{k_s}(x_s)."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterator, Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

import numpy as np

from bnsym.exact.coefficients import ZERO, Coefficient, combination
from bnsym.exact.lagrange import basis_values
from bnsym.exact.normalisers import pickled, symbols_in
from bnsym.exact.rationals import as_rational, to_rational
from bnsym.exact.reading import real_symbol, to_coefficient
from bnsym.exact.signs import check_numeric, fixed_point
from bnsym.exact.substitution import Substitution, renaming
from bnsym.exact.tables import Table, map_table, read_table, table_of
from bnsym.model import forms, polynomial_text
from bnsym.model.naming import entry_names
from bnsym.model.outcomes import check_tie_break
from bnsym.model.structure import Point, Structure, check_structure, point_text
from bnsym.support.errors import InputError
from bnsym.support.limits import MAX_POINTS, check_limit
from bnsym.support.text import listing, shown

if TYPE_CHECKING:
    from sympy import Expr, Symbol


class DecisionPolynomial:
    """An element of P_G, given by one table of coefficients β for each predictor, and a constant.

    Two polynomials are equal when they are equal as polynomials, whatever their tables. Polynomials add,
    subtract and scale by rationals.

    Parameters
    ----------
    structure
        The predictors and their graph.
    coefficients
        For each predictor a table, nested by its parents and then by its own value; zeros if omitted. An
        entry is a rational combination of 1, symbols and logarithms of positive rationals, as a number, a
        SymPy expression or text such as ``"log(2) - 1/3"``.
    constant
        Added to the whole. In a classifier's polynomial it is the prior log-odds.

    Examples
    --------
    >>> g = Structure({"a": [0, 1], "b": [0, 2, 4]}, edges=[("a", "b")])
    >>> r = DecisionPolynomial(g, {"a": [-1, "1/2"], "b": [[0, 0, 0], [0, 0, "-log(2)"]]})
    >>> print(r)
    -log(2)*a*b^2/8 + log(2)*a*b/4 + 3*a/2 - 1
    >>> r.value({"a": 1, "b": 4}), r.sign({"a": 1, "b": 4})
    (1/2 - log(2), -1)
    """

    __hash__ = None  # type: ignore[assignment]
    __array_ufunc__ = None  # so that a NumPy number on the left defers to __rmul__

    def __init__(self, structure: Structure, coefficients: Mapping[str, Any], constant: object = 0) -> None:
        self.structure = check_structure(structure)
        structure.check_table_size()
        if not isinstance(coefficients, Mapping):
            raise InputError(
                f"the coefficients must map each predictor to its table, not be {shown(coefficients)}"
            )
        tables = {
            name: table_of([ZERO] * math.prod(s), s)
            for name in structure.names
            for s in [structure.shape(name)]
        }
        for name, table in coefficients.items():
            axes = forms.family_axes(structure, name)
            tables[name] = read_table(table, axes, f"the table of coefficients of {name}", to_coefficient)
        self._tables = tables
        #: The constant term c.
        self.constant = to_coefficient(constant, "the constant")
        for symbol in self.symbols:
            if symbol.name in tables:
                raise InputError(f"the symbol {symbol.name} in the coefficients has the name of a predictor")
        if rename := renaming(list(self.entries())):
            self._tables = {name: map_table(rename, table) for name, table in tables.items()}
            self.constant = rename(self.constant)

    @property
    def tables(self) -> Mapping[str, Table]:
        """Each predictor's coefficients, as a read-only array of `Coefficient`."""
        return MappingProxyType(self._tables)

    @classmethod
    def symbolic(cls, structure: Structure, name: str = "beta") -> DecisionPolynomial:
        """The polynomial with a free symbol for every coefficient: ``beta_b_0_2`` is ``tables["b"][0, 2]``."""
        names = entry_names(structure, name)
        return cls(
            structure, {n: map_table(lambda s: Coefficient.of(real_symbol(s)), t) for n, t in names.items()}
        )

    @classmethod
    def indicator(cls, structure: Structure, values: Mapping[str, Any]) -> DecisionPolynomial:
        """The product of Lagrange polynomials that is 1 where these predictors, of one family, have these values."""
        positions = {name: structure.value_position(name, value) for name, value in values.items()}
        home = forms.home_of(structure, positions)
        if home is None:
            raise InputError(f"no family holds all of {listing(positions)}")
        structure.check_table_size()
        table = np.full(structure.shape(home), ZERO, dtype=object)
        table[tuple(positions.get(member, slice(None)) for member in structure.family(home))] = (
            Coefficient.constant(1)
        )
        return cls(structure, {home: table})

    @classmethod
    def from_expr(cls, structure: Structure, expression: Expr) -> DecisionPolynomial:
        """A SymPy polynomial in symbols named like the predictors. An error names any term outside P_G."""
        from bnsym.model.polynomial_sympy import read_monomials

        return cls(structure, forms.tables_from_monomials(structure, read_monomials(structure, expression)))

    def on(self, structure: Structure) -> DecisionPolynomial:
        """The same polynomial in the space of another structure. An error names any term outside it."""
        if name := self._renumbered(check_structure(structure)):
            raise InputError(f"the two structures give {name} different names, or names in a different order")
        return DecisionPolynomial(structure, forms.tables_from_monomials(structure, self.monomials()))

    def _renumbered(self, structure: Structure) -> str | None:
        """A predictor whose nodes 0, 1, 2, … stand for other names in `structure`, so that it is another variable."""
        theirs = structure.predictors
        for name, values in self.structure.predictors.items():
            other = theirs.get(name, values)
            if other != values and (isinstance(values[0], str) or isinstance(other[0], str)):
                return name
        return None

    def entries(self) -> Iterator[Coefficient]:
        """The constant and every table entry."""
        return itertools.chain([self.constant], *(table.ravel() for table in self._tables.values()))

    def _map(self, function: Callable[[Coefficient], Coefficient]) -> DecisionPolynomial:
        tables = {name: map_table(function, table) for name, table in self._tables.items()}
        return DecisionPolynomial(self.structure, tables, function(self.constant))

    @property
    def symbols(self) -> set[Symbol]:
        """The free symbols in the coefficients."""
        return symbols_in(self.entries())

    def subs(self, values: Mapping[Any, object]) -> DecisionPolynomial:
        """The polynomial with values in place of some symbols, given as symbols or by name."""
        return self._map(Substitution(values, list(self.entries())))

    def check_numeric(self, what: str) -> None:
        """Raise an error that names the symbols on which `what` depends, if there are any."""
        check_numeric(self.entries(), what)

    def __call__(self, point: Point) -> Coefficient:
        """The exact value at a point. A predictor with numeric values may also lie between them."""
        g = self.structure
        bases = list(map(basis_values, map(g.nodes, g.names), g.coordinates(point)))
        pairs: list[tuple[Any, Coefficient]] = [(1, self.constant)]
        for table, family in zip(self._tables.values(), g.family_positions, strict=True):
            for factors in itertools.product(*map(bases.__getitem__, family)):
                index, weights = zip(*factors, strict=True)
                pairs.append((math.prod(weights), table[index]))
        return combination(pairs)

    def value(self, point: Point, *, unfold: bool = True) -> Expr:
        """The exact value at a point, in SymPy. With `unfold` off, normalisers appear by name."""
        return self(point).as_expr(unfold=unfold)

    def sign(self, point: Point) -> int:
        """The exact sign at a point: −1, +1, or 0 for a tie."""
        return self(point).sign()

    def signs(self) -> tuple[int, ...]:
        """The exact sign at every point, in grid order.

        Sums of integer approximations with a known error settle most points; the rest are done one by one.
        """
        g = self.structure
        check_limit(g.grid_size, MAX_POINTS, "the number of points to list")
        self.check_numeric("the sign")
        axes, summands = [name for name in g.names if g.size(name) > 1], len(g.names) + 1
        scaled = iter(fixed_point(list(self.entries()), 62 - summands.bit_length()))
        sums = np.full([g.size(name) for name in axes], next(scaled), dtype=np.int64)
        for name, table in self._tables.items():
            approximate = np.fromiter(scaled, np.int64, table.size).reshape(table.shape)
            sums = sums + forms.spread(g, approximate, g.family(name), axes)
        signs = np.sign(sums).ravel().tolist()
        for position in np.flatnonzero(np.abs(sums) < 2 * summands).tolist():
            signs[position] = self.sign(g.point_at(position))
        return tuple(signs)

    def decision_function(self, *, tie: int | None = None) -> tuple[int, ...]:
        """The function that the polynomial sign-represents: −1 or +1 for each point, in grid order.

        With a zero on the grid there is none, unless `tie` names the one sign that every zero gets.
        """
        signs = self.signs()
        if tie is not None:
            check_tie_break(tie)
            return tuple(sign or tie for sign in signs)
        if 0 in signs:
            where = point_text(self.structure.point_at(signs.index(0)))
            raise InputError(
                f"there is a tie at {where}, so no decision function; pass tie=-1 or tie=+1 to break it"
            )
        return signs

    def monomials(self) -> dict[forms.Monomial, Coefficient]:
        """The expanded form: each monomial, as pairs (name, exponent), with its non-zero coefficient."""
        return forms.monomial_form(self.structure, self._tables, self.constant)

    def as_expr(self, form: str = "expanded") -> Expr:
        """The polynomial in SymPy, ``"expanded"`` or in ``"lagrange"`` form. Predictor a is ``Symbol("a")``."""
        from bnsym.model.polynomial_sympy import expression

        return expression(self, polynomial_text.check_form(form))

    def latex(self, form: str = "lagrange") -> str:
        """The polynomial in LaTeX, in ``"lagrange"`` or ``"expanded"`` form."""
        from bnsym.model.polynomial_sympy import latex_terms

        return polynomial_text.latex_sum(latex_terms(self, polynomial_text.check_form(form)))

    def text(self, form: str = "expanded") -> str:
        """The polynomial as plain text, ``"expanded"`` or in ``"lagrange"`` form."""
        return polynomial_text.text(self, polynomial_text.check_form(form))

    __str__ = text

    def __reduce__(self) -> tuple[Any, ...]:
        return pickled(self, self.entries())

    def __repr__(self) -> str:
        tables = {name: table.tolist() for name, table in self._tables.items()}
        return f"<DecisionPolynomial {shown(tables, 400)}, constant {self.constant}>"

    def _repr_latex_(self) -> str | None:
        from bnsym.model.polynomial_sympy import display

        return display(self)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, DecisionPolynomial):
            if not hasattr(other, "__float__") or getattr(other, "free_symbols", None):
                return NotImplemented
            monomials = self.monomials()
            return monomials.pop((), ZERO) == other and not monomials
        if self._renumbered(other.structure):
            return False
        same_grid = list(self.structure.predictors.items()) == list(other.structure.predictors.items())
        form = forms.contrast_form if same_grid else forms.monomial_form
        return form(self.structure, self.tables, self.constant) == form(
            other.structure, other.tables, other.constant
        )

    def __add__(self, other: object) -> DecisionPolynomial:
        if not isinstance(other, DecisionPolynomial):
            return DecisionPolynomial(
                self.structure, self._tables, self.constant + to_coefficient(other, "the summand")
            )
        if other.structure != self.structure:
            if other.structure.predictors != self.structure.predictors:
                raise InputError("polynomials add only over the same predictors and values")
            union = self.structure.with_edges(self.structure.edges + other.structure.edges)
            return self.on(union) + other.on(union)
        tables = {name: table + other.tables[name] for name, table in self._tables.items()}
        return DecisionPolynomial(self.structure, tables, self.constant + other.constant)

    __radd__ = __add__

    def __neg__(self) -> DecisionPolynomial:
        return self._map(Coefficient.__neg__)

    def __sub__(self, other: object) -> DecisionPolynomial:
        return self + -(
            other if isinstance(other, DecisionPolynomial) else to_coefficient(other, "the summand")
        )

    def __rsub__(self, other: object) -> DecisionPolynomial:
        return -self + other

    def __mul__(self, factor: object) -> DecisionPolynomial:
        scalar = to_rational(factor, "the factor")
        return self._map(lambda coefficient: coefficient * scalar)

    __rmul__ = __mul__

    def __truediv__(self, divisor: object) -> DecisionPolynomial:
        if not (scalar := as_rational(divisor)):
            raise InputError(f"a polynomial divides only by a rational other than 0, not by {shown(divisor)}")
        return self * (1 / scalar)
