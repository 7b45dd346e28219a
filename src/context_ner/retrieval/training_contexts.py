"""Randomly chooses the context that the model reads with each sentence during training.

The context comes from the rankings of a heuristic, which is a rule for picking context. A ranking
lists the possible context sentences for one sentence, best first. k is the number of sentences that
are taken from the top of the ranking.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from context_ner.corpus.documents import Document
from context_ner.retrieval.groups import cut_into_parts
from context_ner.retrieval.rankings import RANKINGS, Context, Rankings, context_at
from context_ner.seeds import derive_seed


def openings(documents: Sequence[Document], first_words: int | None) -> list[Document]:
    """Shorten each document to its opening sentences, of up to `first_words` words in total.

    The rankings for the shortened documents must be computed with `reach=first_words`. Otherwise
    they could point to sentences that were cut off.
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
    """Randomly choose the context of every sentence, from rankings that are stored in files.

    `ks` maps each heuristic's name to the values of k to choose from. `rankings` has one file for
    each heuristic, in the same order as the keys of `ks`.
    """
    by_heuristic = dict(zip(ks, map(RANKINGS.read, rankings), strict=True))
    return {book.name: draw_contexts(book, by_heuristic, ks, seed) for book in documents}


def draw_contexts(
    document: Document,
    rankings: Mapping[str, Rankings],
    ks: Mapping[str, Sequence[int]],
    seed: int,
) -> list[Context]:
    """Return one context for each sentence of a document.

    For each sentence, a heuristic is drawn at random, and then k is drawn from `ks[heuristic]`.
    """
    rng = Random(derive_seed(seed, "contexts", document.name))
    contexts = []
    for sentence in range(len(document.sentences)):
        heuristic = rng.choice(sorted(ks))
        ranking = rankings[heuristic][document.name][sentence]
        contexts.append(context_at(ranking, rng.choice(ks[heuristic])))
    return contexts
