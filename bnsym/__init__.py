"""Exact computer algebra for Bayesian network classifiers."""

__version__ = "0.1.0"
