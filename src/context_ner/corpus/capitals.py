"""What capital letters say about a word."""

from collections.abc import Container, Sequence
from itertools import pairwise


def is_capitalised(token: str) -> bool:
    return token != token.lower()  # anywhere in the token, for al'Meara and d'Artagnan


def lacks_capitals(text: Sequence[Sequence[str]]) -> bool:
    """Most of its sentences have none, as when it is lower-cased or its script has no case."""
    return 2 * sum(any(map(is_capitalised, tokens)) for tokens in text) < len(text)


def looks_like_a_name(word: str, words: Container[str], mid_sentence: Container[str] = ()) -> bool:
    """It is capitalised, and the text has it in mid-sentence or never has it in lower case."""
    is_unexplained = word in mid_sentence or word.lower() not in words
    return len(word) > 1 and is_capitalised(word) and is_unexplained


def words_like_names(text: Sequence[Sequence[str]]) -> set[str]:
    """The capitalised words of a document, less those that only open a sentence or a speech."""
    words = {token for tokens in text for token in tokens}
    inside = {token for tokens in text for before, token in pairwise(tokens) if before[0].isalnum()}
    return {word for word in words if looks_like_a_name(word, words, inside)}
