"""Section 3.4: any BAN has a polynomial, and without V-structures any polynomial has a BAN."""

import numpy as np
from sympy import expand

from bnsym import Classifier, DecisionPolynomial, InputError, Structure, rebuild
from bnsym.claims import claim, require, require_equal, structures

from . import PAPER


def require_log_odds(polynomial: DecisionPolynomial, model: Classifier) -> None:
    """The sum of Lagrange products must equal the log-ratio of the joint probabilities, at every point."""
    for x in model.structure.points():
        require_equal(polynomial(x), model.log_joint(x, +1) - model.log_joint(x, -1), f"the log-odds at {x}")


def require_polynomial(structure: Structure) -> None:
    """One direction: the classifier with symbolic tables has a polynomial of the printed form, without a
    constant.
    """
    model = Classifier.symbolic(structure)
    r, root = model.decision_polynomial(), structure.order[0]
    require_log_odds(DecisionPolynomial(structure, {**r.tables, root: r.tables[root] + r.constant}), model)


def require_classifier(polynomial: DecisionPolynomial) -> Classifier:
    """The other direction: the polynomial is the log-odds of a classifier on its graph."""
    try:
        model = rebuild(polynomial)
    except InputError as error:  # a Classifier takes only positive columns that add up to 1 identically
        raise AssertionError(f"the rebuild gives no classifier: {error}") from error
    require_equal(model.structure, polynomial.structure, "the graph")
    require_log_odds(polynomial, model)
    require(model.decision_polynomial() == polynomial, "the classifier has another polynomial")
    return model


@claim(
    "lemma-9",
    title="Every BAN has a decision polynomial",
    statement=r"""The log-odds of a BAN on any graph $G$ equal, on the grid, a polynomial $\sum_i \sum_{j, k}
        \beta_i(j \mid k) \ell_j(x_i) \prod_{s \in \mathrm{pa}(i)} \ell_{k_s}(x_s)$. So if it has no tie, its
        decision function is sign-represented by an element of $P_G$, the space of these polynomials.""",
    hypotheses="the tables and the prior are positive",
    source=f"{PAPER}, Lemma 9",
    provenance="as printed",
    uses=("lemma-2", "table-interpolation"),
    evidence="symbolic",
    cases=structures(),
)
def lemma_9(structure: Structure) -> None:
    r"""Write each table as a product of powers and take logarithms. The difference between the classes has
    $\beta_i(j \mid k) = \log P(j \mid k, +1) - \log P(j \mid k, -1)$, and the prior log-odds as a constant.
    The Lagrange products of one family add up to $1$, so the constant can be added to every entry of one
    table.
    """
    require_polynomial(structure)


@claim(
    "theorem-10",
    title="Without V-structures, every polynomial comes from a BAN",
    statement=r"""Every $r \in P_G$ is the log-odds of a BAN on $G$ with positive tables. So the BANs on $G$
        induce exactly the functions that $P_G$ sign-represents.""",
    hypotheses="$G$ has no V-structure",
    source=f"{PAPER}, Theorem 10",
    provenance="as printed",
    uses=("lemma-2", "lemma-9"),
    evidence="symbolic",
    cases=structures(v_free=True),
)
def theorem_10(structure: Structure) -> None:
    r"""Take children before parents. Let $Z_i(k)$ be the mean over $j$ of $\exp \beta_i(j \mid k)$, and put
    $P(j \mid k, -1) = 1/m_i$ and $P(j \mid k, +1) = \exp \beta_i(j \mid k) / (m_i Z_i(k))$. Both are positive
    distributions, and their log-ratio falls short of $\beta_i$ by $\log Z_i(k)$, a function of the parents
    alone. The parents are pairwise adjacent, so the last of them has all the others as parents, and
    $\log Z_i$ can be added to its coefficients, which are still to be treated. What the roots leave over is a
    constant: the prior log-odds.
    """
    require_classifier(DecisionPolynomial.symbolic(structure))


@theorem_10.also(cases=structures(v_free=True, max_predictors=3), evidence="symbolic")
def tables_in_sympy(structure: Structure) -> None:
    """SymPy confirms, apart from bnsym's own arithmetic, that the columns are positive distributions."""
    model = rebuild(DecisionPolynomial.symbolic(structure))
    definitions = dict(model.definitions)
    require(all(value.is_positive is True for value in definitions.values()), "a normaliser is not positive")
    for name in structure.names:
        for column in np.reshape([model.table(name, c) for c in (-1, +1)], (-1, structure.size(name))):
            require(all(entry.is_positive is True for entry in column), f"an entry of {name} is not positive")
            below = column[0].as_numer_denom()[1]
            unfolded = {z: definitions[z] for z in below.free_symbols if z in definitions}
            difference = sum(entry * below for entry in column) - below.xreplace(unfolded)
            require_equal(expand(difference), 0, f"a column of {name}, minus 1")
