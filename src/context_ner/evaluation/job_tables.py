"""Joins the tables of single scoring jobs."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from context_ner.evaluation.counting import GROUP
from context_ner.experiments import experiment_named
from context_ner.experiments.cells import PLAIN_MODE
from context_ner.experiments.reach import reach_of
from context_ner.files.tables import CELL, read_table
from context_ner.study.grid import TestedKs


def collect_scores(paths: Iterable[Path], rows: Iterable[int], ks: TestedKs) -> pd.DataFrame:
    """Join the jobs' tables of scores. `rows` gives the number of rows that each file must have."""
    return _wanted(pd.concat(map(read_table, paths, rows)), ks, CELL)


def collect_counts(paths: Iterable[Path], ks: TestedKs) -> pd.DataFrame:
    return _wanted(pd.concat(map(read_table, paths)), ks, CELL + GROUP)


def _wanted(table: pd.DataFrame, ks: TestedKs, key: list[str]) -> pd.DataFrame:
    """Return the rows of the cells that the study asks for, once each and sorted by `key`.

    A job's table has more, because each job also tests its model at k = 0 and at every k of
    training.
    """
    cells = zip(table["mode"], table["heuristic"], table["k"], strict=True)
    table = table[[k in ks[mode][name] or not (k or reach_of(mode)) for mode, name, k in cells]]
    # An experiment that changes only the context changes nothing at k = 0, so those rows are plain.
    as_plain = [mode for mode in ks if experiment_named(mode).changes_only_the_context]
    is_alone = (table["k"] == 0) & table["mode"].isin(as_plain)
    table = table.assign(mode=table["mode"].mask(is_alone, PLAIN_MODE))
    return table.drop_duplicates(key).sort_values(key, ignore_index=True)
