"""Gives users editable copies of the corrected corpus and of the CSV tables about it.

The workflow keeps the originals in a hidden folder.
"""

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
    """The editable copies in one study's results folder."""

    results: Path

    @property
    def _ledger(self) -> Path:
        return self.results / ORIGINALS / "handed_over"

    def hand_over(self, review: Path, *originals: Path) -> list[Path]:
        """Copy the `originals` to visible paths in the results folder, and return those paths.

        The user may have written decisions into the earlier copy of the review sheet. Such a sheet
        is first moved to the folder `review`.
        """
        for sheet in self.edited_sheets():
            moved = move_aside(sheet, review / f"sheet{sheet.suffix}")
            warn(f"{sheet} was edited, so it is now {moved}, where decisions are kept.")
        copies = [self.results / COPIES[original.name] for original in originals]
        for original, copy in zip(originals, copies, strict=True):
            hand_over(original, copy, self._ledger)
        return copies

    def edited_sheets(self) -> list[Path]:
        """Return the review sheets that the user has edited or saved in the results folder.

        Users tend to fill in sheet.csv where they find it, and may save it there in any format. The
        folder's other tables, such as changes.csv, never count as review sheets, even if they are
        saved in another format.
        """
        return [
            file
            for file in sorted((self.results / "correction").glob("[!.~]*"))
            if file.suffix.lower() in SHEET_SUFFIXES | UNREADABLE_SUFFIXES
            if file.name.startswith(("sheet", "round")) or not file.with_suffix(".csv").exists()
            if not is_as_handed_over(file, self._ledger)
        ]
