"""How many functions a graph induces when it may have V-structures, and how many points it shatters."""

import itertools

import numpy as np
from sympy import Matrix

from bnsym import (
    Coefficient,
    DecisionPolynomial,
    PolynomialSpace,
    Structure,
    count_functions,
    orthant_bound,
    rebuild_by_columns,
    representability,
)
from bnsym.claims import Cases, claim, require, require_equal, small_structures


@claim(
    "bounds-any-graph",
    title="Bounds on the number of decision functions, on any graph",
    statement=r"The BANs on any graph $G$ induce at least $2^d$ and at most $C(M, D)$ decision functions.",
    uses=("log-odds-characterisation", "span-dimension", "theorem-15", "corollary-18"),
    cases=small_structures(v_free=False, max_points=(8, 12)),
)
def bounds_any_graph(structure: Structure) -> None:
    r"""Every log-odds lies in $P_G$, whose dimension is $D$, and Theorem 15 gives the upper bound.

    A column that adds up to $0$ has both signs or is all zero, so the polynomials whose columns all do are
    log-odds. They form a space of dimension $d$: if such a sum is the zero function, averaging it over the
    last predictor in topological order shows that this predictor's table is zero, and so on backwards. On some
    $d$ points that space takes all patterns of signs, and a small constant removes any zeros elsewhere.
    Corollary 18 checks the V-free graphs.
    """
    space = PolynomialSpace(structure)
    every_function = itertools.product((-1, +1), repeat=structure.grid_size)
    count, bounds = sum(bool(representability(structure, f)) for f in every_function), space.bounds()
    require(bounds.lower <= count <= bounds.upper, f"{count} functions lie outside {bounds}")


@bounds_any_graph.also(
    cases=Cases(
        "a collider beside an isolated predictor, the smallest graph with a V-structure on which C(M, D) < 2^M",
        [Structure.from_string([2, 2, 2, 2], "[x3|x1:x2]")],
    )
)
def below_all_functions(structure: Structure) -> None:
    """Here the upper bound says something. The count decides one function of each symmetry orbit."""
    count, bounds = count_functions(structure).count, PolynomialSpace(structure).bounds()
    require(
        bounds.lower <= count <= bounds.upper < 2**structure.grid_size, f"{count} functions, and {bounds}"
    )


#: Five parents of x6, and then the five binary digits of y.
WIDE_COLLIDER = Structure.from_string([2] * 11, "[x6|x1:x2:x3:x4:x5]")
#: The thresholds for the two values of x6.
PAIRS = [pair for pair in itertools.product(range(33), repeat=2) if min(pair) <= 16 <= max(pair)]


def column(pair: tuple[int, int]) -> list[int]:
    """4(16 − t) for both thresholds, with a lone zero moved by 1 to the side that the other entry leaves free."""
    first, second = (4 * (16 - t) for t in pair)
    return [own or (other < 0) - (other > 0) for own, other in ((first, second), (second, first))]


@claim(
    "v-structure-bound",
    title="With V-structures, $C(M, d)$ can be exceeded",
    statement=r"""Take five binary parents of one binary child, and five isolated binary predictors read as
        $y \in \{0, \dots, 31\}$. Every function $[y \ge t(\text{parents}, \text{child})]$ whose two thresholds lie
        weakly on opposite sides of $16$, for each configuration of the parents, is induced. These are
        $577^{32} > C(2048, 43) = C(M, d)$ functions.""",
    source="Varando, Bielza and Larrañaga, JMLR 16 (2015), Conclusions, which give no example",
    uses="log-odds-characterisation",
    cases=Cases(
        "every pair of thresholds, 32 to a classifier; a pair decides its own column alone",
        [(PAIRS + PAIRS)[start : start + 32] for start in range(0, len(PAIRS), 32)],
    ),
)
def v_structure_bound(pairs: list[tuple[int, int]]) -> None:
    r"""Write $4(y - t) + 2$ as $4(y - 31/2) + 4(16 - t)$. The first part is a sum of columns
    $(-2^{i+1}, 2^{i+1})$ over the digits of $y$. The second is a column of the child, which has both signs or is
    all zero once a lone zero is moved by $1$; that changes no sign of the sum. So this is the log-odds of a BAN.
    Different thresholds in $0, \dots, 32$ give different functions, and each of the $32$ configurations has
    $2 \cdot 17^2 - 1 = 577$ pairs.
    """
    entries = {"x6": [column(pair) for pair in pairs]} | {
        f"x{11 - i}": [[-(2 << i), 2 << i]] for i in range(5)
    }
    tables = {
        name: np.array(table, dtype=object).reshape(WIDE_COLLIDER.shape(name))
        for name, table in entries.items()
    }
    model = rebuild_by_columns(
        DecisionPolynomial(WIDE_COLLIDER, {name: t * Coefficient.log(2) for name, t in tables.items()})
    )
    wanted = tuple(+1 if y >= t else -1 for pair in pairs for t in pair for y in range(32))
    require(model.decision_function() == wanted, "the classifier induces another function")


@v_structure_bound.also()
def the_bound_is_exceeded() -> None:
    """The two numbers themselves."""
    d = PolynomialSpace(WIDE_COLLIDER).parameters
    require_equal((len(PAIRS), WIDE_COLLIDER.grid_size, d), (577, 2048, 43), "the pairs, M and d")
    require(len(PAIRS) ** 32 > orthant_bound(WIDE_COLLIDER.grid_size, d), "the functions are within C(M, d)")


def shattered_points(structure: Structure) -> list[tuple[int, ...]]:
    """For each element of the basis of contrasts, the point with its values, and first values elsewhere."""
    places = range(len(structure.names))
    return [tuple(dict(term).get(i, 0) for i in places) for term in PolynomialSpace(structure).contrasts()]


@claim(
    "vc-dimension",
    title="The VC dimension is $d$",
    statement="The BANs on $G$ realise every labelling of some $d$ points, and of no $d + 1$ points.",
    hypotheses="$G$ has no V-structure",
    uses=("theorem-10", "lemma-13"),
    cases=small_structures(v_free=True, one_valued=False, max_points=(8, 10)),
)
def vc_dimension(structure: Structure) -> None:
    r"""By Theorem 10 the log-odds are all of $P_G$, whose dimension is $d$. A contrast is $1$ at its own point, and
    otherwise only at the points of larger contrasts. That matrix is triangular, so the polynomials take all values
    on those $d$ points. On $d + 1$ points some weights $w \ne 0$ have $\sum w(x) r(x) = 0$ for all $r \in P_G$, and
    no $r$ has the signs of $w$ wherever $w$ is not $0$.
    """
    points = shattered_points(structure)
    require_equal(len(set(points)), PolynomialSpace(structure).parameters, "the number of points against d")
    for labels in itertools.product((-1, +1), repeat=len(points)):
        require(representability(structure, dict(zip(points, labels, strict=True))), f"no BAN has {labels}")


@vc_dimension.also(cases=small_structures(v_free=True, one_valued=False, max_points=(8, 12)))
def no_larger_set_is_shattered(structure: Structure) -> None:
    """SymPy finds the weights, and the search confirms that no BAN has their signs."""
    space, grid = PolynomialSpace(structure), list(structure.indices())
    matrix = space.design_matrix()
    for rows in itertools.combinations(range(len(grid)), space.parameters + 1):
        kernel = Matrix(matrix[list(rows)].T.tolist()).nullspace()
        require(kernel, f"the points {rows} are independent")
        labelled = {grid[row]: bool(weight > 0) for row, weight in zip(rows, kernel[0], strict=True)}
        require(not representability(structure, labelled), f"a BAN has the labels {labelled}")
