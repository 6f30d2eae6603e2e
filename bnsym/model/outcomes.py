"""What a classifier answers when it names no class."""

from enum import Enum


class Undecided(Enum):
    """A decision that is no class."""

    #: Two or more classes are exactly equally probable, and no other is more so.
    TIE = "tie"
    #: The input has probability 0. A BAN, whose tables are positive, never answers this.
    IMPOSSIBLE = "impossible"

    def __repr__(self) -> str:
        return self.name

    def __str__(self) -> str:
        return self.value


TIE = Undecided.TIE
IMPOSSIBLE = Undecided.IMPOSSIBLE
