"""Section 3.2: naive Bayes."""

from fractions import Fraction

import numpy as np
from sympy import Symbol, exp, expand, expand_log, log, prod, symarray

from bnsym import Classifier, Coefficient, DecisionPolynomial, Structure, lagrange_basis, rebuild
from bnsym.claims import Cases, claim, require, require_equal, structures

from . import PAPER
from .theorem_10 import require_classifier, require_log_odds, require_polynomial

NAIVE_BAYES = structures().where("no edges", lambda g: not g.edges)


@claim(
    "theorem-3",
    title="The polynomials of naive Bayes",
    statement=r"""A decision function is induced by a naive Bayes with positive tables exactly when it is
        sign-represented by a polynomial $\sum_i \sum_j \alpha_i(j) \ell_j(x_i)$.""",
    source=f"{PAPER}, Theorem 3",
    provenance="as printed",
    uses=("lemma-2", "table-interpolation"),
    evidence="symbolic",
    cases=NAIVE_BAYES,
)
def theorem_3(structure: Structure) -> None:
    r"""The log-odds are the prior log-odds plus, for each predictor, the log-ratio of its two tables, which
    is a combination of its Lagrange polynomials; these add up to $1$ and so absorb the constant. Conversely,
    let $Z_i$ be the mean of the $\exp \alpha_i(j)$. Uniform tables for class $-1$ and
    $\exp \alpha_i(j) / (m_i Z_i)$ for class $+1$ have the log-ratios $\alpha_i - \log Z_i$, and the prior
    log-odds $\sum_i \log Z_i$ make up the difference.
    """
    require_polynomial(structure)
    r = DecisionPolynomial.symbolic(structure, "alpha")
    model = require_classifier(r)
    definitions = dict(model.definitions)
    for name, alphas in r.tables.items():
        odds = [exp(alpha.as_expr()) for alpha in alphas]
        for entry, t in zip(model.table(name, +1), odds, strict=True):
            require_equal(
                expand(t / entry.xreplace(definitions)), sum(odds), f"the printed normaliser of {name}"
            )


@claim(
    "theorem-3-weights",
    title="The weights in the proof of Theorem 3",
    statement=r"""For all $\alpha$, the weights $k_i = \log Z_i / \sum_s \log Z_s$ exist, where $Z_i$ is the
        mean of the $\exp \alpha_i(j)$. They share the prior log-odds out among the predictors.""",
    source=f"{PAPER}, proof of Theorem 3",
    provenance="as printed",
    uses="theorem-3",
    expected="refuted",
    correction=r"""The theorem stands, and so do the printed tables and prior. Drop the weights: in equation
        (8), add to predictor $i$ the constant $\log Z_i$ in place of $k_i$ times the prior log-odds.""",
    evidence="sampled",
    cases=Cases(
        "chosen values of exp(α) for two binary predictors",
        [{"x1": ["3", "1"], "x2": ["1/2", "5/2"]}, {"x1": ["3", "1"], "x2": ["1/4", "3/4"]}],
    ),
)
def theorem_3_weights(odds: dict[str, list[str]]) -> None:
    r"""If $\prod_i Z_i = 1$, the denominator is $0$ and the prior is uniform. Then no other weights help
    either, as long as some $Z_i \ne 1$: equation (8) would need $k_i \cdot 0 = \log Z_i$.
    """
    r = DecisionPolynomial(Structure([2, 2]), {name: [f"log({t})" for t in ts] for name, ts in odds.items()})
    if rebuild(r).decision_polynomial() != r:
        raise RuntimeError("the tables and the prior fail too, which is not this erratum")
    means = [sum(map(Fraction, ts), Fraction(0)) / len(ts) for ts in odds.values()]
    denominator = " + ".join(f"log({mean})" for mean in means)
    require(
        sum(map(Coefficient.log, means)) != 0,
        f"with these exp(α), the denominator of k_i is {denominator} = 0",
    )


@claim(
    "weighted-naive-bayes",
    title="Weights add no expressive power",
    statement=r"""With the posterior proportional to $w_c P(c) \prod_i P(x_i \mid c)^{w_i}$, the log-odds are
        again a polynomial of Theorem 3, with $\alpha_i$ scaled by $w_i$. So weighted and plain naive Bayes
        have the same polynomials.""",
    hypotheses="the class weights $w_c$ are positive",
    source=f"{PAPER}, Section 3.2",
    provenance="as printed",
    uses="theorem-3",
    evidence="symbolic",
    cases=structures().where("no edges; one choice of rational weights", lambda g: not g.edges),
)
def weighted_naive_bayes(structure: Structure) -> None:
    r"""Under the logarithm the exponent $w_i$ becomes a factor, and the class weights add the constant
    $\log(w_{+1} / w_{-1})$. By Theorem 3 a plain naive Bayes has the same polynomial. All weights equal to
    $1$ give the converse.
    """
    weights = {name: Fraction(5 - 3 * i, 2 + i) for i, name in enumerate(structure.names)}
    model = Classifier.symbolic(structure).replace(weights=weights, class_weights={-1: 3, +1: "2/7"})
    r = model.decision_polynomial()
    for x in structure.points():
        require_equal(r(x), model.log_odds(x), f"the weighted log-odds at {x}")
    require_log_odds(r, rebuild(r))


@weighted_naive_bayes.also(
    cases=structures(max_predictors=3).where("no edges; free symbols as weights", lambda g: not g.edges),
    evidence="symbolic",
)
def symbolic_weights(structure: Structure) -> None:
    """The same identity in SymPy, where the weights can be symbols too."""
    weights, class_odds = symarray("w", len(structure.names), real=True), Symbol("v", positive=True)
    plus, minus = (
        [symarray(f"{c}{i}", m, positive=True) for i, m in enumerate(structure.sizes)] for c in "pq"
    )
    r = log(class_odds) + sum(
        w * (log(p[j]) - log(q[j])) * ell
        for name, w, p, q in zip(structure.names, weights, plus, minus, strict=True)
        for j, ell in enumerate(lagrange_basis(structure.nodes(name), Symbol(name)))
    )
    for index in np.ndindex(structure.sizes):
        odds = class_odds * prod(
            (p[j] / q[j]) ** w for w, p, q, j in zip(weights, plus, minus, index, strict=True)
        )
        value = r.xreplace({Symbol(name): j for name, j in zip(structure.names, index, strict=True)})
        require_equal(expand(value - expand_log(log(odds))), 0, f"the difference at {index}")
