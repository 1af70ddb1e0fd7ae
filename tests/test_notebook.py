import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def results(notebook):
    return [[set(output.get("data", ())) for output in cell.get("outputs", ())] for cell in notebook.cells]


def test_the_tour_runs_and_displays_its_results_as_saved():
    nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
    saved, fresh = (nbformat.read(ROOT / "examples" / "tour.ipynb", 4) for _ in range(2))
    client = nbclient.NotebookClient(fresh, timeout=300)
    client.execute(cwd=ROOT / "examples", env=os.environ | {"PYTHONPATH": str(ROOT)})
    assert results(fresh) == results(saved)
    assert "Optimal: 4 rules" in fresh.cells[1].outputs[0].data["text/html"]
