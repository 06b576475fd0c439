"""Runs the notebook on the course's data, and compares it with the published results.

They are from DavePes/statistical_methods_in_natural_language_processing on GitHub.
"""

import sys

import nbformat
from harness import ROOT, execute, read_notebook

PUBLISHED = {
    "English, Moses": {
        "tokens": 955309,
        "unique_tokens": 71970,
        "unique_bigrams": 376075,
        "entropy": 5.6723,
        "training_unigrams": 55447,
        "training_bigrams": 276211,
        "training_trigrams": 462583,
    },
    "Czech, Moses": {"entropy": 5.064},
    "German, Moses": {"entropy": 5.593},
    "English, XLM-R": {"tokens": 1308899, "entropy": 5.3282},
    "Czech, XLM-R": {"entropy": 5.5088},
    "German, XLM-R": {"entropy": 5.6601},
}

# An expression for the kernel, and the names of the numbers that it gives each run.
FIGURES = """{
    str(run): [*stats_of(run), *distinct_ngrams(experiment_of(run).model)]
    for run in runs
}"""
NAMES = list(PUBLISHED["English, Moses"])


def differences(figures):
    """Counts must be equal, and entropies within 0.001."""
    for run, published in PUBLISHED.items():
        ours = dict(zip(NAMES, figures[run], strict=True))
        for name, theirs in published.items():
            if abs(ours[name] - theirs) > 1e-3:
                yield f"{run}: {name} is {ours[name]}, not {theirs}"


def main():
    notebook = read_notebook()
    try:
        figures = execute(notebook, ".", FIGURES)
    finally:
        nbformat.write(notebook, ROOT / "executed.ipynb")
    sys.exit("\n".join(differences(figures)) or 0)


if __name__ == "__main__":
    main()
