from pathlib import Path

from context_ner.files.tables import read_table
from context_ner.report.figures.captions import Caption
from context_ner.report.figures.further import FURTHER_FIGURES
from context_ner.report.figures.style import save
from context_ner.runner.job import run_job


def main(table: Path, name: str, caption: Caption, png: Path) -> None:
    save(FURTHER_FIGURES[f"figure_{name}"](read_table(table), caption), png)


if __name__ == "__main__":
    run_job(main)
