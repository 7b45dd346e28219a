"""Runs a heuristic over a corpus, to rank the possible context of every sentence.

A corpus is ranked once. Each fold then selects the rankings of its own documents, and each k takes
the first k sentences of a ranking.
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

Rankings = dict[str, list[list[int | None]]]  # by document, then by sentence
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

    With `reach`, each sentence retrieves only from its own part, which has up to that many words.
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
    """Rank each part of a document by itself, and return indices into the whole document.

    `rank` gets each part as if it were a document, and the index of the part's first sentence.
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
    """Return the sentences in a ranking's first k places, some of which may be empty."""
    return [index for index in ranking[:k] if index is not None]


def context_at(ranking: Ranking, k: int) -> Context:
    """Return the sentences in a ranking's first k places, in document order."""
    return tuple(sorted(first(ranking, k)))
