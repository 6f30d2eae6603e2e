"""The predictors of a classifier, their values, and the graph between them."""

from __future__ import annotations

import functools
import heapq
import itertools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from graphlib import CycleError, TopologicalSorter
from numbers import Integral
from typing import TYPE_CHECKING, Any

from bnsym.model.graph_text import format_model_string, parse_model_string
from bnsym.model.values import Value, Values, value_text
from bnsym.support.errors import InputError
from bnsym.support.limits import MAX_POINTS, MAX_TABLE_ENTRIES, check_limit
from bnsym.support.text import latex_name, latex_text, listing, shown, suggestion

if TYPE_CHECKING:
    import networkx

#: Each predictor's values (or their number) by name; or just sizes, for predictors x1, x2, ….
Predictors = Mapping[str, Any] | Sequence[int]
#: One value for each predictor: by name, or in the order of declaration.
Point = Mapping[str, Any] | Sequence[Any]
#: A point given by the positions of its values.
Index = tuple[int, ...]
Edge = tuple[str, str]

#: NumPy's iterators take 32 axes at most. Only one-valued parents can come near this.
_MAX_PARENTS = 30


def _by_name(predictors: Predictors) -> Mapping[str, Any]:
    if isinstance(predictors, Mapping):
        return predictors
    sizes = list(predictors) if isinstance(predictors, Iterable) else [None]
    if not all(isinstance(size, Integral) for size in sizes):
        raise InputError(
            f"predictors must map names to values, or be a list of sizes, not {shown(predictors)}"
        )
    return {f"x{i}": size for i, size in enumerate(sizes, 1)}


