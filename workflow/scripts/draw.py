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
    """Draw the figure from `tables`. If `ks` is given, they are the counts of scoring jobs."""
    table = collect_counts(tables, ks) if ks else pd.concat(map(read_table, tables))
    save(draw(FIGURES[figure], table, arguments), png)


if __name__ == "__main__":
    run_job(main)
