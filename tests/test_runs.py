"""Runs that are not the usual one: odd texts, edited lists, and cells out of order."""

import re
from xml.etree import ElementTree

import nbformat
import shown
from course_figures import PUBLISHED
from harness import (
    RESULTS,
    SAMPLE,
    assignment_part,
    execute,
    outputs,
    position,
    read_notebook,
    stage,
)
from pytest import approx
from reference import Solution


def edit(notebook, old, new):
    cell = notebook.cells[position(notebook, old)]
    cell.source = cell.source.replace(old, new)


def test_awkward_run(sample, tmp_path):
    """Eight odd languages, no English, a third tokenizer, and other trigrams."""
    markup = "<s> <s> | | $a$ <b>x</b> * 007 1990. 😀 漢 \\ &amp; "
    english = sample["en"]
    corpora = {
        "cs": [markup * 5 + text[:50] for text in english],
        "de": [english[0]] * 100,  # all alike
        "sk": [*english[:7], *english[:2], english[9]],  # only the test part is new
        "no": [None, "", *english, " ", "q" * 10_000],
        "tr": ["a"] * 10,
        "eu": list("abcd"),  # nothing recurs
        "ga": sample["de"],
        "aak": sample["cs"],
    }
    notebook = read_notebook(LANGUAGES=list(corpora))
    third = '"spaces": lambda text, code: text.split(), '
    edit(notebook, "TOKENIZERS = {", "TOKENIZERS = {" + third)
    more = '("Turkish", "a a a"), ("de", "in the city\'s"), '
    edit(notebook, "TRIGRAMS = [", "TRIGRAMS = [" + more)
    results = execute(notebook, stage(tmp_path, corpora), RESULTS)

    irish = Solution([text.split() for text in sample["de"]])
    assert results["Irish, spaces"] == approx(irish.numbers())
    assert len(results) == 8 * 3
    shown.check_clean(notebook)

    sheet = shown.tables(notebook)["Results sheet (stand-in)"]
    assert len(sheet) == 1 + 8 + 2 * 2
    assert ["Turkish, Moses", "p₃ of “a a a”", "1"] in sheet
    left_out = shown.printed(notebook, "def show_sheet")
    assert "['in', 'the', 'city', \"'\", 's'] is not three tokens" in left_out
    assert "'en' is not a loaded language" in left_out
    assert "not a loaded language" in shown.printed(notebook, "def show_writing")


def test_a_result_keeps_its_own_label_whichever_cells_are_rerun(tmp_path):
    """After a trial, a full run is loaded, interrupted while tokenising, and redone."""
    notebook = assignment_part(read_notebook(LANGUAGES=["en"], MAX_DOCUMENTS=10))
    hub = f"""
rows = [json.loads(line) for line in open({str(SAMPLE / "en.jsonl")!r}, "rb")]
load_dataset = lambda *args, **options: rows
COURSE_DOCUMENTS = len(rows)
"""
    edit(notebook, "corpora = load_corpora(", hub + "corpora = load_corpora(")
    load, tokenize, sheet = (
        notebook.cells[position(notebook, words)].source
        for words in ("corpora = load_corpora(", "TOKENIZERS = {", "def show_sheet")
    )
    later = notebook.cells[position(notebook, "TOKENIZERS = {") + 1 :]
    run_on = [cell.source for cell in later if cell.cell_type == "code"]
    interrupted = tokenize.replace("xlmr_tokens", "lambda *_: 1 / 0")

    steps = ["MAX_DOCUMENTS = 1000", load, sheet, interrupted, *run_on, tokenize, sheet]
    notebook.cells += map(nbformat.v4.new_code_cell, steps)
    execute(notebook, str(tmp_path), allow_errors=True)

    trial, after_loading, after_interrupt, full = (
        cell.outputs[-1].data["text/plain"]
        for cell in notebook.cells
        if cell.source == sheet
    )
    assert trial.startswith("Results sheet (trial)\n")
    assert after_loading == after_interrupt == trial
    assert full.startswith("Results sheet\n")
    tokens = [re.search(r"tokens +(\d+)", text)[1] for text in (trial, full)]
    assert int(tokens[1]) > 2 * int(tokens[0])
    unlabelled = {title for title in shown.tables(notebook) if "(trial)" not in title}
    assert unlabelled == {"Documents loaded", "Results sheet"}


def test_tokens_stay_text_in_tables(nb, monkeypatch):
    tokens = ["<s>", "$x$", "007", "1990.", "|", "&amp;"]
    displayed = {}
    monkeypatch.setattr(nb, "display", lambda versions, raw: displayed.update(versions))
    nb.show_table("", tokens, [tokens])
    page = ElementTree.fromstring(f"<div>{displayed['text/html']}</div>")
    assert list(map(shown.text, page.iterfind(".//tr/*"))) == tokens * 2
    assert "$x$" not in displayed["text/html"]
    assert displayed["text/plain"].splitlines()[-1].split() == tokens


def test_saved_outputs_are_one_clean_run():
    saved = read_notebook()
    counts = [cell.execution_count for cell in saved.cells if cell.cell_type == "code"]
    assert counts == list(range(1, len(counts) + 1))
    assert "widgets" not in saved.metadata
    shown.check_clean(saved)
    titles = [
        title for title in shown.tables(saved) if not re.search("toy|0.25", title)
    ]
    labels = {tuple(re.findall(r"\((stand-in|trial)\)", title)) for title in titles}
    assert len(labels) == 1


def test_the_answers_quote_only_saved_or_published_decimals():
    saved = read_notebook()
    texts = [shown.plain_text(output) for output in outputs(saved)]
    known = set(re.findall(r"\d+\.\d+%?", f"{texts} {PUBLISHED}"))
    known |= {f"{float(number):.2f}" for number in known if "%" not in number}
    for number in "1234":
        cell = saved.cells[position(saved, f"Question {number}:")]
        _, _, answer = cell.source.partition("and why?")
        quoted = set(re.findall(r"\d+\.\d+%?", answer))
        assert quoted
        assert quoted <= known
