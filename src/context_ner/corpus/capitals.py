"""Judges from capital letters whether a word may be a name."""

from collections.abc import Container, Sequence
from itertools import pairwise


def is_capitalised(token: str) -> bool:
    return token != token.lower()  # A capital anywhere counts, as in al'Meara and d'Artagnan.


def lacks_capitals(text: Sequence[Sequence[str]]) -> bool:
    """Return whether most sentences lack capitals, as in lower-cased text or a caseless script."""
    return 2 * sum(any(map(is_capitalised, tokens)) for tokens in text) < len(text)


def looks_like_a_name(word: str, words: Container[str], mid_sentence: Container[str] = ()) -> bool:
    """Return whether a word has a capital that the start of a sentence does not explain.

    The word must be among those found `mid_sentence`, or the text's `words` must lack its
    lower-case form. A single letter never counts.
    """
    is_unexplained = word in mid_sentence or word.lower() not in words
    return len(word) > 1 and is_capitalised(word) and is_unexplained


def words_like_names(text: Sequence[Sequence[str]]) -> set[str]:
    """Return a document's capitalised words, except common words that open a sentence or speech."""
    words = {token for tokens in text for token in tokens}
    inside = {token for tokens in text for before, token in pairwise(tokens) if before[0].isalnum()}
    return {word for word in words if looks_like_a_name(word, words, inside)}
