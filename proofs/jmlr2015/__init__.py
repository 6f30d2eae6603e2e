"""G. Varando, C. Bielza and P. Larrañaga, "Decision boundary for discrete Bayesian network classifiers",
Journal of Machine Learning Research 16 (2015).

Predictor i has m_i values, and M = ∏ m_i. A tie is an outcome of its own, as Definition 1 has it.
"""

PAPER = "Varando, Bielza and Larrañaga, JMLR 16 (2015)"

__all__ = [  # noqa: RUF022
    "example_1",
    "lemma_2",
    "theorem_3",
    "corollary_4",
    "example_2",
    "theorem_6",
    "example_3",
    "theorem_10",
    "lemma_11",
    "lemmas_12_to_14",
    "theorem_15",
    "corollary_18",
    "corollary_19",
]
