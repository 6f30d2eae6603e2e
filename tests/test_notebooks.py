from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

NOTEBOOKS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))


def kinds_of_output(notebook):
    """For each code cell, the media types that it shows; an error or a warning counts as one."""
    return [
        {
            kind
            for output in cell.outputs
            for kind in output.get("data", [output.get("name", output.output_type)])
        }
        for cell in notebook.cells
        if cell.cell_type == "code"
    ]


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_runs_and_is_stored_with_its_outputs(path, tmp_path):
    notebook = nbformat.read(path, as_version=4)
    stored = kinds_of_output(notebook)
    assert "image/png" in set().union(*stored)
    assert not {"error", "stderr"} & set().union(*stored)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    assert [kinds - {"stderr"} for kinds in kinds_of_output(notebook)] == stored
