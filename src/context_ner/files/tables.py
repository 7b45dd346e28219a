"""Writes and reads the CSV tables of a study."""

from pathlib import Path

import pandas as pd

from context_ner.files.spreadsheets import guard
from context_ner.files.storage import damaged, write_text

CELL = ["heuristic", "mode", "k", "decoding", "fold", "run"]
# These columns hold text from the user's corpus. Where needed, that text is written with a leading
# apostrophe, so that a spreadsheet does not run it as a formula.
USERS_TEXT = {"document", "type"}


def write_table(path: Path, table: pd.DataFrame) -> None:
    for name in table.select_dtypes(bool):
        table = table.assign(**{str(name): table[name].map({False: "false", True: "true"})})
    for name in USERS_TEXT & set(table.columns):
        table = table.assign(**{name: table[name].map(_guarded)})
    write_text(path, table.to_csv(index=False, float_format="%.4f", lineterminator="\n"))


def _guarded(text: str) -> str:
    # `read_table` removes one leading apostrophe from any text. So text that already starts with an
    # apostrophe needs a second one.
    return guard(text, also=text[:1] == "'" or text[:1].isspace())


def read_table(path: Path, rows: int | None = None) -> pd.DataFrame:
    """Read a table, and raise a UserError if its file is damaged or truncated.

    If `rows` is given, the table must have exactly that many rows.
    """
    try:
        table = pd.read_csv(path, keep_default_na=False, dtype=dict.fromkeys(USERS_TEXT, str))
    except ValueError as error:
        raise damaged(path) from error
    if not path.read_bytes().endswith(b"\n") or rows not in (None, len(table)):
        raise damaged(path)
    for name in USERS_TEXT & set(table.columns):
        table[name] = table[name].str.removeprefix("'")
    return table
