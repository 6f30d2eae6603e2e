"""``bnsym compare``."""

import click

from bnsym.cli.models import decision_json, model_options, point_json, read_classifier, search_seconds_option
from bnsym.cli.options import json_option
from bnsym.cli.output import print_json, progress_display
from bnsym.model.structure import point_text
from bnsym.model.values import value_text
from bnsym.networks.comparison import Equivalent, compare
from bnsym.support.limits import Budget


@click.command("compare")
@click.argument("paths", nargs=2, metavar="MODEL MODEL")
@model_options
@search_seconds_option
@json_option
def command(
    paths: tuple[str, str],
    class_variable: str | None,
    threshold: str | None,
    positive: str | None,
    seconds: float,
    as_json: bool,
) -> None:
    """Decide whether two classifiers agree on every complete input; if not, give one where they differ.

    Variables and states are matched by name. A tie and an impossible input count as decisions.
    """
    first = read_classifier(paths[0], class_variable, threshold, positive)
    if threshold is not None and positive is None:  # the same class in both, however they order their states
        positive = value_text(first.classes[1])
    second = read_classifier(paths[1], class_variable, threshold, positive)
    with progress_display() as progress:
        answer = compare(first, second, budget=Budget(seconds), progress=progress)
    if isinstance(answer, Equivalent):
        if as_json:
            print_json({"equivalent": True, "evidence": answer.evidence})
        else:
            click.echo(f"equivalent: the same decision on every input (shown by {answer.evidence})")
    elif as_json:
        decisions = [decision_json(answer.first), decision_json(answer.second)]
        print_json({"equivalent": False, "witness": point_json(answer.witness), "decisions": decisions})
    else:
        click.echo(f"different at {point_text(answer.witness)}")
        click.echo(f"{paths[0]}: {value_text(answer.first)}\n{paths[1]}: {value_text(answer.second)}")
