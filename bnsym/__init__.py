"""Exact computer algebra for the decision boundaries of discrete Bayesian network classifiers.

The public API is the names below, `bnsym.claims` and `bnsym.plot`. Each name is imported when it is first
used, so that ``import bnsym`` costs nothing.
"""

import importlib
from typing import Any

__version__ = "0.1.0"

_EXPORTS = {
    "support.errors": "BnsymError BnsymWarning GaveUpError InputError LimitError",
    "support.limits": "Budget",
    "exact.coefficients": "Coefficient",
    "exact.lagrange": "interpolate_table lagrange_basis lagrange_products",
    "exact.orthants": "count_orthants is_in_general_position orthant_bound",
    "model.classifier": "Classifier",
    "model.outcomes": "IMPOSSIBLE TIE",
    "model.polynomial": "DecisionPolynomial",
    "model.rebuild": "rebuild rebuild_by_columns rebuild_steps",
    "model.space": "PolynomialSpace span_dimension",
    "model.structure": "Structure",
    "networks.classification": "Classification classify",
    "networks.classifier": "NetworkClassifier",
    "networks.comparison": "Different Equivalent compare",
    "networks.margins": "NoTie Tie margin",
    "networks.network": "Network",
    "networks.sensitivities": "Sensitivity sensitivity",
    "represent.answers": "NotRepresentable Representable",
    "represent.checker": "InvalidCertificateError",
    "represent.dataset": "Dataset",
    "represent.decide": "representability",
    "represent.simplest": "simplest_structure",
    "counting.containment": "StructureComparison compare_structures",
    "counting.count": "FunctionCount count_functions",
    "counting.listing": "list_functions",
    "multilabel.classifiers": "BinaryRelevance Chain",
    "multilabel.answers": "MultilabelNotRepresentable MultilabelRepresentable",
    "multilabel.checker": "check_certificate",
    "multilabel.count": "count_multilabel_functions multilabel_bound",
    "multilabel.decide": "multilabel_representability",
    "multilabel.rebuild": "rebuild_chain rebuild_relevance",
    "io.data": "read_dataset",
    "io.estimators": "from_sklearn",
    "io.labels": "read_multilabel_dataset",
    "io.models": "read_model write_model",
    "io.native": "load save",
    "io.other_networks": "from_pgmpy from_pyagrum to_pgmpy to_pyagrum",
}
_MODULES = {name: module for module, names in _EXPORTS.items() for name in names.split()}
__all__ = sorted(_MODULES)


def __getattr__(name: str) -> Any:
    if name in ("claims", "plot"):
        return importlib.import_module(f"{__name__}.{name}")
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return [*__all__, "claims", "plot", "__version__"]
