"""``bnsym count``: count, list or compare the decision functions of a structure."""

import itertools
from collections.abc import Iterable
from typing import Any

import click

from bnsym.cli.labels_count import count_labels, labels_option, method_option
from bnsym.cli.options import graph_option, jobs_option, json_option, seconds_option, sizes_option
from bnsym.cli.output import print_json, print_table, progress_display
from bnsym.counting.containment import StructureComparison, compare_structures
from bnsym.counting.count import FunctionCount, count_with
from bnsym.counting.engine import Settings
from bnsym.counting.listing import list_functions
from bnsym.counting.powers import BoundTexts
from bnsym.model.structure import Structure
from bnsym.support.errors import InputError, LimitError
from bnsym.support.limits import Budget, check_limit
from bnsym.support.text import number_text

#: Characters of a polynomial or a witness that are printed without ``--json``.
_LONGEST_LINE = 1000
#: Signs in a list of functions with ``--json``, which has to be complete before it is printed.
_MAX_JSON_SIGNS = 2**24
#: The C(M, D) up to which plain Python is done before Numba would have loaded for this one count.
_PLAIN_REACH = 2**26

_RELATIONS = {
    "equal": "they have the same functions",
    "subset": "the second has every function of the first, and more",
    "superset": "the first has every function of the second, and more",
    "incomparable": "each has functions that the other lacks",
}


def _grouped(number: int | None) -> str:
    return "out of reach" if number is None else f"{number:,}" if number < 10**60 else number_text(number)


def _unless_long(text: str) -> str:
    return text if len(text) <= _LONGEST_LINE else "too long for a line; see --json"


def _signs_text(function: Iterable[int]) -> str:
    return "".join(["+" if sign > 0 else "-" for sign in function])


def _polynomial_text(coefficients: tuple[int, ...]) -> str:
    text = ""
    for degree, coefficient in zip(range(len(coefficients) - 1, -1, -1), coefficients, strict=True):
        number = "" if abs(coefficient) == 1 and degree else number_text(abs(coefficient))
        text += (" - " if coefficient < 0 else " + ") + number + {0: "", 1: "t"}.get(degree, f"t^{degree}")
    return text.removeprefix(" + ")


def _count_json(found: FunctionCount) -> dict[str, Any]:
    polynomial = found.characteristic_polynomial
    try:
        upper = number_text(found.bounds.upper)
    except LimitError:  # a closed form can reach further than the sum for C(M, D)
        upper = None
    return {
        "count": number_text(found.count),
        "span_count": number_text(found.span_count),
        "lower_bound": number_text(2**found.parameters),
        "upper_bound": upper,
        "points": number_text(found.points),
        "parameters": found.parameters,
        "dimension": found.dimension,
        "characteristic_polynomial": polynomial and list(map(number_text, polynomial)),
        "methods": found.methods,
    }


def _print_count(found: FunctionCount) -> None:
    texts = BoundTexts(found.structure.sizes, found.points, found.parameters, found.dimension)
    rows = [] if found.span else [("functions that a BAN induces", _grouped(found.count))]
    if found.span or not found.structure.is_v_free():
        rows.append(("functions in sgn(P_G)", _grouped(found.span_count)))
    rows += [
        (f"lower bound 2^d, d = {found.parameters}", texts.lower),
        (f"upper bound C(M, D), D = {found.dimension}", texts.upper),
        (f"all functions 2^M, M = {found.points}", texts.everything),
    ]
    if polynomial := found.characteristic_polynomial:
        rows.append(("characteristic polynomial", _unless_long(_polynomial_text(polynomial))))
    print_table([*rows, ("method", "; ".join(found.methods))])


def _comparison_json(found: StructureComparison) -> dict[str, Any]:
    keys = ("first_count", "second_count", "shared", "only_first", "only_second")
    counts = {key: getattr(found, key) for key in keys}
    return {
        "relation": found.relation,
        **{key: None if count is None else number_text(count) for key, count in counts.items()},
        "first_witness": found.first_witness,
        "second_witness": found.second_witness,
    }


