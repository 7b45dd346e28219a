from pathlib import Path

from context_ner.corpus.documents import DOCUMENTS
from context_ner.corpus.folds import (
    FOLDS,
    TEST_DOCUMENTS,
    TEST_DOCUMENTS_NAME,
    assign_folds,
    assign_given_split,
)
from context_ner.runner.job import run_job


def main(
    documents: Path, count: int, seed: int, folds: Path, given_split: Path | None = None
) -> None:
    names = [document.name for document in DOCUMENTS.read(documents)]
    if given_split:
        tested = TEST_DOCUMENTS.read(given_split / TEST_DOCUMENTS_NAME)
        FOLDS.write(folds, assign_given_split(names, tested, count, seed))
    else:
        FOLDS.write(folds, assign_folds(names, count, seed))


if __name__ == "__main__":
    run_job(main)
