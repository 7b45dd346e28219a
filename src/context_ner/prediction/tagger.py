"""Stored predictions, and tagging with a heuristic's own context."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from context_ner.files.storage import Format
from context_ner.prediction.inputs import Frame, Input, Pieces, build_inputs
from context_ner.prediction.packing import group_of, pack, word_means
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
        new = [query for query in dict.fromkeys(queries) if self._needs_the_model(query)]
        if new:
            (self._read_packed if self.frame.is_packed else self._read_targets)(new)
        for query in queries:
            if query[:2] in self.skipped:
                words = self._words_in(query)
                self.known[query] = ("O",) * words, ({},) * words, False
        return [
            Prediction(name, sentence, k, context, *self.known[name, sentence, context])
            for name, sentence, context in queries
        ]

    def predict_alone(self) -> list[Prediction]:
        """Every sentence, with no context."""
        lengths = {name: len(sentences) for name, sentences in self.documents.items()}
        return self.predict([(name, n, ()) for name in lengths for n in range(lengths[name])], k=0)

    def _needs_the_model(self, query: Query) -> bool:
        return query not in self.known and query[:2] not in self.skipped

    def _words_in(self, query: Query) -> int:
        name, sentence, _ = query
        return len(self.documents[name][sentence].word_ends)

    def _read_targets(self, queries: Sequence[Query]) -> None:
        inputs = [
            build_inputs(self.documents[name], sentence, context, self.frame)
            for name, sentence, context in queries
        ]
        rows = self.classify([part for parts in inputs for part in parts])
        self._store(queries, [parts[0].truncated for parts in inputs], rows)

    def _read_packed(self, queries: Sequence[Query]) -> None:
        """One input answers for each of its sentences, with the others as its context."""
        answered: list[Query] = []
        inputs, truncated = [], []
        groups = ((name, group_of(sentence, context)) for name, sentence, context in queries)
        for name, group in dict.fromkeys(groups):
            inputs += pack([self.documents[name][member] for member in group], self.frame)
            answered += [(name, n, tuple(other for other in group if other != n)) for n in group]
            truncated += [inputs[-1].truncated] * len(group)
        sentences = [self.documents[name][sentence] for name, sentence, _ in answered]
        self._store(answered, truncated, word_means(self.classify(inputs), sentences))

    def _store(
        self, queries: Sequence[Query], truncated: Sequence[bool], rows: Probabilities
    ) -> None:
        # All words are handled at once: a call to numpy for each input would hold a GPU back.
        tags = tuple(self.labels[label] for label in rows.argmax(-1).tolist())
        chances, end = self._chances(rows), 0
        for query, is_cut in zip(queries, truncated, strict=True):
            start, end = end, end + self._words_in(query)
            self.known[query] = tags[start:end], chances[start:end], is_cut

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
