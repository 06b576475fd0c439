"""Times the notebook against a plain solution, on one core, with the same numbers."""

import argparse
import os
import re
import time
from collections import Counter
from datetime import datetime
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from harness import (
    LANGUAGES,
    RESULTS,
    ROOT,
    SAMPLE,
    assignment_part,
    execute,
    read_corpora,
    read_notebook,
    stage,
)
from tabulate import tabulate

SYLLABLES = [consonant + vowel for consonant in "bdfghklmnprstvz" for vowel in "aeiou"]
NAMES = ["plain", "assignment", "whole"]
PLAIN = ROOT / "tests" / "plain_solution.ipynb"
PLAIN_RESULTS = """{
    run: np.hstack([*row.values()]).tolist() for run, row in results.items()
}"""
PEAK_KB = "__import__('resource').getrusage(0).ru_maxrss"

# The words of the heading that opens each section, in both notebooks.
SECTIONS = {
    "Setup": "setup",
    "Load the documents": "loading",
    "Tokenise": "tokenising",
    "Count, and the two entropy tables": "Part 1",
    "Part 2: smoothing": "Part 2",
    "Going further": "Going further",
}


@cache
def word(rank):
    """Spell a rank in syllables, so that rarer words are longer."""
    rest, last = divmod(rank, len(SYLLABLES))
    return (word(rest) if rest else "") + SYLLABLES[last]


def document(rng, characters):
    """Sentences of made-up words, with a Zipf-like vocabulary that keeps growing."""
    text = ""
    while len(text) < characters:
        ranks = (rng.zipf(1.2, rng.integers(5, 25)) + len(SYLLABLES)) % 10**9
        text += " ".join(map(word, ranks.tolist())).capitalize() + ". "
    return text[:characters]


def section_seconds(notebook):
    """The time that an executed notebook's cells took, by section."""
    seconds = Counter()
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            for words, title in SECTIONS.items():
                if re.search(f"^#.*{words}", cell.source, re.MULTILINE):
                    section = title
        else:
            times = cell.metadata.execution
            start = datetime.fromisoformat(times["iopub.execute_input"])
            end = datetime.fromisoformat(times["shell.execute_reply"])
            seconds[section] += (end - start).total_seconds()
    return seconds


def timed(notebook, folder, results):
    """A run's seconds by section and in all, its peak GB, and its numbers."""
    with TemporaryDirectory() as cache_folder:
        os.environ["HF_DATASETS_CACHE"] = cache_folder
        start = time.perf_counter()
        asked = f"{results}, {PEAK_KB}"
        numbers, peak = execute(notebook, folder, asked, record_timing=True)
        total = time.perf_counter() - start
    figures = {**section_seconds(notebook), "total": total, "peak GB": peak * 1024e-9}
    return figures, sorted(numbers.values())


def one_round(folder):
    """The figures of the plain solution, the assignment part and the whole notebook."""
    plain, expected = timed(read_notebook(PLAIN), folder, PLAIN_RESULTS)
    figures = {"plain": plain}
    ours = {"assignment": assignment_part(read_notebook()), "whole": read_notebook()}
    for name, notebook in ours.items():
        figures[name], numbers = timed(notebook, folder, RESULTS)
        np.testing.assert_allclose(numbers, expected, rtol=0, atol=1e-6)
    return figures


def report(rounds):
    """Print the median seconds, and how many times as fast the notebook is."""
    rows = []
    for key in rounds[0]["whole"]:
        medians = [np.median([r[name].get(key, 0) for r in rounds]) for name in NAMES]
        rows.append([key, *medians])
    print(tabulate(rows, ["seconds", *NAMES], floatfmt=".2f"))
    for name in NAMES[1:]:
        ratios = [r["plain"]["total"] / r[name]["total"] for r in rounds]
        spread = f"{min(ratios):.2f} to {max(ratios):.2f}"
        print(f"plain / {name}: {np.median(ratios):.2f} ({spread})")
    print("Every count, entropy, lambda and cross-entropy agrees to 1e-6.")


def corpora_for(args):
    if args.corpus:
        return read_corpora(args.corpus)
    rng = np.random.default_rng(0)
    size = int(args.synthetic * 1000)
    return {lang: [document(rng, size) for _ in range(1000)] for lang in LANGUAGES}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("corpus", nargs="?", type=Path, help="a folder with cs, en, de")
    source.add_argument("--synthetic", type=float, help="million characters a language")
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])  # kernels inherit it
    with TemporaryDirectory() as folder:
        stage(folder, read_corpora(SAMPLE))
        execute(assignment_part(read_notebook()), folder)  # a warm-up
        stage(folder, corpora_for(args))
        report([one_round(folder) for _ in range(args.rounds)])


if __name__ == "__main__":
    main()
