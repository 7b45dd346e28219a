from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from context_ner.corpus.documents import Document
from context_ner.retrieval.groups import cut_into_parts
from context_ner.retrieval.rankings import RANKINGS, Context, Rankings, context_at
from context_ner.seeds import derive_seed


def openings(documents: Sequence[Document], first_words: int | None) -> list[Document]:
    """The first part of each. Its context comes from the rankings of that reach."""
    return [replace(cut_into_parts(book, first_words)[0][1], name=book.name) for book in documents]


def contexts_from_files(
    documents: Sequence[Document],
    rankings: Sequence[Path],
    ks: Mapping[str, Sequence[int]],
    seed: int,
) -> dict[str, list[Context]]:
    """`rankings` has a file for each heuristic of `ks`, in its order."""
    by_heuristic = dict(zip(ks, map(RANKINGS.read, rankings), strict=True))
    return {book.name: draw_contexts(book, by_heuristic, ks, seed) for book in documents}


def draw_contexts(
    document: Document,
    rankings: Mapping[str, Rankings],
    ks: Mapping[str, Sequence[int]],
    seed: int,
) -> list[Context]:
    """Draws once, for each sentence, one of the heuristics and then one of its k."""
    rng = Random(derive_seed(seed, "contexts", document.name))
    contexts = []
    for sentence in range(len(document.sentences)):
        heuristic = rng.choice(sorted(ks))
        ranking = rankings[heuristic][document.name][sentence]
        contexts.append(context_at(ranking, rng.choice(ks[heuristic])))
    return contexts
