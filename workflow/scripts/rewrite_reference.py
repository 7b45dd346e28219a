"""Rebuilds the report for one set of results that ships with context-ner.

The report is built from the stored tables, so no model is run.
"""

from pathlib import Path

from context_ner.bundle import REFERENCE
from context_ner.report.page import write_report
from context_ner.runner.job import run_job
from context_ner.study.results import read_results


def main(name: str, figures: list[Path], html: Path, csv: Path, latex: Path) -> None:
    write_report(
        read_results(REFERENCE / name), figures, {}, html, csv, latex, name=f"reference/{name}"
    )


if __name__ == "__main__":
    run_job(main)
