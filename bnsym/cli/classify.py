"""``bnsym classify``."""

import csv
import io
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

import click

from bnsym.cli.data_options import data_options
from bnsym.cli.models import about, decision_json, model_options, read_classifier
from bnsym.cli.options import json_option, seconds_option
from bnsym.cli.output import print_json, print_table, progress_display
from bnsym.io.data import read_data
from bnsym.model.outcomes import Undecided
from bnsym.model.values import value_text
from bnsym.networks.classification import Classification, classify
from bnsym.support.files import check_writable, write_text
from bnsym.support.limits import Budget
from bnsym.support.text import csv_text, number_text, plural

#: The longest probability that a table shows exactly without ``--exact``.
_SHORT = 21

_Posteriors = list[dict[Any, Any] | None] | None


def _exact_text(number: Any) -> str:
    return number_text(number) if isinstance(number, Fraction) or number.is_Rational else str(number)


def _short_text(number: Any) -> str:
    if len(text := _exact_text(number)) <= _SHORT:
        return text
    return "≈" + (about(number) if isinstance(number, Fraction) else str(number.evalf(6)))


def _records(
    result: Classification, posteriors: _Posteriors, text: Callable[[Any], str]
) -> list[dict[str, Any]]:
    """A JSON object for each row. Rows with the same answer share one."""
    heads = {decision: decision_json(decision) for decision in set(result.decisions)}
    if posteriors is None:
        return [heads[decision] for decision in result.decisions]
    labels, made = list(map(value_text, result.classes)), {}
    for decision, posterior in zip(result.decisions, posteriors, strict=True):
        if id(posterior) not in made:
            texts = posterior and dict(zip(labels, map(text, posterior.values()), strict=True))
            made[id(posterior)] = heads[decision] | {"posterior": texts}
    return [made[id(posterior)] for posterior in posteriors]


def _cells(
    records: list[dict[str, Any]], labels: list[str], name: Callable[[str], str]
) -> Iterator[list[Any]]:
    for number, record in enumerate(records, 1):
        posterior = (record.get("posterior") or dict.fromkeys(labels, "")).values()
        yield [number, record["outcome"], name(record["decision"] or ""), *posterior]


def _summary(result: Classification) -> str:
    undecided = [f"{count:,} {kind}" for kind in Undecided if (count := result.decisions.count(kind))]
    return ", ".join([plural(len(result), "row"), *undecided])


@click.command("classify")
@click.argument("path", metavar="MODEL")
@click.argument("data")
@model_options
@click.option("--decisions-only", is_flag=True, help="Leave out the posteriors, which is far faster.")
@click.option("--exact", is_flag=True, help="Show every posterior in full, however long.")
@click.option("--output", metavar="FILE", help="Write the exact answers here as CSV, instead of a table.")
@data_options
@seconds_option
@json_option
def command(
    path: str,
    data: str,
    class_variable: str | None,
    threshold: str | None,
    positive: str | None,
    decisions_only: bool,
    exact: bool,
    output: str | None,
    seconds: float | None,
    as_json: bool,
    **reading: Any,
) -> None:
    """Give the exact decision and posterior for each row of DATA, a CSV, TSV or ARFF file.

    Columns are matched to variables by name. Empty cells, ? and absent columns are summed out.
    """
    if output is not None:
        check_writable(output, path, data)
    budget = Budget(seconds)
    model = read_classifier(path, class_variable, threshold, positive)
    table = read_data(data, **reading)
    with progress_display() as progress:
        result = classify(model, table, budget=budget, progress=progress)
        posteriors = None if decisions_only else result.posteriors(budget=budget, progress=progress)
    records = _records(result, posteriors, _exact_text if exact or output or as_json else _short_text)
    labels = [] if decisions_only else list(map(value_text, result.classes))
    header = ["row", "outcome", "decision", *(f"P({label})" for label in labels)]
    if output is not None:
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows([header, *_cells(records, labels, csv_text)])
        write_text(output, text.getvalue())
    if as_json:
        print_json({"rows": records})
    elif output is not None:
        click.echo(f"wrote {output} ({_summary(result)})")
    else:
        print_table(_cells(records, labels, str), header)
