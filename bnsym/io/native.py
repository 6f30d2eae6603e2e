"""bnsym's own JSON format, for structures, coefficients, networks and classifiers. It round-trips exactly."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from types import UnionType
from typing import Any, NamedTuple

from bnsym.exact.coefficients import Coefficient
from bnsym.exact.printing import Printer
from bnsym.exact.rationals import to_rational
from bnsym.exact.reading import to_coefficient
from bnsym.exact.tables import map_table, read_table
from bnsym.io.scope import SCOPE_KEYS, Scope, mapping_at, write_scope
from bnsym.model.classifier import Classifier
from bnsym.model.distributions import read_prior, to_probability
from bnsym.model.forms import family_axes
from bnsym.model.polynomial import DecisionPolynomial
from bnsym.model.structure import Structure
from bnsym.model.values import Value
from bnsym.multilabel.classifiers import BinaryRelevance, Chain
from bnsym.networks.classifier import NetworkClassifier
from bnsym.networks.network import Network
from bnsym.support.documents import Document, check_format, check_keys, read_document, write_document
from bnsym.support.errors import InputError, LimitError
from bnsym.support.files import FilePath
from bnsym.support.text import listing, number_text, shown

_GRAPH_KEYS = ("names", "edges", "graph")
_SIGN_KEYS = {"-1": -1, "+1": +1}


def _write_values(values: tuple[Value, ...]) -> Any:
    if any(isinstance(value, Fraction) for value in values):
        return {"numbers": [number_text(to_rational(value)) for value in values]}
    return list(values)


def _read_values(values: Any, name: str) -> Any:
    if not isinstance(values, Mapping):
        return values
    if values.keys() != {"numbers"} or not isinstance(values["numbers"], list):
        raise InputError(f'the values of {name} must be a list, a count, or {{"numbers": […]}}')
    return [to_rational(value, f"a value of {name}") for value in values["numbers"]]


def _write_structure(structure: Structure) -> Document:
    predictors = {name: _write_values(values) for name, values in structure.predictors.items()}
    # Tables are nested in the order of the predictors, which a tool that sorts keys would change unnoticed.
    return {
        "predictors": predictors,
        "names": list(structure.names),
        "edges": list(map(list, structure.edges)),
    }


def _structure_in(body: Document) -> Structure:
    predictors = {name: _read_values(values, name) for name, values in mapping_at(body, "predictors").items()}
    names = body.get("names", list(predictors))
    if (
        not isinstance(names, list)
        or not all(isinstance(name, str) for name in names)
        or sorted(names) != sorted(predictors)
    ):
        raise InputError(f'"names" must list each of {listing(predictors)} once, but is {shown(names)}')
    predictors = {name: predictors[name] for name in names}
    if "graph" not in body:
        return Structure(predictors, body.get("edges", ()))
    if "edges" in body:
        raise InputError('give "edges" or "graph", not both')
    return Structure.from_string(predictors, body["graph"])


def _read_structure(body: Document) -> Structure:
    check_keys(body, ["predictors"], _GRAPH_KEYS, "a structure")
    return _structure_in(body)


def _write_polynomial(polynomial: DecisionPolynomial) -> Document:
    printer, scope = Printer(), write_scope(polynomial.entries())
    tables = {
        name: map_table(printer.coefficient, table).tolist() for name, table in polynomial.tables.items()
    }
    constant = {"constant": printer.coefficient(polynomial.constant)} if polynomial.constant.terms else {}
    return _write_structure(polynomial.structure) | scope | {"coefficients": tables} | constant


def _read_polynomial(body: Document) -> DecisionPolynomial:
    check_keys(
        body,
        ["predictors", "coefficients"],
        [*_GRAPH_KEYS, *SCOPE_KEYS, "constant"],
        "a file of coefficients",
    )
    structure, scope = _structure_in(body), Scope(body)
    structure.check_table_size()

    def convert(entry: object, where: str) -> Coefficient:
        return to_coefficient(entry, where, scope)

    tables = {
        name: read_table(table, family_axes(structure, name), f"the table of coefficients of {name}", convert)
        for name, table in mapping_at(body, "coefficients").items()
    }
    return DecisionPolynomial(structure, tables, convert(body.get("constant", 0), "the constant"))


def _write_classifier(model: Classifier) -> Document:
    printer, scope = (
        Printer(),
        write_scope(Coefficient.log(e) for e in model.entries() if not isinstance(e, Fraction)),
    )
    priors = list(map(printer.positive, model.priors.values()))
    body = _write_structure(model.structure) | {
        "class": model.class_name,
        "classes": _write_values(model.classes),
    }
    body |= scope | {"prior": priors[1] if isinstance(model.prior, Fraction) else priors}
    body["tables"] = {
        name: {key: map_table(printer.positive, pair[sign]).tolist() for key, sign in _SIGN_KEYS.items()}
        for name, pair in model.tables.items()
    }
    if model.is_weighted():
        body["weights"] = {name: number_text(weight) for name, weight in model.weights.items()}
        body["class_weights"] = {
            key: number_text(model.class_weights[sign]) for key, sign in _SIGN_KEYS.items()
        }
    return body


def _by_sign(pair: Mapping[str, Any]) -> Mapping[Any, Any]:
    return (
        {_SIGN_KEYS[key]: thing for key, thing in pair.items()} if pair.keys() == _SIGN_KEYS.keys() else pair
    )


def _read_classifier(body: Document) -> Classifier:
    optional = [*_GRAPH_KEYS, *SCOPE_KEYS, "class", "classes", "weights", "class_weights"]
    check_keys(body, ["predictors", "prior", "tables"], optional, "a classifier")
    structure, scope, class_name = _structure_in(body), Scope(body), body.get("class", "C")
    structure.check_table_size()

    def convert(entry: object, where: str) -> object:
        return to_probability(entry, where, scope)

    tables = {}
    for name in mapping_at(body, "tables"):
        axes, pair = family_axes(structure, name), mapping_at(body["tables"], name)
        read = {
            c: read_table(t, axes, f"the table of {name} for {class_name}={c}", convert)
            for c, t in pair.items()
        }
        tables[name] = _by_sign(read)
    return Classifier(
        structure,
        list(read_prior(body["prior"], scope).values()),
        tables,
        weights=mapping_at(body, "weights"),
        class_weights=_by_sign(mapping_at(body, "class_weights")),
        class_name=class_name,
        classes=_read_values(body.get("classes", (-1, +1)), "the class"),
    )


def _write_relevance(model: BinaryRelevance | Chain) -> Document:
    return {"models": list(map(to_document, model.models.values()))}


def _write_chain(chain: Chain) -> Document:
    return {"order": list(chain.order)} | _write_relevance(chain)


def _models_in(body: Document) -> list[Classifier]:
    if not isinstance(body["models"], list):
        raise InputError(
            f'"models" must be a list with a classifier for each label, not {shown(body["models"])}'
        )
    models = []
    for number, document in enumerate(body["models"], 1):
        try:
            if not isinstance(document, dict) or document.get("format") != "bnsym-classifier":
                raise InputError('it must be an object whose "format" is bnsym-classifier')
            models.append(from_document(document))
        except (InputError, LimitError) as error:
            raise type(error)(f"model {number}: {error}") from None
    return models


def _read_relevance(body: Document) -> BinaryRelevance:
    check_keys(body, ["models"], [], "a binary relevance classifier")
    return BinaryRelevance(_models_in(body))


def _read_chain(body: Document) -> Chain:
    check_keys(body, ["models"], ["order"], "a chain")
    return Chain(_models_in(body), order=body.get("order"))


def _write_network(model: Network | NetworkClassifier) -> Document:
    network = model if isinstance(model, Network) else model.network
    graph = _write_structure(network.structure)
    body = {"variables": graph.pop("predictors"), **graph}
    if isinstance(model, NetworkClassifier):
        body["class"] = model.class_name
        if model.threshold is not None:
            body["threshold"] = number_text(model.threshold)
    return body | {"tables": {v: map_table(number_text, t).tolist() for v, t in network.tables.items()}}


def _read_network(body: Document) -> Network | NetworkClassifier:
    check_keys(body, ["variables", "tables"], [*_GRAPH_KEYS, "class", "threshold"], "a network")
    network = Network(
        _structure_in(body | {"predictors": mapping_at(body, "variables")}), mapping_at(body, "tables")
    )
    if "class" in body:
        return NetworkClassifier(network, body["class"], threshold=body.get("threshold"))
    if "threshold" in body:
        raise InputError('a "threshold" needs a "class"')
    return network


class _Format(NamedTuple):
    kind: type | UnionType
    version: int
    write: Callable[[Any], Document]
    read: Callable[[Document], Any]


_FORMATS = {
    "bnsym-structure": _Format(Structure, 1, _write_structure, _read_structure),
    "bnsym-coefficients": _Format(DecisionPolynomial, 1, _write_polynomial, _read_polynomial),
    "bnsym-classifier": _Format(Classifier, 1, _write_classifier, _read_classifier),
    "bnsym-relevance": _Format(BinaryRelevance, 1, _write_relevance, _read_relevance),
    "bnsym-chain": _Format(Chain, 1, _write_chain, _read_chain),
    "bnsym-network": _Format(Network | NetworkClassifier, 1, _write_network, _read_network),
}


def to_document(thing: object) -> Document:
    """The JSON object for a structure, a polynomial, a network or any kind of classifier."""
    for name, form in _FORMATS.items():
        if isinstance(thing, form.kind):
            return {"format": name, "version": form.version} | form.write(thing)
    raise InputError(f"bnsym's JSON format cannot hold {shown(thing)}")


def from_document(document: Document) -> Any:
    """The inverse of `to_document`."""
    name = check_format(document, {name: form.version for name, form in _FORMATS.items()})
    return _FORMATS[name].read(
        {k: v for k, v in document.items() if k not in ("format", "version", "comment")}
    )


def save(thing: object, path: FilePath) -> None:
    """Write a structure, a polynomial, a network or any kind of classifier as JSON, atomically."""
    write_document(path, to_document(thing))


def load(path: FilePath) -> Any:
    """Read a structure, a polynomial, a network or any kind of classifier; the JSON says which it holds."""
    document = read_document(path)
    try:
        return from_document(document)
    except (InputError, LimitError) as error:
        raise type(error)(f"{path}: {error}") from None
