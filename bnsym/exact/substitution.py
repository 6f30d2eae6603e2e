"""Replacing atoms throughout numbers of the closed domain: values for symbols, and new names for normalisers."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from bnsym.exact.coefficients import Atom, Coefficient, combination
from bnsym.exact.normalisers import (
    Normaliser,
    PositiveSymbol,
    is_logarithm,
    linear_part,
    normalisers_in,
    symbols_in,
)
from bnsym.exact.reading import to_coefficient, to_signed
from bnsym.exact.signed import (
    OutsideError,
    Signed,
    positive_logarithm,
    signed_power,
    signed_product,
    signed_sum,
)
from bnsym.support.errors import InputError
from bnsym.support.text import shown, suggestion


class Substitution:
    """Replaces symbols, given as such or by name, in `coefficients` and in the normalisers under them.

    >>> c = to_coefficient("t + log(1 + exp(t))")
    >>> Substitution({"t": "log(2)"}, [c])(c)
    log(6)
    """

    def __init__(self, values: Mapping[Any, object], coefficients: Sequence[Coefficient]) -> None:
        try:
            self._values = {getattr(symbol, "name", symbol): value for symbol, value in dict(values).items()}
        except (TypeError, ValueError):
            raise InputError(f"expected a mapping from symbols to values, not {shown(values)}") from None
        known = sorted(symbol.name for symbol in symbols_in(coefficients))
        for name in self._values.keys() - set(known):
            raise InputError(
                f"unknown symbol {shown(name)}; {suggestion(name, known) if known else 'there are none'}"
            )
        self._sums: dict[Atom, Signed] = {}
        for normaliser in normalisers_in(coefficients, lambda z: not z.is_symbolic):
            images = ((factor, self._exponential(exponent)) for factor, exponent in normaliser.summands)
            self._sums[normaliser] = signed_sum(
                ((q * x.sign, x.logarithm) for q, x in images), normaliser.name
            )

    def _base(self, atom: Atom) -> Signed:
        """What becomes of the number whose logarithm is `atom`."""
        if type(atom) is PositiveSymbol and (name := atom.symbol.name) in self._values:
            return to_signed(self._values[name], f"the value of {name}")
        return self._sums.get(atom) or Signed(1, Coefficient.of(atom))

    def _symbol(self, atom: Atom) -> Coefficient:
        name = getattr(atom, "name", None)
        return (
            to_coefficient(self._values[name], f"the value of {name}")
            if name in self._values
            else Coefficient.of(atom)
        )

    def _exponential(self, exponent: Coefficient) -> Signed:
        linear = combination(
            (weight, self._symbol(atom)) for atom, weight in linear_part(exponent).terms.items()
        )
        try:
            powers = [
                signed_power(self._base(a), weight) for a, weight in exponent.terms.items() if is_logarithm(a)
            ]
        except OutsideError as error:
            raise InputError(
                f"{shown(exponent)} has no value here: {error}, where all must be positive"
            ) from None
        return signed_product([Signed(1, linear), *powers])

    def __call__(self, coefficient: Coefficient) -> Coefficient:
        """The coefficient with the values put in."""
        logarithm = positive_logarithm(self._exponential(coefficient))
        if logarithm is None:
            raise InputError(
                f"in {shown(coefficient)}, what stands under the logarithm must be positive, and is not here"
            )
        return logarithm


def renaming(coefficients: Sequence[Coefficient]) -> Callable[[Coefficient], Coefficient] | None:
    """A function that gives each normaliser under the coefficients a name of its own, or `None` if each has one.

    Two rebuilds use the same names for different sums, which SymPy or a reader would take to be equal.
    """
    normalisers = normalisers_in(coefficients)
    names = [z.name for z in normalisers if z.name is not None]
    taken = {symbol.name for symbol in symbols_in(coefficients)} if names else set()
    if len(taken | set(names)) == len(taken) + len(names):
        return None
    images: dict[Atom, Atom] = {}

    def rename(coefficient: Coefficient) -> Coefficient:
        return Coefficient({images.get(atom, atom): weight for atom, weight in coefficient.terms.items()})

    for normaliser in normalisers:
        name = normaliser.name
        while name is not None and name in taken:
            name += "x"
        taken.add(name)
        images[normaliser] = Normaliser(name, [(factor, rename(c)) for factor, c in normaliser.summands])
    return rename
