import json
import shutil

import pytest
import torch
from builders import prediction, read_csv
from selenium.webdriver.common.by import By

from context_ner.corpus.conll import read_conll, write_conll
from context_ner.corpus.tags import find_entities
from context_ner.model.fast import linear
from context_ner.model.inference import load_tagger
from context_ner.model.pretrained import ReadyModel, in_iob2
from context_ner.model.training import RECORD_NAME
from context_ner.prediction.decoding import decode
from context_ner.tagging import UserError, tag
from context_ner.tagging.books import read_book
from context_ner.tagging.command import CONTEXTS
from context_ner.tagging.mentions import Mention, find_mentions
from context_ner.tagging.outputs import outputs_for, write_outputs


@pytest.fixture(scope="module")
def model(trained, tmp_path_factory):
    folder = shutil.copytree(trained, tmp_path_factory.mktemp("ours") / "model")
    (folder / RECORD_NAME).touch()
    return folder


@pytest.fixture
def novel(stories, tmp_path):
    words = [token for sentence in stories[0].sentences for token in sentence.tokens]
    lines = (" ".join(words[start : start + 7]) for start in range(0, len(words), 7))
    path = tmp_path / "My novel.v2.txt"
    path.write_bytes(("\ufeffChapter 1\r\n\r\n“𝄞” " + "\r\n".join(lines)).encode())
    return path


