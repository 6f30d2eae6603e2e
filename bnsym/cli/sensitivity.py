"""``bnsym sensitivity``."""

import click

from bnsym.cli.models import about, model_options, point_json, read_classifier, search_seconds_option
from bnsym.cli.options import json_option, parse_settings
from bnsym.cli.output import print_json, progress_display
from bnsym.model.structure import point_text
from bnsym.networks.sensitivities import sensitivity
from bnsym.support.limits import Budget
from bnsym.support.text import number_text


@click.command("sensitivity")
@click.argument("path", metavar="MODEL")
@click.option("--entry", required=True, metavar="NAME=VALUE", help="The probability that moves.")
@click.option(
    "--given", multiple=True, metavar="NAME=VALUE", help="Once for each parent, the class included."
)
@model_options
@search_seconds_option
@json_option
def command(
    path: str,
    entry: str,
    given: tuple[str, ...],
    class_variable: str | None,
    threshold: str | None,
    positive: str | None,
    seconds: float,
    as_json: bool,
) -> None:
    """Give the exact interval in which one table entry can move before any decision changes.

    The rest of its column keeps its proportions. For P(b=1 | a=0, C=yes), write
    --entry b=1 --given a=0 --given C=yes.
    """
    model = read_classifier(path, class_variable, threshold, positive)
    names = [model.class_name, *model.structure.names]
    [(name, state)] = parse_settings([entry], "--entry", names).items()
    parents = parse_settings(given, "--given", names)
    with progress_display() as progress:
        found = sensitivity(model, name, state, given=parents, budget=Budget(seconds), progress=progress)
    ends = {
        "low": (found.low, found.is_low_closed, found.low_witness),
        "high": (found.high, found.is_high_closed, found.high_witness),
    }
    if as_json:
        answer: dict[str, object] = {"value": found.value}
        for key, (end, is_closed, witness) in ends.items():
            answer |= {key: end, f"{key}_closed": is_closed, f"{key}_witness": point_json(witness)}
        print_json(answer)
        return
    click.echo(
        f"P({name}={state}{' | ' if parents else ''}{point_text(parents)}) = {number_text(found.value)}"
    )
    click.echo(f"no decision changes in {found}")
    for key, (end, is_closed, witness) in ends.items():
        if witness is not None:
            where = f"{'just past' if is_closed else 'at'} the {key} end (about {about(end, 12)})"
            click.echo(f"{where} the decision changes at {point_text(witness)}")
