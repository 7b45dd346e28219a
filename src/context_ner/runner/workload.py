"""Estimates a model job's work before it runs. docs/performance.md has the measurements."""

import math
from dataclasses import dataclass
from statistics import mean

from context_ner.model.recipe import AUTO, epochs_for
from context_ner.model.sources import model_size
from context_ner.retrieval.groups import MOST_WORDS
from context_ner.retrieval.heuristics import BASELINE, DEPTH, heuristic_named
from context_ner.study import grid
from context_ner.study.config import Study

NAMELESS = 0.53  # the share of words in sentences with nothing like a name
SHARE_WITH_ERRORS = 0.15  # of sentences; an oracle tries all candidates for these
CPU_OPERATIONS = 50e9  # a second, on one core in float32
# These were measured on an H100 that nine jobs shared. A step waits mostly for Python.
GPU_OPERATIONS, GPU_STEP_SECONDS = 5e12, 0.06
# A barely trained model gives every label some probability, and gets most words wrong. These are
# the kilobytes that it then needs for each test word at each k.
PREDICTING_KB_PER_LABEL, SCORING_KB_PER_LABEL, SCORING_KB_PER_DECODING = 0.24, 0.1, 0.65
READY_MODELS_SHARE = 0.3  # of those kilobytes, since a ready model is sure of most words


@dataclass(frozen=True)
class Work:
    model: str
    words: int  # of the corpus
    trained: float = 0  # wordpieces
    predicted: float = 0
    stored_megabytes: float = 0
    probe: tuple[int, int, bool] = (20, 0, False)  # an input's length, the batch size, bfloat16
    held_megabytes: float = 0  # the predictions that it holds in memory
    keeps_best_weights: bool = False

    def seconds(self, on_gpu: bool = False) -> float:
        layers, width, _ = model_size(self.model)
        operations = 24 * layers * width**2 * (3 * self.trained + self.predicted)
        if not on_gpu:
            return operations / CPU_OPERATIONS
        length, batch_size, _ = self.probe
        steps = self.trained / (length * batch_size) if self.trained else 0
        return max(operations / GPU_OPERATIONS, steps * GPU_STEP_SECONDS)

    def minutes(self, on_gpu: bool) -> int:
        return 10 + math.ceil(3 * self.seconds(on_gpu) / 60)  # a cluster may be slower

    def megabytes(self, on_gpu: bool) -> int:
        layers, width, weights = model_size(self.model)
        needed = (1200 if on_gpu else 550) + weights + 400 * self.words / 1e6
        needed += self.held_megabytes
        if self.probe[2] and not self.trained:
            needed += weights / 2  # their copy in bfloat16
        if self.trained:
            needed += 3 * weights  # the gradients and the optimiser's two moments
            needed += weights if self.keeps_best_weights else 0
        if self.trained and not on_gpu:
            needed += 0.26 * layers * width  # the activations of two passes
        return math.ceil(1.3 * needed)


@dataclass(frozen=True)
class Workload:
    study: Study
    sentences: int
    words: int
    test_sentences: int = 0  # where the split is given
    documents: int = 1
    types: int = 4  # of entity

    def reading(self, model: str | None) -> Work:
        return Work(model or "", self.words, predicted=self.sentences * self._input(0))

    def training(self, model: str, whole: bool = False) -> Work:
        training, draws = self.study.training, grid.training_ks(self.study, model)
        # An input that sentences share is read if any of them draws it.
        length = mean(
            mean(self._input(0) * len(draws) if self._shares(h, k) else self._input(k) for k in ks)
            for h, ks in draws.items()
        )
        inputs = self.sentences - (0 if whole else self._tested)
        if training.first_words:
            inputs *= min(1, training.first_words * self.documents / self.words)
        epochs = training.epochs
        if epochs == AUTO:
            per_input = MOST_WORDS * self.sentences / self.words if training.packed else 1
            alone = 1 / len(draws) if training.packed and BASELINE in draws else 0
            epochs = epochs_for(inputs * (alone + 1 / per_input), training.batch_size)
        inputs *= epochs * (1 - NAMELESS * (1 - training.nameless_share))
        probe = round(length), training.batch_size, self.study.prediction.bfloat16
        return Work(
            self.study.encoder,
            self.words,
            trained=inputs * length,
            probe=probe,
            keeps_best_weights=bool(self.study.dev_corpus),
        )

    def prediction(self, heuristic: str, ks: tuple[int, ...], oracle: bool = False) -> Work:
        if oracle:
            tries = max(ks) + SHARE_WITH_ERRORS * (self.study.candidates - max(ks))
            pieces = tries * self._input(1) + sum(self._input(k) for k in ks if k > 1)
        else:
            alone = not grid.shares_baselines_model(self.study, heuristic)
            pieces = alone * self._input(0) + sum(self._context(heuristic, k) for k in ks if k)
        pieces *= self._tested * (1 - NAMELESS * self.study.prediction.skim)
        rows = self._tested * len({0, *ks}) * (1 + oracle)
        megabytes = 2 * rows * (170 + 10 * self.words / self.sentences) / 1e6  # also in the store
        probe = 20, 0, self.study.prediction.bfloat16
        held = self._megabytes_for(ks, PREDICTING_KB_PER_LABEL * self._labels)
        if oracle:  # it also holds its tries, and the predictions that it started from
            held *= 1.5
        return Work(self.study.network, self.words, 0, pieces, megabytes, probe, held)

    def scoring_megabytes(self, ks: tuple[int, ...]) -> int:
        """Return the memory of a job that decodes one file of predictions, or lists its errors."""
        kilobytes = SCORING_KB_PER_LABEL * self._labels
        kilobytes += SCORING_KB_PER_DECODING * len(self.study.all_decodings)
        return round(1.3 * (220 + 400 * self.words / 1e6 + self._megabytes_for(ks, kilobytes)))

    def _megabytes_for(self, ks: tuple[int, ...], kilobytes_per_word: float) -> float:
        tested_words = self._tested * self.words / self.sentences
        share = READY_MODELS_SHARE if self.study.model else 1
        return share * tested_words * len({0, *ks}) * kilobytes_per_word / 1000

    @property
    def _labels(self) -> int:
        return 1 + 2 * self.types

    @property
    def _tested(self) -> float:
        folds = 1 if self.study.model else self.study.folds
        return self.test_sentences or self.sentences / folds

    def _input(self, k: int) -> float:
        """A word is about 1.15 wordpieces, and a retrieved sentence 1.15 times the mean one."""
        return min(512, 3 + 1.15 * self.words / self.sentences * (1 + 1.15 * k))

    def _context(self, heuristic: str, k: int) -> float:
        if heuristic_named(heuristic).kind == "guided":
            return SHARE_WITH_ERRORS * self._input(min(k, self.study.candidates))
        return self._input(0 if self._shares(heuristic, k) else k)

    def _shares(self, heuristic: str, k: int) -> bool:
        is_packed = self.study.training.packed or bool(self.study.model)
        return is_packed and heuristic_named(heuristic).is_grouped and k == DEPTH
