"""The corrected corpus and the tables that people open, which are copies of hidden originals."""

from dataclasses import dataclass
from pathlib import Path

from context_ner.correction.decisions import SHEET_SUFFIXES, UNREADABLE_SUFFIXES
from context_ner.errors import warn
from context_ner.files.editable_copies import hand_over, is_as_handed_over, move_aside

COPIES = {
    "corrected": "corrected",
    "sheet.csv": "correction/sheet.csv",
    "changes.csv": "correction/changes.csv",
    "counts.csv": "correction/counts.csv",
}
ORIGINALS = ".correction"


@dataclass(frozen=True)
class Copies:
    results: Path

    @property
    def _ledger(self) -> Path:
        return self.results / ORIGINALS / "handed_over"

    def hand_over(self, review: Path, *originals: Path) -> list[Path]:
        """Returns the copies. A sheet that was filled in is first moved to `review`."""
        for sheet in self.edited_sheets():
            moved = move_aside(sheet, review / f"sheet{sheet.suffix}")
            warn(f"{sheet} was edited, so it is now {moved}, where decisions are kept.")
        copies = [self.results / COPIES[original.name] for original in originals]
        for original, copy in zip(originals, copies, strict=True):
            hand_over(original, copy, self._ledger)
        return copies

    def edited_sheets(self) -> list[Path]:
        """People fill the sheet in where they find it, and save it there in any format.

        The folder's other tables, such as changes.csv, are no sheets in any format.
        """
        return [
            file
            for file in sorted((self.results / "correction").glob("[!.~]*"))
            if file.suffix.lower() in SHEET_SUFFIXES | UNREADABLE_SUFFIXES
            if file.name.startswith(("sheet", "round")) or not file.with_suffix(".csv").exists()
            if not is_as_handed_over(file, self._ledger)
        ]
