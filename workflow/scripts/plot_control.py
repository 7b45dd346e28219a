from pathlib import Path

from context_ner.files.tables import read_table
from context_ner.report.figures.captions import Caption
from context_ner.report.figures.controls import CONTROL_FIGURES
from context_ner.report.figures.style import save
from context_ner.runner.job import run_job


def main(table: Path, control: str, caption: Caption, png: Path) -> None:
    save(CONTROL_FIGURES[f"figure_{control}"](read_table(table), caption), png)


if __name__ == "__main__":
    run_job(main)
