"""``bnsym dimension``."""

import click

from bnsym.cli.options import graph_option, json_option, sizes_option
from bnsym.cli.output import print_json, print_table
from bnsym.model.space import PolynomialSpace
from bnsym.model.structure import Structure
from bnsym.support.errors import LimitError
from bnsym.support.text import listing, number_text


@click.command()
@sizes_option
@graph_option
@click.option(
    "--no-rank", is_flag=True, help="Give the formulas alone, for a space too large for an exact rank."
)
@json_option
def command(sizes: list[int], graph: str, no_rank: bool, as_json: bool) -> None:
    """Give the dimension of the graph's space of polynomials, by formula and by exact rank."""
    structure = Structure.from_string(sizes, graph)
    space = PolynomialSpace(structure)
    dimension, parameters = space.dimension, space.parameters
    try:
        rank = None if no_rank else space.rank()
    except LimitError as error:
        raise LimitError(f"{error}; --no-rank gives the formulas alone") from None
    if as_json:
        print_json({"rank": rank, "dimension": dimension, "parameters": parameters})
        return
    rows = [] if rank is None else [("rank", str(rank), "exact rank of the generators")]
    rows += [
        ("dimension D", number_text(dimension), "by formula, over the subsets of the families"),
        ("parameters d", number_text(parameters), "by the formula of Lemma 13"),
    ]
    print_table(rows)
    if found := structure.v_structures():
        click.echo(
            f"V-structures, with which D can exceed d: {listing((f'{a} → {b} ← {c}' for a, b, c in found), 4)}"
        )
