"""Reads the decisions in review sheets, as spreadsheet programs save them."""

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
    # What the row showed. These fields find a mention again if the text around it has changed.
    book: str = field(compare=False)
    mention: str = field(compare=False)
    context: str = field(compare=False)


def find_sheets(folder: Path) -> list[Path]:
    # Spreadsheet programs keep lock files that start with . or ~ beside an open sheet.
    return readable(sorted(file for file in folder.rglob("[!.~]*") if file.is_file()))


def readable(files: list[Path]) -> list[Path]:
    """Return the files that are sheets in a readable format.

    A sheet in another format is refused, unless a readable export that is no older lies beside it.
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
    """Return a hash of the decisions that ignores how their sheets are sorted or saved."""
    return digest(sorted({(d.id, d.answer, d.current, d.proposed, d.places) for d in decisions}))


def _read_sheet(path: Path) -> list[Decision]:
    read = read_workbook if path.suffix.lower() in WORKBOOK_SUFFIXES else read_spreadsheet
    # Skip rows that hold only a decision, because a paste may run on below the table.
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
