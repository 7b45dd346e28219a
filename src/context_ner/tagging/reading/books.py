"""Reads a book's file in any supported format, and returns its text and its token offsets."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from context_ner.corpus.conll import looks_like_conll, read_conll
from context_ner.corpus.documents import Span
from context_ner.corpus.lines import find_lines, find_paragraphs
from context_ner.corpus.reading import CONLL_SUFFIX
from context_ner.corpus.sentences import with_sentence_breaks
from context_ner.corpus.tokenising import (
    find_saints,
    find_tokens,
    into_sentences,
    split_at_dashes,
)
from context_ner.errors import UserError
from context_ner.files.garbled import repair
from context_ner.files.text import (
    LONG_DOCUMENT,
    LONG_TOKEN,
    MAX_DOCUMENT_TOKENS,
    MAX_TOKEN_CHARACTERS,
    line_after,
    read_text,
)
from context_ner.tagging.reading.chapters import Chapter
from context_ner.tagging.reading.epub import is_epub, read_epub
from context_ner.tagging.reading.gutenberg import title_in, without_licence
from context_ner.tagging.reading.html import HTML_SUFFIXES, read_html
from context_ner.tagging.reading.markup import MAX_MARKUP_MB, Page
from context_ner.tagging.reading.page_breaks import without_page_breaks
from context_ner.tagging.reading.structure import find_structure
from context_ner.tagging.reading.tei import TeiFile, read_tei

log = logging.getLogger(__name__)

Sentences = list[list[Span]]

FORMATS = "plain text, HTML, EPUB, TEI or CoNLL"
OPENS_BINARY = re.compile(rb"%PDF-|\{\\rtf|(?!\xff\xfe|\xfe\xff).*?[\x01-\x08]", re.DOTALL)
OPENS_HTML = re.compile(r"(?is)(\s|<\?[^>]*>|<!--.*?-->)*+<(!doctype\s+html|html[\s>])")
OPENS_XML = re.compile(r"\s*<(\?xml|!DOCTYPE|(\w+:)?TEI|[\w:]+\s[^<>]*xmlns)")


@dataclass(frozen=True)
class BookText:
    """A book's text before tagging, with the offsets of its paragraphs, chapters and tokens."""

    text: str
    paragraphs: list[Span]
    headings: list[int]  # the start of each paragraph that is a heading
    chapters: list[Chapter]
    # A book is a single document, unless it is a CoNLL file that has several. The model never takes
    # context sentences from another document.
    documents: list[Sentences]
    title: str = ""  # the title that the file itself gives
    italics: list[Span] = field(default_factory=list)
    # These are the spans of front and back matter, such as a preface. They are not part of the
    # story, so the names in them do not become characters.
    matter: list[Span] = field(default_factory=list)
    # These are signs that the chapters were detected wrongly, as phrases for a warning.
    doubts: list[str] = field(default_factory=list)
    tei: TeiFile | None = None
    keeps_lines: bool = False  # whether the text's line breaks are the author's, as in verse

    @cached_property
    def sentences(self) -> Sentences:
        return [spans for document in self.documents for spans in document]

    def tokens(self, sentence: Sequence[Span]) -> tuple[str, ...]:
        return tuple(self.text[start:end] for start, end in sentence)

    def is_story(self, place: int) -> bool:
        return not any(start <= place < end for start, end in self.matter)


def read_book(path: Path, headings: Path | None = None) -> BookText:
    """Read a plain-text, EPUB, HTML, TEI or CoNLL file.

    `headings` is a file in which the user has listed the chapter headings.
    """
    tei = None
    try:
        if is_epub(path):
            page = read_epub(path)
        elif not (kind := _kind_of_markup(path)):
            text = read_text(path)
            is_conll = CONLL_SUFFIX.fullmatch(path.suffix) or looks_like_conll(text)
            return (
                _from_conll(path, headings) if is_conll else read_prose(text, str(path), headings)
            )
        elif path.stat().st_size > MAX_MARKUP_MB * 10**6:
            raise UserError(
                f"{path}: the file is over the limit of {MAX_MARKUP_MB} MB. Split it, or give its "
                "text as a plain-text file."
            )
        elif kind == "html":
            page = read_html(path.read_bytes(), str(path))
        else:
            page, tei = read_tei(path.read_bytes(), str(path))
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}.") from error
    book = read_prose("".join(page.parts), f"{path}, its text", headings, page)
    return replace(book, tei=tei, keeps_lines=True)


