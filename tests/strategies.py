"""Hypothesis strategies for small structures and models."""

import itertools
import math
from fractions import Fraction

import numpy as np
from hypothesis import strategies as st

from bnsym import Classifier, DecisionPolynomial, Structure


@st.composite
def structures(draw, max_predictors=4, sizes=(1, 2, 3), max_points=None, v_free=False):
    """A random DAG whose order of declaration need not be topological."""
    chosen = draw(st.lists(st.sampled_from(sizes), min_size=1, max_size=max_predictors))
    while max_points and math.prod(chosen) > max_points:
        chosen.pop()
    structure = Structure(chosen)
    for edge in itertools.combinations(draw(st.permutations(structure.names)), 2):
        larger = structure.with_edges([*structure.edges, edge])
        if draw(st.booleans()) and (not v_free or larger.is_v_free()):
            structure = larger
    return structure


def _table(draw, shape, entries):
    flat = draw(st.lists(entries, min_size=math.prod(shape), max_size=math.prod(shape)))
    return np.array(flat, dtype=object).reshape(shape)


@st.composite
def classifiers(draw, structure=None):
    """A BAN with small rational tables, so that ties do occur."""
    structure = draw(structures() if structure is None else structure)

    def table(name):
        weights = _table(draw, structure.shape(name), st.integers(1, 4).map(Fraction))
        return weights / weights.sum(axis=-1, keepdims=True)

    tables = {name: {-1: table(name), +1: table(name)} for name in structure.names}
    return Classifier(structure, Fraction(draw(st.integers(1, 3)), 4), tables)


@st.composite
def polynomials(draw, structure=None, entries=None):
    structure = draw(structures() if structure is None else structure)
    entries = st.integers(-3, 3) if entries is None else entries
    tables = {name: _table(draw, structure.shape(name), entries) for name in structure.names}
    return DecisionPolynomial(structure, tables, constant=draw(entries))
