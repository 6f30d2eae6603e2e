import json
import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_a_built_wheel_verifies_from_any_folder(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    for folder in ("bnsym", "proofs"):
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for file in ("setup.cfg", "pyproject.toml", "README.md"):
        shutil.copy(ROOT / file, source)
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation", source], check=True, capture_output=True
    )
    with zipfile.ZipFile(next((source / "dist").glob("*.whl"))) as wheel:
        wheel.extractall(site)
    assert {path.name for path in site.iterdir() if path.suffix != ".dist-info"} == {"bnsym", "bnsym_proofs"}
    for folder, installed in (("bnsym", "bnsym"), ("proofs", "bnsym_proofs")):
        files = [path.relative_to(source / folder) for path in (source / folder).rglob("*.*")]
        assert [file for file in files if not (site / installed / file).exists()] == []
    shutil.rmtree(source)

    # -S skips the editable install, so only the wheel can provide bnsym.
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(site), sysconfig.get_path("purelib")])}
    command = [sys.executable, "-S", "-m", "bnsym", "verify", "lemma-14", "--json", "--report", "report.html"]
    run = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=True)
    assert json.loads(run.stdout)["claims"][0]["verdict"] == "refuted"
