"""Writes errors.csv, which lists the model's tagging errors with each heuristic and oracle.

A heuristic is a rule for picking context sentences. An oracle uses the gold tags to pick the most
helpful context sentences.
"""

from pathlib import Path

from context_ner.corpus.documents import DOCUMENTS
from context_ner.evaluation.error_list import COLUMNS, ERROR_LISTS, as_row
from context_ner.experiments.cells import ORACLE_MODE
from context_ner.files.spreadsheets import write_spreadsheet
from context_ner.runner.job import run_job
from context_ner.study.grid import Evaluation, TestedKs


def main(
    lists: list[Path], documents: Path, evaluations: list[Evaluation], ks: TestedKs, errors: Path
) -> None:
    by_name = {document.name: document for document in DOCUMENTS.read(documents)}
    rows = (
        (
            *(e.heuristic, e.mode == ORACLE_MODE, cell.k, cell.decoding, e.fold, e.run),
            *as_row(error, by_name[error.document]),
        )
        for path, e in zip(lists, evaluations, strict=True)
        for cell in ERROR_LISTS.read(path)
        if cell.k in ks[e.mode][e.heuristic]
        for error in cell.errors
    )
    write_spreadsheet(errors, f"heuristic,oracle,k,decoding,fold,run,{COLUMNS}", rows)


if __name__ == "__main__":
    run_job(main)
