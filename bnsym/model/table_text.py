"""Tables and classifiers as plain text."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from bnsym.exact.coefficients import Coefficient
from bnsym.exact.normalisers import normalisers_in
from bnsym.exact.printing import Printer
from bnsym.exact.tables import Table, place_text
from bnsym.model.forms import family_axes
from bnsym.model.structure import Structure
from bnsym.model.values import value_text

if TYPE_CHECKING:
    from bnsym.model.classifier import Classifier


def column_lines(structure: Structure, name: str, table: Table, letter: str, given: str = "") -> list[str]:
    """One line for each column of a predictor's table: ``P(b | a=0, C=1) = 1/3, 2/3``."""
    lines = []
    for index in np.ndindex(table.shape[:-1]):
        condition = ", ".join(filter(None, [place_text(family_axes(structure, name), index), given]))
        entries = (
            Printer().coefficient(e) if isinstance(e, Coefficient) else Printer().positive(e)
            for e in table[index]
        )
        lines.append(f"{letter}({name}{' | ' if condition else ''}{condition}) = {', '.join(entries)}")
    return lines


def definition_lines(coefficients: Iterable[Coefficient]) -> list[str]:
    """One line for each named normaliser under the coefficients."""
    return [f"{z.name} = {Printer().definition(z)}" for z in normalisers_in(coefficients) if z.name]


def classifier_text(model: Classifier) -> str:
    """The prior, every column, the weights and the definitions of the normalisers."""
    given = {
        sign: f"{model.class_name}={value_text(c)}"
        for sign, c in zip(model.priors, model.classes, strict=True)
    }
    lines = [f"P({given[sign]}) = {Printer().positive(prior)}" for sign, prior in model.priors.items()]
    for name, pair in model.tables.items():
        for sign, table in pair.items():
            lines += column_lines(model.structure, name, table, "P", given[sign])
    lines += [f"weight of {name} = {weight}" for name, weight in model.weights.items() if weight != 1]
    lines += [
        f"weight of {given[sign]} = {weight}" for sign, weight in model.class_weights.items() if weight != 1
    ]
    if definitions := definition_lines(map(Coefficient.log, model.entries())):
        lines += ["where", *(f"  {line}" for line in definitions)]
    return "\n".join(lines)
