import pytest

from bnsym import Structure
from bnsym.counting import closed_forms
from bnsym.counting.layout import Layout
from bnsym_proofs.beyond import counts


@pytest.mark.parametrize("claim", [counts.two_predictors, counts.product_rule], ids=lambda claim: claim.id)
def test_the_claims_hold_without_the_shortcuts_that_they_justify(claim, monkeypatch):
    monkeypatch.delattr(closed_forms, "poly_bernoulli")
    monkeypatch.delattr(Layout, "factored")
    assert claim.verify().verdict == "holds"


def test_a_wrong_formula_is_refuted(monkeypatch):
    monkeypatch.setattr(counts, "factorial", lambda k: 1)
    assert counts.two_predictors.verify().verdict == "refuted"


def test_the_product_rule_needs_the_edges_of_the_rest(monkeypatch):
    without = counts.without
    monkeypatch.setattr(counts, "without", lambda g, hub: Structure(without(g, hub).predictors))
    assert counts.product_rule.verify().verdict == "refuted"
