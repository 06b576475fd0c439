"""Reads what an executed notebook shows: its tables, findings and printed text."""

import re
from xml.etree import ElementTree

from harness import outputs, position

WORDS = "stand-in|Czech|English|German|highest|lowest|λ[₀-₃]"
FACT = re.compile(rf"{WORDS}|[-+]?\d+\.\d+%?")


def pages(notebook):
    """Each HTML output, as a tree."""
    data = [output.get("data", {}) for output in outputs(notebook)]
    return [
        ElementTree.fromstring(f"<div>{bundle['text/html']}</div>")
        for bundle in data
        if "text/html" in bundle
    ]


def text(element):
    return "".join(element.itertext()).strip()


def tables(notebook):
    """Each table's rows of text, headings first, by its title."""
    return {
        text(page.find("p")): [list(map(text, row)) for row in page.iter("tr")]
        for page in pages(notebook)
        if page.find("table") is not None
    }


def findings(notebook):
    """The label, languages, rankings and numbers that each finding states."""
    sentences = [text(page) for page in pages(notebook) if page.find("table") is None]
    return [FACT.findall(sentence) for sentence in sentences]


def printed(notebook, words):
    """The plain text that the cell with these words printed."""
    cell = notebook.cells[position(notebook, words)]
    return "".join(output.get("text", "") for output in cell.outputs)


def plain_text(output):
    """What an output printed, or its text for exports."""
    return output.get("text") or output.data["text/plain"]


def check_clean(notebook):
    """No output is an error, a warning, a progress bar or a broken number."""
    for output in outputs(notebook):
        assert output.output_type != "error"
        assert output.get("name") != "stderr"
        plain = plain_text(output)
        assert not re.search(r"\bnan\b|-0\.0+\b|/tmp/|it/s|IPython\.core", plain)
