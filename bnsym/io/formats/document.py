"""bnsym's JSON format for any network, with or without a class. It round-trips exactly."""

from bnsym.exact.tables import map_table
from bnsym.io import native
from bnsym.io.scope import mapping_at
from bnsym.networks.classifier import NetworkClassifier
from bnsym.networks.network import Network
from bnsym.support.documents import Document, check_format, check_keys
from bnsym.support.errors import InputError
from bnsym.support.text import number_text

FORMAT, VERSION = "bnsym-network", 1


def network_document(model: Network | NetworkClassifier) -> Document:
    """The JSON object for a network."""
    network = model if isinstance(model, Network) else model.network
    structure = native.to_document(network.structure)
    document = {
        "format": FORMAT,
        "version": VERSION,
        "variables": structure["predictors"],
        "edges": structure["edges"],
    }
    if isinstance(model, NetworkClassifier):
        document["class"] = model.class_name
        if model.threshold is not None:
            document["threshold"] = number_text(model.threshold)
    return document | {"tables": {v: map_table(number_text, t).tolist() for v, t in network.tables.items()}}


def network_in(document: Document) -> Network | NetworkClassifier:
    """The inverse of `network_document`."""
    check_format(document, {FORMAT: VERSION})
    optional = ["edges", "class", "threshold", "comment"]
    check_keys(document, ["format", "version", "variables", "tables"], optional, "a network")
    graph = {"predictors": mapping_at(document, "variables"), "edges": document.get("edges", [])}
    structure = native.from_document({"format": "bnsym-structure", "version": 1} | graph)
    network = Network(structure, mapping_at(document, "tables"))
    if "class" in document:
        return NetworkClassifier(network, document["class"], threshold=document.get("threshold"))
    if "threshold" in document:
        raise InputError('a "threshold" needs a "class"')
    return network
