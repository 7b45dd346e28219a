from random import Random

import numpy as np
import pytest
from builders import CLS, LABELS, SEP, document, pieces

from context_ner.prediction.inputs import ID, Frame
from context_ner.prediction.tagger import Tagger, predict_with_heuristic
from context_ner.retrieval.groups import MOST_WORDS
from context_ner.retrieval.heuristics import DEPTH
from context_ner.retrieval.rankings import retrieve


def stand_in(sentences, max_length=512):
    """Each piece's label is its id. Returns the tagger, and the inputs that it has been given."""
    given = []

    def classify(inputs):
        given.extend(item.rows[:, ID].tolist() for item in inputs)
        return np.eye(len(LABELS))[np.concatenate([item.rows[item.read_at, ID] for item in inputs])]

    frame = Frame(CLS, SEP, max_length, is_packed=True)
    return Tagger({"book": sentences}, frame, LABELS, classify), given


def groups(book, heuristic):
    rankings = retrieve([book], heuristic, seed=0, run=0)["book"]
    return sorted({tuple(sorted([number, *ranking])) for number, ranking in enumerate(rankings)})


def test_sentences_that_are_each_others_context_share_one_input_with_no_separator():
    tagger, given = stand_in([pieces([1]), pieces([0], [3]), pieces([5])])
    found = tagger.predict([("book", 0, (1,)), ("book", 1, (0,)), ("book", 2, ())], k=1)
    assert [each.tags for each in found] == [("B-PER",), ("O", "B-LOC"), ("B-ORG",)]
    assert given == [[CLS, 1, 0, 3, SEP], [CLS, 5, SEP]]


def test_all_of_a_words_pieces_decide():
    [found] = stand_in([pieces([0, 1, 1, 3])])[0].predict_alone()
    assert (found.tags, found.probabilities) == (("B-PER",), ({"B-PER": 0.5, "B-LOC": 0.25},))


def test_a_skipped_sentence_is_context_but_stays_untagged():
    tagger, given = stand_in([pieces([1]), pieces([3])])
    tagger.skip("book", [0])
    found = tagger.predict([("book", 0, (1,)), ("book", 1, (0,))], k=1)
    assert ([each.tags for each in found], given) == ([("O",), ("B-LOC",)], [[CLS, 1, 3, SEP]])


@pytest.mark.parametrize("heuristic", ["passage", "concordance", "bm25"])
def test_every_word_gets_its_own_tag_whatever_is_cut(heuristic):
    rng = Random(0)
    for _ in range(20):
        gold = [rng.choices(range(7), k=rng.choice([1, 4, 90])) for _ in range(rng.randint(1, 12))]
        book = document(*(" ".join(f"Name{rng.randrange(9)}" for _ in tags) for tags in gold))
        sentences = [pieces(*([tag] * rng.randint(1, 3) for tag in tags)) for tags in gold]
        tagger, given = stand_in(sentences, max_length := rng.choice([16, 512]))
        rankings = retrieve([book], heuristic, seed=0, run=0)
        found = predict_with_heuristic(tagger, rankings, k=rng.choice([2, DEPTH]))
        assert [[LABELS.index(tag) for tag in each.tags] for each in found] == gold
        assert max(map(len, given)) <= max_length


@pytest.mark.parametrize("heuristic", ["passage", "concordance"])
def test_each_sentence_is_in_one_group_of_limited_size(heuristic):
    rng = Random(0)
    for longest in (1, 30, 300):
        lengths = [rng.randint(1, longest) for _ in range(80)]
        book = document(*(f"Name{rng.randrange(9)} " * length for length in lengths))
        found = groups(book, heuristic)
        assert sorted(number for group in found for number in group) == list(range(80))
        assert all(sum(lengths[n] for n in g) <= MOST_WORDS for g in found if len(g) > 1)


def test_a_passage_is_consecutive_and_a_concordance_shares_its_rarest_name():
    filler = " la" * (MOST_WORDS // 2 - 2)
    texts = ["Tam Orla", "Tam", "la", "Orla", "Tam", "la"]
    book = document(*(text + filler for text in texts))
    assert groups(book, "passage") == [(0, 1), (2, 3), (4, 5)]
    assert groups(book, "concordance") == [(0, 3), (1, 4), (2, 5)]