def mentions_in(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


@pytest.mark.parametrize("context", CONTEXTS)
def test_the_outputs_agree_with_the_text_and_with_each_other(novel, model, tmp_path, context):
    tag(novel, tmp_path / "out", model, context)
    outputs, text = outputs_for(novel, tmp_path / "out"), novel.read_bytes().decode("utf-8-sig")
    mentions = mentions_in(outputs.mentions)
    assert len(mentions) > 5
    assert f"model {model.parent.name}/model, with context: {context}" in outputs.page.read_text()
    assert all(text[m["start"] : m["end"]] == m["text"] for m in mentions)
    assert all(0 <= m["confidence"] <= 1 for m in mentions)
    [book] = read_conll(outputs.conll)
    entities = [(n, s, e) for n, s in enumerate(book.sentences) for e in find_entities(s.tags)]
    assert [(n, "".join(s.tokens[e.start : e.end]), s.tags[e.start]) for n, s, e in entities] == [
        (m["sentence"], "".join(m["text"].split()), f"B-{m['type']}") for m in mentions
    ]
    counts = [int(row["mentions"]) for row in read_csv(outputs.names)]
    assert (sum(counts), counts) == (len(mentions), sorted(counts, reverse=True))


@pytest.mark.parametrize(("context", "decoding"), [("document", "joined"), ("none", "valid_path")])
def test_conll_gets_the_tags_that_a_study_gives(
    stories, model, tmp_path, monkeypatch, context, decoding
):
    monkeypatch.setattr(linear, "cpu_product_type", lambda: torch.float32)
    write_conll(tmp_path / "two.conll", *stories[:2])
    tag([tmp_path / "two.conll"], tmp_path / "out", model, context)
    for story, tagged in zip(stories[:2], read_conll(tmp_path / "out/two.conll"), strict=True):
        text = [sentence.tokens for sentence in story.sentences]
        expected = decode(text, load_tagger(model, [story]).predict_alone(), decoding)
        assert [(s.tokens, s.tags) for s in tagged.sentences] == [*zip(text, expected, strict=True)]


def test_bfloat16_products_give_nearly_the_same_probabilities(stories, model, monkeypatch):
    def chances(dtype):
        monkeypatch.setattr(linear, "cpu_product_type", lambda: dtype)
        predictions = ReadyModel(str(model)).predict(stories[0], "none", skims=False)
        return torch.tensor([sum(word.values()) for p in predictions for word in p.probabilities])

    assert 0 < (chances(torch.bfloat16) - chances(torch.float32)).abs().max() < 0.05


def test_the_document_settles_a_doubtful_mention(tmp_path):
    (tmp_path / "a.txt").write_text("Vell.\n\nVell.\n\nVell.")
    words = [{"B-LOC": 1.0}, {"B-LOC": 1.0}, {"B-PER": 0.6}]
    predictions = [prediction([word, {}]) for word in words]
    alone, pooled = (
        list(find_mentions(read_book(tmp_path / "a.txt"), lambda _: predictions, decoding))[-1]
        for decoding in ("valid_path", "joined")
    )
    assert (alone.type, alone.confidence, pooled.type, pooled.confidence) == (
        "PER",
        0.6,
        "LOC",
        0.567,
    )


def test_a_model_that_opens_names_with_i_loses_none():
    words = [{"I-PER": 0.9}, {"I-PER": 0.9}, {}, {"I-LOC": 0.7}]
    tags = decode([list("abcd")], in_iob2([prediction(words)]), "valid_path")
    assert tags == [("B-PER", "I-PER", "O", "B-LOC")]


def test_where_names_open_with_b_a_stray_i_takes_in_the_word_before():
    words = [{"B-LOC": 0.9}, {}, {"B-PER": 0.3}, {"I-PER": 0.95}]
    tags = decode([list("abcd")], in_iob2([prediction(words)]), "valid_path")
    assert tags == [("B-LOC", "O", "B-PER", "I-PER")]


def test_a_public_model_in_another_scheme_gives_the_same_mentions(novel, trained, tmp_path):
    config = shutil.copytree(trained, tmp_path / "bilou") / "config.json"
    config.write_text(config.read_text().replace('"B-', '"U-').replace('"I-', '"L-'))
    tag(novel, tmp_path / "a", trained)
    tag(novel, tmp_path / "b", config.parent)
    first, second = (mentions_in(outputs_for(novel, tmp_path / out).mentions) for out in "ab")
    assert first == second != []


def test_a_bad_file_loses_no_other_and_nothing_is_overwritten(novel, model, tmp_path):
    (tmp_path / "latin.txt").write_bytes(b"caf\xe9")
    (tmp_path / "gold.conll").write_text("Orla B-SHIP\n")
    files = [tmp_path / name for name in ("latin.txt", "missing.txt", "gold.conll")]
    with pytest.raises(
        UserError, match=r"(?s)3 of 4 files.*not UTF-8.*No such file.*exists already"
    ):
        tag([*files, novel], tmp_path, model)
    assert all(path.exists() for path in outputs_for(novel, tmp_path))
    assert (tmp_path / "gold.conll").read_text() == "Orla B-SHIP\n"


def test_faulty_arguments(novel, tiny_bert, tmp_path):
    with pytest.raises(UserError, match="is no NER model"):
        tag(novel, tmp_path, tiny_bert)
    with pytest.raises(UserError, match="should be one of document, none"):
        tag(novel, tmp_path, context="bm52")
    with pytest.raises(UserError, match="--out: cannot write into"):
        tag(novel, novel)


def test_users_text_stays_text_in_the_table_and_in_a_browser(browser, tmp_path):
    text = "Chapter 1\n\n=Orla <script>alert(1)</script> &amp; <i>Tam"
    (path := tmp_path / "<i>.txt").write_text(text)
    spans = [(11, 16), (17, 25)]
    mentions = [Mention(text[a:b], '"><i>', a, b, 1, 0.5) for a, b in spans]
    outputs = outputs_for(path, tmp_path)
    write_outputs(outputs, read_book(path), mentions, "<i>")
    assert [row["name"] for row in read_csv(outputs.names)] == ["'=Orla", "<script>"]
    browser.get(outputs.page.as_uri())

    def texts(selector):
        return [element.text for element in browser.find_elements(By.CSS_SELECTOR, selector)]

    assert texts("h1, main > *") == ["<i>", *text.split("\n\n")]
    assert texts("main mark") == ["=Orla", "<script>"]
    assert not texts("i, script")
    for link in browser.find_elements(By.CSS_SELECTOR, "a"):
        assert texts(link.get_dom_attribute("href"))
