"""Writes report.html, and also writes the report's main table as CSV and as LaTeX."""

from pathlib import Path

from context_ner.corpus.documents import DOCUMENTS
from context_ner.evaluation.bootstrap import Bootstrap
from context_ner.evaluation.selection import best_cell
from context_ner.experiments.cells import GRID_MODES
from context_ner.files.tables import read_table
from context_ner.prediction.tagger import PREDICTIONS
from context_ner.report.examples import allowance_for, find_examples
from context_ner.report.page import write_report
from context_ner.runner.job import run_job
from context_ner.study.config import Study
from context_ner.study.grid import Evaluation
from context_ner.study.results import NOTICES, Results, read_revision


def main(
    tables: list[Path],
    notices: Path,
    documents: Path,
    figures: list[Path],
    predictions: list[Path],
    evaluations: list[Evaluation],
    study: Study,
    html: Path,
    csv: Path,
    latex: Path,
) -> None:
    read = {path.stem: read_table(path) for path in tables}
    results = Results(study, read, NOTICES.read(notices), read_revision(study.results))
    bootstrap = Bootstrap(results.tables["counts"])
    books = DOCUMENTS.read(documents)
    examples, allowance = {}, allowance_for(books)
    for cell in filter(None, (best_cell(bootstrap, mode) for mode in GRID_MODES)):
        rows = (
            row
            for path, e in zip(predictions, evaluations, strict=True)
            if (e.heuristic, e.mode) == (cell.heuristic, cell.mode) and cell.k in e.ks
            for row in PREDICTIONS.read(path)
        )
        examples[cell] = find_examples(rows, cell.k, books, allowance)
    write_report(results, figures, examples, html, csv, latex)


if __name__ == "__main__":
    run_job(main)
