"""Model strings, as R's bnlearn writes them: ``[x1][x2|x1][x3|x1:x2]``."""

import re
from collections.abc import Iterable, Mapping, Sequence

from bnsym.support.errors import InputError
from bnsym.support.text import shown

_FAMILY = re.compile(r"\s*\[([^\[\]|]+)(?:\|([^\[\]|]+))?\]\s*")


def parse_model_string(text: str) -> dict[str, list[str]]:
    """The parents of every variable that has a bracket of its own.

    >>> parse_model_string("[a][c|a:b]")
    {'a': [], 'c': ['a', 'b']}
    """
    parents: dict[str, list[str]] = {}
    position = 0
    while position < len(text):
        match = _FAMILY.match(text, position)
        if match is None:
            raise InputError(
                f"the model string cannot be read from character {position + 1}, {shown(text[position:])}: "
                "expected [child] or [child|parent:parent]"
            )
        child = match[1].strip()
        if child in parents:
            raise InputError(f"the model string gives the parents of {child} twice")
        parents[child] = [name.strip() for name in match[2].split(":")] if match[2] else []
        position = match.end()
    return parents


def format_model_string(names: Iterable[str], parents: Mapping[str, Sequence[str]]) -> str:
    """The model string with one bracket for each of `names`."""
    return "".join(f"[{name}|{':'.join(parents[name])}]" if parents[name] else f"[{name}]" for name in names)
