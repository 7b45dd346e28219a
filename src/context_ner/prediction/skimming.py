"""Finds the sentences that have nothing like a name, which a study may skip."""

from collections.abc import Sequence

from context_ner.corpus.capitals import words_like_names


def nameless_sentences(text: Sequence[Sequence[str]]) -> list[int]:
    """Their only capitals are those of words that open a sentence or a speech."""
    names = words_like_names(text)
    return [number for number, tokens in enumerate(text) if names.isdisjoint(tokens)]
