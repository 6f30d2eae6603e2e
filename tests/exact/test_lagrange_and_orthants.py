import itertools
from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from bnsym import (
    InputError,
    LimitError,
    count_orthants,
    interpolate_table,
    is_in_general_position,
    lagrange_basis,
    orthant_bound,
)
from bnsym.exact.lagrange import basis_values, monomial_coefficients
from bnsym.exact.linear import kernel, rank
from bnsym.exact.orthants import orthants

x, a = sympy.symbols("x a")
rationals = st.fractions(-4, 4, max_denominator=3)
matrices = st.integers(1, 3).flatmap(
    lambda d: st.lists(st.lists(st.integers(-1, 1), min_size=d, max_size=d), min_size=1, max_size=6)
)


@given(st.lists(rationals, min_size=1, max_size=4, unique=True), rationals)
def test_three_routes_to_the_basis_agree_with_sympy(nodes, at):
    values = dict(basis_values(tuple(nodes), at))
    for j, ell in enumerate(lagrange_basis(nodes, x)):
        reference = sympy.interpolate(
            [(sympy.Rational(node), int(k == j)) for k, node in enumerate(nodes)], x
        )
        by_monomials = sum(
            sympy.Rational(str(c)) * x**k for k, c in enumerate(monomial_coefficients(tuple(nodes))[j])
        )
        assert sympy.expand(ell) == by_monomials == reference
        assert sympy.Rational(str(values.get(j, 0))) == reference.subs(x, at)


@pytest.mark.parametrize("nodes", [[1, 1.0], ["1/2", 0.5], [a, a], [(a + 1) ** 2, a**2 + 2 * a + 1]])
def test_repeated_nodes_are_named(nodes):
    with pytest.raises(InputError, match="appears twice"):
        lagrange_basis(nodes, x)


def test_a_table_is_nested_like_its_grid():
    product = interpolate_table([[0.1, 0.2, 0.7], [0.5, 0.25, 0.25]], {a: [0, 1], x: [0, 2, 4]})
    assert product.subs({a: 0, x: 4}) == Fraction(7, 10)


@given(matrices)
def test_rank_and_kernel(matrix):
    assert rank(matrix) == sympy.Matrix(matrix).rank() == len(matrix[0]) - len(kernel(matrix))
    assert not any((np.array(matrix) @ vector).any() for vector in kernel(matrix))


@given(matrices)
def test_orthants_against_a_search_through_integer_vectors(matrix):
    """With entries from −1 to 1 in three columns, each chamber has a point with coordinates up to 6."""
    vectors = np.array(list(itertools.product(range(-6, 7), repeat=len(matrix[0]))))
    signs = np.sign(vectors @ np.array(matrix).T)
    assert orthants(matrix) == sorted(set(map(tuple, signs[signs.all(axis=1)].tolist())))


def test_general_position_and_the_bound():
    square = [[1, 0, 0], [1, 0, 1], [1, 1, 0], [1, 1, 1]]
    assert (is_in_general_position(square), count_orthants(square), orthant_bound(4, 3)) == (True, 14, 14)
    assert not is_in_general_position([[1, 0], [2, 0], [0, 1]])
    assert [orthant_bound(3, d) for d in range(5)] == [0, 2, 6, 8, 8]


def test_limits():
    with pytest.raises(LimitError, match="21"):
        count_orthants([[1]] * 21)
    with pytest.raises(LimitError):
        orthant_bound(2**60, 2**30)
    with pytest.raises(LimitError, match="minors"):
        is_in_general_position([[t**k for k in range(8)] for t in range(60)])
    with pytest.raises(InputError, match="differ in length"):
        count_orthants([[1, 2], [1]])
