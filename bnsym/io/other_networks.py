"""Networks of pgmpy and pyAgrum, in and out."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from bnsym.io.formats.draft import Draft
from bnsym.io.formats.rounding import decimal_columns
from bnsym.model.structure import Structure
from bnsym.model.values import value_text
from bnsym.networks.classifier import Model, NetworkClassifier
from bnsym.networks.network import Network
from bnsym.support.errors import InputError
from bnsym.support.extras import import_extra
from bnsym.support.limits import MAX_TABLE_ENTRIES, Budget, check_limit
from bnsym.support.text import listing, shown


def _finished(draft: Draft, class_variable: str | None) -> Network | NetworkClassifier:
    return draft.network() if class_variable is None else NetworkClassifier(draft.network(), class_variable)


def _pgmpy_states(states: Sequence[Any]) -> list[Any]:
    """Numbers and text stay; anything else, such as an interval of pandas, becomes its text."""
    return [s if isinstance(s, int | float | str | np.generic) and s == s else str(s) for s in states]


def from_pgmpy(network: Any, class_variable: str | None = None) -> Any:
    """A pgmpy network with tables, as a `NetworkClassifier`; or as a `Network` if no class is named.

    A float is read as the shortest decimal that gives it. Columns are normalised as those of a file are.
    """
    discrete = import_extra("pgmpy.factors.discrete", "pgmpy")
    if not hasattr(network, "get_cpds"):
        raise InputError(f"expected a Bayesian network of pgmpy, not {shown(network)}")
    draft, tables = Draft("the pgmpy network"), {cpd.variable: cpd for cpd in network.get_cpds()}
    for node in network.nodes():
        if node not in tables:
            raise draft.error(0, f"{node} has no table; fit the network, or add its tables, first")
        if not isinstance(tables[node], discrete.TabularCPD):
            raise draft.not_discrete(0, str(node), type(tables[node]).__name__)
        draft.add_variable(str(node), _pgmpy_states(tables[node].state_names[node]), 0)
    for node, cpd in tables.items():
        parents, table = cpd.variables[1:], np.moveaxis(np.asarray(cpd.values), 0, -1)
        if set(parents) != set(network.predecessors(node)):
            raise draft.error(0, f"the table of {node} is not over its parents in the graph")
        for axis, parent in enumerate(parents):  # a table may list a parent's states in an order of its own
            own, listed = tables[parent].state_names[parent], list(cpd.state_names[parent])
            if set(own) != set(listed):
                problem = f"gives {parent} the states {listing(listed)}, but its own has {listing(own)}"
                raise draft.error(0, f"the table of {node} {problem}")
            table = table.take([listed.index(state) for state in own], axis=axis)
        draft.add_table(str(node), list(map(str, parents)), [(entry, 0) for entry in table.flat], 0)
    return _finished(draft, class_variable)


def _as_typed(table: np.ndarray) -> list[Any]:
    """The entries; but the short decimals behind any column that aGrUM has read in single precision."""
    entries: list[Any] = []
    for column in table.reshape(-1, table.shape[-1]):
        single = column.clip(0, 1).astype(np.float32)
        was_single = (single == column).all() and sum(Fraction(str(entry)) for entry in single) == 1
        entries += list(map(str, single if was_single else column))
    return entries


def from_pyagrum(network: Any, class_variable: str | None = None) -> Any:
    """A ``pyagrum.BayesNet`` as a `NetworkClassifier`; or as a `Network` if no class is named.

    A float is read as the shortest decimal that gives it. Columns are normalised as those of a file are.
    """
    pyagrum = import_extra("pyagrum", "pyagrum")
    if not isinstance(network, pyagrum.BayesNet):
        raise InputError(f"expected a BayesNet of pyAgrum, not {shown(network)}")
    draft, nodes = Draft("the pyAgrum network"), sorted(network.nodes())
    for node in nodes:
        draft.add_variable(network.variable(node).name(), list(network.variable(node).labels()), 0)
    for node in nodes:
        # A noisy-OR, an aggregator and the like store no entries, and `toarray` gives stale memory for them.
        given, cpt = network.cpt(node), pyagrum.Tensor()
        check_limit(
            given.domainSize(), MAX_TABLE_ENTRIES, f"the number of entries in the table of {given.names[0]}"
        )
        for variable in given.variablesSequence():
            cpt.add(variable)
        cpt.fillWith(given)
        name, *parents = cpt.names  # its first variable runs fastest
        draft.add_table(name, parents[::-1], [(entry, 0) for entry in _as_typed(cpt.toarray())], 0)
    return _finished(draft, class_variable)


def _float_tables(
    model: Any, allow_changes: bool, budget: Budget | None
) -> tuple[Structure, dict[str, np.ndarray]]:
    if not isinstance(model, Model | Network):
        raise InputError(f"expected a classifier or a network, not {shown(model)}")
    g, columns, _ = decimal_columns(model, allow_changes=allow_changes, budget=budget)
    return g, {name: np.array(columns[name], dtype=float) for name in g.names}


def to_pgmpy(model: Model | Network, *, allow_changes: bool = False, budget: Budget | None = None) -> Any:
    """The model as a ``DiscreteBayesianNetwork``, in the doubles nearest to what `write_model` writes."""
    models, discrete = import_extra("pgmpy.models", "pgmpy"), import_extra("pgmpy.factors.discrete", "pgmpy")
    g, tables = _float_tables(model, allow_changes, budget)
    states = {v: [value_text(s) if isinstance(s, Fraction) else s for s in g.values(v)] for v in g.names}
    network = models.DiscreteBayesianNetwork()
    network.add_nodes_from(g.names)
    network.add_edges_from(g.edges)
    for name, table in tables.items():
        parents, names = list(g.parents(name)), {member: states[member] for member in g.family(name)}
        network.add_cpds(discrete.TabularCPD(name, g.size(name), table.T, parents, g.shape(name)[:-1], names))
    return network


def to_pyagrum(model: Model | Network, *, allow_changes: bool = False, budget: Budget | None = None) -> Any:
    """The model as a ``pyagrum.BayesNet``, in the doubles nearest to what `write_model` writes."""
    gum = import_extra("pyagrum", "pyagrum")
    g, tables = _float_tables(model, allow_changes, budget)
    network = gum.BayesNet()
    for name in g.names:
        network.add(gum.LabelizedVariable(name, name, list(map(value_text, g.values(name)))))
    for name, table in tables.items():
        for parent in reversed(g.parents(name)):  # each new parent runs slower than those before it
            network.addArc(parent, name)
        network.cpt(name).fillWith(table.ravel().tolist())
    return network
