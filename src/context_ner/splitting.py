"""The paper's sentence boundaries and quote marks."""

from dataclasses import replace
from itertools import pairwise

from context_ner.documents import Document, Sentence
from context_ner.tags import continues

CLOSING_QUOTE = "''"
SENTENCE_ENDS = {".", "?", "!", CLOSING_QUOTE}
PLAIN_QUOTES = {"``": '"', CLOSING_QUOTE: '"', "`": "'"}


def split_sentences(document: Document) -> Document:
    """Keeps the breaks that a document brings, and splits one without any by rule."""
    given = document.sentences
    sentences = given if len(given) > 1 else _split_by_rule(given[0])
    return replace(document, sentences=tuple(map(_with_plain_quotes, sentences)))


def _split_by_rule(text: Sentence) -> tuple[Sentence, ...]:
    starts = [
        index
        for index in range(1, len(text.tokens))
        if text.tokens[index - 1] in SENTENCE_ENDS
        and text.tokens[index] != CLOSING_QUOTE
        and not continues(text.tags[index - 1], text.tags[index])
    ]
    return tuple(
        Sentence(text.tokens[start:end], text.tags[start:end], text.pos[start:end])
        for start, end in pairwise([0, *starts, len(text.tokens)])
    )


def _with_plain_quotes(sentence: Sentence) -> Sentence:
    return replace(sentence, tokens=tuple(PLAIN_QUOTES.get(t, t) for t in sentence.tokens))
