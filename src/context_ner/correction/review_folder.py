"""Reads the reviewer's decisions and character lists from the folder review/<study>/."""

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
    """Return the decisions in all the spreadsheets in the folder `review`.

    A reviewer may instead have filled in a sheet under the folder `results`, where the workflow
    writes sheet.csv. The workflow later moves such a sheet to `review`. Until then, this function
    reads the sheet where it is.
    """
    for stray in sorted(review.parent.glob("[!.~]*")):
        if stray.suffix.lower() in SHEET_SUFFIXES and stray.is_file():
            raise UserError(f"{stray} is not read there. Move it into {review}/.")
    return read_decisions(find_sheets(review) + readable(Copies(results).edited_sheets()))


def own_character_lists(review: Path) -> dict[str, list[Name]]:
    """Return the character lists in the review folder, by the name of their book.

    The workflow drafts these lists, and the user may have edited them since.
    """
    files = sorted((review / LISTS_FOLDER).glob(f"[!.]*{LIST_SUFFIX}"))
    return {file.stem: sorted(read_character_list(file)) for file in files}
