"""Draws the context with which the model reads each sentence in training."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from context_ner.corpus.documents import Document
from context_ner.retrieval.groups import cut_into_parts
from context_ner.retrieval.rankings import RANKINGS, Context, Rankings, context_at
from context_ner.seeds import derive_seed


def openings(documents: Sequence[Document], first_words: int | None) -> list[Document]:
    """Return each document cut to its first part, which has up to `first_words` words.

    The context for these parts must come from rankings whose reach is `first_words` too.
    """
    shortened = []
    for book in documents:
        _, first_part = cut_into_parts(book, first_words)[0]
        shortened.append(replace(first_part, name=book.name))
    return shortened


def contexts_from_files(
    documents: Sequence[Document],
    rankings: Sequence[Path],
    ks: Mapping[str, Sequence[int]],
    seed: int,
) -> dict[str, list[Context]]:
    """Draw the context of every sentence, from stored rankings.

    `ks` has each heuristic's values of k. `rankings` has a file for each heuristic, in that order.
    """
    by_heuristic = dict(zip(ks, map(RANKINGS.read, rankings), strict=True))
    return {book.name: draw_contexts(book, by_heuristic, ks, seed) for book in documents}


def draw_contexts(
    document: Document,
    rankings: Mapping[str, Rankings],
    ks: Mapping[str, Sequence[int]],
    seed: int,
) -> list[Context]:
    """Return one context for each sentence, by drawing a heuristic and then one of its k."""
    rng = Random(derive_seed(seed, "contexts", document.name))
    contexts = []
    for sentence in range(len(document.sentences)):
        heuristic = rng.choice(sorted(ks))
        ranking = rankings[heuristic][document.name][sentence]
        contexts.append(context_at(ranking, rng.choice(ks[heuristic])))
    return contexts
