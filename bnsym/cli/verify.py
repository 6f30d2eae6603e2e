"""``bnsym verify``."""

import shutil
import sys
import textwrap
from collections.abc import Sequence
from contextlib import redirect_stdout
from typing import Any

import click

from bnsym.claims import Provenance, Result, Verdict, find_claims, verify
from bnsym.claims.describe import RECONSTRUCTION_NOTE, SWEEP_NOTE, plain_text, sections, summary
from bnsym.cli.options import jobs_option, json_option
from bnsym.cli.output import print_json, print_table, progress_display
from bnsym.support.errors import GaveUpError
from bnsym.support.files import check_writable, write_text

_LABEL_WIDTH = 16


def _echo_wrapped(text: str, label: str = "", indent: int = 0) -> None:
    width = min(shutil.get_terminal_size((100, 24)).columns, 110)
    for paragraph in text.split("\n\n"):
        first, rest, label = label.ljust(indent), " " * indent, ""
        options: dict[str, Any] = {"break_long_words": False, "break_on_hyphens": False}
        click.echo(textwrap.fill(paragraph, width, initial_indent=first, subsequent_indent=rest, **options))


def _print_in_full(result: Result) -> None:
    click.secho(": ".join(filter(None, [result.claim.id, plain_text(result.claim.title)])), bold=True)
    for heading, text, is_prose in sections(result):
        _echo_wrapped(plain_text(text) if is_prose else text, f"  {heading}", _LABEL_WIDTH + 2)
    click.echo()


def _print_overview(results: Sequence[Result]) -> None:
    rows = [
        (
            r.claim.id,
            r.verdict if r.is_expected() else f"{r.verdict} (UNEXPECTED)",
            r.evidence,
            f"{r.cases:,}",
            f"{r.seconds:.2f}",
            r.claim.provenance,
        )
        for r in results
    ]
    print_table(rows, ("claim", "verdict", "evidence", "cases", "seconds", "statement"))
    click.echo()
    for result in results:
        if result.failure is not None:
            _echo_wrapped(f"{result.claim.id}, {result.verdict}: {result.failure}", "*", 2)
    if any(result.claim.provenance is Provenance.RECONSTRUCTED for result in results):
        click.echo()
        _echo_wrapped(f'"reconstructed" means {RECONSTRUCTION_NOTE}.')
    click.echo()
    _echo_wrapped(f"{SWEEP_NOTE} `bnsym verify ID` shows it.")


def _as_json(result: Result) -> dict[str, Any]:
    claim, failure = result.claim, result.failure
    return {
        "id": claim.id,
        "verdict": result.verdict,
        "expected": claim.expected,
        "evidence": result.evidence,
        "cases": result.cases,
        "seconds": round(result.seconds, 4),
        "statement": claim.statement,
        "hypotheses": claim.hypotheses,
        "source": claim.source,
        "provenance": claim.provenance,
        "uses": claim.uses,
        "checks": [vars(check) for check in result.checks],
        "failure": failure and {"case": failure.case, "message": failure.message},
        "correction": claim.correction or None,
    }


def _status(results: Sequence[Result]) -> int:
    surprises = {result.verdict for result in results if not result.is_expected()}
    return GaveUpError.exit_status if surprises == {Verdict.GAVE_UP} else int(bool(surprises))


@click.command()
@click.argument("wanted", nargs=-1, metavar="[ID | FILE.py]...")
@click.option("--thorough", is_flag=True, help="Use the larger sweeps, which take minutes.")
@click.option("--report", metavar="FILE.html", help="Also write a self-contained page to cite.")
@click.option("--junit", metavar="FILE.xml", help="Also write JUnit XML, for continuous integration.")
@jobs_option
@json_option
def command(
    wanted: tuple[str, ...],
    thorough: bool,
    report: str | None,
    junit: str | None,
    jobs: int | None,
    as_json: bool,
) -> int:
    """Check claims in exact arithmetic: all that are installed, or those with these ids or in these files.

    Claims that you name are shown in full, with their proofs or counterexamples. A FILE.py is your own
    program, and is run.
    """
    outputs = [path for path in (report, junit) if path is not None]
    for number, path in enumerate(outputs):
        check_writable(path, *wanted, *outputs[:number])
    with redirect_stdout(sys.stderr), progress_display() as progress:  # a user's verifier may print
        results = verify(find_claims(*wanted), thorough=thorough, jobs=jobs, progress=progress)
    if report is not None:
        from bnsym.claims.report import report_html

        write_text(report, report_html(results, thorough=thorough))
    if junit is not None:
        from bnsym.claims.junit import junit_xml

        write_text(junit, junit_xml(results))
    if as_json:
        print_json({"claims": list(map(_as_json, results))})
        return _status(results)
    if wanted:
        for result in results:
            _print_in_full(result)
    else:
        _print_overview(results)
    click.echo(summary(results))
    return _status(results)
