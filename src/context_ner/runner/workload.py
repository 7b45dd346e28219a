"""Estimates the time, memory and disk space of a model's jobs before they run.

docs/performance.md has the measurements behind the constants.
"""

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
SHARE_WITH_ERRORS = 0.15  # the share of sentences for which an oracle tries all candidates
CPU_OPERATIONS = 50e9  # per second, on one core in float32
# These two were measured on an H100 that nine jobs shared. A training step mostly waits for Python.
GPU_OPERATIONS, GPU_STEP_SECONDS = 5e12, 0.06
# A barely trained model gives every label some probability, and gets most words wrong. These are
# the kilobytes that a job then needs for each test word at each k.
PREDICTING_KB_PER_LABEL, SCORING_KB_PER_LABEL, SCORING_KB_PER_DECODING = 0.24, 0.1, 0.65
# A ready (already trained) model is sure of most words, so it needs only this share of that memory.
READY_MODELS_SHARE = 0.3


@dataclass(frozen=True)
class Work:
    """The amount of work in one job that runs a model."""

    model: str
    words: int  # the size of the corpus
    trained: float = 0  # the wordpieces that the job trains on, over all epochs
    predicted: float = 0  # the wordpieces that the job reads to predict
    stored_megabytes: float = 0  # the size of the job's predictions on disk
    # How to time the model for this job: an input's length, the batch size, and bfloat16 or not.
    probe: tuple[int, int, bool] = (20, 0, False)
    held_megabytes: float = 0  # the size of the predictions that the job holds in memory
    keeps_best_weights: bool = False

    def seconds(self, on_gpu: bool = False) -> float:
        """Estimate the job's running time on one CPU core, or on a GPU."""
        layers, width, _ = model_size(self.model)
        operations = 24 * layers * width**2 * (3 * self.trained + self.predicted)
        if not on_gpu:
            return operations / CPU_OPERATIONS
        length, batch_size, _ = self.probe
        steps = self.trained / (length * batch_size) if self.trained else 0
        return max(operations / GPU_OPERATIONS, steps * GPU_STEP_SECONDS)

    def minutes(self, on_gpu: bool) -> int:
        """Return the time limit to ask a cluster for."""
        return 10 + math.ceil(3 * self.seconds(on_gpu) / 60)  # a cluster may be slower

    def megabytes(self, on_gpu: bool) -> int:
        """Return the memory to reserve for the job, with a margin."""
        layers, width, weights = model_size(self.model)
        needed = (1200 if on_gpu else 550) + weights + 400 * self.words / 1e6
        needed += self.held_megabytes
        _, _, uses_bfloat16 = self.probe
        if uses_bfloat16 and not self.trained:
            needed += weights / 2  # a copy of the weights in bfloat16
        if self.trained:
            needed += 3 * weights  # the gradients and the optimiser's two moments
            if self.keeps_best_weights:
                needed += weights
        if self.trained and not on_gpu:
            needed += 0.26 * layers * width  # the activations of two passes
        return math.ceil(1.3 * needed)


@dataclass(frozen=True)
class Workload:
    """A study and the size of its corpus, from which the work of each job is estimated."""

    study: Study
    sentences: int
    words: int
    test_sentences: int = 0  # 0 unless the study has a `test_corpus`
    documents: int = 1
    types: int = 4  # the number of entity types

    def reading(self, model: str | None) -> Work:
        """Estimate the work of a model that reads each sentence once, without context."""
        return Work(model or "", self.words, predicted=self.sentences * self._input(0))

    def training(self, model: str, whole: bool = False) -> Work:
        """Estimate the work of training one model, for one fold or on the `whole` corpus."""
        training, draws = self.study.training, grid.training_ks(self.study, model)
        # An input that a group of sentences shares is read if any of them draws its heuristic.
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
        """Estimate the work of testing one heuristic on one fold, at each of `ks`."""
        if oracle:
            tries = max(ks) + SHARE_WITH_ERRORS * (self.study.candidates - max(ks))
            pieces = tries * self._input(1) + sum(self._input(k) for k in ks if k > 1)
        else:
            pieces = sum(self._context(heuristic, k) for k in ks if k)
            if not grid.shares_baselines_model(self.study, heuristic):
                pieces += self._input(0)  # the job must also read each sentence without context
        share_read = 1 - NAMELESS if self.study.prediction.skim else 1.0
        pieces *= self._tested * share_read
        files = 2 if oracle else 1  # an oracle also predicts with its helpful picks alone
        rows = self._tested * len({0, *ks}) * files
        # The predictions count twice, because they are in the study's folder and in the store.
        megabytes = 2 * rows * (170 + 10 * self.words / self.sentences) / 1e6
        probe = 20, 0, self.study.prediction.bfloat16
        held = self._megabytes_for(ks, PREDICTING_KB_PER_LABEL * self._labels)
        if oracle:  # an oracle also holds its trials, and the predictions that it started from
            held *= 1.5
        return Work(self.study.network, self.words, 0, pieces, megabytes, probe, held)

    def scoring_megabytes(self, ks: tuple[int, ...]) -> int:
        """Estimate the memory to decode one file of predictions, or to list its errors."""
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
        """Return the number of test sentences in one fold."""
        folds = 1 if self.study.model else self.study.folds
        return self.test_sentences or self.sentences / folds

    def _input(self, k: int) -> float:
        """Estimate the wordpieces in one input with `k` sentences of context.

        A word is about 1.15 wordpieces. A retrieved sentence is about 1.15 times as long as the
        mean sentence.
        """
        return min(512, 3 + 1.15 * self.words / self.sentences * (1 + 1.15 * k))

    def _context(self, heuristic: str, k: int) -> float:
        """Estimate the wordpieces that a heuristic makes the model read for each test sentence."""
        if heuristic_named(heuristic).kind == "guided":
            return SHARE_WITH_ERRORS * self._input(min(k, self.study.candidates))
        return self._input(0 if self._shares(heuristic, k) else k)

    def _shares(self, heuristic: str, k: int) -> bool:
        """Tell whether a whole group of sentences, such as a passage, is read as one input."""
        is_packed = self.study.training.packed or bool(self.study.model)
        return is_packed and heuristic_named(heuristic).is_grouped and k == DEPTH
