"""The CSV tables of a study."""

from pathlib import Path

import pandas as pd

from context_ner.storage import damaged, write_text

CELL = ["heuristic", "oracle", "k", "fold", "run"]
METRICS = ["precision", "recall", "f1"]


def write_table(path: Path, table: pd.DataFrame) -> None:
    if "oracle" in table:
        table = table.assign(oracle=table["oracle"].map({False: "false", True: "true"}))
    write_text(path, table.to_csv(index=False, float_format="%.4f", lineterminator="\n"))


def read_table(path: Path, rows: int | None = None) -> pd.DataFrame:
    try:
        table = pd.read_csv(path, keep_default_na=False)
    except ValueError as error:
        raise damaged(path) from error
    if not path.read_bytes().endswith(b"\n") or rows not in (None, len(table)):
        raise damaged(path)
    return table
