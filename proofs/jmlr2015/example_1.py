"""Definition 1 and Example 1: what it means for a polynomial to sign-represent a function."""

from sympy import symbols

from bnsym import DecisionPolynomial, Structure
from bnsym.claims import claim, require, require_equal

from . import PAPER

x1, x2 = symbols("x1 x2")
GRID = Structure.full({"x1": [0, 2, 4], "x2": [0, 1]})
POSITIVE = {(0, 1), (2, 1), (4, 0)}
R = -2 * x1 * x2 + x1 + 6 * x2 - 3
Q = -2 * x1**2 * x2 + x1**2 + 16 * x2 - 8
S = x1**3 + x2 - 8


@claim(
    "example-1",
    title="Sign-representation is not unique, and not automatic",
    statement=r"""On $\{0, 2, 4\} \times \{0, 1\}$ let $f$ be $+1$ exactly at $(0, 1)$, $(2, 1)$ and $(4, 0)$.
        The different polynomials $r = -2 x_1 x_2 + x_1 + 6 x_2 - 3$ and
        $q = -2 x_1^2 x_2 + x_1^2 + 16 x_2 - 8$ both sign-represent $f$, while $s = x_1^3 + x_2 - 8$
        sign-represents no function.""",
    source=f"{PAPER}, Definition 1 and Example 1",
    provenance="as printed",
)
def example_1() -> None:
    """Since $r = (x_1 - 3)(1 - 2 x_2)$ and $q = (x_1^2 - 8)(1 - 2 x_2)$, the first factor of each is positive
    only at $x_1 = 4$, and the second only at $x_2 = 0$. And $s(2, 0) = 0$, which is neither sign.
    """
    f = tuple(+1 if (x["x1"], x["x2"]) in POSITIVE else -1 for x in GRID.points())
    r, q = DecisionPolynomial.from_expr(GRID, R), DecisionPolynomial.from_expr(GRID, Q)
    require_equal(r.decision_function(), f, "the signs of r against f")
    require_equal(q.decision_function(), f, "the signs of q against f")
    require(r != q, "r and q are the same polynomial")
    require(any(S.subs(x) == 0 for x in GRID.points()), "s has no zero on the grid")
