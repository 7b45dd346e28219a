"""Reads what a reviewer keeps in review/<study>/."""

from pathlib import Path

from context_ner.corpus.sources import LIST_SUFFIX
from context_ner.correction.decisions import (
    SHEET_SUFFIXES,
    Decision,
    find_sheets,
    read_decisions,
    readable,
)
from context_ner.correction.user_copies import Copies
from context_ner.errors import UserError
from context_ner.names.variants import Name, read_character_list

LISTS_FOLDER = "characters"


def gather_decisions(review: Path, results: Path) -> list[Decision]:
    """Return the decisions in the review folder.

    A sheet that was filled in under `results`, and has not yet been moved, is read too.
    """
    for stray in sorted(review.parent.glob("[!.~]*")):
        if stray.suffix.lower() in SHEET_SUFFIXES and stray.is_file():
            raise UserError(f"{stray} is not read there. Move it into {review}/.")
    return read_decisions(find_sheets(review) + readable(Copies(results).edited_sheets()))


def own_character_lists(review: Path) -> dict[str, list[Name]]:
    """Return the character lists in the review folder, by book. They are drafts, perhaps edited."""
    files = sorted((review / LISTS_FOLDER).glob(f"[!.]*{LIST_SUFFIX}"))
    return {file.stem: sorted(read_character_list(file)) for file in files}
