"""Stored predictions, and tagging with a heuristic's own context."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from context_ner.encoding import Array, Frame, Input, Pieces, build_inputs
from context_ner.retrieval import Context, Rankings, context_at
from context_ner.storage import Format

Query = tuple[str, int, Context]  # a document's name, a sentence of it, and the context to give
Classifier = Callable[[Sequence[Input]], Sequence[Array]]  # the labels at each `read_at`


@dataclass(frozen=True)
class Prediction:
    document: str
    sentence: int
    k: int
    context: Context
    tags: tuple[str, ...]
    truncated: bool


PREDICTIONS = Format("predictions", 1, list[Prediction])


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
        self.known: dict[Query, tuple[tuple[str, ...], bool]] = {}

    def remember(self, predictions: Iterable[Prediction]) -> None:
        for old in predictions:
            self.known[old.document, old.sentence, old.context] = old.tags, old.truncated

    def predict(self, queries: Sequence[Query], k: int) -> list[Prediction]:
        inputs = {
            (name, sentence, context): build_inputs(
                self.documents[name], sentence, context, self.frame
            )
            for name, sentence, context in queries
            if (name, sentence, context) not in self.known
        }
        outputs = iter(self.classify([part for parts in inputs.values() for part in parts]))
        for query, parts in inputs.items():
            tags = [self.labels[label] for _ in parts for label in next(outputs)]
            self.known[query] = tuple(tags), parts[0].truncated
        return [
            Prediction(name, sentence, k, context, *self.known[name, sentence, context])
            for name, sentence, context in queries
        ]


def predict_with_heuristic(tagger: Tagger, rankings: Rankings, k: int) -> list[Prediction]:
    queries = [
        (name, sentence, context_at(ranking, k))
        for name in tagger.documents
        for sentence, ranking in enumerate(rankings[name])
    ]
    return tagger.predict(queries, k)
