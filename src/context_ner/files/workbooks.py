"""Reads the tables of an XLSX workbook, as any spreadsheet program saves it."""

import warnings
from collections.abc import Iterator, Sequence
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

from context_ner.errors import UserError
from context_ner.files.spreadsheets import Row
from context_ner.files.text import MAX_FILE_MB


def read_workbook(path: Path, needed: Sequence[str]) -> Iterator[tuple[str, Row]]:
    """Each row below a header with the `needed` columns, with its file, sheet and number."""
    has_a_table = False
    for title, rows in _sheets(path).items():
        header: list[str] = []
        for number, cells in enumerate(rows, start=1):
            where, names = f"{path}[{title}]:{number}", [cell.lower() for cell in cells]
            if set(needed) <= set(names):
                if any(names.count(name) > 1 for name in needed):
                    raise UserError(f"{where}: {', '.join(needed)} may stand only once.")
                header, has_a_table = names, True
            elif header:
                yield where, dict(zip(header, cells, strict=False))
            elif 2 * len(set(needed) & set(names)) > len(needed):
                raise UserError(f"{where}: the table needs the columns {', '.join(needed)}.")
    if not has_a_table:
        raise UserError(f"{path}: no sheet has the columns {', '.join(needed)}.")


def _sheets(path: Path) -> dict[str, list[list[str]]]:
    from openpyxl import load_workbook  # most runs read no workbook, and start sooner without it

    try:
        data = BytesIO(path.read_bytes())
        if sum(member.file_size for member in ZipFile(data).infolist()) > MAX_FILE_MB * 10**6:
            raise UserError(f"{path}: it is over the limit of {MAX_FILE_MB} MB when unpacked.")
        sheets = {}
        with warnings.catch_warnings(action="ignore"):  # about styles that openpyxl lacks
            for sheet in load_workbook(data, read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()  # programs misstate them
                sheets[sheet.title] = [list(map(_text, row)) for row in sheet.values]
        return sheets
    except UserError:
        raise
    except Exception as error:  # zipfile, the XML parser and openpyxl each have their own
        raise UserError(
            f"{path}: the workbook cannot be read ({error}). If it is being saved, run again."
        ) from error


def _text(value: object) -> str:
    return "" if value is None else " ".join(str(value).split())
