"""Each multi-label claim changes its verdict when the construction or formula behind it is broken."""

import re
from dataclasses import replace

import numpy as np
import pytest

from bnsym import Chain, PolynomialSpace
from bnsym.claims import find_claims
from bnsym.multilabel import classifiers, count, pieces, rebuild, walk
from bnsym_proofs import ijar2016
from bnsym_proofs.ijar2016 import chain_functions, relevance
from tests.proofs.test_jmlr_mutations import replaced, wrapped

Multilabel = classifiers.Multilabel

constant_left_out = wrapped(
    Multilabel, "decision_polynomials", lambda found, _: {k: r - r.constant for k, r in found.items()}
)
rebuilt_with_uniform_prior = wrapped(rebuild, "rebuild", lambda model, _: model.replace(prior="1/2"))
first_label_for_all = wrapped(Multilabel, "decision", lambda found, *_: dict.fromkeys(found, found["a"]))
fed_the_other_class = replaced(
    Multilabel, "_fed", lambda fed: lambda self, label, signs: fed(self, label, [-s for s in signs])
)
earlier_labels_not_in_the_bound = replaced(
    count, "_product_bound", lambda bound: lambda points, dimensions: bound(points, [min(dimensions)] * 2)
)
earlier_labels_not_counted = replaced(walk.Walk, "_extended", lambda _: lambda self, prefix, mask: prefix)


def leaning(model, _small, h):
    """An earlier label's table differs between the classes."""
    if "a" not in h.names:
        return model
    plus = np.broadcast_to(["1/3", "2/3"], h.shape("a")).tolist()
    return model.replace(tables={**model.tables, "a": {-1: model.tables["a"][-1], +1: plus}})


FAULTS = [
    ("relevance-polynomial", constant_left_out),
    ("relevance-polynomial", rebuilt_with_uniform_prior),
    ("relevance-polynomial", first_label_for_all),
    ("relevance-count", wrapped(relevance, "multilabel_bound", lambda bound, _: bound - 1)),
    (
        "relevance-count",
        wrapped(count, "count_functions", lambda found, _: replace(found, count=found.count - 2)),
    ),
    ("relevance-count", wrapped(relevance, "multilabel_representability", lambda *_: True)),
    ("chain-polynomial", constant_left_out),
    ("chain-polynomial", rebuilt_with_uniform_prior),
    ("chain-polynomial", fed_the_other_class),
    ("chain-polynomial", wrapped(pieces, "restricted", lambda r, *_: r - r.constant)),
    ("chain-polynomial", wrapped(Chain, "pieces", lambda found, _: {k: p[:1] for k, p in found.items()})),
    ("chain-bound", earlier_labels_not_in_the_bound),
    ("chain-bound", earlier_labels_not_counted),
    ("chain-bound", replaced(PolynomialSpace, "parameters", lambda d: property(lambda s: d.fget(s) + 1))),
    ("chain-contains-relevance", wrapped(chain_functions, "indifferent", leaning)),
    ("chain-strictly-more", earlier_labels_not_counted),
    ("chain-strictly-more", fed_the_other_class),
    ("chain-strictly-more", replaced(chain_functions, "EARLIER", lambda t: t | {+1: t[-1]})),
]


@pytest.mark.parametrize(("name", "fault"), FAULTS, ids=[name for name, _ in FAULTS])
def test_a_fault_changes_the_verdict(name, fault, monkeypatch):
    [claim] = find_claims(name)
    fault(monkeypatch)
    result = claim.verify()
    assert result.verdict == "refuted", str(result)


def test_all_six_are_reconstructed_unnumbered_and_have_a_fault():
    claims = [c for c in find_claims() if c.module.startswith(ijar2016.__name__)]
    assert len(claims) == 6 and {c.id for c in claims} == {name for name, _ in FAULTS}
    assert all(c.provenance == "reconstructed" for c in claims)
    assert not [c.id for c in claims if re.search(r"(Theorem|Lemma|Corollary) \d", c.source + c.title)]
