"""Runs a heuristic over a corpus, to rank the possible context of every sentence.

A heuristic is a rule that picks context. For each sentence it gives a "ranking", which lists the
indices of other sentences of the same document, best first.

The rankings of a corpus are computed once and then reused. Each cross-validation fold selects the
rankings of its own documents. An experiment with k context sentences takes the first k entries of
each ranking.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from random import Random

from context_ner.corpus.documents import Document
from context_ner.files.storage import Format
from context_ner.progress import Progress
from context_ner.retrieval.groups import cut_into_parts
from context_ner.retrieval.heuristics import (
    DEPTH,
    HEURISTICS,
    Ranking,
    SentenceWords,
    heuristic_named,
)
from context_ner.retrieval.plugins import rank_with_plugin, wants_the_model
from context_ner.seeds import derive_seed

# This maps a document's name to a list that holds one ranking for each of its sentences.
# A ranking contains None for a missing sentence, such as a neighbour beyond the document's end.
Rankings = dict[str, list[list[int | None]]]
Context = tuple[int, ...]  # sentence indices in document order

RANKINGS = Format("rankings", 1, Rankings)


def retrieve(
    documents: Sequence[Document],
    heuristic: str,
    seed: int,
    run: int,
    parameters: Mapping[str, object] | None = None,
    reach: int | None = None,
) -> Rankings:
    """Return a heuristic's rankings for every sentence of the documents, without using a model.

    If `reach` is given, each document is first cut into consecutive parts of up to that many words.
    A sentence's ranking then holds only sentences from the same part.
    """
    calls_plugin = heuristic not in HEURISTICS and not wants_the_model(heuristic)

    def rank(part: Document, _start: int) -> Iterable[Ranking]:
        words = [SentenceWords(sentence.tokens, sentence.pos) for sentence in part.sentences]
        rng = rng_for(part.name, heuristic, seed, run)
        if calls_plugin:
            text = [sentence.tokens for sentence in words]
            return rank_with_plugin(heuristic, text, rng, DEPTH, parameters, document=part.name)
        return heuristic_named(heuristic).rank(words, rng)

    progress = Progress("retrieving", sum(len(document.sentences) for document in documents))
    return {book.name: rank_by_part(book, reach, rank, progress) for book in documents}


def rank_by_part(
    document: Document,
    reach: int | None,
    rank: Callable[[Document, int], Iterable[Ranking]],
    progress: Progress,
) -> list[list[int | None]]:
    """Cut a document into parts of up to `reach` words, and rank the context within each part.

    `rank` is called once for each part. It gets the part as a `Document`, and the index at which
    the part starts in the whole document. `rank` numbers the part's sentences from 0, but the
    rankings that this function returns hold indices into the whole document.
    """
    rankings = []
    for start, part in cut_into_parts(document, reach):
        for ranking in rank(part, start):
            rankings.append([None if n is None else start + n for n in ranking[:DEPTH]])
            progress.advance()
    return rankings


def rng_for(document: str, heuristic: str, seed: int, run: int) -> Random:
    return Random(derive_seed(seed, "retrieve", heuristic, run, document))


def first(ranking: Ranking, k: int) -> list[int]:
    """Return the sentence indices among a ranking's first k entries, leaving out any None."""
    return [index for index in ranking[:k] if index is not None]


def context_at(ranking: Ranking, k: int) -> Context:
    """Return the sentence indices among a ranking's first k entries, in document order."""
    return tuple(sorted(first(ranking, k)))
