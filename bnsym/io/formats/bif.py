"""BIF, the Bayesian Interchange Format, as bnlearn, pgmpy, aGrUM, JavaBayes and Quantum Fog write it.

A row is placed by its labels. In a ``table`` the variable itself runs slowest, and its last parent fastest.
"""

import itertools
import math
import re
from collections.abc import Iterator

from lark import Token, Tree

from bnsym.io.formats.draft import Draft, Word, words
from bnsym.io.formats.grammar import branches, line_of, parse, tokens
from bnsym.io.formats.spelling import Spelt
from bnsym.model.structure import point_text
from bnsym.networks.network import Network
from bnsym.support.text import plural, shown

# A whole list is one token: states may hold spaces and brackets, and few tokens are quick to parse.
_GRAMMAR = r"""
start: (network | variable | probability)*
network: "network"i NAME? "{" (_PROPERTY | variable | probability)* "}"
variable: "variable"i NAME "{" (_PROPERTY | type)* "}"
type: "type"i KIND COUNT? STATES? ";"
probability: "probability"i FAMILY "{" (_PROPERTY | row | table | default)* "}"
row: LABELS NUMBERS ";"
table: "table"i NUMBERS ";"
default: "default"i NUMBERS ";"

NAME: /(?:"[^"\n]*+"|[^\s{};"])(?:[^\n{};"]++|"[^"\n]*+")*+/
KIND: /[A-Za-z]+/
COUNT: /\[\s*[0-9]{1,9}\s*\]/
STATES: /\{(?:[^{}";]++|"[^"\n]*+")*+\}/
FAMILY: /\((?:[^{}";)]++|"[^"\n]*+"|\)(?!\s*+\{))*+\)/
LABELS: /\((?:[^{}";)\n]++|"[^"\n]*+"|\)(?=[^{};)\n]*+\))|\n)*+\)/
NUMBERS: /[^\s{}();][^{}();]*+/
_PROPERTY: /property\b(?:[^;"]++|"[^"]*+")*+;/i
%ignore /\s+/
"""
# Quoted text and properties come first, since either may hold a web address.
_COMMENT = re.compile(r'"[^"\n]*+"|\bproperty\s[^;\n]*+|(//[^\n]*+|/\*.*?(?:\*/|\Z))', re.DOTALL)
_QUOTED = re.compile(r'"[^"]*+"')


def _without_comments(text: str) -> str:
    return _COMMENT.sub(lambda match: " " + "\n" * match[1].count("\n") if match[1] else match[0], text)


def _names(text: str, *, is_single: bool = False) -> list[str]:
    """The names in a list. Commas part them if there are any; otherwise spaces do."""
    if '"' in text:
        return [quoted or bare for quoted, bare in re.findall(r'"([^"]*+)"|([^\s,"]++)', text)]
    if "," in text or is_single:
        return [name.strip() for name in text.split(",") if name.strip()]
    return text.split()


def _read_variable(tree: Tree, draft: Draft) -> None:
    token = tokens(tree)[0]
    name, types = " ".join(_names(token, is_single=True)), branches(tree, "type")
    if len(types) != 1:
        raise draft.error(line_of(token), f"{name} needs one type, such as: type discrete [2] {{ yes, no }};")
    parts = {part.type: part for part in tokens(types[0])}
    line = line_of(parts["KIND"])
    if parts["KIND"].lower() != "discrete":
        raise draft.not_discrete(line, name, str(parts["KIND"]))
    if "STATES" not in parts:
        raise draft.error(line, f"{name} lists no states")
    count = int(parts["COUNT"][1:-1]) if "COUNT" in parts else None
    states = _names(parts["STATES"][1:-1], is_single=count == 1)
    if count not in (None, len(states)):
        raise draft.error(line, f"{name} declares {plural(count or 0, 'state')}, but lists {len(states)}")
    draft.add_variable(name, states, line_of(token))


def _family(token: Token, draft: Draft) -> list[str]:
    """The variable and then its parents, from ``(b | a)``, ``(b)`` or JavaBayes's ``("b" "a")``."""
    text = token[1:-1]
    bar = _QUOTED.sub(lambda match: " " * len(match[0]), text).find("|")
    parts = [text] if bar < 0 else [text[:bar], text[bar + 1 :]]
    lists = [_names(part, is_single=draft.is_declared(part.strip())) for part in parts]
    if not lists[0] or (bar >= 0 and len(lists[0]) > 1):
        raise draft.error(line_of(token), f"{shown(str(token))} must name one variable, and then its parents")
    return list(itertools.chain(*lists))


def _row_number(labels: Token, parents: list[str], draft: Draft) -> int:
    line = line_of(labels)
    states = _names(labels[1:-1], is_single=len(parents) == 1)
    if len(states) != len(parents):
        raise draft.error(line, f"the row {shown(str(labels))} needs {plural(len(parents), 'label')}")
    number = 0
    for parent, state in zip(parents, states, strict=True):
        values = draft.values(parent, line)
        with draft.at(line):
            number = number * len(values) + values.position(state)
    return number


def _read_table(tree: Tree, draft: Draft) -> None:
    head = tokens(tree)[0]
    name, *parents = _family(head, draft)
    *sizes, size = draft.shape(name, parents, line_of(head))
    count = math.prod(sizes)
    columns: dict[int, list[Word]] = {}  # the default column has the key -1
    for part in branches(tree, "row", "table", "default"):
        first, last = tokens(part)[0], tokens(part)[-1]
        line, numbers = line_of(first), words(last, line_of(last))
        if part.data == "table":
            draft.check_count(f"the table of {name}", len(numbers), count * size, line)
            found = {k: numbers[k::count] for k in range(count)}
        else:
            draft.check_count(f"this row of {name}", len(numbers), size, line)
            found = {_row_number(first, parents, draft) if part.data == "row" else -1: numbers}
        if any(k in columns for k in found):
            raise draft.error(line, f"this row of {name} was given before")
        columns |= found
    entries: list[Word] = []
    for k, states in enumerate(itertools.product(*(draft.values(parent, 0) for parent in parents))):
        if k not in columns and -1 not in columns:
            missing = point_text(dict(zip(parents, states, strict=True))) or "its probabilities"
            raise draft.error(line_of(head), f"the table of {name} has no row for {missing}")
        entries += columns.get(k) or columns[-1]
    draft.add_table(name, parents, entries, line_of(head))


def read_bif(text: str, path: str) -> Network:
    """The network in a BIF file's text."""
    draft = Draft(path)
    tree = parse(_GRAMMAR, _without_comments(text), draft, "BIF")
    blocks = [*branches(tree, "network"), tree]
    for block in blocks:
        for variable in branches(block, "variable"):
            _read_variable(variable, draft)
    for block in blocks:
        for table in branches(block, "probability"):
            _read_table(table, draft)
    return draft.network()


def bif_lines(network: Spelt) -> Iterator[str]:
    """A BIF file, in the dialect of the bnlearn repository."""
    yield "network unknown {\n}"
    for name, states in network.states.items():
        yield f"variable {name} {{\n  type discrete [ {len(states)} ] {{ {', '.join(states)} }};\n}}"
    for name, parents in network.parents.items():
        yield f"probability ( {name}{' | ' if parents else ''}{', '.join(parents)} ) {{"
        labels = itertools.product(*(network.states[parent] for parent in parents))
        for row, column in zip(labels, network.columns[name], strict=True):
            yield f"  {'(' + ', '.join(row) + ')' if parents else 'table'} {', '.join(column)};"
        yield "}"
