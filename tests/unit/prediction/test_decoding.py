from itertools import pairwise, product
from random import Random

import numpy as np
import pytest
from builders import LABELS, prediction

from context_ner.corpus.tags import continues
from context_ner.prediction.decoding import best_valid_path, decode

PERSON, PLACE = {"B-PER": 0.99}, {"B-LOC": 0.99}


def decoded(decoding, *sentences):
    """A sentence maps each of its words to the probabilities of its tags."""
    predictions = [prediction(sentence.values()) for sentence in sentences]
    return [" ".join(tags) for tags in decode(list(map(list, sentences)), predictions, decoding)]


def is_valid(tags):
    return all(tag[0] != "I" or continues(before, tag) for before, tag in pairwise(["O", *tags]))


@pytest.mark.parametrize("seed", range(30))
def test_the_valid_path_is_the_likeliest_of_all_valid_ones(seed):
    rows = np.random.default_rng(seed).dirichlet([0.5] * len(LABELS), size=1 + seed % 4)
    paths = filter(is_valid, product(LABELS, repeat=len(rows)))
    best = max(paths, key=lambda tags: np.prod(rows[range(len(rows)), [*map(LABELS.index, tags)]]))
    assert best_valid_path(rows, tuple(LABELS)) == best


def test_a_name_has_one_type_on_a_valid_path():
    name = {"Port": PLACE, "Orla": {"I-PER": 0.6, "I-LOC": 0.4}}
    assert decoded("plain", name) == ["B-LOC I-PER"]
    assert decoded("valid_path", name) == ["B-LOC I-LOC"]


def test_a_doubtful_mention_follows_the_others():
    book = [{"Vell": {"B-PER": 0.6, "B-LOC": 0.4}}, {"in": {}, "Vell": PLACE}, {"Vell": PLACE}]
    assert decoded("valid_path", *book)[0] == "B-PER"
    assert decoded("pooled", *book) == ["B-LOC", "O B-LOC", "B-LOC"]


def test_a_missed_mention_is_found():
    book = [{"Croaker": {"B-PER": 0.2}}, *[{"said": {}, "Croaker": PERSON}] * 5]
    assert decoded("pooled", *book)[0] == "B-PER"


def test_pooling_leaves_the_start_of_a_name_where_it_was():
    book = [{"Orla": PERSON, "Finch": {"I-PER": 0.99}}, *[{"Finch": PERSON}] * 9]
    assert decoded("pooled", *book)[:2] == ["B-PER I-PER", "B-PER"]


def test_a_name_in_capitals_follows_its_other_mentions():
    assert decoded("pooled", {"ORLA": {"B-PER": 0.2}}, *[{"Orla": PERSON}] * 3)[0] == "B-PER"


def test_the_halves_of_a_name_are_joined_unless_the_model_is_certain():
    halves = {"Big": PERSON, "Brother": {"B-PER": 0.8, "I-PER": 0.2}}
    assert decoded("pooled", halves) == ["B-PER B-PER"]
    assert decoded("joined", halves) == ["B-PER I-PER"]
    assert decoded("joined", {"Tam": {"B-PER": 1}, "Orla": {"B-PER": 1}}) == ["B-PER B-PER"]


def test_merging_keeps_a_word_that_the_model_takes_for_the_start_of_a_second_name():
    halves = {"Bag": {"B-LOC": 0.99}, "End": {"B-LOC": 0.95, "I-LOC": 0.01}}
    assert decoded("joined", halves) == ["B-LOC O"]
    assert decoded("merged", halves) == ["B-LOC I-LOC"]
    assert decoded("merged", {"Orla": PERSON, "Vell": {"B-LOC": 0.95}}) == ["B-PER B-LOC"]


def test_words_in_lower_case_are_not_pooled():
    book = [{"the": {}}, *[{"the": PERSON}] * 9]
    assert decoded("pooled", *book)[0] == "O"


@pytest.mark.parametrize("decoding", ["valid_path", "pooled", "joined", "merged"])
def test_a_book_without_names(decoding):
    assert decoded(decoding, {"It": {}, "rained": {}}) == ["O O"]


@pytest.mark.parametrize("seed", range(20))
def test_every_word_gets_a_tag_on_a_valid_path(seed):
    rng = Random(seed)
    words = ["Orla", "Vell", "The", "the", "sang"]
    book = [
        {word: {tag: rng.random() / 2 for tag in rng.sample(LABELS[1:], 2)} for word in chosen}
        for chosen in (rng.sample(words, rng.randint(1, 5)) for _ in range(8))
    ]
    for sentence, tags in zip(book, map(str.split, decoded("pooled", *book)), strict=True):
        assert len(tags) == len(sentence)
        assert is_valid(tags)
