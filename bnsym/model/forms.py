"""Changes of basis for a sum of tables over families. None of them visits the M points.

A table holds the coefficients of the products of Lagrange polynomials over one family. Different tables
can add up to the same polynomial, so polynomials are compared in a true basis: monomials, or contrasts.
"""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np
from flint import fmpq

from bnsym.exact.coefficients import ZERO, Coefficient, combination, to_fmpq, total
from bnsym.exact.lagrange import monomial_coefficients
from bnsym.exact.printing import scaled_text
from bnsym.exact.tables import Axes, Table, table_of
from bnsym.model.structure import Structure
from bnsym.support.errors import InputError
from bnsym.support.limits import check_limit
from bnsym.support.text import listing

#: Pairs (predictor's position, j ≥ 1) by position: ∏ x^j as a monomial, ∏ ℓ_j(x) as a contrast.
Term = tuple[tuple[int, int], ...]
#: Pairs (predictor's name, exponent ≥ 1), by name.
Monomial = tuple[tuple[str, int], ...]

#: Products of two rationals that expanding one polynomial may take.
MAX_EXPANSION_WORK = 2**28

_Line = Sequence[Coefficient]


def family_axes(structure: Structure, name: str) -> Axes:
    """The axes of a predictor's table."""
    return [(member, structure.values(member)) for member in structure.family(name)]


def terms_over(structure: Structure, name: str) -> list[Term]:
    """The term that each entry of a predictor's table stands for after a change of basis."""
    positions = structure.family_positions[structure.position(name)]
    choices = [[(i, j) for j in range(structure.sizes[i])] for i in positions]
    return [tuple(sorted(pair for pair in pairs if pair[1])) for pairs in itertools.product(*choices)]


def _along(table: Table, axis: int, change: Callable[[_Line], Iterable[Coefficient]]) -> Table:
    """Apply a change of basis to every line of a table in one direction."""
    turned = table.swapaxes(axis, -1)
    lines = turned.reshape(-1, turned.shape[-1]).tolist()
    return table_of(itertools.chain.from_iterable(map(change, lines)), turned.shape).swapaxes(axis, -1)


def _by_matrix(rows: Sequence[Sequence[fmpq]]) -> Callable[[_Line], Iterable[Coefficient]]:
    columns = list(zip(*rows, strict=True))
    return lambda line: (combination(zip(column, line, strict=True)) for column in columns)


def _against_first(line: _Line) -> Iterable[Coefficient]:
    """Σ c_j ℓ_j = c_0 + Σ_{j≥1} (c_j − c_0) ℓ_j, because the ℓ_j add up to 1."""
    minus_first = -line[0]
    return [line[0], *(total((entry, minus_first)) for entry in line[1:])]


def _gather(
    structure: Structure,
    tables: Mapping[str, Table],
    constant: Coefficient,
    change: Callable[[str], Callable[[_Line], Iterable[Coefficient]]],
) -> dict[Term, Coefficient]:
    parts: defaultdict[Term, list[Coefficient]] = defaultdict(list, {(): [constant]})
    for name, table in tables.items():
        if any(entry.terms for entry in table.ravel()):
            for axis, member in enumerate(structure.family(name)):
                table = _along(table, axis, change(member))
            for term, entry in zip(terms_over(structure, name), table.ravel(), strict=True):
                parts[term].append(entry)
    return {term: coefficient for term, summands in parts.items() if (coefficient := total(summands))}


def contrast_form(
    structure: Structure, tables: Mapping[str, Table], constant: Coefficient
) -> dict[Term, Coefficient]:
    """The non-zero coefficients of the contrasts against each predictor's first value."""
    return _gather(structure, tables, constant, lambda _: _against_first)


def monomial_form(
    structure: Structure, tables: Mapping[str, Table], constant: Coefficient
) -> dict[Monomial, Coefficient]:
    """The non-zero coefficients of the monomials, highest degree first."""
    work = sum(t.size * sum(t.shape) * len({a for c in t.ravel() for a in c.terms}) for t in tables.values())
    check_limit(work, MAX_EXPANSION_WORK, "the number of products in the expansion")
    terms = _gather(
        structure, tables, constant, lambda name: _by_matrix(monomial_coefficients(structure.nodes(name)))
    )
    order = sorted(
        terms, key=lambda term: (-sum(power for _, power in term), [(i, -power) for i, power in term])
    )
    return {tuple(sorted((structure.names[i], power) for i, power in term)): terms[term] for term in order}


def monomial_text(monomial: Monomial) -> str:
    """A monomial for a message: ``a*b^2``."""
    return scaled_text(1, [name if power == 1 else f"{name}^{power}" for name, power in monomial])


def home_of(structure: Structure, names: Iterable[str]) -> str | None:
    """The first predictor whose family holds all of `names`, if there is one."""
    wanted = set(names)
    return next((name for name in structure.order if wanted.issubset(structure.family(name))), None)


def tables_from_monomials(
    structure: Structure, monomials: Mapping[Monomial, Coefficient]
) -> dict[str, Table]:
    """Tables that add up to the polynomial, or an error that names a term outside the graph's space."""
    structure.check_table_size()
    tables: dict[str, Table] = {}
    for monomial, coefficient in monomials.items():
        outside, powers = f"the term {monomial_text(monomial)} lies outside the graph's space", dict(monomial)
        for name, power in monomial:
            if power >= (size := structure.size(name)):
                raise InputError(f"{outside}: {name} has {size} values, so its degree is at most {size - 1}")
        home = home_of(structure, powers)
        if home is None:
            raise InputError(f"{outside}: no family holds all of {listing(powers)}")
        if home not in tables:
            tables[home] = np.full(structure.shape(home), ZERO, dtype=object)
        tables[home][tuple(powers.get(member, 0) for member in structure.family(home))] = coefficient
    for name, table in tables.items():
        for axis, member in enumerate(structure.family(name)):
            nodes = list(map(to_fmpq, structure.nodes(member)))
            table = _along(
                table, axis, _by_matrix([[node**power for node in nodes] for power in range(len(nodes))])
            )
        tables[name] = table
    return tables


def spread(structure: Structure, table: np.ndarray, over: Sequence[str], into: Sequence[str]) -> np.ndarray:
    """A table over the predictors `over`, with its axes arranged to broadcast against one over `into`.

    One-valued predictors may be missing from `into`.
    """
    places = {name: i for i, name in enumerate(into)}
    turned = table.transpose(sorted(range(len(over)), key=lambda axis: places.get(over[axis], -1)))
    return turned.reshape([structure.size(name) if name in over else 1 for name in into])
