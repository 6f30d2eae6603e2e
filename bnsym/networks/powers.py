"""Scores that are irrational, made to multiply and compare as FLINT's rationals do."""

from __future__ import annotations

from functools import total_ordering
from typing import Any

from flint import arb, ctx

from bnsym.exact.coefficients import Coefficient, Positive, exp, to_fraction
from bnsym.exact.signs import MAX_PRECISION, enclosure
from bnsym.support.errors import GaveUpError


def _exponent(number: Any) -> Coefficient:
    return number.exponent if isinstance(number, Power) else Coefficient.log(number)


@total_ordering
class Power:
    """e to the power of a coefficient without symbols. It mixes with rationals that are not negative."""

    __slots__ = ("exponent",)

    def __init__(self, exponent: Coefficient) -> None:
        self.exponent = exponent

    def __mul__(self, other: Any) -> Any:
        return Power(self.exponent + _exponent(other)) if other else other

    __rmul__ = __mul__

    def __truediv__(self, other: Any) -> Power:
        return Power(self.exponent - _exponent(other))

    def __rtruediv__(self, other: Any) -> Any:
        return Power(-self.exponent) * other

    def __eq__(self, other: object) -> bool:
        return bool(other) and self.exponent == _exponent(other)

    def __lt__(self, other: Any) -> bool:
        return bool(other) and self.exponent < _exponent(other)

    def __hash__(self) -> int:
        # Equal numbers that are written differently may hash differently. That only loses a merge of rows.
        return hash(frozenset(self.exponent.terms.items()))


def public_number(score: Any) -> Positive:
    """A positive score in the types that users see."""
    return exp(score.exponent) if isinstance(score, Power) else to_fraction(score)


def logarithm(score: Any) -> float:
    """The logarithm of a score, with an error of at most 2^−60 + 2^−52 times its size; −∞ for 0."""
    if not score:
        return float("-inf")
    precision = 128
    while precision <= MAX_PRECISION:
        with ctx.workprec(precision):
            ball = enclosure(score.exponent, precision) if isinstance(score, Power) else arb(score).log()
        if abs(ball) > 1e100 and ball.rel_accuracy_bits() > 0:
            break
        if ball.rad() < 2.0**-60:
            return float(ball.mid())
        precision *= 4
    raise GaveUpError("gave up bounding a score: its logarithm is too large")
