"""Regenerates atlas.md, beside this file. Every count is computed by each method that reaches it."""

import itertools
from pathlib import Path

import networkx

from bnsym import PolynomialSpace, Structure, count_functions
from bnsym.counting.chambers import count_chambers
from bnsym.counting.engine import Settings, walk_flats
from bnsym.counting.layout import Layout
from bnsym.counting.powers import power_of_two
from bnsym.support.files import write_text

# Published values, with which the computed ones are only compared.
THRESHOLD = [4, 14, 104, 1882, 94572, 15028134, 8378070864, 17561539552946, 144130531453121108]
POLY_BERNOULLI = {(2, 3): 46, (2, 4): 146, (3, 3): 230, (3, 4): 1066, (4, 4): 6902, (4, 5): 41506}
POLY_BERNOULLI |= {(5, 5): 329462, (6, 6): 22934774}
PUBLISHED = {(2,) * n: (count, "A000609") for n, count in enumerate(THRESHOLD, 1)}
PUBLISHED |= {sizes: (count, "A099594") for sizes, count in POLY_BERNOULLI.items()}

#: The count up to which deletion and restriction is run on more than 36 points.
DELETION_REACH = 2 * 10**9

PAGE = """\
# Atlas of exact counts

How many decision functions, without ties, the BANs on a graph induce, beside the bounds 2^d and C(M, d) of
Varando, Bielza and Larrañaga (JMLR 16, 2015, Corollary 18). There are M points and 2^M functions in all.
[Counting](counting.md) describes the methods. This command, which takes about a minute, writes this page:

```sh
python docs/make_atlas.py
```

The column *methods* names each method that was run. All gave the same count, or the page is not written.

| letter | method |
| --- | --- |
| W | the compiled walk over orbits of flats, with no closed form |
| D | deletion and restriction in plain Python, which shares only the design matrix with the walk |
| F | a formula: 2^M, or the closed form for two predictors with the product rule |

Two or more letters mean that independent methods confirm the number. The column *published* gives the
sequence of the On-Line Encyclopedia of Integer Sequences whose value the count matches: A000609 for threshold
functions, A099594 for poly-Bernoulli numbers. A blank says only that we compared with no published value.

## Graphs without V-structures on up to 5 binary predictors

Two such graphs with the same edges, directions aside, have the same P_G and so the same functions. The
table has one row for each such class, up to the names of the predictors: one for each chordal graph.

{graphs}

## Naive Bayes

{grids}
"""


def v_free_graphs(most):
    """Each chordal graph, directed by maximum cardinality search, which leaves no V-structure."""
    for graph in networkx.graph_atlas_g():
        if 1 <= len(graph) <= most and networkx.is_chordal(graph):
            order = []
            while rest := [node for node in graph if node not in order]:
                order.append(max(rest, key=lambda v: (len(set(graph[v]) & set(order)), graph.degree(v))))
            pairs = itertools.combinations(enumerate(order, 1), 2)
            edges = [(f"x{i}", f"x{j}") for (i, a), (j, b) in pairs if graph.has_edge(a, b)]
            yield Structure([2] * len(graph), edges)


def grids():
    yield from itertools.combinations_with_replacement(range(2, 7), 2)
    yield from itertools.combinations_with_replacement(range(2, 6), 3)
    yield from itertools.combinations_with_replacement(range(2, 4), 4)
    yield from ((2,) * n for n in range(5, 10))


def counts(structure):
    """The count by each method that reaches it, by the method's letter."""
    space, layout, found = PolynomialSpace(structure), Layout.of(structure), {}
    if space.dimension >= 3:
        found["W"] = sum(walk_flats(layout, Settings()))
    if structure.grid_size <= 36 or found["W"] <= DELETION_REACH:
        found["D"] = count_chambers(space.design_matrix())
    if len(layout.merged().factored()[0].facets) <= 2:
        found["F"] = count_functions(structure).count
    return found


def row(label, structure):
    structure.check_v_free("the atlas")
    space, found = PolynomialSpace(structure), counts(structure)
    count, *others = found.values()
    published, source = (count, "") if structure.edges else PUBLISHED.get(structure.sizes, (count, ""))
    if any(other != count for other in [*others, published]):
        raise SystemExit(f"{structure}: the methods give {found}, and the published value is {published}")
    points, bounds = structure.grid_size, space.bounds()
    numbers = [f"{number:,}" for number in (points, space.parameters, bounds.lower, count, bounds.upper)]
    everything = power_of_two(points) if points <= 32 else f"2^{points}"
    print(label, count, *found, flush=True)
    return [label, *numbers, everything, " ".join(found), source]


def table(first, rows):
    header = [first, "M", "d", "2^d", "count", "C(M, d)", "2^M", "methods", "published"]
    rule = ["---", *["---:"] * 6, "---", "---"]
    return "\n".join("| " + " | ".join(cells) + " |" for cells in [header, rule, *rows])


def main():
    graphs = [row("`" + g.model_string.replace("|", r"\|") + "`", g) for g in v_free_graphs(5)]
    naive = [row(", ".join(map(str, sizes)), Structure(sizes)) for sizes in grids()]
    page = PAGE.format(graphs=table("graph", graphs), grids=table("sizes", naive))
    write_text(Path(__file__).with_name("atlas.md"), page)


if __name__ == "__main__":
    main()
