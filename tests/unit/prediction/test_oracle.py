from random import Random

import numpy as np
import pytest
from builders import CLS, LABELS, SEP, document, pieces

from context_ner.experiments.experiment import Task
from context_ner.experiments.greedy import GREEDY
from context_ner.experiments.target_first import put_all_context_after
from context_ner.prediction.inputs import ID, Frame, build_inputs
from context_ner.prediction.oracle import (
    SEARCHES,
    picks_as_rankings,
    predict_with_oracle,
    start_searches,
)
from context_ner.prediction.tagger import Tagger, predict_with_heuristic
from context_ner.retrieval.heuristics import HEURISTICS
from context_ner.retrieval.rankings import first, retrieve

FRAME = Frame(CLS, SEP, 512)
CANDIDATES = 16


class Fickle:
    """A model whose errors depend on its whole input, so that context both mends and breaks."""

    def __init__(self, seed, error_rate):
        rng = Random(seed)
        words = ["Orla/B-PER", "Vell/B-LOC", "Tam/I-PER", "sang", "left", "home"]
        self.book = document(*(" ".join(rng.choices(words, k=5)) for _ in range(25)))
        self.encoded = [
            pieces(*([1000 * (index + 1) + LABELS.index(tag)] for tag in sentence.tags))
            for index, sentence in enumerate(self.book.sentences)
        ]
        self.error_rate = error_rate
        self.calls = 0

    def classify(self, inputs):
        self.calls += len(inputs)
        labels = [self.labels_of(item.rows[:, ID])[item.read_at] for item in inputs]
        return np.eye(len(LABELS))[np.concatenate(labels)]

    def labels_of(self, ids):
        wrong = np.random.default_rng(ids).random(len(ids)) < self.error_rate
        return (ids % 1000 + wrong) % len(LABELS)

    def tagger(self):
        return Tagger({"book": self.encoded}, FRAME, LABELS, self.classify)

    def tags(self, sentence, context):
        [item] = build_inputs(self.encoded, sentence, tuple(sorted(context)), FRAME)
        return tuple(LABELS[label] for label in self.labels_of(item.rows[:, ID])[item.read_at])

    def errors(self, sentence, context):
        pairs = zip(self.tags(sentence, context), self.book.sentences[sentence].tags, strict=True)
        return sum(tag != gold for tag, gold in pairs)


def brute_force(model, heuristic, sentence, ranking, k, only_helpful):
    candidates = first(ranking, CANDIDATES)
    if not HEURISTICS[heuristic].is_scored:
        candidates.sort()
    gain = {c: model.errors(sentence, []) - model.errors(sentence, [c]) for c in candidates}
    kept = sorted(candidates, key=gain.get, reverse=True)[:k]
    kept = [other for other in kept if gain[other] > 0 or not only_helpful]
    return tuple(sorted(kept)), model.tags(sentence, kept)


@pytest.mark.parametrize("heuristic", list(HEURISTICS)[1:])
@pytest.mark.parametrize("error_rate", [0.02, 0.2, 0.6])
@pytest.mark.parametrize("only_helpful", [False, True])
def test_the_oracle_agrees_with_brute_force(tmp_path, heuristic, error_rate, only_helpful):
    model = Fickle(heuristic, error_rate)
    books = [model.book]
    rankings = retrieve(books, heuristic, 0, 0)
    is_scored = HEURISTICS[heuristic].is_scored
    searches = start_searches(model.tagger(), books, rankings, CANDIDATES, is_scored)
    for k in [1, 2, 6, 3, 16]:
        # Each k carries on from a stored search, as a job for a further k does.
        SEARCHES.write(tmp_path / "searches.json", searches)
        searches = SEARCHES.read(tmp_path / "searches.json")
        predictions = predict_with_oracle(model.tagger(), books, searches, k, only_helpful)
        assert [(p.context, p.tags) for p in predictions] == [
            brute_force(model, heuristic, sentence, ranking, k, only_helpful)
            for sentence, ranking in enumerate(rankings["book"])
        ]


def test_a_sentence_without_errors_costs_one_try():
    model = Fickle(0, error_rate=0)
    books, tagger = [model.book], model.tagger()
    searches = start_searches(tagger, books, retrieve(books, "bm25", 0, 0), CANDIDATES, True)
    predict_with_oracle(tagger, books, searches, k=1)
    assert model.calls == 2 * len(model.book.sentences)


def searched(model, ks):
    books, tagger = [model.book], model.tagger()
    searches = start_searches(tagger, books, retrieve(books, "bm25", 0, 0), 6, True)
    return searches, {k: predict_with_oracle(tagger, books, searches, k) for k in ks}


@pytest.mark.parametrize("error_rate", [0.05, 0.3, 0.6])
def test_the_greedy_oracle_agrees_with_brute_force(error_rate):
    model = Fickle(1, error_rate)
    searches, _ = searched(model, [1])
    predictions = list(GREEDY.predict(Task(model.tagger(), [model.book], {}, [1, 2, 4], searches)))
    assert len(predictions) == 3 * len(searches)
    for p in predictions:
        steps = [()]
        for _ in range(p.k):
            left = [c for c in searches[p.sentence].candidates if c not in steps[-1]]
            options = [tuple(sorted((*steps[-1], other))) for other in left]
            steps.append(min(options, key=lambda step: model.errors(p.sentence, step)))
        assert p.context == min(steps, key=lambda step: model.errors(p.sentence, step))
        assert p.tags == model.tags(p.sentence, p.context)
    assert error_rate < 0.3 or any(len(p.context) > 1 for p in predictions)


def test_an_oracles_picks_give_its_own_model_the_oracles_predictions():
    model = Fickle(2, 0.2)
    searches, by_k = searched(model, [1, 2, 4])
    for k, predictions in by_k.items():
        assert predict_with_heuristic(model.tagger(), picks_as_rankings(searches), k) == predictions


def test_with_the_target_first_its_context_follows_it_and_is_read_anew():
    model = Fickle(3, 0.5)
    tagger, query = model.tagger(), ("book", 4, (1, 2, 7))
    tagger.predict([query, ("book", 4, ())], k=3)
    tagger.rearrange_context(put_all_context_after)
    [moved, _] = tagger.predict([query, ("book", 4, ())], k=3)
    assert model.calls == 3
    target, *context = (model.encoded[n].rows[:, ID] for n in (4, 1, 2, 7))
    labels = model.labels_of(np.concatenate([[CLS], target, [SEP], *context, [SEP]]))
    assert moved.tags == tuple(LABELS[label] for label in labels[1:6])
