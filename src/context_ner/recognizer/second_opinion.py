"""Runs a NER model over a corpus, to help find annotation errors in that corpus.

The model's opinion of a word is the probability that the model gives to each tag for that word. The
correction rules, which flag likely annotation errors, compare that opinion with the word's tag in
the corpus.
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

# The thresholds of the correction rules were chosen while the model read passages of this length.
WORDS_PER_PASSAGE = 80
SMALLEST_KEPT = 0.005  # lower probabilities are not stored


def ask_model(
    model: Path, documents: Sequence[Document], kept: Path, version: str = ""
) -> dict[str, Opinions]:
    """Return a dictionary that maps each document's name to the model's opinions of its words.

    The opinions are cached in the folder `kept`. The model reads a document only if that folder has
    no opinions from this model for the same text.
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
        # If context-ner did not train the model, `_read` gives it passages of several sentences.
        # The model therefore needs no further context.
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
    """Yield the document as passages of consecutive sentences, each joined into one `Sentence`.

    A passage has at most WORDS_PER_PASSAGE words. The exception is a single sentence that is over
    that limit, which forms a passage by itself.
    """
    words: tuple[str, ...] = ()
    for sentence in document.sentences:
        if words and len(words) + len(sentence.tokens) > WORDS_PER_PASSAGE:
            yield Sentence(words, ())
            words = ()
        words += sentence.tokens
    yield Sentence(words, ())
