"""Draws one figure, as PNG, PDF and SVG."""

from pathlib import Path
from typing import Any

import pandas as pd

from context_ner.evaluation.job_tables import collect_counts
from context_ner.files.tables import read_table
from context_ner.report.figures.catalogue import FIGURES
from context_ner.report.figures.drawing import draw
from context_ner.report.figures.style import save
from context_ner.runner.job import run_job
from context_ner.study.grid import TestedKs


def main(
    figure: str,
    tables: list[Path],
    arguments: dict[str, Any],
    png: Path,
    ks: TestedKs | None = None,
) -> None:
    """Draw the figure from the CSV files in `tables`.

    If `ks` is given, those files hold the counts that individual scoring jobs wrote. `ks` then says
    which numbers of context sentences (k) to keep for each heuristic.
    """
    table = collect_counts(tables, ks) if ks else pd.concat(map(read_table, tables))
    save(draw(FIGURES[figure], table, arguments), png)


if __name__ == "__main__":
    run_job(main)
