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
    """Finds the mentions and the characters of books with one model.

    The model is loaded when the first book is tagged. The methods write no files.

    Args:
        model: The name or folder of a Hugging Face NER model.
        context: How the model uses the rest of the book. "document" averages the model's
            probabilities over all mentions of the same name. However, if the model was saved with
            its own settings for context and decoding, "document" applies those settings. "none"
            tags each sentence alone. You can also name a heuristic such as "bm25", or a function of
            your own as "module:function". It picks other sentences for the model to read as
            context.
        read_all: Whether to run the model on every sentence. By default, the model reads the
            sentences that contain a name only until its predictions for that name agree. This
            shortcut applies only to models that find nothing but capitalised names.
        model_spans: Whether to keep the spans exactly as the model predicts them. By default, a
            person's span is widened to include titles such as "Mr.". Characters who are called by a
            common noun, such as "the Duchess", are also added by default.
        method: The name or folder of a study, which is a finished run of the workflow. The study's
            model, context and decoding are used in place of `model` and `context`. For a study
            named "mine", the value "mine" selects the settings that the study recommends. The value
            "mine,bm25,k=2,pooled" selects other settings that the study tested.

    Raises:
        UserError: `context` is unknown, or `method` is given together with a model or a context.

    Example:
        >>> tagger = BookTagger()
        >>> books = [tagger.tag_file(file) for file in ("emma.txt", "persuasion.epub")]
    """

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
            raise UserError(
                "--method sets the model and the context. Leave out --model and --context."
            )
        check_context(context)
        self._model, self._context, self._read_all = os.fspath(model), context, read_all
        self._study = None
        if method:
            # Imported late, because it loads pandas.
            from context_ner.recognizer.studies import setup_from_argument

            self._study = setup_from_argument(method)
        # The book's HTML page shows only the last two parts of the path to the model or the study.
        # Two parts are enough to distinguish the models of different studies, and they do not
        # reveal the user's home folder.
        short = Path(*Path(method or model).parts[-2:])
        self._description = (
            f"of the study {short}" if method else f"{short}, with context: {context}"
        )
        self._model_spans = model_spans

    def tag_file(self, file: AnyPath, *, headings: AnyPath | None = None) -> TaggedBook:
        """Find the mentions and the characters of the book in a file.

        Args:
            file: A plain-text, EPUB, HTML, TEI or CoNLL file.
            headings: A text file that lists the chapters' headings, one on each line. In that file,
                `*` stands for any text. By default the headings are detected automatically.

        Returns:
            The tagged book, whose title is the file's name without its suffix.

        Raises:
            UserError: The file cannot be read as a book, or the model cannot be loaded.

        Example:
            >>> book = BookTagger().tag_file("novel.epub")
        """
        return self._tag(
            read_book(Path(file), Path(headings) if headings else None), Path(file).stem
        )

    def tag_text(self, text: str, title: str = "book") -> TaggedBook:
        """Find the mentions and the characters of a plain text.

        Args:
            text: The whole text of a book or a story.
            title: What the book is called in messages. `write_outputs` also starts the name of each
                file with this title.

        Returns:
            The tagged book. The offsets of its mentions and chapters are positions in `text`.

        Raises:
            UserError: The text is empty or too long, or the model cannot be loaded.

        Example:
            >>> book = BookTagger().tag_text("Mr. Hale left Bristol.")
        """
        return self._tag(read_prose(text, title), title)

    def _tag(self, book: BookText, title: str) -> TaggedBook:
        """Find the book's entities, turn them into mentions, and group those into characters."""
        text: list[Words] = []
        found: list[Found] = []
        _warn_unless_cased_english([book.tokens(spans) for spans in book.sentences], title)
        documents = book.documents if self._keeps_method else in_short_sentences(book)
        sentences: Sentences = []
        for number, document in enumerate(documents, start=1):
            name = readable(title)
            if len(book.documents) > 1:
                name += f"-{number}"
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
            # Names in headings are not used for grouping names into characters. Every word of a
            # heading has a capital, so the model often gets the boundaries of those names wrong.
            if book.is_story(start) and starts[bisect_right(starts, start) - 1] not in headings:
                namings.append(Naming(each.name, each.sentence, each.span, each.is_a_role))
        characters = group_names(find_usage(text, namings))
        named = with_characters(mentions, Aliases(characters), book)
        return TaggedBook(title, self._description, named, book, characters)

    def _decode(
        self, name: str, written: Sequence[Sentence], plain: Sequence[Words]
    ) -> list[DecodedSentence]:
        """Tag one document.

        `written` holds its sentences as the book spells them. `plain` holds the same sentences with
        their typography normalised, as reading/spelling.py describes.
        """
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
        """Whether the settings for context and decoding come from a study or a saved model.

        Such settings are applied unchanged, so that the book is tagged in the way that was
        evaluated.
        """
        return bool(self._study) or has_its_own_method(self._model, self._context)

    @cached_property
    def _samples(self) -> bool:
        """Whether the model reads only a sample of the sentences, as sampling.py describes."""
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
    """Return the sentence, with each unprintable token replaced by its spelling in `plain`.

    A token is unprintable if it contains a line break or an invisible character.
    """
    pairs = zip(sentence.tokens, plain, strict=True)
    return replace(
        sentence, tokens=tuple(own if own.isprintable() else word for own, word in pairs)
    )


def _warn_unless_cased_english(text: list[Words], title: str) -> None:
    if not is_english(token for words in text for token in words):
        log.warning(
            f"Warning: {title} is not all English. The default model, and the rules for tokens, "
            "titles and characters, work only for English. Check the cast in the aliases file."
        )
    elif lacks_capitals(text):
        log.warning(
            f"Warning: most sentences of {title} have no capital. The default model and the rules "
            "for characters recognise names by their capitals, and will miss most of them."
        )
