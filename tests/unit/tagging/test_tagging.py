import json
import os
import shutil
from collections import Counter

import networkx as nx
import pytest
import torch
from builders import load_tagger, prediction, read_csv, use_bfloat16_products

from context_ner import Method, Recognizer
from context_ner.corpus.conll import read_conll, write_conll
from context_ner.corpus.sentences import split_further
from context_ner.corpus.tags import find_entities
from context_ner.model.fast import linear
from context_ner.model.recipe import RECORD_NAME
from context_ner.prediction.decoding import decode, decode_sentences, opening_with_b
from context_ner.tagging import BookTagger, UserError, tag
from context_ner.tagging.mentions import find_entities_in
from context_ner.tagging.method import CONTEXTS
from context_ner.tagging.outputs import Outputs
from context_ner.tagging.reading.books import read_prose
from context_ner.tagging.reading.short_sentences import in_short_sentences
from context_ner.tagging.sampling import without_opening_capitals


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


@pytest.mark.parametrize(
    "context", [name for name in CONTEXTS if name != "embeddings"]
)  # that one needs a download
def test_the_outputs_agree_with_the_text_and_with_each_other(novel, model, tmp_path, context):
    tag(novel, tmp_path / "out", model, context)
    outputs, text = (
        Outputs(tmp_path / "out", novel.stem).paths,
        novel.read_bytes().decode("utf-8-sig"),
    )
    mentions = mentions_in(outputs[".jsonl"])
    assert len(mentions) > 5
    assert list(mentions[0])[6:] == ["version", "character", "chapter"]
    assert (
        f"model {model.parent.name}/model, with context: {context}" in outputs[".html"].read_text()
    )
    assert all(text[m["start"] : m["end"]] == m["text"] for m in mentions)
    assert all(0 <= m["confidence"] <= 1 for m in mentions)
    [book] = read_conll(outputs[".conll"])
    entities = [(n, s, e) for n, s in enumerate(book.sentences) for e in find_entities(s.tags)]
    assert [(n, "".join(s.tokens[e.start : e.end]), s.tags[e.start]) for n, s, e in entities] == [
        (m["sentence"], "".join(m["text"].split()), f"B-{m['type']}") for m in mentions
    ]
    counts = [int(row["mentions"]) for row in read_csv(outputs[".names.csv"])]
    assert (sum(counts), counts) == (len(mentions), sorted(counts, reverse=True))
    named = Counter(m["character"] for m in mentions if m["character"])
    for table, column in (".characters.csv", "name"), (".chapters.csv", "character"):
        assert {row[column]: int(row["mentions"]) for row in read_csv(outputs[table])} == named
    assert dict(nx.read_gexf(outputs[".gexf"]).nodes(data="mentions")) == named != {}


@pytest.mark.parametrize(("context", "decoding"), [("document", "joined"), ("none", "valid_path")])
def test_conll_gets_the_tags_that_a_study_gives(
    stories, model, tmp_path, monkeypatch, context, decoding
):
    monkeypatch.setattr(linear, "cpu_product_type", lambda: torch.float32)
    write_conll(tmp_path / "two.conll", *stories[:2])
    tag([tmp_path / "two.conll"], tmp_path / "out", model, context, read_all=True, model_spans=True)
    for story, tagged in zip(stories[:2], read_conll(tmp_path / "out/two.conll"), strict=True):
        text = [sentence.tokens for sentence in story.sentences]
        expected = decode(
            without_opening_capitals(text), load_tagger(model, [story]).predict_alone(), decoding
        )
        assert [(s.tokens, s.tags) for s in tagged.sentences] == [*zip(text, expected, strict=True)]


def test_a_packed_model_tags_as_it_is_scored(stories, model, tmp_path):
    packed = shutil.copytree(model, tmp_path / "packed")
    settings = json.loads((packed / "config.json").read_text())
    (packed / "config.json").write_text(json.dumps({**settings, "packed_inputs": True}))
    write_conll(tmp_path / "story.conll", stories[0])
    tag(tmp_path / "story.conll", tmp_path / "out", packed, model_spans=True)
    [tagged] = read_conll(tmp_path / "out/story.conll")

    text = without_opening_capitals([sentence.tokens for sentence in stories[0].sentences])
    [in_passages] = Recognizer.from_pretrained(packed, Method("passage")).read(stories[:1])
    merged, joined = (decode(text, in_passages, decoding) for decoding in ("merged", "joined"))
    assert [sentence.tags for sentence in tagged.sentences] == merged != joined


