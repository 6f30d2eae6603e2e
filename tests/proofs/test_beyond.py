"""Each claim about V-structures and priors is refuted once its construction or formula is broken."""

import functools

import pytest

from bnsym import PolynomialSpace, Structure, orthant_bound, rebuild_by_columns, representability
from bnsym.model.space import Bounds
from bnsym_proofs.beyond import bounds, priors, v_structures


def verdict_with(monkeypatch, claim, owner, name, broken):
    monkeypatch.setattr(owner, name, broken)
    return claim.verify().verdict


@pytest.mark.parametrize(
    ("name", "broken"),
    [
        ("rebuild_by_columns", lambda r: rebuild_by_columns(r * 2)),
        ("is_balanced", lambda column: min(column).sign() <= 0 <= max(column).sign()),
        ("is_balanced", lambda column: min(column).sign() < 0 < max(column).sign()),
    ],
)
def test_log_odds_characterisation(monkeypatch, name, broken):
    claim = v_structures.log_odds_characterisation
    assert verdict_with(monkeypatch, claim, v_structures, name, broken) == "refuted"


def test_v_structure_necessity_fails_for_a_search_that_ignores_colliders(monkeypatch):
    claim, broken = v_structures.v_structure_necessity, functools.partial(representability, span=True)
    assert verdict_with(monkeypatch, claim, v_structures, "representability", broken) == "refuted"


def test_v_structure_necessity_needs_the_two_parents(monkeypatch):
    monkeypatch.setattr(Structure, "v_structures", lambda g: [("x1", "x3", "x3")])
    monkeypatch.setattr("bnsym.represent.decide.free_predictors", lambda g: ())
    assert v_structures.v_structure_necessity.verify().verdict == "refuted"


def test_xor_limit_needs_the_class_counted(monkeypatch):
    most = v_structures.most_parents
    claim = v_structures.xor_limit
    claim.checks[0].cases.listed()
    assert verdict_with(monkeypatch, claim, v_structures, "most_parents", lambda g: most(g) - 1) == "refuted"


@pytest.mark.parametrize(
    "broken",
    [
        lambda space: Bounds(2**space.dimension, 2**space.structure.grid_size),
        lambda space: Bounds(1, orthant_bound(space.structure.grid_size, space.parameters - 1)),
    ],
)
def test_bounds_any_graph(monkeypatch, broken):
    assert verdict_with(monkeypatch, bounds.bounds_any_graph, PolynomialSpace, "bounds", broken) == "refuted"


def test_v_structure_bound_needs_the_right_columns(monkeypatch):
    column = bounds.column
    broken = lambda pair: column(pair[::-1])  # noqa: E731
    assert verdict_with(monkeypatch, bounds.v_structure_bound, bounds, "column", broken) == "refuted"


def test_v_structure_bound_does_not_exceed_the_bound_with_the_dimension(monkeypatch):
    dimension = PolynomialSpace(bounds.WIDE_COLLIDER).dimension
    broken = lambda points, _: orthant_bound(points, dimension)  # noqa: E731
    assert verdict_with(monkeypatch, bounds.v_structure_bound, bounds, "orthant_bound", broken) == "refuted"


def test_fixed_prior_fails_with_the_wrong_constant(monkeypatch):
    lost = priors.lost_signs
    assert (
        verdict_with(monkeypatch, priors.fixed_prior, priors, "lost_signs", lambda p: lost(1 - p))
        == "refuted"
    )


def test_fixed_prior_fails_for_a_search_that_ignores_the_prior(monkeypatch):
    broken = lambda structure, f, prior: representability(structure, f)  # noqa: E731
    assert verdict_with(monkeypatch, priors.fixed_prior, priors, "representability", broken) == "refuted"


def test_vc_dimension_needs_independent_points(monkeypatch):
    broken = lambda g: list(g.indices())[: PolynomialSpace(g).parameters]  # noqa: E731
    monkeypatch.setattr(bounds, "shattered_points", broken)
    with pytest.raises(AssertionError, match="no BAN has"):
        bounds.vc_dimension.checks[0].verifier(Structure([2, 2, 2]))


def test_vc_dimension_fails_for_a_search_on_the_complete_graph(monkeypatch):
    broken = lambda g, labels: representability(Structure.full(g.predictors), labels)  # noqa: E731
    assert verdict_with(monkeypatch, bounds.vc_dimension, bounds, "representability", broken) == "refuted"
