"""Adds the paper's baseline, a model trained without context, to the counts of a shared model."""

from pathlib import Path

import pandas as pd

from context_ner.evaluation.bootstrap import books_tested
from context_ner.experiments.cells import PAPERS_BASELINE_CELL
from context_ner.files.tables import read_table
from context_ner.retrieval.heuristics import BASELINE


def with_papers_baseline(counts: pd.DataFrame, papers_counts: Path | None) -> pd.DataFrame:
    """Return the counts with the rows of the paper's baseline added from `papers_counts`.

    The counts are returned unchanged unless both studies tested the same books in these folds.
    """
    if not papers_counts:
        return counts
    paper = read_table(papers_counts)
    paper = paper[(paper["heuristic"] == BASELINE) & paper["fold"].isin(counts["fold"])]
    if books_tested(paper) != books_tested(counts):
        return counts
    paper = paper[paper["decoding"].isin(counts["decoding"])]
    return pd.concat([counts, paper.assign(mode=PAPERS_BASELINE_CELL.mode)])
