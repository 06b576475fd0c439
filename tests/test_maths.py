"""Probabilities and EM, against known answers and independent implementations."""

from itertools import product
from random import Random

import numpy as np
import pytest
import reference
from pytest import approx
from scipy.optimize import minimize

seeds = pytest.mark.parametrize("seed", range(5))


def random_text(seed, length, words=("<s>", *"abcdefghijklmno")):
    return [
        words[rank % len(words)]
        for rank in np.random.default_rng(seed).zipf(1.5, length)
    ]


def test_known_answers(nb):
    text = "a b c d b e f g".split()
    assert [nb.cross_entropy(p) for p in nb.Model(text).matrix(text).T[1:]] == [
        2.75,
        0.25,
        0,
    ]
    assert nb.cross_entropy(np.array([1, 1, 1, 1, 0.33, 1, 1])) == approx(
        0.2285, abs=5e-5
    )
    steps = nb.em(np.array([[1 / 26, p] for p in (0.5, 0.25, 0.5, 0)]))
    assert steps[[0, 1, -1], 1] == approx([0.5, 0.68095, 0.72158], abs=5e-6)
    assert [len(part) for part in nb.split(list(range(1000)))] == [700, 200, 100]


def test_corner_cases_are_decided_for_each_order(nb):
    model, text = nb.Model("a b c".split()), "b c a ? a".split()
    assert model.matrix(text)[:, 2:].tolist() == [
        [0, 0],  # both histories seen, but not before this word
        [1, 1 / 3],  # only the shorter history seen
        [1 / 3, 1 / 3],  # the end of the training text is no history
        [0, 1 / 3],  # an unknown word
        [1 / 3, 1 / 3],  # an unknown history
    ]


@seeds
@pytest.mark.parametrize("length", [1, 2, 60])
def test_models_sum_to_one_and_agree_with_the_reference(nb, seed, length):
    training, text = random_text(seed, length), random_text(seed + 100, 200)
    model = nb.Model(training)
    for n in (1, 2, 3):
        for history in product({*training, nb.START, "unseen"}, repeat=n - 1):
            assert sum(model.p((*history, w)) for w in set(training)) == approx(1)
    distinct = [len(set(nb.ngrams(training, n))) for n in (1, 2, 3)]
    assert nb.distinct_ngrams(model) == distinct
    assert model.matrix(text).tolist() == reference.probabilities(training, text)
    assert list(nb.measure(text)) == approx(reference.part1(text))


@seeds
def test_em_descends_to_the_optimum(nb, seed):
    P = nb.Model(random_text(seed, 150)).matrix(
        [*random_text(seed + 100, 200), "unknown"]
    )
    steps = nb.em(P)
    simplex = {
        "bounds": [(1e-12, 1)] * 4,
        "constraints": {"type": "eq", "fun": lambda x: sum(x) - 1},
    }
    best = minimize(
        lambda x: -np.log2(P @ x).mean(), [0.4, 0.3, 0.2, 0.1], tol=1e-14, **simplex
    )
    assert np.diff([nb.cross_entropy(P @ lambdas) for lambdas in steps]).max() < 1e-12
    assert steps[-1] == approx(best.x, abs=1e-4)


def test_a_vanishing_weight_keeps_costs_finite(nb):
    lambdas = nb.em(np.array([[1e-6, 0.5, 0.501, 0.5]]))[
        -1
    ]  # every step shrinks the first
    assert np.isfinite(nb.sweep(np.array([[1e-6, 0, 0, 0]]), lambdas)).all()


def test_writing_draws_by_probability_and_shortens_an_unseen_history(nb):
    model = nb.Model("x a b x a b x a b y a c".split())
    rng = Random(0)

    def share_of_b(n, prompt):
        drawn = [nb.next_token(model, n, prompt.split(), rng) for _ in range(2000)]
        return drawn.count("b") / len(drawn)

    shares = [share_of_b(n, "x a") for n in (0, 1, 2, 3)]
    assert shares == approx([1 / 5, 3 / 12, 3 / 4, 1], abs=0.02)
    assert share_of_b(3, "unseen a") == approx(3 / 4, abs=0.02)
