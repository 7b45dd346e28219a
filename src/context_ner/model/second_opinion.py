"""Runs a ready-trained NER model over a corpus, for the correction rules to compare with."""

import hashlib
import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from context_ner.corpus.documents import Document
from context_ner.corpus.tags import to_bio
from context_ner.correction.opinions import OPINIONS, Opinions
from context_ner.errors import UserError
from context_ner.files.storage import folder_checksums
from context_ner.model.encoder import Encoder
from context_ner.model.inference import classify
from context_ner.model.positions import first_untrained_row_in
from context_ner.prediction.inputs import Input, build_inputs
from context_ner.prediction.schemes import types_of_labels
from context_ner.progress import Progress

log = logging.getLogger(__name__)

WORDS_PER_PASSAGE = 80  # neighbouring sentences give each other context at no extra cost
SMALLEST_KEPT = 0.005


def ask_model(
    model: Path, documents: Sequence[Document], kept: Path, version: str = ""
) -> dict[str, Opinions]:
    """The folder `kept` has each book's opinions, so that only a book with new text is read."""
    identity = repr((folder_checksums(model), version, first_untrained_row_in(model)))
    files = {document.name: kept / _file_name(document, identity) for document in documents}
    if unread := [document for document in documents if not files[document.name].is_file()]:
        encoder = Encoder(model)
        if "PER" not in (types := types_of_labels(encoder.labels)):
            raise UserError(
                f"correction.model: the rules ask it about PER, LOC and ORG, but it has "
                f"{', '.join(types)}. Name another model, or null."
            )
        encoder.marks_capitals = False  # it was trained without them
        encoder.move_to_best_device()
        progress = Progress("reading", sum(len(document.sentences) for document in unread))
        for document in unread:
            OPINIONS.write(files[document.name], {"book": _read(encoder, document)})
            progress.advance(len(document.sentences))
    log.info(f"read {len(unread)} of {len(documents)} books")
    for stale in set(kept.glob("*.json")) - set(files.values()):
        stale.unlink()
    return {name: OPINIONS.read(file)["book"] for name, file in files.items()}


def _file_name(document: Document, identity: str) -> str:
    text = [sentence.tokens for sentence in document.sentences]
    return f"{hashlib.sha256(repr((identity, text)).encode()).hexdigest()[:20]}.json"


def _read(encoder: Encoder, document: Document) -> Opinions:
    inputs = [item for words in _passages(document) for item in _inputs_of(encoder, words)]
    probabilities = classify(encoder, inputs)
    opinions: Opinions = {}
    for token, label in np.argwhere(probabilities >= SMALLEST_KEPT).tolist():
        if (tag := to_bio(encoder.labels[label])) != "O":
            opinion = opinions.setdefault(token, {})
            opinion[tag] = round(opinion.get(tag, 0) + float(probabilities[token, label]), 3)
    return opinions


def _passages(document: Document) -> Iterator[list[str]]:
    words: list[str] = []
    for sentence in document.sentences:
        if words and len(words) + len(sentence.tokens) > WORDS_PER_PASSAGE:
            yield words
            words = []
        words += sentence.tokens
    yield words


def _inputs_of(encoder: Encoder, words: list[str]) -> list[Input]:
    pieces = encoder.split_into_pieces(words)
    pieces = pieces if encoder.frame.is_foreign else pieces.read_at_first_pieces()
    return build_inputs([pieces], 0, (), encoder.frame)
