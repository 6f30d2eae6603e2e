"""A network as a file or another library states it, and the checks that turn it into a `Network`."""

import math
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from bnsym.exact.rationals import to_rational
from bnsym.model.structure import Structure
from bnsym.model.values import Values
from bnsym.networks.network import Network, column_name, rearranged
from bnsym.support.errors import BnsymWarning, InputError, LimitError
from bnsym.support.limits import MAX_TABLE_ENTRIES, check_limit
from bnsym.support.text import listing, plural, shown, suggestion

#: How far from 1 the sum of a column may be.
TOLERANCE = Fraction(1, 1000)
#: Bytes in a network file, after decompression.
MAX_NETWORK_BYTES = 2**26
#: Brackets, quotes and semicolons in a network file, each of which a parser keeps; and likewise its words.
MAX_MARKS, MAX_WORDS = 2**21, 2**23
#: Parents of one variable.
MAX_PARENTS = 24
#: Digits of all the numbers in one network, counting those that an exponent stands for.
MAX_TOTAL_DIGITS = 2**26
#: Digits of one number in a network, counted likewise.
MAX_ENTRY_DIGITS = 2000

#: A number or a name as it was written, and its line (0 outside a file).
Word = tuple[object, int]


def words(text: str, line: int) -> list[Word]:
    """What stands between spaces or commas in `text`, which begins on `line`."""
    parts = text.replace(",", " ").split("\n")
    return [(word, number) for number, part in enumerate(parts, line) for word in part.split()]


def check_text_size(text: str, path: str) -> None:
    """Refuse a text whose parse would take far more memory than any network within the limits needs."""
    marks = sum(map(text.count, '(){};"<'))
    check_limit(marks, MAX_MARKS, f"the number of brackets, quotes and semicolons in {path}")
    if len(text) > MAX_WORDS and len(text.replace(",", " ").split(None, MAX_WORDS)) > MAX_WORDS:
        raise LimitError(f"{path} holds more than the limit of {MAX_WORDS:,} words and numbers")


def _brief(number: Fraction) -> str:
    return f"{float(number):.7g}" if 1e-300 < number < 1e300 else shown(number)


@dataclass(frozen=True)
class _Table:
    parents: Sequence[str]
    entries: Sequence[Word]
    line: int


