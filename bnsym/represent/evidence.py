"""What the search finds, as plain data, before it is written into a certificate."""

from dataclasses import dataclass, field

#: (unknown, sign) stands for sign·unknown ≥ 0.
Sign = tuple[int, int]
#: The unknown that is the constant term.
CONSTANT = 0


@dataclass(frozen=True)
class Coefficients:
    """An integer polynomial r. Each table is a list of its columns."""

    constant: int
    tables: dict[str, list[list[int]]]


@dataclass(frozen=True)
class Weights:
    """Positive integer weights on some rows, which no r can fit if it has the signs in `needs`."""

    rows: list[int]
    weights: list[int]
    needs: frozenset[Sign]


@dataclass
class Split:
    """Some entry of a column has sign·entry ≥ 0. `cases` refutes that for each entry in turn."""

    name: str
    column: int
    sign: int
    cases: list["Split | Weights"] = field(default_factory=list)
    #: The sign constraints from further up on which the cases rely.
    needs: frozenset[Sign] = frozenset()


#: The proof that a class which the prior does not favour cannot win at every point.
TOTAL_PROBABILITY = "total-probability"

Proof = Split | Weights | str
