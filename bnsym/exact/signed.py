"""Sums, products and powers of numbers of either sign, each held as a sign and the logarithm of its size.

The sign of a symbolic sum such as 1 − p is a hypothesis. The constant term is taken to prevail, unless the
whole expression, which must be positive, needs the opposite.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bnsym.exact.coefficients import ZERO, Coefficient, Rational, Summand, total
from bnsym.exact.normalisers import Normaliser, collect, is_symbolic, log_sum
from bnsym.exact.signs import is_zero_sum, sum_sign


class OutsideError(Exception):
    """An expression is no number of the wanted kind. The argument says why, and the catcher says where."""


class Signed(NamedTuple):
    """sign · exp(logarithm)."""

    sign: int
    logarithm: Coefficient


NOTHING = Signed(0, ZERO)


def _flattened(summands: Iterable[Summand]) -> Iterator[Summand]:
    """The summands, with each that is itself a sum without a name replaced by that sum's."""
    for factor, exponent in summands:
        match list(exponent.terms.items()):
            case [(Normaliser(name=None) as inner, power)] if power == 1:
                yield from ((factor * q, c) for q, c in inner.summands)
            case _:
                yield factor, exponent


def signed_sum(terms: Iterable[tuple[Rational, Coefficient]], name: str | None = None) -> Signed:
    """Σ q·exp(c), as a normaliser of this name if it needs one."""
    summands = collect(_flattened(collect(terms)))
    if not any(is_symbolic(exponent) for _, exponent in summands):
        sign = sum_sign(summands)
    elif is_zero_sum(summands):
        sign = 0
    else:
        constant = next((q for q, c in summands if not c.terms), max(q for q, _ in summands))
        sign = 1 if constant > 0 else -1
    return Signed(sign, log_sum([(sign * q, c) for q, c in summands], name)) if sign else NOTHING


def signed_product(factors: Iterable[Signed]) -> Signed:
    """The product."""
    sign, logarithms = 1, []
    for factor in factors:
        sign *= factor.sign
        logarithms.append(factor.logarithm)
    return Signed(sign, total(logarithms)) if sign else NOTHING


def signed_power(base: Signed, power: Rational) -> Signed:
    """A rational power."""
    if base.sign == 0 and power <= 0:
        raise OutsideError("it divides by zero")
    if base.sign < 0 and power.denominator > 1:
        raise OutsideError("it takes a root of a negative number")
    return Signed(base.sign if power.numerator % 2 else abs(base.sign), base.logarithm * power)


def positive_logarithm(number: Signed) -> Coefficient | None:
    """The logarithm of the number, or `None` if it cannot be positive."""
    if number.sign >= 0:
        return number.logarithm if number.sign else None
    for atom, power in number.logarithm.terms.items():
        is_open = type(atom) is Normaliser and atom.is_symbolic and any(q < 0 for q, _ in atom.summands)
        if is_open and power.q == 1 and power.p % 2:
            opposite = log_sum([(-q, c) for q, c in atom.summands], atom.name)
            return number.logarithm + (opposite - Coefficient.of(atom)) * power
    return None
