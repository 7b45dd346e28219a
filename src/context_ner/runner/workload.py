"""Estimates the time, memory and disk space that training and prediction jobs will need.

In this file, k is the number of context sentences, and a heuristic is a rule for picking them. An
oracle tries a heuristic's candidate sentences, and uses the gold tags to pick the best ones. A
study is the set of experiments that one config file describes.

The constants come from the measurements in docs/performance.md.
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

NAMELESS = 0.53  # the share of all words that are in sentences where no word looks like a name
SHARE_WITH_ERRORS = 0.15  # the share of sentences for which an oracle tries all candidates
CPU_OPERATIONS = 50e9  # floating-point operations per second, on one core in float32
# The next two constants were measured on an H100 GPU that nine jobs shared. On a GPU, most of the
# time of a training step is spent waiting for Python code.
GPU_OPERATIONS, GPU_STEP_SECONDS = 5e12, 0.06
# The next three constants are the kilobytes of memory that a job needs for each test word at each
# k. They assume a barely trained model, which needs the most memory. Such a model gives every label
# some probability, and tags most words wrongly.
PREDICTING_KB_PER_LABEL, SCORING_KB_PER_LABEL, SCORING_KB_PER_DECODING = 0.24, 0.1, 0.65
# A ready model is a NER model that is already trained, and that the study only tests. It is
# confident about most words, so its jobs need only this share of the memory estimated above.
READY_MODELS_SHARE = 0.3


@dataclass(frozen=True)
class Work:
    """The amount of work in one job that runs a model."""

    model: str
    words: int  # the number of words in the corpus
    trained: float = 0  # the number of wordpieces that the job trains on, summed over all epochs
    predicted: float = 0  # the number of wordpieces that the model reads during prediction
    stored_megabytes: float = 0  # the size of the job's predictions on disk
    # forecast.py measures the model's speed with these three settings: the length of an input in
    # wordpieces, the batch size, and whether to use bfloat16.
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
        """Return the time limit, in minutes, to request for this job on a cluster."""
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
            needed += 0.26 * layers * width  # the activations of two forward passes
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
        """Estimate the work of training one model.

        The model is trained for one fold, or on the entire corpus if `whole` is true.
        """
        training, draws = self.study.training, grid.training_ks(self.study, model)
        # Each training sentence is given one of the heuristics in `draws` at random, so the input
        # length is averaged over those heuristics. Some heuristics put a whole group of sentences
        # into one input. That input is read if any sentence in the group is given the heuristic,
        # which is nearly certain. Multiplying by len(draws) makes such an input count in full.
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
        # An oracle job writes a second file of predictions, for which the model reads only the
        # context sentences that reduce its errors.
        files = 2 if oracle else 1
        rows = self._tested * len({0, *ks}) * files
        # The size is doubled, because the predictions are kept both in the study's folder and in
        # the cache of results (see store.py).
        megabytes = 2 * rows * (170 + 10 * self.words / self.sentences) / 1e6
        probe = 20, 0, self.study.prediction.bfloat16
        held = self._megabytes_for(ks, PREDICTING_KB_PER_LABEL * self._labels)
        # An oracle job also keeps in memory its predictions with each candidate sentence, and the
        # heuristic's predictions, which it reuses.
        if oracle:
            held *= 1.5
        return Work(self.study.network, self.words, 0, pieces, megabytes, probe, held)

    def scoring_megabytes(self, ks: tuple[int, ...]) -> int:
        """Estimate the memory needed to decode one file of predictions, or to list its errors."""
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
        """Estimate the number of wordpieces in one input with `k` sentences of context.

        A word has about 1.15 wordpieces. A context sentence is about 1.15 times as long as the
        average sentence of the corpus.
        """
        return min(512, 3 + 1.15 * self.words / self.sentences * (1 + 1.15 * k))

    def _context(self, heuristic: str, k: int) -> float:
        """Estimate how many wordpieces the model reads per test sentence with this heuristic."""
        if heuristic_named(heuristic).kind == "guided":
            return SHARE_WITH_ERRORS * self._input(min(k, self.study.candidates))
        return self._input(0 if self._shares(heuristic, k) else k)

    def _shares(self, heuristic: str, k: int) -> bool:
        """Tell whether this heuristic and k put a whole group of sentences into one shared input.

        For example, the heuristic `passage` can put about 200 words of consecutive sentences into
        one input. The model then tags all those sentences at once.
        """
        is_packed = self.study.training.packed or bool(self.study.model)
        return is_packed and heuristic_named(heuristic).is_grouped and k == DEPTH
