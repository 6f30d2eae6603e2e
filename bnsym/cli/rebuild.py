"""``bnsym rebuild``."""

import click

from bnsym.cli.options import json_option
from bnsym.cli.output import print_json
from bnsym.exact.rationals import to_rational
from bnsym.io.models import check_output_format, write_model
from bnsym.io.native import load, to_document
from bnsym.model.polynomial import DecisionPolynomial
from bnsym.model.rebuild import rebuild, rebuild_by_columns, rebuild_steps
from bnsym.support.errors import InputError, InternalError
from bnsym.support.files import check_writable


@click.command()
@click.argument("coefficients")
@click.option("--model", metavar="FILE", help="Write the classifier: as JSON, or as the suffix says.")
@click.option("--prior", metavar="P", help="Fix P(C=+1), such as 1/2.")
@click.option(
    "--by-columns",
    is_flag=True,
    help="Take the coefficients as the log-ratios themselves (Corollary 4). Works on any graph.",
)
@click.option("--steps", "show_steps", is_flag=True, help="Show the proof's steps, predictor by predictor.")
@json_option
def command(
    coefficients: str, model: str | None, prior: str | None, by_columns: bool, show_steps: bool, as_json: bool
) -> None:
    """Build a classifier whose log-odds are the polynomial in the JSON file COEFFICIENTS (Theorem 10)."""
    if (prior is not None) + by_columns + show_steps > 1:
        raise InputError("--prior, --by-columns and --steps each choose a construction; give one at most")
    if model is not None:
        check_writable(model, coefficients)
        file_format = check_output_format(model, default="json")
    polynomial = load(coefficients)
    if not isinstance(polynomial, DecisionPolynomial):
        raise InputError(f'{coefficients} holds no coefficients: its "format" must be bnsym-coefficients')
    steps = rebuild_steps(polynomial) if show_steps else None
    if steps is not None:
        classifier = steps.classifier
    elif by_columns:
        classifier = rebuild_by_columns(polynomial)
    else:
        classifier = rebuild(polynomial, prior=None if prior is None else to_rational(prior, "--prior"))
    if classifier.decision_polynomial() != polynomial:
        raise InternalError("the rebuilt classifier does not have the given polynomial")
    if model is not None:
        write_model(classifier, model, format=file_format)
    if as_json:
        shown_steps = {} if steps is None else {"steps": list(map(str, steps.steps))}
        print_json(
            {"same_polynomial": True, "model": model, "classifier": to_document(classifier)} | shown_steps
        )
        return
    if steps is not None:
        click.echo(f"{steps}\n")
    click.echo(classifier if model is None else f"Wrote {model}.")
    click.echo("Checked exactly: every column adds up to 1, and the log-odds are the given polynomial.")
