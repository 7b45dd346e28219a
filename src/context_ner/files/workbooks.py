"""Reads the tables in an XLSX workbook, whichever spreadsheet program saved it."""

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

# `read_workbook` adds this key to each row. Its value is "yes" if the row is hidden, and ""
# otherwise. The key starts with a space so that it cannot equal a column's name.
HIDDEN = " hidden"
NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# This matches a cell that has a formula but no computed value.
UNCOMPUTED = re.compile(rb'<c (?![^>]*t="str")[^>]*><f>[^<]*</f>(<v ?/>|<v></v>)?</c>')

Rows = dict[int, list[str]]  # The cells of each row that is not empty, by row number.


def as_in_a_workbook(text: str) -> str:
    """Replace the control characters that a workbook cannot hold."""
    return NOT_IN_XML.sub("\ufffd", text)


def read_workbook(path: Path, needed: Sequence[str], is_data: IsData) -> Iterator[tuple[str, Row]]:
    """Yield the location and the cells of each row, from every sheet with the `needed` columns.

    A location has the form "file[sheet]:row". A row above the header may be a title, or a row of
    data that the user's sorting has moved there. Such a row is yielded only if `is_data` returns
    true for it.
    """
    has_a_table = False
    for title, (rows, hidden) in _sheets(path).items():
        headers = _headers(f"{path}[{title}]", rows, needed)
        if headers:
            has_a_table = True
        header = next(iter(headers.values()), None)
        is_below = False  # It becomes true once a header row has been passed.
        for number, cells in rows.items():
            where = f"{path}[{title}]:{number}"
            if number in headers:
                header, is_below = headers[number], True
            elif is_below or is_data(cells):
                if not header:
                    raise UserError(
                        f"{where}: this sheet has no header row, so its rows cannot be read. Copy "
                        "the header row from another sheet or round."
                    )
                row = dict(zip(header, cells, strict=False))
                yield where, row | {HIDDEN: "yes" if number in hidden else ""}
    if not has_a_table:
        raise UserError(
            f"{path}: no sheet has the columns {', '.join(needed)}. "
            "Restore the header row, or move the file out of this folder."
        )


def _headers(sheet: str, rows: Rows, needed: Sequence[str]) -> Rows:
    """Return a sheet's header rows by row number, with their cells in lower case.

    Any row that has all the `needed` column names counts as a header.
    """
    headers = {}
    for number, cells in rows.items():
        names = [cell.lower() for cell in cells]
        if set(needed) <= set(names):
            if any(names.count(name) > 1 for name in needed):
                raise UserError(
                    f"{sheet}:{number}: the header must have each of the columns "
                    f"{', '.join(needed)} only once. Rename or delete a repeated column."
                )
            headers[number] = names
        elif not headers and 2 * len(set(needed) & set(names)) > len(needed):
            raise UserError(
                f"{sheet}:{number}: the table needs the columns {', '.join(needed)}. "
                "Restore those that are missing from this header."
            )
    return headers


def _sheets(path: Path) -> dict[str, tuple[Rows, set[int]]]:
    """Return each sheet's rows and the numbers of its hidden rows, by the sheet's title."""
    # openpyxl is imported only here, so that the many runs that read no workbook start sooner.
    from openpyxl import load_workbook

    try:
        data = BytesIO(path.read_bytes())
        archive = ZipFile(data)
        if sum(member.file_size for member in archive.infolist()) > MAX_FILE_MB * 10**6:
            raise UserError(
                f"{path}: it is over the limit of {MAX_FILE_MB} MB when unpacked. Move it out of "
                "this folder, and copy any rows that you have decided into a smaller workbook."
            )
        if any(
            UNCOMPUTED.search(archive.read(n)) for n in archive.namelist() if "worksheets/" in n
        ):
            raise UserError(f"{path}: its formulas have no values yet. Save it from a spreadsheet.")
        with warnings.catch_warnings(action="ignore"):
            # openpyxl would otherwise warn about styles that it does not support.
            sheets = load_workbook(data, data_only=True).worksheets
    except UserError:
        raise
    except Exception as error:
        # zipfile, the XML parser and openpyxl each raise their own types of exception.
        raise UserError(
            f"{path}: the workbook cannot be read ({error}). If it is being saved, run again."
        ) from error
    return {
        sheet.title: (_rows(sheet), {n for n, row in sheet.row_dimensions.items() if row.hidden})
        for sheet in sheets
    }


def _rows(sheet: Any) -> Rows:
    """Return the text of the cells in each row that is not empty.

    This function reads openpyxl's private attribute `_cells`. The public iterators would create an
    object for every cell up to the last formatted one, even if those cells are empty.
    """
    rows: Rows = {}
    values = {place: cell.value for place, cell in sheet._cells.items()}
    # A merged cell can span several rows, and the user sees its value as belonging to all of them.
    # So the value is copied into each of those rows.
    for merged in sheet.merged_cells.ranges:
        top, column = merged.min_row, merged.min_col
        values |= {(n, column): values.get((top, column)) for n in range(top, merged.max_row + 1)}
    for (number, column), value in sorted(values.items()):
        if text := _text(value):
            cells = rows.setdefault(number, [])
            cells += [""] * (column - 1 - len(cells)) + [text]
    return rows


def _text(value: object) -> str:
    return "" if value is None else " ".join(str(value).split())
