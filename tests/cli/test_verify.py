import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[2] / "examples" / "my_claims.py"
HEAD = "from bnsym import GaveUpError\nfrom bnsym.claims import *\n"


def test_an_erratum_in_full(cli):
    run = cli("verify", "lemma-14")
    text = " ".join(run.out.split())
    assert run.status == 0
    assert "m_sp (1 - n + ∑_(i ≠ sp) m_i)" in text
    assert "for sizes (2, 2) the formula gives 2, and the rank is 4" in text
    assert "Correction The dimension is m_sp (2 - n" in text


def test_json(cli):
    claims = cli("verify", "lemma-12", "strict-bound", "--json", "--jobs", "1").json["claims"]
    keys = ("id", "verdict", "expected", "evidence", "cases")
    assert [tuple(map(found.get, keys)) for found in claims] == [
        ("lemma-12", "holds", "holds", "exhaustive", 24),
        ("strict-bound", "refuted", "refuted", "counterexample", 1),
    ]


def test_the_overview(cli, monkeypatch):
    from bnsym.claims import find_claims

    monkeypatch.setattr("bnsym.cli.verify.find_claims", lambda: find_claims("example-1", "strict-bound"))
    out = cli("verify").out
    assert "14 functions" in out
    assert out.endswith("2 claims (holds: 1, refuted: 1). Every verdict is the expected one.\n")


@pytest.mark.parametrize(
    ("body", "status", "message"),
    [
        ("@claim('a', statement='A', cases=[1, 2])\ndef a(n): print('noise'); assert n < 2", 1, "line 4"),
        ("@claim('a', statement='A')\ndef a(): raise GaveUpError('too hard')", 3, "too hard"),
        ("@claim('a', statement='A')\ndef a(): 1 / 0", 1, "ZeroDivisionError"),
        ("@claim('lemma-2', statement='A')\ndef a(): pass", 2, "two claims have the id lemma-2"),
        ("@claim('a', statement='A', uses='lema-2')\ndef a(): pass", 2, "did you mean 'lemma-2'"),
        ("def a(:", 2, "SyntaxError"),
        ("x = 1", 2, "defines no claim"),
    ],
)
def test_exit_status_for_a_users_file(cli, tmp_path, body, status, message):
    (tmp_path / "mine.py").write_text(HEAD + body)
    run = cli("verify", tmp_path / "mine.py", "--json")
    assert run.status == status
    assert message in (run.err if status == 2 else run.json["claims"][0]["failure"]["message"])


def test_pytest_runs_a_users_claims_and_prints_the_smallest_failing_case(tmp_path):
    (tmp_path / "mine.py").write_text(EXAMPLE.read_text().replace('expected="refuted",', ""))
    command = [sys.executable, "-m", "pytest", "mine.py"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert "1 failed, 1 passed" in run.stdout
    assert "smallest failing case: Structure([2, 2, 1], edges=[('x1', 'x3'), ('x2', 'x3')])" in run.stdout
