"""Writes a table that people will open in a spreadsheet."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path

from context_ner.files.storage import atomic


def write_spreadsheet(path: Path, header: str, rows: Iterable[Sequence[object]]) -> None:
    # Without the byte-order mark, Excel does not read the file as UTF-8.
    with atomic(path) as scratch, scratch.open("w", encoding="utf-8-sig", newline="") as file:
        table = csv.writer(file)
        table.writerow(header.split(","))
        table.writerows(map(_as_text, row) for row in rows)


def _as_text(cell: object) -> object:
    """Guards text that a spreadsheet would take for a formula, a number or a truth value."""
    if isinstance(cell, bool):
        return str(cell).lower()
    if (
        isinstance(cell, str)
        and cell
        and (cell[0] in "=+-@0123456789" or cell.lower() in ("true", "false"))
    ):
        return f"'{cell}"
    return cell
