"""A file to tag, as one text and the place of each token in it."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import ftfy

from context_ner.corpus.conll import looks_like_conll, read_conll
from context_ner.corpus.reading import CONLL_SUFFIX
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
from context_ner.tagging.reading.epub import read_epub
from context_ner.tagging.reading.headings import Chapter, Mark, find_chapters
from context_ner.tagging.reading.lines import Span, find_lines, find_paragraphs
from context_ner.tagging.reading.markup import HTML_SUFFIXES, MAX_MARKUP_MB, OPENS_HTML, read_html
from context_ner.tagging.reading.tokenising import (
    find_saints,
    find_tokens,
    into_sentences,
    split_at_dashes,
)

log = logging.getLogger(__name__)

Sentences = list[list[Span]]

_GUTENBERG = r"\*{3} ?%s OF (THE|THIS) PROJECT GUTENBERG E-?(BOOK|TEXT)"
_CREDITS = (
    r"(\s*(Produced|E-?text prepared|Transcribed) (by|from) "
    r"[^\r\n]*(\r?\n[^\r\n]+){0,3}(?=\r?\n\r?\n))?"
)
GUTENBERG_START = re.compile(
    _GUTENBERG % "START" + r"([^*]{0,400}\*{3}|[^\r\n]*)" + _CREDITS, re.IGNORECASE
)
GUTENBERG_END = re.compile(
    _GUTENBERG % "END" + r"|(?<=[\r\n])End of (the )?Project Gutenberg('s|’s| E-?(book|text))",
    re.IGNORECASE,
)
OPENS_BINARY = re.compile(rb"%PDF-|\{\\rtf|(?!\xff\xfe|\xfe\xff).*?[\x01-\x08]", re.DOTALL)


@dataclass(frozen=True)
class BookText:
    text: str
    paragraphs: list[Span]
    headings: list[int]  # the start of each paragraph that is one
    chapters: list[Chapter]
    documents: list[Sentences]  # context never passes from one to the next

    def tokens(self, sentence: Sequence[Span]) -> tuple[str, ...]:
        return tuple(self.text[start:end] for start, end in sentence)


def read_book(path: Path) -> BookText:
    try:
        with path.open("rb") as file:
            opening = file.read(1000)
        if path.suffix.lower() == ".epub" or b"mimetypeapplication/epub+zip" in opening[:100]:
            page = read_epub(path)
        elif OPENS_BINARY.match(opening):
            raise UserError(f"{path}: the file is binary. Give plain text, HTML, EPUB or CoNLL.")
        elif path.suffix.lower() in HTML_SUFFIXES or OPENS_HTML.match(opening):
            if path.stat().st_size > MAX_MARKUP_MB * 10**6:
                raise UserError(f"{path}: the file is over the limit of {MAX_MARKUP_MB} MB.")
            page = read_html(path.read_bytes(), str(path))
        else:
            text = read_text(path)
            is_conll = CONLL_SUFFIX.fullmatch(path.suffix) or looks_like_conll(text)
            return _from_conll(path) if is_conll else read_prose(text, str(path))
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}.") from error
    return read_prose(page.text, f"{path}, its text", page.marks)


def read_prose(text: str, source: str, marks: Sequence[Mark] = ()) -> BookText:
    """`source` names the text in messages."""
    # Counting words is instant, where tokenising up to the limit takes many seconds.
    if beyond := "".join(text.split(maxsplit=MAX_DOCUMENT_TOKENS)[MAX_DOCUMENT_TOKENS:]):
        raise UserError(f"{source}:{line_after(text.removesuffix(beyond))}: {LONG_DOCUMENT}")
    _warn_if_garbled(text, source)
    start, end = _without_gutenbergs_licence(text, source)
    lines = list(find_lines(text, (start, end)))
    chapters, headings = find_chapters(lines, [m for m in marks if start <= m.start < end])
    paragraphs = list(find_paragraphs(lines, headings))
    tokens = _tokens_by_paragraph(text, paragraphs, source)
    words = {text[start:end] for spans in tokens for start, end in spans}
    saints = find_saints(text)
    sentences = [
        sentence
        for spans in tokens
        for sentence in into_sentences(text, list(split_at_dashes(text, spans, words)), saints)
    ]
    if not sentences:
        raise UserError(f"{source}:1: there is no text to tag.")
    return BookText(text, paragraphs, sorted(headings), chapters, [sentences])


def _tokens_by_paragraph(text: str, paragraphs: Sequence[Span], source: str) -> list[list[Span]]:
    found = []
    room = MAX_DOCUMENT_TOKENS
    for paragraph in paragraphs:
        tokens = []
        for start, end in find_tokens(text, paragraph):
            if (room := room - 1) < 0 or end - start > MAX_TOKEN_CHARACTERS:
                cause = LONG_DOCUMENT if room < 0 else LONG_TOKEN
                raise UserError(f"{source}:{line_after(text[:start])}: {cause}")
            tokens.append((start, end))
        found.append(tokens)
    return found


def _without_gutenbergs_licence(text: str, source: str) -> Span:
    opening = GUTENBERG_START.search(text)
    start = opening.end() if opening else 0
    closing = GUTENBERG_END.search(text, start)
    if opening and (second := GUTENBERG_START.search(text, start)):
        raise UserError(
            f"{source}:{line_after(text[: second.start()])}: a second Project Gutenberg book "
            "starts here. Give each its own file."
        )
    if opening or closing:
        log.warning(f"{source}: Project Gutenberg's header and licence are left out.")
    return start, closing.start() if closing else len(text)


def _warn_if_garbled(text: str, source: str) -> None:
    for word in dict.fromkeys(word for word in text.split() if not word.isascii()):
        if (repaired := ftfy.fix_encoding(word)) != word:
            log.warning(
                f"Warning: {source}:{line_after(text[: text.find(word)])}: the text is garbled, "
                f"so some names will be wrong: {word!r} should be {repaired!r}. It was once read "
                "in the wrong encoding. The command `ftfy` repairs it."
            )
            return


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
    _warn_if_garbled(text := "\n".join(lines), f"{path}, its text")
    chapters = [Chapter(n, f"Document {n}", d[0][0][0]) for n, d in enumerate(documents, start=1)]
    return BookText(text, paragraphs, [], chapters if len(chapters) > 1 else [], documents)
