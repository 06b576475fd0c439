"""Settings and loading: what is accepted, and what bad input is told."""

import gzip
import json
import tracemalloc
from unittest.mock import Mock

import pytest
from harness import stage

TEXTS = ["žluťoučký kůň", "", "two\nlines\u2028here", *"abcdefghi"]
ROWS = [json.dumps({"text": text or None}, ensure_ascii=False) for text in TEXTS]
JSONL = "\n".join(ROWS).encode()
BOM = b"\xef\xbb\xbf"


def numbered(pattern):
    """A file for each text, numbered from 1."""
    return {pattern.format(i): text.encode() for i, text in enumerate(TEXTS, start=1)}


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content)
    return str(folder)


@pytest.mark.parametrize(
    "files",
    [
        {"CS.jsonl": BOM + b"\r\n" + JSONL + b"\n\xff unread", "cs.jsonl.old": b""},
        {"cs.jsonl.gz": gzip.compress(JSONL), "._cs.jsonl.gz": b"\0"},
        numbered("cs/{:02}.txt"),
        numbered("cs/{}.txt"),
        numbered("cs/Chapter {} (final).TXT"),
        numbered("cs/2024-1.{}.txt"),
        numbered("cs/{}.txt") | {"cs/._1.txt": b"\xff", "cs/~$1.txt": b"\xff"},
        numbered("cs/{}.txt") | {"cs/1.txt": BOM + TEXTS[0].encode()},
    ],
)
def test_layouts_read_alike(nb, tmp_path, monkeypatch, files):
    monkeypatch.setenv("HOME", write(tmp_path, files))
    (corpus,) = nb.load_corpora("~", ["cs"], len(TEXTS))
    assert corpus.texts == TEXTS
    assert corpus.label == "stand-in"


@pytest.mark.parametrize(
    ("names", "language", "code"),
    [
        (
            "en EN eng eng_Latn English en.noblocklist en-US 20231101.en",
            "English",
            "en",
        ),
        ("cs ces cze ces_Latn czech cs_CZ", "Czech", "cs"),
        ("fr fra_Latn fr-CA", "French", "fr"),
        ("pt_BR", "Portuguese", "pt"),
        ("war war_Latn", "Waray", "war"),
        ("aak aak_Latn 20231101.aak", "aak", "aak"),
    ],
)
def test_a_name_gives_its_languages_code(nb, names, language, code):
    for name in names.split():
        assert nb.identify(name, [name]) == (language, code)


def test_variants_of_a_language_are_told_apart(nb, tmp_path):
    folder = write(tmp_path, {"pt_BR.jsonl": JSONL, "pt_PT.jsonl": JSONL})
    corpora = nb.load_corpora(folder, ["pt_BR", "pt_PT"], 10)
    assert [(corpus.language, corpus.code) for corpus in corpora] == [
        ("Portuguese (pt_BR)", "pt"),
        ("Portuguese (pt_PT)", "pt"),
    ]


