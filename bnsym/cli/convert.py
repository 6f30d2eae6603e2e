"""``bnsym convert``."""

import click

from bnsym.cli.models import class_option
from bnsym.cli.options import json_option
from bnsym.cli.output import print_json
from bnsym.io.formats.rounding import CHECK_SECONDS, DIGITS
from bnsym.io.models import FORMATS, read_model, write_model
from bnsym.support.files import check_writable
from bnsym.support.limits import Budget

_VERDICTS = {
    "exact": "nothing was rounded",
    "checked": f"rounded to {DIGITS} digits; no decision changed",
    "proportional": "the columns keep their exact proportions",
    "unchecked": f"rounded to {DIGITS} digits; not checked",
    "changed": f"rounded to {DIGITS} digits; a decision changed",
}


@click.command("convert")
@click.argument("source", metavar="MODEL")
@click.argument("target", metavar="OUTPUT")
@class_option
@click.option(
    "--format", "form", type=click.Choice(FORMATS), help="By default, the one that OUTPUT's suffix names."
)
@click.option("--allow-changes", is_flag=True, help="Write the file even if rounding changes a decision.")
@click.option(
    "--seconds", type=float, default=CHECK_SECONDS, show_default=True, metavar="S", help="Time for the check."
)
@json_option
def command(
    source: str,
    target: str,
    class_variable: str | None,
    form: str | None,
    allow_changes: bool,
    seconds: float,
    as_json: bool,
) -> None:
    """Write a model as BIF, XMLBIF, Hugin's NET, XDSL, UAI or JSON.

    JSON is exact. For the others, entries are rounded, and it is checked that no decision changed.
    """
    check_writable(target, source)
    model = read_model(source, class_variable)
    verdict = write_model(model, target, format=form, allow_changes=allow_changes, budget=Budget(seconds))
    if as_json:
        print_json({"file": target, "rounding": verdict})
    else:
        click.echo(f"Wrote {target} ({_VERDICTS[verdict]}).")
