"""Everything that one run on the sample shows, against values from outside it."""

import re
import unicodedata
from collections import Counter, defaultdict

import course_figures
import nbformat
import numpy as np
import pytest
import reference
import reference_race
import shown
from harness import execute, outputs, position, read_notebook, stage
from pytest import approx
from reference import GRID, Solution
from sacremoses import MosesTokenizer

LANGUAGES = {"cs": "Czech", "en": "English", "de": "German"}
TRIGRAMS = {"English": "beginning of the", "Czech": "průzkum veřejného mínění"}

# A first cell, which notes the lines of every figure as it is shown.
RECORDER = """
import matplotlib.pyplot as plt
DRAWN = {}
def record(show=plt.show):
    panels = DRAWN[plt.gcf().get_suptitle()] = {}
    for panel in plt.gcf().axes:
        lines = [(line.get_label(), line.get_xydata().tolist()) for line in panel.lines]
        panels[panel.get_title()] = (panel.get_xlabel(), panel.get_ylabel()), lines
    show()
plt.show = record
"""


@pytest.fixture(scope="module")
def run(sample, tmp_path_factory):
    """The unedited notebook on the staged sample, then the exercises' solutions."""
    notebook = read_notebook()
    prose = "".join(cell.source for cell in notebook.cells)
    solutions = re.findall("```python(.*?)```", prose, re.DOTALL)
    notebook.cells.insert(0, nbformat.v4.new_code_cell(RECORDER))
    notebook.cells += map(nbformat.v4.new_code_cell, solutions)
    folder = stage(tmp_path_factory.mktemp("alone"), sample)
    drawn, figures = execute(notebook, folder, f"DRAWN, {course_figures.FIGURES}")
    return {"notebook": notebook, "drawn": drawn, "figures": figures}


@pytest.fixture(scope="module")
def moses(sample):
    """The reference's solution of each language, on the stock Moses tokens."""
    solutions = {}
    for code, language in LANGUAGES.items():
        stock = MosesTokenizer(lang=code)
        documents = [stock.tokenize(text, escape=False) for text in sample[code]]
        solutions[language] = Solution(documents)
    return solutions


@pytest.fixture(scope="module")
def xlmr(sample, stock_xlmr):
    return {
        language: Solution([stock_xlmr.tokenize(text) for text in sample[code]])
        for code, language in LANGUAGES.items()
    }


@pytest.fixture(scope="module")
def both(moses, xlmr):
    return named(moses, "Moses") | named(xlmr, "XLM-R")


def named(by_language, tokenizer="Moses"):
    return {f"{language}, {tokenizer}": x for language, x in by_language.items()}


def each(solutions, function):
    return {name: function(solution) for name, solution in solutions.items()}


def written(value):
    if isinstance(value, str):
        return value
    return f"{value:,}" if isinstance(value, int) else f"{value:.4f}"


def plain_decimal(probability):
    """Four significant digits, no exponent and no zeros at the end."""
    return f"{float(f'{probability:.4g}'):.12f}".rstrip("0").rstrip(".")


def check_table(run, title, headings, rows):
    """The table has these headings after the first, and these named rows in order."""
    table = shown.tables(run["notebook"])[title]
    assert table[0][1:] == headings
    assert table[1:] == [[name, *map(written, row)] for name, row in rows.items()]


def check_panel(panel, axes, expected):
    """A panel has these axes, and these lines in order, given as (label, xs, ys)."""
    drawn_axes, drawn = panel
    assert drawn_axes == axes
    labels = [None if label.startswith("_") else label for label, _ in drawn]
    assert labels == [label for label, _, _ in expected]
    for (_, points), (_, xs, ys) in zip(drawn, expected):
        assert np.array(points) == approx(np.column_stack([xs, ys]), abs=1e-6)


def ranking(values, pattern):
    order = sorted(values, key=values.get)
    highest = ["highest", order[-1], pattern.format(values[order[-1]])]
    lowest = ["lowest", order[0], pattern.format(values[order[0]])]
    return highest + lowest


def seen_once(solution):
    counts = Counter(solution.tokens)
    return np.mean([counts[token] == 1 for token in solution.tokens])


def is_word(token):
    return any(unicodedata.category(character)[0] == "L" for character in token)


