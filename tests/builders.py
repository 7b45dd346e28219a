"""Small inputs, and stand-ins for a model, that several test files use."""

import csv
import re

import numpy as np
import pytest

from context_ner.corpus.documents import Document, Sentence
from context_ner.corpus.sentences import split_sentences
from context_ner.evaluation.scoring import decode_all, score
from context_ner.prediction.inputs import ID, Frame, Pieces
from context_ner.prediction.tagger import Prediction, Tagger
from context_ner.recognizer import Method, Recognizer
from context_ner.recognizer.method import ModelOptions

LABELS = ["O", "B-PER", "I-PER", "B-LOC", "I-LOC", "B-ORG", "I-ORG"]
CLS, SEP = 101, 102
WRONG = len(LABELS)


def use_bfloat16_products(monkeypatch):
    """Make this CPU predict as one with bfloat16 does, or skip the test if oneDNN cannot."""
    import torch

    from context_ner.model.fast import linear

    if not torch.ops.mkldnn._is_mkldnn_bf16_supported():
        pytest.skip("oneDNN has no bfloat16 on this CPU")
    monkeypatch.setattr(linear, "cpu_product_type", lambda: torch.bfloat16)


def sentence(text):
    """`Orla/B-PER sang` has a person and an O. Capitalised words count as nouns."""
    rows = [[*word.split("/"), "O"][:2] for word in text.split()]
    tokens, tags = zip(*rows, strict=True)
    return Sentence(tokens, tags, tuple("NNP" if t[0].isupper() else "VB" for t in tokens))


def document(*texts, name="book"):
    return Document(name, tuple(map(sentence, texts)))


def shown(books):
    return [
        [" ".join(map("{}/{}".format, s.tokens, s.tags)).replace("/O", "") for s in book.sentences]
        for book in map(split_sentences, books)
    ]


def pieces(*words):
    """Each word is the list of its pieces' ids."""
    rows = np.array([(piece, 0, 0) for word in words for piece in word])
    return Pieces(rows, np.cumsum([len(word) for word in words]) - 1)


def gold_tagger(documents, split_into_pieces, max_length=512):
    """A stand-in that sees only ids, with the gold tag hidden in the id of each word's last piece.

    It is wrong everywhere else, so it scores 100 only if each tag is read from the right place.
    """

    def disguise(text):
        real = split_into_pieces(text.tokens)
        rows = np.full_like(real.rows, WRONG)
        rows[real.word_ends, ID] = [LABELS.index(tag) for tag in text.tags]
        return Pieces(rows, real.word_ends)

    def classify(inputs):
        assert all(len(item.rows) <= max_length for item in inputs)
        ids = np.concatenate([item.rows[item.read_at, ID] for item in inputs])
        return np.eye(WRONG + 1)[np.minimum(ids, WRONG)]

    encoded = {d.name: [disguise(s) for s in d.sentences] for d in documents}
    return Tagger(encoded, Frame(CLS, SEP, max_length), [*LABELS, "B-WRONG"], classify)


def load_tagger(model, books, skim=False, max_wordpieces=None, **checkpoint):
    """As a study's prediction job loads it."""
    options = ModelOptions(bfloat16=False, max_wordpieces=max_wordpieces)
    return Recognizer(model, Method(skim=skim), options).tagger_for(books, **checkpoint)


def marked(book):
    """The text with its persons in brackets; other entities also show their type."""
    words = list(book.tokens)
    for entity in book.entities:
        words[entity.start] = "[" + words[entity.start]
        words[entity.end - 1] += "]" if entity.type == "PER" else f" {entity.type}]"
    return " ".join(words)


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def save_as_a_spreadsheet_would(path, rows, decisions):
    """Fills in decisions by mention; then semicolons, a byte-order mark, a column more, sorted."""
    rows = [
        {"My notes": "a;\nb", **row, "decision": decisions.get(row["mention"], "")} for row in rows
    ]
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        table = csv.DictWriter(file, list(rows[0]), delimiter=";")
        table.writeheader()
        table.writerows(sorted(rows, key=lambda row: row["mention"], reverse=True))


def prediction(probabilities, number=0, k=0, context=()):
    """For a sentence of `book`, from each word's probabilities of the tags but O."""
    words = tuple(probabilities)
    with_o = [{"O": 1 - sum(word.values()), **word} for word in words]
    tags = tuple(max(word, key=word.get) for word in with_o)
    return Prediction("book", number, k, context, tags, words, truncated=False)


def scored(predictions, documents):
    return score(decode_all(predictions, documents))


def sure_of(tags, **where):
    return prediction(({} if tag == "O" else {tag: 1.0} for tag in tags), **where)


def tagged_book(marked, title="story"):
    """From a text with its names in braces: {Orla} for a person, {Vell|LOC} for another type."""
    from context_ner.tagging import Mention, TaggedBook
    from context_ner.tagging.aliases import Aliases
    from context_ner.tagging.book import with_characters
    from context_ner.tagging.reading.books import read_prose

    pattern = re.compile(r"\{([^|}]*)\|?([^}]*)\}")
    source = read_prose(pattern.sub(r"\1", marked), title)
    mentions, removed = [], 0
    for match in pattern.finditer(marked):
        name, start = match[1], match.start() - removed
        removed += len(match[0]) - len(name)
        sentence = sum(spans[-1][1] <= start for spans in source.documents[0])
        chapter = sum(each.start <= start for each in source.chapters)
        place = start, start + len(name), sentence
        mentions.append(Mention(name, match[2] or "PER", *place, 0.5, None, chapter, name))
    characters = {mention.name: mention.name for mention in mentions if mention.type == "PER"}
    return TaggedBook(
        title, "<i>", with_characters(mentions, Aliases(characters), source), source, characters
    )


def set_width(browser, width):
    """A window cannot be as narrow as a phone."""
    size = {"width": width, "height": 700, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
