"""The values that one variable takes, and how a user's value is matched to one of them."""

from collections.abc import Iterable, Iterator, Mapping, Set
from fractions import Fraction
from numbers import Integral

from bnsym.exact.rationals import as_rational, to_rational
from bnsym.support.errors import InputError
from bnsym.support.limits import MAX_VALUES, check_limit
from bnsym.support.text import listing, number_text, shown

Value = int | Fraction | str


def _is_truth_value(value: object) -> bool:
    return type(value).__name__ == "bool"  # NumPy's has the same name, and is no subclass of Python's


def value_text(value: object) -> str:
    """The text by which values are matched, so that 1, 1.0 and "1" are the same value."""
    if isinstance(value, str):
        return str(value)
    number = as_rational(value)
    return str(value) if number is None else number_text(number)


def _number(value: object, where: str) -> int | Fraction:
    number = Fraction(bool(value)) if _is_truth_value(value) else to_rational(value, where)
    return number.numerator if number.denominator == 1 else number


class Values:
    """The distinct values of the variable `name`, in order: all numbers, or all names.

    A count m stands for 0, …, m − 1. Strings are names, unless they spell rationals in a list that also
    holds a number. `nodes` are the Lagrange nodes: the numbers themselves, or 0, 1, 2, … for names.

    >>> level = Values("level", ["low", "high"])
    >>> level.position("high"), level.nodes
    (1, (0, 1))
    """

    def __init__(self, name: str, values: object) -> None:
        if isinstance(values, Integral) and not isinstance(values, bool):
            check_limit(int(values), MAX_VALUES, f"the number of values of {name}")
            values = range(int(values))
        if isinstance(values, str | bytes | Set | Mapping) or not isinstance(values, Iterable):
            raise InputError(
                f"the values of {name} must be a list in a fixed order, or a count, not {shown(values)}"
            )
        given = [value for value, _ in zip(values, range(MAX_VALUES + 1), strict=False)]
        if not given:
            raise InputError(f"{name} needs at least one value")
        check_limit(len(given), MAX_VALUES, f"the number of values of {name}")
        texts = [value for value in given if isinstance(value, str)]
        self.name = name
        self.is_numeric = len(texts) < len(given) and all(as_rational(text) is not None for text in texts)
        where = f"a value of {name}"
        if self.is_numeric:
            self.nodes = tuple(_number(value, where) for value in given)
            self.items: tuple[Value, ...] = self.nodes
        else:
            self.nodes = tuple(range(len(given)))
            self.items = tuple(value_text(v if isinstance(v, str) else _number(v, where)) for v in given)
        self._positions: dict[Value, int] = {}
        for position, value in enumerate(self.items):
            if self._positions.setdefault(value, position) != position:
                raise InputError(f"{name} has the value {shown(value)} twice")

    def __iter__(self) -> Iterator[Value]:
        return iter(self.items)

    def __len__(self) -> int:
        return len(self.items)

    def find(self, value: object) -> int | None:
        """The position of `value`, or `None` if it is not one of these values."""
        if (type(value) is int or type(value) is str) and value in self._positions:
            return self._positions[value]
        if not self.is_numeric:
            return self._positions.get(value_text(value))
        number = int(bool(value)) if _is_truth_value(value) else as_rational(value)
        return None if number is None else self._positions.get(number)

    def position(self, value: object) -> int:
        """The position of `value`, which must be one of these values."""
        position = self.find(value)
        if position is None:
            choices = listing(map(value_text, self.items))
            raise InputError(f"{shown(value)} is not a value of {self.name}; its values are {choices}")
        return position

    def coordinate(self, value: object) -> int | Fraction:
        """The Lagrange node of `value`; or, if these values are numbers, any other rational itself."""
        if self.is_numeric and self.find(value) is None:
            return _number(value, f"the value of {self.name}")
        return self.nodes[self.position(value)]
