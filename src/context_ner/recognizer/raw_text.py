"""Checks the input that a user passes to a `Recognizer`, and splits raw text into sentences."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

import regex

from context_ner.corpus.documents import Sentence, Span
from context_ner.corpus.tokenising import UNSPACED, find_sentences
from context_ner.errors import UserError
from context_ner.prediction.tagger import Prediction

MAX_CHARACTERS = 20_000_000  # the limit for one document; War and Peace has 3 million
SEPARATOR = "."
# Tokenizers refuse a lone UTF-16 surrogate, such as the half that is left when an emoji is cut.
_SURROGATE = regex.compile(r"[\ud800-\udfff]")

FitToPieces = Callable[[str, list[Span]], tuple[list[Span], tuple[Span, ...]]]


def check_documents(texts: object) -> None:
    """Raise UserError unless `texts` is an iterable of documents.

    A dictionary or a DataFrame is refused although it is iterable. Iterating over one yields its
    keys, so the keys would be tagged instead of the texts.
    """
    has_keys = isinstance(texts, Mapping) or hasattr(texts, "columns")
    if has_keys or isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
        advice = " Pass its texts alone, such as table['text']." if has_keys else ""
        raise UserError(
            f"The documents should be a list of strings, not {type(texts).__name__}.{advice}"
        )


def check_text(text: object, name: str) -> None:
    if not isinstance(text, str):
        advice = " For tokens, use predict_tokens." if isinstance(text, list | tuple) else ""
        raise UserError(f"{name} should be a string, and not {type(text).__name__}.{advice}")
    if len(text) > MAX_CHARACTERS:
        raise UserError(f"{name} is over the limit of {MAX_CHARACTERS:,} characters. Split it.")


def checked_tokens(sentences: Iterable[Iterable[str]]) -> list[tuple[str, ...]]:
    """Check the argument of `predict_tokens`, and return its sentences as tuples of tokens."""
    checked = []
    for number, sentence in enumerate(sentences):
        if isinstance(sentence, str) or not isinstance(sentence, Iterable):
            raise UserError(
                'predict_tokens takes a list of tokens for each sentence, as in [["Hale", "left"]].'
                " For raw text, use predict."
            )
        tokens = tuple(sentence)
        if not all(isinstance(token, str) and token for token in tokens):
            raise UserError(
                f"Sentence {number} has a token that is empty, or is not a string. "
                "Remove that token, or make it a string."
            )
        checked.append(tuple(_SURROGATE.sub("\ufffd", token) for token in tokens))
    return checked


def split(text: str, fit_to_pieces: FitToPieces) -> tuple[list[Sentence], list[list[Span]]]:
    """Return the sentences of a text, and the character offsets of each sentence's tokens."""
    text = _SURROGATE.sub("\ufffd", text)
    sentences, places = [], []
    for found in find_sentences(text):
        tokens, unspaced = fit_to_pieces(text, found)
        words = tuple(text[start:end] for start, end in tokens)
        sentences.append(Sentence(words, (), unspaced=unspaced))
        places.append(tokens)
    return sentences, places


def with_separators(sentences: Sequence[Sentence]) -> list[Sentence]:
    """Add a full stop to each sentence that lacks end punctuation, except for the last sentence.

    Without the full stop, the model would read that sentence and the next one as a single sentence.
    """
    closed = [
        replace(each, tokens=(*each.tokens, SEPARATOR)) if each.tokens[-1][-1].isalnum() else each
        for each in sentences[:-1]
    ]
    return [*closed, *sentences[-1:]]


def without_separator(prediction: Prediction, words: int) -> Prediction:
    """Keep only a prediction's first `words` tokens, to drop a full stop from `with_separators`."""
    return replace(
        prediction, tags=prediction.tags[:words], probabilities=prediction.probabilities[:words]
    )


def cut_unspaced(
    text: str, tokens: list[Span], piece_starts: Callable[[str], Container[int]]
) -> tuple[list[Span], tuple[Span, ...]]:
    """Split text that has no spaces between its words, such as Chinese, at wordpiece boundaries.

    Each of the model's wordpieces in such text becomes a token. `piece_starts` returns the offsets
    at which the wordpieces of a string start.

    Returns:
        The character offsets of the sentence's new tokens, and a tuple of ranges. Each range holds
        the start and end token index of one stretch of text without spaces.
    """
    if not UNSPACED.search(text, tokens[0][0], tokens[-1][1]):
        return tokens, ()
    cut: list[Span] = []
    stretches = []
    for run in _touching(tokens):
        start, end = run[0][0], run[-1][1]
        if not UNSPACED.search(text, start, end):
            cut += run
            continue
        # A word in a script that uses spaces, such as an English name in Chinese text, stays one
        # token even if it has several wordpieces.
        possible = {first for first, _ in run}
        for letter in UNSPACED.finditer(text, start, end):
            possible.update(letter.span())
        starts = piece_starts(text[start:end])
        inner = sorted(at for at in possible if start < at < end and at - start in starts)
        stretches.append((len(cut), len(cut) + len(inner) + 1))
        cut += pairwise([start, *inner, end])
    return cut, tuple(stretches)


def _touching(tokens: list[Span]) -> Iterator[list[Span]]:
    """Yield groups of consecutive tokens that have no space between them."""
    run = [tokens[0]]
    for before, token in pairwise(tokens):
        if before[1] != token[0]:
            yield run
            run = []
        run.append(token)
    yield run
