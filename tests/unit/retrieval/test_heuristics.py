from collections import Counter
from random import Random

import pytest
from builders import document
from rank_bm25 import BM25Okapi

from context_ner.retrieval.heuristics import DEPTH, HEURISTICS
from context_ner.retrieval.rankings import context_at, first, retrieve
from context_ner.retrieval.training_contexts import draw_contexts

TEN = document(*(f"Word{number}" for number in range(10)))


def rank(book, heuristic, run=0):
    return retrieve([book], heuristic, seed=0, run=run)[book.name]


@pytest.mark.parametrize(
    ("heuristic", "sentence", "k", "context"),
    [
        ("none", 5, 4, ()),
        ("before", 5, 2, (3, 4)),
        ("before", 1, 3, (0,)),
        ("after", 5, 2, (6, 7)),
        ("after", 9, 2, ()),
        ("surrounding", 5, 4, (3, 4, 6, 7)),
        ("surrounding", 0, 4, (1, 2)),
        ("surrounding", 9, 2, (8,)),
    ],
)
def test_local_context(heuristic, sentence, k, context):
    assert context_at(rank(TEN, heuristic)[sentence], k) == context


@pytest.mark.parametrize("heuristic", HEURISTICS)
@pytest.mark.parametrize("length", [1, 2, 9, 50])
def test_never_the_sentence_itself_and_none_twice(heuristic, length):
    # The name is in every sentence, so its BM25 weight is negative.
    rankings = rank(document(*["Orla sang"] * length), heuristic)
    assert len(rankings) == length
    for index, ranking in enumerate(rankings):
        picks = first(ranking, DEPTH)
        assert len(picks) == len(set(picks))
        assert set(picks) <= set(range(length)) - {index}
        if heuristic == "bm25_restricted":
            assert all(abs(pick - index) > 6 for pick in picks)


def test_samenoun_matches_the_inputs_nouns_exactly():
    rankings = rank(document("Orla sang", "orla sang", "Tam saw Orla", "Tam left"), "samenoun")
    assert [sorted(ranking) for ranking in rankings] == [[2], [], [0, 3], [2]]


@pytest.mark.parametrize(("heuristic", "distance"), [("bm25", 0), ("bm25_restricted", 6)])
def test_bm25_ranks_as_rank_bm25_does(stories, heuristic, distance):
    for story in stories:
        texts = [sentence.tokens for sentence in story.sentences]
        reference = BM25Okapi(texts)
        for index, ranking in enumerate(rank(story, heuristic)):
            scores = reference.get_scores(texts[index])
            allowed = [other for other in range(len(texts)) if abs(other - index) > distance]
            assert ranking == sorted(allowed, key=lambda other: -scores[other])


@pytest.mark.parametrize("seed", range(10))
def test_bm25_ranks_as_rank_bm25_does_among_ties_and_negative_weights(seed):
    rng = Random(seed)
    words = "abcdefghijklmnop"[: rng.randint(1, 16)]
    texts = [rng.choices(words, k=rng.randint(1, 9)) for _ in range(rng.randint(1, 120))]
    reference = BM25Okapi(texts)
    for index, ranking in enumerate(rank(document(*map(" ".join, texts)), "bm25_restricted")):
        scores = reference.get_scores(texts[index])
        allowed = [other for other in range(len(texts)) if abs(other - index) > 6]
        assert ranking == sorted(allowed, key=lambda other: -scores[other])[:DEPTH]


def test_bm25_ranks_a_long_document_as_rank_bm25_does():
    rng, words = Random(0), [f"w{n}" for n in range(400)]
    zipf = [1 / (n + 1) for n in range(len(words))]
    texts = [rng.choices(words, zipf, k=rng.randint(1, 20)) for _ in range(1100)]
    reference, rankings = BM25Okapi(texts), rank(document(*map(" ".join, texts)), "bm25")
    for index in range(0, len(texts), 13):
        scores = reference.get_scores(texts[index])
        others = sorted(set(range(len(texts))) - {index}, key=lambda n: (-scores[n], n))
        assert rankings[index] == others[:DEPTH]


def test_random_is_uniform():
    picks = Counter(rank(TEN, "random", run)[4][0] for run in range(900))
    assert len(picks) == 9
    assert all(70 < count < 130 for count in picks.values())


@pytest.mark.parametrize("heuristic", ["random", "samenoun"])
def test_draws_depend_on_the_run_but_not_on_other_documents(stories, heuristic):
    together = retrieve(stories, heuristic, seed=0, run=0)[stories[-1].name]
    assert together == rank(stories[-1], heuristic) != rank(stories[-1], heuristic, run=1)


def test_training_draws_each_heuristic_and_each_k():
    book = document(*["Word"] * 200)
    ks = {"before": [1, 3], "none": [0]}
    rankings = {name: retrieve([book], name, seed=0, run=0) for name in ks}
    contexts = draw_contexts(book, rankings, ks, seed=0)[3:]
    assert {len(context) for context in contexts} == {0, 1, 3}
