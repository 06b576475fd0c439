"""Known answers on third-party text, which is not in the repository."""

import gzip
import json

import numpy as np
import pytest
import shown
from harness import (
    RESULTS,
    ROOT,
    assignment_part,
    execute,
    read_corpora,
    read_notebook,
    stage,
)
from pytest import approx

CORPORA = ROOT.parent / "shared" / "corpora"
LANGUAGES = {"cs": "Czech", "en": "English", "de": "German"}
TOKENIZERS = {"moses": "Moses", "xlmr": "XLM-R"}
pytestmark = pytest.mark.skipif(not CORPORA.is_dir(), reason="no corpora in ../shared")


def expected(name):
    return json.loads((CORPORA.parent / "expected" / f"{name}.json").read_text())


def test_origin_of_species(nb):
    packed = (CORPORA / "classic" / "TEXTEN1.txt.gz").read_bytes()
    tokens = gzip.decompress(packed).decode().split()
    assert nb.measure(tokens) == approx((221098, 9607, 73246, 5.2874), abs=5e-5)
    parts = tokens[:-60_000], tokens[-60_000:-20_000], tokens[-20_000:]
    experiment = nb.Experiment(*parts)
    best = nb.em(experiment.P_heldout)[-1]
    assert best == approx([0.0701, 0.2540, 0.4923, 0.1837], abs=5e-5)
    assert nb.cross_entropy(experiment.P_test @ best) == approx(7.4685, abs=5e-5)


def test_another_name_for_english_gives_englishs_numbers(nb):
    _, code = nb.identify("eng_Latn", ["eng_Latn"])
    texts = read_corpora(CORPORA / "parallel", ["en"])["en"]
    stats = nb.measure(nb.join(nb.moses_tokens(text, code) for text in texts))
    assert (stats.total_tokens, stats.entropy) == approx((48032, 4.3554), abs=5e-5)


def test_the_languages_are_in_the_order_that_answer_4_gives(nb):
    rising = []
    falling = []
    for code, texts in read_corpora(CORPORA / "parallel", ["cs", "de", "en"]).items():
        documents = [nb.moses_tokens(text, code) for text in texts]
        experiment = nb.Experiment(*map(nb.join, nb.split(documents)))
        lambdas = nb.em(experiment.P_heldout)[-1]
        unknown = (experiment.P_heldout[:, 1] == 0).mean()
        rising.append(lambdas[2])
        falling.append([lambdas[0], unknown, *nb.sweep(experiment.P_test, lambdas)])
    assert np.sign(np.diff(rising)).tolist() == [1, 1]
    assert np.diff(falling, axis=0).max() < 0


@pytest.mark.parametrize("name", ["wiki", "finewiki"])
def test_every_expected_number(tmp_path, name):
    notebook = assignment_part(read_notebook(LANGUAGES=list(expected(name))))
    folder = stage(tmp_path, read_corpora(CORPORA / name, expected(name)))
    results = execute(notebook, folder, RESULTS)
    for code, runs in expected(name).items():
        for key, tokenizer in TOKENIZERS.items():
            theirs = np.hstack(list(runs[key].values()))
            assert results[f"{LANGUAGES[code]}, {tokenizer}"] == approx(
                theirs, abs=1e-6
            )
    if name == "wiki":
        check_the_forms_answers(shown.tables(notebook))


def check_the_forms_answers(tables):
    counts = tables["Distinct n-grams in the training data (stand-in)"]
    for code, theirs in expected("form").items():
        run = f"{LANGUAGES[code]}, Moses"
        assert [run, *map("{:,}".format, theirs["distinct_training_ngrams"])] in counts
        trace = tables[f"“{theirs['trigram']}”: {run} (stand-in)"]
        probabilities = [*theirs["p0_to_p3"], theirs["smoothed_with_0.25_each"]]
        assert [float(row[-1]) for row in trace[1:]] == approx(probabilities, rel=5e-4)


@pytest.mark.slow
@pytest.mark.parametrize("key", TOKENIZERS)
@pytest.mark.parametrize("code", ["cs", "en", "de", "no"])
def test_against_kenlm_and_zpaq(nb, code, key):
    texts = read_corpora(CORPORA / "wiki", [code])[code]
    cut = getattr(nb, f"{key}_tokens")
    documents = [cut(text, code) for text in texts]
    run = nb.Run(nb.Corpus(code, code, "stand-in", texts), TOKENIZERS[key], documents)

    ours = nb.race(run)
    theirs = expected("compressors")[code][key]
    print(run, ours)
    assert ours["xz"] == approx(theirs["xz"], abs=5e-5)
    assert (ours["cache"] < theirs["zpaq"]) == (key == "moses" and code != "cs")

    if code in expected("kenlm"):
        training, _, test = nb.parts_of(run)
        model = nb.Model(training)
        kneser_ney = nb.KneserNey(model.counts[3], 3)
        known = [gram for gram in nb.padded(test, 3) if gram[2:] in model.counts[1]]
        p = np.array([kneser_ney.p(gram, model.p0(gram[2])) for gram in known])
        perplexity = 2 ** nb.cross_entropy(p)
        assert perplexity == approx(expected("kenlm")[code][key], rel=0.0003)
