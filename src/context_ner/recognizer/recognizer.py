"""Defines `Recognizer`, which turns text into tags and entities.

The workflow's experiments, corpus correction and the commands `tag` and `predict` all use a
`Recognizer` to run their NER model.

In this file, a study is the set of experiments that one config file describes. A method (see
`Method`) says how to pick each sentence's context and how to decode the model's probabilities. A
third-party model is a model that context-ner did not train.
"""

import logging
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Self, overload

from context_ner.corpus.documents import Document, Sentence, Span, tokens_of
from context_ner.corpus.sentences import normalise_typography
from context_ner.corpus.tags import find_entities
from context_ner.corpus.tokenising import is_an_address, split_at_punctuation
from context_ner.errors import UserError
from context_ner.files.storage import atomic, digest, sealed_checksums
from context_ner.files.text import AnyPath
from context_ner.model.recipe import SPLITS_COMPOUNDS
from context_ner.model.sources import file_of_model
from context_ner.prediction.decoding import DecodedSentence, decode_sentences, opening_with_b
from context_ner.prediction.retriever_callbacks import Plugin, consult
from context_ner.prediction.skimming import nameless_sentences
from context_ner.prediction.tagger import Prediction, Tagger, predict_with_heuristic
from context_ner.recognizer import raw_text
from context_ner.recognizer.headlines import in_ordinary_case
from context_ner.recognizer.method import (
    SAVED,
    SAVED_NAME,
    Method,
    ModelOptions,
    Saved,
    check_method,
    check_saved_retriever,
)
from context_ner.recognizer.retriever import Retriever
from context_ner.retrieval.heuristics import EMBEDDINGS

if TYPE_CHECKING:
    from context_ner.recognizer.studies import StudySetup

log = logging.getLogger(__name__)


CHARACTERS_AT_ONCE = 100_000  # documents are read in groups of this size, which bounds the memory
DOCUMENTS_AT_ONCE = 2000
ADDRESS_TYPE = re.compile("mail|url|web|link", re.IGNORECASE)
SENTENCE_ENCODER_FOLDER = "sentence_encoder"


@dataclass(frozen=True)
class Entity:
    """A named entity that a recognizer found in a document.

    Attributes:
        text: The entity as the document spells it, which is `document[start:end]`.
        type: The model's name for the entity's type, such as "PER".
        start: The offset of the entity's first character, counted from 0.
        end: The offset just after its last character.
        confidence: The probability of the entity's type. If the entity has several words, this is
            the lowest of their probabilities. The value is not calibrated.

    Example:
        >>> ner = Recognizer.from_pretrained("dslim/bert-base-NER")
        >>> entity = ner.predict("Mr. Hale left Bristol. Hale never came back.")[0]
        >>> entity.text, entity.type, entity.start, entity.end
        ('Hale', 'PER', 4, 8)
    """

    text: str
    type: str
    start: int
    end: int
    confidence: float


