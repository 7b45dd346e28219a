"""Runs the retrievers that use the NER model's predictions to choose context.

A retriever, also called a heuristic, is a function that ranks other sentences as context for each
sentence. The built-in retrievers `names` and `reranker` use the model's predictions, and a user's
own retriever may do so too.
"""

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
    """The object through which a retriever gets the NER model's predictions for one document.

    docs/extending.md describes how a retriever uses it.
    """

    def __init__(
        self, tagger: Tagger, document: str, asked: set[Query], part: range | None = None
    ) -> None:
        """Prepare to tag the sentences of the document whose name is `document`.

        If `part` is given, the retriever can use only the sentences in that range. The retriever
        then refers to the first sentence of the range as sentence 0.

        Each request for a prediction is recorded in the set `asked`.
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
    """Return the function that ranks context for a heuristic by using the model's predictions.

    The function is given by its name, as `module:function`. The result is None if the heuristic
    does not use the model.
    """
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
    """Run a heuristic that uses the model's predictions, and return its rankings and its queries.

    A ranking lists the possible context sentences for one sentence, best first. A query is a
    request that the heuristic made for the model to tag one sentence with one context.

    If the heuristic does not use the model, the argument `rankings` is returned unchanged, together
    with an empty set of queries.
    """
    asked: set[Query] = set()
    guide = guide_of(heuristic)
    if not guide:
        return rankings, asked
    plugin = plugin or Plugin()
    # A retriever may ask for predictions one sentence at a time, which would be slow. So we first
    # tag all sentences without context, in full batches, and the tagger caches the results.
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
