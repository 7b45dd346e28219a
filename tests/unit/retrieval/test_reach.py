"""Limits on how far retrieval and pooling reach."""

from random import Random

import numpy as np
import pytest
from builders import CLS, LABELS, SEP, document, pieces

from context_ner.evaluation.scoring import decode_all, part_words_for, score
from context_ner.prediction.decoding import decode
from context_ner.prediction.inputs import ID, Frame
from context_ner.prediction.retriever_callbacks import Model
from context_ner.prediction.tagger import Prediction, Tagger
from context_ner.retrieval.groups import parts_of
from context_ner.retrieval.heuristics import HEURISTICS
from context_ner.retrieval.rankings import first, retrieve
from context_ner.retrieval.training_contexts import openings

WORDS = ["Orla/B-PER", "Vell/B-LOC", "sang", "left", "home", "at", "dawn"]


def long_book(seed, sentences=150):
    rng = Random(seed)
    sizes = rng.choices([1, 2, 9, 30, 250], [20, 20, 20, 10, 1], k=sentences)
    return document(*(" ".join(rng.choices(WORDS, k=size)) for size in sizes))


def text_of(book):
    return [sentence.tokens for sentence in book.sentences]


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("reach", [210, 600])
def test_no_heuristic_reaches_past_its_part(seed, reach):
    book = long_book(seed)
    parts = parts_of(text := text_of(book), reach)
    assert [n for part in parts for n in part] == list(range(len(text)))
    assert len(parts) > 1
    assert all(sum(len(text[n]) for n in part) <= reach or len(part) == 1 for part in parts)
    for name in HEURISTICS:
        rankings = retrieve([book], name, 0, 0, reach=reach)["book"]
        assert all(set(first(rankings[n], 32)) <= {*part} - {n} for part in parts for n in part)
    assert retrieve([book], "passage", 0, 0, reach=reach) == retrieve([book], "passage", 0, 0)
    bm25 = retrieve([book], "bm25", 0, 0, reach=reach)["book"]
    assert all(len(bm25[n]) == min(32, len(part) - 1) for part in parts for n in part)


def test_a_reach_beyond_the_document_changes_nothing():
    books = [long_book(0)]
    for name in HEURISTICS:
        assert retrieve(books, name, 0, 1, reach=10**6) == retrieve(books, name, 0, 1)


def test_the_opening_that_trains_holds_all_its_own_context():
    [opening] = openings([book := long_book(1)], 600)
    count = len(opening.sentences)
    assert (opening.name, opening.sentences) == (book.name, book.sentences[:count])
    rankings = retrieve([book], "concordance", 0, 0, reach=600)["book"]
    assert max(n for ranking in rankings[:count] for n in ranking) < count < 100


def test_a_retriever_asks_the_model_about_its_own_part():
    def classify(inputs):
        read.extend(item.rows[:, ID].tolist() for item in inputs)
        return np.eye(len(LABELS))[[0] * len(inputs)]

    read, encoded = [], {"book": [pieces([n]) for n in range(9)]}
    tagger = Tagger(encoded, Frame(CLS, SEP, 512), LABELS, classify)
    Model(tagger, "book", set(), range(5, 8)).predict(1, [0, 2])
    assert read == [[CLS, 5, SEP, 6, SEP, 7, SEP]]


def test_pooling_stays_within_its_reach():
    text = [("Vell", *["and"] * 199)] * 3
    chances = [({tag: 0.99}, *[{}] * 199) for tag in ("B-PER", "B-LOC", "B-LOC")]
    rows = [Prediction("book", n, 0, (), (), each, False) for n, each in enumerate(chances)]
    by_reach = {r: [tags[0] for tags in decode(text, rows, "pooled", r)] for r in (None, 210)}
    assert by_reach == {None: ["B-LOC"] * 3, 210: ["B-PER", "B-LOC", "B-LOC"]}


def test_a_few_long_documents_are_counted_by_parts_with_the_same_scores():
    book = long_book(2, sentences=900)
    rows = [
        Prediction("book", n, 0, (), s.tags[::-1], (), False) for n, s in enumerate(book.sentences)
    ]
    cells = decode_all(rows, [book])
    (whole, _), (scores, counts) = score(cells), score(cells, (), part_words_for([book]))
    assert scores.equals(whole)
    assert counts["document"].unique().tolist()[:2] == ["book, part 1", "book, part 2"]
    assert part_words_for([book] * 5) is part_words_for([long_book(2)]) is None
