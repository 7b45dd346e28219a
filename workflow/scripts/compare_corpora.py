from pathlib import Path

from context_ner.files.tables import write_table
from context_ner.report.corpora import gains_by_corpus
from context_ner.report.figures.corpora import draw_corpora
from context_ner.report.figures.style import save
from context_ner.runner.job import run_job


def main(counts: list[Path], table: Path, png: Path) -> None:
    write_table(table, gains := gains_by_corpus(counts))
    save(draw_corpora(gains), png)


if __name__ == "__main__":
    run_job(main)
