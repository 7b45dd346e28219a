"""Finds the sentences that have nothing like a name, which a study may skip."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from context_ner.corpus.capitals import looks_like_a_name


def nameless_sentences(text: Sequence[Sequence[str]]) -> list[int]:
    """Their only capitals are those of words that open a sentence or a speech."""
    words = {token for tokens in text for token in tokens}
    inside = {token for tokens in text for token in _after_a_word(tokens)}
    names = {word for word in words if looks_like_a_name(word, words, inside)}
    return [number for number, tokens in enumerate(text) if names.isdisjoint(tokens)]


def _after_a_word(tokens: Sequence[str]) -> Iterator[str]:
    return (token for before, token in pairwise(tokens) if before[0].isalnum())
