import itertools
import random

import pytest

from bnsym import (
    Budget,
    Dataset,
    GaveUpError,
    InputError,
    NotRepresentable,
    Structure,
    representability,
    simplest_structure,
)


def fewest_edges(sizes, target, prior):
    """Every directed graph in turn, with no pruning."""
    naive = Structure(sizes)
    for count in itertools.count():
        for edges in itertools.combinations(itertools.permutations(naive.names, 2), count):
            try:
                g = naive.with_edges(edges)
            except InputError:
                continue
            if representability(g, target, prior=prior):
                return count
    raise AssertionError


@pytest.mark.parametrize(
    ("sizes", "prior", "cases"), [([2, 3, 2], None, 15), ([2, 2, 2], "1/2", 10), ([2] * 4, None, 6)]
)
def test_agrees_with_trying_every_graph(sizes, prior, cases):
    rng, found = random.Random(1), set()
    for _ in range(cases):
        target = [-1, 1] + [rng.choice((-1, 1)) for _ in range(Structure(sizes).grid_size - 2)]
        simplest = simplest_structure(sizes, target, prior=prior)
        assert simplest.is_minimal and len(simplest.structure.edges) == fewest_edges(sizes, target, prior)
        assert simplest.answer.classifier.decision_function() == tuple(target)
        found.add(simplest.lower_bound)
    assert len(found) > 1


def test_the_first_monk_problem_needs_one_edge():
    predictors = {"head": 3, "body": 3, "smiling": 2, "holding": 3, "jacket": 4, "tie": 2}
    simplest = simplest_structure(predictors, lambda head, body, jacket: head == body or jacket == 0)
    assert simplest.structure.edges == (("head", "body"),) and simplest.is_minimal


def test_naive_bayes_needs_no_edge():
    simplest = simplest_structure(Structure.full([2, 3]), lambda x1, x2: x1 + x2 > 1)
    assert simplest.structure.edges == () and simplest.is_minimal


def test_a_spent_budget_falls_back_on_a_spode():
    simplest = simplest_structure([2] * 4, lambda x1, x2, x3: x1 if x3 else not x1, budget=Budget(0))
    assert simplest.structure == Structure.spode([2] * 4, "x1")
    assert not simplest.is_minimal and simplest.lower_bound == 1 and "not proved" in str(simplest)


def test_gives_up_if_no_spode_fits_either():
    with pytest.raises(GaveUpError, match="needs 1 edge or more, and no SPODE"):
        simplest_structure([2] * 3, lambda *x: sum(x) % 2, budget=Budget(0))


def test_no_graph_fits_a_conflict_or_a_constant_against_the_prior():
    conflict = Dataset.from_points([2, 3], [(0, 1), (1, 1), (0, 1)], [1, 1, -1])
    assert isinstance(simplest_structure(conflict), NotRepresentable)
    assert isinstance(simplest_structure([2, 3], [1] * 6, prior="1/2"), NotRepresentable)
