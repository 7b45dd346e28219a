"""Stored predictions, and tagging with a heuristic's own context."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from context_ner.files.storage import Format
from context_ner.prediction.inputs import Frame, Input, Pieces, build_inputs
from context_ner.retrieval.rankings import Context, Rankings, context_at

Query = tuple[str, int, Context]  # a document's name, a sentence of it, and the context to give
Probabilities = NDArray[np.floating]  # a row for each word, and a column for each label
Classifier = Callable[[Sequence[Input]], Probabilities]  # at the inputs' `read_at`, in turn
Chances = tuple[dict[str, float], ...]  # for each word, the probability of each tag but O

NEGLIGIBLE = 0.001  # leaving these out makes a file a tenth of the size


@dataclass(frozen=True)
class Prediction:
    document: str
    sentence: int
    k: int
    context: Context
    tags: tuple[str, ...]
    probabilities: Chances
    truncated: bool


PREDICTIONS = Format("predictions", 1, list[Prediction])

Read = Callable[[Sequence[int]], Sequence[Prediction]]  # runs the model on these sentences


class Tagger:
    """Tags sentences in context, and never runs the model twice on the same query."""

    def __init__(
        self,
        documents: Mapping[str, Sequence[Pieces]],
        frame: Frame,
        labels: Sequence[str],
        classify: Classifier,
    ) -> None:
        self.documents = documents
        self.frame = frame
        self.labels = labels
        self.classify = classify
        self.known: dict[Query, tuple[tuple[str, ...], Chances, bool]] = {}
        self.skipped: set[tuple[str, int]] = set()

    def skip(self, name: str, sentences: Iterable[int]) -> None:
        """These are tagged all O, whatever their context, and the model never runs on them."""
        self.skipped.update((name, sentence) for sentence in sentences)

    def remember(self, predictions: Iterable[Prediction]) -> None:
        for old in predictions:
            query = old.document, old.sentence, old.context
            self.known[query] = old.tags, old.probabilities, old.truncated

    def predict(self, queries: Sequence[Query], k: int) -> list[Prediction]:
        inputs = {}
        for query in queries:
            name, sentence, context = query
            if (name, sentence) in self.skipped:
                words = len(self.documents[name][sentence].word_ends)
                self.known[query] = ("O",) * words, ({},) * words, False
            elif query not in self.known:
                inputs[query] = build_inputs(self.documents[name], sentence, context, self.frame)
        if inputs:
            self._run_model(inputs)
        return [
            Prediction(name, sentence, k, context, *self.known[name, sentence, context])
            for name, sentence, context in queries
        ]

    def predict_alone(self) -> list[Prediction]:
        """Every sentence, with no context."""
        lengths = {name: len(sentences) for name, sentences in self.documents.items()}
        return self.predict([(name, n, ()) for name in lengths for n in range(lengths[name])], k=0)

    def _run_model(self, inputs: Mapping[Query, Sequence[Input]]) -> None:
        # All words are handled at once: a call to numpy for each input would hold a GPU back.
        rows = self.classify([part for parts in inputs.values() for part in parts])
        tags = tuple(self.labels[label] for label in rows.argmax(-1).tolist())
        chances, end = self._chances(rows), 0
        for query, parts in inputs.items():
            start, end = end, end + sum(len(part.read_at) for part in parts)
            self.known[query] = tags[start:end], chances[start:end], parts[0].truncated

    def _chances(self, rows: Probabilities) -> Chances:
        chances: Chances = tuple({} for _ in range(len(rows)))
        is_kept = (rows >= NEGLIGIBLE) & [label != "O" for label in self.labels]
        for word, label in np.argwhere(is_kept).tolist():
            chances[word][self.labels[label]] = round(rows.item(word, label), 4)
        return chances


def predict_with_heuristic(tagger: Tagger, rankings: Rankings, k: int) -> list[Prediction]:
    queries = [
        (name, sentence, context_at(ranking, k))
        for name in tagger.documents
        for sentence, ranking in enumerate(rankings[name])
    ]
    return tagger.predict(queries, k)
