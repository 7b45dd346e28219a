"""What each costly step makes of a tiny input. Users' stored results are reused on this promise."""

import json
import os
import shutil
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

import pytest
import torch
from builders import load_tagger, scored

from context_ner.corpus.documents import DOCUMENTS, tokens_of
from context_ner.corpus.folds import FOLDS
from context_ner.corpus.sources import local_path
from context_ner.evaluation.scoring import decode_all, score
from context_ner.model.embeddings import SentenceEncoder
from context_ner.model.encoder import Encoder
from context_ner.model.fast import linear
from context_ner.model.loading import fetch_encoder
from context_ner.model.recipe import Recipe
from context_ner.model.training import train
from context_ner.prediction.decoding import DECODINGS
from context_ner.prediction.oracle import (
    SEARCHES,
    picks_as_rankings,
    predict_with_oracle,
    start_searches,
)
from context_ner.prediction.retriever_callbacks import consult
from context_ner.prediction.tagger import PREDICTIONS, predict_with_heuristic
from context_ner.recognizer.second_opinion import ask_model
from context_ner.retrieval.rankings import RANKINGS, retrieve
from context_ner.retrieval.training_contexts import draw_contexts
from context_ner.steps.downloads import Download, ModelDownload
from context_ner.steps.prediction import PredictionStep
from context_ner.steps.reading import AskingTheModel, Embedding
from context_ner.steps.step import Identified
from context_ner.steps.training import TrainingStep
from context_ner.tagging import BookTagger

TESTS = Path(__file__).parents[2]
MODEL = TESTS / "released/study/models/bm25/fold0/run0"
PACKED = Recipe(6, 2, 2e-3, "linear", shuffle=True, nameless_share=0.2, packed=True)
STEPS = Download, AskingTheModel, TrainingStep, PredictionStep, Embedding
VERSIONS = {step.kind: step.version for step in STEPS}
GROUPED = {"concordance": [32], "passage": [32]}


@pytest.fixture(autouse=True)
def in_float32(monkeypatch):
    """So that all processors agree to four digits."""
    monkeypatch.setattr(linear, "cpu_product_type", lambda: torch.float32)


def assert_as_pinned(name, outputs, *steps):
    file, now = TESTS / f"pinned/{name}.json", {step: VERSIONS[step] for step in steps or [name]}
    pinned = json.loads(file.read_text())
    version = pinned.pop("version")
    if version != now and os.environ.get("REPIN"):
        rounded = {key: round(float(number), 4) for key, number in outputs.items()}
        file.write_text(json.dumps({"version": now, **rounded}, indent=1) + "\n")
        return
    assert version == now, "Pin the new version's outputs: REPIN=1 make test-fast"
    assert outputs == pytest.approx(pinned, rel=5e-4, abs=2e-4), (
        f"The results of {' or '.join(now)} changed, so users' stored ones are stale. "
        "If you meant that, raise its version in steps/, and run REPIN=1 make test-fast."
    )


def trained_on(books, ks, recipe):
    rankings = {name: retrieve(books, name, 0, 0) for name in ks}
    contexts = {book.name: draw_contexts(book, rankings, ks, 0) for book in books}
    return train(MODEL, books, contexts, recipe, seed=0)


def summary(name, predictions, books):
    return {
        f"{name}: F1": scored(predictions, books)[0]["f1"].item(),
        f"{name}: context": sum(sum(p.context) for p in predictions),
        f"{name}: probabilities": sum(
            sum(w.values()) for p in predictions for w in p.probabilities
        ),
    }


def test_downloading_a_model(tmp_path):
    fetch_encoder(str(MODEL), tmp_path)
    encoder = Encoder(tmp_path)
    weights = sum(each.abs().sum().item() for each in encoder.model.parameters())
    pieces = encoder.split_into_pieces(["Orla", "left", "Vell"]).rows.sum()
    assert_as_pinned("download", {"weights": weights, "pieces": pieces})


def test_the_correction_models_pass(stories, tmp_path):
    opinions = ask_model(MODEL, stories[:3], tmp_path)
    sums = {name: sum(sum(o.values()) for o in book.values()) for name, book in opinions.items()}
    assert_as_pinned("ask_model", sums)


def test_embedding(stories):
    vectors = SentenceEncoder(str(MODEL)).embed([s.tokens for s in stories[0].sentences])
    assert_as_pinned("embed", {"first": vectors[:, 0].sum(), "all": abs(vectors).sum()})


def test_training(stories):
    outputs, mixed = {}, {"bm25": [1, 2], "none": [0], "surrounding": [2]}
    for name, ks, recipe in (
        ("paper", mixed, Recipe(2, 8, 2e-3, "constant", shuffle=False)),
        ("target loss", mixed, Recipe(2, 8, 2e-3, "linear", shuffle=True, loss_on_context=False)),
        ("packed", GROUPED, PACKED),
    ):
        losses = trained_on(stories[:3], ks, recipe).losses
        outputs |= {f"{name}: first": losses[0], f"{name}: last": losses[-1]}
        outputs[f"{name}: all"] = sum(losses)
    assert_as_pinned("train", outputs)


