"""Results as JUnit XML: a claim passes if its verdict is the expected one."""

import re
from collections.abc import Sequence
from xml.etree import ElementTree

from bnsym.claims.describe import provenance_text
from bnsym.claims.results import Result, Verdict


def _allowed(text: str) -> str:
    """Without the characters that XML cannot hold even as references."""
    return re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]", "\ufffd", text)


def junit_xml(results: Sequence[Result]) -> str:
    """One test suite, with a test case for each claim. Giving up counts as an error, never as a pass."""
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(root, "testsuite", name="bnsym", tests=str(len(results)), skipped="0")
    for result in results:
        claim, summary = result.claim, _allowed(str(result))
        case = ElementTree.SubElement(
            suite, "testcase", classname=claim.module, name=claim.id, time=f"{result.seconds:.3f}"
        )
        if not result.is_expected():
            kind = "failure" if result.verdict in (Verdict.HOLDS, Verdict.REFUTED) else "error"
            ElementTree.SubElement(case, kind, message=summary.splitlines()[0]).text = summary
        ElementTree.SubElement(
            case, "system-out"
        ).text = f"{summary}\nSource: {_allowed(provenance_text(result))}"
    for kind in ("failure", "error"):
        suite.set(f"{kind}s", str(len(suite.findall(f"testcase/{kind}"))))
    suite.set("time", f"{sum(result.seconds for result in results):.3f}")
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + ElementTree.tostring(root, encoding="unicode") + "\n"
