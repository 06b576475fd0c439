"""Refreshes the saved outputs and the README's figure, by one run on a folder."""

import base64
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from harness import (
    NOTEBOOK,
    ROOT,
    execute,
    position,
    read_corpora,
    read_notebook,
    stage,
)

notebook = read_notebook()
with TemporaryDirectory() as folder:
    execute(notebook, stage(folder, read_corpora(Path(sys.argv[1]))))
nbformat.write(notebook, NOTEBOOK)

(figure,) = notebook.cells[position(notebook, "def plot_all_curves")].outputs
picture = base64.b64decode(figure.data["image/png"])
(ROOT / ".github" / "lambda3.png").write_bytes(picture)
