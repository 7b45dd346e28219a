"""Tags books with one model, which is loaded once."""

import logging
import os
from bisect import bisect_right
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from context_ner.corpus.capitals import lacks_capitals
from context_ner.corpus.english import is_foreign
from context_ner.errors import UserError
from context_ner.names.grouping import group_names
from context_ner.names.usage import Naming, find_usage
from context_ner.tagging.aliases import Aliases
from context_ner.tagging.book import AnyPath, TaggedBook, with_characters
from context_ner.tagging.mentions import Found, find_entities_in, mention_at
from context_ner.tagging.method import (
    DEFAULT_CONTEXT,
    DEFAULT_MODEL,
    Reader,
    method_for,
    method_of_study,
)
from context_ner.tagging.page import readable
from context_ner.tagging.reading.books import BookText, read_book, read_prose
from context_ner.tagging.reading.short_sentences import in_short_sentences
from context_ner.tagging.reading.spelling import Words, plain_spelling

log = logging.getLogger(__name__)


class BookTagger:
    """Finds the mentions and characters of books. The model is loaded for the first one."""

    def __init__(
        self,
        model: AnyPath = DEFAULT_MODEL,
        context: str = DEFAULT_CONTEXT,
        *,
        read_all: bool = False,
        model_spans: bool = False,
        method: str | None = None,
    ) -> None:
        if method and (os.fspath(model), context) != (DEFAULT_MODEL, DEFAULT_CONTEXT):
            raise UserError("--method sets the model and the context. Leave out those options.")
        self._method = (
            method_of_study(method) if method else method_for(os.fspath(model), context, read_all)
        )
        # Two parts tell one study's `model` from another's, and keep a home folder off the page.
        short = Path(*Path(method or model).parts[-2:])
        self._description = (
            f"of the study {short}" if method else f"{short}, with context: {context}"
        )
        self._model_spans = model_spans

    def tag_file(self, file: AnyPath, *, headings: AnyPath | None = None) -> TaggedBook:
        """From plain text, EPUB, HTML, TEI or CoNLL. `headings` is a file that lists them."""
        return self._tag(
            read_book(Path(file), Path(headings) if headings else None), Path(file).stem
        )

    def tag_text(self, text: str, title: str = "book") -> TaggedBook:
        """From plain text. Offsets index `text`."""
        return self._tag(read_prose(text, title), title)

    def _tag(self, book: BookText, title: str) -> TaggedBook:
        text: list[Words] = []
        found: list[Found] = []
        documents = book.documents if self._method.is_a_studys else in_short_sentences(book)
        reader = self._reader
        _warn_unless_cased_english([book.tokens(s) for spans in documents for s in spans], title)
        for number, document in enumerate(documents, start=1):
            words = plain_spelling(written := list(map(book.tokens, document)))
            read = None
            if self._method.is_a_studys:
                pairs = (
                    zip(*sentence, strict=True) for sentence in zip(written, words, strict=True)
                )
                read = reader.as_a_study_reads(
                    [tuple(a if a.isprintable() else b for a, b in each) for each in pairs]
                )
            predictions = reader.predict(
                readable(title) + f"-{number}" * (len(book.documents) > 1), read or words
            )
            entities = find_entities_in(
                words, predictions, reader.decoding, not self._model_spans, read
            )
            found += [replace(each, sentence=each.sentence + len(text)) for each in entities]
            text += words
        sentences = [spans for document in documents for spans in document]
        starts, headings = [start for start, _ in book.paragraphs], set(book.headings)
        mentions, namings = [], []
        for each in found:
            spans = sentences[each.sentence][each.span.start : each.span.end]
            start, end = spans[0][0], spans[-1][1]
            mentions.append(
                mention_at(book, start, end, each.span.type, each.confidence, each.name)
            )
            # In a heading every word has a capital, so its names are often cut wrongly.
            if book.is_story(start) and starts[bisect_right(starts, start) - 1] not in headings:
                namings.append(Naming(each.name, each.sentence, each.span))
        characters = group_names(find_usage(text, namings))
        named = with_characters(mentions, Aliases(characters), book)
        return TaggedBook(title, self._description, named, book, characters)

    @cached_property
    def _reader(self) -> Reader:
        return Reader(self._method)


def _warn_unless_cased_english(text: list[Words], title: str) -> None:
    if is_foreign(token for words in text for token in words):
        log.warning(
            f"Warning: {title} is not all English. The default model, and the rules for tokens, "
            "titles and characters, know no other language: check the cast in the aliases file."
        )
    elif lacks_capitals(text):
        log.warning(
            f"Warning: most sentences of {title} have no capital. The default model and the rules "
            "for characters know names by their capitals, and will miss most of them."
        )