def test_the_tests_below_cover_every_output(run):
    """A new table, finding, figure or printout needs its check here."""
    notebook = run["notebook"]
    assert len(shown.tables(notebook)) == 20
    assert len(shown.findings(notebook)) == 5
    assert len(run["drawn"]) == 4
    assert len(outputs(notebook)) == 20 + 5 + 4 + 10
    shown.check_clean(notebook)


def test_exports_keep_every_table_and_finding(run):
    for output in outputs(run["notebook"]):
        if "text/html" in output.get("data", {}):
            cells = re.findall(r">\s*([^<>&]+?)\s*<", output.data["text/html"])
            assert all(cell.strip() in output.data["text/plain"] for cell in cells)


def test_toys_are_as_worked_by_hand(run):
    models = ["p₀", "p₁", "p₂", "p₃"]
    P = {
        "we": [1 / 8, 4 / 16, 1.0, 1.0],
        "like": [1 / 8, 2 / 16, 2 / 4, 1.0],
        "coffee": [1 / 8, 0.0, 0.0, 0.0],
        ".": [1 / 8, 4 / 16, 1 / 8, 1 / 8],
    }
    check_table(run, "The toy's matrix P", models, P)

    perplexity = (19 / 32 * 14 / 32 * 1 / 32 * 5 / 32) ** (-1 / 4)
    rows = {
        "p₀": [3.0, 8.0],
        "p₃": ["inf", "inf"],
        "mixture, 0.25 each": [np.log2(perplexity), perplexity],
    }
    title = "The toy's models on the new sentence"
    check_table(run, title, ["cross-entropy", "perplexity"], rows)

    shares = {w: [p / sum(row) for p in row] for w, row in P.items()}
    shares["mean: the new λ"] = reference.em(list(P.values()))[1]
    check_table(run, "Each model's share of each token, from 0.25 each", models, shares)

    commonest = run["notebook"].cells[position(run["notebook"], "TOY = ")].outputs[0]
    assert re.findall(r"\d", commonest.data["text/plain"]) == ["3", "2", "2", "1"]
    assert f"{8 / 15:.4f}" in shown.printed(run["notebook"], "measure(TOY)")
    # Of 11 distinct bigrams, one ends in each of six tokens, 2 in "tea" and 3 in ".".
    p_figs = (1 - 0.5 + (6 * 0.5 + 1 + 1.5) / 8) / 11
    assert f"{1 / 3 + 2 / 3 * p_figs:.4f}" in shown.printed(
        run["notebook"], "toy_kneser_ney ="
    )


def test_documents_and_tokens(run, sample, stock_xlmr):
    rows = {
        language: [code, 32, len("".join(sample[code]))]
        for code, language in LANGUAGES.items()
    }
    headings = ["code for Moses", "documents", "characters"]
    check_table(run, "Documents loaded (stand-in)", headings, rows)

    sentence = "Hedgehogs don't read Dr. Li's maps."
    lines = shown.printed(run["notebook"], sentence).splitlines()
    assert [line.partition(":")[2].split() for line in lines] == [
        MosesTokenizer(lang="cs").tokenize(sentence, escape=False),
        MosesTokenizer(lang="en").tokenize(sentence, escape=False),
        stock_xlmr.tokenize(sentence),
    ]
    assert shown.printed(run["notebook"], "same_as_stock").endswith("agree: True\n")
    pieces = shown.printed(run["notebook"], "Burgmauer").split()
    assert pieces == stock_xlmr.tokenize("asylum castle hrad hradu hradech Burgmauer")


def test_entropy_tables(run, moses, xlmr):
    headings = ["tokens", "unique tokens", "unique bigrams", "entropy"]
    for tokenizer, solutions in {"Moses": moses, "XLM-R": xlmr}.items():
        title = f"Conditional entropy with {tokenizer}, in bits per token (stand-in)"
        rows = each(named(solutions, tokenizer), lambda s: s.stats)
        check_table(run, title, headings, rows)


