import logging
from pathlib import Path

import pandas as pd

from context_ner.counting import GROUP
from context_ner.tables import CELL, METRICS, read_table, write_table

log = logging.getLogger(__name__)


def main(
    scores: list[Path],
    rows: list[int],
    ks: dict[str, dict[str, list[int]]],
    metrics: Path,
    controls: Path,
    counts: Path,
    truncation: Path,
) -> None:
    table = _wanted(pd.concat(map(read_table, scores, rows)), ks, CELL)
    is_control = (table["k"] == 0) & (table["heuristic"] != "none")
    is_control |= ~table["mode"].isin(["plain", "oracle"])
    grid = table[~is_control].assign(oracle=table["mode"] == "oracle")
    cell = ["heuristic", "oracle", "k", "fold", "run"]
    grid = grid.sort_values(["heuristic", "oracle"], kind="stable")
    write_table(metrics, grid[[*cell, *METRICS, "decoding"]])
    write_table(controls, table[is_control][[*CELL, *METRICS]])
    inputs = grid[grid["decoding"] == "plain"]
    write_table(truncation, inputs[[*cell, "sentences", "truncated"]])
    # They are no arguments, because a large study's paths would overflow the command line.
    job_counts = (path.with_stem(f"{path.stem}_counts") for path in scores)
    write_table(counts, _wanted(pd.concat(map(read_table, job_counts)), ks, CELL + GROUP))
    log.info(f"{inputs['truncated'].sum()} of {inputs['sentences'].sum()} inputs were truncated")


def _wanted(
    table: pd.DataFrame, ks: dict[str, dict[str, list[int]]], key: list[str]
) -> pd.DataFrame:
    """Each job also tests its model at k = 0, and at all the k of training."""
    cells = zip(table["mode"], table["heuristic"], table["k"], strict=True)
    table = table[[k == 0 or k in ks[mode][heuristic] for mode, heuristic, k in cells]]
    is_alone = (table["k"] == 0) & table["mode"].isin(["oracle", "helpful"])
    table = table.assign(mode=table["mode"].mask(is_alone, "plain"))
    return table.drop_duplicates(key).sort_values(key, ignore_index=True)
