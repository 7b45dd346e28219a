"""The Python interface, with real tiny models."""

import json
import subprocess
import sys
from random import Random

import pandas as pd
import pytest
import torch
from public_models import stock_tags
from safetensors.torch import load_file

from context_ner import Method, Recognizer, UserError
from context_ner.corpus.documents import Sentence
from context_ner.corpus.tags import in_iob2
from context_ner.corpus.tokenising import find_sentences
from context_ner.model import wordpieces
from context_ner.recognizer import recognizer
from context_ner.recognizer.headlines import in_ordinary_case

PARTS = [
    *[
        "Orla",
        "Vell",
        "Jonas",
        "Mr.",
        "ORLA",
        "left",
        "to",
        "the",
        "O'Shea",
        "é",
        "😀",
        "👩\u200d🚀",
        "王",
        "小",
        "北京",
        "。",
        "กรุงเทพ",
        "שלום",
    ],
    *[
        ".",
        "!",
        "?",
        ",",
        "-",
        "--",
        "_",
        "*",
        "[2]",
        "[SEP]",
        '"',
        "’s",
        "n't",
        "3.5",
        "a@b.org",
        "https://b.org/Orla?x=1",
    ],
    *[" "] * 20,
    *["\n", "\r\n", "\n\n", "\t", "\xa0", "\u200b", "\xad", "\0", "\ud83d", "\ufeff", "\u2029"],
    "x" * 1500,
]


@pytest.fixture(scope="module")
def ner(public):
    return Recognizer.from_pretrained(public, bfloat16=False)


def spans(entities):
    return [(entity.start, entity.end, entity.type) for entity in entities]


def test_one_text_gives_its_entities_and_many_texts_a_list_for_each(ner, texts):
    alone = [ner.predict(text) for text in texts]
    assert {(e.text, e.type) for e in alone[0]} >= {("Jonas", "PER")}
    together = ner.predict(iter(["", *texts, texts[0], " \n"]))
    assert list(map(spans, together)) == list(map(spans, [[], *alone, alone[0], []]))
    assert (ner.predict(""), ner.predict([])) == ([], [])
    assert ner.method == Method("passage", 32, "valid_path", min_confidence=0.6)


@pytest.mark.parametrize("model", ["public", "trained"])
def test_offsets_index_any_text_as_it_was_given(model, request):
    rng = Random(0)
    texts = ["".join(rng.choices(PARTS, k=rng.randint(0, 40))) for _ in range(200)]
    found = Recognizer.from_pretrained(request.getfixturevalue(model)).predict(texts)
    assert sum(map(len, found)) > 100
    for text, entities in zip(texts, found, strict=True):
        edges = [edge for entity in entities for edge in (entity.start, entity.end)]
        assert edges == sorted(edges)
        for entity in entities:
            assert text[entity.start : entity.end] == entity.text == entity.text.strip() != ""
            assert 0 <= entity.confidence <= 1


def test_doubtful_entities_are_dropped_unless_a_decoding_is_named(ner, texts):
    every = ner.with_method(Method(decoding="valid_path")).predict(texts[0])
    assert ner.predict(texts[0]) == [e for e in every if e.confidence >= 0.6] != every


@pytest.mark.parametrize(("kind", "found"), [("PER", 0), ("EMAIL", 2)])
def test_an_address_is_an_entity_only_for_a_model_with_such_a_type(public, kind, found):
    ner = Recognizer.from_pretrained(public)
    ner.encoder.labels = [label if label == "O" else f"B-{kind}" for label in ner.encoder.labels]
    ner.encoder.model.classifier.bias.data[ner.encoder.labels.index("O")] = -99
    assert len(ner.predict("Orla@vell.org www.Vell.org")) == found


def test_no_visible_character_is_skipped():
    rng = Random(1)
    for _ in range(300):
        text = "".join(rng.choices(PARTS, k=30))
        read = "".join(text[start:end] for each in find_sentences(text) for start, end in each)
        visible = [[c for c in each if c.isprintable() and c != " "] for each in (text, read)]
        assert visible[0] == visible[1]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Ask o.vell@mail.org. See www.b.org/Orla?x=1.",
            "Ask|o.vell@mail.org|. See|www.b.org/Orla?x=1|.",
        ),
        ("[Vell](https://b.org/a_b)", "[|Vell|]|(|https://b.org/a_b|)"),
        ("Orla Vell\nTam Reed\n\nRain", "Orla|Vell Tam|Reed Rain"),
        ("Orla\tVell\nTam\tTarn", "Orla Vell Tam Tarn"),
        ("Orla: ask Tam\nAnn Finch: no", "Orla|:|ask|Tam Ann|Finch|:|no"),
        ("Orla,paid it,Tam\nAnn,www.b.org,Vell", "Orla|,|paid|it|,|Tam Ann|,|www.b.org|,|Vell"),
        ("We paid Orla\nVell 1,000,000.", "We|paid|Orla|Vell|1,000,000|."),
        ("She met Orla\n\tVell there.", "She|met|Orla|Vell|there|."),
    ],
)
def test_addresses_are_one_token_and_items_of_a_list_are_sentences(text, expected):
    sentences = ("|".join(text[a:b] for a, b in each) for each in find_sentences(text))
    assert " ".join(sentences) == expected


def test_the_lines_of_a_signature_are_read_as_sentences(ner):
    lines = ["Orla Tennick", "Carters Guild", "Vell"]
    listed, punctuated = (
        [(e.text.rstrip("."), e.type) for e in ner.predict(end.join(lines))]
        for end in ("\n", ".\n")
    )
    assert listed == punctuated != []


