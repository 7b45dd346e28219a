"""Values that were recomputed from the paper's corpus. They need CONTEXT_NER_MIRROR."""

from collections import Counter
from functools import cache

import nltk
import pytest
import yaml
from builders import gold_tagger, scored

from context_ner.bundle import ROOT
from context_ner.corpus.assumptions import count_exceptions
from context_ner.corpus.documents import tokens_of
from context_ner.corpus.english import is_english
from context_ner.corpus.parts_of_speech import RESOURCE, fetch_tagger, with_parts_of_speech
from context_ner.corpus.public import PUBLIC_CORPORA
from context_ner.corpus.reading import describe, read_corpus
from context_ner.corpus.sentences import split_sentences
from context_ner.corpus.sources import fetch_corpus
from context_ner.corpus.tags import find_entities
from context_ner.correction.alignment import answer_for
from context_ner.correction.evaluation import Case, score_corrections
from context_ner.correction.evidence import Evidence
from context_ner.correction.normalisation import FORM_RULES, Form, read_books
from context_ner.correction.questions import ask_questions
from context_ner.model.encoder import Encoder
from context_ner.names.variants import name_variants, read_character_list
from context_ner.prediction.oracle import predict_with_oracle, start_searches
from context_ner.prediction.tagger import predict_with_heuristic
from context_ner.retrieval.heuristics import HEURISTICS
from context_ner.retrieval.rankings import retrieve
from context_ner.study.unsuitable_methods import LIMITS, MOST_SKIMMED


@pytest.fixture(scope="module")
def downloads(mirror, tmp_path_factory):
    folder = tmp_path_factory.mktemp("downloads")
    fetch_corpus("dekker", "texts", folder / "released", mirror)
    fetch_corpus("dekker", "characters", folder / "characters", mirror)
    fetch_corpus("dekker-original", "texts", folder / "original", mirror)
    return folder


@pytest.fixture(scope="module")
def books(downloads):
    return [split_sentences(document) for document in read_corpus(downloads / "released")]


@pytest.fixture(scope="module")
def rankings(books, tmp_path_factory):
    @cache
    def rankings(heuristic):
        if not HEURISTICS[heuristic].needs_pos:
            return retrieve(books, heuristic, 0, 0)
        try:
            nltk.data.find(RESOURCE)
        except LookupError:
            pytest.skip("NLTK's tagger is not installed")
        folder = tmp_path_factory.mktemp("nltk_data")
        fetch_tagger(folder)
        return retrieve(with_parts_of_speech(books, folder), heuristic, 0, 0)

    return rankings


@pytest.fixture(scope="module")
def stand_in(books, tiny_bert):
    # This tokenizer spells most words out, so far more inputs pass 512 pieces than with BERT's.
    return gold_tagger(books, Encoder(tiny_bert, ["O"]).split_into_pieces)


def test_counts(books):
    assert describe(books) == {
        "documents": 40,
        "sentences": 12_575,
        "tokens": 213_033,
        "entities": {"PER": 4_476, "LOC": 886, "ORG": 201},
    }
    lengths = [len(book.sentences) for book in books]
    assert (min(lengths), max(lengths)) == (90, 833)
    tags = [sentence.tags for book in books for sentence in book.sentences]
    assert sum(t[entity.start][0] == "I" for t in tags for entity in find_entities(t)) == 36


def test_sentences_with_a_samenoun_candidate(rankings):
    assert sum(bool(r) for book in rankings("samenoun").values() for r in book) == 10_897


def test_share_of_bm25_best_picks_within_six_sentences(rankings):
    near = [abs(r[0] - n) <= 6 for book in rankings("bm25").values() for n, r in enumerate(book)]
    assert round(100 * sum(near) / len(near), 1) == 16.5


@pytest.mark.parametrize("heuristic", [name for name in HEURISTICS if name != "embeddings"])
def test_gold_stand_in_scores_100(books, rankings, stand_in, heuristic):
    ks = [0] if heuristic == "none" else range(1, 7)
    predictions = [p for k in ks for p in predict_with_heuristic(stand_in, rankings(heuristic), k)]
    scores, _ = scored(predictions, books)
    assert scores["f1"].tolist() == [100] * len(ks)
    has_short_inputs = heuristic in ("none", "names") or HEURISTICS[heuristic].is_grouped
    assert has_short_inputs or scores["truncated"].max() > 100


def test_with_no_error_to_fix_an_oracle_keeps_the_heuristics_own_picks(books, rankings, stand_in):
    searches = start_searches(stand_in, books, rankings("bm25"), candidates=16, is_scored=True)
    picked = predict_with_oracle(stand_in, books, searches, 6)
    assert picked == predict_with_heuristic(stand_in, rankings("bm25"), 6)


def test_the_original_annotations_and_their_correction_without_a_model(downloads):
    form = Form(list(FORM_RULES), {"PERSON": "PER"})
    rules = yaml.safe_load((ROOT / "studies/correction.yaml").read_text())["correction"]["apply"]
    original, released = (
        read_books(downloads / name, form)[0] for name in ("original", "released")
    )
    cases = []
    for book, reference in zip(original, released, strict=True):
        listed = read_character_list(downloads / f"characters/{book.name}.characters")
        questions = ask_questions(Evidence(book, name_variants(listed), None), rules, [])
        cases.append(Case(book, "", questions, answer_for(book, reference), None))
    scores = score_corrections(cases).query("type == 'PER'").set_index("stage")
    assert scores.loc["before"].iloc[-3:].astype(float).round(1).tolist() == [93.0, 75.8, 83.5]
    assert scores.loc["after", "f1"] > 92


@pytest.mark.parametrize("name", [name for name in PUBLIC_CORPORA if name != "dekker-original"])
def test_what_a_study_assumes_of_a_public_corpus_is_true(mirror, tmp_path, name):
    known = PUBLIC_CORPORA[name]
    fetch_corpus(name, "texts", tmp_path / "corpus", mirror)
    books = [split_sentences(book) for book in known.read(tmp_path / "corpus")]
    assert [*describe(books).values()][:3] == [known.documents, known.sentences, known.words]
    assert is_english(tokens_of(*books)) == known.is_english
    counts = sum((count_exceptions(book, {}) for book in books), Counter())
    assert (counts["skimmed"] <= MOST_SKIMMED * counts["mentions"]) == known.may_skim
    if known.is_a_part:  # NCBI's names lack capitals, and no shipped study relies on them
        return
    assert all(counts[kind] <= most * counts["mentions"] for kind, (most, _) in LIMITS.items())
