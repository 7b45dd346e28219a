"""Gets a NER model's opinion of each word of a corpus, for the correction rules to use.

An opinion is the model's probability for each tag. The rules compare it with the corpus's own tag.
"""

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
SMALLEST_KEPT = 0.005  # lower probabilities are not stored


def ask_model(
    model: Path, documents: Sequence[Document], kept: Path, version: str = ""
) -> dict[str, Opinions]:
    """Return the model's opinions of each document, by the document's name.

    The opinions are stored in the folder `kept`, so the model reads only documents with new text.
    """
    identity = folder_checksums(model), version
    files = {
        book.name: kept / f"{digest([identity, [s.tokens for s in book.sentences]])}.json"
        for book in documents
    }
    unread = [document for document in documents if not files[document.name].is_file()]
    if unread:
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
    types = types_of_labels(recognizer.encoder.labels)
    if "PER" not in types:
        raise UserError(
            "correction.model: the correction rules ask this model about PER, LOC and ORG, but it "
            f"has {', '.join(types)}. Name another model, or set it to null to use no model."
        )
    if recognizer.encoder.frame.is_third_party:
        # `_read` gives such a model whole passages, so it needs no retrieved context.
        return recognizer.with_method(Method("none"))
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
    """Yield the document as runs of whole sentences, each of up to WORDS_PER_PASSAGE words.

    A longer sentence is a passage by itself.
    """
    words: tuple[str, ...] = ()
    for sentence in document.sentences:
        if words and len(words) + len(sentence.tokens) > WORDS_PER_PASSAGE:
            yield Sentence(words, ())
            words = ()
        words += sentence.tokens
    yield Sentence(words, ())