@pytest.mark.parametrize(
    ("files", "settings", "message"),
    [
        ({}, {"dataset": ""}, "DATASET is"),
        ({}, {"names": "cs"}, "LANGUAGES is"),
        ({}, {"names": ["cs", False]}, "LANGUAGES is"),
        ({}, {"names": ["cz"]}, "Czech is cs"),
        ({}, {"names": ["default"]}, "does not name one language"),
        ({}, {"names": ["cs-deu"]}, "does not name one language"),
        ({}, {"limit": "10"}, "MAX_DOCUMENTS .* unquoted"),
        ({"cs.txt": b"a"}, {}, "holds cs.txt.*cs.jsonl.*file is one document"),
        ({"cs.jsonl": JSONL}, {"dataset": "cs.jsonl"}, "single file.*to a folder"),
        (numbered("cs/{}.txt"), {"dataset": "cs"}, "holds 1.txt, 2.txt.*a folder cs"),
        ({"cs/book.txt": b"a"}, {}, "has 1.*file or a JSON line is one document"),
        ({"cs.jsonl": JSONL, "CS/a.txt": b"a"}, {}, "two sources"),
        ({"cs/a.txt": "ž".encode("cp1250")}, {}, "a.txt is not UTF-8"),
        ({"cs.jsonl": b'{"text": "a"}\n\n{"text": '}, {}, "line 3 of cs.jsonl"),
        ({"cs.jsonl": b'{"text": ["a"]}'}, {}, "line 1 .* list, not a string"),
        ({"cs.jsonl": b'{"body": "a"}'}, {}, "no column 'text', only .'body'"),
        ({"cs.jsonl": rb'{"text": "\ud83d"}'}, {}, "line 1 .* surrogate"),
        ({"cs.jsonl": b'{"text": "z\\u030c"}\n' * 4}, {}, "accents apart.*NFC"),
        ({"cs.jsonl.gz": gzip.compress(JSONL)[:10] + b"\xff" * 50}, {}, "cs.jsonl.gz"),
        ({"cs.jsonl": JSONL}, {"limit": 4}, "has 3. Raise MAX_DOCUMENTS"),
        (
            {"cs.jsonl": JSONL, "en.jsonl": JSONL},
            {"names": ["cs", "en"]},
            "Document 1 of en .* over 40 characters",
        ),
    ],
)
def test_bad_input_names_its_cause(nb, tmp_path, monkeypatch, files, settings, message):
    monkeypatch.chdir(write(tmp_path, files))
    monkeypatch.setattr(nb, "MAX_CHARACTERS", 40)
    with pytest.raises(ValueError, match=message):
        nb.load_corpora(**{"dataset": ".", "names": ["cs"], "limit": 1000} | settings)


def test_a_huge_line_is_refused_at_the_limit(nb, tmp_path, monkeypatch):
    folder = write(tmp_path, {"cs.jsonl.gz": gzip.compress(b"a" * 20_000_000)})
    monkeypatch.setattr(nb, "MAX_CHARACTERS", 1000)
    tracemalloc.start()
    with pytest.raises(ValueError, match="line 1 .* over the limit"):
        nb.load_corpora(folder, ["cs"], 1000)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 2_000_000


@pytest.mark.parametrize(
    ("dataset", "limit", "label"),
    [
        ("ufal/npfl147", 1000, ""),
        ("ufal/npfl147", 10, "trial"),
        ("ufal/npfl147", 1001, "trial"),
        ("a/b", 1000, "stand-in"),
    ],
)
def test_hub_data_is_labelled_and_read_no_further(
    nb, monkeypatch, dataset, limit, label
):
    hub = Mock(return_value=iter([{"text": "a"}] * 1002))
    monkeypatch.setattr(nb, "load_dataset", hub)
    (corpus,) = nb.load_corpora(dataset, ["cs"], limit)
    assert (corpus.texts, corpus.label) == (["a"] * limit, label)
    hub.assert_called_once_with(
        dataset, "cs", split="train", streaming=dataset == "a/b"
    )
    assert len(list(hub.return_value)) == 1002 - limit


@pytest.mark.parametrize(
    ("dataset", "outcome", "message"),
    [
        ("a/b", Exception("dropped"), "Exception: dropped\n.*HF_TOKEN.*restart"),
        ("a/b", FileNotFoundError(), "neither a folder .* spelling"),
        ("data/paralel", ConnectionError(), "neither a folder .* spelling"),
        ("a/b", [{"body": "a"}], "no column 'text', only .'body'.\n.*local folder"),
    ],
)
def test_hub_advice_fits_the_cause(
    nb, tmp_path, monkeypatch, dataset, outcome, message
):
    monkeypatch.chdir(write(tmp_path, {"data/parallel": b""}))
    monkeypatch.setattr(nb, "load_dataset", Mock(side_effect=[outcome]))
    with pytest.raises(RuntimeError, match=message) as raised:
        nb.load_corpora(dataset, ["cs"], 1000)
    assert ("rate limit" in str(raised.value)) == ("HF_TOKEN" in message)


def test_a_changed_data_set_is_read_afresh(nb, tmp_path, monkeypatch):
    for texts in (TEXTS, TEXTS[::-1]):
        monkeypatch.chdir(stage(tmp_path, {"cs": texts}))
        (corpus,) = nb.load_corpora("ufal/npfl147", ["cs"], 1000)
        assert (corpus.texts, corpus.label) == (texts, "stand-in")
