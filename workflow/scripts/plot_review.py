from pathlib import Path

from context_ner.files.tables import read_table
from context_ner.report.figures.captions import Caption
from context_ner.report.figures.review_curve import draw_review_curve
from context_ner.report.figures.style import save
from context_ner.runner.job import run_job


def main(curve: Path, caption: Caption, png: Path) -> None:
    save(draw_review_curve(read_table(curve), caption), png)


if __name__ == "__main__":
    run_job(main)
