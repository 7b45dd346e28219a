"""The corrected corpus and the tables that people open, which are copies of hidden originals."""

from dataclasses import dataclass
from pathlib import Path

from context_ner.correction.decisions import SHEET_SUFFIXES, UNREADABLE_SUFFIXES
from context_ner.files.handover import hand_over, is_as_handed_over, move_aside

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

    def hand_over(self, *originals: Path) -> None:
        for original in originals:
            hand_over(original, self.results / COPIES[original.name], self._ledger)

    def restore_missing(self) -> None:
        for name, copy in COPIES.items():
            original = self.results / ORIGINALS / name
            if original.exists() and not (self.results / copy).exists():
                self.hand_over(original)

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

    def move_edited_sheets(self, review: Path) -> dict[Path, Path]:
        """Moves them to where decisions are kept. Returns each one's new place."""
        sheets = self.edited_sheets()
        return {sheet: move_aside(sheet, review / f"sheet{sheet.suffix}") for sheet in sheets}