def test_bfloat16_products_give_nearly_the_same_probabilities(stories, model, monkeypatch):
    def chances(bfloat16):
        [predictions] = Recognizer.from_pretrained(model, bfloat16=bfloat16).read(stories[:1])
        return torch.tensor([sum(word.values()) for p in predictions for word in p.probabilities])

    use_bfloat16_products(monkeypatch)
    assert 0 < (chances(True) - chances(False)).abs().max() < 0.05


def test_the_document_settles_a_doubtful_mention():
    predictions = [prediction([word]) for word in [{"B-LOC": 1.0}, {"B-LOC": 1.0}, {"B-PER": 0.6}]]
    text = [("Vell",)] * 3
    alone, pooled = (
        list(find_entities_in(text, decode_sentences(text, predictions, decoding), titles=True))[-1]
        for decoding in ("valid_path", "joined")
    )
    assert (alone.span.type, alone.confidence) == ("PER", 0.6)
    assert (pooled.span.type, pooled.confidence) == ("LOC", 0.567)


def test_a_title_does_not_lower_a_names_confidence():
    predictions = [prediction([{"B-PER": 0.1}, {"B-PER": 0.9}])]
    text = [("Miss", "Vell")]
    whole, own = (
        next(find_entities_in(text, decode_sentences(text, predictions, "joined"), titles))
        for titles in (True, False)
    )
    assert (whole.span.start, own.span.start, whole.confidence, own.confidence) == (0, 1, 0.9, 0.9)


def test_a_common_noun_that_recurs_and_speaks_or_acts_is_a_person():
    story = (
        "said the Miller | The Miller smiled | to the Miller | the Old Heron quietly nodded | "
        "cried the Old Heron | by the Old Heron | the Abbey stood | the Abbey fell | the Abbey | "
        "said the Cook | the Miller of Vell"
    )
    text = [tuple(sentence.split()) for sentence in story.split("|")]
    chances = [[{"B-ORG": 0.7, "B-PER": 0.2} if w == "Heron" else {} for w in s] for s in text]
    decoded = decode_sentences(text, list(map(prediction, chances)), "valid_path")
    found = [(each.name, each.span.type) for each in find_entities_in(text, decoded, titles=True)]
    assert found == [("Miller", "PER")] * 3 + [("Old Heron", "PER")] * 3
    assert {each.name for each in find_entities_in(text, decoded, titles=False)} == {"Heron"}


def test_from_python_the_model_loads_once_and_nothing_is_written(novel, model, caplog):
    caplog.set_level("INFO", "context_ner")
    tagger = BookTagger(model)
    book, same = tagger.tag_file(novel), tagger.tag_text(novel.read_bytes().decode("utf-8-sig"))
    assert book.mentions == same.mentions
    assert (caplog.text.count("loading"), list(novel.parent.iterdir())) == (1, [novel])
    counts = book.mentions_frame().value_counts("character").to_dict()
    assert book.characters_frame().set_index("name")["mentions"].to_dict() == counts != {}
    assert "character" in tagger.tag_text("...").mentions_frame()


def test_a_model_that_opens_names_with_i_loses_none():
    words = [{"I-PER": 0.9}, {"I-PER": 0.9}, {}, {"I-LOC": 0.7}]
    tags = decode([list("abcd")], opening_with_b([prediction(words)]), "valid_path")
    assert tags == [("B-PER", "I-PER", "O", "B-LOC")]


def test_where_names_open_with_b_a_stray_i_takes_in_the_word_before():
    words = [{"B-LOC": 0.9}, {}, {"B-PER": 0.3}, {"I-PER": 0.95}]
    tags = decode([list("abcd")], opening_with_b([prediction(words)]), "valid_path")
    assert tags == [("B-LOC", "O", "B-PER", "I-PER")]


def test_a_public_model_in_another_scheme_gives_the_same_mentions(novel, trained, tmp_path):
    config = shutil.copytree(trained, tmp_path / "bilou") / "config.json"
    config.write_text(config.read_text().replace('"B-', '"U-').replace('"I-', '"L-'))
    tag(novel, tmp_path / "a", trained)
    tag(novel, tmp_path / "b", config.parent)
    first, second = (mentions_in(tmp_path / out / f"{novel.stem}.jsonl") for out in "ab")
    assert first == second != []


