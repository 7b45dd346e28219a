"""Checks what a user gives a recognizer, and splits raw text into the sentences that it reads."""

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
# Tokenizers refuse a lone surrogate, such as half of an emoji.
_SURROGATE = regex.compile(r"[\ud800-\udfff]")

FitToPieces = Callable[[str, list[Span]], tuple[list[Span], tuple[Span, ...]]]


def check_documents(texts: object) -> None:
    """Refuse anything but an iterable of documents.

    A dictionary or a DataFrame is refused too, because its keys would be tagged in place of its
    texts.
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
    """Return a text's sentences, and the place of each of their tokens in the text."""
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

    Without it, the model would read the next sentence as a continuation.
    """
    closed = [
        replace(each, tokens=(*each.tokens, SEPARATOR)) if each.tokens[-1][-1].isalnum() else each
        for each in sentences[:-1]
    ]
    return [*closed, *sentences[-1:]]


def without_separator(prediction: Prediction, words: int) -> Prediction:
    """Cut a prediction to its first `words` tokens, which drops an added full stop."""
    return replace(
        prediction, tags=prediction.tags[:words], probabilities=prediction.probabilities[:words]
    )


def cut_unspaced(
    text: str, tokens: list[Span], piece_starts: Callable[[str], Container[int]]
) -> tuple[list[Span], tuple[Span, ...]]:
    """Make the model's own pieces the tokens wherever a script has no spaces between its words.

    Returns:
        The sentence's new tokens, and the start and end of each unspaced stretch among them.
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
        # A word in another script stays whole, however many pieces it has.
        possible = {first for first, _ in run}
        for letter in UNSPACED.finditer(text, start, end):
            possible.update(letter.span())
        starts = piece_starts(text[start:end])
        inner = sorted(at for at in possible if start < at < end and at - start in starts)
        stretches.append((len(cut), len(cut) + len(inner) + 1))
        cut += pairwise([start, *inner, end])
    return cut, tuple(stretches)


def _touching(tokens: list[Span]) -> Iterator[list[Span]]:
    """Yield the runs of tokens that have no space between them."""
    run = [tokens[0]]
    for before, token in pairwise(tokens):
        if before[1] != token[0]:
            yield run
            run = []
        run.append(token)
    yield run
