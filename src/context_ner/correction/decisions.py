"""Reads a reviewer's decisions from review sheets.

A review sheet is a CSV, TSV or XLSX table in which each row proposes a change of tags. The reviewer
answers in the column `decision`, and may save the sheet with any spreadsheet program.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from context_ner.correction.book import types_of
from context_ner.correction.mention_rows import refuse_unseen_decisions
from context_ner.errors import UserError
from context_ner.files.spreadsheets import read_spreadsheet, unguard
from context_ner.files.storage import digest
from context_ner.files.workbooks import HIDDEN, read_workbook

SHEET_FORMAT = "v1"
NEEDED_COLUMNS = ("id", "current", "proposed", "decision", "places")
PLACES = re.compile(rf"{SHEET_FORMAT}( [a-z]{{10}}(-[a-z]{{10}})?)+")
ANY_PLACES = re.compile(r"v\d+ [a-z]{10}")
PROPOSAL = re.compile(r"O( O)*|B-(?P<type>\S+)( I-(?P=type))*")
UNREADABLE_SUFFIXES = {".xls", ".ods", ".fods", ".numbers"}
WORKBOOK_SUFFIXES = {".xlsx", ".xlsm"}
SHEET_SUFFIXES = {".csv", ".tsv", *WORKBOOK_SUFFIXES}
PROPOSAL_WAS_EDITED = "`proposed` was edited. Restore it, and put the change in `decision`."


@dataclass(frozen=True)
class Decision:
    """One row of a review sheet in which the reviewer has filled in `decision`."""

    id: str
    answer: str
    current: tuple[str, ...]  # The type that each word had when the question was asked.
    proposed: str  # The proposed type, or O for no entity.
    places: tuple[str, ...]
    source: str = field(compare=False)  # The file, line and mention, for error messages.
    # The next three fields are copied from the row's cells. They are used to find a mention again
    # if the text around it has changed.
    book: str = field(compare=False)
    mention: str = field(compare=False)
    context: str = field(compare=False)


def find_sheets(folder: Path) -> list[Path]:
    # Skip names that start with . or ~, which spreadsheet programs use for their lock files.
    return readable(sorted(file for file in folder.rglob("[!.~]*") if file.is_file()))


def readable(files: list[Path]) -> list[Path]:
    """Return those of the `files` that are sheets in a readable format.

    A sheet in an unreadable format, such as round1.ods, raises a UserError. The error is not raised
    if `files` also has a readable copy, such as round1.xlsx, that is at least as recent.
    """
    for file in files:
        exports = [other for other in map(file.with_suffix, SHEET_SUFFIXES) if other in files]
        is_exported = any(other.stat().st_mtime >= file.stat().st_mtime for other in exports)
        if file.suffix.lower() in UNREADABLE_SUFFIXES and not is_exported:
            raise UserError(f"{file}: this format is not read. Save it as XLSX too, beside it.")
    return [file for file in files if file.suffix.lower() in SHEET_SUFFIXES]


def read_decisions(sheets: Iterable[Path]) -> list[Decision]:
    return [decision for sheet in sheets for decision in _read_sheet(sheet)]


def essence(decisions: Iterable[Decision]) -> str:
    """Return a hash of the decisions, which does not depend on the row order or the file format."""
    return digest(sorted({(d.id, d.answer, d.current, d.proposed, d.places) for d in decisions}))


def _read_sheet(path: Path) -> list[Decision]:
    read = read_workbook if path.suffix.lower() in WORKBOOK_SUFFIXES else read_spreadsheet
    # Skip each row whose only filled cell is `decision`. Such rows appear when the reviewer pastes
    # a decision down the column, past the end of the table.
    rows = [
        (where, row)
        for where, row in read(
            path, NEEDED_COLUMNS, lambda cells: any(map(ANY_PLACES.match, cells))
        )
        if any(text for column, text in row.items() if column not in ("decision", HIDDEN))
    ]
    refuse_unseen_decisions(rows)
    decided = (
        (w, row) for w, row in rows if row.get("decision", "").lower() not in ("", "decision")
    )
    return [_to_decision(row, where) for where, row in decided]


def _to_decision(row: dict[str, str], where: str) -> Decision:
    source = f"{where} ({row.get('id', '')}, {row.get('mention', '')!r})"
    if not row.get("id") or not PLACES.fullmatch(row.get("places", "")):
        raise UserError(
            f"{source}: the id or the places are damaged, or come from a later release. "
            "Copy the row again from a new round."
        )
    if not (proposal := PROPOSAL.fullmatch(row.get("proposed", ""))):
        raise UserError(f"{source}: {PROPOSAL_WAS_EDITED}")
    places = tuple(row["places"].split()[1:])
    current = types_of(row.get("current", "").split())
    book, mention, context = (unguard(row.get(name, "")) for name in ("book", "mention", "context"))
    proposed = proposal["type"] or "O"
    return Decision(
        row["id"], row["decision"], current, proposed, places, source, book, mention, context
    )