def _print_comparison(found: StructureComparison) -> None:
    def row(name: str, structure: Structure, count: int | None, only: int | None, witness: Any) -> list[str]:
        example = _unless_long(_signs_text(witness)) if witness else ""
        return [name, structure.model_string, _grouped(count), _grouped(only), example]

    rows = [
        row("first", found.first, found.first_count, found.only_first, found.first_witness),
        row("second", found.second, found.second_count, found.only_second, found.second_witness),
    ]
    click.echo(f"{found.relation}: {_RELATIONS[found.relation]}")
    print_table(rows, ["", "graph", "functions", "only here", "witness"])


def _print_list(functions: Iterable[tuple[int, ...]], as_json: bool) -> None:
    if not as_json:
        for function in functions:
            click.echo(_signs_text(function))
        return
    held = []
    for function in functions:
        held.append(function)
        check_limit(len(held) * len(function), _MAX_JSON_SIGNS, "without --limit the number of signs in JSON")
    print_json({"functions": held})


def _refuse_with(mode: str, **flags: object) -> None:
    """Refuse any of `flags` that was given, since it would have no effect in this `mode`."""
    for name, value in flags.items():
        if value is not None and value is not False:
            raise InputError(f"--{name.replace('_', '-')} cannot be used {mode}")


@click.command("count")
@sizes_option
@graph_option
@click.option("--span", is_flag=True, help="Take the functions that P_G sign-represents, induced or not.")
@click.option("--against", metavar="GRAPH", help="Compare with a second graph on the same predictors.")
@click.option("--list", "as_list", is_flag=True, help="Print each function, as its signs in grid order.")
@click.option("--up-to-symmetry", is_flag=True, help="With --list: one function of each orbit.")
@click.option("--limit", type=click.IntRange(0, 10**18), metavar="N", help="With --list: stop after N.")
@labels_option
@method_option
@jobs_option
@seconds_option
@click.option("--megabytes", type=float, metavar="MB", help="Memory budget, which ends like the time budget.")
@click.option("--checkpoint", metavar="FILE", help="Keep the state in FILE, and resume from it if it exists.")
@click.option("--scheduler", metavar="ADDRESS", help="Run the work on the Dask cluster at this address.")
@json_option
def command(
    sizes: list[int],
    graph: str,
    span: bool,
    against: str | None,
    as_list: bool,
    up_to_symmetry: bool,
    limit: int | None,
    labels: int | None,
    method: str | None,
    jobs: int | None,
    seconds: float | None,
    megabytes: float | None,
    checkpoint: str | None,
    scheduler: str | None,
    as_json: bool,
) -> None:
    """Count the decision functions that the BANs on a graph induce, exactly.

    \b
    bnsym count --sizes 3,3,4
    bnsym count --sizes 2,2,2,2 --graph path --against naive
    bnsym count --sizes 2,3 --list --up-to-symmetry
    bnsym count --sizes 2,2,2 --labels 3 --method chain
    """
    structure, budget = Structure.from_string(sizes, graph), Budget(seconds, megabytes)
    if labels is not None:
        _refuse_with("with --labels", list=as_list, up_to_symmetry=up_to_symmetry, limit=limit)
        _refuse_with("with --labels", against=against, checkpoint=checkpoint, scheduler=scheduler)
        count_labels(structure, labels, method, as_json, span=span, jobs=jobs, budget=budget)
        return
    _refuse_with("without --labels", method=method)
    if as_list:
        _refuse_with("with --list", against=against, checkpoint=checkpoint, scheduler=scheduler)
        functions = list_functions(structure, span=span, up_to_symmetry=up_to_symmetry, budget=budget)
        _print_list(itertools.islice(functions, limit), as_json)
        return
    _refuse_with("without --list", up_to_symmetry=up_to_symmetry, limit=limit)
    if against is not None:
        _refuse_with("with --against", checkpoint=checkpoint, scheduler=scheduler)
        second = Structure.from_string(sizes, against)
        with progress_display() as progress:
            gain = compare_structures(
                structure, second, span=span, jobs=jobs, budget=budget, progress=progress
            )
        print_json(_comparison_json(gain)) if as_json else _print_comparison(gain)
        return
    with progress_display() as progress:
        settings = Settings(jobs, budget, progress, checkpoint, scheduler, plain_reach=_PLAIN_REACH)
        found = count_with(structure, settings, span=span)
    print_json(_count_json(found)) if as_json else _print_count(found)
