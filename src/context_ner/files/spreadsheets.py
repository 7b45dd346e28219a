"""Writes a table that people will open in a spreadsheet."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path
from string import digits

from context_ner.files.storage import atomic


def write_spreadsheet(path: Path, header: str, rows: Iterable[Sequence[object]]) -> None:
    # Without the byte-order mark, Excel does not read the file as UTF-8.
    with atomic(path) as scratch, scratch.open("w", encoding="utf-8-sig", newline="") as file:
        table = csv.writer(file)
        table.writerow(header.split(","))
        table.writerows(map(_as_text, row) for row in rows)


def guard(text: str, also: bool = False) -> str:
    """Puts an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{text}" if also or text.startswith(("=", "+", "-", "@")) else text


def _as_text(cell: object) -> object:
    """Also guards text that a spreadsheet would take for a number or a truth value."""
    if isinstance(cell, str):
        return guard(cell, also=cell.startswith(tuple(digits)) or cell.lower() in ("true", "false"))
    return str(cell).lower() if isinstance(cell, bool) else cell
