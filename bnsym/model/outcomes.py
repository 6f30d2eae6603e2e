"""What a classifier answers when it names no class."""

from enum import Enum

from bnsym.support.errors import InputError
from bnsym.support.text import shown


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


def check_tie_break(tie: object) -> None:
    """Refuse anything but −1 and +1 as the sign that ties get."""
    if isinstance(tie, bool) or tie not in (-1, 1):
        raise InputError(f"a tie is broken towards -1 or +1, not {shown(tie)}")
