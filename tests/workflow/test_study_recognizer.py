"""A trained study's recognizer gives that study's tags. test_ready_model.py has a ready one's."""

import shutil

import pandas as pd
import pytest

from context_ner import Method, Recognizer, UserError
from context_ner.bundle import REFERENCE, ROOT
from context_ner.corpus.folds import read_test_set
from context_ner.evaluation.scoring import decode_all
from context_ner.prediction.tagger import PREDICTIONS


def assert_as_in_the_study(results, method, file):
    books = read_test_set(results / "split/documents.json", results / "split/folds.json", 0)
    stored = PREDICTIONS.read(results / "predictions" / file)
    expected = decode_all(stored, books, [method.decoding])[method.k, method.decoding]
    ner = Recognizer.from_study(results, method)
    for book in expected:
        sentences = [sentence.tokens for sentence in book.document.sentences]
        assert ner.predict_tokens(sentences) == list(map(list, book.tags))
    assert any(tag != "O" for book in expected for tags in book.tags for tag in tags)


@pytest.mark.parametrize("decoding", ["plain", "valid_path", "pooled", "joined"])
def test_each_method_gives_exactly_the_studys_tags(finished_study, decoding):
    results = finished_study.results
    assert_as_in_the_study(results, Method("none", 0, decoding), "none/fold0/run0/plain_k0.json")
    assert_as_in_the_study(results, Method("bm25", 2, decoding), "bm25/fold0/run0/plain_k1-2.json")


def test_random_draws_and_skimming_are_the_studys_too(baseline):
    baseline.configure(
        corpus=str(ROOT / "resources/demo_corrected"),  # its names all have capitals
        heuristics=["random"],
        k=[2],
        training={"k": [2], "shared_on": ["none"]},
        prediction={"skim": True},
    )
    baseline.run("metrics", "results/tiny/provenance/config.yaml")
    assert Recognizer.from_study(baseline.results).method.skim
    method = Method("random", 2, "plain")
    assert_as_in_the_study(baseline.results, method, "random/fold0/run0/plain_k2.json")


def test_by_default_the_method_is_the_one_that_the_report_leads_with(finished_study, tmp_path):
    ner = Recognizer.from_study(finished_study.results)
    by_type = pd.read_csv(finished_study.results / "by_type.csv")
    method = ner.method.heuristic, ner.method.decoding
    assert method == tuple(by_type.loc[0, ["heuristic", "decoding"]])
    ner.save_pretrained(tmp_path)
    assert repr(Recognizer.from_pretrained(tmp_path).method) == repr(ner.method)


def test_what_a_study_lacks_is_named(study):
    with pytest.raises(
        UserError, match=r"Its heuristics are bm25, none\. Its values of k are 0, 1"
    ):
        Recognizer.from_study(study.results, Method("before", 1))
    with pytest.raises(UserError, match="has no fold 1"):
        Recognizer.from_study(study.results, fold=1)
    shutil.rmtree(study.results / "models")
    for folder in study.results, REFERENCE / "best":
        with pytest.raises(UserError, match="holds scores, but not the model"):
            Recognizer.from_study(folder)
