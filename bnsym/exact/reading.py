"""The door into the closed number domain, for numbers, text and SymPy expressions alike."""

import functools
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from flint import fmpq

from bnsym.exact.coefficients import Coefficient, Exponential, Positive, exp, total
from bnsym.exact.grammar import Tree, parse
from bnsym.exact.normalisers import Normaliser, PositiveSymbol, collect
from bnsym.exact.rationals import as_rational, to_rational
from bnsym.exact.signed import (
    NOTHING,
    OutsideError,
    Signed,
    positive_logarithm,
    signed_power,
    signed_product,
    signed_sum,
)
from bnsym.support.errors import InputError
from bnsym.support.text import shown

Resolver = Callable[[str], Tree]


@functools.lru_cache(maxsize=2**16)
def real_symbol(name: str) -> Any:
    """The symbol that a name in a text stands for."""
    from sympy import Symbol

    return Symbol(name, real=True)


def _tree(value: object, resolve: Resolver, where: str) -> Tree:
    if isinstance(value, str):
        number = as_rational(value)
        return parse(value, resolve, where) if number is None else number
    if not hasattr(value, "free_symbols") or getattr(value, "is_Number", False):
        return to_rational(value, where)
    import sympy

    if isinstance(value, sympy.Symbol):
        return value
    if value is sympy.E:
        return "exp", Fraction(1)
    operators = {sympy.Add: "add", sympy.Mul: "mul", sympy.Pow: "pow", sympy.log: "log", sympy.exp: "exp"}
    if type(value) not in operators:
        raise InputError(
            f"{where} holds {shown(value)}, which is not made of rationals, symbols, log and exp"
        )
    return (operators[type(value)], *(_tree(argument, resolve, where) for argument in value.args))  # type: ignore[attr-defined]


def _linear(tree: Tree) -> Coefficient:
    match tree:
        case Fraction():
            return Coefficient.constant(tree)
        case ("add", *terms):
            return total(map(_linear, terms))
        case ("mul", *factors):
            product, *others = sorted(map(_linear, factors), key=lambda c: c.as_fraction() is not None)
            for other in others:
                if (scalar := other.as_fraction()) is None:
                    raise OutsideError("it multiplies two factors that are not rational")
                product *= scalar
            return product
        case ("log", argument):
            if (logarithm := positive_logarithm(_signed(argument))) is None:
                raise OutsideError("it takes the logarithm of a number that is not positive")
            return logarithm
        case ("pow" | "exp", *_) | Normaliser():
            sign, logarithm = _signed(tree)
            if isinstance(size := exp(logarithm), Exponential):
                raise OutsideError("it has a power or an exponential outside every logarithm")
            return Coefficient.constant(sign * size)
    return Coefficient.of(tree)


def _signed(tree: Tree) -> Signed:
    match tree:
        case Fraction():
            return Signed(1 if tree > 0 else -1, Coefficient.log(abs(tree))) if tree else NOTHING
        case Normaliser():
            return Signed(1, Coefficient.of(tree))
        case ("add", *terms):
            return signed_sum(map(_signed, terms))
        case ("mul", *factors):
            return signed_product(map(_signed, factors))
        case ("pow", base, exponent):
            if (power := _linear(exponent).as_fraction()) is None:
                raise OutsideError("it has an exponent that is not rational")
            return signed_power(_signed(base), power)
        case ("exp", argument):
            return Signed(1, _linear(argument))
        case ("log", _):
            raise OutsideError("it has a logarithm where a product of powers and exponentials must stand")
    if tree.is_positive is False:
        raise OutsideError(f"the symbol {tree.name} is declared not to be positive")
    return Signed(1, Coefficient.of(PositiveSymbol(tree)))


def to_coefficient(
    value: object, where: str = "the coefficient", resolve: Resolver = real_symbol
) -> Coefficient:
    """A rational combination of 1, symbols and logarithms, from a number, text or SymPy expression.

    >>> to_coefficient("0.5 - 2*log(3/4) + t")
    1/2 + log(16/9) + t
    """
    if isinstance(value, Coefficient):
        return value
    try:
        return _linear(_tree(value, resolve, where))
    except OutsideError as error:
        raise InputError(
            f"{where} is {shown(value)}, which is no rational combination of 1, symbols and logarithms: {error}"
        ) from None


def to_signed(value: object, where: str, resolve: Resolver = real_symbol) -> Signed:
    """A number or expression of any sign that could be a factor of a table entry."""
    try:
        return _signed(_tree(value, resolve, where))
    except OutsideError as error:
        raise InputError(
            f"{where} is {shown(value)}, which cannot be read as a probability: {error}"
        ) from None


def to_positive(value: object, where: str, resolve: Resolver = real_symbol) -> Positive:
    """A positive number or expression. Symbols, and sums such as 1 − p, are taken to be positive.

    >>> to_positive(0.25, "the entry"), to_positive("exp(t)/(1 + exp(t))", "the entry")
    (Fraction(1, 4), exp(t)/(1 + exp(t)))
    """
    if isinstance(value, Exponential):
        return value
    if (number := as_rational(value)) is not None and number > 0:
        return number
    if (logarithm := positive_logarithm(to_signed(value, where, resolve))) is None:
        raise InputError(f"{where} is {shown(value)}, but it must be positive")
    return exp(logarithm)


def to_normaliser(name: str, definition: object, resolve: Resolver) -> Normaliser:
    """The normaliser `name`, from the text of its definition."""
    where = f"the definition of {name}"
    logarithm = Coefficient.log(to_positive(definition, where, resolve))
    match list(logarithm.terms.items()):
        case [(Normaliser(name=None) as whole, power)] if power == 1:
            return Normaliser(name, whole.summands)
    return Normaliser(name, collect([(fmpq(1), logarithm)]))
