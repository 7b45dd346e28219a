"""Collects the results of all scoring jobs into summary tables, such as metrics.csv."""

import logging
from pathlib import Path

from context_ner.corpus.metrics import METRICS
from context_ner.errors import warn
from context_ner.evaluation.job_tables import collect_counts, collect_scores
from context_ner.evaluation.learning import failure_of
from context_ner.experiments.cells import GRID_MODES, ORACLE_MODE
from context_ner.files.tables import CELL, write_table
from context_ner.prediction.decoding import PLAIN_DECODING
from context_ner.retrieval.heuristics import BASELINE
from context_ner.runner.job import run_job
from context_ner.study.grid import TestedKs

log = logging.getLogger(__name__)


def main(
    scores: list[Path],
    job_counts: list[Path],
    rows: list[int],
    ks: TestedKs,
    is_trained: bool,
    metrics: Path,
    controls: Path,
    counts: Path,
    truncation: Path,
) -> None:
    table = collect_scores(scores, rows, ks)
    is_control = (table["k"] == 0) & (table["heuristic"] != BASELINE)
    is_control |= ~table["mode"].isin(GRID_MODES)
    grid = table[~is_control].assign(oracle=table["mode"] == ORACLE_MODE)
    cell = ["heuristic", "oracle", "k", "fold", "run"]
    grid = grid.sort_values(["heuristic", "oracle"], kind="stable")
    write_table(metrics, grid[[*cell, *METRICS, "decoding"]])
    write_table(controls, table[is_control][[*CELL, *METRICS]])
    inputs = grid[grid["decoding"] == PLAIN_DECODING.name]
    write_table(truncation, inputs[[*cell, "sentences", "truncated"]])
    counted = collect_counts(job_counts, ks)
    write_table(counts, counted)
    if failure := failure_of(counted, is_trained):
        warn(" ".join(failure))
    log.info(f"{inputs['truncated'].sum()} of {inputs['sentences'].sum()} inputs were truncated")


if __name__ == "__main__":
    run_job(main)
