"""Reads, stages and runs the notebook, for the tests and the scripts beside them."""

import ast
import gzip
import json
import subprocess
from pathlib import Path

import nbformat
import pyarrow.parquet
from nbclient import NotebookClient

ROOT = Path(__file__).resolve().parent.parent
NOTEBOOK = ROOT / "entropy_smoothing.ipynb"
SAMPLE = ROOT / "tests" / "sample"
LANGUAGES = ("cs", "en", "de")

# An expression for the kernel: each run's results, in the order of expected/*.json.
RESULTS = """{
    str(run): [
        *stats_of(run),
        *best_lambdas(run),
        bits_on_test(run, INITIAL),
        bits_on_test(run, best_lambdas(run)),
        *curve_of(run),
    ]
    for run in runs
}"""


def read_notebook(path=NOTEBOOK, **settings):
    notebook = nbformat.read(path, as_version=4)
    for cell in tagged(notebook, "parameters"):
        cell.source += "".join(
            f"\n{name} = {value!r}" for name, value in settings.items()
        )
    return notebook


def tagged(notebook, tag):
    return [cell for cell in notebook.cells if tag in cell.metadata.get("tags", [])]


def position(notebook, words):
    return next(i for i, cell in enumerate(notebook.cells) if words in cell.source)


def assignment_part(notebook):
    """Delete `Going further` and the cells tagged `evidence`."""
    graded = notebook.cells[: position(notebook, ". Going further")]
    notebook.cells = [
        cell for cell in graded if cell not in tagged(notebook, "evidence")
    ]
    return notebook


def execute(notebook, folder, expression="None", **options):
    """Run a notebook in a new kernel, in `folder`, and return an expression's value."""
    probe = f"np.set_printoptions(legacy='1.25'); print(repr(({expression})))"
    notebook.cells.append(nbformat.v4.new_code_cell(probe))
    options = {"record_timing": False, "coalesce_streams": True, **options}
    resources = {"metadata": {"path": folder}}
    client = NotebookClient(notebook, resources=resources, **options)
    client.execute(stderr=subprocess.DEVNULL)
    printed = "".join(output.text for output in notebook.cells.pop().outputs)
    return ast.literal_eval(printed)


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def read_corpora(folder, langs=LANGUAGES):
    def texts(path):
        with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as lines:
            return [json.loads(line)["text"] for line in lines]

    return {lang: texts(next(folder.glob(f"{lang}.jsonl*"))) for lang in langs}


def stage(folder, corpora):
    """Lay out corpora as `ufal/npfl147`, where `load_dataset` looks before the Hub."""
    dataset = Path(folder, "ufal", "npfl147")
    dataset.mkdir(parents=True, exist_ok=True)
    configs = "".join(
        f'- config_name: "{x}"\n  data_files: {x}.parquet\n' for x in corpora
    )
    (dataset / "README.md").write_text(f"---\nconfigs:\n{configs}---\n")
    for lang, texts in corpora.items():
        pyarrow.parquet.write_table(
            pyarrow.table({"text": texts}), dataset / f"{lang}.parquet"
        )
    return str(folder)
