"""Writes CSV files for spreadsheet programs, and reads the CSV files that those programs save."""

import csv
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from pathlib import Path
from string import digits

from context_ner.errors import UserError
from context_ner.files.storage import atomic
from context_ner.files.text import read_lines

Row = dict[str, str]  # A row's cells, by the lower-case name of their column.
# A function that takes a row's cells, and returns whether the row holds data rather than a title.
IsData = Callable[[Collection[str]], bool]


def write_spreadsheet(path: Path, header: str, rows: Iterable[Sequence[object]]) -> None:
    # Without the byte-order mark, Excel does not read the file as UTF-8.
    with atomic(path) as scratch, scratch.open("w", encoding="utf-8-sig", newline="") as file:
        table = csv.writer(file)
        table.writerow(header.split(","))
        table.writerows(map(_as_text, row) for row in rows)


def read_spreadsheet(
    path: Path, needed: Sequence[str], is_data: IsData
) -> Iterator[tuple[str, Row]]:
    """Yield the location ("file:line") and the cells of each row except the header.

    The header is the first line that has all the `needed` column names. Commas, semicolons or tabs
    may separate the cells.

    A line above the header may be a title. It may also be a row of data, if the user sorted the
    header along with the rows. Such a line is yielded only if `is_data` returns true for it.
    """
    lines = read_lines(path)
    place, delimiter, header = _find_header(path, lines, needed)
    for offset, part in (0, lines[: place - 1]), (place, lines[place:]):
        is_below = offset > 0  # The first part lies above the header, and the second below it.
        reader = csv.reader((f"{line}\n" for line in part), delimiter=delimiter, strict=is_below)
        try:
            for cells in reader:
                cells = [" ".join(cell.split()) for cell in cells]
                if [cell.lower() for cell in cells] != header and (is_below or is_data(cells)):
                    yield (
                        f"{path}:{offset + reader.line_num}",
                        dict(zip(header, cells, strict=False)),
                    )
        except csv.Error as error:
            raise UserError(
                f"{path}:{offset + reader.line_num}: not valid CSV ({error}). "
                "Check the quote marks on this line and above it."
            ) from error


def _find_header(path: Path, lines: list[str], needed: Sequence[str]) -> tuple[int, str, list[str]]:
    """Return the header's line number, its delimiter and its column names in lower case."""
    for number, line in enumerate(lines, start=1):
        for delimiter in ",;\t":
            if set(needed) <= {cell.strip(' "').lower() for cell in line.split(delimiter)}:
                cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
                header = [name.strip().lower() for name in cells]
                if any(header.count(name) != 1 for name in needed):
                    raise UserError(
                        f"{path}:{number}: the header must have each of the columns "
                        f"{', '.join(needed)} only once. Rename or delete a repeated column."
                    )
                return number, delimiter, header
    raise UserError(f"{path}:1: the table needs a header row with the columns {', '.join(needed)}.")


def guard(text: str, also: bool = False) -> str:
    """Put an apostrophe before `text` if a spreadsheet would run the text as a formula.

    If `also` is true, the apostrophe is added whatever the text is.
    """
    return f"'{text}" if also or text.startswith(("=", "+", "-", "@")) else text


def unguard(text: str) -> str:
    """Remove the apostrophe that `write_spreadsheet` puts before some text."""
    return text[1:] if text[:1] == "'" and _as_text(text[1:]) == text else text


def _as_text(cell: object) -> object:
    """Return a cell's value in the form in which it is written to the CSV file.

    A string gets a leading apostrophe if a spreadsheet would take it for a formula, a number or a
    Boolean.
    """
    if isinstance(cell, str):
        return guard(cell, also=cell.startswith(tuple(digits)) or cell.lower() in ("true", "false"))
    return str(cell).lower() if isinstance(cell, bool) else cell
