"""Assigns each document to a cross-validation fold, or to the given test or development set."""

from pathlib import Path

from context_ner.corpus.documents import DOCUMENTS
from context_ner.corpus.folds import DEV_LIST, FOLDS, TEST_LIST, deal_folds, names_listed
from context_ner.runner.job import run_job


def main(
    documents: Path, count: int, seed: int, folds: Path, given_split: Path | None = None
) -> None:
    names = [document.name for document in DOCUMENTS.read(documents)]
    tested = names_listed(given_split, TEST_LIST) if given_split else []
    dev = names_listed(given_split, DEV_LIST) if given_split else []
    FOLDS.write(folds, deal_folds(names, tested, count, seed, dev))


if __name__ == "__main__":
    run_job(main)
