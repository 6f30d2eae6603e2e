"""Giving values to the symbols in numbers of the closed domain."""

from collections.abc import Mapping, Sequence
from typing import Any

from bnsym.exact.coefficients import (
    Atom,
    Coefficient,
    PositiveSymbol,
    collect,
    combination,
    is_symbolic,
    log_sum,
    normalisers_in,
    symbols_in,
)
from bnsym.exact.printing import Printer
from bnsym.exact.reading import to_coefficient, to_positive
from bnsym.exact.signs import sum_sign
from bnsym.support.errors import InputError
from bnsym.support.text import shown, suggestion


class Substitution:
    """Replaces symbols, given as such or by name, in `coefficients` and in the normalisers under them.

    >>> c = to_coefficient("t + log(1 + exp(t))")
    >>> Substitution({"t": "log(2)"}, [c])(c)
    log(6)
    """

    def __init__(self, values: Mapping[Any, object], coefficients: Sequence[Coefficient]) -> None:
        self._values = {getattr(symbol, "name", symbol): value for symbol, value in values.items()}
        known = sorted(symbol.name for symbol in symbols_in(coefficients))
        for name in self._values.keys() - set(known):
            raise InputError(
                f"unknown symbol {shown(name)}; {suggestion(name, known) if known else 'there are none'}"
            )
        self._images: dict[Atom, Coefficient] = {}
        for normaliser in normalisers_in(coefficients, lambda z: not z.is_symbolic):
            summands = collect((factor, self(exponent)) for factor, exponent in normaliser.summands)
            is_numeric = not any(is_symbolic(exponent) for _, exponent in summands)
            if all(q < 0 for q, _ in summands) or (is_numeric and sum_sign(summands) <= 0):
                raise InputError(
                    f"{Printer().definition(normaliser)} must be positive, and is not at these values"
                )
            self._images[normaliser] = log_sum(summands, normaliser.name)

    def _image(self, atom: Atom) -> Coefficient:
        if atom not in self._images:
            symbol = atom.symbol if type(atom) is PositiveSymbol else atom
            if not getattr(symbol, "is_Symbol", False) or symbol.name not in self._values:
                return Coefficient.of(atom)
            value, where = self._values[symbol.name], f"the value of {symbol.name}"
            image = (
                to_coefficient(value, where) if symbol is atom else Coefficient.log(to_positive(value, where))
            )
            self._images[atom] = image
        return self._images[atom]

    def __call__(self, coefficient: Coefficient) -> Coefficient:
        """The coefficient with the values put in."""
        return combination((weight, self._image(atom)) for atom, weight in coefficient.terms.items())
