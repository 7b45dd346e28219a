"""Cross-validation over whole documents."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path

from context_ner.corpus.documents import DOCUMENTS, Document, tokens_of
from context_ner.files.storage import Format
from context_ner.seeds import derive_seed

FOLDS = Format("folds", 1, dict[str, int])
TEST_DOCUMENTS = Format("test documents", 1, list[str])
TEST_DOCUMENTS_NAME = "test_documents.json"
LEAST_SHARED = 20  # different sentences; fewer may be boilerplate


def assign_folds(names: Iterable[str], count: int, seed: int) -> dict[str, int]:
    """The fold in which each document is tested."""
    shuffled = sorted(names, key=lambda name: derive_seed(seed, "folds", name))
    return dict(sorted((name, index % count) for index, name in enumerate(shuffled)))


def assign_given_split(
    names: Iterable[str], tested: Collection[str], count: int, seed: int
) -> dict[str, int]:
    """The test documents are fold 0. The others are dealt too, so that some can validate."""
    others = assign_folds(set(names) - set(tested), count - 1, seed)
    return dict.fromkeys(tested, 0) | {name: fold + 1 for name, fold in others.items()}


def deal_folds(
    names: Iterable[str], tested: Collection[str], count: int, seed: int
) -> dict[str, int]:
    """`tested` is empty unless the user gives the split."""
    return (
        assign_given_split(names, tested, count, seed)
        if tested
        else assign_folds(names, count, seed)
    )


def read_training_set(documents: Path, folds: Path, *held_out: int) -> list[Document]:
    return training_set(DOCUMENTS.read(documents), FOLDS.read(folds), held_out)


def training_set(
    documents: Sequence[Document], fold_of: Mapping[str, int], held_out: Collection[int]
) -> list[Document]:
    """Without a document that repeats a held-out one, as two annotators' files may."""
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
    # Where a few lines are all that there is, someone is only trying the workflow out.
    return [book for book in others if tokens_of(book) not in texts] or others


def _sentences_of(book: Document) -> set[tuple[str, ...]]:
    return {sentence.tokens for sentence in book.sentences}


def read_test_set(documents: Path, folds: Path, fold: int) -> list[Document]:
    fold_of = FOLDS.read(folds)
    return [document for document in DOCUMENTS.read(documents) if fold_of[document.name] == fold]
