"""Adds the paper's baseline, a model that was trained without context, to a study's counts.

Some studies train a single model with context, and test it with every heuristic. Such a study has
no model of its own that was trained without context. The counts are the table counts.csv, which
gives the numbers of gold, predicted and correct mentions in each document.
"""

from pathlib import Path

import pandas as pd

from context_ner.evaluation.bootstrap import books_tested
from context_ner.experiments.cells import PAPERS_BASELINE_CELL
from context_ner.files.tables import read_table
from context_ner.retrieval.heuristics import BASELINE


def with_papers_baseline(counts: pd.DataFrame, papers_counts: Path | None) -> pd.DataFrame:
    """Return `counts` together with the rows of the paper's baseline.

    `papers_counts` is the counts.csv of our reproduction of the paper. The rows are added only if,
    in each fold of `counts`, that reproduction tested the same books. Otherwise `counts` is
    returned unchanged.
    """
    if not papers_counts:
        return counts
    paper = read_table(papers_counts)
    paper = paper[(paper["heuristic"] == BASELINE) & paper["fold"].isin(counts["fold"])]
    if books_tested(paper) != books_tested(counts):
        return counts
    paper = paper[paper["decoding"].isin(counts["decoding"])]
    return pd.concat([counts, paper.assign(mode=PAPERS_BASELINE_CELL.mode)])
