"""A result in full, for a terminal, a notebook or a report."""

import re
from collections import Counter
from collections.abc import Sequence

from bnsym.claims.results import Provenance, Result, Verdict
from bnsym.support.text import listing, plural

#: Splits prose so that the odd parts are its formulas.
FORMULA = re.compile(r"\$([^$]+)\$")

RECONSTRUCTION_NOTE = "our reconstruction from the paper's abstract and introduction, not its own wording"
SWEEP_NOTE = (
    "A symbolic check covers all coefficients of each case, an exhaustive one all cases up to its bound. "
    "Neither proves a statement for all sizes; the general proof is the argument in words."
)

_WORDS = {
    "quad": " ",
    "qquad": " ",
    "left": "",
    "right": "",
    "cdot": "·",
    "mid": "|",
    "dots": "…",
    "ldots": "…",
}
_WORDS |= dict.fromkeys(("big", "Big", "bigl", "bigr", "Bigl", "Bigr", "textstyle", "displaystyle"), "")
_WORDS |= {word: word for word in ("log", "ln", "exp", "min", "max", "dim", "lim", "deg", "det")}


def _symbol(match: re.Match[str]) -> str:
    from latex2mathml.symbols_parser import convert_symbol

    code = None if match[1] in _WORDS else convert_symbol(match[0])
    return chr(int(code, 16)) if code else _WORDS.get(match[1], match[1])


def _plain_formula(formula: str) -> str:
    """LaTeX as one line of Unicode. Whatever it does not know keeps its name, and its arguments their brackets."""
    text = formula.replace(r"\{", "\0").replace(r"\}", "\1")
    text = re.sub(r"\\(?:operatorname|mathrm|text|mathcal|mathbf|mathbb)\{([^{}]*)\}", r"\1", text)
    text = re.sub(r"\\binom\{([^{}]*)\}\{([^{}]*)\}", r"binom(\1, \2)", text)
    text = re.sub(r"\\[td]?frac(\{[^{}]*\})(\{[^{}]*\})", r"\1/\2", text)
    text = re.sub(r"\\([A-Za-z]+)", _symbol, re.sub(r"\\[,; !]", " ", text))
    text = re.sub(r"(?<![A-Za-z])\{(\w+)\}", r"\1", text)
    return " ".join(text.translate(str.maketrans("{}\0\1", "(){}")).split())


def plain_text(prose: str) -> str:
    r"""Prose with its formulas made readable in a terminal.

    >>> plain_text(r"at most $2^{K+1} \sum_{i \ne s} m_i$")
    'at most 2^(K+1) ∑_(i ≠ s) m_i'
    """
    return FORMULA.sub(lambda match: _plain_formula(match[1]), prose)


def provenance_text(result: Result) -> str:
    """The source, and whose statement it is."""
    claim = result.claim
    whose = RECONSTRUCTION_NOTE if claim.provenance is Provenance.RECONSTRUCTED else claim.provenance.value
    return f"{claim.source}; {whose}" if claim.source else whose


def sections(result: Result) -> list[tuple[str, str, bool]]:
    """Each heading, its text, and whether that is prose with formulas or else text to show verbatim."""
    claim, failure = result.claim, result.failure
    surprise = "" if result.is_expected() else f", but {claim.expected} was expected"
    rows = [
        ("Statement", claim.statement, True),
        ("Hypotheses", "; ".join(claim.hypotheses), True),
        ("Source", provenance_text(result), False),
        ("Uses", ", ".join(claim.uses), False),
        ("Verdict", f"{result.verdict}{surprise}", False),
    ]
    rows += [
        ("Evidence" if failure is None else "Tried", str(check), False)
        for check in result.checks
        if check.cases
    ]
    if failure is not None:
        rows.append(
            ("Counterexample" if result.verdict is Verdict.REFUTED else "Stopped at", str(failure), False)
        )
    rows.append(("Correction", claim.correction, True))
    rows.append(("Proof" if claim.expected is Verdict.HOLDS else "Why it fails", claim.proof, True))
    return [row for row in rows if row[1]]


def summary(results: Sequence[Result]) -> str:
    """The verdicts counted, and any surprises."""
    counts = Counter(result.verdict for result in results)
    verdicts = listing(f"{verdict}: {counts[verdict]}" for verdict in Verdict if counts[verdict])
    surprises = [result.claim.id for result in results if not result.is_expected()]
    ending = f"Unexpected: {listing(surprises)}." if surprises else "Every verdict is the expected one."
    return f"{plural(len(results), 'claim')} ({verdicts}). {ending}"


def markdown_text(text: str) -> str:
    """Any text as inert Markdown."""
    return re.sub(r"([\\`*_\[\]<>$|&~#])", r"\\\1", " ".join(text.split()))


def result_markdown(result: Result) -> str:
    """A result for a notebook."""
    head = f"**`{result.claim.id}`** {result.claim.title}"
    rows = (
        f"- *{heading}:* {' '.join(text.split()) if is_prose else markdown_text(text)}"
        for heading, text, is_prose in sections(result)
    )
    return "\n".join([head, "", *rows])
