"""Writes the report of a study that ships with the project again, from its stored tables."""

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