def test_a_headline_is_read_in_the_case_of_prose():
    vocabulary = ["in", "talks", "mill", "opens", "Vell", *"123456", "In", "Mill", "UN"]

    def pieces_of(word):
        return [vocabulary.index(word)] if word in vocabulary else [0, 0]

    lines = ["UN OPENS OECD TALKS IN VELL", "Orla Tennick Opens Talks In Mill", "So Mill left"]
    given = [Sentence(tuple(line.split()), ()) for line in [*lines, "Talks In Vell"]]
    assert [" ".join(s.tokens) for s in in_ordinary_case(given, pieces_of)] == [
        "UN opens OECD talks in Vell",
        "Orla Tennick opens talks in Mill",
        "So Mill left",
        "Talks In Vell",
    ]


def test_without_context_the_tags_are_those_of_stock_transformers(ner, public, stories):
    sentences = stories[0].sentences
    alone = ner.with_method(Method("none", decoding="plain"))
    tags = alone.predict_tokens([[], *(s.tokens for s in sentences)])
    assert tags == [[], *(list(in_iob2(each)) for each in stock_tags(public, sentences))]
    assert (alone.predict_tokens([]), ner.method.heuristic) == ([], "passage")


@pytest.mark.parametrize(
    "method", [None, Method("random", 3, "pooled", seed=4), Method("embeddings")]
)
def test_saving_and_loading_again_changes_no_entity(public, texts, tmp_path, method):
    if method and method.heuristic == "embeddings":
        method = Method("embeddings", sentence_encoder=str(public))
    first = Recognizer.from_pretrained(public, method, device="cpu")
    first.save_pretrained(tmp_path / "saved")
    second = Recognizer.from_pretrained((tmp_path / "saved").rename(tmp_path / "moved"))
    assert second.predict(texts) == first.predict(texts)
    assert repr(second.method) == repr(first.method)
    weights = [load_file(folder / "model.safetensors") for folder in (public, tmp_path / "moved")]
    assert all(weights[0][name].equal(weights[1][name]) for name in weights[0])
    with pytest.raises(UserError, match="exists already"):
        first.save_pretrained(tmp_path / "moved")


def test_a_saved_model_cannot_name_code_outside_the_working_folder(ner, tmp_path):
    ner.save_pretrained(tmp_path)
    stored = json.loads((file := tmp_path / "recognizer.json").read_text())
    stored["data"]["method"]["heuristic"] = "shutil:copy"
    file.write_text(json.dumps(stored))
    with pytest.raises(UserError, match="shutil:copy, whose file is not in the working folder"):
        Recognizer.from_pretrained(tmp_path)


def test_several_threads_give_the_same_entities_and_are_left_as_they_were(ner, texts):
    threads, expected = torch.get_num_threads(), ner.predict(texts)
    torch.set_num_threads(3)
    try:
        assert list(map(spans, ner.predict(texts))) == list(map(spans, expected))
        assert torch.get_num_threads() == 3
    finally:
        torch.set_num_threads(threads)


def test_only_a_few_documents_and_words_are_held_at_a_time(ner, monkeypatch):
    monkeypatch.setattr(recognizer, "DOCUMENTS_AT_ONCE", 10)
    monkeypatch.setattr(wordpieces, "MOST_REMEMBERED", 50)
    numbers = iter(range(1000))
    stream = ner.stream(f"Orla paid {number}." for number in numbers)
    for _ in range(200):
        next(stream)
    assert next(numbers) == 200
    assert len(ner.encoder.words._known) < 70


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda ner: ner.predict([["Orla", "left"]]), "Document 0 .* use predict_tokens"),
        (lambda ner: ner.predict(["Orla", None]), "Document 1 should be a string"),
        (lambda ner: ner.predict(b"Orla"), "not bytes"),
        (lambda ner: ner.predict("a " * 11_000_000), "over the limit of 20,000,000"),
        (lambda ner: ner.predict_tokens(["Orla", "left"]), "a list of tokens for each sentence"),
        (lambda ner: ner.predict_tokens([["Orla", ""]]), "Sentence 0 has a token that is empty"),
        (lambda ner: ner.predict({"text": "Orla"}), "not dict. Pass its texts alone"),
        (lambda ner: ner.predict(pd.DataFrame({"text": ["Orla"]})), "not DataFrame"),
        (lambda ner: ner.with_method("bm25"), "should be a Method"),
        (lambda ner: Method(min_confidence="0.5"), "a number from 0 to 1"),
        (lambda ner: Method("bm52"), "no heuristic 'bm52'"),
        (lambda ner: Method(decoding="best"), "no decoding 'best'"),
        (lambda ner: Method(k=33), "from 0 to 32"),
        (lambda ner: ner.encoder.move_to("gpu"), "cannot use the device gpu"),
    ],
)
def test_a_mistake_is_explained(ner, call, message):
    with pytest.raises(UserError, match=message):
        call(ner)


def test_the_import_is_light_and_a_recognizer_needs_no_workflow(public):
    program = (
        "import sys, context_ner\n"
        "from context_ner import Recognizer\n"
        "print('torch' in sys.modules)\n"
        "Recognizer.from_pretrained(sys.argv[1]).predict('Orla left.')\n"
        "import context_ner.recognizer.studies\n"
        "print({'snakemake', 'context_ner.report', 'matplotlib'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", program, public], capture_output=True, text=True)
    assert done.stdout.split() == ["False", "set()"], done.stderr
