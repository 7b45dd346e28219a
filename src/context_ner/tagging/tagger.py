"""Tags books with one model, which is loaded once."""

import logging
import os
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from context_ner.corpus.capitals import lacks_capitals
from context_ner.corpus.documents import Document, Sentence
from context_ner.corpus.english import is_english
from context_ner.errors import UserError
from context_ner.files.text import AnyPath
from context_ner.model.sources import DEFAULT_NER_MODEL
from context_ner.names.grouping import group_names
from context_ner.names.usage import Naming, find_usage
from context_ner.prediction.decoding import DecodedSentence
from context_ner.recognizer import Recognizer
from context_ner.tagging.aliases import Aliases
from context_ner.tagging.book import TaggedBook, with_characters
from context_ner.tagging.mentions import Found, find_entities_in, mention_at
from context_ner.tagging.method import (
    DEFAULT_CONTEXT,
    check_context,
    finds_only_capitalised_names,
    has_its_own_method,
    recognizer_for_novels,
)
from context_ner.tagging.page import readable
from context_ner.tagging.reading.books import BookText, Sentences, read_book, read_prose
from context_ner.tagging.reading.short_sentences import in_short_sentences
from context_ner.tagging.reading.spelling import Words, plain_spelling
from context_ner.tagging.sampling import read_until_sure, without_opening_capitals

log = logging.getLogger(__name__)


class BookTagger:
    """Finds the mentions and characters of books. The model is loaded for the first one."""

    def __init__(
        self,
        model: AnyPath = DEFAULT_NER_MODEL,
        context: str = DEFAULT_CONTEXT,
        *,
        read_all: bool = False,
        model_spans: bool = False,
        method: str | None = None,
    ) -> None:
        if method and (os.fspath(model), context) != (DEFAULT_NER_MODEL, DEFAULT_CONTEXT):
            raise UserError("--method sets the model and the context. Leave out those options.")
        check_context(context)
        self._model, self._context, self._read_all = os.fspath(model), context, read_all
        self._study = None
        if method:
            from context_ner.recognizer.studies import setup_from_argument  # it needs pandas

            self._study = setup_from_argument(method)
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
        _warn_unless_cased_english([book.tokens(spans) for spans in book.sentences], title)
        documents = book.documents if self._keeps_method else in_short_sentences(book)
        sentences: Sentences = []
        for number, document in enumerate(documents, start=1):
            name = readable(title) + f"-{number}" * (len(book.documents) > 1)
            fitted = [self._recognizer.fit_to_pieces(book.text, spans) for spans in document]
            written = [Sentence(book.tokens(spans), (), (), unspaced) for spans, unspaced in fitted]
            words = plain_spelling([sentence.tokens for sentence in written])
            entities = find_entities_in(
                words, self._decode(name, written, words), not self._model_spans
            )
            found += [replace(each, sentence=each.sentence + len(text)) for each in entities]
            text += words
            sentences += [spans for spans, _ in fitted]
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
                namings.append(Naming(each.name, each.sentence, each.span, each.is_a_role))
        characters = group_names(find_usage(text, namings))
        named = with_characters(mentions, Aliases(characters), book)
        return TaggedBook(title, self._description, named, book, characters)

    def _decode(
        self, name: str, written: Sequence[Sentence], plain: Sequence[Words]
    ) -> list[DecodedSentence]:
        """Tag one document, given its tokens as they are written and in plain spelling."""
        recognizer, pairs = self._recognizer, zip(written, plain, strict=True)
        if self._keeps_method:
            document = recognizer.as_document([_printable(*pair) for pair in pairs], name)
            [predictions] = recognizer.read([document])
            return recognizer.decode([s.tokens for s in document.sentences], predictions)
        document = Document(name, tuple(replace(each, tokens=words) for each, words in pairs))
        if self._samples:
            tagger = recognizer.tagger_for([document])
            predictions = read_until_sure(
                plain, lambda numbers: tagger.predict([(name, n, ()) for n in numbers], k=0)
            )
        else:
            [predictions] = recognizer.read([document])
        return recognizer.decode(without_opening_capitals(plain), predictions)

    @cached_property
    def _keeps_method(self) -> bool:
        """A study's method, or one that was saved with the model, is applied as it was scored."""
        return bool(self._study) or has_its_own_method(self._model, self._context)

    @cached_property
    def _samples(self) -> bool:
        may_sample = self._context == DEFAULT_CONTEXT and not self._read_all
        reads_alone = self._recognizer.method.heuristic == "none"
        return may_sample and reads_alone and finds_only_capitalised_names(self._recognizer)

    @cached_property
    def _recognizer(self) -> Recognizer:
        if self._study:
            return Recognizer.from_setup(self._study)
        if self._keeps_method:
            return Recognizer.load(self._model, None, "--model")
        return recognizer_for_novels(self._model, self._context)


def _printable(sentence: Sentence, plain: Words) -> Sentence:
    """Keep each token as it is written, unless it has a line break or an invisible character."""
    pairs = zip(sentence.tokens, plain, strict=True)
    return replace(
        sentence, tokens=tuple(own if own.isprintable() else word for own, word in pairs)
    )


def _warn_unless_cased_english(text: list[Words], title: str) -> None:
    if not is_english(token for words in text for token in words):
        log.warning(
            f"Warning: {title} is not all English. The default model, and the rules for tokens, "
            "titles and characters, know no other language: check the cast in the aliases file."
        )
    elif lacks_capitals(text):
        log.warning(
            f"Warning: most sentences of {title} have no capital. The default model and the rules "
            "for characters know names by their capitals, and will miss most of them."
        )
