from pathlib import Path

from context_ner.config import Study
from context_ner.documents import DOCUMENTS
from context_ner.grid import Evaluation
from context_ner.predictions import PREDICTIONS
from context_ner.report.bootstrap import Bootstrap
from context_ner.report.breakdowns import best_cell
from context_ner.report.examples import find_examples
from context_ner.report.main_table import as_latex, main_table
from context_ner.report.page import render_report
from context_ner.report.verdicts import published_cells
from context_ner.storage import write_text
from context_ner.tables import read_table, write_table


def main(
    counts: Path,
    truncation: Path,
    documents: Path,
    figures: list[Path],
    predictions: list[Path],
    evaluations: list[Evaluation],
    study: Study,
    published: Path | None,
    html: Path,
    csv: Path,
    latex: Path,
) -> None:
    counted = read_table(counts)
    bootstrap = Bootstrap(counted)
    table = main_table(bootstrap)
    books = DOCUMENTS.read(documents)
    examples = {}
    for cell in filter(None, (best_cell(bootstrap, mode) for mode in ("plain", "oracle"))):
        rows = (
            row
            for path, e in zip(predictions, evaluations, strict=True)
            if (e.heuristic, e.mode) == (cell.heuristic, cell.mode) and cell.k in e.ks
            for row in PREDICTIONS.read(path)
        )
        examples[cell] = find_examples(rows, cell.k, books)
    theirs = published_cells(read_table(published)) if published else {}
    cut = read_table(truncation)
    write_text(
        html, render_report(study, counted, bootstrap, table, cut, examples, figures, theirs)
    )
    write_table(csv, table)
    write_text(latex, as_latex(table))
