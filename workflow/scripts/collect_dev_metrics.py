"""Collects the scores on the development set into dev_metrics.csv."""

from pathlib import Path

from context_ner.corpus.metrics import METRICS
from context_ner.evaluation.job_tables import collect_scores
from context_ner.files.tables import write_table
from context_ner.retrieval.heuristics import BASELINE
from context_ner.runner.job import run_job
from context_ner.study.grid import TestedKs


def main(scores: list[Path], rows: list[int], ks: TestedKs, dev_metrics: Path) -> None:
    table = collect_scores(scores, rows, ks)
    methods = table[(table["k"] > 0) | (table["heuristic"] == BASELINE)]
    write_table(dev_metrics, methods[["heuristic", "k", "decoding", "fold", "run", *METRICS]])


if __name__ == "__main__":
    run_job(main)