def test_a_bad_file_loses_no_other_and_nothing_is_overwritten(novel, model, tmp_path):
    (tmp_path / "latin.txt").write_bytes(b"caf\xe9")
    (tmp_path / "gold.conll").write_text("Orla B-SHIP\n")
    files = [tmp_path / name for name in ("latin.txt", "missing.txt", "gold.conll")]
    with pytest.raises(
        UserError, match=r"(?s)3 of 4 files.*not UTF-8.*No such file.*exists already"
    ):
        tag([*files, novel], tmp_path, model)
    assert all(path.exists() for path in Outputs(tmp_path, novel.stem).paths.values())
    assert (tmp_path / "gold.conll").read_text() == "Orla B-SHIP\n"


def test_faulty_arguments(novel, tiny_bert, tmp_path):
    with pytest.raises(UserError, match="does not say what its labels mean"):
        tag(novel, tmp_path, tiny_bert)
    with pytest.raises(UserError, match="should be one of document, none"):
        tag(novel, tmp_path, context="bm52")
    with pytest.raises(UserError, match="--out: cannot write into"):
        tag(novel, novel)


def test_overwrite_replaces_outputs_but_no_file_to_tag(novel, model, tmp_path):
    (page := tmp_path / "out/page.html").parent.mkdir()
    page.write_text("<p>Orla left.")
    tag(novel, page.parent, model)
    with pytest.raises(UserError, match="add --overwrite"):
        tag(novel, page.parent, model)
    novel.write_text("it rained.")
    twin = shutil.copy(novel, novel.with_suffix(".md"))
    with pytest.raises(UserError, match=r"(?s)2 of 3.*output of another.*a file to tag"):
        tag([novel, twin, page], page.parent, model, overwrite=True)
    assert (page.parent / f"{novel.stem}.conll").read_text().startswith("it\t")
    assert page.read_text() == "<p>Orla left."


@pytest.mark.parametrize("was_tagged", [False, True])
def test_overwrite_replaces_no_file_of_the_users(novel, model, was_tagged):
    folder = novel.parent / "books"
    folder.mkdir()
    if was_tagged:
        tag(novel, folder, model)
    (gold := folder / f"{novel.stem}.conll").write_text("Orla B-SHIP\n")
    for overwrite in False, True:
        with pytest.raises(UserError, match=r"conll exists already.*Move it away") as error:
            tag(novel, folder, model, overwrite=overwrite)
        assert "--overwrite" not in str(error.value)
    assert gold.read_text() == "Orla B-SHIP\n"


def test_a_file_whose_name_is_not_utf8_is_tagged(novel, model, tmp_path, caplog):
    caplog.set_level("WARNING", "context_ner")  # pytest's workers cannot report such a name
    tag(novel.rename(tmp_path / os.fsdecode(b"caf\xe9.txt")), tmp_path / "out", model)
    assert "<title>caf\ufffd</title>" in next((tmp_path / "out").glob("*.html")).read_text()


@pytest.mark.parametrize("part", ["a", "1.", "a-"])
def test_a_huge_token_is_refused_with_its_line(model, part):
    with pytest.raises(UserError, match="book:2: a token is over the limit"):
        BookTagger(model).tag_text(f"Orla left.\nSo {part * 10_000_000} said.")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            "Alors Orla porta à Vell le pain que la voisine avait cuit pour son frère.",
            "not all Eng",
        ),
        ("and so orla went to vell.", "have no capital"),
    ],
)
def test_a_text_that_the_rules_are_not_for_is_warned_of(model, caplog, text, cause):
    BookTagger(model).tag_text(text)
    assert cause in caplog.text


def test_conll_in_paragraphs_is_tagged_as_it_is_in_sentences(stories, model, tmp_path):
    def lines(sentences):
        return "".join(f"{token}\n" for each in sentences for token in each.tokens) + "\n"

    story = split_further(stories[0]).sentences
    for name, size in ("sentences", 1), ("paragraphs", 5):
        blocks = (lines(story[n : n + size]) for n in range(0, len(story), size))
        (tmp_path / f"{name}.conll").write_text("".join(blocks))
    tagger = BookTagger(model)
    short, long = (
        tagger.tag_file(tmp_path / f"{name}.conll") for name in ("sentences", "paragraphs")
    )
    assert short.characters == long.characters != ()
    assert [m.sentence // 5 for m in short.mentions] == [m.sentence for m in long.mentions]


def test_a_text_with_no_end_marks_is_read_in_short_stretches():
    book = read_prose("then Orla Vell went out and " * 2000, "book")
    [stretches] = in_short_sentences(book)
    assert [span for spans in stretches for span in spans] == book.sentences[0]
    assert max(map(len, stretches)) < 210
    assert all(book.tokens(spans)[0].islower() for spans in stretches)
