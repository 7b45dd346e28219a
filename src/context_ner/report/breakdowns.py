"""Makes the report's tables that break the results down.

One table counts the errors of each kind. The others give F1 by entity type, by document, and by
whether a name occurs in the training set.

Each table has a column for each method. The code calls a method a `Cell`.
"""

from collections.abc import Sequence

import pandas as pd

from context_ner.corpus.metrics import metric_of
from context_ner.evaluation.bootstrap import Bootstrap
from context_ner.evaluation.counting import ERRORS, TOTALS
from context_ner.evaluation.selection import best_cell, best_method
from context_ner.experiments.cells import BASELINE_CELL, ORACLE_MODE, PLAIN_MODE, Cell
from context_ner.report.claims import cell_to_decode
from context_ner.report.wording import label


def featured_cells(bootstrap: Bootstrap, last_decoding: str) -> list[Cell]:
    """Return the methods that get a column, such as the no-context baseline and the best method."""
    best = filter(None, [best_cell(bootstrap, PLAIN_MODE)])
    plain = [BASELINE_CELL, cell_to_decode(bootstrap.cells), *best]
    decoded = [cell._replace(decoding=last_decoding) for cell in plain]
    highest = best_method(bootstrap), best_cell(bootstrap, ORACLE_MODE)
    return list(dict.fromkeys([*plain, *decoded, *filter(None, highest)]))


def f1_by(counts: pd.DataFrame, cells: Sequence[Cell], group: str) -> pd.DataFrame:
    """Return a table with a row for each value of `group`, and a column of F1 for each method.

    F1 is computed over all folds and runs together. A further column counts the gold mentions.
    """
    counts = counts[counts["type"] != ""]
    sums = {label(cell): _of(counts, cell).groupby(group)[TOTALS].sum() for cell in cells}
    scores = {
        name: pd.Series(metric_of("f1", *totals.to_numpy().T), totals.index)
        for name, totals in sums.items()
    }
    mentions = sums[label(cells[0])]["gold"] // max(1, counts["run"].nunique())
    return pd.DataFrame({"mentions": mentions, **scores}).fillna({"mentions": 0})


def hardest_first(table: pd.DataFrame) -> pd.DataFrame:
    """Sort a table from `f1_by` by the F1 of its first method, lowest first.

    Rows with no gold mention come last, because their scores mean nothing.
    """
    return table.loc[table.iloc[:, 1].where(table["mentions"] > 0).sort_values(kind="stable").index]


def errors(counts: pd.DataFrame, cells: Sequence[Cell]) -> pd.DataFrame:
    """Return each method's number of errors of each kind, as a mean over the training runs."""
    sums = {label(cell): _of(counts, cell)[ERRORS].sum() for cell in cells}
    return pd.DataFrame(sums) / counts["run"].nunique()


def _of(counts: pd.DataFrame, cell: Cell) -> pd.DataFrame:
    return counts[(counts[list(Cell._fields)] == list(cell)).all(axis="columns")]