def _kind_of_markup(path: Path) -> str | None:
    """Return "html" or "xml", or None for a file without markup.

    Raise an error if the file is binary.
    """
    with path.open("rb") as file:
        data = file.read(1000)
    if OPENS_BINARY.match(data):
        raise UserError(f"{path}: the file is binary. Give {FORMATS}.")
    opening = data.replace(b"\0", b"").decode("ascii", errors="ignore")
    if path.suffix.lower() in HTML_SUFFIXES or OPENS_HTML.match(opening):
        return "html"
    return "xml" if path.suffix.lower() in (".xml", ".tei") or OPENS_XML.match(opening) else None


def read_prose(
    text: str, source: str, headings: Path | None = None, page: Page | None = None
) -> BookText:
    """Split a text into chapters, paragraphs, sentences and tokens.

    `source` is what the text is called in messages. `headings` is a file in which the user has
    listed the chapter headings. If the text comes from HTML, EPUB or TEI, `page` holds the
    structure that the markup states, such as the table of contents.
    """
    # Counting words rejects an overlong text quickly. Tokenising the text until it reaches the
    # limit would take many seconds.
    if beyond := "".join(text.split(maxsplit=MAX_DOCUMENT_TOKENS)[MAX_DOCUMENT_TOKENS:]):
        raise UserError(f"{source}:{line_after(text.removesuffix(beyond))}: {LONG_DOCUMENT}")
    _warn_if_garbled(text, source)
    body, running, page = without_licence(text, source), without_page_breaks(text), page or Page()
    lines = list(find_lines(running, body))
    found = find_structure(lines, page, headings)
    paragraphs = list(find_paragraphs(lines, found.headings))
    tokens = _tokens_by_paragraph(running, paragraphs, source)
    words = {text[start:end] for spans in tokens for start, end in spans}
    saints = find_saints(text)
    sentences = [
        sentence
        for spans in tokens
        for sentence in into_sentences(running, list(split_at_dashes(text, spans, words)), saints)
    ]
    if not sentences:
        raise UserError(f"{source}:1: there is no text to tag.")
    if found.doubts:
        log.warning(
            f"Warning: {source}: the chapters are doubtful: {'; '.join(found.doubts)}. To give "
            "their headings yourself, list them in a file, one a line, and add --headings FILE."
        )
    title = " ".join((title_in(text[: body[0]]) or page.title or found.title).split())
    layout = paragraphs, sorted(found.headings), found.chapters, [sentences]
    return BookText(text, *layout, title, sorted(page.italics), found.matter, found.doubts)


def _tokens_by_paragraph(text: str, paragraphs: Sequence[Span], source: str) -> list[list[Span]]:
    found = []
    room = MAX_DOCUMENT_TOKENS
    for paragraph in paragraphs:
        tokens = []
        for start, end in find_tokens(text, paragraph):
            room -= 1
            if room < 0 or end - start > MAX_TOKEN_CHARACTERS:
                cause = LONG_DOCUMENT if room < 0 else LONG_TOKEN
                raise UserError(f"{source}:{line_after(text[:start])}: {cause}")
            tokens.append((start, end))
        found.append(tokens)
    return found


def _warn_if_garbled(text: str, source: str) -> None:
    for word in dict.fromkeys(word for word in text.split() if not word.isascii()):
        if (repaired := repair(word)) != word:
            log.warning(
                f"Warning: {source}:{line_after(text[: text.find(word)])}: the text is garbled, "
                f"so some names will be wrong: {word!r} should be {repaired!r}. It was once read "
                "in the wrong encoding. The command `ftfy` repairs it."
            )
            return


def _from_conll(path: Path, headings: Path | None) -> BookText:
    """Read a CoNLL file as a book.

    The book's text is built from the file's tokens. It has a space between tokens, and each
    sentence is on a line of its own.
    """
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
    text = "\n".join(lines)
    _warn_if_garbled(text, f"{path}, its text")
    chapters = [Chapter(n, f"Document {n}", d[0][0][0]) for n, d in enumerate(documents, start=1)]
    if headings:
        found = find_structure(list(find_lines(text, (0, len(text)))), Page(), headings)
        return BookText(text, paragraphs, [], found.chapters, documents)
    return BookText(text, paragraphs, [], chapters if len(chapters) > 1 else [], documents)
