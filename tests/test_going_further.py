"""The compression models pay for everything, and never look ahead."""

from collections import Counter
from itertools import product

import numpy as np
import pytest
from pytest import approx

TRAINING = "a b a c a b d a b c e".split()
TEXT = "a b x a b c x a b b".split()


def test_spelling_sums_to_one_over_all_strings(nb):
    words = ["ab", "b", "abba"]
    counts = Counter(gram for word in words for gram in nb.byte_ngrams(word))
    speller = nb.KneserNey(counts, nb.SPELLING_ORDER)
    symbols = [*map(chr, range(256)), "<end of word>"]
    for gram in nb.byte_ngrams("abbaž"):
        assert sum(speller.p((*gram[:-1], s), 1 / 257) for s in symbols) == approx(1)
    strings = ["".join(x) for n in range(9) for x in product("ab", repeat=n)]
    assert 0.3 < sum(2**-bits for bits in nb.spelling_bits(words, strings).values()) < 1


def columns(nb, training, tokens):
    """Every column of every model, where each of eight words takes 3 bits to spell."""
    model = nb.SpelledModel(training, dict.fromkeys("abcdexyz", 3))
    return np.hstack(list(nb.matrices(model, tokens).values()))


@pytest.mark.parametrize("training", [TRAINING, ["a"], ["a", "b"] * 9])
def test_columns_sum_to_one_and_see_no_later_token(nb, training):
    whole = columns(nb, training, TEXT)
    for t, token in enumerate(TEXT):
        rows = {w: columns(nb, training, [*TEXT[:t], w])[-1] for w in "abcdexyz"}
        assert sum(rows.values()) == approx([1] * 12)
        assert rows[token] == approx(whole[t])


def test_counts_fade_by_their_half_life(nb):
    assert nb.faded_counts("aaba", 1).tolist() == [0, 1 / 2, 0, 1 / 8 + 1 / 4]


def test_negative_discounts_are_replaced(nb):
    counts = Counter(dict(enumerate([1, 2, 3, 3, 3, 3, 3, 4])))
    assert nb.discounts(counts) == [0, 0.5, 1, 1.5]


def test_a_long_word_costs_its_spelling(nb):
    def bits(*test):
        return np.array(list(nb.model_bits(TRAINING, TEXT, list(test)).values()))

    long = "ž" * 10_000
    spelling = nb.spelling_bits(TRAINING, ["ž", long])
    assert bits(long) - bits("ž") == approx([spelling[long] - spelling["ž"]] * 3)
    interpolation, kneser_ney, cache = bits(long, long) - bits(long)
    assert interpolation > spelling[long] and kneser_ney > spelling[long]
    assert 0 < cache < 20


def test_a_long_corpus_races_on_its_first_documents(nb, sample, monkeypatch):
    def race(texts):
        corpus = nb.Corpus("English", "en", "", texts)
        return nb.race(nb.Run(corpus, "spaces", [text.split() for text in texts]))

    texts = [text[:200] for text in sample["en"]]
    monkeypatch.setattr(nb, "MAX_RACE_CHARACTERS", 10 * 200)
    assert race(texts) == approx(race(texts[:10]))
