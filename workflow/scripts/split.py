"""Splits the corrected corpus into the sentences that the models read."""

from dataclasses import replace
from pathlib import Path

from context_ner.corpus.documents import DOCUMENTS, Document
from context_ner.corpus.public import PUBLIC_CORPORA
from context_ner.corpus.reading import read_corpus
from context_ner.corpus.sentences import split_sentences, with_sentence_breaks
from context_ner.corpus.tags import in_iob2
from context_ner.model.recipe import OUR_MARK
from context_ner.model.sources import config_of
from context_ner.runner.job import run_job


def main(
    corrected: Path, public: str | None, to_iob2: bool, documents: Path, model: Path | None = None
) -> None:
    read = PUBLIC_CORPORA[public].read(corrected) if public else read_corpus(corrected)
    # `split_sentences` also normalises quotes and dashes. Only the models that context-ner trains
    # have been trained on such normalised text, so other models get the original tokens.
    is_third_party = model is not None and OUR_MARK not in config_of(model)
    books = map(with_sentence_breaks if is_third_party else split_sentences, read)
    DOCUMENTS.write(documents, list(map(_opening_with_b, books) if to_iob2 else books))


def _opening_with_b(book: Document) -> Document:
    """Return the book with its tags in IOB2, so that every entity starts with a B tag.

    The decodings that enforce a valid tag sequence do not let an entity start with an I tag. A
    model must therefore be trained to start every entity with a B tag.
    """
    return replace(book, sentences=tuple(replace(s, tags=in_iob2(s.tags)) for s in book.sentences))


if __name__ == "__main__":
    run_job(main)
