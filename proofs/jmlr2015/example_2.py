"""Example 2: the polynomial of a naive Bayes with a five-valued and a three-valued predictor."""

from sympy import Rational, expand, log, symbols

from bnsym import Classifier, DecisionPolynomial, Structure
from bnsym.claims import claim, require, require_equal

from . import PAPER

x1, x2 = symbols("x1 x2")

#: The paper's Table 1.
MODEL = Classifier(
    Structure([5, 3]),
    "1/2",
    {
        "x1": {-1: [0.3, 0.1, 0.4, 0.1, 0.1], +1: [0.3, 0.2, 0.1, 0.2, 0.2]},
        "x2": {-1: [0.2, 0.1, 0.7], +1: [0.4, 0.2, 0.4]},
    },
)
TABLE_2 = {"x1": [0, log(2), -log(4), log(2), log(2)], "x2": [log(2), log(2), -log(Rational(7, 4))]}
PRINTED = (
    x1 * (x1 - 2) * (x1 - 3) * (x1 - 4) / -6 * log(2)
    - x1 * (x1 - 1) * (x1 - 3) * (x1 - 4) / 4 * log(4)
    + x1 * (x1 - 1) * (x1 - 2) * (x1 - 4) / -6 * log(2)
    + x1 * (x1 - 1) * (x1 - 2) * (x1 - 3) / 24 * log(2)
    + (x2 - 1) * (x2 - 2) / 2 * log(2)
    + x2 * (x2 - 2) / -1 * log(2)
    - x2 * (x2 - 1) / 2 * log(Rational(7, 4))
)


@claim(
    "example-2",
    title="A worked naive Bayes",
    statement=r"""The naive Bayes of the paper's Table 1 has $\alpha_1 = (0, \log 2, -\log 4, \log 2, \log 2)$
        and $\alpha_2 = (\log 2, \log 2, -\log(7/4))$, which meet the condition of Corollary 4, and the
        printed polynomial is its log-odds. That is positive at 11 of the 15 points and negative at the other
        4.""",
    source=f"{PAPER}, Example 2 and Tables 1 and 2",
    provenance="as printed",
    uses=("theorem-3", "corollary-4"),
)
def example_2() -> None:
    r"""Each coefficient is the logarithm of a ratio of two entries, and the prior adds nothing. The sum is
    negative where $x_1 = 2$, since $\log 4$ outweighs $\log 2$, and at $(0, 2)$.
    """
    r = MODEL.decision_polynomial()
    for name, alphas in DecisionPolynomial(MODEL.structure, TABLE_2).tables.items():
        require_equal(list(r.tables[name]), list(alphas), f"the coefficients of {name}")
        require({-1, +1} <= {alpha.sign() for alpha in alphas}, f"the coefficients of {name} lack a sign")
    require_equal(expand(r.as_expr() - PRINTED), 0, "ours minus the printed polynomial")
    by_joint = [+1 if MODEL.joint(x, +1) > MODEL.joint(x, -1) else -1 for x in MODEL.structure.points()]
    require_equal(list(r.decision_function()), by_joint, "the signs against the more probable class")
    require_equal(by_joint.count(+1), 11, "the number of positive points")
