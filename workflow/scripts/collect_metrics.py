import logging
from pathlib import Path

import pandas as pd

from context_ner.tables import CELL, METRICS, read_table, write_table

log = logging.getLogger(__name__)


def main(
    scores: list[Path], rows: list[int], ks: list[int], metrics: Path, truncation: Path
) -> None:
    table = pd.concat(map(read_table, scores, rows))
    table = table[table["k"].isin(ks)].sort_values(["oracle", *CELL])
    write_table(metrics, table[[*CELL, *METRICS]])
    write_table(truncation, table[[*CELL, "sentences", "truncated"]])
    log.info(f"{table['truncated'].sum()} of {table['sentences'].sum()} inputs were truncated")
