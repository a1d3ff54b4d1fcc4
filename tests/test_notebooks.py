"""The notebooks run, and are stored with outputs that can be read anywhere."""

import base64
import io
import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from PIL import Image, ImageStat

pytestmark = pytest.mark.slow

FOLDER = Path(__file__).parent.parent / "notebooks"
FIRST_CELL = "from tests.few_games import play_few_games; play_few_games()"


# Jupyter's libraries warn of their own future and leave their event loop open.
@pytest.mark.filterwarnings("default")
@pytest.mark.parametrize("file", sorted(FOLDER.glob("*.ipynb")), ids=lambda file: file.name)
def test_a_notebook_runs_and_shows_what_is_stored(file, monkeypatch):
    """With fewer games the numbers differ, but not the headings or the size of a picture."""

    def shown():
        outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
        data = [output["data"] for output in outputs if "data" in output]
        pictures = [base64.b64decode(each["image/png"]) for each in data if "image/png" in each]
        images = [Image.open(io.BytesIO(picture)).convert("L") for picture in pictures]
        headings = [re.findall("<h4.*?>(.*?)</h4>", each.get("text/html", "")) for each in data]
        return images, [re.sub(r"[-\d]", "", "".join(own)) for own in headings if own]

    monkeypatch.delenv("MPLBACKEND")  # The kernel draws inline only if it may choose.
    notebook = nbformat.read(file, as_version=4)
    stored, headings = shown()
    assert "site-packages" not in file.read_text("utf-8")
    monkeypatch.setenv("PYTHONPATH", str(FOLDER.parent))
    notebook.cells.insert(0, nbformat.v4.new_code_cell(FIRST_CELL))
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": FOLDER}}).execute()
    drawn, headings_now = shown()
    assert (len(drawn), headings_now) == (len(stored), headings)
    assert stored
    for old, new in zip(stored, drawn, strict=True):
        assert new.size == pytest.approx(old.size, rel=0.25)
        assert ink_of(new) == pytest.approx(ink_of(old), rel=0.6)


def ink_of(image):
    return 255 - ImageStat.Stat(image).mean[0]
