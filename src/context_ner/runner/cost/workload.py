"""How much work a study's model jobs are, worked out before any of them has run."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

from context_ner.retrieval.heuristics import DEPTH, heuristic_named
from context_ner.study import grid
from context_ner.study.config import Study

# Rough estimates for the paper's corpus.
PIECES_PER_WORD = 1.15
CONTEXT_LENGTH = 1.15  # a retrieved sentence, against the mean sentence
NAMELESS = 0.53  # the share of words in sentences with nothing like a name
SHARE_WITH_ERRORS = 0.15  # of sentences; an oracle tries all candidates for these


@dataclass(frozen=True)
class CorpusSize:
    sentences: int
    words: int
    test_sentences: int = 0  # where the split is given

    def tested(self, folds: int) -> float:
        return self.test_sentences or self.sentences / folds


@dataclass(frozen=True)
class EncoderSize:
    layers: int = 12
    width: int = 768
    vocabulary: int = 30_000

    @property
    def layer_weights(self) -> int:
        return 12 * self.layers * self.width**2

    @property
    def megabytes(self) -> float:
        return 4 * (self.layer_weights + self.vocabulary * self.width) / 1e6


@dataclass(frozen=True)
class Work:
    """Wordpieces to train on and to predict from, and the models and predictions to store."""

    trained: float = 0
    predicted: float = 0
    models: int = 0
    predictions: float = 0

    def operations(self, encoder: EncoderSize) -> float:
        return 2 * encoder.layer_weights * (3 * self.trained + self.predicted)


# So that the demo need not wait for its encoder to be timed.
KNOWN_SIZES = {"sentence-transformers/all-MiniLM-L6-v2": EncoderSize(6, 384, 30522)}


def encoder_size(folder: Path) -> EncoderSize:
    """Until the model is downloaded, base size stands in."""
    try:
        config = json.loads((folder / "config.json").read_bytes())
        return EncoderSize(
            config.get("num_hidden_layers") or config["n_layers"],
            config.get("hidden_size") or config["dim"],
            config["vocab_size"],
        )
    except (OSError, ValueError, KeyError):
        return KNOWN_SIZES.get(folder.as_posix(), EncoderSize())


def input_length(corpus: CorpusSize, k: float) -> float:
    sentence = PIECES_PER_WORD * corpus.words / corpus.sentences
    return min(512, 3 + sentence * (1 + CONTEXT_LENGTH * k))


def _shares_inputs(study: Study, heuristic: str, k: int) -> bool:
    return study.training.packed and heuristic_named(heuristic).is_grouped and k == DEPTH


def training_length(study: Study, corpus: CorpusSize, model: str) -> float:
    """The wordpieces for each sentence. A shared input is read if any sentence of it draws it."""
    draws = grid.training_ks(study, model)

    def length(heuristic: str, k: int) -> float:
        if _shares_inputs(study, heuristic, k):
            return input_length(corpus, 0) * len(draws)
        return input_length(corpus, k)

    return mean(mean(length(name, k) for k in ks) for name, ks in draws.items())


def training_work(study: Study, corpus: CorpusSize, model: str, whole: bool = False) -> Work:
    held_out = corpus.test_sentences if whole else corpus.tested(study.folds)
    inputs = study.training.epochs * (corpus.sentences - held_out)
    inputs *= 1 - NAMELESS * (1 - study.training.nameless_share)
    return Work(trained=inputs * training_length(study, corpus, model), models=1)


def prediction_work(
    study: Study, corpus: CorpusSize, heuristic: str, ks: Sequence[int], oracle: bool
) -> Work:
    sentences = corpus.tested(study.folds)
    own = (0 if _shares_inputs(study, heuristic, k) and not oracle else k for k in ks)
    pieces = sum(input_length(corpus, k) for k in own if k > 1 or not oracle)
    if oracle:
        tries = max(ks) + SHARE_WITH_ERRORS * (study.candidates - max(ks))
        pieces += tries * input_length(corpus, 1)
    elif 0 not in ks:
        pieces += input_length(corpus, 0)
    stored = len({0, *ks}) * (2 if oracle else 1)
    read = sentences * (1 - NAMELESS * study.prediction.skim)
    return Work(predicted=read * pieces, predictions=sentences * stored)


def reading_work(corpus: CorpusSize) -> Work:
    return Work(predicted=corpus.sentences * input_length(corpus, 0))


def all_work(study: Study, corpus: CorpusSize) -> list[Work]:
    # An oracle's job builds on the plain one, and writes the helpful oracle's predictions too.
    evaluations = {
        grid.plain_for(study, e) if e.mode == "helpful" else e for e in grid.evaluations(study)
    }
    models = {(grid.model_for(study, e.heuristic, e.mode), e.fold, e.run) for e in evaluations}
    return [
        *(training_work(study, corpus, model) for model, _, _ in models),
        *(
            prediction_work(study, corpus, e.heuristic, e.ks, e.mode == "oracle")
            for e in evaluations
        ),
    ]
