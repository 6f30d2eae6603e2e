"""``bnsym margin``."""

from fractions import Fraction

import click

from bnsym.cli.models import about, model_options, point_json, read_classifier, search_seconds_option
from bnsym.cli.options import json_option
from bnsym.cli.output import print_json, progress_display
from bnsym.model.structure import point_text
from bnsym.model.values import value_text
from bnsym.networks.margins import NoTie, Tie, margin
from bnsym.support.limits import Budget
from bnsym.support.text import listing, number_text


def _answer(found: Tie | NoTie) -> tuple[dict[str, object], str]:
    """The JSON object and the text."""
    answer = {"tie": isinstance(found, Tie), "input": point_json(found.point)}
    if isinstance(found, Tie):
        classes = list(map(value_text, found.classes))
        return answer | {
            "classes": classes,
            "odds": "1",
        }, f"tie of {listing(classes)} at {point_text(found.point)}"
    if found.point is None:
        return answer | {"classes": [], "odds": None}, "no tie: no input leaves two classes possible"
    best, second = value_text(found.decision), value_text(found.runner_up)
    odds = number_text(found.odds) if isinstance(found.odds, Fraction) else repr(found.odds)
    size = f" (about 1 + {about(found.odds - 1)})" if isinstance(found.odds, Fraction) else ""
    text = f"no tie\nclosest input: {point_text(found.point)}\n"
    text += f"there {best} beats {second} by the factor {odds}{size}"
    return answer | {"classes": [best, second], "odds": odds}, text


@click.command("margin")
@click.argument("path", metavar="MODEL")
@model_options
@search_seconds_option
@json_option
def command(
    path: str,
    class_variable: str | None,
    threshold: str | None,
    positive: str | None,
    seconds: float,
    as_json: bool,
) -> None:
    """Find a complete input that is an exact tie, or else the one that is closest to being one."""
    model = read_classifier(path, class_variable, threshold, positive)
    with progress_display() as progress:
        answer, text = _answer(margin(model, budget=Budget(seconds), progress=progress))
    if as_json:
        print_json(answer)
    else:
        click.echo(text)
