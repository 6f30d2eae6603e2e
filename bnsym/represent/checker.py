"""The checker of certificates. It uses integers and fractions, and nothing of the search.

It rests on one fact. Write r(x) = c + Σ_i β_i(x_i | parents of i), and call a column β_i(· | k) *balanced*
if it has an entry ≥ 0 and an entry ≤ 0. Some BAN on the graph gets finitely many labelled points right
exactly when some r with every column balanced has their signs; if the prior is fixed, c must also have the
sign of the prior log-odds.

- Necessity: take for r the BAN's log-odds. Two distributions cannot have one above the other throughout.
- Sufficiency: scale r, and move zeros slightly until each column has both signs or is all zero. Then some
  positive distribution q has Σ_j q_j exp β_j = 1, and q and q·exp β are the columns of the two classes.

So "yes" is such an r, and "no" splits on where a column's balancing entry lies until every case is absurd.
"""

import itertools
import math
import operator
import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from graphlib import CycleError, TopologicalSorter
from typing import Any

from bnsym.support.documents import check_format, check_keys, read_document
from bnsym.support.errors import BnsymError, InputError
from bnsym.support.files import FilePath

FORMAT, VERSION = "bnsym-certificate", 1

_COMMON = ("format", "version", "claim", "predictors", "class", "prior", "points", "labels")
_EVIDENCE = {
    "inducible": ("coefficients",),
    "in-span": ("coefficients",),
    "not-inducible": ("coefficients", "proof"),
    "not-in-span": ("proof",),
}
_CONSTANT = (-1, 0)  # every other entry is (predictor, place in its flattened table)


class InvalidCertificateError(BnsymError):
    """A certificate does not prove what it claims."""

    exit_status = 1


@dataclass(frozen=True, repr=False)
class Certified:
    """What a valid certificate proves: its `claim`, about these labelled points, graph and prior."""

    claim: str
    predictors: dict[str, list[str]]
    parents: dict[str, list[str]]
    class_name: str
    classes: tuple[str, str]
    #: Whether the points were read from a file without its rows that have a missing cell.
    drop_missing: bool
    prior: Fraction | None
    #: For each predictor, the position of its value in every point.
    positions: Sequence[Sequence[int]]
    labels: Sequence[int]

    def __repr__(self) -> str:
        return f"<Certified {self.claim}: {len(self.labels):,} labelled points>"


def _require(condition: object, fault: str) -> None:
    if not condition:
        raise InvalidCertificateError(fault)


def _list_of(kind: type, thing: Any, what: str, length: int | None = None) -> list[Any]:
    _require(
        type(thing) is list and set(map(type, thing)) <= {kind}, f"{what} must be a list of {kind.__name__}"
    )
    _require(length in (None, len(thing)), f"{what} must have length {length}, not {len(thing)}")
    return thing


def _read_graph(predictors: Any) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    for predictor in _list_of(dict, predictors, "predictors"):
        check_keys(predictor, ("name", "values", "parents"), (), "a predictor")
    names = _list_of(str, [predictor["name"] for predictor in predictors], "the predictors' names")
    values = {p["name"]: _list_of(str, p["values"], f"the values of {p['name']}") for p in predictors}
    parents = {p["name"]: _list_of(str, p["parents"], f"the parents of {p['name']}") for p in predictors}
    for group in (names, *values.values(), *parents.values()):
        _require(len(set(group)) == len(group), "a predictor, value or parent is listed twice")
    _require(names and all(values.values()), "there must be a predictor, and each must have a value")
    _require(set().union(*parents.values()) <= set(names), "a parent is not a predictor")
    try:
        TopologicalSorter(parents).prepare()
    except CycleError:
        raise InvalidCertificateError("the graph has a cycle") from None
    return values, parents