def test_prediction_and_the_oracle(stories):
    books, outputs = stories[4:], {}
    tagger = load_tagger(MODEL, books)
    for name in ("names", "reranker", "surrounding", "bm25"):
        rankings, _ = consult(name, tagger, books, retrieve(books, name, 0, 0), 4)
        outputs |= summary(name, predict_with_heuristic(tagger, rankings, 2), books)
    searches = start_searches(tagger, books, rankings, 4, is_scored=True)
    outputs |= summary("oracle", predict_with_oracle(tagger, books, searches, 2), books)

    packed = load_tagger(MODEL, books, skim=True)
    packed.frame = replace(packed.frame, is_packed=True)
    predictions = predict_with_heuristic(packed, retrieve(books, "passage", 0, 0), 32)
    assert_as_pinned("predict", outputs | summary("packed", predictions, books))


def test_the_best_method_from_training_to_its_score(stories, tmp_path):
    """Packed inputs, skimming and every decoding, as in studies/best.yaml."""
    books = stories  # with those that it trained on, since so tiny a model gets few others right
    trained_on(books[:5], GROUPED, replace(PACKED, epochs=20))[0].save(tmp_path)
    tagger, outputs = load_tagger(tmp_path, books, skim=True), {}
    assert tagger.frame.is_packed and tagger.skipped
    for name in GROUPED:
        predictions = predict_with_heuristic(tagger, retrieve(books, name, 0, 0), 32)
        scores, _ = score(decode_all(predictions, books, DECODINGS))
        outputs |= {f"{name}, {row.decoding}": row.f1 for row in scores.itertuples()}
    assert_as_pinned("best_method", outputs, "train", "predict")


@pytest.fixture
def third_party(tmp_path):
    """The tiny model without the files that mark it as ours."""
    hidden = shutil.ignore_patterns("training.json", ".*")
    return shutil.copytree(MODEL, tmp_path / "model", ignore=hidden)


def test_a_third_party_model_in_a_study_in_correction_and_in_tag(stories, third_party, tmp_path):
    books, outputs = stories[3:], {}
    tagger = load_tagger(third_party, books)
    for name, k in ("none", 0), ("passage", 32), ("bm25", 2), ("names", 2):
        rankings, _ = consult(name, tagger, books, retrieve(books, name, 0, 0), 4)
        predictions = predict_with_heuristic(tagger, rankings, k)
        scores, _ = score(decode_all(predictions, books, DECODINGS, is_ready_model=True))
        outputs |= summary(name, predictions, books) | {f"{name}: decoded": scores["f1"].sum()}
    for name, book in ask_model(third_party, books[:2], tmp_path / "kept").items():
        outputs[name] = sum(sum(opinion.values()) for opinion in book.values())
    text = " ".join(tokens_of(*stories))
    for context in ("document", "none", "passage"):
        mentions = BookTagger(third_party, context, read_all=True).tag_text(text).mentions
        outputs[f"tag, {context}: places"] = sum(m.start + m.end for m in mentions)
        outputs[f"tag, {context}: confidence"] = sum(m.confidence for m in mentions)
    assert_as_pinned("third_party", outputs, "predict")


def test_the_oracle_and_the_controls(stories, tmp_path):
    DOCUMENTS.write(tmp_path / "documents", stories)
    FOLDS.write(tmp_path / "folds", {story.name: 0 for story in stories})
    split = tmp_path / "documents", tmp_path / "folds"

    def predict(mode, rankings, heuristic="bm25", outputs=(), **settings):
        RANKINGS.write(file := tmp_path / "rankings", rankings)
        step = PredictionStep.from_files(
            MODEL, *split, file, heuristic, 0, [1, 3], mode, candidates=4, **settings
        )
        step.run(tmp_path / mode, **{name: tmp_path / name for name in outputs})

    ranked, searches = retrieve(stories, "bm25", 0, 0), tmp_path / "searches"
    predict("plain", ranked)
    predict("target_first", ranked)
    predict("reach210", retrieve(stories, "names", 0, 0, reach=210), "names", guide="its code")
    predict("oracle", ranked, outputs=["helpful", "searches"], earlier=[tmp_path / "plain"])
    predict("greedy", ranked, earlier=[tmp_path / "oracle"], earlier_searches=[searches])
    predict("other_seed", picks_as_rankings(SEARCHES.read(searches)))
    outputs = {}
    for mode in ["plain", "oracle", "helpful", "target_first", "greedy", "other_seed", "reach210"]:
        outputs |= summary(
            mode, [p for p in PREDICTIONS.read(tmp_path / mode) if p.k == 3], stories
        )
    assert_as_pinned("experiments", outputs, "predict")


def test_the_keys_of_the_store(monkeypatch):
    """Another key for the same inputs would make every user compute again."""
    for step in STEPS:
        monkeypatch.setattr(step, "version", 1)
    study = MODEL.parents[3]
    split = study / "split/documents.json", study / "split/folds.json"
    rankings = study / "rankings/bm25/run0.json"
    prediction = partial(PredictionStep.from_files, MODEL, *split, rankings, "bm25", 0, [1])
    steps = [
        ModelDownload(Identified("", "name@revision")),
        AskingTheModel.from_files(local_path("demo"), MODEL, Path()),
        TrainingStep.from_files(MODEL, *split, [rankings], {"bm25": [1]}, [0], asdict(PACKED), 0),
        prediction(),
        prediction("oracle", candidates=4),
    ]
    keys = " ".join(step.key[:8] for step in steps)
    assert keys == "7e3f693d ed853f8a 8b8bc2a2 0c5f2e63 2a610b08"
