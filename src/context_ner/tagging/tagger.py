"""Tags books with one model, which is loaded once."""

import logging
import os
import re
from bisect import bisect_right
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

from context_ner.corpus.capitals import lacks_capitals
from context_ner.corpus.english import is_foreign
from context_ner.errors import UserError
from context_ner.names.grouping import group_names
from context_ner.names.usage import Naming, find_usage
from context_ner.retrieval.heuristics import HEURISTICS
from context_ner.retrieval.plugins import PLUGIN_PATTERN, check_plugin
from context_ner.tagging.book import AnyPath, TaggedBook, with_characters
from context_ner.tagging.mentions import Found, Predict, find_entities_in, to_mentions
from context_ner.tagging.reading.books import BookText, read_book, read_prose
from context_ner.tagging.reading.spelling import Words, plain_spelling
from context_ner.tagging.sampling import read_until_sure

log = logging.getLogger(__name__)

DEFAULT_MODEL = "dslim/bert-base-NER"
DEFAULT_CONTEXT = "document"
# Parts of speech would need a download.
CONTEXTS = [DEFAULT_CONTEXT, *(name for name, each in HEURISTICS.items() if not each.needs_pos)]


class BookTagger:
    """Finds the mentions and characters of books. The model is loaded for the first one."""

    def __init__(
        self,
        model: AnyPath = DEFAULT_MODEL,
        context: str = DEFAULT_CONTEXT,
        *,
        read_all: bool = False,
        model_spans: bool = False,
    ) -> None:
        if re.fullmatch(PLUGIN_PATTERN, context):
            check_plugin(context)
        elif context not in CONTEXTS:
            raise UserError(
                f"--context: {context!r} should be one of {', '.join(CONTEXTS)}, "
                "or your own module:function."
            )
        self._model = os.fspath(model)
        self._context = context
        self._read_all = read_all
        self._model_spans = model_spans

    def tag_file(self, file: AnyPath) -> TaggedBook:
        """From plain text, EPUB, HTML or CoNLL."""
        return self._tag(read_book(Path(file)), Path(file).stem)

    def tag_text(self, text: str, title: str = "book") -> TaggedBook:
        """From plain text. Offsets index `text`."""
        return self._tag(read_prose(text, title), title)

    def _tag(self, book: BookText, title: str) -> TaggedBook:
        text: list[Words] = []
        found: list[Found] = []
        predict, decoding = self._method
        _warn_unless_cased_english(
            [book.tokens(s) for spans in book.documents for s in spans], title
        )
        for document in book.documents:
            words = plain_spelling([book.tokens(spans) for spans in document])
            entities = find_entities_in(words, predict, decoding, not self._model_spans)
            found += [replace(each, sentence=each.sentence + len(text)) for each in entities]
            text += words
        mentions = list(to_mentions(book, text, found))
        # In a heading every word has a capital, so its names are often cut wrongly.
        starts, headings = [start for start, _ in book.paragraphs], set(book.headings)
        namings = (
            Naming(mention.name, each.sentence, each.span)
            for mention, each in zip(mentions, found, strict=True)
            if starts[bisect_right(starts, mention.start) - 1] not in headings
        )
        characters = group_names(find_usage(text, namings))
        # Two parts tell one study's `model` from another's, and keep a home folder off the page.
        method = f"{Path(*Path(self._model).parts[-2:])}, with context: {self._context}"
        return TaggedBook(title, method, with_characters(mentions, characters), book, characters)

    @cached_property
    def _method(self) -> tuple[Predict, str]:
        """Loads the model, and gives the way to read a document with it, and the decoding."""
        log.info(f"loading {self._model}")
        # Only now, so that a mistyped command does not wait for torch.
        from context_ner.model.pretrained import ReadyModel

        model = ReadyModel(self._model)
        if self._context == "none":
            return partial(model.predict, heuristic="none"), "valid_path"
        if self._context != DEFAULT_CONTEXT:
            return partial(model.predict, heuristic=self._context), model.decoding
        if model.is_packed:
            return partial(model.predict, heuristic="passage"), model.decoding
        if self._read_all:
            return partial(model.predict, heuristic="none"), model.decoding
        return partial(model.predict_from_a_sample, sample=read_until_sure), model.decoding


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
