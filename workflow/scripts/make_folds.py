from pathlib import Path

from context_ner.corpus.documents import DOCUMENTS
from context_ner.corpus.folds import FOLDS, TEST_DOCUMENTS, TEST_DOCUMENTS_NAME, deal_folds
from context_ner.runner.job import run_job


def main(
    documents: Path, count: int, seed: int, folds: Path, given_split: Path | None = None
) -> None:
    names = [document.name for document in DOCUMENTS.read(documents)]
    tested = TEST_DOCUMENTS.read(given_split / TEST_DOCUMENTS_NAME) if given_split else []
    FOLDS.write(folds, deal_folds(names, tested, count, seed))


if __name__ == "__main__":
    run_job(main)
