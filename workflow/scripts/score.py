from pathlib import Path

from context_ner.counting import names_in
from context_ner.documents import DOCUMENTS
from context_ner.folds import read_training_set
from context_ner.predictions import PREDICTIONS
from context_ner.scoring import score
from context_ner.tables import CELL, write_table


def main(
    predictions: Path,
    documents: Path,
    folds: Path,
    held_out: list[int],
    heuristic: str,
    mode: str,
    fold: int,
    run: int,
    decodings: list[str],
    scores: Path,
    counts: Path,
) -> None:
    seen = names_in(read_training_set(documents, folds, *held_out))
    tables = score(PREDICTIONS.read(predictions), DOCUMENTS.read(documents), decodings, seen)
    for path, table in zip((scores, counts), tables, strict=True):
        table = table.assign(heuristic=heuristic, mode=mode, fold=fold, run=run)
        write_table(path, table[[*CELL, *table.columns.drop(CELL)]])
