"""G. Varando, C. Bielza and P. Larrañaga, "Decision functions for chain classifiers based on Bayesian networks
for multi-label classification", International Journal of Approximate Reasoning 68 (2016).

We had only its abstract and introduction, which announce polynomial forms, upper bounds, and that chains are
more expressive. Every statement and proof here is our reconstruction, and carries none of the paper's numbers.

Label k has its own graph G_k. In a chain its graph H_k may also hold earlier labels, as binary predictors
that are fed the predicted classes. A multi-label function has no tie in any label.
"""

SOURCE = "after Varando, Bielza and Larrañaga, IJAR 68 (2016)"

__all__ = ["relevance", "chain_polynomial", "chain_functions"]  # noqa: RUF022
