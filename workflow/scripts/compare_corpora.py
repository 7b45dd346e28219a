"""Tabulates the gains in F1 on each corpus, from the results that ship with context-ner."""

from pathlib import Path

from context_ner.files.tables import write_table
from context_ner.report.corpora import gains_by_corpus
from context_ner.runner.job import run_job


def main(counts: list[Path], table: Path) -> None:
    write_table(table, gains_by_corpus(counts))


if __name__ == "__main__":
    run_job(main)