def _read_points(points: Any, count: int, sizes: list[int]) -> list[list[int]]:
    if points == "grid":
        _require(count == math.prod(sizes), "the grid needs one label for each of its points")
        strides = [math.prod(sizes[i + 1 :]) for i in range(len(sizes))]
        blocks = [
            list(itertools.chain(*([j] * s for j in range(m)))) for m, s in zip(sizes, strides, strict=True)
        ]
        return [block * (count // len(block)) for block in blocks]
    pattern = re.compile(rf"[0-9]{{1,9}}(?: [0-9]{{1,9}}){{{len(sizes) - 1}}}")
    _require(all(map(pattern.fullmatch, _list_of(str, points, "points", count))), "a point is malformed")
    flat = list(map(int, itertools.chain.from_iterable(map(str.split, points))))
    positions = [flat[i :: len(sizes)] for i in range(len(sizes))]
    _require(all(map(operator.lt, map(max, positions), sizes)), "a point lies outside the grid")
    return positions


def _read_statement(document: Mapping[str, Any]) -> Certified:
    claim, prior, labels = document.get("claim"), document.get("prior"), document.get("labels")
    _require(type(claim) is str and claim in _EVIDENCE, f"the claim must be one of {', '.join(_EVIDENCE)}")
    check_keys(document, (*_COMMON, *_EVIDENCE[str(claim)]), (), "the certificate")
    values, parents = _read_graph(document["predictors"])
    about = document["class"]
    check_keys(about, ("name", "labels", "drop_missing"), (), "the class")
    low, high = _list_of(str, about["labels"], "the labels of the class", 2)
    _require(type(about["name"]) is str and low != high, "the class needs a name and two labels")
    _require(type(about["drop_missing"]) is bool, "drop_missing must be true or false")
    if prior is not None:
        _require(
            type(prior) is str and re.fullmatch(r"[0-9]{1,4000}/[1-9][0-9]{0,3999}", prior),
            "the prior is no fraction",
        )
        prior = Fraction(prior)
        _require(0 < prior < 1, "the prior must lie strictly between 0 and 1")
    _require(type(labels) is str and re.fullmatch(r"[+-]+", labels), "the labels must be a text of + and -")
    signs = [1 if label == "+" else -1 for label in document["labels"]]
    positions = _read_points(document["points"], len(signs), [len(v) for v in values.values()])
    return Certified(
        str(claim),
        values,
        parents,
        about["name"],
        (low, high),
        about["drop_missing"],
        prior,
        positions,
        signs,
    )


class _Evidence:
    """The checks of coefficients and proofs against one statement."""

    def __init__(self, statement: Certified) -> None:
        self.names = list(statement.predictors)
        self.sizes = [len(values) for values in statement.predictors.values()]
        place = {name: i for i, name in enumerate(self.names)}
        self.families = [
            [place[member] for member in (*statement.parents[name], name)] for name in self.names
        ]
        self.columns = [math.prod(self.sizes[s] for s in family[:-1]) for family in self.families]
        self.positions, self.labels, prior = statement.positions, statement.labels, statement.prior
        #: The sign of the prior log-odds, if the prior is fixed.
        self.lean = None if prior is None else (2 * prior > 1) - (2 * prior < 1)

    def check_coefficients(self, coefficients: Any, is_balanced: bool) -> None:
        """r has the sign of every label and, if so claimed, is the log-odds of a BAN."""
        check_keys(coefficients, ("constant", "tables"), (), "the coefficients")
        check_keys(coefficients["tables"], dict.fromkeys(self.names), (), "the tables")
        constant, terms = coefficients["constant"], []
        _require(type(constant) is int, "the constant must be an integer")
        for name, size, count, family in zip(
            self.names, self.sizes, self.columns, self.families, strict=True
        ):
            table = _list_of(list, coefficients["tables"][name], f"the table of {name}", count)
            for k, column in enumerate(table):
                _list_of(int, column, f"column {k} of {name}", size)
                _require(
                    not is_balanced or min(column) <= 0 <= max(column), f"column {k} of {name} has one sign"
                )
            cells = itertools.product(*(range(self.sizes[s]) for s in family))
            entries = dict(zip(cells, itertools.chain(*table), strict=True))
            terms.append(map(entries.__getitem__, zip(*(self.positions[s] for s in family), strict=True)))
        if is_balanced:
            _require(
                self.lean in (None, (constant > 0) - (constant < 0)), "the constant contradicts the prior"
            )
        values = map(sum, zip(itertools.repeat(constant), *terms, strict=False))
        margins = list(map(operator.mul, values, self.labels))
        _require(
            min(margins) > 0, f"the polynomial has the wrong sign at point {margins.index(min(margins))}"
        )

    def check_leaf(self, leaf: Any, known: frozenset[Any], where: str) -> None:
        """Σ weight·label·r(point) is positive if r fits, yet it is ≤ 0 for every r with the `known` signs."""
        check_keys(leaf, ("points", "weights"), (), where)
        points = _list_of(int, leaf["points"], f"the points of {where}")
        weights = _list_of(int, leaf["weights"], f"the weights of {where}", len(points))
        _require(points and min(weights) > 0, f"{where} needs points with positive weights")
        _require(min(points) >= 0 and max(points) < len(self.labels), f"{where} names an unknown point")
        totals: Counter[tuple[int, int]] = Counter()
        for point, weight in zip(points, weights, strict=True):
            totals[_CONSTANT] += weight * self.labels[point]
            for i, family in enumerate(self.families):
                entry = 0
                for s in family:
                    entry = entry * self.sizes[s] + self.positions[s][point]
                totals[i, entry] += weight * self.labels[point]
        for key, total in totals.items():
            _require(
                total == 0 or (key, -1 if total > 0 else 1) in known, f"the weights of {where} do not cancel"
            )

    def check_tree(self, steps: Any, is_about_bans: bool) -> None:
        """The steps, in preorder, close every case. A known (entry, sign) means that sign·entry ≥ 0."""
        signs = [sign for sign in (-1, 1) if is_about_bans and self.lean in (0, sign)]
        cases = [frozenset((_CONSTANT, sign) for sign in signs)]
        for number, step in enumerate(_list_of(dict, steps, "the proof")):
            where = f"step {number} of the proof"
            _require(cases, f"{where} comes after the last case")
            known = cases.pop()
            if "split" not in step:
                self.check_leaf(step, known, where)
                continue
            check_keys(step, ("split", "column", "sign"), (), where)
            _require(is_about_bans, f"{where} splits on a column, which only a BAN must balance")
            _require(step["split"] in self.names, f"{where} splits on an unknown predictor")
            i = self.names.index(step["split"])
            column, sign = _list_of(int, [step["column"], step["sign"]], f"the column and sign of {where}")
            _require(0 <= column < self.columns[i] and sign in (-1, 1), f"{where} has no such column or sign")
            cases += [
                known | {((i, column * self.sizes[i] + j), sign)} for j in reversed(range(self.sizes[i]))
            ]
        _require(not cases, f"the proof ends with {len(cases)} of its cases open")

    def check_total(self) -> None:
        """A class that wins at every point has more than half of the probability, which the prior denies."""
        _require(
            len(set(zip(*self.positions, strict=True))) == math.prod(self.sizes), "some point has no label"
        )
        _require(len(set(self.labels)) == 1, "the proof by total probability needs a single class")
        _require(self.lean in (0, -self.labels[0]), "the prior allows that class to win everywhere")


def check_certificate(certificate: Mapping[str, Any] | FilePath) -> Certified:
    """Verify a certificate, given as a document or as a file, and return what it proves.

    The cost is linear in the number of points times the size of the graph, plus the size of the proof.

    Raises
    ------
    InvalidCertificateError
        If it is malformed or its evidence fails. What is no certificate at all is an `InputError`.
    """
    document = read_document(certificate) if isinstance(certificate, str | os.PathLike) else certificate
    if not isinstance(document, Mapping):
        raise InputError(
            f"a certificate is a JSON object or the path of one, not a {type(document).__name__}"
        )
    check_format(document, {FORMAT: VERSION})
    try:
        statement = _read_statement(document)
        evidence = _Evidence(statement)
        if "coefficients" in document:
            evidence.check_coefficients(document["coefficients"], statement.claim == "inducible")
        if statement.claim == "not-inducible" and document["proof"] == "total-probability":
            evidence.check_total()
        elif "proof" in document:
            evidence.check_tree(document["proof"], statement.claim == "not-inducible")
    except InputError as error:
        raise InvalidCertificateError(str(error)) from error
    return statement
