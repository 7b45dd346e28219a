"""Counts the gold mentions and the wrongly tagged ones at each position in the model's input.

The counts are for the control experiment `target_first`. That experiment puts the sentence being
tagged before all of its context, to test whether the sentence's position affects the score.
"""

from pathlib import Path

import pandas as pd

from context_ner.corpus.documents import DOCUMENTS
from context_ner.evaluation.positions import count_by_position
from context_ner.files.tables import write_table
from context_ner.prediction.tagger import PREDICTIONS
from context_ner.runner.job import run_job
from context_ner.study.grid import Evaluation


def main(
    encoder: Path,
    documents: Path,
    plain: list[Path],
    target_first: list[Path],
    evaluations: list[Evaluation],
    ks: dict[str, list[int]],
    max_wordpieces: int | None,
    positions: Path,
) -> None:
    from context_ner.model.encoder import Encoder

    books = {book.name: book for book in DOCUMENTS.read(documents)}
    splitter = Encoder(encoder, ["O"], max_wordpieces)
    pieces = {
        name: [splitter.split_into_pieces(sentence.tokens) for sentence in book.sentences]
        for name, book in books.items()
    }
    tables = []
    for e, usual, moved in zip(evaluations, plain, target_first, strict=True):
        table = count_by_position(
            pieces, splitter.frame, books, PREDICTIONS.read(usual), PREDICTIONS.read(moved)
        )
        table = table[table["k"].isin(ks[e.heuristic])]
        labelled = table.assign(heuristic=e.heuristic, fold=e.fold, run=e.run)
        tables.append(labelled[["heuristic", "fold", "run", *table.columns]])
    write_table(positions, pd.concat(tables))


if __name__ == "__main__":
    run_job(main)
