"""Exact numbers of decision functions: a closed form for two predictors, and a product rule."""

from math import factorial

from sympy import divisors
from sympy.functions.combinatorial.numbers import stirling

from bnsym import Structure, count_functions
from bnsym.claims import Cases, claim, require_equal, small_structures

SIZES = Cases(
    ("all sizes with at most 22 points", "all sizes with at most 48 points"),
    lambda thorough: [
        (m, points // m) for points in range(1, 49 if thorough else 23) for m in divisors(points)
    ],
)


def chambers(structure: Structure) -> int:
    """The count from the design matrix alone, without either result of this page."""
    return count_functions(structure, shortcuts=False).count


def poly_bernoulli(m: int, n: int) -> int:
    r"""$B_m^{(-n)}$."""
    terms = (
        factorial(k) ** 2 * stirling(m + 1, k + 1) * stirling(n + 1, k + 1) for k in range(min(m, n) + 1)
    )
    return int(sum(terms))


@claim(
    "count-two-predictors",
    title="Naive Bayes on two predictors",
    statement=r"""Naive Bayes on two predictors with $m$ and $n$ values induces
        $B_m^{(-n)} = \sum_k k!^2\, S(m + 1, k + 1)\, S(n + 1, k + 1)$ decision functions. This is the
        poly-Bernoulli number, and $S$ is the Stirling number of the second kind.""",
    uses="theorem-3",
    cases=SIZES,
)
def two_predictors(sizes: tuple[int, int]) -> None:
    r"""By Theorem 3 the functions are the matrices of signs of $a_i - b_j$, for reals $a_i \ne b_j$.

    Put all these numbers on a line, with a further $a$ at $-\infty$ and a further $b$ at $+\infty$. They fall
    into runs of $a$ and of $b$ that alternate, $k + 1$ of each for some $k$. The matrix determines the runs and
    their order, and is determined by them. So a function is a partition of each side into $k + 1$ blocks,
    with an order on the $k$ blocks of each that do not hold the further element.
    """
    require_equal(chambers(Structure(sizes)), poly_bernoulli(*sizes), "the chambers against the formula")


def hubs(structure: Structure) -> list[tuple[Structure, str]]:
    """The structure with each predictor that is adjacent to all the others, if there are others."""
    pairs = ((name, [other for other in structure.names if other != name]) for name in structure.names)
    return [(structure, a) for a, rest in pairs if rest and all(structure.is_adjacent(a, b) for b in rest)]


def without(structure: Structure, hub: str) -> Structure:
    """The graph on the other predictors."""
    predictors = {name: values for name, values in structure.predictors.items() if name != hub}
    return Structure(predictors, [edge for edge in structure.edges if hub not in edge])


@claim(
    "count-product-rule",
    title="A predictor that is adjacent to all others",
    statement="""If a predictor with $m$ values is adjacent to all the others, and the BANs on the graph of the
        others induce $N$ decision functions, then the BANs on $G$ induce $N^m$.""",
    hypotheses="$G$ has no V-structure",
    uses="theorem-10",
    cases=small_structures(v_free=True, max_points=(20, 32)).each("each such predictor", hubs),
)
def product_rule(case: tuple[Structure, str]) -> None:
    """Without V-structures every family is a clique, and every clique lies in the family of its last member.
    So $P_G$ is the sum of the spaces of functions of the maximal cliques. These are the maximal cliques of the
    smaller graph, each with the predictor added. An element of $P_G$ is therefore a free choice of one element
    of the smaller space for each of the $m$ values, and so are its signs. The smaller graph is V-free too, so
    Theorem 10 applies to both.
    """
    structure, hub = case
    expected = chambers(without(structure, hub)) ** structure.size(hub)
    require_equal(chambers(structure), expected, "the chambers against the power")
