from pathlib import Path

from context_ner.report.page import write_report
from context_ner.report.results import read_results


def main(
    tables: list[Path], figures: list[Path], folder: Path, html: Path, csv: Path, latex: Path
) -> None:
    write_report(read_results(folder), figures, {}, html, csv, latex)
