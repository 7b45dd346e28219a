"""The two steps that run a pretrained model once over the whole corpus, without training it."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path
from typing import Self

from context_ner.corpus.documents import DOCUMENTS, Document, Sentence
from context_ner.correction.normalisation import read_for_the_model
from context_ner.correction.opinions import OPINIONS
from context_ner.model.positions import first_untrained_row_in
from context_ner.model.sources import model_identity
from context_ner.recognizer.second_opinion import ask_model
from context_ner.retrieval.rankings import RANKINGS
from context_ner.steps.step import UNNAMED, Identified, Step

Texts = dict[str, list[tuple[str, ...]]]  # each document's tokens, by sentence


@dataclass(frozen=True)
class AskingTheModel(Step):
    """The step that runs a NER model over the corpus, to help find errors in the gold tags.

    The step writes the model's "opinions", which are its tag probabilities for each word.
    """

    kind, version = "ask_model", 2

    model: Identified[Path]
    texts: Texts
    # A folder with the opinions from earlier runs of this step. The model skips a document whose
    # opinions are already there.
    kept: Path = field(compare=False)

    @classmethod
    def from_files(cls, corpus: Path, model: Path, kept: Path) -> Self:
        texts = _texts_of(read_for_the_model(corpus))
        return cls(Identified(model, model_identity(model)), texts, kept)

    def run(self, opinions: Path, code_version: str) -> None:
        books = _documents_of(self.texts)
        OPINIONS.write(opinions, ask_model(self.model.value, books, self.kept, code_version))


@dataclass(frozen=True)
class Embedding(Step):
    """The step that ranks context sentences by the similarity of their embeddings.

    The heuristic `embeddings` uses these rankings.
    """

    kind, version = "embed", 1

    encoder: Identified[Path]
    texts: Texts
    _: KW_ONLY
    reach: int | None = field(default=None, metadata=UNNAMED)
    # The index of the encoder's first position embedding that was never trained. `run` does not use
    # this field, whose only purpose is to change the step's cache key. Version 0.3 of context-ner
    # gave the encoder inputs that went past that position, so its cached results must not be
    # reused.
    first_untrained_row: int | None = None

    @classmethod
    def from_files(cls, encoder: Path, documents: Path, reach: int | None = None) -> Self:
        return cls(
            Identified(encoder, model_identity(encoder)),
            _texts_of(DOCUMENTS.read(documents)),
            reach=reach,
            first_untrained_row=first_untrained_row_in(encoder),
        )

    def run(self, rankings: Path) -> None:
        from context_ner.model.embeddings import SentenceEncoder

        encoder = SentenceEncoder(str(self.encoder.value))
        RANKINGS.write(rankings, encoder.rank(_documents_of(self.texts), self.reach))


def _texts_of(documents: Iterable[Document]) -> Texts:
    return {book.name: [sentence.tokens for sentence in book.sentences] for book in documents}


def _documents_of(texts: Texts) -> list[Document]:
    return [
        Document(name, tuple(Sentence(tokens, ()) for tokens in text))
        for name, text in texts.items()
    ]
