from pathlib import Path

from context_ner.documents import DOCUMENTS
from context_ner.predictions import PREDICTIONS
from context_ner.scoring import score
from context_ner.tables import CELL, write_table


def main(
    predictions: Path,
    documents: Path,
    heuristic: str,
    oracle: bool,
    fold: int,
    run: int,
    scores: Path,
) -> None:
    table = score(PREDICTIONS.read(predictions), DOCUMENTS.read(documents))
    table = table.assign(heuristic=heuristic, oracle=oracle, fold=fold, run=run)
    write_table(scores, table[[*CELL, *table.columns.drop(CELL)]])
