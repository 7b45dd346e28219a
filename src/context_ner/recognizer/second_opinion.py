"""Asks a NER model about every word of a corpus, for the correction rules to compare with."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

from context_ner.corpus.documents import Document, Sentence
from context_ner.correction.opinions import OPINIONS, Opinions
from context_ner.errors import UserError
from context_ner.files.storage import digest, folder_checksums
from context_ner.prediction.schemes import types_of_labels
from context_ner.progress import Progress
from context_ner.recognizer.method import Method, ModelOptions
from context_ner.recognizer.recognizer import Recognizer

log = logging.getLogger(__name__)

WORDS_PER_PASSAGE = 80  # the rules' thresholds were chosen with passages of this length
SMALLEST_KEPT = 0.005


def ask_model(
    model: Path, documents: Sequence[Document], kept: Path, version: str = ""
) -> dict[str, Opinions]:
    """The folder `kept` has each book's opinions, so that only a book with new text is read."""
    identity = folder_checksums(model), version
    files = {
        book.name: kept / f"{digest([identity, [s.tokens for s in book.sentences]])}.json"
        for book in documents
    }
    if unread := [document for document in documents if not files[document.name].is_file()]:
        recognizer = _load(model)
        progress = Progress("reading", sum(len(document.sentences) for document in unread))
        for document in unread:
            OPINIONS.write(files[document.name], {"book": _read(recognizer, document)})
            progress.advance(len(document.sentences))
    log.info(f"read {len(unread)} of {len(documents)} books")
    for stale in set(kept.glob("*.json")) - set(files.values()):
        stale.unlink()
    return {name: OPINIONS.read(file)["book"] for name, file in files.items()}


def _load(model: Path) -> Recognizer:
    options = ModelOptions(bfloat16=False)
    recognizer = Recognizer(model, Method(), options, setting="correction.model")
    if "PER" not in (types := types_of_labels(recognizer.encoder.labels)):
        raise UserError(
            f"correction.model: the rules ask it about PER, LOC and ORG, but it has "
            f"{', '.join(types)}. Name another model, or null."
        )
    if recognizer.encoder.frame.is_third_party:
        return recognizer.with_method(Method("none"))  # `_passages` gives it its context
    return recognizer


def _read(recognizer: Recognizer, document: Document) -> Opinions:
    if recognizer.encoder.frame.is_third_party:
        document = Document(document.name, tuple(_passages(document)))
    [predictions] = recognizer.read([document])
    words = (word for prediction in predictions for word in prediction.probabilities)
    opinions = (
        {tag: round(chance, 3) for tag, chance in word.items() if chance >= SMALLEST_KEPT}
        for word in words
    )
    return {token: opinion for token, opinion in enumerate(opinions) if opinion}


def _passages(document: Document) -> Iterator[Sentence]:
    words: tuple[str, ...] = ()
    for sentence in document.sentences:
        if words and len(words) + len(sentence.tokens) > WORDS_PER_PASSAGE:
            yield Sentence(words, ())
            words = ()
        words += sentence.tokens
    yield Sentence(words, ())
