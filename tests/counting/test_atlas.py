import re
from pathlib import Path

from bnsym import Structure, count_functions

ATLAS = Path(__file__).parents[2] / "docs" / "atlas.md"


def test_the_atlas_has_every_chordal_graph_and_agrees_with_the_library():
    graphs = 0
    for label, rest in re.findall(r"^\| (`\S+`|\d[\d, ]*) \| (.*)$", ATLAS.read_text("utf-8"), re.MULTILINE):
        points, parameters, lower, count, upper = (int(c.replace(",", "")) for c in rest.split(" | ")[:5])
        if label.startswith("`"):
            graphs += 1
            structure = Structure.from_string([2] * label.count("["), label.strip("`").replace("\\", ""))
        else:
            structure = Structure(list(map(int, label.split(", "))))
        if count < 4 * 10**6:
            found = count_functions(structure)
            assert (found.points, found.parameters, found.count) == (points, parameters, count), label
            assert (found.bounds.lower, found.bounds.upper) == (lower, upper), label
    assert graphs == 1 + 2 + 4 + 10 + 27