def test_question_1(run, moses):
    lines = []
    for language, s in moses.items():
        sizes = [len(s.tokens) // 4**power for power in (5, 4, 3, 2, 1, 0)]
        entropies = [reference.part1(s.tokens[:size])[3] for size in sizes]
        lines.append((language, sizes, entropies))
    figure = run["drawn"]["Conditional entropy against text size, Moses (stand-in)"]
    check_panel(figure[""], ("tokens read", "bits per token"), lines)

    size = min(len(s.tokens) for s in moses.values())
    once = each(moses, seen_once)
    equal = each(moses, lambda s: reference.part1(s.tokens[:size])[3])
    check_table(
        run,
        f"Sparsity, and the entropy of the first {size:,} tokens (stand-in)",
        ["tokens seen once", "entropy at equal length"],
        named({name: [f"{once[name]:.1%}", equal[name]] for name in moses}),
    )
    assert shown.findings(run["notebook"])[0] == [
        "stand-in",
        *ranking(each(moses, lambda s: s.entropy), "{:.2f}"),
        *ranking(equal, "{:.2f}"),
        *ranking(once, "{:.1%}"),
    ]


def costs_inside_words(pieces):
    successors = defaultdict(list)
    for v, w in zip(pieces, pieces[1:]):
        successors[v].append(w)
    return [
        -np.log2(after.count(w) / len(after))
        for after in successors.values()
        for w in after
        if all(map(is_word, w))
    ]


def test_question_2(run, moses, xlmr):
    rows = {}
    facts = ["stand-in"]
    for language, old in moses.items():
        new = xlmr[language]
        more_bits = new.entropy * len(new.tokens) - old.entropy * len(old.tokens)
        rows[language] = [
            f"{seen_once(old):.1%} → {seen_once(new):.1%}",
            f"{new.entropy - old.entropy:+.4f}",
            f"{(len(new.tokens) - len(old.tokens)) / len(old.tokens):+.1%}",
            f"{round(more_bits):+,}",
        ]
        facts += [f"{new.entropy - old.entropy:+.2f}", language]
    headings = ["tokens seen once", "entropy", "tokens", "total bits"]
    title = "The change from Moses to XLM-R (stand-in)"
    check_table(run, title, headings, named(rows, "XLM-R"))

    facts += ranking(each(xlmr, lambda s: s.entropy), "{:.2f}")
    facts += ["Czech", *rows["Czech"][0].split(" → ")]
    for language, new in xlmr.items():
        facts += [f"{np.mean(costs_inside_words(new.tokens)):.2f}", language]
    assert shown.findings(run["notebook"])[1] == facts


def test_split_and_counts(run, moses, both):
    check_table(
        run,
        "The three parts, and the tokens in each (stand-in)",
        ["documents", "training, |T|", "held-out", "test"],
        each(
            both, lambda s: ["22 / 6 / 4", *map(len, [s.training, s.heldout, s.test])]
        ),
    )
    check_table(
        run,
        "Distinct n-grams in the training data (stand-in)",
        ["unigrams, |V|", "bigrams", "trigrams"],
        each(both, lambda s: s.distinct),
    )
    english = moses["English"]
    commonest = Counter(filter(is_word, english.training)).most_common(6)
    words = [word for word, _ in commonest]
    rows = {v: [english.grams[v, w] for w in words] for v in words}
    title = "c(v, w) in the training data: English, Moses (stand-in)"
    check_table(run, title, words, rows)


@pytest.mark.parametrize("language", TRIGRAMS)
def test_the_forms_trigrams(run, moses, language):
    s = moses[language]
    u, v, w = TRIGRAMS[language].split()
    rows = {"p₀": [f"1 / {s.distinct[0]:,}", plain_decimal(1 / s.distinct[0])]}
    models = {f"p₁({w})": (), f"p₂({w} | {v})": (v,), f"p₃({w} | {u} {v})": (u, v)}
    for model, history in models.items():
        above, below = s.grams[*history, w], s.histories[history]
        rows[model] = [f"{above:,} / {below:,}", plain_decimal(above / below)]
    mixture = np.mean(reference.probabilities(s.training, [u, v, w])[-1])
    rows["mixture"] = ["0.25 each", plain_decimal(mixture)]
    assert len({probability for _, probability in rows.values()}) == 5

    title = f"“{u} {v} {w}”: {language}, Moses (stand-in)"
    check_table(run, title, ["counts", "probability"], rows)


def test_each_model_writes_only_what_it_has_seen(run, moses):
    s = moses["English"]
    title, *lines = shown.printed(run["notebook"], "def show_writing").splitlines()
    assert title.endswith("English, Moses (stand-in)")
    assert [line[:2] for line in lines] == ["p₀", "p₁", "p₂", "p₃"]
    for n, line in enumerate(lines):
        tokens = line[4:].replace("…", "").split()
        drawn = list(reference.events(tokens))[len("It is one of".split()) :]
        assert len(drawn) == 10
        for trigram in drawn:
            gram = trigram[-max(n, 1) :]
            assert s.grams[gram] or not s.histories[gram[:-1]]
        if n in (1, 2):  # and it knows nothing of longer n-grams
            assert not all(s.grams[trigram[-n - 1 :]] for trigram in drawn)


def test_lambdas_and_cross_entropy(run, moses, both):
    names = ["λ₀", "λ₁", "λ₂", "λ₃"]
    title = "The best lambdas, fitted by EM on the held-out data (stand-in)"
    check_table(run, title, names, each(both, lambda s: s.lambdas))
    check_table(
        run,
        "Test cross-entropy, in bits per token (stand-in)",
        ["initial lambdas", "best lambdas"],
        each(both, lambda s: [s.initial_bits, s.best_bits]),
    )
    s = moses["English"]
    figure = run["drawn"]["The lambdas during EM: English, Moses (stand-in)"]
    texts = {"held-out": s.heldout, "training": s.training[: len(s.heldout)]}
    for part, tokens in texts.items():
        steps = reference.em(reference.probabilities(s.training, tokens), 1e-4)
        lines = [(name, range(len(steps)), ys) for name, ys in zip(names, zip(*steps))]
        check_panel(figure[f"on {part} data"], ("EM step", "weight"), lines)


def test_curves_against_lambda3(run, moses, xlmr):
    figure = run["drawn"]["Test cross-entropy against λ₃ (stand-in)"]
    for tokenizer, solutions in {"Moses": moses, "XLM-R": xlmr}.items():
        lines = []
        for language, s in solutions.items():
            lines.append((language, GRID, s.curve))
            lines.append((None, [s.lambdas[3]], [s.best_bits]))  # the star
        check_panel(
            figure[tokenizer], ("λ₃ (☆ is EM's choice)", "bits per token"), lines
        )


def test_question_3(run, moses):
    s = moses["English"]
    kinds = {"seen trigram": [], "seen history, another word": [], "unseen history": []}
    for (u, v, w), row in zip(reference.events(s.test), s.test_rows):
        if s.grams[u, v, w]:
            kinds["seen trigram"].append(row)
        elif s.histories[u, v]:
            kinds["seen history, another word"].append(row)
        else:
            kinds["unseen history"].append(row)
    lines = []
    for kind, rows in kinds.items():
        bits = [
            reference.total_bits(rows, reference.rescaled(s.lambdas, x)) for x in GRID
        ]
        label = f"{kind} ({len(rows) / len(s.test):.1%} of tokens)"
        lines.append((label, GRID, (np.array(bits) - bits[0]) / len(s.test)))
    lines.append(("all tokens: the sum", GRID, np.array(s.curve) - s.curve[0]))
    title = "The three parts of the test cross-entropy: English, Moses (stand-in)"
    axes = ("λ₃", "change from λ₃ = 0, bits per token")
    check_panel(run["drawn"][title][""], axes, lines)

    minima = []
    climbs = []
    for language, other in moses.items():
        minima += [f"{GRID[other.curve.index(min(other.curve))]:.2f}", language]
        climbs += [f"{other.curve[-1] - min(other.curve):.2f}", language]
    assert shown.findings(run["notebook"])[2] == [
        "stand-in",
        "λ₃",
        *minima,
        *climbs,
        "English",
        f"{s.curve[0] - min(s.curve):.2f}",
        f"{len(kinds['seen trigram']) / len(s.test):.1%}",
    ]


def causes(s):
    """The columns of question 4's table."""
    trigrams = list(reference.events(s.heldout))
    shares = {
        "unknown": np.mean([w not in s.training for w in s.heldout]),
        "seen bigram": np.mean([s.grams[v, w] > 0 for _, v, w in trigrams]),
        "seen trigram": np.mean([s.grams[trigram] > 0 for trigram in trigrams]),
    }
    return {heading: f"{share:.1%}" for heading, share in shares.items()}


def test_question_4_causes(run, moses):
    table = each(moses, causes)
    check_table(
        run,
        "The causes, as shares of the held-out tokens (stand-in)",
        list(table["Czech"]),
        named(each(table, dict.values)),
    )
    lambda0, top0 = max((s.lambdas[0], language) for language, s in moses.items())
    lambda2, top2 = max((s.lambdas[2], language) for language, s in moses.items())
    assert shown.findings(run["notebook"])[3] == [
        "stand-in",
        *["λ₀", f"{lambda0:.2f}", top0, table[top0]["unknown"]],
        *["λ₂", f"{lambda2:.2f}", top2, table[top2]["seen bigram"]],
    ]


def test_question_4_control(run, moses):
    words = each(moses, lambda s: [[token] for token in s.tokens if is_word(token)])
    size = min(map(len, words.values()))
    controls = each(words, lambda documents: Solution(documents[:size]))
    check_table(
        run,
        "The control: words only, at equal length (stand-in)",
        ["entropy, own text", "cross-entropy, new text"],
        named(each(controls, lambda s: [s.entropy, s.best_bits])),
    )
    assert shown.findings(run["notebook"])[4] == [
        "stand-in",
        *ranking(each(controls, lambda s: s.entropy), "{:.2f}"),
        *ranking(each(controls, lambda s: s.best_bits), "{:.2f}"),
    ]


def test_results_sheet(run, moses, xlmr):
    en = moses["English"]
    rows = [
        ["English, Moses", "tokens", str(en.stats[0])],
        ["English, Moses", "unique tokens", str(en.stats[1])],
        ["English, Moses", "unique bigrams", str(en.stats[2])],
        ["English, Moses", "entropy", written(en.entropy)],
        ["Czech, Moses", "entropy", written(moses["Czech"].entropy)],
        ["German, Moses", "entropy", written(moses["German"].entropy)],
        ["English, XLM-R", "tokens", str(xlmr["English"].stats[0])],
        ["English, XLM-R", "entropy", written(xlmr["English"].entropy)],
        [
            "English, Moses",
            "unique training 1;2;3-grams",
            "{};{};{}".format(*en.distinct),
        ],
    ]
    for language, phrase in TRIGRAMS.items():
        p = reference.probabilities(moses[language].training, phrase.split())[-1]
        name = f"{language}, Moses"
        rows.append([name, f"p₃ of “{phrase}”", plain_decimal(p[3])])
        rows.append([name, f"smoothed “{phrase}”", plain_decimal(sum(p) / 4)])
    rows += [
        ["English, Moses", "best λ₀;λ₁;λ₂;λ₃", ";".join(map(written, en.lambdas))],
        ["English, Moses", "test cross-entropy with them", written(en.best_bits)],
    ]
    assert shown.tables(run["notebook"])["Results sheet (stand-in)"][1:] == rows


def test_race(run, sample, both):
    rows = {}
    for tokenizer in ("Moses", "XLM-R"):
        name = f"English, {tokenizer}"
        rows[name] = reference_race.race(sample["en"], both[name].documents, tokenizer)
    headings = ["xz", "interpolation", "Kneser–Ney", "cache"]
    check_table(run, "Bits per test character (stand-in)", headings, rows)


def test_exercises_give_what_their_solutions_say(run, moses):
    s = moses["English"]
    shuffling, fourgrams = (
        [float(x) for x in re.findall(r"\d+\.\d+", cell.outputs[0].text)]
        for cell in run["notebook"].cells[-3:-1]
    )
    in_order, shuffled, single = shuffling
    frequencies = np.array(list(Counter(s.tokens).values())) / len(s.tokens)
    assert in_order == round(s.entropy, 4)
    assert single == round(-frequencies @ np.log2(frequencies), 4)
    assert in_order < shuffled < single - 1

    _, before, after = fourgrams
    assert before == round(s.best_bits, 4)
    assert after == approx(before, abs=0.1)

    lowered = Solution([[w.lower() for w in tokens] for tokens in s.documents])
    assert lowered.entropy > s.entropy and lowered.best_bits < s.best_bits
    rows = {"English, Moses": s, "English, lowercased": lowered}
    check_table(
        run,
        "Lowercasing, in bits (stand-in)",
        ["entropy", "test cross-entropy"],
        each(rows, lambda s: [s.entropy, s.best_bits]),
    )


def test_the_course_check_reads_the_right_figures_and_rejects_the_sample(run, both):
    for name, s in both.items():
        assert run["figures"][name] == approx(s.stats + s.distinct)
    found = list(course_figures.differences(run["figures"]))
    trigrams = both["English, Moses"].distinct[2]
    assert len(found) == 13
    assert f"English, Moses: training_trigrams is {trigrams}, not 462583" in found
