"""Runs a retriever that consults the model: `names`, `reranker` or a user's own."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from context_ner.corpus.documents import Document
from context_ner.errors import UserError
from context_ner.prediction.decoding import as_array
from context_ner.prediction.tagger import Probabilities, Query, Tagger
from context_ner.progress import Progress
from context_ner.retrieval.heuristics import DEPTH, heuristic_named
from context_ner.retrieval.plugins import checked_indices, rank_with_plugin, wants_the_model
from context_ner.retrieval.rankings import Rankings, rng_for

log = logging.getLogger(__name__)

OUR_GUIDES = "context_ner.prediction.guided_retrieval"


class Model:
    """What a retriever sees of the model, for one document. docs/extending.md describes it."""

    def __init__(self, tagger: Tagger, document: str, asked: set[Query]) -> None:
        self.labels = list(tagger.labels)
        self._tagger, self._document, self._asked = tagger, document, asked

    def predict(self, sentence: int, context: Iterable[int] = ()) -> Probabilities:
        return self.predict_many([(sentence, context)])[0]

    def predict_many(self, pairs: Iterable[tuple[int, Iterable[int]]]) -> list[Probabilities]:
        queries = [self._query(sentence, context) for sentence, context in pairs]
        self._asked.update(queries)
        predictions = self._tagger.predict(queries, k=0)
        return [as_array(each.probabilities, self._tagger.labels) for each in predictions]

    def _query(self, sentence: int, context: Iterable[int]) -> Query:
        count = len(self._tagger.documents[self._document])
        if sentence not in range(count):
            raise UserError(
                f"model.predict got {sentence}, but the sentences are 0 to {count - 1}."
            )
        others = checked_indices("The call of model.predict", context, sentence, count, count)
        return self._document, int(sentence), tuple(sorted(others))


@dataclass(frozen=True)
class Plugin:
    """What a user's retriever depends on, besides the text and the model."""

    code: str = ""
    seed: int = 0
    parameters: Mapping[str, Any] = field(default_factory=dict)


def guide_of(heuristic: str) -> str | None:
    """The `module:function` that ranks with the model, if the heuristic has one."""
    kind = heuristic_named(heuristic).kind
    if kind == "guided":
        return f"{OUR_GUIDES}:{heuristic}"
    return heuristic if kind == "own" and wants_the_model(heuristic) else None


def consult(
    heuristic: str,
    tagger: Tagger,
    documents: Sequence[Document],
    rankings: Rankings,
    candidates: int,
    plugin: Plugin | None = None,
    run: int = 0,
) -> tuple[Rankings, set[Query]]:
    """The rankings to predict with, and what the model was asked for them."""
    asked: set[Query] = set()
    if not (guide := guide_of(heuristic)):
        return rankings, asked
    plugin = plugin or Plugin()
    sentences = len(tagger.predict_alone())  # in full batches, before they are asked one by one
    guided: Rankings = {}
    progress = Progress("retrieving", sentences)
    for book in documents:
        text = [sentence.tokens for sentence in book.sentences]
        rng = rng_for(book.name, heuristic, plugin.seed, run)
        model = Model(tagger, book.name, asked)
        offered = {"document": book.name, "model": model, "candidates": candidates}
        ranked = rank_with_plugin(guide, text, rng, DEPTH, plugin.parameters, **offered)
        guided[book.name] = list(map(list, ranked))
        progress.advance(len(text))
    given = sum(bool(ranking) for document in guided.values() for ranking in document)
    log.info(f"{given} of {sentences} sentences get context")
    return guided, asked