class Recognizer:
    """Finds named entities with a Hugging Face NER model, which reads each sentence in context.

    Make a recognizer with `from_pretrained` or `from_study`. The recognizer raises `UserError` for
    a problem that you can fix, such as an invalid argument.

    Attributes:
        method: The `Method` in use, with its defaults filled in.

    Example:
        >>> ner = Recognizer.from_pretrained("dslim/bert-base-NER")
        >>> [(entity.text, entity.type) for entity in ner.predict("Hale left Bristol.")]
        [('Hale', 'PER'), ('Bristol', 'LOC')]
    """

    def __init__(
        self,
        model: AnyPath,
        method: Method,
        options: ModelOptions,
        device: str | None = None,
        setting: str = "model",
    ) -> None:
        """Load a model. Users should call `from_pretrained` or `from_study` instead."""
        check_method(method)
        log.info(f"loading {model}")
        # torch is imported only now, so that a mistake in the arguments is reported at once.
        from context_ner.model.loading import load_encoder

        self._source = os.fspath(model)
        self._options = options
        self._study_documents: dict[str, Document] = {}
        self.encoder = load_encoder(self._source, setting, max_wordpieces=options.max_wordpieces)
        self.encoder.move_to(device)
        if options.bfloat16:
            self.encoder.round_for_prediction()
        self._use(method)

    @classmethod
    def from_pretrained(
        cls,
        model: AnyPath,
        method: Method | None = None,
        *,
        device: str | None = None,
        bfloat16: bool | None = None,
    ) -> Self:
        """Load a NER model.

        Args:
            model: A name on the Hugging Face hub, `name@revision`, or a folder.
            method: How to pick context and choose tags. The default is the method that was saved
                with the model, or else `Method()`.
            device: A torch device, such as "cpu" or "cuda:1". The default is a GPU if there is one.
            bfloat16: Whether to multiply matrices in bfloat16 on a CPU that supports AVX-512 BF16.
                With False, the model uses float32, which is slower. The default is the value that
                was saved with the model, or else True.

        Returns:
            A recognizer that is ready to predict.

        Example:
            >>> method = Method("passage", decoding="merged")
            >>> ner = Recognizer.from_pretrained("dslim/bert-base-NER", method, device="cpu")
        """
        return cls.load(model, method, device=device, bfloat16=bfloat16)

    @classmethod
    def from_study(
        cls,
        study: AnyPath,
        method: Method | None = None,
        *,
        fold: int | None = None,
        run: int | None = None,
        device: str | None = None,
    ) -> Self:
        """Load the model that a finished study scored, with one of that study's methods.

        A study is the set of experiments that one config file describes.

        Args:
            study: The study's name, or its folder.
            method: A `Method` with a heuristic, k and decoding that the study tested together. The
                default is the method that the study's report recommends.
            fold: The cross-validation fold whose model is loaded. The default is the study's first
                fold.
            run: The run whose model is loaded. A run is one repetition of the training, with its
                own random seed. The default is the study's first run.
            device: A torch device. The default is a GPU if there is one.

        Returns:
            A recognizer. On the study's test documents, its `predict_tokens` gives the same tags
            that the study predicted.

        Example:
            >>> ner = Recognizer.from_study("mine")
            >>> ner = Recognizer.from_study("mine", Method("passage", 32, "pooled"))
        """
        # `studies` is not imported at the top of the file, because it would load pandas.
        from context_ner.recognizer.studies import setup_from_study

        check_method(method or Method())
        return cls.from_setup(setup_from_study(os.fspath(study), method, fold, run), device)

    @overload
    def predict(self, text: str) -> list[Entity]: ...  # type: ignore[overload-overlap]

    @overload
    def predict(self, text: Iterable[str]) -> list[list[Entity]]: ...

    def predict(self, text: str | Iterable[str]) -> list[Entity] | list[list[Entity]]:
        """Find the entities of one document, or of many.

        Args:
            text: One document as a string, or an iterable of documents. A batch can hold sentences
                from several documents, so passing many documents in one call is quicker than making
                one call for each.

        Returns:
            For one string, a list of `Entity` in the order of the text. For an iterable, one such
            list for each document.

        Example:
            >>> entities = ner.predict("Mr. Hale left Bristol. Hale never came back.")
            >>> [entity.text for entity in entities]
            ['Hale', 'Bristol', 'Hale']
            >>> first, second = ner.predict(["Hale left Bristol.", "He never came back."])
        """
        if isinstance(text, str):
            return next(self.stream([text]))
        return list(self.stream(text))

    def stream(self, texts: Iterable[str]) -> Iterator[list[Entity]]:
        """Find the entities of many documents, without holding them all in memory.

        Args:
            texts: The documents, as strings. About 100,000 characters of them are read at a time.

        Yields:
            A list of `Entity` for each document, in the order of `texts`.

        Example:
            >>> texts = (file.read_text() for file in Path("posts").glob("*.txt"))
            >>> for entities in ner.stream(texts):
            ...     print([entity.text for entity in entities])
        """
        raw_text.check_documents(texts)
        group: list[str] = []
        characters = 0
        for number, text in enumerate(texts):
            raw_text.check_text(text, f"Document {number}")
            group.append(text)
            characters += len(text)
            if characters >= CHARACTERS_AT_ONCE or len(group) >= DOCUMENTS_AT_ONCE:
                yield from self._predict_group(group)
                group = []
                characters = 0
        yield from self._predict_group(group)

    def predict_tokens(self, sentences: Iterable[Iterable[str]]) -> list[list[str]]:
        """Tag one document that is already split into sentences and tokens.

        Args:
            sentences: A list of tokens for each sentence. No token may be empty.

        Returns:
            A list of IOB2 tags for each sentence, with one tag for each token.

        Example:
            >>> [tags] = ner.predict_tokens([["Hale", "left", "Bristol", "."]])
            >>> len(tags)
            4
        """
        given = raw_text.checked_tokens(sentences)
        document = self.as_document([Sentence(tokens, ()) for tokens in given if tokens])
        [predictions] = self.read([document])
        decoded = iter(self.decode([s.tokens for s in document.sentences], predictions))
        return [list(next(decoded).tags) if tokens else [] for tokens in given]

    def save_pretrained(self, folder: AnyPath) -> None:
        """Save the model together with its method.

        The transformers library can also load the saved model.

        Args:
            folder: A new or empty folder. `from_pretrained(folder)` then returns a recognizer that
                finds the same entities as this one.

        Example:
            >>> ner.save_pretrained("my_model")
            >>> same = Recognizer.from_pretrained("my_model")
        """
        from context_ner.model.loading import fetch_encoder

        path = Path(folder).expanduser().absolute()
        method = self.method
        if path.exists() and (path.is_file() or any(path.iterdir())):
            raise UserError(f"{folder} exists already. Move it away, or choose another folder.")
        with atomic(path, sealed=False) as scratch:
            self.encoder.save(scratch)
            if method.heuristic == EMBEDDINGS:
                fetch_encoder(method.sentence_encoder, scratch / SENTENCE_ENCODER_FOLDER)
            portable = replace(method, sentence_encoder=SENTENCE_ENCODER_FOLDER, nltk_data=None)
            SAVED.write(scratch / SAVED_NAME, Saved(portable, self._options))

    def with_method(self, method: Method) -> Self:
        """Make a recognizer with another method, without loading the model again.

        Args:
            method: The method for the new recognizer.

        Returns:
            A recognizer that shares this one's model. This recognizer keeps its own method.

        Example:
            >>> for_fiction = ner.with_method(Method(decoding="merged"))
        """
        check_method(method)
        other = copy(self)
        other._use(method)
        return other

    # The functions below are the individual steps of loading and predicting. They are meant for
    # other parts of context-ner, and not for users.

    @classmethod
    def load(
        cls,
        model: AnyPath,
        method: Method | None,
        setting: str = "model",
        device: str | None = None,
        bfloat16: bool | None = None,
    ) -> Self:
        """Load a model as `from_pretrained` does.

        `setting` is the name of the config setting or option in which the user gave the model.
        Error messages mention that name.
        """
        saved = saved_with(os.fspath(model)) or Saved(Method(), ModelOptions())
        if method is None:
            check_saved_retriever(os.fspath(model), saved.method)
        options = saved.options if bfloat16 is None else replace(saved.options, bfloat16=bfloat16)
        return cls(model, method or saved.method, options, device, setting)

    @classmethod
    def from_setup(cls, setup: "StudySetup", device: str | None = None) -> Self:
        """Make a recognizer from the model and method that `setup_from_study` returned."""
        recognizer = cls(setup.model, setup.method, setup.options, device)
        recognizer._study_documents = {_content_name(d.sentences): d for d in setup.documents}
        return recognizer

    def as_document(self, sentences: Sequence[Sentence], name: str | None = None) -> Document:
        """Return the sentences as a `Document` for the model to read.

        For a model that context-ner trained, quotes and dashes are normalised as they were in the
        training text.

        A recognizer that was loaded from a study may hold the study's documents. If one of them has
        the same text, that document is returned under its original name. The name seeds the random
        heuristics, which then pick the same context as they did in the study.
        """
        if not self.encoder.frame.is_third_party:
            sentences = [
                replace(s, tokens=tuple(map(normalise_typography, s.tokens))) for s in sentences
            ]
        by_text = _content_name(sentences)
        return self._study_documents.get(by_text) or Document(name or by_text, tuple(sentences))

    def read(self, documents: Sequence[Document]) -> list[Sequence[Prediction]]:
        """Run the model on each sentence with its context, and return the predictions.

        The result has one list for each document, with one prediction for each sentence. A batch
        can hold sentences from several documents.
        """
        method = self.method
        distinct = list({d.name: d for d in documents if d.sentences}.values())
        if not distinct:
            return [[] for _ in documents]
        tagger = self.tagger_for(distinct)
        plugin = Plugin("", method.seed, method.parameters)
        ranked = self._retriever.rank(distinct)
        ranked, _ = consult(
            str(method.heuristic), tagger, distinct, ranked, method.candidates, plugin, method.run
        )
        by_name: dict[str, list[Prediction]] = {document.name: [] for document in documents}
        for prediction in predict_with_heuristic(tagger, ranked, method.k or 0):
            by_name[prediction.document].append(prediction)
        return [by_name[document.name] for document in documents]

    def tagger_for(
        self, documents: Sequence[Document], checkpoint: Path | None = None, version: str = ""
    ) -> Tagger:
        """Return a `Tagger` that can tag any sentence of these documents, with any context.

        `checkpoint` is a file that saves finished batches, so that an interrupted job can resume.
        Saved batches are reused only if they came from the same model, the same floating-point
        precision and the same `version` of the code.
        """
        from context_ner.model.inference import classify
        from context_ner.model.saved_batches import SavedBatches

        encoder = self.encoder
        saved = None
        if checkpoint:
            identity = sealed_checksums(Path(self._source)), self._options.bfloat16, version
            saved = SavedBatches(checkpoint, repr(identity))
        encoder.words.learn(tokens_of(*documents))
        pieces = {
            d.name: [encoder.split_into_pieces(s.tokens, (), s.unspaced) for s in d.sentences]
            for d in documents
        }
        run = partial(classify, encoder, saved=saved)
        tagger = Tagger(pieces, encoder.frame, encoder.labels, run, self._options.types)
        if self.method.skim:
            for document in documents:
                text = [sentence.tokens for sentence in document.sentences]
                tagger.skip(document.name, nameless_sentences(text))
        return tagger

    def decode(
        self, text: Sequence[Sequence[str]], predictions: Sequence[Prediction]
    ) -> list[DecodedSentence]:
        """Turn the predicted probabilities of one document into tags.

        `text` holds the tokens of each sentence. Some decodings average the probabilities over all
        mentions of a word. They use the spelling in `text` to tell which tokens are the same word.
        """
        if self._options.may_open_with_i:
            predictions = opening_with_b(predictions)
        decoded = decode_sentences(text, predictions, str(self.method.decoding))
        if least := self.method.min_confidence:
            return [sentence.without_doubtful_entities(least) for sentence in decoded]
        return decoded

    def fit_to_pieces(self, text: str, tokens: list[Span]) -> tuple[list[Span], tuple[Span, ...]]:
        """Split a sentence's tokens further where the model needs it.

        Return two things. The first is the character offsets of the new tokens. The second is the
        ranges of tokens that are written without spaces between words, as in Chinese.
        """
        if self.encoder.frame.is_third_party and self.encoder.tokenizer.is_fast:
            return raw_text.cut_unspaced(text, tokens, self.encoder.words.piece_starts)
        if getattr(self.encoder.model.config, SPLITS_COMPOUNDS, False):
            return list(split_at_punctuation(text, tokens)) or tokens, ()
        return tokens, ()

    def _use(self, method: Method) -> None:
        self.method = method.with_defaults(self.encoder.frame)
        self._retriever = Retriever(self.method)

    def _as_prose(self, sentences: list[Sentence]) -> list[Sentence]:
        """Make headlines and lists look like prose, on which third-party models are trained."""
        if not self.encoder.frame.is_third_party:
            return sentences
        if self.encoder.is_cased:
            sentences = in_ordinary_case(sentences, self.encoder.words.ids_of)
        return raw_text.with_separators(sentences) if self.method.k else sentences

    def _predict_group(self, texts: Sequence[str]) -> Iterator[list[Entity]]:
        split = [raw_text.split(text, self.fit_to_pieces) for text in texts]
        documents = [self.as_document(self._as_prose(sentences)) for sentences, _ in split]
        finds_addresses = any(map(ADDRESS_TYPE.search, self.encoder.labels))
        for text, (_, places), document, predictions in zip(
            texts, split, documents, self.read(documents), strict=True
        ):
            # `_as_prose` may have added a full stop to a sentence. That full stop is not in the
            # user's text, so it is removed before decoding.
            sizes = list(map(len, places))
            words = [s.tokens[:size] for s, size in zip(document.sentences, sizes, strict=True)]
            decoded = self.decode(words, list(map(raw_text.without_separator, predictions, sizes)))
            yield list(_entities(text, places, decoded, finds_addresses))


