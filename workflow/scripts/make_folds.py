from pathlib import Path

from context_ner.documents import DOCUMENTS
from context_ner.folds import FOLDS, assign_folds


def main(documents: Path, count: int, seed: int, folds: Path) -> None:
    names = [document.name for document in DOCUMENTS.read(documents)]
    FOLDS.write(folds, assign_folds(names, count, seed))
