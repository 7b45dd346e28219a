"""Joins the tables that the workflow's scoring jobs write into one table for the whole study.

Each row belongs to a cell, which is one combination of heuristic, mode, k and decoding. Here k is
the number of context sentences. The mode names the experiment in which the heuristic is tested. For
example, in the mode "plain", the model reads the heuristic's first k sentences.
"""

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
    """Return the rows that the study needs, without duplicates and sorted by `key`.

    A job's table can have more rows than the study asks for. The reason is that each job also tests
    its model at k = 0, and at every k that the model was trained with.
    """
    cells = zip(table["mode"], table["heuristic"], table["k"], strict=True)
    table = table[[k in ks[mode][name] or not (k or reach_of(mode)) for mode, name, k in cells]]
    # Some experiments differ from the plain one only in their context. At k = 0 there is no
    # context, so their rows at k = 0 are given the plain mode.
    as_plain = [mode for mode in ks if experiment_named(mode).changes_only_the_context]
    is_alone = (table["k"] == 0) & table["mode"].isin(as_plain)
    table = table.assign(mode=table["mode"].mask(is_alone, PLAIN_MODE))
    return table.drop_duplicates(key).sort_values(key, ignore_index=True)
