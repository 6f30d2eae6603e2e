"""Rewrite the table of claims and the README's picture: ``python docs/generate.py``."""

from pathlib import Path

from bnsym.claims import Evidence, find_claims
from bnsym.plot import draw_boundary
from bnsym.support.files import atomic_file, write_text
from bnsym_proofs.jmlr2015.example_3 import MODEL

DOCS = Path(__file__).parent

INTRODUCTION = """\
<!-- Written by docs/generate.py. Edit the claims in proofs/ instead. -->
# The claims

`bnsym verify` computes each verdict anew and compares it with the one here; `bnsym verify ID` shows the
statement with its proof or counterexample. *Cases* counts those of an ordinary run.
[Concepts](concepts.md#evidence) explains the kinds of evidence and the [errata](errata.md) the refuted claims.
"""

SECTIONS = {
    "jmlr2015": """## The first paper

G. Varando, C. Bielza and P. Larrañaga, "Decision boundary for discrete Bayesian network classifiers",
*Journal of Machine Learning Research* 16 (2015).""",
    "beyond": "## Beyond the papers",
    "ijar2016": """## The second paper, reconstructed

G. Varando, C. Bielza and P. Larrañaga, "Decision functions for chain classifiers based on Bayesian networks
for multi-label classification", *International Journal of Approximate Reasoning* 68 (2016). These statements
are our reconstruction from its abstract and introduction, and carry none of its numbers.""",
}


def row(claim):
    _, folder, module = claim.module.split(".")
    if claim.expected == "refuted":
        verdict, evidence, cases = "**refuted**", Evidence.COUNTEREXAMPLE, ""
    else:
        verdict, evidence = "holds", claim.evidence
        cases = f"{sum(len(check.cases.listed()) for check in claim.checks):,}"
    link = f"[`{claim.id}`](../proofs/{folder}/{module}.py)"
    return f"| {link} | {claim.title} | {claim.provenance} | {verdict} | {evidence} | {cases} |"


def claims_page():
    parts, claims = [INTRODUCTION], find_claims()
    for folder, heading in SECTIONS.items():
        rows = [row(claim) for claim in claims if claim.module.startswith(f"bnsym_proofs.{folder}.")]
        head = [
            "| claim | subject | statement | verdict | evidence | cases |",
            "| --- | --- | --- | --- | --- | ---: |",
        ]
        parts.append("\n".join([heading, "", *head, *rows, ""]))
    return "\n".join(parts)


if __name__ == "__main__":
    write_text(DOCS / "claims.md", claims_page())
    with atomic_file(DOCS / "boundary.png") as file:
        draw_boundary(MODEL).figure.savefig(file, dpi=110, bbox_inches="tight", metadata={"Software": None})
