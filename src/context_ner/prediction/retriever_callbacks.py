"""Runs a retriever that consults the model: `names`, `reranker` or a user's own."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from context_ner.corpus.documents import Document
from context_ner.errors import UserError
from context_ner.prediction.decoding import as_array
from context_ner.prediction.tagger import Probabilities, Query, Tagger
from context_ner.progress import Progress
from context_ner.retrieval.heuristics import DEPTH, Ranking, heuristic_named
from context_ner.retrieval.plugins import checked_indices, rank_with_plugin, wants_the_model
from context_ner.retrieval.rankings import Rankings, rank_by_part, rng_for

log = logging.getLogger(__name__)

OUR_GUIDES = "context_ner.prediction.guided_retrieval"


class Model:
    """What a retriever sees of the model, for one document. docs/extending.md describes it."""

    def __init__(
        self, tagger: Tagger, document: str, asked: set[Query], part: range | None = None
    ) -> None:
        self.labels = list(tagger.labels)
        self._part = part or range(len(tagger.documents[document]))
        self._tagger, self._document, self._asked = tagger, document, asked

    def predict(self, sentence: int, context: Iterable[int] = ()) -> Probabilities:
        return self.predict_many([(sentence, context)])[0]

    def predict_many(self, pairs: Iterable[tuple[int, Iterable[int]]]) -> list[Probabilities]:
        queries = [self._query(sentence, context) for sentence, context in pairs]
        self._asked.update(queries)
        predictions = self._tagger.predict(queries, k=0)
        return [as_array(each.probabilities, self._tagger.labels) for each in predictions]

    def _query(self, sentence: int, context: Iterable[int]) -> Query:
        count = len(self._part)
        if sentence not in range(count):
            raise UserError(
                f"model.predict got {sentence}, but the sentences are 0 to {count - 1}."
            )
        others = checked_indices("The call of model.predict", context, sentence, count, count)
        return self._document, self._part[sentence], tuple(self._part[n] for n in sorted(others))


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
    reach: int | None = None,
) -> tuple[Rankings, set[Query]]:
    """The rankings to predict with, and what the model was asked for them."""
    asked: set[Query] = set()
    if not (guide := guide_of(heuristic)):
        return rankings, asked
    plugin = plugin or Plugin()
    sentences = len(tagger.predict_alone())  # in full batches, before they are asked one by one

    def rank(book: str, part: Document, start: int) -> Iterable[Ranking]:
        text = [sentence.tokens for sentence in part.sentences]
        rng = rng_for(part.name, heuristic, plugin.seed, run)
        model = Model(tagger, book, asked, range(start, start + len(text)))
        offered = {"document": part.name, "model": model, "candidates": candidates}
        return rank_with_plugin(guide, text, rng, DEPTH, plugin.parameters, **offered)

    progress = Progress("retrieving", sentences)
    guided = {b.name: rank_by_part(b, reach, partial(rank, b.name), progress) for b in documents}
    given = sum(bool(ranking) for document in guided.values() for ranking in document)
    log.info(f"{given} of {sentences} sentences get context")
    return guided, asked