def saved_with(model: str) -> Saved | None:
    """Return the method and options that were saved with a model, or None if there are none."""
    file = file_of_model(model, SAVED_NAME)
    if not file:
        return None
    saved = SAVED.read(file)
    sentence_encoder = str(file.absolute().with_name(SENTENCE_ENCODER_FOLDER))
    return replace(saved, method=replace(saved.method, sentence_encoder=sentence_encoder))


def _content_name(sentences: Sequence[Sentence]) -> str:
    """Return a name for a document that depends only on the document's text.

    The name seeds the random heuristics. A document therefore gets the same random context,
    whichever other documents are tagged with it.
    """
    return digest([(sentence.tokens, sentence.unspaced) for sentence in sentences])


def _entities(
    text: str,
    places: Sequence[Sequence[Span]],
    decoded: Sequence[DecodedSentence],
    finds_addresses: bool,
) -> Iterator[Entity]:
    """Yield a document's entities.

    For each sentence, `places` holds the character offsets of the sentence's tokens in `text`. A
    web or e-mail address is never part of an entity, unless the model has an entity type for
    addresses.
    """
    for tokens, sentence in zip(places, decoded, strict=True):
        tags = [
            "O" if tag != "O" and not finds_addresses and is_an_address(text, token) else tag
            for token, tag in zip(tokens, sentence.tags, strict=True)
        ]
        for found in find_entities(tags):
            start, end = tokens[found.start][0], tokens[found.end - 1][1]
            confidence = sentence.confidence(found.indices, [found.type])
            yield Entity(text[start:end], found.type, start, end, confidence)
