from pathlib import Path

from context_ner.files.tables import read_table
from context_ner.report.figures.captions import Caption
from context_ner.report.figures.histograms import draw_lengths
from context_ner.report.figures.style import save
from context_ner.runner.job import run_job


def main(lengths: Path, caption: Caption, png: Path) -> None:
    save(draw_lengths(read_table(lengths), caption), png)


if __name__ == "__main__":
    run_job(main)
