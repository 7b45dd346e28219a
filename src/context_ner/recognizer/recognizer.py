"""The one path from text to tags. Studies, `tag`, `predict` and correction all take it."""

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
    """A name in a text. `text[entity.start:entity.end]` is `entity.text`."""

    text: str
    type: str
    start: int
    end: int
    confidence: float  # the probability of its type at its least certain word


class Recognizer:
    """Finds named entities with any Hugging Face NER model, using the rest of the document.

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
        """Load a model. Users call `from_pretrained` or `from_study` in place of this."""
        check_method(method)
        log.info(f"loading {model}")
        # torch is imported only now, so that a mistake in the arguments is reported at once.
        from context_ner.model.loading import load_encoder

        self._source, self._options = os.fspath(model), options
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
            method: By default, the method that was saved with the model, or else `Method()`.
            device: A torch device, such as "cpu" or "cuda:1". By default, a GPU if there is one.
            bfloat16: False keeps a CPU's products in float32, which is slower where it has both.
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

        Args:
            study: The study's name, or its folder.
            method: The heuristic, k and decoding of a method that the study tested. By default,
                the method that the study's report recommends.
            fold: With `run`, it picks among the trained models. By default, the first of each.
            device: A torch device. By default, a GPU if there is one.
        """
        from context_ner.recognizer.studies import setup_from_study  # it needs pandas

        check_method(method or Method())
        return cls.from_setup(setup_from_study(os.fspath(study), method, fold, run), device)

    @overload
    def predict(self, text: str) -> list[Entity]: ...  # type: ignore[overload-overlap]

    @overload
    def predict(self, text: Iterable[str]) -> list[list[Entity]]: ...

    def predict(self, text: str | Iterable[str]) -> list[Entity] | list[list[Entity]]:
        """Return the entities of one document, or a list of entities for each of many documents."""
        if isinstance(text, str):
            return next(self.stream([text]))
        return list(self.stream(text))

    def stream(self, texts: Iterable[str]) -> Iterator[list[Entity]]:
        """Yield each document's entities in turn, holding only a few documents in memory."""
        raw_text.check_documents(texts)
        group: list[str] = []
        characters = 0
        for number, text in enumerate(texts):
            raw_text.check_text(text, f"Document {number}")
            group.append(text)
            characters += len(text)
            if characters >= CHARACTERS_AT_ONCE or len(group) >= DOCUMENTS_AT_ONCE:
                yield from self._predict_group(group)
                group, characters = [], 0
        yield from self._predict_group(group)

    def predict_tokens(self, sentences: Iterable[Iterable[str]]) -> list[list[str]]:
        """Return the IOB2 tags of one document, given as a list of tokens for each sentence."""
        given = raw_text.checked_tokens(sentences)
        document = self.as_document([Sentence(tokens, ()) for tokens in given if tokens])
        [predictions] = self.read([document])
        decoded = iter(self.decode([s.tokens for s in document.sentences], predictions))
        return [list(next(decoded).tags) if tokens else [] for tokens in given]

    def save_pretrained(self, folder: AnyPath) -> None:
        """Save the model and its method in a new folder, which transformers can load too."""
        from context_ner.model.loading import fetch_encoder

        path, method = Path(folder).expanduser().absolute(), self.method
        if path.exists() and (path.is_file() or any(path.iterdir())):
            raise UserError(f"{folder} exists already. Move it away, or choose another folder.")
        with atomic(path, sealed=False) as scratch:
            self.encoder.save(scratch)
            if method.heuristic == EMBEDDINGS:
                fetch_encoder(method.sentence_encoder, scratch / SENTENCE_ENCODER_FOLDER)
            portable = replace(method, sentence_encoder=SENTENCE_ENCODER_FOLDER, nltk_data=None)
            SAVED.write(scratch / SAVED_NAME, Saved(portable, self._options))

    def with_method(self, method: Method) -> Self:
        """Return a recognizer that shares this one's model, and uses another method."""
        check_method(method)
        other = copy(self)
        other._use(method)
        return other

    # The remaining methods are the steps of `predict`, for the other parts of this package.

    @classmethod
    def load(
        cls,
        model: AnyPath,
        method: Method | None,
        setting: str = "model",
        device: str | None = None,
        bfloat16: bool | None = None,
    ) -> Self:
        """Do the work of `from_pretrained`. Messages call the model by the name of `setting`."""
        saved = saved_with(os.fspath(model)) or Saved(Method(), ModelOptions())
        if method is None:
            check_saved_retriever(os.fspath(model), saved.method)
        options = saved.options if bfloat16 is None else replace(saved.options, bfloat16=bfloat16)
        return cls(model, method or saved.method, options, device, setting)

    @classmethod
    def from_setup(cls, setup: "StudySetup", device: str | None = None) -> Self:
        recognizer = cls(setup.model, setup.method, setup.options, device)
        recognizer._study_documents = {_content_name(d.sentences): d for d in setup.documents}
        return recognizer

    def as_document(self, sentences: Sequence[Sentence], name: str | None = None) -> Document:
        """Spell the sentences as the model saw them in training."""
        if not self.encoder.frame.is_third_party:
            sentences = [
                replace(s, tokens=tuple(map(normalise_typography, s.tokens))) for s in sentences
            ]
        by_text = _content_name(sentences)
        return self._study_documents.get(by_text) or Document(name or by_text, tuple(sentences))

    def read(self, documents: Sequence[Document]) -> list[Sequence[Prediction]]:
        """Run the model on each sentence with its context. Documents share batches."""
        method = self.method
        distinct = list({d.name: d for d in documents if d.sentences}.values())
        if not distinct:
            return [[] for _ in documents]
        tagger, plugin = self.tagger_for(distinct), Plugin("", method.seed, method.parameters)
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
        """Prepare the model to tag any sentence of these documents, with any context.

        A checkpoint is used only if it came from the same model, precision and `version` of code.
        """
        from context_ner.model.inference import classify
        from context_ner.model.saved_batches import SavedBatches

        encoder, saved = self.encoder, None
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
        for document in documents if self.method.skim else ():
            tagger.skip(document.name, nameless_sentences([s.tokens for s in document.sentences]))
        return tagger

    def decode(
        self, text: Sequence[Sequence[str]], predictions: Sequence[Prediction]
    ) -> list[DecodedSentence]:
        """Choose one document's tags. Mentions are pooled by their spelling in `text`."""
        if self._options.may_open_with_i:
            predictions = opening_with_b(predictions)
        decoded = decode_sentences(text, predictions, str(self.method.decoding))
        if least := self.method.min_confidence:
            return [sentence.without_doubtful_entities(least) for sentence in decoded]
        return decoded

    def fit_to_pieces(self, text: str, tokens: list[Span]) -> tuple[list[Span], tuple[Span, ...]]:
        """Return a sentence's tokens as the model reads them, and its stretches without spaces."""
        if self.encoder.frame.is_third_party and self.encoder.tokenizer.is_fast:
            return raw_text.cut_unspaced(text, tokens, self.encoder.words.piece_starts)
        if getattr(self.encoder.model.config, SPLITS_COMPOUNDS, False):
            return list(split_at_punctuation(text, tokens)) or tokens, ()
        return tokens, ()

    def _use(self, method: Method) -> None:
        self.method = method.with_defaults(self.encoder.frame)
        self._retriever = Retriever(self.method)

    def _as_prose(self, sentences: list[Sentence]) -> list[Sentence]:
        """Make headlines and lists look like the prose that other people's models train on."""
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
            sizes = list(map(len, places))
            words = [s.tokens[:size] for s, size in zip(document.sentences, sizes, strict=True)]
            decoded = self.decode(words, list(map(raw_text.without_separator, predictions, sizes)))
            yield list(_entities(text, places, decoded, finds_addresses))


