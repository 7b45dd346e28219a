"""Builds the report's main table, which gives each method's scores and its gain from context.

The code calls a method a `Cell`. A cell names a heuristic, a number k of context sentences and a
decoding. Its gain is its F1 minus the F1 of the same decoding without context.
"""

from dataclasses import astuple

import pandas as pd

from context_ner.corpus.metrics import METRICS
from context_ner.evaluation.bootstrap import Bootstrap
from context_ner.experiments.cells import (
    BASELINE_CELL,
    ORACLE_MODE,
    PAPERS_BASELINE_CELL,
    PLAIN_MODE,
    Cell,
)
from context_ner.prediction.decoding import place_of
from context_ner.report.wording import method_name
from context_ner.retrieval.heuristics import in_usual_order

KEY = ["heuristic", "oracle", "k", "decoding"]

Blocks = dict[str, dict[str, dict[int, Cell]]]  # indexed as blocks[decoding][method name][k]


def main_table(bootstrap: Bootstrap, metrics: pd.DataFrame) -> pd.DataFrame:
    """Return the main table. The scores come from `metrics`, and the gains from `bootstrap`."""
    baselines = {"gain": BASELINE_CELL, "paper_gain": PAPERS_BASELINE_CELL}
    baselines = {name: cell for name, cell in baselines.items() if cell in bootstrap.cells}
    means = metrics.groupby(KEY)[METRICS].mean().to_dict("index")
    rows = []
    for cell in grid_cells(bootstrap):
        key = cell.heuristic, cell.is_oracle, cell.k, cell.decoding
        gains = (bootstrap.gain([cell], over) for over in baselines.values())
        rows.append((*key, *means[key].values(), *(x for gain in gains for x in astuple(gain))))
    ends = [f"{name}{end}" for name in baselines for end in ("", "_low", "_high")]
    return pd.DataFrame(rows, columns=[*KEY, *METRICS, *ends])


def grid_cells(bootstrap: Bootstrap) -> list[Cell]:
    order = in_usual_order(cell.heuristic for cell in bootstrap.cells)

    def place(cell: Cell) -> tuple[int, ...]:
        decoding, heuristic = place_of(cell.decoding), order.index(cell.heuristic)
        return decoding, cell.is_oracle, heuristic, cell.k

    return sorted((cell for cell in bootstrap.cells if cell.is_in_grid), key=place)


def in_blocks(bootstrap: Bootstrap) -> Blocks:
    """Arrange the cells in one block for each decoding.

    A block has a row for each heuristic, and a column for each k. A heuristic's oracle, which picks
    among the heuristic's sentences by the gold tags, has a row of its own.
    """
    blocks: Blocks = {}
    for cell in grid_cells(bootstrap):
        blocks.setdefault(cell.decoding, {}).setdefault(method_name(cell), {})[cell.k] = cell
    return blocks


def rows_by_cell(table: pd.DataFrame) -> dict[Cell, dict[str, float]]:
    rows = {}
    for row in table.to_dict("records"):
        mode = ORACLE_MODE if row["oracle"] else PLAIN_MODE
        cell = Cell(row["heuristic"], mode, row["k"], row["decoding"])
        rows[cell] = {str(name): value for name, value in row.items() if name not in KEY}
    return rows
