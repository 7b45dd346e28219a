"""Files that version 0.1.0 stored. tests/released/README.md says how they were made."""

import shutil
from pathlib import Path

import pandas as pd
import pytest
from builders import load_tagger

from context_ner.corpus.documents import DOCUMENTS
from context_ner.corpus.folds import read_test_set
from context_ner.corpus.metrics import METRICS
from context_ner.corpus.reading import read_corpus
from context_ner.evaluation.scoring import decode_all, score
from context_ner.files.storage import check_seal
from context_ner.model.recipe import RECORD_NAME, TRAINING_RECORD
from context_ner.prediction.oracle import SEARCHES
from context_ner.prediction.tagger import PREDICTIONS, predict_with_heuristic
from context_ner.report.comparison import compare
from context_ner.report.merging import merge
from context_ner.retrieval.rankings import RANKINGS, retrieve

RELEASED = Path(__file__).parents[1] / "released"
STUDY = RELEASED / "study"
MODEL = STUDY / "models/bm25/fold0/run0"
PREDICTED = STUDY / "predictions/bm25/fold0/run0"


@pytest.fixture(scope="module")
def books():
    return read_test_set(STUDY / "split/documents.json", STUDY / "split/folds.json", 0)


def assert_scores_as_stored(predictions, books, oracle):
    stored = pd.read_csv(STUDY / "metrics.csv").query(f"k == 1 and oracle == {oracle}")
    scores, _ = score(decode_all(predictions, books, list(stored["decoding"])))
    pd.testing.assert_frame_equal(
        scores.query("k == 1").set_index("decoding")[METRICS],
        stored.set_index("decoding")[METRICS],
        atol=1e-4,
    )


def test_its_predictions_give_the_same_scores(books):
    assert_scores_as_stored(PREDICTIONS.read(PREDICTED / "oracle_k1.json"), books, oracle=True)
    assert len(SEARCHES.read(PREDICTED / "searches_k1.json")) == sum(
        len(b.sentences) for b in books
    )


def test_its_model_gives_the_same_scores(books):
    check_seal(MODEL)
    assert len(TRAINING_RECORD.read(MODEL / RECORD_NAME).documents) == 4
    rankings = RANKINGS.read(STUDY / "rankings/bm25/run0.json")
    assert rankings == retrieve(DOCUMENTS.read(STUDY / "split/documents.json"), "bm25", 0, 0)
    predictions = predict_with_heuristic(load_tagger(MODEL, books), rankings, 1)
    assert_scores_as_stored(predictions, books, oracle=False)


def test_its_tables_give_a_report_and_a_comparison(tmp_path):
    merge([str(STUDY)], tmp_path / "again")
    assert (tmp_path / "again/metrics.csv").read_text() == (STUDY / "metrics.csv").read_text()
    assert "over 4 test documents" in compare(f"{STUDY},bm25", f"{STUDY},none")


def test_its_review_decisions_give_the_same_corpus(empty):
    shutil.copytree(RELEASED / "review", empty.folder / "review/tiny")
    empty.configure(study="tiny", heuristics=[], oracles=[], correction={"model": None})
    empty.run("corrected")
    stored = DOCUMENTS.read(STUDY / "split/documents.json")
    assert tags_of(read_corpus(empty.results / "corrected")) == tags_of(stored)


def tags_of(documents):
    return [tag for document in documents for s in document.sentences for tag in s.tags]
