"""Scores a model on the development set during training, and keeps the best-scoring weights."""

import logging
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from context_ner.corpus.documents import Document
from context_ner.corpus.metrics import metric_of
from context_ner.corpus.tags import find_entities
from context_ner.model.encoder import Encoder
from context_ner.model.inference import classify
from context_ner.model.recipe import best_step
from context_ner.prediction.decoding import VALID_PATH, decode
from context_ner.prediction.inputs import ID, Array
from context_ner.prediction.tagger import Tagger
from context_ner.retrieval.rankings import Context

log = logging.getLogger(__name__)


class Validation:
    def __init__(
        self,
        encoder: Encoder,
        documents: Sequence[Document],
        contexts: Mapping[str, Sequence[Context]],
        steps: Sequence[int],
    ) -> None:
        """Prepare to score the encoder on the development set `documents`.

        `contexts` maps a document's name to the context of each of its sentences. `steps` lists the
        training steps after which the encoder is to be scored.
        """
        self._encoder = encoder
        self._documents = documents
        self._contexts = contexts
        self._pieces = {
            book.name: [encoder.split_into_pieces(sentence.tokens) for sentence in book.sentences]
            for book in documents
        }
        self.steps = steps
        # This maps a number of training steps to the F1 after those steps.
        self.scores: dict[int, float] = {}
        self._best_weights: dict[str, Any] = {}

    @property
    def used_ids(self) -> Array:
        """Return the wordpiece ids that occur in the development set."""
        return np.concatenate([each.rows[:, ID] for text in self._pieces.values() for each in text])

    @property
    def state(self) -> tuple[dict[int, float], dict[str, Any]]:
        """Return the scores and the best weights so far, to be saved in a checkpoint.

        Training that resumes from the checkpoint needs both in order to end with the same weights
        as uninterrupted training.
        """
        return self.scores, self._best_weights

    def resume(self, state: tuple[dict[int, float], dict[str, Any]]) -> None:
        self.scores, self._best_weights = state

    def score(self, step: int) -> None:
        """Score the model after `step` steps, and keep its weights if they are the best so far."""
        model = self._encoder.model
        model.eval()
        self.scores[step] = self._f1()
        model.train()
        log.info(f"F1 on the development set: {self.scores[step]:.2f} after step {step}")
        if best_step(self.scores) == step:
            # After the last step there is no need to copy the weights, because they will not change
            # again.
            weights = model.state_dict() if step != self.steps[-1] else {}
            self._best_weights = {name: each.to("cpu", copy=True) for name, each in weights.items()}

    def restore_best_weights(self) -> None:
        if self._best_weights:
            self._encoder.model.load_state_dict(self._best_weights)

    def _f1(self) -> float:
        encoder = self._encoder
        tagger = Tagger(self._pieces, encoder.frame, encoder.labels, partial(classify, encoder))
        queries = {
            name: [(name, sentence, context) for sentence, context in enumerate(contexts)]
            for name, contexts in self._contexts.items()
        }
        # Tagging all documents in one call gives full batches. The tagger caches the results, so
        # the calls for single documents below do not run the model again.
        tagger.predict([query for own in queries.values() for query in own], k=0)
        gold = predicted = correct = 0
        for book in self._documents:
            text = [sentence.tokens for sentence in book.sentences]
            decoded = decode(text, tagger.predict(queries[book.name], k=0), VALID_PATH.name)
            for sentence, tags in zip(book.sentences, decoded, strict=True):
                true, found = set(find_entities(sentence.tags)), set(find_entities(tags))
                gold += len(true)
                predicted += len(found)
                correct += len(true & found)
        return float(metric_of("f1", gold, predicted, correct))
