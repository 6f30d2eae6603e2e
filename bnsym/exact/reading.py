"""The door into the closed number domain, for numbers, text and SymPy expressions alike."""

import functools
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from flint import fmpq

from bnsym.exact.coefficients import (
    ZERO,
    Coefficient,
    Exponential,
    Normaliser,
    Positive,
    PositiveSymbol,
    collect,
    exp,
    is_symbolic,
    log_sum,
    total,
)
from bnsym.exact.grammar import Tree, parse
from bnsym.exact.rationals import as_rational, to_rational
from bnsym.exact.signs import sum_sign
from bnsym.support.errors import InputError
from bnsym.support.text import shown

Resolver = Callable[[str], Tree]
#: A sign, and the logarithm of the absolute value.
_Signed = tuple[int, Coefficient]


@functools.lru_cache(maxsize=2**16)
def real_symbol(name: str) -> Any:
    """The symbol that a name in a text stands for."""
    from sympy import Symbol

    return Symbol(name, real=True)


class _OutsideError(Exception):
    """The tree is no number of the wanted kind; the argument says why."""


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
                    raise _OutsideError("it multiplies two factors that are not rational")
                product *= scalar
            return product
        case ("log", argument):
            sign, logarithm = _signed(argument)
            if sign <= 0:
                raise _OutsideError("it takes the logarithm of a number that is not positive")
            return logarithm
        case ("pow" | "exp", *_) | Normaliser():
            sign, logarithm = _signed(tree)
            if isinstance(size := exp(logarithm), Exponential):
                raise _OutsideError("it has a power or an exponential outside every logarithm")
            return Coefficient.constant(sign * size)
    return Coefficient.of(tree)


def _signed_sum(terms: list[Tree]) -> _Signed:
    summands = collect(map(_signed, terms))
    if not summands:
        return 0, ZERO
    if any(is_symbolic(exponent) for _, exponent in summands):
        # That a sum such as 1 − p is positive is a hypothesis on the symbols.
        sign = 1 if any(factor > 0 for factor, _ in summands) else -1
    else:
        sign = sum_sign(summands)
    return (sign, log_sum([(sign * q, c) for q, c in summands])) if sign else (0, ZERO)


def _signed_product(factors: list[Tree]) -> _Signed:
    sign, logarithms = 1, []
    for factor_sign, logarithm in map(_signed, factors):
        sign *= factor_sign
        logarithms.append(logarithm)
    return sign, total(logarithms) if sign else ZERO


def _signed_power(base: Tree, exponent: Tree) -> _Signed:
    sign, logarithm = _signed(base)
    power = _linear(exponent).as_fraction()
    if power is None:
        raise _OutsideError("it has an exponent that is not rational")
    if sign == 0 and power <= 0:
        raise _OutsideError("it divides by zero")
    if sign < 0 and power.denominator > 1:
        raise _OutsideError("it takes a root of a negative number")
    return (sign if power.numerator % 2 else abs(sign)), logarithm * power


def _signed(tree: Tree) -> _Signed:
    match tree:
        case Fraction():
            return ((1 if tree > 0 else -1), Coefficient.log(abs(tree))) if tree else (0, ZERO)
        case Normaliser():
            return 1, Coefficient.of(tree)
        case ("add", *terms):
            return _signed_sum(terms)
        case ("mul", *factors):
            return _signed_product(factors)
        case ("pow", base, exponent):
            return _signed_power(base, exponent)
        case ("exp", argument):
            return 1, _linear(argument)
        case ("log", _):
            raise _OutsideError("it has a logarithm where a product of powers and exponentials must stand")
    if tree.is_positive is False:
        raise _OutsideError(f"the symbol {tree.name} is declared not to be positive")
    return 1, Coefficient.of(PositiveSymbol(tree))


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
    except _OutsideError as error:
        raise InputError(
            f"{where} is {shown(value)}, which is no rational combination of 1, symbols and logarithms: {error}"
        ) from None


def to_positive(value: object, where: str, resolve: Resolver = real_symbol) -> Positive:
    """A positive number or expression. Symbols, and sums such as 1 − p, are taken to be positive.

    >>> to_positive(0.25, "the entry"), to_positive("exp(t)/(1 + exp(t))", "the entry")
    (Fraction(1, 4), exp(t)/(1 + exp(t)))
    """
    if isinstance(value, Exponential):
        return value
    tree = _tree(value, resolve, where)
    if isinstance(tree, Fraction) and tree > 0:
        return tree
    try:
        sign, logarithm = _signed(tree)
    except _OutsideError as error:
        raise InputError(
            f"{where} is {shown(value)}, which cannot be read as a probability: {error}"
        ) from None
    if sign <= 0:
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
