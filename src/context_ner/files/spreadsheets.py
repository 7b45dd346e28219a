"""Tables that people open in a spreadsheet: writing them, and reading them as they are saved."""

import csv
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from pathlib import Path
from string import digits

from context_ner.errors import UserError
from context_ner.files.storage import atomic
from context_ner.files.text import read_lines

Row = dict[str, str]  # by the name of the column, in lower case
IsData = Callable[[Collection[str]], bool]  # whether these cells are a row of the table


def write_spreadsheet(path: Path, header: str, rows: Iterable[Sequence[object]]) -> None:
    # Without the byte-order mark, Excel does not read the file as UTF-8.
    with atomic(path) as scratch, scratch.open("w", encoding="utf-8-sig", newline="") as file:
        table = csv.writer(file)
        table.writerow(header.split(","))
        table.writerows(map(_as_text, row) for row in rows)


def read_spreadsheet(
    path: Path, needed: Sequence[str], is_data: IsData
) -> Iterator[tuple[str, Row]]:
    """Each row but the header, with its file and line. Commas, semicolons or tabs separate.

    Above the header stand titles, or rows that a sort has put there; `is_data` tells them apart.
    """
    lines = read_lines(path)
    place, delimiter, header = _find_header(path, lines, needed)
    for first, part in (0, lines[: place - 1]), (place, lines[place:]):
        reader = csv.reader((f"{line}\n" for line in part), delimiter=delimiter, strict=bool(first))
        try:
            for cells in reader:
                cells = [" ".join(cell.split()) for cell in cells]
                if [cell.lower() for cell in cells] != header and (first or is_data(cells)):
                    yield (
                        f"{path}:{first + reader.line_num}",
                        dict(zip(header, cells, strict=False)),
                    )
        except csv.Error as error:
            raise UserError(
                f"{path}:{first + reader.line_num}: not valid CSV ({error})."
            ) from error


def _find_header(path: Path, lines: list[str], needed: Sequence[str]) -> tuple[int, str, list[str]]:
    for number, line in enumerate(lines, start=1):
        for delimiter in ",;\t":
            if set(needed) <= {cell.strip(' "').lower() for cell in line.split(delimiter)}:
                cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
                header = [name.strip().lower() for name in cells]
                if any(header.count(name) != 1 for name in needed):
                    raise UserError(f"{path}:{number}: {', '.join(needed)} may stand only once.")
                return number, delimiter, header
    raise UserError(f"{path}:1: the table needs a header row with the columns {', '.join(needed)}.")


def guard(text: str, also: bool = False) -> str:
    """Puts an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{text}" if also or text.startswith(("=", "+", "-", "@")) else text


def unguard(text: str) -> str:
    return text[1:] if text[:1] == "'" and _as_text(text[1:]) == text else text


def _as_text(cell: object) -> object:
    """Also guards text that a spreadsheet would take for a number or a truth value."""
    if isinstance(cell, str):
        return guard(cell, also=cell.startswith(tuple(digits)) or cell.lower() in ("true", "false"))
    return str(cell).lower() if isinstance(cell, bool) else cell