def saved_with(model: str) -> Saved | None:
    """Return the method that `save_pretrained` left beside a model, if there is one."""
    if not (file := file_of_model(model, SAVED_NAME)):
        return None
    saved = SAVED.read(file)
    sentence_encoder = str(file.absolute().with_name(SENTENCE_ENCODER_FOLDER))
    return replace(saved, method=replace(saved.method, sentence_encoder=sentence_encoder))


def _content_name(sentences: Sequence[Sentence]) -> str:
    """Name a document by its text, so that a random heuristic draws the same in any batch."""
    return digest([(sentence.tokens, sentence.unspaced) for sentence in sentences])


def _entities(
    text: str,
    places: Sequence[Sequence[Span]],
    decoded: Sequence[DecodedSentence],
    finds_addresses: bool,
) -> Iterator[Entity]:
    """A web or e-mail address is no part of a name, unless the model has a type for addresses."""
    for tokens, sentence in zip(places, decoded, strict=True):
        tags = [
            "O" if tag != "O" and not finds_addresses and is_an_address(text, token) else tag
            for token, tag in zip(tokens, sentence.tags, strict=True)
        ]
        for found in find_entities(tags):
            start, end = tokens[found.start][0], tokens[found.end - 1][1]
            confidence = sentence.confidence(found.indices, [found.type])
            yield Entity(text[start:end], found.type, start, end, confidence)
