"""A file to tag, as one text and the place of each token in it."""

from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from context_ner.corpus.conll import looks_like_conll, read_conll
from context_ner.corpus.reading import CONLL_SUFFIXES
from context_ner.corpus.sentences import with_sentence_breaks
from context_ner.errors import UserError
from context_ner.files.text import (
    LONG_DOCUMENT,
    LONG_TOKEN,
    MAX_DOCUMENT_TOKENS,
    MAX_TOKEN_CHARACTERS,
    line_after,
    read_text,
)
from context_ner.tagging.tokenising import Span, find_paragraphs, find_tokens, into_sentences

Sentences = list[list[Span]]


@dataclass(frozen=True)
class BookText:
    text: str
    paragraphs: list[Span]
    documents: list[Sentences]  # context never passes from one to the next

    def tokens(self, sentence: list[Span]) -> tuple[str, ...]:
        return tuple(self.text[start:end] for start, end in sentence)


def read_book(path: Path) -> BookText:
    text = read_text(path)
    if path.suffix.lower() in CONLL_SUFFIXES or looks_like_conll(text):
        return _from_conll(path)
    return _from_prose(path, text)


def _from_prose(path: Path, text: str) -> BookText:
    # Counting words is instant, where tokenising up to the limit takes many seconds.
    if beyond := "".join(text.split(maxsplit=MAX_DOCUMENT_TOKENS)[MAX_DOCUMENT_TOKENS:]):
        raise UserError(f"{path}:{line_after(text.removesuffix(beyond))}: {LONG_DOCUMENT}")
    paragraphs = list(find_paragraphs(text))
    sentences: Sentences = []
    room = MAX_DOCUMENT_TOKENS
    for paragraph in paragraphs:
        tokens = list(islice(find_tokens(text, paragraph), room + 1))
        if (room := room - len(tokens)) < 0:
            raise UserError(f"{path}:{line_after(text[: tokens[-1][0]])}: {LONG_DOCUMENT}")
        for start, end in tokens:
            if end - start > MAX_TOKEN_CHARACTERS:
                raise UserError(f"{path}:{line_after(text[:start])}: {LONG_TOKEN}")
        sentences += into_sentences(text, tokens)
    if not sentences:
        raise UserError(f"{path}:1: the file holds no text.")
    return BookText(text, paragraphs, [sentences])


def _from_conll(path: Path) -> BookText:
    """Its text is its tokens, with a space between them and a line for each sentence."""
    lines, paragraphs, documents = [], [], []
    position = 0
    for document in read_conll(path, with_tags=False):
        sentences = []
        for sentence in with_sentence_breaks(document).sentences:
            spans = []
            for token in sentence.tokens:
                spans.append((position, position + len(token)))
                position += len(token) + 1
            lines.append(" ".join(sentence.tokens))
            paragraphs.append((spans[0][0], spans[-1][1]))
            sentences.append(spans)
        documents.append(sentences)
    return BookText("\n".join(lines), paragraphs, documents)