class Draft:
    """Collects variables and then tables. Every error names `source` and the line.

    A column within `TOLERANCE` of summing to 1 is divided by its exact sum; with `has_weights`, any is.
    """

    def __init__(self, source: str, *, has_weights: bool = False) -> None:
        self.source = source
        self._has_weights = has_weights
        self._values: dict[str, Values] = {}
        self._lines: dict[str, int] = {}
        self._tables: dict[str, _Table] = {}
        self._entries = self._states = self._digits = 0
        self._numbers: dict[object, Fraction] = {}

    def _place(self, line: int) -> str:
        return f"{self.source}, line {line}" if line else self.source

    def error(self, line: int, problem: str) -> InputError:
        """The error to raise for a problem on this line."""
        return InputError(f"{self._place(line)}: {problem}")

    @contextmanager
    def at(self, line: int) -> Iterator[None]:
        """Give a place to the errors of code that knows nothing of files."""
        try:
            yield
        except (InputError, LimitError) as error:
            raise type(error)(f"{self._place(line)}: {error}") from None

    def not_discrete(self, line: int, name: str, kind: str) -> InputError:
        """The error to raise for a node of a kind that a discrete Bayesian network does not have."""
        return self.error(
            line, f"{name} is a node of the kind {kind!r}; only discrete chance nodes can be read"
        )

    def note_agrum(self) -> None:
        """Point out a file by aGrUM, which in UAI and XDSL lists parents in the opposite order to its tables."""
        if any(len(table.parents) > 1 for table in self._tables.values()):
            warnings.warn(
                f"{self.source} looks written by aGrUM, whose version 3.3 lists parents in the wrong order in this "
                "format; it was read as it stands, so prefer a copy in BIF",
                BnsymWarning,
                stacklevel=2,
            )

    def add_variable(self, name: str, states: Sequence[object] | int, line: int) -> None:
        """Declare a variable with its states, or with their number."""
        if not name.strip():
            raise self.error(line, "a variable has no name")
        if name in self._values:
            raise self.error(line, f"the variable {name} is declared twice")
        if not isinstance(states, int) and "" in states:
            raise self.error(line, f"a state of {name} has no name")
        with self.at(line):
            self._values[name] = Values(name, states)
            self._states += len(self._values[name])
            check_limit(self._states, MAX_TABLE_ENTRIES, "the number of states of all variables")
        self._lines[name] = line

    def is_declared(self, name: str) -> bool:
        """Whether a variable has this name."""
        return name in self._values

    def values(self, name: str, line: int) -> Values:
        """The states of a variable that `line` mentions."""
        if name not in self._values:
            hint = f"; {suggestion(name, self._values)}" if self._values else ""
            raise self.error(line, f"the variable {shown(name)} is not declared{hint}")
        return self._values[name]

    def shape(self, name: str, parents: Sequence[str], line: int) -> tuple[int, ...]:
        """The sizes of the parents and then of the variable, for a table that is within the limits."""
        shape = tuple(len(self.values(member, line)) for member in (*parents, name))
        if len({name, *parents}) <= len(parents):
            raise self.error(line, f"a variable appears twice in P({name} | {listing(parents)})")
        with self.at(line):
            check_limit(len(parents), MAX_PARENTS, f"the number of parents of {name}")
            check_limit(self._entries + math.prod(shape), MAX_TABLE_ENTRIES, "the number of table entries")
        return shape

    def check_count(self, what: str, found: int, wanted: int, line: int) -> None:
        """Refuse a list of numbers that is too short or too long."""
        if found != wanted:
            raise self.error(line, f"{what} has {plural(found, 'number')}, but needs {wanted:,}")

    def add_table(self, name: str, parents: Sequence[str], entries: Sequence[Word], line: int) -> None:
        """Give a variable its table, in which it runs fastest itself, and then its last parent."""
        shape = self.shape(name, parents, line)
        if name in self._tables:
            raise self.error(
                line, f"{name} has a second table; the first is on line {self._tables[name].line}"
            )
        self.check_count(f"the table of {name}", len(entries), math.prod(shape), line)
        self._entries += len(entries)
        self._tables[name] = _Table(parents, entries, line)

    def _number(self, word: Word, name: str) -> Fraction:
        text, line = word
        if text not in self._numbers:
            with self.at(line):
                number = self._numbers[text] = to_rational(text, f"an entry in the table of {name}")
                digits = max(number.numerator.bit_length(), number.denominator.bit_length()) * 3 // 10
                self._digits += digits
                check_limit(digits, MAX_ENTRY_DIGITS, "the number of digits in an entry")
                check_limit(self._digits, MAX_TOTAL_DIGITS, "the number of digits in all entries")
                if number.numerator < 0:
                    raise InputError(f"the table of {name} has the negative entry {shown(text)}")
        return self._numbers[text]

    def _structure(self) -> Structure:
        for name, line in self._lines.items():
            if name not in self._tables:
                raise self.error(line, f"{name} has no table; is the file cut short?")
        if not self._values:
            raise self.error(0, "it declares no variable")
        edges = [(parent, name) for name, table in self._tables.items() for parent in table.parents]
        try:
            return Structure({name: values.items for name, values in self._values.items()}, edges)
        except InputError as error:  # a cycle, whose message ends with one of its variables
            ending = (table.line for name, table in self._tables.items() if str(error).endswith(f" → {name}"))
            raise self.error(next(ending, 0), str(error)) from None

    def _normalised(self, structure: Structure, name: str, sums: list[tuple[Fraction, str]]) -> np.ndarray:
        table = self._tables[name]
        shape = [structure.size(member) for member in (*table.parents, name)]
        entries: list[Fraction] = []
        for index in np.ndindex(*shape[:-1]):
            written = table.entries[len(entries) : len(entries) + shape[-1]]
            column = [self._number(word, name) for word in written]
            total = sum(column, Fraction(0))
            if total != 1:
                if not total or (abs(total - 1) > TOLERANCE and not self._has_weights):
                    label = column_name(structure, name, table.parents, index)
                    raise self.error(written[0][1], f"the column {label} sums to {_brief(total)}, not to 1")
                column = [entry / total for entry in column]
                sums.append((total, name))
            entries += column
        nested = np.array(entries, dtype=object).reshape(shape)
        return rearranged(nested, (*table.parents, name), structure.family(name))

    def network(self) -> Network:
        """The finished network, with one note if any column had to be normalised."""
        structure = self._structure()
        sums: list[tuple[Fraction, str]] = []
        network = Network(structure, {name: self._normalised(structure, name, sums) for name in self._values})
        if sums:
            total, name = max(sums, key=lambda pair: abs(pair[0] - 1))
            gap = abs(total - 1)
            worst = f"sums to {_brief(total)}" if gap > TOLERANCE else f"is off by {_brief(gap)}"
            warnings.warn(
                f"{self.source}: normalised {plural(len(sums), 'column')} that did not sum to exactly 1 "
                f"(the furthest, in the table of {name}, {worst})",
                BnsymWarning,
                stacklevel=2,
            )
        return network
