"""Assigns whole documents to cross-validation folds, and reads a fold's training and test sets."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path

from context_ner.corpus.documents import DOCUMENTS, Document, tokens_of
from context_ner.errors import UserError
from context_ner.files.storage import Format
from context_ner.seeds import derive_seed

FOLDS = Format("folds", 1, dict[str, int])
# The fold of the development (dev) documents, which are never trained on and never tested.
DEV_FOLD = -1
DOCUMENT_NAMES = Format("test documents", 1, list[str])
# These two files list the names of the test documents and of the dev documents. They are stored
# with the copy of the corpus that the workflow makes for each study.
TEST_LIST, DEV_LIST = "test_documents.json", "dev_documents.json"
# Two documents count as overlapping only if they share at least this many distinct sentences.
# Unrelated documents may share a few sentences of boilerplate.
LEAST_SHARED = 20


def assign_folds(names: Iterable[str], count: int, seed: int) -> dict[str, int]:
    """Return the fold in which each document is tested."""
    shuffled = sorted(names, key=lambda name: derive_seed(seed, "folds", name))
    return dict(sorted((name, index % count) for index, name in enumerate(shuffled)))


def assign_given_split(
    names: Iterable[str], tested: Collection[str], count: int, seed: int
) -> dict[str, int]:
    """Put the test documents in fold 0, and spread the other documents over the remaining folds.

    The other documents are never tested. They get folds so that some of them can be held out for
    validation.
    """
    others = assign_folds(set(names) - set(tested), count - 1, seed)
    return dict.fromkeys(tested, 0) | {name: fold + 1 for name, fold in others.items()}


def deal_folds(
    names: Iterable[str], tested: Collection[str], count: int, seed: int, dev: Collection[str] = ()
) -> dict[str, int]:
    """Return each document's fold.

    `tested` holds the names of the test documents if the user gave a separate test corpus. For
    cross-validation, `tested` is empty.
    """
    others = set(names) - set(dev)
    if tested:
        folds = assign_given_split(others, tested, count, seed)
    else:
        folds = assign_folds(others, count, seed)
    return folds | dict.fromkeys(dev, DEV_FOLD)


def names_listed(corpus: Path, list_name: str) -> list[str]:
    """Return the document names that the file `list_name` holds, or [] if the file is missing.

    `list_name` is `TEST_LIST` or `DEV_LIST`.
    """
    return DOCUMENT_NAMES.read(corpus / list_name) if (corpus / list_name).exists() else []


def read_training_set(documents: Path, folds: Path, *held_out: int) -> list[Document]:
    """Return the training documents, which exclude the `held_out` folds.

    Raise a UserError unless the files `documents` and `folds` name the same documents.
    """
    books, fold_of = DOCUMENTS.read(documents), FOLDS.read(folds)
    if strays := fold_of.keys() ^ {book.name for book in books}:
        raise UserError(
            f"{min(strays)} is in only one of {documents} and {folds}, so test text could reach "
            "training. Nothing was trained. Delete both files and run again."
        )
    return training_set(books, fold_of, held_out)


def training_set(
    documents: Sequence[Document], fold_of: Mapping[str, int], held_out: Collection[int]
) -> list[Document]:
    """Return the documents that are neither in a held-out fold nor in the dev set.

    A document is also left out if it repeats much of a held-out or dev document. That happens, for
    example, when the files of two annotators hold the same text.
    """
    held_out = {*held_out, DEV_FOLD}
    hidden = [book for book in documents if fold_of[book.name] in held_out]
    others = [book for book in documents if fold_of[book.name] not in held_out]
    texts, tested = set(map(tokens_of, hidden)), list(map(_sentences_of, hidden))
    all_tested = set().union(*tested)

    def overlaps(book: Document) -> bool:
        own = _sentences_of(book)
        return len(own & all_tested) >= LEAST_SHARED and any(
            (shared := len(own & each)) >= LEAST_SHARED and 2 * shared > min(len(own), len(each))
            for each in tested
        )

    others = [book for book in others if not overlaps(book)]
    # An exact copy of a held-out document is left out even if it has fewer than LEAST_SHARED
    # sentences. The copies are kept only if nothing else would remain, as in a toy corpus.
    return [book for book in others if tokens_of(book) not in texts] or others


def _sentences_of(book: Document) -> set[tuple[str, ...]]:
    return {sentence.tokens for sentence in book.sentences}


def read_all_tested(documents: Path, folds: Path, is_split_given: bool) -> list[Document]:
    """Return every document that is tested in some fold."""
    fold_of = FOLDS.read(folds)
    tested = {0} if is_split_given else set(fold_of.values()) - {DEV_FOLD}
    return [book for book in DOCUMENTS.read(documents) if fold_of[book.name] in tested]


def read_test_set(documents: Path, folds: Path, fold: int) -> list[Document]:
    fold_of = FOLDS.read(folds)
    return [document for document in DOCUMENTS.read(documents) if fold_of[document.name] == fold]
