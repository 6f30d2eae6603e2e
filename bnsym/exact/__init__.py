"""Exact numbers, Lagrange bases and integer linear algebra; nothing here knows of classifiers."""
