"""Runs a retriever that consults the model while it ranks: `names`, `reranker` or a user's own."""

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
    """A retriever's view of the model, for one document. docs/extending.md describes it."""

    def __init__(
        self, tagger: Tagger, document: str, asked: set[Query], part: range | None = None
    ) -> None:
        """Give access to the sentences `part` of a document, which the retriever numbers from 0.

        Each query that the retriever makes is added to `asked`.
        """
        self.labels = list(tagger.labels)
        self._part = part or range(len(tagger.documents[document]))
        self._tagger = tagger
        self._document = document
        self._asked = asked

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
                f"model.predict got {sentence}, but the sentences are 0 to {count - 1}. Make your "
                "retriever pass the index of one of the sentences that it was given."
            )
        others = checked_indices("The call of model.predict", context, sentence, count, count)
        return self._document, self._part[sentence], tuple(self._part[n] for n in sorted(others))


@dataclass(frozen=True)
class Plugin:
    """The code, seed and parameters on which the output of a user's retriever depends."""

    code: str = ""  # a checksum of the retriever's files
    seed: int = 0
    parameters: Mapping[str, Any] = field(default_factory=dict)


def guide_of(heuristic: str) -> str | None:
    """Return the `module:function` that ranks with the model, or None if a heuristic has none."""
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
    """Return the rankings to predict with, and the queries that the model answered to make them.

    If the heuristic does not consult the model, `rankings` is returned as it is.
    """
    asked: set[Query] = set()
    guide = guide_of(heuristic)
    if not guide:
        return rankings, asked
    plugin = plugin or Plugin()
    # Tag all sentences now, in full batches, because a retriever may ask for them one by one.
    sentences = len(tagger.predict_alone())

    def rank(book: str, part: Document, start: int) -> Iterable[Ranking]:
        text = [sentence.tokens for sentence in part.sentences]
        rng = rng_for(part.name, heuristic, plugin.seed, run)
        model = Model(tagger, book, asked, range(start, start + len(text)))
        offered = {"document": part.name, "model": model, "candidates": candidates}
        return rank_with_plugin(guide, text, rng, DEPTH, plugin.parameters, **offered)

    progress = Progress("retrieving", sentences)
    guided = {b.name: rank_by_part(b, reach, partial(rank, b.name), progress) for b in documents}
    given = sum(1 for document in guided.values() for ranking in document if ranking)
    log.info(f"{given} of {sentences} sentences get context")
    return guided, asked
