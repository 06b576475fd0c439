"""The notebook's faster routes give the stock tokenizers' tokens."""

from random import Random
from unittest.mock import Mock

import pytest
from sacremoses import MosesTokenizer


@pytest.fixture(scope="module")
def odd_texts():
    parts = "a é Ž 7 . .. , ' - | $ & ² ﬁ ▁ 中 😀 𓀀".split()
    parts += "<s> <mask> Dr. No. tzv. z.B. U.S.".split()
    parts += " " * 10
    parts += "\n\r\t\0\x1f\x85\xa0\u2009\u200b\u200d\ufeff\u0301\u0344\u0600"
    rng = Random(0)
    texts = ["".join(rng.choices(parts, k=rng.randrange(15))) for _ in range(500)]
    return [*texts, "a \u0344\u0301"]  # XLM-R normalises this space with the accents


@pytest.mark.parametrize("code", ["cs", "en", "fr"])
def test_moses_gives_the_stock_tokens(nb, odd_texts, code):
    stock = MosesTokenizer(lang=code)
    for text in odd_texts:
        assert nb.moses_tokens(text, code) == stock.tokenize(text, escape=False)


def test_xlmr_gives_the_stock_tokens(nb, odd_texts, stock_xlmr):
    for text in odd_texts:
        assert nb.xlmr_tokens(text, "en") == stock_xlmr.tokenize(text)


def test_xlmr_without_its_normaliser_is_refused(nb, monkeypatch):
    broken = Mock(tokenize=lambda text: ["▁km", "²"])
    monkeypatch.setattr(nb, "AutoTokenizer", Mock(from_pretrained=lambda name: broken))
    with pytest.raises(RuntimeError, match="Upgrade transformers"):
        nb.load_xlmr.__wrapped__()
