"""Reads the tables of an XLSX workbook, as any spreadsheet program saves it."""

import re
import warnings
from collections.abc import Iterator, Sequence
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from context_ner.errors import UserError
from context_ner.files.spreadsheets import IsData, Row
from context_ner.files.text import MAX_FILE_MB

HIDDEN = " hidden"  # a key of each row that is; no column's name starts with a space
NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
UNCOMPUTED = re.compile(rb'<c (?![^>]*t="str")[^>]*><f>[^<]*</f>(<v ?/>|<v></v>)?</c>')

Rows = dict[int, list[str]]  # those that are not empty, by their number


def as_in_a_workbook(text: str) -> str:
    """Replace the control characters that a workbook cannot hold."""
    return NOT_IN_XML.sub("\ufffd", text)


def read_workbook(path: Path, needed: Sequence[str], is_data: IsData) -> Iterator[tuple[str, Row]]:
    """Each row of the sheets with the `needed` columns, as `read_spreadsheet` gives them."""
    has_a_table = False
    for title, (rows, hidden) in _sheets(path).items():
        headers = _headers(f"{path}[{title}]", rows, needed)
        has_a_table |= bool(headers)
        header, is_below = next(iter(headers.values()), None), False
        for number, cells in rows.items():
            where = f"{path}[{title}]:{number}"
            if number in headers:
                header, is_below = headers[number], True
            elif is_below or is_data(cells):
                if not header:
                    raise UserError(
                        f"{where}: this sheet has no header row, so its rows cannot be read. Put "
                        "the header back: the other sheets and rounds have the same."
                    )
                row = dict(zip(header, cells, strict=False))
                yield where, row | {HIDDEN: "yes" * (number in hidden)}
    if not has_a_table:
        raise UserError(f"{path}: no sheet has the columns {', '.join(needed)}.")


def _headers(sheet: str, rows: Rows, needed: Sequence[str]) -> Rows:
    headers = {}
    for number, cells in rows.items():
        names = [cell.lower() for cell in cells]
        if set(needed) <= set(names):
            if any(names.count(name) > 1 for name in needed):
                raise UserError(f"{sheet}:{number}: {', '.join(needed)} may stand only once.")
            headers[number] = names
        elif not headers and 2 * len(set(needed) & set(names)) > len(needed):
            raise UserError(f"{sheet}:{number}: the table needs the columns {', '.join(needed)}.")
    return headers


def _sheets(path: Path) -> dict[str, tuple[Rows, set[int]]]:
    """Each one's rows, and the numbers of those that are hidden."""
    from openpyxl import load_workbook  # most runs read no workbook, and start sooner without it

    try:
        archive = ZipFile(data := BytesIO(path.read_bytes()))
        if sum(member.file_size for member in archive.infolist()) > MAX_FILE_MB * 10**6:
            raise UserError(
                f"{path}: it is over the limit of {MAX_FILE_MB} MB when unpacked. Move it out of "
                "this folder, and copy any rows that you have decided into a smaller workbook."
            )
        if any(
            UNCOMPUTED.search(archive.read(n)) for n in archive.namelist() if "worksheets/" in n
        ):
            raise UserError(f"{path}: its formulas have no values yet. Save it from a spreadsheet.")
        with warnings.catch_warnings(action="ignore"):  # about styles that openpyxl lacks
            sheets = load_workbook(data, data_only=True).worksheets
    except UserError:
        raise
    except Exception as error:  # zipfile, the XML parser and openpyxl each have their own
        raise UserError(
            f"{path}: the workbook cannot be read ({error}). If it is being saved, run again."
        ) from error
    return {
        sheet.title: (_rows(sheet), {n for n, row in sheet.row_dimensions.items() if row.hidden})
        for sheet in sheets
    }


def _rows(sheet: Any) -> Rows:
    """The public iterators would make every cell up to the last one that has a style."""
    rows: Rows = {}
    values = {place: cell.value for place, cell in sheet._cells.items()}
    for merged in sheet.merged_cells.ranges:  # its value is seen beside each of its rows
        top, column = merged.min_row, merged.min_col
        values |= {(n, column): values.get((top, column)) for n in range(top, merged.max_row + 1)}
    for (number, column), value in sorted(values.items()):
        if text := _text(value):
            cells = rows.setdefault(number, [])
            cells += [""] * (column - 1 - len(cells)) + [text]
    return rows


def _text(value: object) -> str:
    return "" if value is None else " ".join(str(value).split())