class Structure:
    """Named predictors with their values, and a directed acyclic graph between them.

    The class is not part of it: in a BAN (Bayesian network-augmented naive Bayes) the class is a parent
    of every predictor. The *grid* is the set of all M points, in lexicographic order with the last
    predictor running fastest. A predictor's *family* is its parents, in order of declaration, and then
    itself; every table is nested in that order. Structures are immutable.

    Parameters
    ----------
    predictors
        A mapping from each name to its values (numbers or names) or to their count, or a list of sizes
        for predictors ``x1``, ``x2``, ….
    edges
        Pairs (parent, child).

    Examples
    --------
    >>> g = Structure({"a": [0, 1], "b": ["low", "mid", "high"]}, edges=[("a", "b")])
    >>> g.sizes, g.grid_size, g.shape("b"), g.index({"a": 1, "b": "high"})
    ((2, 3), 6, (2, 3), (1, 2))
    >>> Structure.from_string([2, 3, 2], "[x3|x1:x2]").v_structures()
    [('x1', 'x3', 'x2')]
    """

    def __init__(self, predictors: Predictors, edges: Iterable[Edge] = ()) -> None:
        self._values: dict[str, Values] = {}
        entries = 0
        for name, values in _by_name(predictors).items():
            if not isinstance(name, str) or not name.strip():
                raise InputError(f"a predictor's name must be text that is not blank, not {shown(name)}")
            self._values[str(name)] = Values(name, values)
            entries += len(self._values[name])
            check_limit(entries, MAX_TABLE_ENTRIES, "the number of values of all predictors")
        if not self._values:
            raise InputError("a structure needs at least one predictor")
        #: The predictors, in order of declaration.
        self.names: tuple[str, ...] = tuple(self._values)
        #: The number of values of each predictor.
        self.sizes: tuple[int, ...] = tuple(map(len, self._values.values()))
        self._positions = {name: i for i, name in enumerate(self.names)}
        self._parents = self._read_edges(edges)
        #: The predictors with every parent before its children, and otherwise as declared.
        self.order: tuple[str, ...] = self._sort()

    def _read_edges(self, edges: Iterable[Edge]) -> dict[str, tuple[str, ...]]:
        if isinstance(edges, str | Mapping) or not isinstance(edges, Iterable):
            raise InputError(f"edges must be a list of (parent, child) pairs, not {shown(edges)}")
        parents: dict[str, set[int]] = {name: set() for name in self.names}
        for edge in edges:
            if not isinstance(edge, tuple | list) or len(edge) != 2:
                raise InputError(f"an edge must be a (parent, child) pair, not {shown(edge)}")
            parent, child = map(self.position, edge)
            parents[self.names[child]].add(parent)
        return {name: tuple(self.names[i] for i in sorted(found)) for name, found in parents.items()}

    def _sort(self) -> tuple[str, ...]:
        sorter = TopologicalSorter(self._parents)
        try:
            sorter.prepare()
        except CycleError as error:
            raise InputError(f"the graph has a cycle: {' → '.join(error.args[1])}") from None
        ready: list[int] = []
        order = []
        while sorter.is_active():
            for name in sorter.get_ready():
                heapq.heappush(ready, self._positions[name])
            order.append(self.names[heapq.heappop(ready)])
            sorter.done(order[-1])
        return tuple(order)

    @classmethod
    def naive(cls, predictors: Predictors) -> Structure:
        """Naive Bayes: no edges."""
        return cls(predictors)

    @classmethod
    def path(cls, predictors: Predictors) -> Structure:
        """The TAN in which each predictor is the parent of the next."""
        return cls(predictors, itertools.pairwise(_by_name(predictors)))

    @classmethod
    def tan(cls, predictors: Predictors, edges: Iterable[Edge]) -> Structure:
        """Tree-augmented naive Bayes: the given edges, which must leave each predictor one parent at most."""
        structure = cls(predictors, edges)
        for name, parents in structure._parents.items():
            if len(parents) > 1:
                raise InputError(f"a TAN allows one parent a predictor, but {name} has {listing(parents)}")
        return structure

    @classmethod
    def spode(cls, predictors: Predictors, superparent: str) -> Structure:
        """The SPODE in which `superparent` is the one parent of every other predictor."""
        naive = cls(predictors)
        naive.position(superparent)
        return naive.with_edges((superparent, name) for name in naive.names if name != superparent)

    @classmethod
    def full(cls, predictors: Predictors) -> Structure:
        """The full network: an edge from each predictor to every later one."""
        names = list(_by_name(predictors))
        check_limit(math.comb(len(names), 2), MAX_TABLE_ENTRIES, "the number of edges")
        return cls(predictors, itertools.combinations(names, 2))

    @classmethod
    def from_networkx(cls, graph: networkx.DiGraph, predictors: Predictors | None = None) -> Structure:
        """A directed graph's structure. Without `predictors`, each node needs the attribute ``values``."""
        if not hasattr(graph, "is_directed") or not graph.is_directed():
            raise InputError("the graph must be a directed NetworkX graph")
        if predictors is None:
            predictors = {str(node): values for node, values in graph.nodes(data="values")}
        elif not isinstance(predictors, Mapping):
            if len(predictors) != len(graph):
                raise InputError(f"the graph has {len(graph)} nodes, but there are {len(predictors)} sizes")
            predictors = dict(zip(map(str, graph), predictors, strict=True))
        structure = cls(predictors, [(str(parent), str(child)) for parent, child in graph.edges()])
        for node in graph:
            structure.position(str(node))
        return structure

    @classmethod
    def from_string(cls, predictors: Predictors, graph: str) -> Structure:
        """``naive``, ``path``, ``full``, ``spode:NAME``, or a model string such as ``[x2|x1][x3|x1:x2]``.

        A predictor that a model string omits has no parents.
        """
        if not isinstance(graph, str):
            raise InputError(f"the graph must be text, not {shown(graph)}")
        graph = graph.strip()
        named = {"naive": cls.naive, "path": cls.path, "full": cls.full}
        if graph in named:
            return named[graph](predictors)
        if graph.startswith("spode:"):
            return cls.spode(predictors, graph.removeprefix("spode:").strip())
        if not graph.startswith("["):
            raise InputError(
                f"unknown graph {shown(graph)}; use naive, path, full, spode:NAME or a model string like [x2|x1]"
            )
        parents = parse_model_string(graph)
        structure = cls(predictors, [(parent, child) for child in parents for parent in parents[child]])
        for name in parents:
            structure.position(name)
        return structure

    def with_edges(self, edges: Iterable[Edge]) -> Structure:
        """The same predictors with these edges in place of the present ones."""
        return Structure(self.predictors, edges)

    @property
    def predictors(self) -> dict[str, tuple[Value, ...]]:
        """Each predictor's values, by name."""
        return {name: values.items for name, values in self._values.items()}

    @property
    def edges(self) -> tuple[Edge, ...]:
        """The pairs (parent, child), by child and then by parent."""
        return tuple((parent, child) for child in self.names for parent in self._parents[child])

    @property
    def grid_size(self) -> int:
        """M, the number of points."""
        return math.prod(self.sizes)

    @property
    def table_size(self) -> int:
        """The number of entries in all the tables, for one class."""
        return sum(math.prod(self.shape(name)) for name in self.names)

    @property
    def model_string(self) -> str:
        """The graph as bnlearn writes it."""
        return format_model_string(self.order, self._parents)

    def position(self, name: str) -> int:
        """Where `name` stands among the predictors."""
        if not isinstance(name, str) or name not in self._positions:
            raise InputError(f"unknown variable {shown(name)}; {suggestion(name, self.names)}")
        return self._positions[name]

    def _known(self, name: str) -> str:
        return name if type(name) is str and name in self._positions else self.names[self.position(name)]

    def values(self, name: str) -> tuple[Value, ...]:
        """The values of a predictor."""
        return self._values[self._known(name)].items

    def nodes(self, name: str) -> tuple[int | Fraction, ...]:
        """The Lagrange nodes of a predictor: its values if they are numbers, else 0, 1, 2, …."""
        return self._values[self._known(name)].nodes

    def size(self, name: str) -> int:
        """The number of values of a predictor."""
        return self.sizes[self.position(name)]

    def value_position(self, name: str, value: object) -> int:
        """Where `value` stands among the values of `name`. Values match as text, so 1 and "1" are the same."""
        return self._values[self._known(name)].position(value)

    def parents(self, name: str) -> tuple[str, ...]:
        """The parents of a predictor, in order of declaration."""
        return self._parents[self._known(name)]

    def children(self, name: str) -> tuple[str, ...]:
        """The children of a predictor, in order of declaration."""
        name = self._known(name)
        return tuple(child for child in self.names if name in self._parents[child])

    def family(self, name: str) -> tuple[str, ...]:
        """The parents of a predictor, and then the predictor."""
        return (*self.parents(name), name)

    @functools.cached_property
    def family_positions(self) -> tuple[tuple[int, ...], ...]:
        """For each predictor, where the members of its family stand among the predictors."""
        return tuple(tuple(self._positions[member] for member in self.family(name)) for name in self.names)

    def shape(self, name: str) -> tuple[int, ...]:
        """The shape of a predictor's table: the sizes of its family."""
        return tuple(self.sizes[self._positions[member]] for member in self.family(name))

    def is_adjacent(self, first: str, second: str) -> bool:
        """Whether an edge joins the two, in either direction."""
        return first in self.parents(second) or second in self.parents(first)

    def _v_structures(self) -> Iterator[tuple[str, str, str]]:
        edges = set(self.edges)
        for child in () if self.is_v_free() else self.order:
            for first, second in itertools.combinations(self._parents[child], 2):
                if (first, second) not in edges and (second, first) not in edges:
                    yield first, child, second

    def v_structures(self) -> list[tuple[str, str, str]]:
        """Every (parent, collider, parent) whose parents are not adjacent, earliest collider first."""
        return list(self._v_structures())

    def is_v_free(self) -> bool:
        """Whether the graph has no V-structure."""
        ranks = {name: rank for rank, name in enumerate(self.order)}
        # By induction along the order, parents are a clique if the last of them has all the others as parents.
        lasts = ((set(found), max(found, key=ranks.__getitem__)) for found in self._parents.values() if found)
        return all(found <= {last, *self._parents[last]} for found, last in lasts)

    def check_v_free(self, purpose: str) -> None:
        """Raise an error that names a V-structure, if there is one, as the obstacle to `purpose`."""
        for first, child, second in self._v_structures():
            raise InputError(
                f"{first} → {child} ← {second} is a V-structure: {first} and {second} are not adjacent, "
                f"and {purpose} needs a graph without one"
            )

    def is_complete(self) -> bool:
        """Whether every two predictors are adjacent."""
        return len(self.edges) == math.comb(len(self.names), 2)

    def check_table_size(self) -> None:
        """Refuse a structure whose tables would be past the limit."""
        check_limit(self.table_size, MAX_TABLE_ENTRIES, "the number of table entries")
        check_limit(
            max(map(len, self._parents.values())), _MAX_PARENTS, "the number of parents of a predictor"
        )

    def indices(self) -> Iterator[Index]:
        """Every point of the grid as an index, in grid order."""
        check_limit(self.grid_size, MAX_POINTS, "the number of points to list")
        return itertools.product(*map(range, self.sizes))

    def points(self) -> Iterator[dict[str, Value]]:
        """Every point of the grid, in grid order."""
        return map(self.point, self.indices())

    def point(self, index: Iterable[int]) -> dict[str, Value]:
        """The point whose values stand at these positions."""
        return {name: values.items[j] for (name, values), j in zip(self._values.items(), index, strict=True)}

    def point_at(self, position: int) -> dict[str, Value]:
        """The point at this position in grid order."""
        index = []
        for size in reversed(self.sizes):
            position, j = divmod(position, size)
            index.append(j)
        return self.point(reversed(index))

    def _in_order(self, point: Any) -> Iterator[tuple[Values, Any]]:
        """Each predictor's values, with the one that a point gives it."""
        if hasattr(point, "keys"):
            given = dict(point)
            if given.keys() != self._values.keys():  # SymPy symbols stand for their names
                given = {self._known(getattr(key, "name", key)): value for key, value in given.items()}
            if len(given) < len(self.names):
                raise InputError(
                    f"the point has no value for {listing(n for n in self.names if n not in given)}"
                )
            point = [given[name] for name in self.names]
        if isinstance(point, str) or not hasattr(point, "__len__") or len(point) != len(self.names):
            raise InputError(f"a point needs one value for each of {listing(self.names)}, not {shown(point)}")
        return zip(self._values.values(), point, strict=True)

    def index(self, point: Point) -> Index:
        """The positions of a point's values."""
        return tuple(values.position(value) for values, value in self._in_order(point))

    def coordinates(self, point: Point) -> tuple[int | Fraction, ...]:
        """Where a point lies in ℝ^n. A predictor with numeric values may take any rational here."""
        return tuple(values.coordinate(value) for values, value in self._in_order(point))

    def to_networkx(self) -> networkx.DiGraph:
        """The graph, with each predictor's values as its attribute ``values``."""
        import networkx

        graph = networkx.DiGraph()
        graph.add_nodes_from((name, {"values": values}) for name, values in self.predictors.items())
        graph.add_edges_from(self.edges)
        return graph

    def _key(self) -> tuple[Any, ...]:
        return tuple(self.predictors.items()), self.edges

    def __eq__(self, other: object) -> bool:
        return self._key() == other._key() if isinstance(other, Structure) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._key())

    def __repr__(self) -> str:
        plain = self.predictors == {f"x{i}": tuple(range(m)) for i, m in enumerate(self.sizes, 1)}
        predictors = list(self.sizes) if plain else {name: list(v) for name, v in self.predictors.items()}
        return (
            f"Structure({predictors}, edges={list(self.edges)})" if self.edges else f"Structure({predictors})"
        )

    def _repr_latex_(self) -> str:
        rows = []
        for name, values in self._values.items():
            items = r",\ ".join(value_text(v) if values.is_numeric else latex_text(str(v)) for v in values)
            parents = r",\ ".join(map(latex_name, self._parents[name]))
            rows.append(
                rf"{latex_name(name)} \in \{{{items}\}} & " + (rf"\leftarrow {parents}" if parents else "")
            )
        return r"$\begin{array}{ll}" + r" \\ ".join(rows) + r"\end{array}$"


def point_text(point: Mapping[str, object]) -> str:
    """A point, or part of one, for a message: ``a=0, b=low``."""
    return ", ".join(f"{name}={value_text(value)}" for name, value in point.items())


def check_structure(structure: object) -> Structure:
    """Return `structure`, which must be a `Structure`."""
    if not isinstance(structure, Structure):
        raise InputError(f"expected a Structure, not {shown(structure)}")
    return structure
