"""Judges from capital letters whether a word may be a name."""

from collections.abc import Container, Sequence
from itertools import pairwise


def is_capitalised(token: str) -> bool:
    return token != token.lower()  # A capital anywhere counts, as in al'Meara and d'Artagnan.


def lacks_capitals(text: Sequence[Sequence[str]]) -> bool:
    """Return whether most sentences lack capitals, as in lower-cased text or a caseless script."""
    return 2 * sum(any(map(is_capitalised, tokens)) for tokens in text) < len(text)


def looks_like_a_name(word: str, words: Container[str], mid_sentence: Container[str] = ()) -> bool:
    """Return whether a word has a capital for some reason other than starting a sentence.

    `words` holds all the words of the text, and `mid_sentence` holds those that occur in the middle
    of a sentence. A capitalised word passes if it is in `mid_sentence`, or if its lower-case form
    is not in `words`. A single letter never passes.
    """
    is_unexplained = word in mid_sentence or word.lower() not in words
    return len(word) > 1 and is_capitalised(word) and is_unexplained


def words_like_names(text: Sequence[Sequence[str]]) -> set[str]:
    """Return the capitalised words of a document that may be names.

    A word is left out if the document also has it in lower case, and capitalises it only at the
    start of a sentence or after punctuation, such as an opening quote.
    """
    words = {token for tokens in text for token in tokens}
    inside = {token for tokens in text for before, token in pairwise(tokens) if before[0].isalnum()}
    return {word for word in words if looks_like_a_name(word, words, inside)}
