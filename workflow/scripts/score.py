"""Decodes one file of predictions into tags, and scores those tags against the gold tags.

The script writes three files: the scores, the counts of mentions from which scores and confidence
intervals are computed, and a list of the tagging errors.
"""

from pathlib import Path

from context_ner.corpus.documents import DOCUMENTS
from context_ner.corpus.folds import read_all_tested, read_training_set
from context_ner.evaluation.counting import names_in
from context_ner.evaluation.error_list import ERROR_LISTS, CellErrors, find_errors
from context_ner.evaluation.scoring import decode_all, part_words_for, score
from context_ner.experiments.reach import reach_of
from context_ner.files.tables import CELL, write_table
from context_ner.prediction.tagger import PREDICTIONS
from context_ner.retrieval.training_contexts import openings
from context_ner.runner.job import run_job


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
    is_ready_model: bool,
    is_split_given: bool,
    first_words: int | None,
    scores: Path,
    counts: Path,
    errors: Path,
) -> None:
    seen = names_in(openings(read_training_set(documents, folds, *held_out), first_words))
    corpus, rows = DOCUMENTS.read(documents), PREDICTIONS.read(predictions)
    cells = decode_all(rows, corpus, decodings, is_ready_model, reach_of(mode))
    tables = score(cells, seen, part_words_for(read_all_tested(documents, folds, is_split_given)))
    for path, table in zip((scores, counts), tables, strict=True):
        table = table.assign(heuristic=heuristic, mode=mode, fold=fold, run=run)
        write_table(path, table[[*CELL, *table.columns.drop(CELL)]])
    lists = [CellErrors(*cell, []) for cell in cells]
    for listed, books in zip(lists, cells.values(), strict=True):
        for book in books:
            contexts = [prediction.context for prediction in book.predictions]
            listed.errors.extend(find_errors(book.document, book.tags, contexts))
    ERROR_LISTS.write(errors, lists)


if __name__ == "__main__":
    run_job(main)
